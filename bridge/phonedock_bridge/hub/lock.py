"""Makes one hub of many starters. The system releases the lock however its holder ends."""

import os
import sys
from pathlib import Path


def take_lock(folder: Path) -> int | None:
    """A descriptor to close when leaving, or None while another hub has the folder."""
    descriptor = os.open(folder / "hub.lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor
