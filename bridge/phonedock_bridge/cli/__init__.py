"""The `phonedock` command: a thin front end to the hub and to the person's AI apps."""

import gc
import os
import sys
from collections.abc import Callable, Sequence

from phonedock_bridge import __version__
from phonedock_bridge.cli import clients, control, phones, terminal, upkeep
from phonedock_bridge.cli.arguments import Parser
from phonedock_bridge.problem import Problem

INTERRUPTED = 130


def main(argv: Sequence[str], *, open_tray: Callable[[], int], open_demo_window: Callable[..., int]) -> int:
    """The two windows are passed in, since this package may not import the one that draws them."""
    if not argv:
        return open_tray()
    terminal.prepare()
    gc.set_threshold(100_000)  # the usual 700 doubles the time to parse a large config
    parser = Parser(
        prog="phonedock",
        description="Connects AI apps to the MCP servers on your phones. With no command, opens the app.",
        epilog="Exit codes: 0 done, 1 refused or failed, 2 bad options.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.set_defaults(open_demo_window=open_demo_window)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for group in (phones, clients, control, upkeep):
        group.register(commands)
    try:
        arguments = parser.parse(argv)
        status: int | None = arguments.run(arguments)
        sys.stdout.flush()
        return status or 0
    except Problem as problem:
        terminal.complain(problem)
        return 2 if problem.code == "usage" else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
