"""The steps of the setup and the uninstaller that NSIS is poor at.

phonedock-maintain install FOLDER     run from a fresh copy, which it moves into FOLDER
phonedock-maintain forget             takes our entries out of the AI apps, and our tokens away
phonedock-maintain remove             leaves nothing running, and nothing that points here
"""

import ctypes
import os
import shutil
import subprocess
import sys
import time
import uuid
import winreg
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from phonedock_bridge import programs
from phonedock_bridge.apps.running import running_programs
from phonedock_bridge.problem import Problem

HERE = Path(sys.executable).parent
_ALL_WINDOWS, _SETTING_CHANGED, _UNLESS_HUNG = 0xFFFF, 0x1A, 2
_ATTEMPTS = 50


def install(folder: Path) -> None:
    """AI apps' bridges keep running, and the old hub serves them until every new file is in place."""
    tray_was_open = end_programs(folder, may_be_tray)
    edit_path(
        lambda parts: parts if any(is_folder(part, folder) for part in parts) else [*parts, str(folder)]
    )
    move_in(folder)
    run(folder, "stop")
    if tray_was_open:
        programs.start_quietly([str(folder / f"{programs.TRAY}.exe"), "--hidden"])


def move_in(folder: Path) -> None:
    """Windows does not let a file in use be replaced or deleted, but does let it be moved."""
    retired = folder / "retired"
    shutil.rmtree(retired, ignore_errors=True)
    retired.mkdir(exist_ok=True)
    new = {file.relative_to(HERE) for file in HERE.rglob("*") if file.is_file()}
    old = {file.relative_to(folder) for file in (folder / "_internal").rglob("*") if file.is_file()}
    for name in sorted(new | old, key=lambda name: (name in new, name.suffix == ".exe")):
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            move(target, retired / uuid.uuid4().hex)
        if name in new:
            move(HERE / name, target)
    for directory, _, _ in os.walk(folder / "_internal", topdown=False):
        with suppress(OSError):  # an empty one could be imported as a package
            os.rmdir(directory)


def move(source: Path, target: Path) -> None:
    for _ in range(_ATTEMPTS):
        with suppress(PermissionError):  # a virus scanner or an import has it open for a moment
            os.rename(source, target)
            return
        time.sleep(0.1)
    os.rename(source, target)


def forget() -> int:
    return run(HERE, "uninstall", "--everything", "--yes")


def remove() -> None:
    from phonedock_gui import autostart

    end_programs(HERE, may_be_tray)
    run(HERE, "stop")
    end_programs(HERE, lambda name: name not in ("phonedock-maintain", "phonedock-uninstall"))
    edit_path(lambda parts: [part for part in parts if not is_folder(part, HERE)])
    autostart.set_enabled(False)


def run(folder: Path, *arguments: str) -> int:
    command = [folder / "phonedock.exe", *arguments]
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stdout, stderr=sys.stdout)


def may_be_tray(name: str) -> bool:
    return name in (programs.TRAY, "phonedock")


def end_programs(folder: Path, is_meant: Callable[[str], bool]) -> bool:
    """Only those that run from this folder. True if there were any."""
    ours = [
        process
        for process, path in running_programs()
        if is_meant(Path(path).stem.lower()) and Path(path).is_relative_to(folder)
    ]
    for process in ours:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(ours, timeout=10)
    return bool(ours)


def is_folder(part: str, folder: Path) -> bool:
    return Path(os.path.expandvars(part)) == folder


def edit_path(change: Callable[[list[str]], list[str]]) -> None:
    """Here, because NSIS cuts text off at 1,024 characters, and many a PATH is longer."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        after = ";".join(change(before.split(";") if before else []))
        if after == before:
            return
        winreg.SetValueEx(key, "Path", 0, kind, after)
    notify = ctypes.windll.user32.SendMessageTimeoutW
    notify(_ALL_WINDOWS, _SETTING_CHANGED, 0, "Environment", _UNLESS_HUNG, 1000, None)


def main() -> int:
    sys.stdout.reconfigure(errors="replace")
    try:
        match sys.argv[1:]:
            case ["install", folder] if Path(folder) == HERE.parent:
                install(Path(folder))
            case ["forget"]:
                return forget()
            case ["remove"]:
                remove()
            case _:
                print("This is a part of Phonedock's setup. Run phonedock instead.")
                return 2
    except (OSError, Problem) as error:
        print(error)
        return 1
    return 0


sys.exit(main())
