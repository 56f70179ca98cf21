"""What the demo phones share: a listener in a thread of its own, and a screen."""

import asyncio
import contextlib
import socket
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

LOOPBACK = "127.0.0.1"
ANY_ADDRESS = "0.0.0.0"


@dataclass(frozen=True)
class Prompt:
    """Asks whether to allow an app. `client` is the name that the app gave itself: untrusted plain text."""

    client: str
    address_class: str
    expires_at: float


@dataclass(frozen=True)
class Screen:
    """What a person sees on the phone."""

    prompts: tuple[Prompt, ...] = ()
    code: str | None = None


class DemoPhone(ABC):
    """Public methods are what a person does on the phone, and any other thread may call them.

    `on_change` is called, in any thread, when `screen` may have changed. Port 0 picks a free port.
    """

    kind: ClassVar[str]
    name: str

    def __init__(self, host: str = LOOPBACK, port: int = 0) -> None:
        self.host, self.port = host, port
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.RLock()
        self._http = ServerState()
        self._running: tuple[asyncio.AbstractEventLoop, asyncio.Event, threading.Thread] | None = None

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK if self.host == ANY_ADDRESS else self.host}:{self.port}/mcp"

    @property
    @abstractmethod
    def screen(self) -> Screen: ...

    def start(self) -> Self:
        """Switches the server on. Raises OSError if the port is taken."""
        with contextlib.ExitStack() as sockets:
            listener = sockets.enter_context(socket.create_server((self.host, self.port)))
            self.port = listener.getsockname()[1]
            loop, off = sockets.enter_context(contextlib.closing(asyncio.new_event_loop())), asyncio.Event()
            self._open(loop, sockets)
            thread = threading.Thread(
                target=self._run, args=(loop, listener, off, sockets.pop_all()), name=self.name, daemon=True
            )
        self._running = loop, off, thread
        thread.start()
        return self

    def stop(self) -> None:
        """Switches the server off at once: connections, sessions and running calls are lost."""
        if self._running:
            loop, off, thread = self._running
            self._running = None
            loop.call_soon_threadsafe(off.set)
            thread.join()
            self._forget_sessions()
            self.on_change()

    def restart(self) -> None:
        self.stop()
        self.start()

    def close(self) -> None:
        """Stops the phone for good."""
        self.stop()

    def now(self) -> float:
        return time.time()

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The phone as an ASGI application."""
        with contextlib.suppress(ClientDisconnect):
            response = await self._respond(Request(scope, receive))
            await response(scope, receive, send)

    @abstractmethod
    async def _respond(self, request: Request) -> Response: ...

    @abstractmethod
    def _forget_sessions(self) -> None: ...

    def _open(self, loop: asyncio.AbstractEventLoop, sockets: contextlib.ExitStack) -> None:  # noqa: B027
        """Opens what the phone serves besides HTTP, before `loop` runs."""

    def _soon(self, job: Callable[[], object]) -> None:
        """Runs a job in the phone's thread, if the server is on."""
        if self._running:
            self._running[0].call_soon_threadsafe(job)

    def _show_for(self, seconds: float) -> None:
        self.on_change()
        asyncio.get_running_loop().call_later(seconds + 0.1, lambda: self.on_change())

    def _run(
        self,
        loop: asyncio.AbstractEventLoop,
        listener: socket.socket,
        off: asyncio.Event,
        sockets: contextlib.ExitStack,
    ) -> None:
        with sockets:
            loop.run_until_complete(self._listen(listener, off))
            loop.run_until_complete(loop.shutdown_asyncgens())

    async def _listen(self, listener: socket.socket, off: asyncio.Event) -> None:
        # uvicorn's own server stops gracefully, which no phone does, so only its protocol is used.
        config = Config(
            self._serve_until_cancelled,
            interface="asgi3",
            http=H11Protocol,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=60,
        )
        config.load()
        # Connections inherit this. asyncio sets it only for listeners that it made itself.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: H11Protocol(config, self._http, {}), sock=listener)
        await off.wait()
        server.close()
        # A connection that was accepted at the last moment shows up a turn or two later.
        while (tasks := asyncio.all_tasks() - {asyncio.current_task()}) or self._http.connections:
            for connection in list(self._http.connections):
                connection.transport.abort()
            await asyncio.sleep(0)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _serve_until_cancelled(self, scope: Scope, receive: Receive, send: Send) -> None:
        with contextlib.suppress(asyncio.CancelledError):
            await self.serve(scope, receive, send)


def not_found() -> Response:
    return PlainTextResponse("Not Found", 404)
