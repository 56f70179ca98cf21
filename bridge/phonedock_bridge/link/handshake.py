"""Opens a session: `initialize`, its result, and `notifications/initialized`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from phonedock_bridge.client import Client
from phonedock_bridge.link import refusals
from phonedock_bridge.link.courier import Courier
from phonedock_bridge.link.exchange import Exchange
from phonedock_bridge.link.session import Session
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import faults, jsontext
from phonedock_bridge.wire.message import Message

_RETRY_SECONDS = 0.5
_HANDSHAKE_SECONDS = 25.0


class HandshakeRefused(faults.Unsent):
    def __init__(self, reply: Message, url: str) -> None:
        super().__init__(
            "{url} refused to start a session: {reason}.",
            "Restart the MCP server on the phone.",
            code="handshake_refused",
            url=url,
            reason=str(jsontext.value(reply.error, "message"))[:200].rstrip("."),
        )
        self.reply = reply


@asynccontextmanager
async def bounded(url: str) -> AsyncIterator[None]:
    """Whatever becomes of a handshake, the request that waits for it has not been sent."""
    try:
        async with asyncio.timeout(_HANDSHAKE_SECONDS):
            yield
    except (TimeoutError, faults.Interrupted) as failure:
        cause = failure if isinstance(failure, Problem) else faults.stopped_answering(url)
        raise faults.Unsent(
            cause.cause,
            "Wake the phone, check that its MCP server is on, and try again.",
            code=cause.code,
            **cause.values,
        ) from None


async def initialize(courier: Courier, hello: Message, client: Client, attempts: int) -> Session:
    """A refused connection is tried `attempts` times, and one that was reset at least twice."""
    allowed, attempt = {"refused": attempts, "reset": max(attempts, 2)}, 1
    while True:
        exchange = Exchange(hello, (), client)
        try:
            outcome = await courier.ask(exchange)
            break
        except Problem as problem:
            if attempt >= allowed.get(problem.code, 1):
                raise
        attempt += 1
        await asyncio.sleep(_RETRY_SECONDS)
    reply = refusals.reply_in(outcome, hello, courier.gateway.url)
    if reply.error is not None:
        raise HandshakeRefused(reply, courier.gateway.url)
    return Session(exchange.session_id, reply)
