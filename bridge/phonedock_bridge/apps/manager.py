"""Adds phones to AI apps, and takes them out again."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import Forget, Look, SetAccess
from phonedock_bridge.api.views import Advice, PhoneView
from phonedock_bridge.apps import wording
from phonedock_bridge.apps.bridge_command import bridge_path, command_for
from phonedock_bridge.apps.files import ConfigFiles, Edited
from phonedock_bridge.apps.records import Records, Written
from phonedock_bridge.apps.running import is_running
from phonedock_bridge.apps.survey import describe, is_launchable, our_entries
from phonedock_bridge.apps.take_over import find_setup, is_left_behind, save_phone
from phonedock_bridge.apps.views import AppView, Change, OldEntry
from phonedock_bridge.problem import Problem
from phonedock_bridge.programs import BRIDGE
from phonedock_installers.clients import CLIENTS, OTHER, Client
from phonedock_installers.config import Config
from phonedock_installers.entries import Server, entry_for, free_name, snippet
from phonedock_installers.locations import Host
from phonedock_installers.old_setups import own_keys

_KIND_NAMES = {"autojs6": "autojs6", "serverkit": "serverkit", "generic": "phone"}


class Apps:
    """`client` is a key of `CLIENTS`. A `phone` of None stands for `--serverkit`."""

    def __init__(
        self,
        state_folder: Path | None = None,
        home: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.hub = HubClient(state_folder)
        self.host = Host(
            home or Path.home(), os.environ if environment is None else environment, sys.platform
        )
        self._files = ConfigFiles(self.host, self.hub.folder)

    def phones(self) -> tuple[PhoneView, ...]:
        snapshot = self.hub.ask(Look())
        if snapshot.advice and snapshot.advice.code.startswith("state_"):  # no phones is then not the truth
            raise snapshot.advice.as_problem()
        return snapshot.phones

    def survey(self, phones: Sequence[PhoneView]) -> tuple[AppView, ...]:
        """Every app, given all saved phones. Cheap enough to poll: unchanged files are not read again."""
        records = self._files.records()
        return tuple(describe(row, self._files, records, phones, self.hub.folder) for row in CLIENTS.values())

    def view(self, client: str, phones: Sequence[PhoneView]) -> AppView:
        return describe(CLIENTS[client], self._files, self._files.records(), phones, self.hub.folder)

    def is_running(self, client: str) -> bool:
        """True only for an app that can erase our edit while it runs: ask the person to quit it first."""
        return self.host.home == Path.home() and is_running(CLIENTS[client])  # none reads a pretend home

    def add(self, client: str, phone: PhoneView | None, *, dry_run: bool = False) -> Change:
        """Also repairs this phone's entry, if it has vanished or points at a program that is gone."""
        row, phone_id = CLIENTS[client], phone.id if phone else None
        with self._files.changing(dry_run=dry_run) as records:
            edited = self._add(row, phone, records, dry_run)
        if phone and not dry_run:
            self.hub.ask(SetAccess(phone.id, client))
        return self._change(row, [edited], phone_id)

    def remove(self, client: str, phone: PhoneView | None, *, dry_run: bool = False) -> Change:
        """This is also "Undo", and the way to say that a vanished entry was removed on purpose."""
        phones, wanted = ([phone], phone.id) if phone else ([], None)
        return self._remove(CLIENTS[client], phones, lambda phone_id: phone_id == wanted, dry_run)

    def remove_all(self, client: str, *, dry_run: bool = False) -> Change:
        return self._remove(CLIENTS[client], [], lambda phone_id: True, dry_run)

    def repair(self, client: str, *, dry_run: bool = False) -> Change:
        """Rewrites each entry that needs it, and takes out those of phones that are no longer saved."""
        row, phones = CLIENTS[client], self.phones()
        by_id: dict[str | None, PhoneView | None] = {None: None, **{phone.id: phone for phone in phones}}
        view = self.view(client, phones)
        if view.advice:
            raise view.advice.as_problem()
        broken = dict.fromkeys(entry.phone_id for entry in view.entries if entry.advice)
        with self._files.changing(dry_run=dry_run) as records:
            done = [self._add(row, by_id[key], records, dry_run) for key in broken if key in by_id]
            done += self._delete(row, phones, lambda phone_id: phone_id not in by_id, records, dry_run)
        return self._change(row, done)

    def take_over(self, old: OldEntry, pasted: str = "", *, dry_run: bool = False) -> Change:
        """Saves the old entry's phone, then rewrites the entry.

        After the code "token_missing" or "token_rejected", ask for the token and pass it as `pasted`.
        """
        row, path = CLIENTS[old.client], Path(old.path)
        phone_id = None if old.kind == "serverkit" else "PHONE"

        def rewrite(config: Config) -> None:
            setup = find_setup(old, config.servers, self.host.environment)
            command = command_for(row.id, phone_id, self.hub.folder)
            config.put(old.keys, entry_for(row, old.name, command, own_keys(row, setup)))

        # A rehearsal first, so that no phone is saved for a file that cannot be changed.
        edited = self._files.edit(row, path, Records(), rewrite, dry_run=True)
        if dry_run:
            return self._change(row, [edited])
        notes, token = [], None
        if phone_id:
            setup = find_setup(old, self._files.read(row, path).servers, self.host.environment)
            phone = save_phone(self.hub, setup, pasted, certain=old.certain)
            phone_id, notes, token = phone.id, [wording.saved(phone)], setup.token
            self.hub.ask(SetAccess(phone_id, row.id))
        with self._files.changing() as records:
            edited = self._files.edit(row, path, records, rewrite, dry_run=False)
            _remember(records, Written(row.id, old.path, old.name, phone_id))
        if token and is_left_behind(token, path, self._files.read(row, path).servers):
            notes.append(wording.token_left(old.path))
        return self._change(row, [Edited(edited.edits, notes + edited.notes)], phone_id)

    def entry_text(self, client: str | None, phone: PhoneView | None) -> str:
        """For "Copy entry": the client's own form, or with None the one that most other apps take."""
        row = CLIENTS[client] if client else OTHER
        name = _name_for(phone, ())
        command = command_for(row.id, phone.id if phone else None, self.hub.folder)
        if phone:
            self.hub.ask(SetAccess(phone.id, row.id))
        return snippet(row, name, entry_for(row, name, command))

    def use_file(self, client: str, path: Path | None) -> None:
        """Makes `path` the client's config from now on. None goes back to the usual one."""
        with self._files.changing() as records:
            if path is None:
                records.chosen_files.pop(client, None)
            elif advice := self._files.read(CLIENTS[client], path).advice:
                raise advice.as_problem()
            elif not os.path.isdir(path.parent):
                raise Problem("There is no folder {folder}.", "Check the spelling.", folder=path.parent)
            else:
                records.chosen_files[client] = os.path.abspath(path)

    def test_connection(self, client: str, phone: PhoneView | None) -> int:
        """Starts the written entry as the client would, and returns the number of tools."""
        from phonedock_bridge.apps.launch import count_tools

        row = CLIENTS[client]
        found = self._find(row, phone, self._files.records())
        if not found:
            raise Problem("{app} has no entry for this phone.", "Add the phone to it first.", app=row.name)
        count = count_tools(row, found[1], self.host.environment)
        # The bridge lists the last known tools even while the phone is away.
        if phone:
            for seen in self.hub.ask(Look(probe=True)).phones:
                if seen.id == phone.id and seen.advice:
                    raise seen.advice.as_problem()
        return count

    def forget(self, phone: PhoneView) -> tuple[Change, ...]:
        """Removes the phone, its token and its entries. A file that cannot be changed is reported."""
        self.hub.ask(Forget(phone.id))
        return self._in_every_app(lambda client: self.remove(client, phone))

    def remove_everything(self, *, dry_run: bool = False) -> tuple[Change, ...]:
        """For the uninstaller: all our entries, then all phones with their tokens."""
        changes = self._in_every_app(lambda client: self.remove_all(client, dry_run=dry_run))
        for phone in () if dry_run else self.phones():
            self.hub.ask(Forget(phone.id))
        return changes

    def _find(self, row: Client, phone: PhoneView | None, records: Records) -> tuple[Path, Server] | None:
        for path in self._files.in_use(row, records):
            reading = self._files.read(row, path)
            if reading.advice:
                raise reading.advice.as_problem()
            for server in self._entries_of(phone, reading.servers):
                return path, server
        return None

    def _entries_of(self, phone: PhoneView | None, servers: Sequence[Server]) -> list[Server]:
        ours = our_entries(servers, [phone] if phone else [], self.hub.folder)
        return [server for server, phone_id in ours if phone_id == (phone.id if phone else None)]

    def _add(self, row: Client, phone: PhoneView | None, records: Records, dry_run: bool) -> Edited:
        phone_id = phone.id if phone else None
        path, *others = self._files.in_use(row, records)
        elsewhere = [server for other in others for server in self._files.read(row, other).servers]
        if others and (found := self._find(row, phone, records)):
            path = found[0]
        earlier = [old.name for old in records.written if (old.client, old.phone_id) == (row.id, phone_id)]
        name = ""

        def put(config: Config) -> None:
            nonlocal name
            existing = self._entries_of(phone, config.servers)
            for server in existing:
                name = server.name
                if not is_launchable(server, self._files):
                    config.put(
                        server.keys,
                        entry_for(row, name, [bridge_path(self.hub.folder), *server.words[1:]], server.entry),
                    )
            if not existing:
                name = _name_for(phone, [*config.servers, *elsewhere], earlier)
                command = command_for(row.id, phone_id, self.hub.folder)
                config.put((row.container, name), entry_for(row, name, command))

        edited = self._files.edit(row, path, records, put, dry_run=dry_run)
        _remember(records, Written(row.id, str(path), name, phone_id))
        return edited

    def _remove(
        self, row: Client, phones: Sequence[PhoneView], doomed: Callable[[str | None], bool], dry_run: bool
    ) -> Change:
        with self._files.changing(dry_run=dry_run) as records:
            return self._change(row, self._delete(row, phones, doomed, records, dry_run))

    def _delete(
        self,
        row: Client,
        phones: Sequence[PhoneView],
        doomed: Callable[[str | None], bool],
        records: Records,
        dry_run: bool,
    ) -> list[Edited]:
        def delete(config: Config) -> None:
            for server, phone_id in our_entries(config.servers, phones, self.hub.folder):
                if doomed(phone_id):
                    config.delete(server.keys)

        paths = filter(_mentions_bridge, self._files.ever_used(row, records))
        done = [self._files.edit(row, path, records, delete, dry_run=dry_run) for path in paths]
        records.written = [old for old in records.written if old.client != row.id or not doomed(old.phone_id)]
        return done

    def _in_every_app(self, change: Callable[[str], Change]) -> tuple[Change, ...]:
        changes = []
        for client in CLIENTS:
            try:
                changes.append(change(client))
            except Problem as problem:
                changes.append(Change(client=client, failure=Advice.of(problem)))
        return tuple(change for change in changes if change.edits or change.failure)

    def _change(self, row: Client, done: Sequence[Edited], phone_id: str | None = None) -> Change:
        edits = tuple(edit for edited in done for edit in edited.edits)
        notes = list({note.code: note for edited in done for note in edited.notes}.values())
        if edits and self.is_running(row.id):
            notes.append(wording.still_running(row))
        next_step = wording.next_step(row) if edits else None
        return Change(client=row.id, edits=edits, phone_id=phone_id, notes=tuple(notes), next_step=next_step)


def _name_for(phone: PhoneView | None, taken: Sequence[Server], earlier: Sequence[str] = ()) -> str:
    """An entry that comes back keeps its name, which the client's tool permissions refer to."""
    for name in earlier:
        if all(server.name != name for server in taken):
            return name
    return free_name([phone.name, _KIND_NAMES[phone.kind]] if phone else ["serverkit"], taken)


def _mentions_bridge(path: Path) -> bool:
    """Only a file that may hold an entry of ours is parsed for a removal, and so can be in its way."""
    try:
        return path.is_file() and BRIDGE.encode() in path.read_bytes().lower()
    except OSError:
        return True


def _remember(records: Records, new: Written) -> None:
    others = [old for old in records.written if (old.client, old.phone_id) != (new.client, new.phone_id)]
    if new not in records.written:
        records.written = [*others, new]
