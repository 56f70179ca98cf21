"""Saves the phone that an old entry leads to."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import AddPhone, Look
from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.apps.bridge_command import read_options
from phonedock_bridge.apps.views import OldEntry
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import DEFAULT_URL, Address
from phonedock_installers.entries import Server
from phonedock_installers.old_setups import OldSetup, old_setup


def find_setup(old: OldEntry, servers: Iterable[Server], environment: Mapping[str, str]) -> OldSetup:
    for server in servers:
        if server.keys == old.keys and (setup := old_setup(server, environment)):
            return setup
    raise Problem("The entry “{name}” has changed meanwhile.", "Look at the app again.", name=old.name)


def save_phone(hub: HubClient, setup: OldSetup, pasted: str) -> PhoneView:
    try:
        given = read_options(setup.arguments)
    except Problem as problem:
        raise Problem(
            "The entry “{name}” has options that Phonedock does not understand ({reason}).",
            "Correct the entry, or add the phone afresh.",
            name=setup.server.name,
            reason=problem.values.get("reason", "its address"),
        ) from None
    intent = AddPhone(
        url=given.url or DEFAULT_URL,
        serial=given.serial,
        single_device=given.forward and not given.serial,
        kind="autojs6" if setup.certain else None,
        pasted=pasted or setup.token or "",
        adb=given.adb or setup.adb,
        protocol=given.protocol,
        even_if_off=True,
    )
    if not intent.pasted and not any(_has_token_for(intent, phone) for phone in hub.ask(Look()).phones):
        raise Problem(
            "The entry “{name}” does not hold the phone's token.",
            "Copy the token on the phone and paste it.",
            code="token_missing",
            name=setup.server.name,
        )
    if pasted:
        # A phone that is off is no obstacle, but a slip in pasting should be caught while it can be.
        try:
            return hub.ask(replace(intent, even_if_off=False))
        except Problem as problem:
            if problem.code in ("token_missing", "token_rejected"):
                raise
    return hub.ask(intent)


def _has_token_for(intent: AddPhone, phone: PhoneView) -> bool:
    if intent.serial or intent.single_device:
        return phone.has_token and phone.serial == intent.serial and bool(phone.serial or not phone.url)
    return phone.has_token and phone.url == Address.parse(intent.url or DEFAULT_URL).url
