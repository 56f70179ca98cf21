"""The config files as a whole: which ones count, cached reading, and edits that keep our records."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from phonedock_bridge.api.views import Advice
from phonedock_bridge.apps import wording
from phonedock_bridge.apps.records import Records
from phonedock_bridge.apps.views import EntryEdit
from phonedock_bridge.lock import take_lock
from phonedock_bridge.problem import Problem
from phonedock_bridge.statefile import StateFile
from phonedock_installers.clients import Client
from phonedock_installers.config import Config
from phonedock_installers.entries import Server, snippet
from phonedock_installers.errors import ConfigError
from phonedock_installers.locations import Host
from phonedock_installers.old_setups import without_tokens
from phonedock_installers.saving import edit_file

LOCK_PATIENCE_SECONDS = 30


class Reading(NamedTuple):
    servers: tuple[Server, ...] = ()
    has_harmful_bom: bool = False
    advice: Advice | None = None


class Edited(NamedTuple):
    edits: list[EntryEdit]
    notes: list[Advice]


class ConfigFiles:
    def __init__(self, host: Host, state_folder: Path) -> None:
        self.host = host
        self._state_folder = state_folder
        self._records = StateFile(state_folder / "apps.json", Records)
        self._readings: dict[tuple[str, Path], tuple[object, Reading]] = {}

    def records(self) -> Records:
        return self._records.load()

    def in_use(self, client: Client, records: Records) -> list[Path]:
        """The file that entries are added to, then any that the client reads along with it."""
        chosen = records.chosen_files.get(client.id)
        return [Path(chosen)] if chosen else self.host.config_files(client)

    def ever_used(self, client: Client, records: Records) -> list[Path]:
        """Every existing file that may hold an entry of ours."""
        written = [Path(entry.path) for entry in records.written if entry.client == client.id]
        paths = self.in_use(client, records) + written + self.host.possible_files(client)
        return list(filter(os.path.exists, dict.fromkeys(paths)))

    def read(self, client: Client, path: Path) -> Reading:
        """Parses a file only when it has changed, since the tray asks often and one may be huge."""
        version = _version(path)
        known = self._readings.get((client.id, path))
        if known and known[0] == version:
            return known[1]
        try:
            config = Config(client, path)
        except ConfigError as error:
            reading = Reading(advice=Advice.of(_as_problem(error)))
            if not error.code:  # a file that is only in use may be readable next time
                return reading
        else:
            reading = Reading(tuple(config.servers), config.has_harmful_bom)
        self._readings[client.id, path] = (version, reading)
        return reading

    @contextmanager
    def changing(self, *, dry_run: bool = False) -> Iterator[Records]:
        """Keeps the tray and the CLI from editing at once. The records are saved even after a failure."""
        if (lock := take_lock(self._state_folder / "apps.lock", LOCK_PATIENCE_SECONDS)) is None:
            raise Problem("Another copy of Phonedock is changing settings.", "Try again shortly.")
        with open(lock, "rb"):  # closing it releases the lock
            records = self._records.load()
            try:
                yield records
            finally:
                if not dry_run and records != self._records.load():
                    self._records.save(records)

    def edit(
        self, client: Client, path: Path, records: Records, edit: Callable[[Config], None], *, dry_run: bool
    ) -> Edited:
        """Call it inside `changing`."""

        def apply(config: Config) -> tuple[Config, bool, list[Advice]]:
            made_container = str(path) in records.made_containers or not config.has_container
            notes = wording.file_notes(config)
            edit(config)
            if made_container and config.edited:
                config.delete_empty_container()
            return config, made_container and config.has_container, notes

        self._readings.pop((client.id, path), None)
        try:
            config, made_container, notes = edit_file(
                client, path, apply, backups=self._state_folder / "backups", dry_run=dry_run
            )
        except ConfigError as error:
            raise _as_problem(error) from None
        (records.made_containers.add if made_container else records.made_containers.discard)(str(path))
        version = _version(path)
        with suppress(OSError, ConfigError):
            if path.read_bytes() == config.content:  # spares parsing a large file once more
                self._readings[client.id, path] = (version, Reading(tuple(config.servers)))
        return Edited(_entry_edits(config), notes)


def _version(path: Path) -> object:
    try:
        status = os.stat(path)
    except OSError as error:
        return error.errno
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _as_problem(error: ConfigError) -> Problem:
    return Problem(error.cause, error.remedy, code=error.code, **error.values)


def _entry_edits(config: Config) -> list[EntryEdit]:
    def shown(name: str, entry: dict[str, Any] | None) -> str:
        return without_tokens(snippet(config.client, name, entry), config.original_servers) if entry else ""

    before = {server.keys: server.entry for server in config.original_servers}
    after = {server.keys: server.entry for server in config.servers}
    changed = [keys for keys in before | after if before.get(keys) != after.get(keys)]
    return [
        EntryEdit(
            keys[-1], str(config.path), shown(keys[-1], before.get(keys)), shown(keys[-1], after.get(keys))
        )
        for keys in changed
        if not any(len(inner) > len(keys) and inner[: len(keys)] == keys for inner in changed)
    ]
