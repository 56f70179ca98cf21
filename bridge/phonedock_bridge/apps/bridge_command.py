"""The command in our entries: how it is written, and how it is recognised again."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from phonedock_bridge import options, paths, programs
from phonedock_bridge.problem import Problem
from phonedock_installers.entries import Server

_THROWAWAY = re.compile(
    r"(?i)/(archive|environments|builds)-v\d+/"  # uvx, wherever its cache is
    r"|/(\.?caches?/pipx|pipx/\.?cache)/"  # pipx run
)


def bridge_path(state_folder: Path) -> str:
    """Links are left unresolved: package managers keep the link and change what it points at."""
    path = os.path.abspath(programs.find(programs.BRIDGE))
    if _same_folder(state_folder, None):  # the demo's entries end with the demo
        check_lasting(path)
    return path


def check_lasting(path: str) -> None:
    if "/AppTranslocation/" in path or (path.startswith("/Volumes/") and _is_read_only(path)):
        raise Problem(
            "Phonedock is running from its download, where AI apps would not find it later.",
            "Drag Phonedock into Applications, open it from there and try again.",
            code="temporary_copy",
        )
    if _THROWAWAY.search(path.replace("\\", "/")):
        raise Problem(
            "This is a temporary copy of Phonedock, which AI apps would not find later.",
            "Install it with “uv tool install” or “pipx install”, then try again.",
            code="temporary_copy",
        )


def command_for(client: str, phone_id: str | None, state_folder: Path) -> list[str]:
    target = ["--phone", phone_id] if phone_id else ["--serverkit"]
    state = [] if _same_folder(state_folder, None) else ["--state", str(state_folder)]
    return [bridge_path(state_folder), *target, "--client", client, *state]


def our_options(server: Server, state_folder: Path) -> options.Options | None:
    """None unless the entry runs our bridge through the hub of this state folder."""
    words = server.words
    if not words or PureWindowsPath(words[0]).name.lower().removesuffix(".exe") != programs.BRIDGE:
        return None
    match words[1:]:
        case ["--phone", phone, "--client", _] if phone:  # what we write; argparse is slow for hundreds
            given = options.Options(phone=phone, state=None)
        case arguments:
            try:
                given = read_options(arguments)
            except Problem:
                return None
    return given if (given.phone or given.serverkit) and _same_folder(state_folder, given.state) else None


def read_options(arguments: Sequence[str]) -> options.Options:
    """These come from a file, so the ones that print and exit are passed over."""
    return options.parse([word for word in arguments if word not in ("-h", "--help", "-v", "--version")])


def _same_folder(state_folder: Path, named: str | None) -> bool:
    return Path(os.path.realpath(named or paths.usual_state_path())) == state_folder


def _is_read_only(path: str) -> bool:
    """Tells a mounted disk image from an external disk."""
    if sys.platform == "win32":
        return False
    return bool(os.statvfs(path).f_flag & os.ST_RDONLY)
