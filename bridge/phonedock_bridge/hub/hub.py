"""The hub's parts, and the saved phones by id or name."""

import asyncio
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar, cast

from phonedock_bridge import desktop, kinds
from phonedock_bridge.api.views import Advice, Found, Snapshot
from phonedock_bridge.client import Client
from phonedock_bridge.hub.activity import Activity
from phonedock_bridge.hub.attendant import App, Attendant
from phonedock_bridge.hub.board import Board
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.questions import Questions
from phonedock_bridge.hub.store import SavedPhone, Store
from phonedock_bridge.hub.vault import Vault
from phonedock_bridge.hub.wording import plain_name
from phonedock_bridge.problem import Problem

Part = TypeVar("Part")


class Hub:
    def __init__(self, folder: Path, vault: Vault, *, is_demo: bool = False) -> None:
        """The demo's hub scans no network, leaves adb alone and opens no tray."""
        self.folder = folder
        self.vault = vault
        self.is_demo = is_demo
        self.store = Store(folder)
        self.board = Board((lambda: False) if is_demo else partial(desktop.open_tray, folder))
        self.activity = Activity(self.board)
        self.questions = Questions(self.board)
        self.enrolling = asyncio.Lock()
        self.found: Callable[[], tuple[Found, ...]] = tuple  # until discovery is loaded
        self._parts: dict[object, Any] = {}

    def part(self, make: Callable[["Hub"], Part]) -> Part:
        """The one `make(hub)` of this hub: state that is loaded only when it is needed."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return cast(Part, self._parts[make])

    @cached_property
    def phones(self) -> dict[str, Phone]:
        """By id. Raises `Problem` for as long as the state file cannot be read."""
        return {saved.id: Phone(self, saved, kinds.KINDS[saved.kind]) for saved in self.store.stored.phones}

    def named(self, name: str) -> Phone | None:
        wanted = plain_name(name).casefold()
        by_name = (phone for phone in self.phones.values() if phone.saved.name.casefold() == wanted)
        return self.phones.get(name) or next(by_name, None)

    def phone(self, id_or_name: str) -> Phone:
        if phone := self.named(id_or_name):
            return phone
        raise Problem(
            "Phonedock has no saved phone called {name}.",
            "Open Phonedock to add it, or see the saved ones with: phonedock list",
            code="unknown_phone",
            name=plain_name(id_or_name),
        )

    def add(self, saved: SavedPhone) -> Phone:
        phones = self.phones
        self.store.put(saved)
        phone = phones[saved.id] = Phone(self, saved, kinds.KINDS[saved.kind])
        phone.watch()
        self.board.changed()
        return phone

    async def forget(self, phone: Phone) -> None:
        async with self.enrolling:  # or a token that is being replaced would stay behind
            if phone.saved.has_token:
                await self.vault.delete(phone.saved.id)
            self.store.remove(phone.saved.id)
        self.phones.pop(phone.saved.id, None)
        phone.forgotten = True
        phone.memory.erase()
        phone.close()
        self.board.changed()

    def attend(self, id_or_name: str | None, app: App, client: Client) -> Attendant:
        """With no phone, the client came with --serverkit."""
        phone = self.phone(id_or_name) if id_or_name else None
        return (phone.kind if phone else kinds.KINDS["serverkit"]).attend(self, phone, app, client)

    def snapshot(self) -> Snapshot:
        try:
            stored = self.store.stored
        except Problem as problem:
            return Snapshot(advice=Advice.of(problem))
        return Snapshot(
            phones=tuple(phone.view() for phone in self.phones.values()),
            paused=stored.paused,
            found=self.found(),
            questions=self.questions.waiting,
            notices=self.board.notices,
            activity=self.activity.calls,
            allowed_paths=stored.allowed_paths,
        )

    async def close(self) -> None:
        for phone in vars(self).get("phones", {}).values():
            phone.close()
