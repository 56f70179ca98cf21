"""What the hub needs to know of a kind of phone."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

from phonedock_bridge.api.views import KindName
from phonedock_bridge.client import Client
from phonedock_bridge.hub.remembered import Remembered
from phonedock_bridge.hub.store import SavedPhone
from phonedock_bridge.wire.endpoint import Gateway, Probe

if TYPE_CHECKING:
    from phonedock_bridge.hub.attendant import App, Attendant
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.phone import Phone


class Kind(NamedTuple):
    name: KindName
    title: str
    recognises: Callable[[Probe], bool]
    # Checks a phone and its token without a prompt on its screen.
    inspect: Callable[[Gateway, SavedPhone], Awaitable[Remembered]]
    attend: Callable[["Hub", "Phone | None", "App", Client], "Attendant"]
    # Whether each new connection must be recognised before a token or call goes over it.
    proves_itself: bool = False

    @property
    def proof(self) -> Callable[[Probe], bool] | None:
        return self.recognises if self.proves_itself else None
