"""An XDG autostart file."""

import os
import re
from pathlib import Path

from phonedock_installers.atomic import write_atomically

_SWITCHED_OFF = re.compile(r"(?m)^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$")


def _file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "autostart/phonedock.desktop")


def is_enabled() -> bool:
    return not _SWITCHED_OFF.search(_file().read_text("utf-8"))


def enable(command: list[str]) -> None:
    line = " ".join(map(_quoted, command))
    entry = f"[Desktop Entry]\nType=Application\nName=Phonedock\nIcon=phonedock\nExec={line}\n"
    _file().parent.mkdir(parents=True, exist_ok=True)
    write_atomically(_file(), os.fsencode(entry), 0o644)


def disable() -> None:
    _file().unlink(missing_ok=True)


def _quoted(word: str) -> str:
    """The Desktop Entry format escapes twice: once for the argument, and once for the line."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'
