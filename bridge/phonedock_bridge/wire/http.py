"""One HTTP/1.1 connection. h11 does the protocol; this moves its bytes."""

import sys
from collections.abc import AsyncIterable, Callable, Sequence
from types import TracebackType
from typing import Self

import h11

from phonedock_bridge.wire import faults
from phonedock_bridge.wire.dial import BUFFER_BYTES, Streams
from phonedock_bridge.wire.jsontext import Bytes

Headers = Sequence[tuple[bytes, bytes]]
Body = Bytes | AsyncIterable[bytes]


class Connection:
    def __init__(self, streams: Streams, url: str) -> None:
        self._reader, self._writer = streams
        self._url = url
        self._http = h11.Connection(h11.CLIENT)

    @property
    def peer(self) -> str:
        return str((self._writer.get_extra_info("peername") or ("",))[0])

    @property
    def is_open(self) -> bool:
        return not (self._reader.at_eof() or self._writer.is_closing())

    async def exchange(self, method: bytes, target: str, headers: Headers, body: Body) -> h11.Response:
        """Sends a request, whose headers include its length, and reads the head of the response."""
        try:
            head = self._http.send(h11.Request(method=method, target=target, headers=list(headers)))
        except h11.LocalProtocolError:
            # h11's own message quotes the header, which may be the token.
            raise faults.Unsent(
                "The request holds text that cannot go into an HTTP header.",
                "Check the token and the request's names for line breaks.",
            ) from None
        if isinstance(body, bytes | bytearray):
            # No wait for the write: a phone may refuse a large body without reading it.
            self._writer.write(head + self._http.send(h11.Data(data=bytes(body))))
        else:
            self._writer.write(head)
            await self._stream(body)
        while isinstance(event := await self._next_event(), h11.InformationalResponse):
            pass
        if not isinstance(event, h11.Response):
            raise faults.connection_reset(self._url)
        return event

    async def _stream(self, body: AsyncIterable[bytes]) -> None:
        async for chunk in body:
            self._writer.write(self._http.send(h11.Data(data=chunk)))
            try:
                await self._writer.drain()
            except OSError:
                raise faults.connection_reset(self._url) from None

    async def next_chunk(self) -> Bytes:
        """More of the response's body, or nothing at its end."""
        if self._http.their_state is not h11.SEND_BODY:
            return b""
        event = await self._next_event()
        return event.data if isinstance(event, h11.Data) else b""

    async def _next_event(self) -> object:
        received = b"?"
        try:
            while (event := self._http.next_event()) is h11.NEED_DATA:
                received = await self._reader.read(2 * BUFFER_BYTES)
                self._http.receive_data(received)
        except TimeoutError:
            raise faults.stopped_answering(self._url) from None
        except OSError:
            raise faults.connection_reset(self._url) from None
        except h11.RemoteProtocolError:
            raise (faults.no_reply if received else faults.connection_reset)(self._url) from None
        return event

    def recycle(self) -> bool:
        """Readies the connection for another request, if the last one left it fit for that."""
        if self._http.their_state is not h11.DONE or self._writer.transport.get_write_buffer_size():
            return False
        try:
            self._http.send(h11.EndOfMessage())
            self._http.start_next_cycle()
        except h11.LocalProtocolError:
            return False
        return self.is_open and not self._http.trailing_data[0]

    def close(self) -> None:
        self._writer.transport.abort()


class Response:
    """Use it in a `with` block, which gives the connection back."""

    def __init__(
        self, head: h11.Response, connection: Connection, release: Callable[[Connection], None]
    ) -> None:
        self.status = head.status_code
        self._headers = dict(head.headers)
        self._connection = connection
        self._release = release
        self.next_chunk = connection.next_chunk

    def header(self, name: bytes) -> bytes:
        """By its lower-case name; empty when absent."""
        return self._headers.get(name, b"")

    async def read(self, limit: int = 64 << 10) -> bytes:
        """A small body, such as a refusal's. Reading stops soon after `limit`."""
        body = bytearray()
        while len(body) < limit and (chunk := await self.next_chunk()):
            body += chunk
        return bytes(body)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._release(self._connection)


def raise_open_file_limit() -> None:
    """Each call in flight is a socket, and macOS starts programs with room for only 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
        if soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
