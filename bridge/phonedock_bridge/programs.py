"""Finds and starts Phonedock's other programs, with nothing of the starter in them."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence

from phonedock_bridge.problem import Problem

BRIDGE, TRAY = "phonedock-bridge", "phonedock-tray"

# An AI app's environment holds its API keys, so only what describes the machine and desktop is passed on.
_KEPT = frozenset(
    """HOME USER LOGNAME PATH SHELL TMPDIR TZ LANG LANGUAGE DISPLAY WAYLAND_DISPLAY XAUTHORITY
    DBUS_SESSION_BUS_ADDRESS DESKTOP_SESSION SSL_CERT_FILE SSL_CERT_DIR
    ADB_SERVER_SOCKET ANDROID_HOME ANDROID_SDK_ROOT ANDROID_ADB_SERVER_ADDRESS ANDROID_ADB_SERVER_PORT
    CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME CLINE_DIR CLINE_MCP_SETTINGS_PATH
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMDATA PROGRAMFILES SYSTEMDRIVE
    SYSTEMROOT TEMP TMP USERDOMAIN USERNAME USERPROFILE WINDIR""".split()  # noqa: SIM905
)
_KEPT_PREFIXES = ("LC_", "XDG_", "QT_")


def plain_environment() -> dict[str, str]:
    return {
        name: text for name, text in os.environ.items() if name in _KEPT or name.startswith(_KEPT_PREFIXES)
    }


def find(name: str) -> str:
    """The program of that name that was installed together with the running one."""
    file = f"{name}.exe" if sys.platform == "win32" else name
    beside_python = os.path.dirname(sys.executable)
    beside_script = os.path.dirname(os.path.realpath(sys.argv[0]))
    for folder in (beside_python, beside_script, os.path.join(beside_python, "Scripts")):
        if os.path.isfile(path := os.path.join(folder, file)):
            return path
    raise Problem("A part of Phonedock, {name}, is missing.", "Install Phonedock again.", name=name)


def app_bundle() -> str | None:
    """The macOS app that the running program is in."""
    bundle, inside, _ = os.path.realpath(sys.executable).rpartition("/Contents/MacOS/")
    return bundle if inside and getattr(sys, "frozen", False) else None


def start_detached(name: str, arguments: Sequence[str], extra: Mapping[str, str] | None = None) -> None:
    """Starts one of our programs so that it outlives the starter and whatever ends the starter's children."""
    if bundle := app_bundle():
        # Only what `open` starts has the app's own network permission and Keychain identity.
        command = ["/usr/bin/open", "-g", "-n", bundle, "--args", *arguments]
    else:
        command = [find(name), *arguments]
    if sys.platform == "win32":
        start_quietly(command, extra)
    else:
        start_quietly(["/bin/sh", "-c", '"$@" &', "sh", *command], extra).wait()


def start_quietly(command: Sequence[str], extra: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
    """With no console, stdio, working folder or secret variable of ours."""

    def start(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.path.abspath(os.sep),
            env={**plain_environment(), **(extra or {})},
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        quiet = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return start(quiet | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # the starter's job does not allow leaving it
            return start(quiet)
    return start(0)
