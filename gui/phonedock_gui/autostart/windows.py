"""A value in the user's Run key."""

import subprocess
import sys
import winreg
from contextlib import suppress

assert sys.platform == "win32"

_NAME = "Phonedock"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager and Settings leave the Run value alone, and note here, with an odd first byte, that it is off.
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


def _read(path: str) -> object:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, _NAME)[0]
    return None


def is_enabled() -> bool:
    approval = _read(_APPROVED)
    return bool(_read(_RUN)) and not (isinstance(approval, bytes) and approval and approval[0] % 2)


def enable(command: list[str]) -> None:
    disable()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
        winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))


def disable() -> None:
    for path in (_RUN, _APPROVED):
        with (
            suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, 0, winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, _NAME)
