"""Commands about Phonedock itself."""

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import Stop
from phonedock_bridge.api.views import Advice
from phonedock_bridge.apps import Apps, doctor
from phonedock_bridge.cli import terminal
from phonedock_bridge.cli.arguments import Arguments, Commands, add_phone, command, pick_phone
from phonedock_bridge.cli.clients import with_repair_command
from phonedock_bridge.problem import Problem


def register(commands: Commands) -> None:
    parser = command(commands, "doctor", _doctor, "check everything, and say what to do about it", json=True)
    add_phone(parser, optional=True)
    parser.add_argument("--report", action="store_true", help="print a report to share; it holds no secret")

    parser = command(commands, "demo", _demo, "try Phonedock on pretend phones; nothing is kept")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--headless", action="store_true", help="a narrated run with no window")
    mode.add_argument(
        "--phones-only", action="store_true", help="only run the phones, for the real app to use"
    )

    command(commands, "update", _update, "check whether there is a newer Phonedock")
    command(commands, "stop", _stop, "stop the background service; it starts again when needed")


def _doctor(arguments: Arguments) -> int:
    apps = Apps()
    phone_id = None if arguments.phone is None else pick_phone(apps.phones(), arguments.phone).id
    findings = []
    for finding in doctor.examine(apps, phone_id):
        findings.append(finding)
        if not (arguments.json or arguments.report):
            terminal.say(f"{doctor.verdict(finding):6}  {finding.check:7}  {finding.subject}".rstrip())
            if finding.advice:
                terminal.say(f"{'':8}{with_repair_command(finding.advice, finding.client or '')}")
    if arguments.json:
        terminal.say_json(findings)
    elif arguments.report:
        terminal.say_lines(doctor.report(apps, findings))
    return int("FAILED" in map(doctor.verdict, findings))


def _demo(arguments: Arguments) -> int:
    from phonedock_bridge import demo

    return demo.main(
        headless=arguments.headless, phones_only=arguments.phones_only, open_window=arguments.open_demo_window
    )


def _update(arguments: Arguments) -> None:
    from phonedock_bridge import updates

    update = updates.check()
    values = {"current": update.current, "newest": update.newest}
    if update.newest == updates.UNKNOWN:
        raise Problem(
            "This is Phonedock {current}. The newest release could not be found out.",
            "Check the network, or look where you got Phonedock.",
            current=update.current,
        )
    if not update.available:
        terminal.say(Advice("Phonedock {current} is up to date.", "", values))
    elif update.command != updates.UNKNOWN:
        terminal.say(
            Advice("{newest} is out; this is {current}.", "Run: {how}", values | {"how": update.command})
        )
    else:
        how = {"how": update.page or "where you got Phonedock"}
        terminal.say(Advice("{newest} is out; this is {current}.", "Download it from {how}", values | how))


def _stop(arguments: Arguments) -> None:
    HubClient().ask(Stop())
    terminal.say(
        Advice(
            "The background service has stopped.",
            "It starts again as soon as an AI app or the tray needs it.",
        )
    )
