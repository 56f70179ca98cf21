"""How the tray and the CLI reach the hub. Everything here blocks, and any thread may call it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, Generic, cast, get_args

import msgspec

from phonedock_bridge import desktop
from phonedock_bridge.api.intents import Intent, Result, Stop
from phonedock_bridge.api.views import Advice
from phonedock_bridge.ipc import protocol
from phonedock_bridge.ipc.channel import Channel, reach_hub
from phonedock_bridge.paths import state_folder
from phonedock_bridge.problem import Problem


class Results(Generic[Result]):
    """An intent's results as they come. `close`, from any thread, ends the intent and the iteration."""

    def __init__(self, channel: Channel, shape: Any) -> None:
        self._channel = channel
        self._decoder = msgspec.json.Decoder(shape)
        self._closed = False

    def __iter__(self) -> Iterator[Result]:
        with closing(self):
            try:
                while (received := self._channel.receive())[0] == protocol.RESULT:
                    yield self._decoder.decode(received[2])
            except OSError:
                if not self._closed:
                    raise _hub_stopped() from None
                return
        if received[0] == protocol.REFUSED:
            raise msgspec.json.decode(received[2], type=Advice).as_problem()
        if received[0] != protocol.END:
            raise _hub_stopped()

    def close(self) -> None:
        self._closed = True
        self._channel.close()


class HubClient:
    """Starts the hub when there is none, and raises `Problem` for whatever it refuses."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = state_folder(folder)

    def ask(self, intent: Intent[Result]) -> Result:
        if isinstance(intent, Stop) and not self.is_running():
            return cast(Result, None)
        with closing(self.stream(intent)) as results:
            return next(iter(results))

    def stream(self, intent: Intent[Result]) -> Results[Result]:
        try:
            payload = msgspec.json.encode(intent)
        except UnicodeError:
            raise Problem("That text has characters that cannot be read.", "Type it again.") from None
        if len(payload) > protocol.OPENING_BYTES:
            raise Problem("That text is too long.", "Paste only what the phone copied.")
        desktop.record(self.folder)
        while True:
            channel = reach_hub(str(self.folder))
            try:
                channel.send(protocol.INTENT, 0, payload)
                if channel.receive()[0] != protocol.LEAVING:
                    (base,) = type(intent).__orig_bases__  # type: ignore[attr-defined]
                    return Results(channel, get_args(base)[0])
            except OSError:
                channel.close()
                raise _hub_stopped() from None
            channel.close()

    def is_running(self) -> bool:
        try:
            Channel(str(self.folder)).close()
        except OSError:
            return False
        return True


def _hub_stopped() -> Problem:
    return Problem("Phonedock's background service stopped.", "Try again.", code="hub_stopped")
