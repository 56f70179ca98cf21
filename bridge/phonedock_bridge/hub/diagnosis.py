"""The checks that only the hub can run."""

import asyncio
from collections.abc import Awaitable

from phonedock_bridge.api.intents import Diagnose
from phonedock_bridge.api.views import Advice, Finding
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.routes import adb_of
from phonedock_bridge.hub.wording import for_person
from phonedock_bridge.problem import Problem


async def diagnose(hub: Hub, intent: Diagnose) -> tuple[Finding, ...]:
    phones = [hub.phone(intent.phone)] if intent.phone else list(hub.phones.values())
    findings, no_keyring = [], None
    if not phones or any(phone.saved.has_token for phone in phones):
        no_keyring = await _trouble(hub.vault.check())
        findings.append(Finding("keyring", advice=no_keyring))
    programs = {phone.saved.usb.adb for phone in phones if phone.saved.usb}
    findings += [Finding("adb", adb or "", await _trouble(adb_of(adb).devices())) for adb in programs]
    for checked in await asyncio.gather(*(_check_phone(phone, bool(no_keyring)) for phone in phones)):
        findings += checked
    return tuple(findings)


async def _check_phone(phone: Phone, no_keyring: bool) -> list[Finding]:
    saved = phone.saved
    route = Finding("route", saved.name, await _trouble(phone.probe(), saved.name), saved.id)
    if route.advice or (no_keyring and saved.has_token):  # asking again would bring another password dialog
        return [route]
    token = await _trouble(phone.kind.inspect(phone, saved), saved.name)
    return [route, Finding("token", saved.name, token, saved.id)]


async def _trouble(check: Awaitable[object], phone: str = "") -> Advice | None:
    try:
        await check
    except Problem as problem:
        return Advice.of(for_person(problem, phone))
    return None
