"""The command line of `phonedock-bridge`. Direct mode's options are those of `autojs6-mcp-bridge`."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from phonedock_bridge import __version__
from phonedock_bridge.limits import SILENCE_SECONDS
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import DEFAULT_URL, Address

TOKEN_VARIABLE = "AUTOJS6_MCP_TOKEN"
ADB_VARIABLE = "AUTOJS6_MCP_ADB"

_DIRECT_ONLY = ("url", "serial", "forward", "adb", "protocol", "token")


class Options(argparse.Namespace):
    phone: str | None
    serverkit: bool
    client: str | None
    url: str | None
    serial: str | None
    forward: bool
    adb: str | None
    protocol: str | None
    token: str | None
    timeout: float
    hub: bool
    state: str | None

    def __repr__(self) -> str:
        return "Options(...)"  # one of them is a token


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _bad_options(message)


def parse(arguments: Sequence[str]) -> Options:
    """Raises `Problem` for bad options, and exits after --help or --version."""
    options, unknown = _parser().parse_known_args(_join_token(arguments), Options())
    if unknown:
        # Only a name is repeated, since a stray value may be a token.
        name = re.match(r"--?[a-z][a-z-]{0,20}(?==|$)", unknown[0])
        raise _bad_options(f"unknown option {name[0]}" if name else "unexpected argument")
    direct = [name for name in _DIRECT_ONLY if getattr(options, name)]
    if direct and (options.phone or options.serverkit):
        raise _bad_options(f"--{direct[0]} does not go with --phone or --serverkit")
    if options.protocol is not None and not re.fullmatch(r"\d{4}-\d\d-\d\d", options.protocol):
        raise _bad_options("--protocol takes a date such as 2025-06-18")
    if "" in (options.phone, options.serial, options.url):
        raise _bad_options("an option's value is empty")
    if not 0 < options.timeout < float("inf"):
        raise _bad_options("--timeout takes a number of seconds above 0")
    if not Address.parse(options.url or DEFAULT_URL).is_loopback and (options.serial or options.forward):
        raise _bad_options("--serial and --forward need a loopback URL such as " + DEFAULT_URL)
    return options


def _join_token(arguments: Sequence[str]) -> list[str]:
    """A token may begin with a dash, which argparse would take for an option."""
    rest = iter(arguments)
    return [f"--token={next(rest, '')}" if argument == "--token" else argument for argument in rest]


def _bad_options(reason: str) -> Problem:
    return Problem("Bad options: {reason}.", "See phonedock-bridge --help.", reason=reason)


def _parser() -> _Parser:
    parser = _Parser(
        prog="phonedock-bridge",
        description="Connects an AI app's stdio to an MCP server on a phone.",
        epilog="Exit codes: 0 normal, 1 unexpected, 2 bad options, 3 adb cannot reach the device.",
        allow_abbrev=False,
    )
    parser.add_argument("-v", "--version", action="version", version=__version__)
    parser.add_argument(
        "--timeout",
        type=float,
        default=SILENCE_SECONDS,
        metavar="SECONDS",
        help="how long a call may be silent (default: %(default)d)",
    )
    saved = parser.add_argument_group("through Phonedock, with the token in the keyring")
    way = saved.add_mutually_exclusive_group()
    way.add_argument("--phone", help="a saved phone's id or name")
    way.add_argument("--serverkit", action="store_true", help="let the agent find a ServerKit phone")
    way.add_argument("--hub", action="store_true", help="run the background service; it starts by itself")
    saved.add_argument("--client", help="which AI app this is, for labels and permissions")
    saved.add_argument("--state", metavar="FOLDER", help="the state folder (default: ~/.phonedock)")
    direct = parser.add_argument_group(f"direct mode, with the token in {TOKEN_VARIABLE}")
    direct.add_argument("--url", help=f"the phone's address (default: {DEFAULT_URL})")
    direct.add_argument("--serial", help="reach this device through adb")
    direct.add_argument("--forward", action="store_true", help="reach the single device through adb")
    direct.add_argument("--adb", metavar="PATH", help=f"the adb program (or set {ADB_VARIABLE})")
    direct.add_argument("--protocol", metavar="DATE", help="the protocol version to ask the phone for")
    direct.add_argument("--token", help=f"the token, visible to other programs; {TOKEN_VARIABLE} wins")
    return parser
