"""The checks of a phone that is not saved yet, or not saved like this."""

import asyncio
import re
from contextlib import closing, suppress

from msgspec import structs

from phonedock_bridge import kinds
from phonedock_bridge.api.views import KindName
from phonedock_bridge.hub.remembered import Remembered
from phonedock_bridge.hub.routes import UNMET, Routes
from phonedock_bridge.hub.store import NetworkRoute, SavedPhone
from phonedock_bridge.hub.wording import for_person, token_missing
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.faults import Unsent

_CHECK_SECONDS = 30.0
_SECOND_ROUTE_SECONDS = 2.0
_WEB_PAGE = re.compile(rb"<(?:!doctype html|html)\b", re.IGNORECASE)


def _where(draft: SavedPhone) -> str:
    return Address.parse(draft.network.url).authority if draft.network else "USB"


async def identify(draft: SavedPhone, claimed: KindName | None) -> tuple[SavedPhone, bool]:
    """The phone with its kind and identity, and whether it wants a token. None is sent."""
    with closing(Routes(draft)) as routes:
        try:
            probe = await routes.probe()
        except Unsent as trouble:
            is_remote = draft.network and not draft.usb and not Address.parse(draft.network.url).is_loopback
            raise _closed_to_network(draft) if is_remote and trouble.code == "refused" else trouble from None
        kind = kinds.KINDS[claimed] if claimed else await kinds.detect(routes, probe)
    if kind.proof and not kind.proof(probe):
        raise Problem(
            "The server at {where} does not answer as {kind}.",
            "Check the address, or let Phonedock detect the kind.",
            where=_where(draft),
            kind=kind.title,
        )
    if probe.status != 401 and _WEB_PAGE.search(probe.body[:1024]):
        raise Problem(
            "A web page answers at {where}, not an MCP server.",
            "Check the address and its path, which is usually /mcp.",
            code="not_mcp",
            where=_where(draft),
        )
    usb, network = routes.met
    met = structs.replace(draft, kind=kind.name, usb=usb, network=network)
    if network and routes.current == "usb":
        met = structs.replace(met, network=await _meet_on_network(met, network))
    return met, probe.status == 401


async def _meet_on_network(phone: SavedPhone, route: NetworkRoute) -> NetworkRoute:
    """Whatever first answers there on another day is not taken for this phone."""
    routes = Routes(structs.replace(phone, usb=None), kinds.KINDS[phone.kind].proof)
    with closing(routes), suppress(Problem, TimeoutError):
        async with asyncio.timeout(_SECOND_ROUTE_SECONDS):
            await routes.probe()
        return routes.met[1] or route
    return structs.replace(route, hardware_address=UNMET)


def refusal(problem: Problem, draft: SavedPhone) -> Problem:
    """In words for a person who has only just given the token."""
    phone = draft.name or _where(draft)
    if problem.code != "token_rejected":
        return for_person(problem, phone)
    return Problem(
        "{phone} does not accept the token.",
        "Copy the whole token on that phone, and try again.",
        code=problem.code,
        phone=phone,
    )


def _closed_to_network(draft: SavedPhone) -> Problem:
    return Problem(
        "The device at {where} is there, but no MCP server answers on the network.",
        "Switch the server on, and allow local network connections in its settings.",
        code="closed_to_network",
        where=_where(draft),
    )


async def inspect(phone: SavedPhone, token: str | None) -> tuple[SavedPhone, Remembered]:
    """Tries the token, and asks the phone for its tools."""
    kind = kinds.KINDS[phone.kind]
    with closing(Routes(phone, kind.proof, token)) as routes:
        try:
            async with asyncio.timeout(_CHECK_SECONDS):
                remembered = await kind.inspect(routes, phone)
        except TimeoutError:
            raise Unsent("The phone took too long to answer.", "Try again.", code="silent") from None
        except Problem as problem:
            if problem.code == "token_rejected" and not token:
                raise token_missing(phone.name or kind.title) from None
            raise
    usb, network = routes.met
    return structs.replace(phone, usb=usb, network=network), remembered
