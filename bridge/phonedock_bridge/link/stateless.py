"""Requests of revision 2026-07-28 and later, which have no session."""

import asyncio
from contextlib import suppress

from phonedock_bridge.client import Client
from phonedock_bridge.link import refusals
from phonedock_bridge.link.courier import Courier
from phonedock_bridge.link.exchange import Exchange
from phonedock_bridge.link.modern import ModernHeaders
from phonedock_bridge.link.paging import list_tools
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Check, no_check
from phonedock_bridge.wire.message import Message

_HEADER_MISMATCH = -32020
_MODERN_ERRORS = (_HEADER_MISMATCH, -32021, -32022)
_DISCOVER_SECONDS = 2.5  # some clients give up on the probe after 3 s


class Stateless:
    """Cancelling a request closes its connection, which is how this revision cancels."""

    def __init__(self, courier: Courier) -> None:
        self._courier = courier
        self._headers = ModernHeaders()

    async def discover(self, probe: Message, version: str, client: Client) -> Message | None:
        """The phone's answer, if it is a modern one."""
        with suppress(Problem, TimeoutError):
            async with asyncio.timeout(_DISCOVER_SECONDS):
                reply = await self.request(probe, version, client, no_check)
            if reply.result("supportedVersions") or reply.error_code in _MODERN_ERRORS:
                return reply
        return None

    async def request(self, request: Message, version: str, client: Client, check: Check) -> Message:
        async def ask(message: Message) -> Message:
            exchange = Exchange(message, self._headers.of(message, version), client)
            outcome = await self._courier.ask(exchange, check)
            reply = refusals.reply_in(outcome, message, self._courier.gateway.url)
            return self._headers.learn(reply) if message.method == "tools/list" else reply

        reply = await ask(request)
        if reply.error_code != _HEADER_MISMATCH or request.method != "tools/call":
            return reply
        sent_with = self._headers.of(request, version)
        meta = jsontext.find(request.raw, "params", "_meta") or b"{}"
        with suppress(Problem):
            await list_tools(ask, jsontext.as_object({"_meta": meta}))
        return reply if self._headers.of(request, version) == sent_with else await ask(request)

    async def notify(self, message: Message, version: str) -> None:
        await self._courier.tell(message, self._headers.of(message, version))
