"""The AI app at the other end of a pipe, as the code that answers it sees it."""

import asyncio

from phonedock_bridge.wire.jsontext import Bytes
from phonedock_bridge.wire.message import Message


class Client:
    """By itself, a client that nobody listens to: for requests of our own."""

    def __init__(self) -> None:
        # Large replies are read a few at a time, so a client that stops reading costs little memory.
        self.large_replies = asyncio.Semaphore(2)

    def write(self, text: Bytes, settles: int = 0) -> None:
        """Writes one line, if `text` is not empty. `settles` is the input line that needs no more."""

    def keep_hello(self, hello: Message) -> None:
        """Keeps the app's `initialize` where it outlives this process."""

    async def drained(self) -> None:
        """Returns once the app has read most of what was written."""

    async def push(self, message: Message) -> None:
        """Passes on a notification or request from the phone."""
        self.write(message.raw)
        await self.drained()
