"""The hub's list of found phones: when it is kept, which are saved already, and which are news."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from phonedock_bridge.api.views import Advice, Found
from phonedock_bridge.discovery.lookout import SEARCHING, WATCHING, Lookout, Pace
from phonedock_bridge.discovery.sighting import Sighting
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.whereabouts import is_sighting_of
from phonedock_bridge.problem import Problem
from phonedock_bridge.statefile import StateFile

_REFRESH_SECONDS = 0.25  # saving or ignoring a phone changes the list too
_MOST_REMEMBERED = 500
_MOST_NOTICES = 5  # a minute, whatever the network announces


class _Met(Struct, frozen=True):
    keys: tuple[str, ...] = ()


class Scout:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lookout = Lookout(self._on_change)
        self._paces: list[Pace] = []
        self._has_searched = False
        self._changed = asyncio.Event()
        self._met = StateFile(hub.folder / "found.json", _Met)
        hub.found = self.found

    def found(self) -> tuple[Found, ...]:
        found = map(self._describe, self._lookout.sightings)
        return tuple(sorted(found, key=lambda phone: (phone.route != "usb", phone.name, phone.key)))

    @contextmanager
    def looking(self, pace: Pace = WATCHING) -> Iterator[None]:
        self._paces.append(pace)
        try:
            self._keep_pace()
            yield
        finally:
            self._paces.remove(pace)
            self._keep_pace()

    async def search(self) -> AsyncGenerator[tuple[Found, ...], None]:
        shown = None
        self._has_searched = True
        with self.looking(SEARCHING):
            while True:
                changed = self._changed
                if (found := self.found()) != shown:
                    yield (shown := found)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_REFRESH_SECONDS):
                        await changed.wait()

    def _keep_pace(self) -> None:
        if self._hub.is_demo or not self._paces:
            self._lookout.set_pace(None)
        elif SEARCHING in self._paces:
            self._lookout.set_pace(SEARCHING)
        else:
            self._lookout.set_pace(WATCHING._replace(broadcasts=self._may_broadcast()))

    def _may_broadcast(self) -> bool:
        """At the first packet macOS asks about the local network, which the window must explain first."""
        with suppress(Problem):
            if any(phone.saved.network for phone in self._hub.phones.values()):
                return True
        return sys.platform != "darwin" or self._has_searched

    def _saved_as(self, seen: Sighting) -> list[Phone]:
        return [phone for phone in self._hub.phones.values() if is_sighting_of(phone.saved, seen)]

    def _describe(self, seen: Sighting) -> Found:
        return Found(
            key=seen.key,
            name=seen.name,
            kind=seen.kind,
            route="usb" if seen.serial else "network",
            url=seen.url,
            serial=seen.serial,
            needs_token=seen.needs_token,
            saved_id=next((phone.saved.id for phone in self._saved_as(seen)), None),
            ignored=seen.key in self._hub.store.stored.ignored,
            advice=seen.advice,
        )

    def _on_change(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        self._hub.board.changed()
        with suppress(Problem):  # the snapshot reports a damaged state file
            for seen in self._lookout.sightings:
                for phone in self._saved_as(seen):
                    phone.whereabouts.sighted(seen)
            self._tell_news()

    def _tell_news(self) -> None:
        """Once for each phone, ever. One that showed up in a search has been seen there."""
        board, met = self._hub.board, self._met.load().keys
        if not (new := [phone for phone in self.found() if not phone.advice and phone.key not in met]):
            return
        self._met.save(_Met((*met, *(phone.key for phone in new))[-_MOST_REMEMBERED:]))
        for phone in new:
            is_quiet = sum(notice.kind == "found" for notice in board.notices) < _MOST_NOTICES
            if is_quiet and not (phone.saved_id or phone.ignored or SEARCHING in self._paces):
                text = Advice("Phonedock found {phone}.", "Open Phonedock to add it.", {"phone": phone.name})
                board.announce("found", phone.key, text)
