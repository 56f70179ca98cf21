"""One open session, on which the calls of several clients are kept apart."""

import asyncio
import math
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.link.link import Link
from phonedock_bridge.link.session import Session
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Tasks
from phonedock_bridge.wire import faults, jsontext
from phonedock_bridge.wire.endpoint import Check, Gateway, no_check
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.message import METHOD_NOT_FOUND, Message

SESSION_LOST = "session_lost"
PROGRESS = "notifications/progress"
TOKEN_PATH = ("params", "_meta", "progressToken")

_OWN_CALL_SECONDS = 20.0
_HEARTBEAT_SECONDS = 10.0  # many AI apps give up on a call that shows no progress for a minute
_HEARTBEAT_STEP = 0.001
_LAST_REPLIES_SECONDS = 5.0
_MOST_SECONDS = 1e9


class Call(Client):
    """One request of one client, and what the phone sends on the way."""

    def __init__(self, request: Message, client: Client, silence_seconds: float) -> None:
        self.request = request
        self.large_replies = client.large_replies
        self.token = jsontext.find(request.raw, *TOKEN_PATH)
        self._client = client
        self._silence_seconds = min(silence_seconds, _MOST_SECONDS)
        self._progress = -_HEARTBEAT_STEP
        self._deadline: asyncio.Timeout | None = None
        self._heartbeat: asyncio.TimerHandle | None = None
        self._reason: Problem | None = None
        self._to_line: Callable[[Message], None] = lambda _: None

    def stop(self, reason: Problem) -> None:
        """Cancels the request at the phone, and fails it with this reason."""
        self._reason = reason
        self._extend(0)

    async def drained(self) -> None:
        await self._client.drained()

    async def push(self, message: Message) -> None:
        self._extend(self._silence_seconds)
        if message.method == "notifications/message":
            self._client.write(message.raw)
        else:
            self._to_line(message)
        await self._client.drained()

    def report(self, progress: Message) -> None:
        self._extend(self._silence_seconds)
        done = progress.param("progress")
        if self.token is not None and isinstance(done, int | float) and self._progress < done < 1e15:
            self._progress = done
            self._client.write(progress.replacing(("params", "progressToken"), self.token).raw)
            self._beat_later()

    async def run(
        self, send: Callable[[], Awaitable[Message]], to_line: Callable[[Message], None]
    ) -> Message:
        began, self._to_line = monotonic(), to_line
        self._beat_later()
        try:
            async with asyncio.timeout(self._silence_seconds) as self._deadline:
                return await send()
        except TimeoutError:
            raise self._reason or Interrupted(
                "The request timed out after {seconds} s and was cancelled.",
                "It may have run, so check the server before repeating it.",
                code="timeout",
                seconds=round(monotonic() - began),
            ) from None
        finally:
            self._deadline = None
            if self._heartbeat:
                self._heartbeat.cancel()

    def _extend(self, seconds: float) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + (0 if self._reason else seconds))

    def _beat_later(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
        if self.token is not None:
            self._heartbeat = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, self._beat)

    def _beat(self) -> None:
        self._progress += _HEARTBEAT_STEP
        self._client.write(progress_of(self.request, progress=self._progress, message="Still running"))
        self._beat_later()


def progress_of(request: Message, **fields: object) -> jsontext.Bytes:
    """A progress notification, or nothing if the client asked for none."""
    if (token := jsontext.find(request.raw, *TOKEN_PATH)) is None:
        return b""
    return Message.notification(
        PROGRESS, jsontext.replace(jsontext.encode(fields), ("progressToken",), token)
    ).raw


class Line(Client):
    """Its link is never introduced, so it cannot renew the session: that would show a code unasked."""

    def __init__(self, gateway: Gateway, session: Session, on_tools_changed: Callable[[], object]) -> None:
        super().__init__()
        self.session = session
        self._link = Link(gateway, self, silence_seconds=math.inf)
        self._link.adopt(session)
        self._on_tools_changed = on_tools_changed
        self._tasks = Tasks()
        self._calls: dict[str, Call] = {}
        # The phone routes replies by id, and may still be running a request of the hub before this one.
        prefix = os.urandom(4).hex()
        self._ids = (f"phonedock-{prefix}-{number}" for number in count(1))

    @property
    def is_open(self) -> bool:
        return self._link.session is self.session

    def check_open(self) -> None:
        if not self.is_open:
            raise Unsent("The phone has ended the session.", "Try again.", code=SESSION_LOST)

    async def forward(self, call: Call, check: Check = no_check) -> Message:
        def check_all() -> None:
            self.check_open()
            check()

        identifier = next(self._ids)
        request = call.request.with_id(jsontext.encode(identifier))
        if call.token is not None:
            request = request.replacing(TOKEN_PATH, jsontext.encode(identifier))
        self._calls[identifier] = call
        try:
            reply = await call.run(lambda: self._link.request(request, call, check_all), self._take)
        finally:
            del self._calls[identifier]
        return reply.with_id(call.request.id)

    async def ask(self, request: Message, seconds: float = _OWN_CALL_SECONDS) -> Message:
        """For a request of our own."""
        return await self.forward(Call(request, Client(), seconds))

    async def call(self, tool: str, arguments: dict[str, object] | None = None) -> Message:
        params = jsontext.encode({"name": tool, "arguments": arguments or {}})
        return await self.ask(Message.request("tools/call", params))

    async def push(self, message: Message) -> None:
        self._take(message)

    def _take(self, message: Message) -> None:
        """What belongs to no call goes to no client, since it may tell of another's work."""
        if message.id is not None:
            is_ping = message.method == "ping"
            reply = (
                message.answered(b"{}") if is_ping else message.refused(METHOD_NOT_FOUND, "Method not found")
            )
            self._tasks.start(self._link.notify(reply))
        elif message.method == PROGRESS:
            with suppress(KeyError):
                self._calls[str(message.param("progressToken"))].report(message)
        elif message.method == "notifications/tools/list_changed":
            self._on_tools_changed()

    async def close(self, *, ends_session: bool = True) -> None:
        self._tasks.cancel()
        asyncio.get_running_loop().call_later(_LAST_REPLIES_SECONDS, self._stop_calls)
        await (self._link.close() if ends_session else let_go(self._link))

    def _stop_calls(self) -> None:
        for call in self._calls.values():
            call.stop(faults.connection_reset(self._link.gateway.url))


async def let_go(link: Link) -> None:
    """Closes a link but leaves its session open on the phone."""
    link.session = None
    await link.close()
