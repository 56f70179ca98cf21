"""Changes a config file on disk without getting in the way of the app that owns it."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from phonedock_installers.atomic import remove_drafts, write_atomically
from phonedock_installers.clients import Client
from phonedock_installers.config import Config, read_bytes
from phonedock_installers.errors import ConfigError
from phonedock_installers.old_setups import without_tokens

Result = TypeVar("Result")

ATTEMPTS = 4
BACKUPS_KEPT = 5
LOCK_PATIENCE_SECONDS = 5.0
LOCK_ABANDONED_SECONDS = 30.0


class _ChangedMeanwhile(Exception):
    pass


def edit_file(
    client: Client, path: Path, edit: Callable[[Config], Result], *, backups: Path, dry_run: bool = False
) -> Result:
    """Applies `edit` and saves. If the app wrote the file meanwhile, `edit` runs again on its version.

    The caller keeps Phonedock's own processes from editing at the same time.
    """
    try:
        for _ in range(ATTEMPTS):
            locks = client.locks_file and not dry_run and path.parent.is_dir()
            with _lock(client, path) if locks else nullcontext(), suppress(_ChangedMeanwhile):
                config = Config(client, path)
                result = edit(config)
                if config.edited or config.has_harmful_bom:
                    _check_replaceable(path)
                    if not dry_run:
                        _save(config, backups / client.id)
                return result
    except OSError as error:
        raise ConfigError(
            "{path} could not be changed: {reason}.",
            "Close {app}, check that the disk has room and that you may change the file, then try again.",
            code="unwritable",
            path=path,
            reason=error.strerror,
            app=client.name,
        ) from None
    raise _busy(client, path)


def _check_replaceable(path: Path) -> None:
    # A rename would get past the mode, and so would root; whoever set it meant the file to stay.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ConfigError(
            "{path} is read-only, so it was left as it is.",
            "Make it writable and try again, or make the change yourself.",
            code="unwritable",
            path=path,
        )
    # Replacing it would part the names, and writing into it could be cut off halfway.
    if path.exists() and path.stat().st_nlink > 1:
        raise ConfigError(
            "{path} has a second name (a hard link) that would miss the change, so it was left as it is.",
            "Use a symbolic link instead and try again, or make the change yourself.",
            code="unwritable",
            path=path,
        )


def _save(config: Config, backups: Path) -> None:
    def check_unchanged() -> None:
        if read_bytes(config.client, config.path) != config.original:
            raise _ChangedMeanwhile

    target = Path(os.path.realpath(config.path))
    target.parent.mkdir(parents=True, exist_ok=True)
    remove_drafts(target)
    if config.original:
        _back_up(config, backups)
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
    write_atomically(target, config.content, mode, last_check=check_unchanged)


def _back_up(config: Config, folder: Path) -> None:
    for level in (folder.parent, folder):
        level.mkdir(mode=0o700, exist_ok=True)
    text = without_tokens((config.original or b"").decode(), config.original_servers)
    now = time.time_ns()
    stamp = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(now // 10**9))}-{now % 10**9:09}"
    write_atomically(folder / f"{stamp}{config.path.suffix}", text.encode())
    # A killed writer's draft starts with a dot, and so goes first.
    for name in sorted(os.listdir(folder))[:-BACKUPS_KEPT]:
        (folder / name).unlink()


@contextmanager
def _lock(client: Client, path: Path) -> Iterator[None]:
    folder = path.with_name(path.name + ".lock")
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            break
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > LOCK_ABANDONED_SECONDS:
                folder.rmdir()
        if time.monotonic() > deadline:
            raise _busy(client, path)
        time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            folder.rmdir()


def _busy(client: Client, path: Path) -> ConfigError:
    return ConfigError(
        "{app} is busy writing {path}, so nothing was changed.",
        "Wait a moment or close {app}, then try again.",
        path=path,
        app=client.name,
    )
