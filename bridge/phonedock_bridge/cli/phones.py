"""Commands that find, save and look after phones."""

import argparse
import os
import shlex
import shutil
import threading
from contextlib import closing, suppress
from typing import get_args

from msgspec.structs import replace

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import AddPhone, ConfirmMove, Look, Rename, ReplaceToken, Search
from phonedock_bridge.api.views import Advice, Found, KindName, PhoneView
from phonedock_bridge.apps import Apps
from phonedock_bridge.cli import terminal
from phonedock_bridge.cli.arguments import Arguments, Commands, add_phone, add_yes, command, pick_phone
from phonedock_bridge.cli.clients import report_changes
from phonedock_bridge.problem import Problem

SEARCH_SECONDS = 3.0


def register(commands: Commands) -> None:
    parser = command(commands, "discover", _discover, "look for phones on USB and this network", json=True)
    parser.add_argument(
        "--seconds", type=_seconds, default=SEARCH_SECONDS, help="how long to look (default: 3)"
    )

    parser = command(commands, "add", _add, "check and save a phone; its token comes on stdin or at a prompt")
    parser.add_argument("--name", help="what to call it")
    parser.add_argument("--url", help="its address, unless that is in the pasted text")
    usb = parser.add_mutually_exclusive_group()
    usb.add_argument("--serial", help="reach this device through adb")
    usb.add_argument("--forward", action="store_true", help="reach the single device through adb")
    parser.add_argument("--kind", choices=get_args(KindName), help="normally detected")
    parser.add_argument("--fingerprint", help="the SHA-256 of its self-signed certificate")
    parser.add_argument("--adb", metavar="PATH", help="the adb program to use")
    parser.add_argument("--protocol", metavar="DATE", help="the protocol version to ask it for")

    command(commands, "list", _list, "show the saved phones", json=True)

    parser = command(commands, "rename", _rename, "rename a phone; its entries keep working")
    add_phone(parser)
    parser.add_argument("name", metavar="NAME")

    parser = command(commands, "token", _token, "replace a phone's token, from stdin or a prompt")
    add_phone(parser)

    for parser in (
        command(commands, "confirm", _confirm, "accept a phone's new address"),
        command(commands, "forget", _forget, "remove a phone with its token and its entries"),
    ):
        add_phone(parser)
        add_yes(parser)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= 3600:
            return float(text)
    raise argparse.ArgumentTypeError("give a number above 0 and up to 3600")


def _discover(arguments: Arguments) -> None:
    found: tuple[Found, ...] = ()
    with closing(HubClient().stream(Search())) as results:
        timer = threading.Timer(arguments.seconds, results.close)
        timer.daemon = True
        timer.start()
        for latest in results:
            found = latest
    if arguments.json:
        terminal.say_json(found)
    elif found:
        terminal.say_table(
            ("NAME", "KIND", "ROUTE", "ADD IT WITH"),
            ((phone.name, phone.kind, phone.route, _how_to_add(phone)) for phone in found),
        )
    else:
        terminal.say(
            Advice(
                "No phone was found.",
                "Switch on its MCP server, then plug it in or join this Wi-Fi (no guest network or VPN).",
            )
        )


def _how_to_add(phone: Found) -> object:
    if phone.saved_id:
        return "(saved already)"
    serial = ["--serial", phone.serial] if phone.serial else []
    url = ["--url", phone.url] if phone.url else []
    # Quoted, since the words come from the network and the line is there to be pasted into a shell.
    return phone.advice or shlex.join(["phonedock", "add", *serial, *url])


def _add(arguments: Arguments) -> None:
    prompt = Advice("Paste the token or what the phone copied (hidden; just Enter if it has none):")
    hub = HubClient()
    intent = AddPhone(
        name=arguments.name,
        url=arguments.url,
        serial=arguments.serial,
        single_device=arguments.forward,
        kind=arguments.kind,
        pasted="" if arguments.kind == "serverkit" and arguments.url else terminal.read_secret(prompt),
        fingerprint=arguments.fingerprint,
        adb=arguments.adb and os.path.abspath(shutil.which(arguments.adb) or arguments.adb),
        protocol=arguments.protocol,
    )
    try:
        phone = hub.ask(intent)
    except Problem as problem:
        if problem.code != "untrusted_certificate":
            raise
        phone = hub.ask(replace(intent, fingerprint=_trusted(problem.values["fingerprint"])))
    values = {"name": phone.name, "kind": phone.kind, "count": str(phone.tool_count), "id": phone.id}
    terminal.say(Advice("Saved {name} ({kind}, {count} tools).", "", values))
    terminal.say(
        Advice("Add it to an AI app with, say: phonedock install claude-desktop --phone {id}", "", values)
    )


def _trusted(fingerprint: str) -> str:
    question = Advice("Does the phone show the certificate {fingerprint}?", "", {"fingerprint": fingerprint})
    if terminal.is_interactive() and terminal.agrees(question):
        return fingerprint
    raise Problem(
        "The phone uses a certificate of its own, which has not been confirmed.",
        "If the phone shows this fingerprint, add: --fingerprint {fingerprint}",
        fingerprint=fingerprint,
    )


def _list(arguments: Arguments) -> None:
    snapshot = HubClient().ask(Look(probe=True))
    if snapshot.advice and not snapshot.phones:
        raise snapshot.advice.as_problem()
    if arguments.json:
        terminal.say_json(snapshot.phones)
        return
    if not snapshot.phones:
        terminal.say(Advice("No phone is saved yet.", "Look for one with: phonedock discover"))
        return
    terminal.say_table(
        ("NAME", "ID", "KIND", "STATE", "ROUTE", "TOOLS", "IN USE BY"), map(_row, snapshot.phones)
    )
    for phone in snapshot.phones:
        if phone.advice:
            terminal.say(f"{phone.name}: {phone.advice}")
    if snapshot.advice:
        terminal.say(snapshot.advice)


def _row(phone: PhoneView) -> tuple[object, ...]:
    usb = f"USB {phone.serial or ''}".strip()
    route = usb if phone.route == "usb" or (phone.serial and not phone.route) else phone.url or usb
    return phone.name, phone.id, phone.kind, phone.state, route, phone.tool_count, ", ".join(phone.apps)


def _rename(arguments: Arguments) -> None:
    phone = HubClient().ask(Rename(arguments.phone, arguments.name))
    terminal.say(Advice("The phone is now called {name}.", "", {"name": phone.name}))


def _token(arguments: Arguments) -> None:
    hub = HubClient()
    phone = pick_phone(hub.ask(Look()).phones, arguments.phone)
    values = {"name": phone.name}
    hub.ask(
        ReplaceToken(
            phone.id, terminal.read_secret(Advice("Paste the token of {name} (hidden):", "", values))
        )
    )
    terminal.say(Advice("{name} accepted the new token.", "", values))


def _confirm(arguments: Arguments) -> None:
    hub = HubClient()
    try:
        # No device has an empty key, so this confirms nothing: it is refused with the one to ask about.
        phone = hub.ask(ConfirmMove(arguments.phone, key=""))
    except Problem as problem:
        if problem.code != "moved":
            raise
        terminal.say(Advice(problem.cause, "", problem.values))
        question = Advice("Does {phone} show the address {url}?", "", problem.values)
        terminal.confirm(question, yes=arguments.yes)
        phone = hub.ask(ConfirmMove(arguments.phone, key=problem.values["key"]))
        terminal.say(Advice("{name} is now at {url}.", "", {"name": phone.name, "url": phone.url or ""}))
    else:
        terminal.say(Advice("{name} answers, so there is nothing to confirm.", "", {"name": phone.name}))


def _forget(arguments: Arguments) -> int:
    apps = Apps()
    phone = pick_phone(apps.phones(), arguments.phone)
    values = {"name": phone.name}
    terminal.confirm(Advice("Forget {name}, its token and its entries?", "", values), yes=arguments.yes)
    changes = apps.forget(phone)
    terminal.say(Advice("Forgot {name}.", "", values))
    return report_changes(changes)
