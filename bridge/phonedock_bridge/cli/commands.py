"""All the commands, put together into one parser."""

from collections.abc import Callable, Sequence

from phonedock_bridge import __version__
from phonedock_bridge.cli import clients, control, phones, upkeep
from phonedock_bridge.cli.arguments import Arguments, Parser


def parse(argv: Sequence[str], open_demo_window: Callable[..., int]) -> Arguments:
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
    return parser.parse([*argv[1:], "--help"] if argv[0] == "help" else argv)
