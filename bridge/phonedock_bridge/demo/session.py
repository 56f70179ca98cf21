"""One MCP session: the SDK's server behind event streams that are framed as the phones frame them.

The SDK's own HTTP transport differs from the phones where a bridge must be tested: it sends heartbeats,
refuses batches and a second GET, answers cancelled requests, and never ends a replay.
"""

import asyncio
import math
import uuid
from collections import deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import anyio
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.runner import serve_loop
from mcp.shared.message import ServerMessageMetadata, SessionMessage
from mcp_types import (
    JSONRPCError,
    JSONRPCMessage,
    JSONRPCNotification,
    JSONRPCRequest,
    JSONRPCResponse,
    RequestId,
)
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from phonedock_bridge.demo.wire import PROTOCOL_HEADER, SESSION_HEADER, Body

_KEPT_EVENTS, _KEPT_BYTES, _KNOWN_IDS = 512, 4 << 20, 4096
_PRIMED_SINCE = "2025-11-25"


@dataclass(eq=False)
class _Stream:
    """The events of one POST or of the GET. It outlives the connection that reads it."""

    unanswered: float
    reader: asyncio.Queue[bytes | None] = field(default_factory=asyncio.Queue)


class Session:
    """With `event_ids`, the phone's counter, a dropped stream can be resumed."""

    def __init__(self, server: Server[Any], client: str = "", event_ids: Iterator[int] | None = None) -> None:
        self.id = str(uuid.uuid4())
        self.client = client
        self.in_flight: dict[RequestId, _Stream] = {}
        self._event_ids = event_ids
        self._notices = _Stream(math.inf)
        self._readers: set[asyncio.Queue[bytes | None]] = set()
        self._stream_of: dict[int, _Stream] = {}
        self._kept: deque[tuple[int, _Stream, bytes]] = deque()
        self._kept_bytes = 0
        self._inbox, received = anyio.create_memory_object_stream[SessionMessage | Exception](math.inf)
        self._task = asyncio.create_task(self._serve(server, received))

    def post(self, request: Request, body: Body) -> Response:
        stream = _Stream(len(body.requests))
        response = self._read(stream) if body.requests else Response(status_code=202)
        if body.requests and self._event_ids:
            stream.reader.put_nowait(b":\n\n")
            asked = (body.initialize.params or {}).get("protocolVersion") if body.initialize else None
            if str(asked or request.headers.get(PROTOCOL_HEADER, "")) >= _PRIMED_SINCE:
                self._emit(stream, b"retry: 1000\ndata: \n\n")
        for message in body.messages:
            metadata = None
            if isinstance(message, JSONRPCRequest):
                self.in_flight[message.id] = stream
                metadata = ServerMessageMetadata(on_request_unanswered=partial(self._cancelled, message.id))
            self._inbox.send_nowait(SessionMessage(message, metadata))
        return response

    def listen(self) -> Response:
        """The notification stream. It replaces the one before."""
        response = self._read(self._notices)
        self._notices.reader.put_nowait(b":\n\n")
        return response

    def resume(self, last_event_id: str) -> Response | None:
        """The rest of the stream that this event belongs to, or None if the event is unknown."""
        last = int(last_event_id) if last_event_id.isdecimal() and len(last_event_id) < 20 else -1
        if not (stream := self._stream_of.get(last)):
            return None
        response = self._read(stream)
        for event_id, owner, event in self._kept:
            if owner is stream and event_id > last:
                stream.reader.put_nowait(event)
        if not stream.unanswered:
            stream.reader.put_nowait(None)
        return response

    def announce_tools(self) -> None:
        self._route(JSONRPCNotification(jsonrpc="2.0", method="notifications/tools/list_changed"), None)

    def close(self) -> None:
        self._task.cancel()
        for reader in self._readers:
            reader.put_nowait(None)
        self.in_flight.clear()

    async def _serve(self, server: Server[Any], received: Any) -> None:
        outbox, sent = anyio.create_memory_object_stream[SessionMessage](math.inf)
        options = server.create_initialization_options(NotificationOptions(tools_changed=True))
        with self._inbox, received, outbox, sent:
            async with anyio.create_task_group() as tasks:
                serve = partial(serve_loop, lifespan_state=None, session_id=self.id, init_options=options)
                tasks.start_soon(serve, server, received, outbox)
                async for item in sent:
                    self._route(item.message, getattr(item.metadata, "related_request_id", None))

    async def _cancelled(self, request_id: RequestId) -> None:
        # The stream stays open with no response, as the phones seem to leave it.
        self.in_flight.pop(request_id, None)

    def _route(self, message: JSONRPCMessage, related: RequestId | None) -> None:
        if isinstance(message, JSONRPCResponse | JSONRPCError):
            stream = None if message.id is None else self.in_flight.pop(message.id, None)
            if stream:
                stream.unanswered -= 1
        else:
            stream = self._notices if related is None else self.in_flight.get(related)
        if stream:
            data = message.model_dump_json(by_alias=True, exclude_unset=True).encode()
            self._emit(stream, b"event: message\ndata: %b\n\n" % data)

    def _emit(self, stream: _Stream, event: bytes) -> None:
        if self._event_ids:
            event_id = next(self._event_ids)
            event = b"id: %d\n%b" % (event_id, event)
            self._keep(event_id, stream, event)
        if stream.reader in self._readers:
            stream.reader.put_nowait(event)
            if not stream.unanswered:
                stream.reader.put_nowait(None)

    def _keep(self, event_id: int, stream: _Stream, event: bytes) -> None:
        self._stream_of[event_id] = stream
        if len(self._stream_of) > _KNOWN_IDS:
            del self._stream_of[next(iter(self._stream_of))]
        if len(event) <= _KEPT_BYTES:
            self._kept.append((event_id, stream, event))
            self._kept_bytes += len(event)
        while len(self._kept) > _KEPT_EVENTS or self._kept_bytes > _KEPT_BYTES:
            self._kept_bytes -= len(self._kept.popleft()[2])

    def _read(self, stream: _Stream) -> Response:
        stream.reader.put_nowait(None)
        stream.reader = reader = asyncio.Queue[bytes | None]()
        self._readers.add(reader)

        async def events() -> AsyncIterator[bytes]:
            try:
                while (event := await reader.get()) is not None:
                    yield event
            finally:
                self._readers.discard(reader)

        headers = {"content-type": "text/event-stream", "cache-control": "no-store", SESSION_HEADER: self.id}
        return StreamingResponse(events(), headers=headers)
