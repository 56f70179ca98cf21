"""The handshake as Phonedock makes it for itself, and as it answers it for a phone that is off."""

from phonedock_bridge import __version__
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.message import CHANGING_LISTS, META_CLIENT, META_VERSION, Message

SESSION_REVISIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")

_MODERN_REVISION = "2026-07-28"
_OURSELVES = {"name": "Phonedock", "version": __version__}


def own_hello() -> Message:
    params = {"protocolVersion": SESSION_REVISIONS[-1], "capabilities": {}, "clientInfo": _OURSELVES}
    return Message.request("initialize", jsontext.encode(params))


def own_modern_params() -> bytes:
    capabilities = "io.modelcontextprotocol/clientCapabilities"
    return jsontext.encode(
        {"_meta": {META_VERSION: _MODERN_REVISION, capabilities: {}, META_CLIENT: _OURSELVES}}
    )


def stand_in_greeting(hello: Message, remembered: str) -> bytes:
    """The remembered result, at the version that the phone would settle on with this client."""
    result = remembered.encode() or jsontext.encode({"capabilities": {}, "serverInfo": _OURSELVES})
    newest = str(jsontext.value(result, "protocolVersion") or SESSION_REVISIONS[-1])
    asked = hello.param("protocolVersion")
    version = min(asked, newest) if asked in SESSION_REVISIONS else newest
    result = jsontext.replace(result, ("protocolVersion",), jsontext.encode(version))
    for kind in CHANGING_LISTS:
        if kind == "tools" or jsontext.find(result, "capabilities", kind):
            result = announcing_changes(result, kind)
    return result


def announcing_changes(result: jsontext.Text, kind: str) -> bytes:
    """The hub announces a change itself, when a phone returns with another list than the client was given."""
    path = ("capabilities", kind, "listChanged")
    return bytes(result) if jsontext.value(result, *path) is True else jsontext.replace(result, path, b"true")
