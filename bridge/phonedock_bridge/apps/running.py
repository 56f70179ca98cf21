"""Whether an app that rewrites its own config is running."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from phonedock_installers.clients import Client

if TYPE_CHECKING:
    import psutil


def is_running(client: Client) -> bool:
    return bool(client.erasing_program) and any(is_program_of(client, path) for _, path in running_programs())


def is_program_of(client: Client, path: str) -> bool:
    return bool(client.erasing_program and re.search(client.erasing_program, path.replace("\\", "/")))


def running_programs() -> Iterator[tuple["psutil.Process", str]]:
    """This user's processes, each with the path of its program."""
    import psutil

    user = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError, IndexError):
            if process.username() == user:
                yield process, _program(process)


def _program(process: "psutil.Process") -> str:
    try:
        return process.exe()
    except OSError:  # Wine cannot tell
        return process.cmdline()[0]
