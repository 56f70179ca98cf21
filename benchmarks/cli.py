"""How long the commands that need no network take, from start to exit."""

from time import perf_counter

from benchmarks.harness import QuickPhone, isolate, median_of, print_table, scratch_computer
from phonedock_bridge.api.intents import AddPhone
from phonedock_bridge.apps import Apps
from tests.rig.processes import run

COMMANDS = [
    "--help",
    "list",
    "clients",
    "install cursor --phone Pixel",
    "install claude-desktop --phone Pixel",
    "install codex --phone Pixel",
    "install goose --phone Pixel",
    "uninstall zed",
    "activity",
    "resume",
]
APPS = ("cursor", "claude-desktop", "codex", "goose")


def milliseconds(*arguments):
    began = perf_counter()
    run("phonedock", *arguments, check=True)
    return (perf_counter() - began) * 1000


def with_no_hub(*arguments):
    run("phonedock", "stop", check=True)
    return milliseconds(*arguments)


def save_phones(count):
    """The first one answers. Each has an entry in all of `APPS`."""
    apps, quick = Apps(), QuickPhone()
    phones = [apps.hub.ask(AddPhone(name="Pixel", url=quick.url, pasted=quick.token))]
    for number in range(1, count):
        url = f"http://127.0.0.1:{number}/mcp"
        phones.append(apps.hub.ask(AddPhone(name=f"Phone {number}", url=url, even_if_off=True)))
    for client in APPS:
        for phone in phones:
            apps.add(client, phone)


def main():
    isolate()
    rows = {command: {} for command in COMMANDS}
    for count in (1, 50):
        with scratch_computer():
            save_phones(count)
            for way, measure in {"no hub": with_no_hub, "hub running": milliseconds}.items():
                for command, figures in rows.items():
                    figures[f"{count} saved, {way}"] = median_of(5, measure, *command.split())
    print_table("Command, ms", rows)


if __name__ == "__main__":
    main()
