"""Reads what a phone sends, and hands each message to the request that waits for it or to the client."""

from contextlib import suppress
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.limits import MESSAGE_BYTES
from phonedock_bridge.link.exchange import Exchange, OpenExchanges
from phonedock_bridge.link.inquiries import Inquiries
from phonedock_bridge.wire import faults, jsontext
from phonedock_bridge.wire.http import Response
from phonedock_bridge.wire.jsontext import Bytes
from phonedock_bridge.wire.message import Message, from_phone
from phonedock_bridge.wire.sse import EventParser

_LARGE_BYTES = 128 << 10


class WholeBody:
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


def is_stream(response: Response) -> bool:
    return b"event-stream" in response.header(b"content-type").lower()


class Reader:
    def __init__(self, waiting: OpenExchanges) -> None:
        self.inquiries = Inquiries()
        self._waiting = waiting

    async def read(
        self, response: Response, parser: EventParser | WholeBody, client: Client, own: Exchange | None = None
    ) -> None:
        """Reads a response to its end. `own` is the request that it belongs to, if any."""
        has_turn = False
        try:
            with response:
                while chunk := await response.next_chunk():
                    self._waiting.heard_at = monotonic()
                    for text in parser.feed(chunk):
                        await self._deliver(text, client, own)
                    if has_turn and parser.buffered <= _LARGE_BYTES:
                        client.large_replies.release()
                        has_turn = False
                    elif not has_turn and parser.buffered > _LARGE_BYTES:
                        has_turn = await client.large_replies.acquire()
                        await client.drained()
            for text in parser.finish() if parser.buffered else ():
                await self._deliver(text, client, own)
        finally:
            if has_turn:
                client.large_replies.release()

    async def _deliver(self, text: Bytes, client: Client, own: Exchange | None) -> None:
        for message in from_phone(text):
            if message.method:
                if exchange := own or self._waiting.in_progress(message):
                    exchange.heard_at = monotonic()
                await client.push(self.inquiries.for_client(message))
            elif own and _answers(message, own.request):
                own.settle(message.with_id(own.request.id))
            elif exchange := self._waiting.by_key.get(message.key):
                exchange.settle(message.with_id(exchange.request.id))


def _answers(reply: Message, request: Message) -> bool:
    """True also where a server dropped the id, quoted it, or rounded it to a double."""
    if reply.key == request.key or reply.id is None or str(reply.key) == str(request.key):
        return True
    with suppress(TypeError, ValueError, OverflowError):
        return float(jsontext.value(request.id)) == float(jsontext.value(reply.id))
    return False
