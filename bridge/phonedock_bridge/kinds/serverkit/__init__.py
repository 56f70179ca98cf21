"""ServerKit: an app that runs commands and SQL on its owner's servers, through a single MCP session.

Opening that session shows a code on the phone, so nothing in this module opens one. Every hub imports
it, so the rest of the package is imported at the point of use.
"""

import asyncio
import re
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from phonedock_bridge.client import Client
from phonedock_bridge.hub.attendant import App, Attendant
from phonedock_bridge.hub.remembered import Remembered, as_text
from phonedock_bridge.hub.store import SavedPhone
from phonedock_bridge.kinds.kind import Kind
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Gateway, Probe
from phonedock_bridge.wire.faults import Unsent

if TYPE_CHECKING:
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.phone import Phone

_WANTS_A_SESSION = re.compile("Server not initialized|Mcp-Session-Id header is required|Session not found")
_FILE_ROUTE_SECONDS = 5.0


def recognises(probe: Probe) -> bool:
    """Other servers refuse a ping in the same words; `has_file_route` tells them apart."""
    message = str(jsontext.value(probe.body, "error", "message"))
    return probe.status in (400, 404) and bool(_WANTS_A_SESSION.search(message))


async def has_file_route(gateway: Gateway) -> bool:
    """Asked for no file, ServerKit complains in its own words, where others know no such route."""
    with suppress(Problem, TimeoutError):
        async with asyncio.timeout(_FILE_ROUTE_SECONDS):
            with await gateway.send(b"GET", target=sibling(gateway, "file")) as response:
                complains = response.status >= 400 and response.status not in (404, 405)
                return complains and b'"jsonrpc"' not in await response.read()
    return False


def sibling(gateway: Gateway, route: str) -> str:
    return f"{urlsplit(gateway.url).path.rstrip('/')}/{route}"


async def check_answers(gateway: Gateway) -> None:
    """Any server that speaks MCP without a token passes, in case the app's wording changes."""
    probe = await gateway.probe()
    if probe.status == 401 or b'"jsonrpc"' not in probe.body:
        raise Unsent(
            "The server at {url} does not answer as ServerKit.",
            "Use the address that the ServerKit app shows.",
            code="not_mcp",
            url=gateway.url,
        )


async def _inspect(gateway: Gateway, phone: SavedPhone) -> Remembered:
    from phonedock_bridge.kinds.serverkit.catalogue import USUAL_TOOLS

    await check_answers(gateway)
    return Remembered(tools=as_text(USUAL_TOOLS))


def _attend(hub: "Hub", phone: "Phone | None", app: App, client: Client) -> Attendant:
    from phonedock_bridge.kinds.serverkit.attendant import SharedSession

    return SharedSession(hub, phone, app, client)


KIND = Kind("serverkit", "ServerKit", recognises, _inspect, _attend)
