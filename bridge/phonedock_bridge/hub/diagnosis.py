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
    findings = []
    if not phones or any(phone.saved.has_token for phone in phones):
        findings.append(Finding("keyring", advice=await _trouble(hub.vault.check())))
    for program in {phone.saved.usb.adb for phone in phones if phone.saved.usb}:
        findings.append(Finding("adb", program or "", await _trouble(adb_of(program).devices())))  # noqa: PERF401
    for checked in await asyncio.gather(*map(_check_phone, phones)):
        findings += checked
    return tuple(findings)


async def _check_phone(phone: Phone) -> list[Finding]:
    saved = phone.saved
    route = Finding("route", saved.name, await _trouble(phone.probe(), saved.name), saved.id)
    if route.advice:
        return [route]
    token = await _trouble(phone.kind.inspect(phone, saved), saved.name)
    return [route, Finding("token", saved.name, token, saved.id)]


async def _trouble(check: Awaitable[object], phone: str = "") -> Advice | None:
    try:
        await check
    except Problem as problem:
        return Advice.of(for_person(problem, phone))
    return None
