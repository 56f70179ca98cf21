"""One HTTP/1.1 connection. llhttp, through httptools, parses the responses."""

import re
import sys
from collections import deque
from collections.abc import AsyncIterable, Callable, Sequence
from types import TracebackType
from typing import Self

import httptools

from phonedock_bridge.wire import faults
from phonedock_bridge.wire.dial import BUFFER_BYTES, Streams
from phonedock_bridge.wire.jsontext import Bytes

Headers = Sequence[tuple[bytes, bytes]]
Body = Bytes | AsyncIterable[bytes]

_CONTROL = re.compile(rb"[\x00-\x1f\x7f]")
_LONGEST_HEAD_BYTES = 128 << 10


class Incoming:
    """One response, as far as it has come. The `on_` methods are the parser's callbacks."""

    def __init__(self) -> None:
        self.status = 0  # until the head is complete
        self.headers: dict[bytes, bytes] = {}
        self.chunks: deque[bytes] = deque()
        self.is_complete = self.is_garbled = self.keeps_alive = False
        self._size = 0
        self._parser: httptools.HttpResponseParser | None = httptools.HttpResponseParser(self)
        # Hand-written servers end lines with LF alone, or give a length for a chunked body.
        self._parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True, lenient_chunked_length=True)

    @property
    def ends_with_connection(self) -> bool:
        return bool(self.status) and not {b"content-length", b"transfer-encoding"} & self.headers.keys()

    def feed(self, data: bytes) -> None:
        assert self._parser
        self._size += len(data)
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.is_garbled = True
        if not self.status and self._size > _LONGEST_HEAD_BYTES:
            self.is_garbled = True
        if self.is_complete:
            self._parser = None  # it refers back to this, which would leave both to the collector

    def on_message_begin(self) -> None:
        if self.is_complete:
            raise ValueError("a second response")
        self.headers.clear()

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.lower()] = value.strip()

    def on_headers_complete(self) -> None:
        assert self._parser
        if (status := self._parser.get_status_code()) >= 200:
            self.status, self.keeps_alive = status, self._parser.should_keep_alive()

    def on_body(self, chunk: bytes) -> None:
        self.chunks.append(chunk)

    def on_message_complete(self) -> None:
        self.is_complete = bool(self.status)


class Connection:
    def __init__(self, streams: Streams, url: str) -> None:
        self._reader, self._writer = streams
        self._url = url
        self._incoming: Incoming | None = None

    @property
    def peer(self) -> str:
        return str((self._writer.get_extra_info("peername") or ("",))[0])

    @property
    def is_open(self) -> bool:
        return not (self._reader.at_eof() or self._writer.is_closing())

    async def exchange(self, method: bytes, target: str, headers: Headers, body: Body) -> Incoming:
        """Sends a request, whose headers include its length, and reads the head of the response."""
        lines = [b"%s %s HTTP/1.1" % (method, target.encode()), *map(b": ".join, headers)]
        if _CONTROL.search(b"".join(lines)):
            raise faults.Unsent(
                "The request holds text that cannot go into an HTTP header.",
                "Check the token and the request's names for line breaks.",
            )
        if isinstance(body, bytes | bytearray):
            # No wait for the write: a phone may refuse a large body without reading it.
            self._writer.write(b"\r\n".join([*lines, b"", body]))
        else:
            self._writer.write(b"\r\n".join([*lines, b"", b""]))
            await self._stream(body)
        incoming = self._incoming = Incoming()
        while not incoming.status:
            await self._read(incoming)
        return incoming

    async def _stream(self, body: AsyncIterable[bytes]) -> None:
        async for chunk in body:
            self._writer.write(chunk)
            try:
                await self._writer.drain()
            except OSError:
                raise faults.connection_reset(self._url) from None

    async def next_chunk(self) -> Bytes:
        """More of the response's body, or nothing at its end."""
        incoming = self._incoming
        assert incoming
        while not (incoming.chunks or incoming.is_complete):
            await self._read(incoming)
        return incoming.chunks.popleft() if incoming.chunks else b""

    async def _read(self, incoming: Incoming) -> None:
        if incoming.is_garbled:
            raise faults.no_reply(self._url)
        try:
            received = await self._reader.read(2 * BUFFER_BYTES)
        except TimeoutError:
            raise faults.stopped_answering(self._url) from None
        except OSError:
            raise faults.connection_reset(self._url) from None
        if received:
            incoming.feed(received)
        elif incoming.ends_with_connection:
            incoming.is_complete = True
        else:
            raise faults.connection_reset(self._url)

    def recycle(self) -> bool:
        """Whether the last exchange left the connection fit for another."""
        last = self._incoming
        is_clean = last is not None and last.is_complete and last.keeps_alive and not last.is_garbled
        self._incoming = None
        return is_clean and self.is_open and not self._writer.transport.get_write_buffer_size()

    def close(self) -> None:
        self._writer.transport.abort()


class Response:
    """Use it in a `with` block, which gives the connection back."""

    def __init__(self, head: Incoming, connection: Connection, release: Callable[[Connection], None]) -> None:
        self.status = head.status
        self._headers = head.headers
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
