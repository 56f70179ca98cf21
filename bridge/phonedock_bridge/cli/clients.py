"""Commands that read and edit the AI apps' config files."""

from collections.abc import Iterable

import msgspec

from phonedock_bridge.api.views import Advice, PhoneView
from phonedock_bridge.apps import Apps, AppView, Change, OldEntry
from phonedock_bridge.cli import terminal
from phonedock_bridge.cli.arguments import (
    Arguments,
    Commands,
    Parser,
    add_client,
    add_phone,
    add_yes,
    command,
    full_path,
    pick_phone,
)
from phonedock_bridge.problem import Problem
from phonedock_installers.clients import CLIENTS


def register(commands: Commands) -> None:
    command(commands, "clients", _clients, "show the AI apps and what is added to them", json=True)

    install = command(commands, "install", _install, "add a phone to an AI app")
    add_client(install)
    _add_target(install, required=True, take_over=True)

    uninstall = command(
        commands, "uninstall", _uninstall, "take our entries, or one of them, out of an AI app"
    )
    scope = uninstall.add_mutually_exclusive_group(required=True)
    add_client(scope, optional=True)
    scope.add_argument("--everything", action="store_true", help="out of all apps, and forget all phones too")
    _add_target(uninstall, required=False)

    repair = command(commands, "repair", _repair, "rewrite an app's entries that vanished or broke")
    add_client(repair)

    for parser in (install, uninstall, repair):
        add_yes(parser)
        parser.add_argument("--dry-run", action="store_true", help="only show what would change")

    parser = command(commands, "test", _test, "start an app's entry as the app would, and count the tools")
    add_client(parser)
    _add_target(parser, required=True)

    parser = command(commands, "entry", _entry, "print an entry to paste into any app; it holds no secret")
    add_client(parser, optional=True, or_other=True)
    _add_target(parser, required=True)

    parser = command(commands, "use-file", _use_file, "name another config file for an app")
    add_client(parser)
    parser.add_argument(
        "path", metavar="PATH", nargs="?", type=full_path, help="leave it out for the usual file"
    )


def report_changes(changes: Iterable[Change], *, dry_run: bool = False) -> int:
    """1 if one of them failed."""
    status = 0
    for change in changes:
        if change.failure:
            terminal.complain(change.failure)
            status = 1
        elif not change.edits and all(note.code != "bom" for note in change.notes):
            terminal.say(Advice("{app} needed no change.", "", {"app": CLIENTS[change.client].name}))
            for note in change.notes:
                terminal.say(note)
        elif dry_run:
            _preview(change)
        else:
            _report(change)
    return status


def _add_target(parser: Parser, *, required: bool, take_over: bool = False) -> None:
    target = parser.add_mutually_exclusive_group(required=required)
    add_phone(target, "--phone")
    target.add_argument(
        "--serverkit", action="store_true", help="the entry whose agent finds a ServerKit phone"
    )
    if take_over:
        target.add_argument("--take-over", action="store_true", help="convert the app's old phone entries")


def _target(apps: Apps, arguments: Arguments) -> PhoneView | None:
    return None if arguments.phone is None else pick_phone(apps.phones(), arguments.phone)


def _clients(arguments: Arguments) -> None:
    apps = Apps()
    views = apps.survey(apps.phones())
    if arguments.json:
        terminal.say_json([{**msgspec.structs.asdict(view), "state": view.state} for view in views])
        return
    terminal.say_table(
        ("CLIENT", "STATE", "ENTRIES", "FILE"),
        (
            (
                view.id,
                view.state.replace("-", " "),
                ", ".join(entry.name for entry in view.entries),
                view.path,
            )
            for view in views
        ),
    )
    for view in views:
        if view.advice:
            terminal.say(view.advice)
        for advice in filter(None, (entry.advice for entry in view.entries)):
            terminal.say(with_repair_command(advice, view.id))
        _offer_take_over(view)


def with_repair_command(advice: Advice, client: str) -> Advice:
    """The window has a button where the terminal needs a command."""
    if advice.code not in ("vanished", "program_moved", "phone_forgotten", "bom"):
        return advice
    return Advice("{advice}", "Run: phonedock repair {client}", {"advice": str(advice), "client": client})


def _install(arguments: Arguments) -> int:
    apps = Apps()
    if arguments.take_over:
        return _take_over(apps, arguments)
    phone = _target(apps, arguments)
    _wait_for_quit(apps, arguments)
    try:
        change = apps.add(arguments.client, phone, dry_run=arguments.dry_run)
    except Problem as problem:
        if problem.code != "unwritable":
            raise
        terminal.say(Advice("The entry to put into the file yourself:"))
        terminal.say_lines(apps.entry_text(arguments.client, phone))
        raise
    report_changes([change], dry_run=arguments.dry_run)
    _offer_take_over(apps.view(arguments.client, []))
    return 0


def _take_over(apps: Apps, arguments: Arguments) -> int:
    view = apps.view(arguments.client, apps.phones())
    if view.advice:
        raise view.advice.as_problem()
    # Entries with a token go first, since another entry for the same phone then needs none.
    candidates = sorted(view.old_entries + view.lookalikes, key=lambda old: not old.has_token)
    values = {"app": view.name, "names": ", ".join(old.name for old in candidates)}
    if not candidates:
        if view.entries:
            terminal.say(Advice("{app} has nothing left to take over.", "", values))
            return 0
        raise Problem("{app} has no old phone entry.", "Save the phone with: phonedock add", app=view.name)
    for old in view.lookalikes:
        terminal.say(Advice("“{name}” is taken over only if it answers as AutoJs6.", "", {"name": old.name}))
    _wait_for_quit(apps, arguments)
    question = Advice("Take over {names} in {app}? Tokens move into the keyring.", "", values)
    terminal.confirm(question, yes=arguments.yes or arguments.dry_run)
    changes = [_take_over_one(apps, old, arguments.dry_run) for old in candidates]
    report_changes(changes, dry_run=arguments.dry_run)
    failures = [change.failure.code for change in changes if change.failure]
    # Somebody else's server beside a phone's entry is no failure.
    return int(bool(set(failures) - {"not_a_phone"}) or (len(failures) == len(changes) and not view.entries))


def _take_over_one(apps: Apps, old: OldEntry, dry_run: bool) -> Change:
    try:
        try:
            return apps.take_over(old, dry_run=dry_run)
        except Problem as problem:
            if problem.code not in ("token_missing", "token_rejected"):
                raise
            prompt = Advice(
                "“{name}” has no working token. Paste the phone's (hidden):", "", {"name": old.name}
            )
            if not (pasted := terminal.read_secret(prompt).strip()):
                raise Problem(
                    "The entry “{name}” has no working token, so it was left as it is.",
                    "Run this again and paste the phone's token, or pipe it in.",
                    name=old.name,
                ) from None
            return apps.take_over(old, pasted)
    except Problem as problem:
        return Change(client=old.client, failure=Advice.of(problem))


def _uninstall(arguments: Arguments) -> int:
    apps, dry_run = Apps(), arguments.dry_run
    one_entry = arguments.phone is not None or arguments.serverkit
    if arguments.everything:
        if one_entry:
            raise Problem(
                "--everything takes no phone.", "Name an app, or use: phonedock forget", code="usage"
            )
        question = Advice("Take Phonedock out of every app, and forget all phones and tokens?")
        terminal.confirm(question, yes=arguments.yes or dry_run)
        status = report_changes(apps.remove_everything(dry_run=dry_run), dry_run=dry_run)
        terminal.say(
            Advice("All phones would be forgotten.") if dry_run else Advice("All phones are forgotten.")
        )
        return status
    phone = _target(apps, arguments)
    _wait_for_quit(apps, arguments)
    if one_entry:
        return report_changes([apps.remove(arguments.client, phone, dry_run=dry_run)], dry_run=dry_run)
    return report_changes([apps.remove_all(arguments.client, dry_run=dry_run)], dry_run=dry_run)


def _repair(arguments: Arguments) -> int:
    apps = Apps()
    _wait_for_quit(apps, arguments)
    return report_changes(
        [apps.repair(arguments.client, dry_run=arguments.dry_run)], dry_run=arguments.dry_run
    )


def _test(arguments: Arguments) -> None:
    apps = Apps()
    count = apps.test_connection(arguments.client, _target(apps, arguments))
    values = {"app": CLIENTS[arguments.client].name, "count": str(count)}
    terminal.say(Advice("The entry in {app} works: {count} tools.", "", values))


def _entry(arguments: Arguments) -> None:
    apps = Apps()
    client = arguments.client if arguments.client in CLIENTS else None
    terminal.say_lines(apps.entry_text(client, _target(apps, arguments)))


def _use_file(arguments: Arguments) -> None:
    apps = Apps()
    apps.use_file(arguments.client, arguments.path)
    view = apps.view(arguments.client, [])
    terminal.say(Advice("Entries for {app} now go into {path}.", "", {"app": view.name, "path": view.path}))


def _wait_for_quit(apps: Apps, arguments: Arguments) -> None:
    values = {"app": CLIENTS[arguments.client].name}
    while not (arguments.yes or arguments.dry_run) and apps.is_running(arguments.client):
        prompt = Advice(
            "{app} is running and may undo the change. Quit it fully, then press Enter:", "", values
        )
        if not terminal.is_interactive() or terminal.ask(prompt) is None:
            raise Problem(
                "{app} is running, and may undo the change.",
                "Quit it fully, from its tray or menu bar icon too, and try again; or add --yes.",
                app=values["app"],
            )


def _offer_take_over(view: AppView) -> None:
    for old in view.old_entries:
        terminal.say(
            Advice(
                "{app} has an old phone entry, “{name}”, that Phonedock can take over.",
                "Run: phonedock install {client} --take-over",
                {"app": view.name, "name": old.name, "client": view.id},
            )
        )


def _report(change: Change) -> None:
    app = CLIENTS[change.client].name
    for edit in change.edits:
        values = {"name": edit.name, "app": app, "path": edit.path}
        if not edit.before:
            terminal.say(Advice("Added “{name}” to {app}, in {path}.", "", values))
        elif not edit.after:
            terminal.say(Advice("Removed “{name}” from {app}, in {path}.", "", values))
        else:
            terminal.say(Advice("Rewrote “{name}” for {app}, in {path}.", "", values))
    for advice in filter(None, (*change.notes, change.next_step)):
        terminal.say(advice)


def _preview(change: Change) -> None:
    for edit in change.edits:
        terminal.say(Advice("Would change “{name}” in {path}:", "", {"name": edit.name, "path": edit.path}))
        for margin, text in (("- ", edit.before), ("+ ", edit.after)):
            if text:
                terminal.say_lines(text, margin)
    for note in change.notes:
        terminal.say(note)
    terminal.say(
        Advice("This was a dry run: nothing in {app} was changed.", "", {"app": CLIENTS[change.client].name})
    )
