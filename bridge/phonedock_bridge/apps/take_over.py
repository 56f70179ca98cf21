"""Saves the phone that an old entry leads to."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import AddPhone, Look
from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.apps.bridge_command import read_options
from phonedock_bridge.apps.views import OldEntry
from phonedock_bridge.pasted import read_pasted
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import DEFAULT_URL, Address
from phonedock_installers.entries import Server
from phonedock_installers.old_setups import REFERENCE, OldSetup, old_setup

_SHORTEST_TOKEN = 16


def find_setup(old: OldEntry, servers: Iterable[Server], environment: Mapping[str, str]) -> OldSetup:
    """Refuses an entry that would not do the same once it is taken over."""
    found = (old_setup(server, environment) for server in servers if server.keys == old.keys)
    if not (setup := next(found, None)):
        raise Problem("The entry “{name}” has changed meanwhile.", "Look at the app again.", name=old.name)
    if setup.also_runs:
        raise Problem(
            "The entry “{name}” also runs “{program}”, which Phonedock would not, so it was left as it is.",
            "Take that command out of the entry and try again, or add the phone afresh.",
            name=old.name,
            program=setup.also_runs,
        )
    _phone_of(setup)
    return setup


def save_phone(hub: HubClient, setup: OldSetup, pasted: str, *, certain: bool) -> PhoneView:
    intent = replace(_phone_of(setup), pasted=pasted or _real_token(setup))
    if not certain:
        return _save_if_it_answers(hub, intent, setup)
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


def is_left_behind(token: str, path: Path, servers: Iterable[Server]) -> bool:
    """As in a comment. One in another old entry goes when that is taken over."""
    if any(setup.token == token for server in servers if (setup := old_setup(server, {}))):
        return False
    try:
        return len(token) >= _SHORTEST_TOKEN and token.encode() in path.read_bytes()
    except OSError:
        return False


def _phone_of(setup: OldSetup) -> AddPhone:
    try:
        given = read_options(setup.arguments)
    except Problem as problem:
        raise _not_understood(setup, problem.values.get("reason", "--url")) from None
    adb = given.adb or setup.adb
    if unknown := REFERENCE.search(f"{given.url} {given.serial} {adb}"):
        raise _not_understood(setup, unknown[0])
    return AddPhone(
        url=given.url or DEFAULT_URL,
        serial=given.serial,
        single_device=given.forward and not given.serial,
        kind="autojs6",
        adb=adb and os.path.expanduser(adb),
        protocol=given.protocol,
        even_if_off=True,
    )


def _not_understood(setup: OldSetup, reason: str) -> Problem:
    return Problem(
        "The entry “{name}” has options that Phonedock does not understand ({reason}).",
        "Correct the entry, or add the phone afresh.",
        name=setup.server.name,
        reason=reason,
    )


def _real_token(setup: OldSetup) -> str:
    """Empty for a placeholder such as YOUR_TOKEN."""
    try:
        return read_pasted(setup.token or "").token or ""
    except Problem:
        return ""


def _save_if_it_answers(hub: HubClient, intent: AddPhone, setup: OldSetup) -> PhoneView:
    """The hub sends the token only after the server has answered as AutoJs6 without it."""
    try:
        return hub.ask(replace(intent, even_if_off=False))
    except Problem as problem:
        if problem.code.startswith(("token_", "keyring_", "state_")):
            raise
        raise Problem(
            "The server of “{name}” does not answer as an AutoJs6 phone, so the entry was left as it is.",
            "If it is your phone, switch its MCP server on and try again.",
            code="not_a_phone",
            name=setup.server.name,
        ) from None


def _has_token_for(intent: AddPhone, phone: PhoneView) -> bool:
    if intent.serial or intent.single_device:
        return phone.has_token and phone.serial == intent.serial and bool(phone.serial or not phone.url)
    return phone.has_token and phone.url == Address.parse(intent.url or DEFAULT_URL).url
