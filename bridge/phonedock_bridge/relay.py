"""What `phonedock-bridge --phone` is to its client: a pipe to the hub that survives the hub.

It reads no JSON on the way. It keeps each line until the hub has settled it, so that it can send it to
the next hub if this one never accepted it, or answer it with an error if this one died with it.
"""

import _signal  # type: ignore[import-not-found]  # `signal` and `threading` would double the imports
import _thread
import os
import time

from phonedock_bridge import stdio
from phonedock_bridge.ipc import protocol
from phonedock_bridge.ipc.channel import Channel, reach_hub
from phonedock_bridge.limits import DRAIN_SECONDS, GOODBYE_SECONDS
from phonedock_bridge.paths import state_path
from phonedock_bridge.problem import Problem

_INTERNAL_ERROR = -32603
_REFUSED_AT_START = 2


class Relay:
    def __init__(
        self, phone: str | None, client: str | None, state: str | None, timeout: float | None
    ) -> None:
        self._folder = state_path(state)
        self._request = [phone or "", client or "", _working_folder(), str(timeout or "")]
        self._hello = b""
        self._channel: Channel | None = None
        self._unsettled: dict[int, bytes] = {}
        self._input_ended = False
        self._sending = _thread.allocate_lock()  # also guards replacing the channel
        self._writing = _thread.allocate_lock()

    def run(self) -> int:
        for number in (_signal.SIGINT, _signal.SIGTERM):
            _signal.signal(number, lambda *_: os._exit(0))
        stdio.prepare()
        try:
            self._connect()
        except Problem as problem:
            stdio.complain(problem)
            if problem.code == "refused":
                return _REFUSED_AT_START
        for number, line in enumerate(stdio.read_lines(), 1):
            with self._sending:
                self._send({number: line})
        with self._sending:
            self._input_ended = True
            self._send({})
            self._leave_if_done()
        time.sleep(DRAIN_SECONDS + GOODBYE_SECONDS)  # the last reply ends the process sooner
        os._exit(0)

    def _connect(self) -> Channel:
        while True:
            channel = reach_hub(self._folder)
            try:
                channel.send(protocol.RELAY, 0, b"\0".join([*map(os.fsencode, self._request), self._hello]))
                kind, _, reason = channel.receive()
            except OSError:
                kind, reason = protocol.REFUSED, b"Phonedock's background service stopped. Try again."
            if kind == protocol.ACCEPTED:
                self._channel = channel
                _thread.start_new_thread(self._receive, (channel,))
                return channel
            channel.close()
            if kind == protocol.REFUSED:
                raise Problem("{reason}", "", code="refused", reason=reason.decode())

    def _send(self, lines: dict[int, bytes]) -> None:
        try:
            channel = self._channel or (self._connect() if lines else None)
        except Problem as problem:
            self._fail(list(lines.values()), str(problem))
            return
        self._unsettled.update(lines)
        try:
            for number, line in lines.items():
                channel.send(protocol.LINE, number, line)  # type: ignore[union-attr]
            if channel and self._input_ended:
                channel.send(protocol.END)
        except OSError:
            pass  # the receiving thread sees the same end, and settles the lines

    def _receive(self, channel: Channel) -> None:
        accepted = None
        try:
            while accepted is None:
                kind, number, payload = channel.receive()
                if kind == protocol.LINE:
                    self._write(payload)
                    self._unsettled.pop(number, None)
                    self._leave_if_done()
                elif kind == protocol.HELLO:
                    self._hello = payload
                elif kind == protocol.LEAVING:
                    accepted = number
                del payload  # it may be large, and the next frame a long time away
        except OSError:
            pass
        channel.close()
        with self._sending:
            self._channel = None
            self._hand_over(accepted)
        self._leave_if_done()

    def _hand_over(self, accepted: int | None) -> None:
        """`accepted` is the last line that a leaving hub took. A hub that died may have taken any."""
        lines, self._unsettled = self._unsettled, {}
        unseen = {
            number: line for number, line in lines.items() if accepted is not None and number > accepted
        }
        self._fail(
            [line for number, line in lines.items() if number not in unseen],
            "Phonedock's background service stopped before the phone replied. "
            "The request may have run, so check the phone before repeating it.",
        )
        self._send(unseen)

    def _fail(self, lines: list[bytes], reason: str) -> None:
        for line in lines:
            self._write(_error_reply(line, reason))

    def _write(self, text: bytes) -> None:
        try:
            if text:
                with self._writing:
                    stdio.write_line(text)
        except OSError:
            os._exit(0)

    def _leave_if_done(self) -> None:
        if self._input_ended and not self._unsettled:
            os._exit(0)


def _working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted
        return ""


def _error_reply(line: bytes, reason: str) -> bytes:
    """The errors for the requests in a line; nothing for notifications and responses."""
    import json

    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError):
        parsed = json.loads(stdio.stand_in(line, line))
    error = {"code": _INTERNAL_ERROR, "message": reason}
    replies = [
        {"jsonrpc": "2.0", "id": message["id"], "error": error}
        for message in (parsed if isinstance(parsed, list) else [parsed])
        if isinstance(message, dict) and "method" in message and message.get("id") is not None
    ]
    return json.dumps(replies if isinstance(parsed, list) else replies[0]).encode() if replies else b""
