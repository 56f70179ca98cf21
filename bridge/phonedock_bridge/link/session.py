"""One session of the revisions that open with `initialize`, and its notification stream."""

import asyncio
from time import monotonic

from phonedock_bridge.client import Client
from phonedock_bridge.link import streams
from phonedock_bridge.link.courier import Courier
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.message import CHANGING_LISTS, Message, list_changed
from phonedock_bridge.wire.sse import EventParser

_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 30.0
_LONGEST_PAUSE_WHILE_AWAY = 4.0  # knocking at an absent phone disturbs nobody
_HEALTHY_STREAM_SECONDS = 10.0


class Session:
    def __init__(self, identifier: bytes, greeting: Message) -> None:
        self.id = identifier  # a secret; empty where the server has no sessions
        self.greeting = greeting  # the reply to `initialize`
        self.listener: asyncio.Task[None] | None = None
        version = greeting.result("protocolVersion")
        named = version.encode() if isinstance(version, str) and version.isascii() else b""
        headers = ((b"Mcp-Session-Id", identifier), (b"MCP-Protocol-Version", named.strip()))
        self.headers = [header for header in headers if header[1]]

    def announce_changes(self, client: Client) -> None:
        """For when the phone's own announcements may have been missed."""
        for kind in CHANGING_LISTS:
            if self.greeting.result("capabilities", kind) is not None:
                client.write(list_changed(kind).raw)

    async def listen(self, courier: Courier, client: Client) -> bool:
        """Keeps the notification stream open. True once the session is lost, False if there is none."""
        events = EventParser()
        pause, has_worked, away = _FIRST_PAUSE_SECONDS, False, False
        while True:
            began, longest_pause = monotonic(), _LONGEST_PAUSE_SECONDS
            try:
                response = await courier.open_stream(self.headers, events)
                if response.status == 200 and streams.is_stream(response):
                    if away:
                        self.announce_changes(client)
                    has_worked, away = True, False
                    await courier.reader.read(response, events, client)
                else:
                    with response:
                        status = response.status
                    if events.last_id and status == 400:
                        events.last_id = b""
                    elif not _may_pass(status, has_worked):
                        return has_worked and status in (400, 404, 410)
            except Unsent as problem:
                away = True
                if problem.code in ("refused", "unreachable", "unplugged"):
                    longest_pause = _LONGEST_PAUSE_WHILE_AWAY
            except Problem as problem:
                if problem.code == "too_large":
                    events.last_id = b""  # or the same event would come again
            if monotonic() - began > _HEALTHY_STREAM_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            await asyncio.sleep(max(pause, events.retry_seconds or 0))
            pause = min(pause * 2, longest_pause)


def _may_pass(status: int, has_worked: bool) -> bool:
    """A 401 is a rotated token only on a stream that has worked: some servers want it in the query."""
    return status in (409, 429) or (status >= 500 and status != 501) or (status == 401 and has_worked)
