"""How long the everyday commands take, from start to exit."""

from time import perf_counter

from benchmarks.harness import QuickPhone, isolate, median_of, print_table, scratch_computer
from tests.rig.processes import run

COMMANDS = [
    "--help",
    "list",
    "clients",
    "install cursor --phone Pixel",
    "install claude-desktop --phone Pixel",
    "install codex --phone Pixel",
    "install goose --phone Pixel",
    "activity",
    "resume",
    "test cursor --phone Pixel",
    "doctor",
]


def milliseconds(*arguments):
    began = perf_counter()
    run("phonedock", *arguments, check=True)
    return (perf_counter() - began) * 1000


def with_no_hub(*arguments):
    run("phonedock", "stop", check=True)
    return milliseconds(*arguments)


def main():
    isolate()
    with scratch_computer():
        phone = QuickPhone()
        run("phonedock", "add", "--name", "Pixel", "--url", phone.url, stdin=phone.token, check=True)
        ways = {"hub not running": with_no_hub, "hub running": milliseconds}
        rows = {
            command: {way: median_of(5, measure, *command.split()) for way, measure in ways.items()}
            for command in COMMANDS
        }
    print_table("Command, ms", rows)


if __name__ == "__main__":
    main()
