"""Commands that show and limit what AI apps do on the phones."""

import time

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import AllowPath, Look, Pause, SetAccess
from phonedock_bridge.api.views import Access, Advice, Call
from phonedock_bridge.cli import terminal
from phonedock_bridge.cli.answering import answer_questions
from phonedock_bridge.cli.arguments import (
    Arguments,
    Commands,
    add_client,
    add_phone,
    command,
    full_path,
    pick_phone,
)
from phonedock_bridge.problem import Problem


def register(commands: Commands) -> None:
    for parser in (
        command(commands, "pause", _pause, "refuse all calls to one phone, or to all"),
        command(commands, "resume", _resume, "let calls through again"),
    ):
        add_phone(parser, optional=True)

    parser = command(commands, "access", _access, "show or set what each app may do on a phone")
    add_phone(parser)
    add_client(parser, optional=True, or_other=True)
    levels = [level.value for level in Access]
    parser.add_argument(
        "level", nargs="?", choices=levels, help="full access, ask before changes, or look only"
    )

    command(commands, "activity", _activity, "show the latest calls", json=True)

    parser = command(
        commands, "answer", _answer, "wait for questions about calls and pairing, and answer them"
    )
    parser.add_argument("--once", action="store_true", help="end after one answer")

    parser = command(commands, "allow-path", _allow_path, "let ServerKit transfers use a file or folder")
    parser.add_argument(
        "path", metavar="PATH", nargs="?", type=full_path, help="leave it out to see the allowed ones"
    )
    parser.add_argument("--revoke", action="store_true", help="take the permission back")


def _pause(arguments: Arguments) -> None:
    HubClient().ask(Pause(True, arguments.phone))
    if arguments.phone is None:
        terminal.say(Advice("All phones are paused.", "Undo it with: phonedock resume"))
    else:
        terminal.say(Advice("{phone} is paused.", "", {"phone": arguments.phone}))


def _resume(arguments: Arguments) -> None:
    HubClient().ask(Pause(False, arguments.phone))
    if arguments.phone is None:
        terminal.say(Advice("Calls reach all phones again."))
    else:
        terminal.say(Advice("Calls reach {phone} again.", "", {"phone": arguments.phone}))


def _access(arguments: Arguments) -> None:
    hub = HubClient()
    if arguments.level:
        hub.ask(SetAccess(arguments.phone, arguments.client, Access(arguments.level)))
    phone = pick_phone(hub.ask(Look()).phones, arguments.phone)
    rows = [row for row in phone.access.items() if arguments.client in (None, row[0])]
    if rows:
        terminal.say_table(("CLIENT", "ACCESS"), rows)
    else:
        terminal.say(Advice("Nothing is set. An app without a setting gets the phone's strictest one."))


def _activity(arguments: Arguments) -> None:
    calls = HubClient().ask(Look()).activity
    if arguments.json:
        terminal.say_json(calls)
    elif calls:
        terminal.say_table(("TIME", "APP", "PHONE", "TOOL", "SECONDS", "OUTCOME"), map(_row, calls))
    else:
        terminal.say(Advice("There have been no calls lately."))


def _row(call: Call) -> tuple[object, ...]:
    started = time.strftime("%X", time.localtime(call.started_at))
    return started, call.app, call.phone, call.tool, f"{call.seconds:.2f}", call.outcome


def _answer(arguments: Arguments) -> None:
    answer_questions(HubClient(), once=arguments.once)


def _allow_path(arguments: Arguments) -> None:
    hub = HubClient()
    if arguments.path:
        hub.ask(AllowPath(str(arguments.path), not arguments.revoke))
    elif arguments.revoke:
        raise Problem("No path was given.", "Name the file or folder.", code="usage")
    paths = hub.ask(Look()).allowed_paths
    terminal.say(Advice("Transfers may also use:") if paths else Advice("Transfers may use no extra paths."))
    for path in paths:
        terminal.say(f"  {path}")
