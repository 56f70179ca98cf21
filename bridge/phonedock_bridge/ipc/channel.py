"""The caller's end of the hub's socket: blocking, and standard library only."""

import os
import sys
import time

from phonedock_bridge import __version__
from phonedock_bridge.ipc import protocol
from phonedock_bridge.ipc.protocol import HEADER
from phonedock_bridge.problem import Problem

if sys.platform == "win32":
    from phonedock_bridge.ipc.windows_pipe import Stream
else:
    from phonedock_bridge.ipc.unix_socket import Stream

_START_SECONDS = 25.0  # covers an older hub's drain
_GREETING_SECONDS = 10.0
_POLL_SECONDS = 0.004
_RESTART_SECONDS = 1.0


class Channel:
    """Raises OSError once the hub is gone. One thread may send while another receives."""

    def __init__(self, folder: str) -> None:
        self._stream = Stream(protocol.address(folder), _GREETING_SECONDS)
        try:
            self.version = self._prove(folder)
        except BaseException:
            self.close()
            raise
        self._stream.wait_forever()

    def _prove(self, folder: str) -> str:
        ours = os.urandom(protocol.NONCE_BYTES)
        self._stream.write(ours)
        nonces = ours + self._stream.read(protocol.NONCE_BYTES)
        with open(os.path.join(folder, protocol.KEY_FILE), "rb") as file:
            key = file.read(64)
        if self._stream.read(protocol.PROOF_BYTES) != protocol.proof(key, b"hub", nonces):
            raise ConnectionError("not this user's hub")
        self._stream.write(protocol.proof(key, b"caller", nonces))
        return self.receive()[2].decode()

    def send(self, kind: int, number: int = 0, payload: bytes = b"") -> None:
        self._stream.write(protocol.frame(kind, number, payload))

    def receive(self) -> tuple[int, int, bytes]:
        kind, number, size = HEADER.unpack(self._stream.read(HEADER.size))
        return kind, number, self._stream.read(size)

    def close(self) -> None:
        """Also wakes a thread that waits in `receive`."""
        self._stream.close()


def reach_hub(folder: str) -> Channel:
    """Connects to the hub, starting one, or replacing an older one, where need be."""
    began = time.monotonic()
    next_start, pause = began, _RESTART_SECONDS
    while (now := time.monotonic()) < began + _START_SECONDS:
        try:
            channel = Channel(folder)
            if protocol.release(channel.version) >= protocol.release(__version__):
                return channel
            channel.send(protocol.RETIRE)
            channel.close()
        except OSError:
            if now >= next_start:  # a hub that lost the lock to a leaving one has exited
                _start_hub(folder)
                next_start, pause = now + pause, pause * 1.3
        time.sleep(_POLL_SECONDS if now < began + 1 else 10 * _POLL_SECONDS)
    raise _no_hub()


def _start_hub(folder: str) -> None:
    from phonedock_bridge import programs

    try:
        programs.start_detached(programs.BRIDGE, ["--hub", "--state", folder])
    except OSError:
        raise _no_hub() from None


def _no_hub() -> Problem:
    return Problem(
        "Phonedock's background service did not start.",
        "Restart the computer, and install Phonedock again if that does not help.",
        code="no_hub",
    )
