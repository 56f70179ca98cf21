"""Works out the state of one app's entries from its files and our records."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from phonedock_bridge.api.views import Advice, PhoneView
from phonedock_bridge.apps import wording
from phonedock_bridge.apps.bridge_command import our_options
from phonedock_bridge.apps.files import ConfigFiles
from phonedock_bridge.apps.records import Records
from phonedock_bridge.apps.views import AppView, EntryView, OldEntry
from phonedock_installers.clients import Client
from phonedock_installers.entries import Server
from phonedock_installers.old_setups import old_setup


def our_entries(
    servers: Iterable[Server], phones: Sequence[PhoneView], state_folder: Path
) -> list[tuple[Server, str | None]]:
    """Each with its phone's id. An entry that was written by hand may give the name instead."""
    ids = {phone.name.casefold(): phone.id for phone in phones} | {phone.id: phone.id for phone in phones}
    return [
        (server, given.phone and ids.get(given.phone.casefold(), given.phone))
        for server in servers
        if (given := our_options(server, state_folder))
    ]


def is_launchable(server: Server, files: ConfigFiles) -> bool:
    return bool(shutil.which(server.words[0], path=files.host.environment.get("PATH", "")))


def describe(
    client: Client, files: ConfigFiles, records: Records, phones: Sequence[PhoneView], state_folder: Path
) -> AppView:
    paths = files.in_use(client, records)
    is_chosen = client.id in records.chosen_files
    installed = is_chosen or files.host.is_installed(client)
    saved = {None, *(phone.id for phone in phones)}
    known_urls = {phone.url for phone in phones if phone.kind == "autojs6"}
    entries: list[EntryView] = []
    old_entries: list[OldEntry] = []
    unreadable: Advice | None = None

    for path in paths:
        reading = files.read(client, path)
        unreadable = unreadable or reading.advice
        for server, phone_id in our_entries(reading.servers, phones, state_folder):
            advice = None
            if phone_id not in saved:
                advice = wording.phone_forgotten(client, server.name)
            elif not is_launchable(server, files):
                advice = wording.program_moved(client, server.name)
            elif reading.has_harmful_bom:
                advice = wording.harmful_bom(client)
            entries.append(EntryView(server.name, phone_id, advice))
        old_entries += [
            OldEntry(
                client=client.id,
                name=server.name,
                kind="serverkit" if setup.program == "serverkit-mcp" else "autojs6",
                has_token=bool(setup.token),
                path=str(path),
                keys=server.keys,
                certain=setup.certain or setup.arguments[1] in known_urls,
            )
            for server in reading.servers
            if (setup := old_setup(server, files.host.environment))
        ]

    if installed and not unreadable:
        expected = saved - {entry.phone_id for entry in entries}
        entries += [
            EntryView(written.name, written.phone_id, wording.vanished(client, written.name))
            for written in records.written
            if written.client == client.id
            and written.phone_id in expected
            and _was_in(written.path, client, files, paths)
        ]
    return AppView(
        id=client.id,
        name=client.name,
        path=str(paths[0]),
        path_is_chosen=is_chosen,
        installed=installed,
        entries=tuple(sorted(entries, key=lambda entry: entry.advice is None)),
        old_entries=tuple(old for old in old_entries if old.certain),
        lookalikes=tuple(old for old in old_entries if not old.certain),
        advice=unreadable,
    )


def _was_in(path: str, client: Client, files: ConfigFiles, in_use: list[Path]) -> bool:
    """False for a file that only another environment leads to, such as a shell that sets CODEX_HOME."""
    return Path(path) in in_use or Path(path) in files.host.possible_files(client)
