"""A small HTTP listener for one page: one request a connection, each bounded in size and time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import h11

from phonedock_bridge.handoff.page import HEADERS
from phonedock_bridge.tasks import Tasks

LARGEST_BODY = 32 << 10

_REQUEST_SECONDS = 10.0
_MOST_CONNECTIONS = 8  # of one sender, so that nobody crowds the phone out
_MOST_IN_ALL = 128


class Request(NamedTuple):
    method: bytes
    path: bytes
    body: bytes | None  # None when it is too large
    sender: str


Respond = Callable[[Request], Awaitable[tuple[int, str]]]


@asynccontextmanager
async def listening(host: str, respond: Respond) -> AsyncIterator[int]:
    """Gives the port. When the block ends, so does every connection."""
    tasks = Tasks()
    open_by: Counter[str] = Counter()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        sender = (writer.get_extra_info("peername") or ("",))[0]
        if open_by[sender] >= _MOST_CONNECTIONS or open_by.total() >= _MOST_IN_ALL:
            writer.transport.abort()
            return

        def finished(_: object) -> None:
            open_by[sender] -= 1
            writer.transport.abort()

        open_by[sender] += 1
        tasks.start(_serve(reader, writer, sender, respond)).add_done_callback(finished)

    server = await asyncio.start_server(accept, host, 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        tasks.cancel()


async def _serve(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, sender: str, respond: Respond
) -> None:
    http = h11.Connection(h11.SERVER)

    async def next_event() -> object:
        while (event := http.next_event()) is h11.NEED_DATA:
            http.receive_data(await reader.read(LARGEST_BODY))
        return event

    with suppress(OSError, h11.ProtocolError):
        async with asyncio.timeout(_REQUEST_SECONDS):
            if not isinstance(head := await next_event(), h11.Request):
                return
            body = bytearray()
            while len(body) <= LARGEST_BODY and isinstance(event := await next_event(), h11.Data):
                body += event.data
            within_limit = bytes(body) if len(body) <= LARGEST_BODY else None
            status, html = await respond(
                Request(head.method, head.target.partition(b"?")[0], within_limit, sender)
            )
            content = html.encode()
            headers = [*HEADERS, ("Content-Length", str(len(content))), ("Connection", "close")]
            reply = http.send(h11.Response(status_code=status, headers=headers))
            writer.write(reply if head.method == b"HEAD" else reply + content)
            # Closing on unread input would reset the connection, and the reply would be lost.
            while await reader.read(LARGEST_BODY):
                pass
