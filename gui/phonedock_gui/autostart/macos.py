"""A LaunchAgent, which works for a packaged app and for one installed with pipx alike."""

import plistlib
from pathlib import Path

from phonedock_installers.atomic import write_atomically

_LABEL = "app.phonedock.tray"


def _file() -> Path:
    return Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"


def is_enabled() -> bool:
    return _file().is_file()


def enable(command: list[str]) -> None:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": command,
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        "AbandonProcessGroup": True,  # the hub outlives the tray
    }
    _file().parent.mkdir(parents=True, exist_ok=True)
    write_atomically(_file(), plistlib.dumps(agent), 0o644)


def disable() -> None:
    _file().unlink(missing_ok=True)
