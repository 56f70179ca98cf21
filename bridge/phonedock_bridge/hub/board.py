"""What the hub has to show or say to the person, and who is there to see it."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable
from itertools import count

from phonedock_bridge.api.views import Advice, Notice, NoticeKind

_REDRAW_SECONDS = 0.1
_NOTICE_SECONDS = 60.0
_REPEAT_SECONDS = 600.0
_REOPEN_SECONDS = 30.0


class Board:
    def __init__(self, open_tray: Callable[[], bool]) -> None:
        self._open_tray = open_tray
        self._tray_opened_at = -_REOPEN_SECONDS
        self._watchers: set[asyncio.Event] = set()
        self._notices: deque[Notice] = deque(maxlen=50)
        self._said_at: dict[tuple[str, str, str], float] = {}
        self._ids = count(time.time_ns() // 1000)
        self.watched = asyncio.Event()

    def new_id(self) -> int:
        return next(self._ids)

    def changed(self) -> None:
        for watcher in self._watchers:
            watcher.set()

    async def watch(self) -> AsyncGenerator[None, None]:
        """Yields now, and after each change."""
        watcher = asyncio.Event()
        self._watchers.add(watcher)
        self.watched.set()
        try:
            while True:
                watcher.clear()
                yield
                await asyncio.sleep(_REDRAW_SECONDS)
                await watcher.wait()
        finally:
            self._watchers.discard(watcher)
            if not self._watchers:
                self.watched.clear()

    def summon(self) -> bool:
        """Opens the tray if nobody is watching. False if nobody will be."""
        if self._watchers or time.monotonic() - self._tray_opened_at < _REOPEN_SECONDS:
            return True
        if opened := self._open_tray():
            self._tray_opened_at = time.monotonic()
        return opened

    def announce(self, kind: NoticeKind, subject: str, text: Advice) -> None:
        self._notices.append(Notice(id=self.new_id(), kind=kind, subject=subject, text=text, at=time.time()))
        self.changed()

    def announce_rarely(self, kind: NoticeKind, subject: str, text: Advice) -> None:
        """For what a flapping phone would repeat."""
        now = time.monotonic()
        self._said_at = {key: at for key, at in self._said_at.items() if now - at < _REPEAT_SECONDS}
        if (key := (kind, subject, text.code if kind == "attention" else "")) not in self._said_at:
            self._said_at[key] = now
            self.announce(kind, subject, text)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(notice for notice in self._notices if time.time() - notice.at < _NOTICE_SECONDS)
