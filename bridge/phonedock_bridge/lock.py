"""A lock between processes, which the system releases however its holder ends.

Not filelock: importing that takes 20 ms, on the way of every hub's start and every edit.
"""

import os
import sys
import time
from pathlib import Path

_RETRY_SECONDS = 0.02


def take_lock(path: Path, patience: float = 0) -> int | None:
    """A descriptor to close when done, or None if another holds the lock for `patience` seconds."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    deadline = time.monotonic() + patience
    while not _try_to_lock(descriptor):
        if time.monotonic() >= deadline:
            os.close(descriptor)
            return None
        time.sleep(_RETRY_SECONDS)
    return descriptor


def _try_to_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
