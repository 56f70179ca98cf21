"""Finds the adb program, which is needed only to start its server."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

_USUAL_FOLDERS = {
    "win32": (
        r"~\AppData\Local\Android\Sdk\platform-tools",
        r"C:\platform-tools",
        r"~\AppData\Local\Microsoft\WinGet\Links",
        r"~\scoop\shims",
        r"C:\ProgramData\chocolatey\bin",
    ),
    "darwin": ("~/Library/Android/sdk/platform-tools", "/opt/homebrew/bin", "/usr/local/bin"),
    "linux": ("~/Android/Sdk/platform-tools", "/usr/bin"),
}


def find_adb(chosen: str | None = None) -> str | None:
    """The person's own adb comes before adbutils' copy, so that two versions do not fight."""
    if chosen:
        return shutil.which(os.path.expanduser(chosen))
    sdks = filter(None, map(os.environ.get, ("ANDROID_HOME", "ANDROID_SDK_ROOT")))
    adbutils = find_spec("adbutils")  # not imported: that takes 0.1 s and 12 MB
    folders: list[str | Path] = [
        *os.get_exec_path(),
        *(Path(sdk, "platform-tools") for sdk in sdks),
        *map(os.path.expanduser, _USUAL_FOLDERS.get(sys.platform, ())),
        *(Path(folder, "binaries") for folder in (adbutils and adbutils.submodule_search_locations) or ()),
    ]
    name = "adb.exe" if sys.platform == "win32" else "adb"
    programs = (Path(folder, name) for folder in folders)
    return next((str(path) for path in programs if path.is_absolute() and shutil.which(path)), None)
