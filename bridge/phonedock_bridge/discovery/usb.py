"""What runs on a phone that adb can reach, by cable or by wireless debugging."""

import asyncio
import re
from contextlib import suppress

from phonedock_bridge.api.views import Advice
from phonedock_bridge.discovery.sighting import Lead, Sighting, sight
from phonedock_bridge.hub.wording import plain_name
from phonedock_bridge.pasted import AUTOJS6
from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.adb import Adb, Device
from phonedock_bridge.wire.address import Address

PLUGIN = "io.github.supermonster003.autojs6.plugin.mcp.server"

_OTHER_PORTS = (8080, 8081)  # where ServerKit and the other Android servers usually are


async def examine(adb: Adb, device: Device) -> list[Sighting]:
    """Each server on the device, or else one sighting whose advice says what is missing."""
    serial, name = device.serial, plain_name(device.model) or "Android"
    if device.trouble:
        return [Sighting(name, "autojs6", serial=serial, advice=Advice.of(device.trouble))]
    reported = await reported_addresses(adb, serial)
    own_port = reported[0].port if reported else AUTOJS6.port
    also_at = tuple(address.url for address in reported if not address.is_loopback)
    leads = (Lead(AUTOJS6._replace(port=port).url, name) for port in {own_port, *_OTHER_PORTS})
    answers = await asyncio.gather(*(sight(lead, dialer=adb.dialer(serial)) for lead in leads))
    return [
        seen._replace(serial=serial, also_at=also_at if seen.kind == "autojs6" else ())
        for seen in filter(None, answers)
    ] or [Sighting(name, "autojs6", serial=serial, advice=await _what_is_missing(adb, serial))]


async def reported_addresses(adb: Adb, serial: str) -> list[Address]:
    """Where AutoJs6 says that it listens. Its report may hold the token, so nothing else leaves here."""
    return read_report(await _ask(adb, serial, f"dumpsys activity service {PLUGIN}/.McpServerService"))


def read_report(report: str) -> list[Address]:
    addresses = []
    for url in re.findall(r"^\s*endpoint:\s*(http://[\d.]+:\d+/\S*)", report, re.MULTILINE | re.ASCII):
        with suppress(Problem):
            addresses.append(Address.parse(url))
    return addresses


async def own_serial(adb: Adb, serial: str) -> str:
    """The same for both of adb's entries when a phone is attached by cable and by wireless debugging."""
    told = (await _ask(adb, serial, "getprop ro.serialno")).strip()
    return told if re.fullmatch(r"[\w-]{6,}", told) and told != "unknown" else serial


async def _what_is_missing(adb: Adb, serial: str) -> Advice:
    if f"package:{PLUGIN}" in await _ask(adb, serial, f"pm list packages {PLUGIN}"):
        return Advice(
            "The MCP server on this phone is switched off.",
            "Open AutoJs6 on the phone and switch on MCP Server in its side menu.",
            code="server_off",
        )
    return Advice(
        "No MCP server was found on this phone.",
        "Install AutoJs6 and its MCP Server plugin, or switch on the server of the app that you use.",
        code="app_missing",
    )


async def _ask(adb: Adb, serial: str, command: str) -> str:
    with suppress(Problem):
        return await adb.shell(serial, command)
    return ""
