"""Where things are. Clients strip the environment, so every name comes from the state folder's path."""

import os
import sys

from phonedock_bridge.problem import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

TRAY_QUIT_MARK = "tray-quit"  # a file in the state folder: the person quit, so the hub leaves the tray closed


def usual_state_path() -> str:
    return os.path.join(os.path.expanduser("~"), ".phonedock")


def state_path(chosen: str | os.PathLike[str] | None = None) -> str:
    """Makes the folder, private to the user, if need be. A plain string: pathlib is slow to import."""
    folder = os.path.realpath(chosen or usual_state_path())
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        if sys.platform != "win32" and os.stat(folder).st_mode & 0o077:
            os.chmod(folder, 0o700)
        if not os.access(folder, os.W_OK):
            raise PermissionError
    except OSError:
        raise Problem(
            "Phonedock cannot use its folder, {folder}.",
            "Check that it is a folder, that it is yours, and that the disk is not full.",
            folder=folder,
        ) from None
    return folder


def state_folder(chosen: str | os.PathLike[str] | None = None) -> "Path":
    from pathlib import Path

    return Path(state_path(chosen))
