"""Replaces a file so that a crash or a full disk leaves the old one or the new one."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Windows cannot replace a file while a virus scanner, an indexer or its own app has it open.
RETRY_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5) if sys.platform == "win32" else ()


def write_atomically(
    path: Path, data: bytes, mode: int = 0o600, *, last_check: Callable[[], None] = lambda: None
) -> None:
    """`last_check` runs just before the file is replaced, and raises to prevent that."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _keep_owner(path, draft)
        draft.chmod(mode)
        for pause in (*RETRY_PAUSES, None):
            last_check()
            try:
                draft.replace(path)
                return
            except PermissionError:
                if pause is None:
                    raise
                time.sleep(pause)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Clears what killed writers left. Only for a caller that knows it is the one writer."""
    for name in os.listdir(path.parent):
        tag = name.removeprefix(f".{path.name}.").removesuffix(".tmp")
        if name == f".{path.name}.{tag}.tmp" and len(tag) == 8 and not tag.strip("0123456789abcdef"):
            path.with_name(name).unlink(missing_ok=True)


def _keep_owner(path: Path, draft: Path) -> None:
    # Under sudo, a private file would otherwise become unreadable to the person it belongs to.
    if sys.platform != "win32":
        with suppress(OSError):
            status = path.stat()
            os.chown(draft, status.st_uid, status.st_gid)
