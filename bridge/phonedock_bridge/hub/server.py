"""The hub's life: it admits relays and front ends, and leaves a minute after the last of them."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from phonedock_bridge.hub.callers import serve_intent, serve_relay
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.listener import listen
from phonedock_bridge.hub.peer import Peer
from phonedock_bridge.ipc import protocol
from phonedock_bridge.limits import DRAIN_SECONDS, GOODBYE_SECONDS
from phonedock_bridge.tasks import Tasks

IDLE_SECONDS = 60.0
_OPENING_SECONDS = 10.0


class Server:
    def __init__(
        self, hub: Hub, *, on_left: Callable[[], None] = lambda: None, idle_seconds: float = IDLE_SECONDS
    ) -> None:
        self._hub = hub
        self._on_left = on_left
        self._idle_seconds = idle_seconds
        self._key = os.urandom(32)
        self._users = Tasks()
        self._user_count = 0
        self._idle_timer: asyncio.TimerHandle | None = None
        self._stoppers: list[Peer] = []
        self._leaving = asyncio.Event()
        self.listening = threading.Event()

    async def run(self) -> None:
        (self._hub.folder / protocol.KEY_FILE).write_bytes(self._key)  # nobody reads it before we listen
        stop_listening = await listen(protocol.address(str(self._hub.folder)), self._on_connection)
        self.listening.set()
        self._count_users(0)
        await self._leaving.wait()
        stop_listening()
        await self._users.wait(DRAIN_SECONDS + 2 * GOODBYE_SECONDS)
        self._users.cancel()
        await self._hub.close()
        self._on_left()
        for peer in self._stoppers:
            peer.send(protocol.RESULT, 0, b"null")
            await peer.close()

    def leave(self) -> None:
        self._leaving.set()

    def _on_connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._count_users(+1)
        self._users.start(self._serve(Peer(reader, writer)))

    def _count_users(self, change: int) -> None:
        self._user_count += change
        if self._idle_timer:
            self._idle_timer.cancel()
        if not self._user_count:
            self._idle_timer = asyncio.get_running_loop().call_later(self._idle_seconds, self.leave)

    async def _serve(self, peer: Peer) -> None:
        try:
            async with asyncio.timeout(_OPENING_SECONDS):
                await peer.prove(self._key)
                kind, _, opening = await peer.receive(protocol.OPENING_BYTES)
            if self._leaving.is_set():
                peer.send(protocol.LEAVING)
            elif kind == protocol.RETIRE:
                self.leave()
            elif kind == protocol.RELAY:
                await serve_relay(self._hub, peer, opening, self._leaving)
            elif kind == protocol.INTENT and await serve_intent(self._hub, peer, opening, self._leaving):
                self._stoppers.append(peer)
                self.leave()
        except (ConnectionError, TimeoutError):
            pass
        finally:
            self._count_users(-1)
            if peer not in self._stoppers:
                await peer.close()


@contextmanager
def hub_in_thread(hub: Hub) -> Iterator[None]:
    """A hub inside this process, for a state folder that nothing else uses."""
    server = Server(hub, idle_seconds=365 * 86400)
    runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
    loop = runner.get_loop()

    def run() -> None:
        with runner:
            runner.run(server.run())

    thread = threading.Thread(target=run, name="hub", daemon=True)
    thread.start()
    server.listening.wait(_OPENING_SECONDS)
    try:
        yield
    finally:
        with suppress(RuntimeError):  # it was stopped already
            loop.call_soon_threadsafe(server.leave)
        thread.join()
