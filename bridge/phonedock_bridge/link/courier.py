"""Carries messages to a phone and brings back what it sends, whatever the session."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.limits import MESSAGE_BYTES
from phonedock_bridge.link import refusals
from phonedock_bridge.link.exchange import Exchange, OpenExchanges
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Tasks
from phonedock_bridge.wire import faults, jsontext
from phonedock_bridge.wire.endpoint import POST_HEADERS, Gateway
from phonedock_bridge.wire.http import Headers, Response
from phonedock_bridge.wire.jsontext import Bytes
from phonedock_bridge.wire.message import Message, from_phone
from phonedock_bridge.wire.sse import EventParser

Check = Callable[[], None]

_RATE_LIMIT_SECONDS = 30.0
_ACKNOWLEDGE_SECONDS = 20.0
_LINGER_SECONDS = 1.0
_FRUITLESS_RESUMES = 4
_RESUME_SECONDS = 0.25
_LARGE_BYTES = 128 << 10


class _WholeBody:
    """A JSON body, behind the interface of the event parser."""

    def __init__(self) -> None:
        self._body = bytearray()

    @property
    def buffered(self) -> int:
        return len(self._body)

    def feed(self, chunk: Bytes) -> list[bytearray]:
        self._body += chunk
        if len(self._body) > MESSAGE_BYTES:
            raise faults.reply_too_large()
        return []

    def finish(self) -> list[bytearray]:
        return [self._body]


class Courier:
    def __init__(self, gateway: Gateway, tasks: Tasks, silence_seconds: float) -> None:
        self.listening = False  # whether the notification stream is open
        self._gateway = gateway
        self._tasks = tasks
        self._open = OpenExchanges(gateway, tasks, silence_seconds)

    async def ask(self, exchange: Exchange, *, in_session: bool, check: Check | None = None) -> Message:
        """The reply, from whichever stream brings it. `check` may refuse just before each POST."""
        self._open.add(exchange)
        carrying = asyncio.create_task(self._carry(exchange, in_session, check))
        try:
            reply = await exchange.reply
        except BaseException:
            carrying.cancel()
            raise
        finally:
            self._open.remove(exchange)
        if not carrying.done():
            # Reading to the stream's end keeps the connection, but not every server ends it.
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, carrying.cancel)
        if in_session and reply.error is not None:
            refusals.check_session(reply, self._gateway.url)
        return reply

    async def tell(self, message: Message, headers: Headers, *, in_session: bool) -> None:
        """Posts a notification or a response. What the phone says to it is of no use to the client."""
        exchange = Exchange(message, headers, Client())
        try:
            async with asyncio.timeout(_ACKNOWLEDGE_SECONDS):
                if response := await self._post(exchange, in_session, None):
                    with response, suppress(TimeoutError):
                        async with asyncio.timeout(_LINGER_SECONDS):
                            await response.read()
        except TimeoutError:
            raise faults.stopped_answering(self._gateway.url) from None

    async def _carry(self, exchange: Exchange, in_session: bool, check: Check | None) -> None:
        try:
            if response := await self._post(exchange, in_session, check):
                await self._receive(response, exchange)
        except Exception as error:
            exchange.settle(error)

    async def _post(self, exchange: Exchange, in_session: bool, check: Check | None) -> Response | None:
        """A successful response, or None once the phone's own error has settled the exchange."""
        request, headers = exchange.request, [*POST_HEADERS, *exchange.headers]
        while True:
            if check:
                check()
            exchange.sent = True
            response = await self._gateway.send(b"POST", headers, request.raw)
            self._open.heard_at = monotonic()
            if response.status < 300:
                exchange.session_id = response.header(b"mcp-session-id")
                return response
            exchange.sent, body = False, b""
            with response, suppress(faults.Interrupted, TimeoutError):
                async with asyncio.timeout(_LINGER_SECONDS):
                    body = await response.read()
            wait = refusals.retry_seconds(response, body)
            if response.status != 429 or monotonic() + wait > exchange.started_at + _RATE_LIMIT_SECONDS:
                url = self._gateway.url
                exchange.settle(refusals.explain(response, body, request, url, in_session=in_session))
                return None
            await asyncio.sleep(wait)

    async def _receive(self, response: Response, exchange: Exchange) -> None:
        events = EventParser()
        streamed = b"event-stream" in response.header(b"content-type").lower()
        failure = faults.connection_reset if streamed else faults.no_reply
        try:
            await self.read(response, events if streamed else _WholeBody(), exchange.client, exchange)
        except faults.Interrupted as broken:
            if broken.code == "too_large" or not events.last_id:
                raise
        if exchange.reply.done():
            return
        if events.last_id and not exchange.request.modern_version:
            await self._resume(exchange, events)
        elif response.status == 202 and self.listening:
            await asyncio.sleep(_ACKNOWLEDGE_SECONDS)  # a few servers reply on the notification stream
        raise failure(self._gateway.url)

    async def _resume(self, exchange: Exchange, events: EventParser) -> None:
        headers = exchange.headers or [(b"Mcp-Session-Id", exchange.session_id)]
        fruitless = 0
        while not exchange.reply.done() and fruitless < _FRUITLESS_RESUMES:
            await asyncio.sleep(max(events.retry_seconds or 0, _RESUME_SECONDS * fruitless))
            seen, began = events.last_id, monotonic()
            try:
                response = await self.open_stream(headers, events)
                if response.status == 200:
                    await self.read(response, events, exchange.client, exchange)
                else:
                    with response:
                        if response.status not in (409, 429, 503):
                            return
            except faults.Unsent:
                began = monotonic()
            except Problem as problem:
                if problem.code == "too_large":
                    raise
            held_open = monotonic() - began > _LINGER_SECONDS
            fruitless = 0 if events.last_id != seen or held_open else fruitless + 1

    async def open_stream(self, headers: Headers, events: EventParser) -> Response:
        events.reconnect()
        resumption = [(b"Last-Event-ID", events.last_id)] if events.last_id else []
        return await self._gateway.send(b"GET", [(b"Accept", b"text/event-stream"), *headers, *resumption])

    async def read(
        self,
        response: Response,
        parser: EventParser | _WholeBody,
        client: Client,
        exchange: Exchange | None = None,
    ) -> None:
        """Delivers each message of a response, to the exchange that waits for it or to the client."""
        has_turn = False
        try:
            with response:
                while chunk := await response.next_chunk():
                    self._open.heard_at = monotonic()
                    for text in parser.feed(chunk):
                        await self._deliver(text, client, exchange)
                    if has_turn and parser.buffered <= _LARGE_BYTES:
                        client.large_replies.release()
                        has_turn = False
                    elif not has_turn and parser.buffered > _LARGE_BYTES:
                        has_turn = await client.large_replies.acquire()
                        await client.drained()
            for text in parser.finish() if parser.buffered else ():
                await self._deliver(text, client, exchange)
        finally:
            if has_turn:
                client.large_replies.release()

    async def _deliver(self, text: Bytes, client: Client, exchange: Exchange | None) -> None:
        for message in from_phone(text):
            if message.method:
                self._note_progress(message, exchange)
                await client.push(message)
            elif waiting := self._open.by_key.get(message.key):
                waiting.settle(message.with_id(waiting.request.id))
            elif exchange and _is_mangled_id(message, exchange.request):
                exchange.settle(message.with_id(exchange.request.id))

    def _note_progress(self, message: Message, exchange: Exchange | None) -> None:
        if exchange:
            exchange.heard_at = monotonic()
        elif (token := message.param("progressToken")) is not None:
            for other in self._open.by_key.values():
                if other.request.param("_meta", "progressToken") == token:
                    other.heard_at = monotonic()


def _is_mangled_id(reply: Message, request: Message) -> bool:
    """Whether a server dropped the id, quoted it, or rounded it to a double."""
    if reply.id is None or reply.id.strip(b'"') == (request.id or b"").strip(b'"'):
        return True
    ours, theirs = jsontext.value(request.id), jsontext.value(reply.id)
    with suppress(TypeError, ValueError, OverflowError):
        return float(ours) == float(theirs)
    return False
