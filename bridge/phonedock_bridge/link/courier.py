"""Carries messages to a phone and brings back what it sends, whatever the session."""

import asyncio
from contextlib import suppress
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.link import streams
from phonedock_bridge.link.exchange import Exchange, OpenExchanges
from phonedock_bridge.link.refusals import Outcome, Refusal
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Tasks
from phonedock_bridge.wire import faults
from phonedock_bridge.wire.endpoint import POST_HEADERS, Check, Gateway, no_check
from phonedock_bridge.wire.http import Headers, Response
from phonedock_bridge.wire.message import CANCELLED, INITIALIZED, LISTS, Message, own_id
from phonedock_bridge.wire.sse import EventParser

# The empty method is a response's.
_HARMLESS_TO_REPEAT = (*LISTS, "ping", "server/discover", INITIALIZED, CANCELLED, "")
_RATE_LIMIT_SECONDS = 30.0
_ACKNOWLEDGE_SECONDS = 20.0
_LINGER_SECONDS = 1.0
_FRUITLESS_RESUMES = 4
_RESUME_SECONDS = 0.05


class Courier:
    def __init__(self, gateway: Gateway, tasks: Tasks, silence_seconds: float) -> None:
        self.gateway = gateway
        self._waiting = OpenExchanges(gateway, tasks, silence_seconds)
        self.reader = streams.Reader(self._waiting)
        self.listening = False  # whether there is, or is about to be, a notification stream

    async def ask(self, exchange: Exchange, check: Check = no_check) -> Outcome:
        """The reply, from whichever stream brings it. `check` may refuse just before each POST."""
        try:
            return await self._ask_once(exchange, check)
        except faults.Interrupted as problem:
            if not _may_repeat(exchange.request, problem):
                raise
        # Under another id, since the phone may still hold the first.
        again = Exchange(exchange.request.with_id(own_id()), exchange.headers, exchange.client)
        outcome = await self._ask_once(again, check)
        return outcome.with_id(exchange.request.id) if isinstance(outcome, Message) else outcome

    async def tell(self, message: Message, headers: Headers) -> Refusal | None:
        """Posts a notification or a response. What the phone says to it is of no use to the client."""
        try:
            return await self._tell_once(message, headers)
        except faults.Interrupted as problem:
            if not _may_repeat(message, problem):
                raise
        return await self._tell_once(message, headers)

    async def open_stream(self, headers: Headers, events: EventParser) -> Response:
        events.reconnect()
        resumption = [(b"Last-Event-ID", events.last_id)] if events.last_id else []
        return await self.gateway.send(b"GET", [(b"Accept", b"text/event-stream"), *headers, *resumption])

    async def _ask_once(self, exchange: Exchange, check: Check) -> Outcome:
        self._waiting.add(exchange)
        carrying = asyncio.create_task(self._carry(exchange, check))
        try:
            outcome = await exchange.outcome
        except BaseException:
            carrying.cancel()
            raise
        finally:
            self._waiting.remove(exchange)
        if not carrying.done():
            # Reading to the stream's end keeps the connection, but not every server ends it.
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, carrying.cancel)
        return outcome

    async def _tell_once(self, message: Message, headers: Headers) -> Refusal | None:
        try:
            async with asyncio.timeout(_ACKNOWLEDGE_SECONDS):
                response = await self._post(Exchange(message, headers, Client()), no_check)
        except TimeoutError:
            raise faults.stopped_answering(self.gateway.url) from None
        if isinstance(response, Refusal):
            return response
        await _short_body(response)
        return None

    async def _carry(self, exchange: Exchange, check: Check) -> None:
        try:
            response = await self._post(exchange, check)
            if isinstance(response, Refusal):
                exchange.settle(response)
            else:
                await self._receive(response, exchange)
        except Exception as error:
            exchange.settle(error)

    async def _post(self, exchange: Exchange, check: Check) -> Response | Refusal:
        """Waits out 429s, within a bound."""
        headers = [*POST_HEADERS, *exchange.headers]
        while True:
            exchange.sent = True
            response = await self.gateway.send(b"POST", headers, exchange.request.raw, check=check)
            self._waiting.heard_at = monotonic()
            if response.status < 300:
                exchange.session_id = response.header(b"mcp-session-id")
                return response
            exchange.sent = False
            hints = response.header(b"location"), response.header(b"retry-after")
            refusal = Refusal(response.status, await _short_body(response), *hints)
            time_left = exchange.started_at + _RATE_LIMIT_SECONDS - monotonic()
            if refusal.status != 429 or refusal.retry_seconds > time_left:
                return refusal
            await asyncio.sleep(refusal.retry_seconds)

    async def _receive(self, response: Response, exchange: Exchange) -> None:
        events, streamed = EventParser(), streams.is_stream(response)
        parser = events if streamed else streams.WholeBody()
        try:
            await self.reader.read(response, parser, exchange.client, exchange)
        except faults.Interrupted as broken:
            if broken.code == "too_large" or not events.last_id:
                raise
        if exchange.outcome.done():
            return
        if events.last_id and not exchange.request.modern_version:
            await self._resume(exchange, events)
        elif response.status == 202 and self.listening:
            await asyncio.sleep(_ACKNOWLEDGE_SECONDS)  # a few servers reply on the notification stream
        raise (faults.connection_reset if streamed else faults.no_reply)(self.gateway.url)

    async def _resume(self, exchange: Exchange, events: EventParser) -> None:
        """Returns once there is a reply, or no hope of one."""
        opening = [(b"Mcp-Session-Id", exchange.session_id)] if exchange.session_id else []
        headers, fruitless = exchange.headers or opening, 0
        while not exchange.outcome.done() and fruitless < _FRUITLESS_RESUMES:
            await asyncio.sleep(max(events.retry_seconds or 0, _RESUME_SECONDS * 3**fruitless))
            seen, began = events.last_id, monotonic()
            try:
                response = await self.open_stream(headers, events)
                if response.status == 200:
                    await self.reader.read(response, events, exchange.client, exchange)
                else:
                    with response:
                        if response.status not in (409, 429, 503):
                            return
            except faults.Unsent as problem:
                # The call lives on in a phone that is out of reach. The watch ends the wait for it.
                out_of_reach = problem.code == "unreachable"
                fruitless = _FRUITLESS_RESUMES - 1 if out_of_reach else fruitless + 1
                continue
            except Problem as problem:
                if problem.code == "too_large":
                    raise
            held_open = monotonic() - began > _LINGER_SECONDS
            fruitless = 0 if events.last_id != seen or held_open else fruitless + 1


def _may_repeat(message: Message, problem: Problem) -> bool:
    return problem.code == "reset" and message.method in _HARMLESS_TO_REPEAT


async def _short_body(response: Response) -> bytes:
    """The body of a refusal or an acknowledgement, where it comes promptly."""
    with response, suppress(faults.Interrupted, TimeoutError):
        if response.status >= 300 or not streams.is_stream(response):
            async with asyncio.timeout(_LINGER_SECONDS):
                return await response.read()
    return b""
