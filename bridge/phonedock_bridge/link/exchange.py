"""The requests in flight on one link, and the watch that ends them when the phone goes quiet."""

import asyncio
from collections.abc import Hashable
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.link.refusals import Outcome
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire import faults
from phonedock_bridge.wire.endpoint import Gateway
from phonedock_bridge.wire.http import Headers
from phonedock_bridge.wire.message import Message

ENDLESS_METHOD = "subscriptions/listen"

# Quiet, then two probes at most, make under 30 s.
_QUIET_SECONDS = 8.0
_PROBE_SECONDS = 8.0
_FAILED_PROBES = 2
_TICK_SECONDS = 1.0
_LONGEST_CALL_IN_SILENCES = 48


class Exchange:
    """One request, from its first POST to its reply."""

    __slots__ = ("client", "headers", "heard_at", "outcome", "request", "sent", "session_id", "started_at")

    def __init__(self, request: Message, headers: Headers, client: Client) -> None:
        self.request = request
        self.headers = headers
        self.client = client
        self.outcome: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self.sent = False
        self.session_id = b""  # as the response names it
        self.started_at = self.heard_at = monotonic()

    def settle(self, outcome: Outcome | Exception) -> None:
        if self.outcome.done():
            return
        if isinstance(outcome, Exception):
            self.outcome.set_exception(outcome)
        else:
            self.outcome.set_result(outcome)


class OpenExchanges:
    """A silent call and a dead phone look alike, so silence is answered with a tokenless probe.

    TCP keep-alive is not enough: it ends at adb, and the kernel answers it for a frozen app.
    """

    def __init__(self, gateway: Gateway, tasks: Tasks, silence_seconds: float) -> None:
        self.by_key: dict[Hashable, Exchange] = {}
        self.heard_at = monotonic()
        self._gateway = gateway
        self._silence_seconds = silence_seconds
        self._watch = Shared(tasks, self._watch_while_open)

    def add(self, exchange: Exchange) -> None:
        if not self.by_key:
            self.heard_at = monotonic()
        self.by_key[exchange.request.key] = exchange
        self._watch.start()

    def remove(self, exchange: Exchange) -> None:
        if self.by_key.get(exchange.request.key) is exchange:
            del self.by_key[exchange.request.key]

    def in_progress(self, notice: Message) -> Exchange | None:
        """The exchange whose progress a notification reports."""
        if (token := notice.param("progressToken")) is None:
            return None
        exchanges = self.by_key.values()
        return next((one for one in exchanges if one.request.param("_meta", "progressToken") == token), None)

    async def _watch_while_open(self) -> None:
        failures = 0
        while self.by_key:
            await asyncio.sleep(min(_TICK_SECONDS, self._silence_seconds / 4))
            self._end_overdue()
            quiet = self.by_key and monotonic() - self.heard_at > _QUIET_SECONDS
            failures = failures + 1 if quiet and not await self._answers() else 0
            if failures >= _FAILED_PROBES:
                for exchange in self.by_key.values():
                    exchange.settle(faults.stopped_answering(self._gateway.url))

    async def _answers(self) -> bool:
        began = monotonic()
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._gateway.probe()
        except (Problem, TimeoutError):
            return self.heard_at > began
        self.heard_at = monotonic()
        return True

    def _end_overdue(self) -> None:
        now, limit = monotonic(), self._silence_seconds
        for exchange in self.by_key.values():
            too_long = now - exchange.started_at > limit * _LONGEST_CALL_IN_SILENCES
            if (too_long or now - exchange.heard_at > limit) and exchange.request.method != ENDLESS_METHOD:
                exchange.settle(
                    faults.Interrupted(
                        "The request to {url} timed out after {seconds} s and was cancelled.",
                        "It may have run, so check the phone before repeating it.",
                        code="timeout",
                        url=self._gateway.url,
                        seconds=round(now - exchange.started_at),
                    )
                )
