"""Whether an app that rewrites its own config is running."""

import re
from contextlib import suppress

from phonedock_installers.clients import Client


def is_running(client: Client) -> bool:
    if not client.erasing_program:
        return False
    import psutil

    user = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if is_program_of(client, process.exe()) and process.username() == user:
                return True
    return False


def is_program_of(client: Client, path: str) -> bool:
    return bool(client.erasing_program and re.search(client.erasing_program, path.replace("\\", "/")))
