"""Which files on this computer an agent may send to a server, or replace. Everything here blocks."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath

import platformdirs

from phonedock_bridge.hub.permit import Blocked
from phonedock_bridge.updates import command_line
from phonedock_bridge.wire.faults import Unsent

_POSIX_PROGRAMS = """/bin /boot /dev /etc /lib /lib64 /nix /opt /proc /run /sbin /snap /sys /usr /var/lib
    /Applications /Library /System/Applications /System/Library""".split()  # noqa: SIM905
_WINDOWS_PROGRAMS = ("PROGRAMFILES", "PROGRAMDATA", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA")
_HOME_PROGRAMS = ("AppData", "Applications", "Library", "bin", "scoop", "snap")
_ODD_ON_WINDOWS = re.compile(r"(?i):|[. ]$|^(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)\d) *(?:\.|$)")


class PathRules:
    def __init__(self, working_folder: str, state_folder: Path, allowed: Iterable[str]) -> None:
        self._working_folder = working_folder
        self._state_folder = state_folder
        self._allowed = [Path(path) for path in allowed]

    def resolve(self, text: str) -> Path:
        """With links followed. Raises for what no consent can allow."""
        try:
            path = Path(self._working_folder, os.path.expanduser(text))
            is_odd = sys.platform == "win32" and not is_plain_on_windows(path)
            if is_odd or not path.is_absolute() or not os.path.basename(text):
                raise ValueError
            self._check_share(path)
            path = Path(os.path.realpath(path))
        except (ValueError, OSError):
            raise Unsent(
                "That is not a usable path on this computer.", "Give a file's full path, with its name."
            ) from None
        if _below(path, self._state_folder) is not None:
            raise Unsent(
                "{path} is in Phonedock's own folder, which no transfer may use.",
                "Choose another file.",
                path=path,
            )
        return path

    def allows(self, path: Path) -> bool:
        """An allowed folder covers its own hidden files, such as a project's .env, but no deeper ones."""
        for folder in self._allowed:
            steps = _below(path, folder)
            if steps is not None and (len(steps) <= 1 or not any(map(is_hidden, steps))):
                return True
        for folder in self._usual_folders():
            steps = _below(path, folder)
            if steps and not any(map(is_hidden, steps)):
                return True
        return False

    def _usual_folders(self) -> Iterator[Path]:
        for folder in _personal_folders():
            if not is_too_wide(folder):  # a desktop with no Desktop folder names the home folder as one
                yield folder
        if self._working_folder and _is_project(working := Path(os.path.realpath(self._working_folder))):
            yield working

    def _check_share(self, path: Path) -> None:
        """Windows sends the person's login to whichever machine a path names, just to resolve it."""
        if path.drive.startswith("\\\\"):
            known = (Path(self._working_folder), *self._allowed, *_personal_folders())
            if path.drive.casefold() not in (folder.drive.casefold() for folder in known):
                raise not_allowed(path)


def not_allowed(path: Path) -> Unsent:
    return Blocked(
        "{path} is hidden, or outside the working folder, Downloads, Documents and Desktop, and the user "
        "has not allowed it.",
        "Use one of those folders, or ask the user to run: {command}",
        code="path_not_allowed",
        path=path,
        command=command_line(["phonedock", "allow-path", str(path)]),
    )


def is_too_wide(folder: Path) -> bool:
    """The root of a disk, the home folder, or one that holds it."""
    return folder == folder.parent or _below(Path(os.path.realpath(Path.home())), folder) is not None


def is_hidden(path: Path) -> bool:
    with suppress(OSError):
        status = path.lstat()
        on_windows, on_macos = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
        if on_windows & stat.FILE_ATTRIBUTE_HIDDEN or on_macos & stat.UF_HIDDEN:
            return True
    return path.name.startswith(".")


def is_plain_on_windows(path: PurePath) -> bool:
    """Not a device, a file's hidden stream, or a name that Windows would trim to another."""
    odd_name = any(_ODD_ON_WINDOWS.search(part) for part in path.parts[1:] if part != "..")
    return not (odd_name or path.drive.startswith(("\\\\.", "\\\\?")))


def _personal_folders() -> list[Path]:
    named = (platformdirs.user_downloads_dir, platformdirs.user_documents_dir, platformdirs.user_desktop_dir)
    folders = [Path.home() / name for name in ("Downloads", "Documents", "Desktop")]
    for find in named:
        with suppress(OSError, ValueError):
            folders.append(Path(find()))
    return [Path(os.path.realpath(folder)) for folder in folders]


def _is_project(folder: Path) -> bool:
    """AI apps start their servers in all sorts of places, which nobody chose as a place to work."""
    home = Path(os.path.realpath(Path.home()))
    if is_too_wide(folder) or any(part.endswith(".app") for part in folder.parts):
        return False
    if in_home := _below(folder, home):
        is_tucked_away = any(map(is_hidden, in_home))
        programs = [home / name for name in _HOME_PROGRAMS]
    else:
        is_tucked_away = any(part.startswith(".") for part in folder.parts)
        programs = _system_folders()
    programs.append(Path(sys.executable).parent)
    return not is_tucked_away and all(_below(folder, program) is None for program in programs)


def _system_folders() -> list[Path]:
    if sys.platform != "win32":
        return [Path(folder) for folder in _POSIX_PROGRAMS]
    folders = [os.environ[name] for name in _WINDOWS_PROGRAMS if name in os.environ]
    return [Path(folder + suffix) for folder in folders for suffix in ("", " (x86)")]


def _below(path: Path, folder: Path) -> list[Path] | None:
    """Each step from `folder` down to `path`, or None if it is elsewhere.

    By identity as well as by name, since a disk may ignore case or have two names for one folder.
    """
    steps: list[Path] = []
    for step in (path, *path.parents):
        if step == folder or _is_same(step, folder):
            return steps
        steps.append(step)
    return None


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        status = one.stat()
        return bool(status.st_ino) and os.path.samestat(status, other.stat())  # some shares number nothing
    return False
