"""The person's desktop. Front ends record it, since a hub that an AI app started cannot see it."""

import os
import re
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from phonedock_bridge import programs
from phonedock_bridge.paths import TRAY_QUIT_MARK
from phonedock_bridge.problem import Problem
from phonedock_bridge.statefile import StateFile

BUS_VARIABLE = "DBUS_SESSION_BUS_ADDRESS"


class _Recorded(Struct):
    variables: dict[str, str] = {}


def _file(folder: Path) -> StateFile[_Recorded]:
    return StateFile(folder / "desktop.json", _Recorded)


def _recorded(folder: Path) -> dict[str, str]:
    with suppress(Problem):
        return _file(folder).load().variables
    return {}


def has_screen(variables: Mapping[str, str]) -> bool:
    return sys.platform != "linux" or "DISPLAY" in variables or "WAYLAND_DISPLAY" in variables


def record(folder: Path) -> None:
    """A terminal with no screen, as over SSH, adds to the record without erasing the desktop."""
    ours, before = programs.plain_environment(), _recorded(folder)
    variables = ours if has_screen(ours) else before | ours
    if variables != before:
        with suppress(Problem, UnicodeError):
            _file(folder).save(_Recorded(variables))


def session_bus(folder: Path) -> str | None:
    """The first address of a D-Bus session that answers."""
    if sys.platform == "linux":
        usual = f"unix:path=/run/user/{os.getuid()}/bus"
        for address in filter(
            None, (_recorded(folder).get(BUS_VARIABLE), os.environ.get(BUS_VARIABLE), usual)
        ):
            if _answers(address):
                return address
    return None


def _answers(bus: str) -> bool:
    from urllib.parse import unquote

    named = re.search(r"\b(path|abstract)=([^,;]+)", bus)
    if named and sys.platform == "linux":
        with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
            connection.settimeout(1)
            connection.connect(("\0" if named[1] == "abstract" else "") + unquote(named[2]))
            return True
    return False


def open_tray(folder: Path) -> bool:
    """Starts the tray, unless there is no desktop or the person quit it."""
    variables = programs.plain_environment() | _recorded(folder)
    if (folder / TRAY_QUIT_MARK).exists() or not has_screen(variables):
        return False
    try:
        programs.start_detached(programs.TRAY, ["--hidden", "--state", str(folder)], variables)
    except (Problem, OSError):
        return False
    return True
