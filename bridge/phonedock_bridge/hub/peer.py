"""The hub's end of one connection to its socket."""

import asyncio
import os
import socket
from collections import deque
from contextlib import suppress

from phonedock_bridge import __version__
from phonedock_bridge.client import Client
from phonedock_bridge.ipc import protocol
from phonedock_bridge.ipc.protocol import HEADER
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire.jsontext import Bytes, one_line
from phonedock_bridge.wire.message import Message

_JOIN_BYTES = 64 << 10
_SLICE_BYTES = 192 << 10


class Peer(Client):
    """Reading raises ConnectionError once the caller is gone or breaks the protocol."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._reader = reader
        self._writer = writer
        if connection := writer.get_extra_info("socket"):  # a named pipe has none
            with suppress(OSError):  # macOS starts with 8 kB
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * _SLICE_BYTES)
        self._outbox: deque[Bytes] = deque()
        self._flushing = Shared(Tasks(), self._flush)

    async def prove(self, key: bytes) -> None:
        ours = os.urandom(protocol.NONCE_BYTES)
        nonces = await self._read(protocol.NONCE_BYTES) + ours
        self._writer.write(ours + protocol.proof(key, b"hub", nonces))
        self.send(protocol.WELCOME, 0, __version__.encode())
        if await self._read(protocol.PROOF_BYTES) != protocol.proof(key, b"caller", nonces):
            raise ConnectionError("not this user")

    async def receive(self, limit: int) -> tuple[int, int, bytes]:
        kind, number, size = HEADER.unpack(await self._read(HEADER.size))
        if size > limit:
            raise ConnectionError("frame too large")
        return kind, number, await self._read(size)

    async def _read(self, size: int) -> bytes:
        try:
            return await self._reader.readexactly(size)
        except (EOFError, OSError):
            raise ConnectionError("the caller left") from None

    async def hung_up(self) -> None:
        """Discards whatever else the caller sends."""
        with suppress(OSError):
            while await self._reader.read(_JOIN_BYTES):
                pass

    def send(self, kind: int, number: int = 0, payload: Bytes = b"") -> None:
        if self._writer.is_closing():
            return
        if len(payload) < _JOIN_BYTES and not self._outbox:
            self._writer.write(protocol.frame(kind, number, payload))
        else:
            self._outbox += (HEADER.pack(kind, number, len(payload)), payload)
            self._flushing.start()

    async def _flush(self) -> None:
        """In slices, since the transport would copy whatever the socket does not take at once."""
        with suppress(OSError):
            while self._outbox:
                view = memoryview(self._outbox[0])
                for start in range(0, len(view), _SLICE_BYTES):
                    self._writer.write(view[start : start + _SLICE_BYTES])
                    await self._writer.drain()
                self._outbox.popleft()
        self._outbox.clear()

    def write(self, text: Bytes, settles: int = 0) -> None:
        self.send(protocol.LINE, settles, one_line(text))

    def keep_hello(self, hello: Message) -> None:
        if len(hello.raw) < protocol.OPENING_BYTES // 2:
            self.send(protocol.HELLO, 0, hello.raw)

    async def drained(self) -> None:
        while self._outbox:
            await self._flushing.result()
        if self._writer.transport.get_write_buffer_size():
            with suppress(OSError):
                await self._writer.drain()

    async def close(self) -> None:
        """Lets the caller read what was sent, for a moment: closing on unread input would lose it."""
        try:
            async with asyncio.timeout(1):
                await self.hung_up()
        except TimeoutError:
            pass
        finally:
            self._writer.transport.abort()
