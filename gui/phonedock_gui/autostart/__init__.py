"""Start at login. Qt-free, so that an uninstaller can switch it off."""

import sys

from phonedock_bridge import programs
from phonedock_bridge.apps.bridge_command import check_lasting
from phonedock_bridge.problem import Problem

if sys.platform == "win32":
    from phonedock_gui.autostart import windows as _system
elif sys.platform == "darwin":
    from phonedock_gui.autostart import macos as _system
else:
    from phonedock_gui.autostart import linux as _system


def is_enabled() -> bool:
    """Asks the system each time, since the person can change it there too."""
    try:
        return _system.is_enabled()
    except (OSError, ValueError):
        return False


def set_enabled(enabled: bool) -> None:
    try:
        if enabled:
            _system.enable([_tray_program(), "--hidden"])
        else:
            _system.disable()
    except OSError:
        raise Problem(
            "This computer did not let Phonedock change its start at login.",
            "Change it in the system's own list of login items.",
        ) from None


def _tray_program() -> str:
    program = sys.executable if programs.app_bundle() else programs.find(programs.TRAY)
    check_lasting(program)
    return program
