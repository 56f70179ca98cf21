"""One session of the revisions that open with `initialize`, and its notification stream."""

import asyncio
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.link.courier import Courier
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.message import Message
from phonedock_bridge.wire.sse import EventParser

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 30.0
_HEALTHY_STREAM_SECONDS = 10.0


class Session:
    def __init__(self, identifier: bytes, greeting: Message) -> None:
        self.id = identifier  # a secret; empty where the server has no sessions
        self.greeting = greeting  # the reply to `initialize`
        self.listener: asyncio.Task[None] | None = None
        version = greeting.result("protocolVersion")
        named = version.encode() if isinstance(version, str) and version.isascii() else b""
        headers = ((b"Mcp-Session-Id", identifier), (b"MCP-Protocol-Version", named))
        self.headers = [header for header in headers if header[1]]

    async def listen(self, courier: Courier, client: Client) -> bool:
        """Keeps the notification stream open. True once the session is lost, False if there is none."""
        events = EventParser()
        pause, has_worked = _FIRST_PAUSE_SECONDS, False
        while True:
            began = monotonic()
            try:
                response = await courier.open_stream(self.headers, events)
                if response.status == 200 and b"event-stream" in response.header(b"content-type"):
                    has_worked = courier.listening = True
                    await courier.read(response, events, client)
                else:
                    with response:
                        status = response.status
                    if events.last_id and status == 400:
                        events.last_id = b""
                    elif status < 500 and status not in (409, 429) and not (status == 401 and has_worked):
                        return has_worked and status in (400, 404, 410)
            except Problem as problem:
                if problem.code == "too_large":
                    events.last_id = b""  # or the same event would come again
            finally:
                courier.listening = False
            if monotonic() - began > _HEALTHY_STREAM_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            await asyncio.sleep(max(pause, events.retry_seconds or 0))
            pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
