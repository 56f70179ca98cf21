"""Cuts a pytest process off from the network, session and settings of whoever runs it."""

import ctypes
import getpass
import os
import re
import socket
import struct
import sys
import sysconfig
from pathlib import Path

NEW_MOUNTS, NEW_USER, NEW_NETWORK = 0x20000, 0x10000000, 0x40000000
_RECURSIVE_PRIVATE = 0x4000 | 0x40000
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
# Session buses, display servers and real USB phones.
_HIDDEN = ("/run", "/dev/bus/usb", "/tmp/.X11-unix")
_KEPT = ("CI", "COMSPEC", "LD_LIBRARY_PATH", "LOGNAME", "PATH", "PATHEXT", "SYSTEMROOT", "TERM", "WINDIR")
_KEPT_PREFIXES = ("COVERAGE_", "PHONEDOCK_", "PYTEST_", "PYTHON", "TEMP", "TMP", "WINE")


def libc(function, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments):
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")


def new_network():
    """Moves the calling thread, and all that it starts from now on, to a network of loopback alone."""
    import fcntl

    libc("unshare", NEW_NETWORK)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def enter_namespaces():
    """Returns None, or the reason why this process has to stay in the machine's own namespaces."""
    if sys.platform != "linux":
        return "network namespaces need Linux"
    try:
        if os.geteuid():
            _become_root_of_own_namespace()
        libc("unshare", NEW_MOUNTS)
        libc("mount", None, b"/", None, ctypes.c_ulong(_RECURSIVE_PRIVATE), None)
        for folder in filter(os.path.isdir, _HIDDEN):
            libc("mount", b"none", folder.encode(), b"tmpfs", ctypes.c_ulong(0), None)
        new_network()
    except OSError as error:
        return f"network namespaces need root or user namespaces ({error.strerror})"
    return None


def _become_root_of_own_namespace():
    # pytest names its temporary folder after the user, and the real root's is not ours.
    os.environ["LOGNAME"] = getpass.getuser()
    maps = {"setgroups": "deny", "uid_map": f"0 {os.geteuid()} 1", "gid_map": f"0 {os.getegid()} 1"}
    libc("unshare", NEW_USER)
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text)


def clean_environment():
    """Drops every variable that could lead to a real config, bus, display, proxy or token."""
    for name in list(os.environ):
        if name not in _KEPT and not name.startswith(_KEPT_PREFIXES):
            del os.environ[name]
    # The person's own AI apps are on their PATH, so only the system's folders stay.
    system = os.environ["PATH"] if os.name == "nt" else "/usr/bin:/bin:/usr/sbin:/sbin"
    os.environ.update(
        PATH=sysconfig.get_path("scripts") + os.pathsep + system,
        LANG="C.UTF-8",
        NO_AT_BRIDGE="1",
        QT_QPA_PLATFORM="offscreen",
        DBUS_SESSION_BUS_ADDRESS="unix:path=/nonexistent/bus",
    )


def runs_phonedock(command):
    """Whether a command, as a list or as Windows' one string, names one of Phonedock's programs."""
    words = command if isinstance(command, str) else " ".join(map(str, command))
    return bool(re.search(r"""\bphonedock(-bridge|-tray)?(\.exe)?([\s"]|$)""", words, re.IGNORECASE))


def home_variables(home):
    """The environment that makes `home` the home folder."""
    if os.name != "nt":
        return {"HOME": str(home)}
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "APPDATA": str(home / "AppData" / "Roaming"),
        "LOCALAPPDATA": str(home / "AppData" / "Local"),
    }
