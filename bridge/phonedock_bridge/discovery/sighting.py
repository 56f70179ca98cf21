"""Turns a hint of a phone into the knowledge that one answers there, by the tokenless probe."""

import asyncio
from contextlib import closing
from typing import NamedTuple

from phonedock_bridge import kinds
from phonedock_bridge.api.views import Advice, KindName
from phonedock_bridge.hub.store import NetworkRoute
from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.neighbours import hardware_address
from phonedock_bridge.wire import dial
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.endpoint import Endpoint, Probe

_PROBE_SECONDS = 2.5


class Lead(NamedTuple):
    url: str
    name: str = ""
    kind: KindName | None = None  # None for a guess, where nobody has said that an MCP server is there


class Sighting(NamedTuple):
    name: str
    kind: KindName
    url: str | None = None
    needs_token: bool = True
    hardware_address: str | None = None
    serial: str | None = None
    also_at: tuple[str, ...] = ()  # the network URLs that a phone on USB reports as its own
    advice: Advice | None = None

    @property
    def route(self) -> NetworkRoute:
        return NetworkRoute(str(self.url), self.hardware_address)

    @property
    def key(self) -> str:
        """Outlasts a new address where it can. Only generic servers are told apart by their port."""
        address = Address.parse(self.url) if self.url else None
        device = self.serial or self.hardware_address or (address.host if address else "")
        port = f":{address.port}" if address and self.kind == "generic" else ""
        return f"{self.kind}/{device}{port}"


async def sight(
    lead: Lead, *, dialer: dial.Dial = dial.dial_tcp, fingerprint: str | None = None
) -> Sighting | None:
    """None unless an MCP server answers. With a `fingerprint`, it must also show that certificate."""
    address = Address.parse(lead.url)
    try:
        with closing(Endpoint(address, dialer=dialer, fingerprint=fingerprint)) as endpoint:
            async with asyncio.timeout(_PROBE_SECONDS):
                probe = await endpoint.probe()
                kind = await _kind_of(endpoint, probe, lead)
    except TimeoutError:
        return None
    except Problem as problem:
        if fingerprint or problem.code != "untrusted_certificate":
            return None
        # A probe has nothing to hide, so any certificate will do for it.
        return await sight(lead, dialer=dialer, fingerprint=problem.values["fingerprint"])
    if not kind:
        return None
    name = lead.name or kinds.KINDS[kind].title
    return Sighting(name, kind, lead.url, probe.status == 401, await hardware_address(address.host))


async def _kind_of(endpoint: Endpoint, probe: Probe, lead: Lead) -> KindName | None:
    speaks_mcp = b'"jsonrpc"' in probe.body
    if lead.kind == "serverkit" and speaks_mcp and probe.status != 401:
        return "serverkit"
    if (kind := (await kinds.detect(endpoint, probe)).name) != "generic":
        return kind
    # Any REST service may ask for a token, so that alone confirms only what was announced.
    guarded = probe.status == 401 and (lead.kind or b"mcp" in probe.challenge.lower())
    return kind if guarded or speaks_mcp else None
