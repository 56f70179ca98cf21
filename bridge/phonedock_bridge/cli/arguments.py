"""What the commands share in declaring and reading their arguments."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn, TypeAlias

from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.problem import Problem
from phonedock_installers.clients import CLIENTS, OTHER

Arguments = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[Parser]"

_LIKE_A_TOKEN = re.compile(r"[\w-]{32,}")


class Parser(argparse.ArgumentParser):
    def parse(self, argv: Sequence[str]) -> Arguments:
        arguments, unknown = self.parse_known_args(argv)
        if any(word.startswith("--token") or _LIKE_A_TOKEN.search(word) for word in unknown):
            raise Problem(
                "A token cannot be given as an argument, where other programs could read it.",
                "Leave it out and paste it at the prompt, or pipe it in.",
                code="usage",
            )
        if unknown:
            self.error(f"unexpected {' '.join(unknown)}")
        return arguments

    def error(self, message: str) -> NoReturn:
        reason = _LIKE_A_TOKEN.sub("...", message)
        raise Problem(
            "Bad options: {reason}.", "See {command} --help.", code="usage", reason=reason, command=self.prog
        )


def command(
    commands: Commands, name: str, run: Callable[[Arguments], int | None], summary: str, *, json: bool = False
) -> Parser:
    parser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(run=run)
    if json:
        parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def add_phone(parser: "argparse._ActionsContainer", name: str = "phone", *, optional: bool = False) -> None:
    count = "?" if optional else None
    parser.add_argument(name, metavar="PHONE", nargs=count, type=_filled, help="a saved phone's name or id")


def add_client(
    parser: "argparse._ActionsContainer", *, optional: bool = False, or_other: bool = False
) -> None:
    ids = [*CLIENTS, OTHER.id] if or_other else list(CLIENTS)
    count = "?" if optional else None
    parser.add_argument(
        "client", metavar="CLIENT", nargs=count, type=_client_id, choices=ids, help=", ".join(ids)
    )


def full_path(text: str) -> Path:
    """The hub does not share our working folder, and Windows shells leave `~` as it is."""
    return Path(os.path.abspath(os.path.expanduser(_filled(text))))


def _filled(text: str) -> str:
    if not text.strip():  # an unset shell variable must not come to mean all phones, or this folder
        raise argparse.ArgumentTypeError("it is empty")
    return text


def _client_id(text: str) -> str:
    return next((row.id for row in CLIENTS.values() if row.name.lower() == text.lower()), text.lower())


def add_yes(parser: Parser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")


def pick_phone(phones: Sequence[PhoneView], wanted: str) -> PhoneView:
    by_id = (phone for phone in phones if phone.id == wanted)
    by_name = (phone for phone in phones if phone.name.casefold() == wanted.strip().casefold())
    if phone := next(by_id, None) or next(by_name, None):
        return phone
    raise Problem("No saved phone is called “{phone}”.", "See them with: phonedock list", phone=wanted)
