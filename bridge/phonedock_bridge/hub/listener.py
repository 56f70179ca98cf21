"""Listens on the hub's socket or named pipe."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress

from phonedock_bridge.wire.dial import BUFFER_BYTES

OnConnection = Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]


async def listen(address: str, on_connection: OnConnection) -> Callable[[], None]:
    """Gives the function that stops listening. Call it only while holding the lock."""
    if sys.platform == "win32":
        loop = asyncio.get_running_loop()
        (pipe,) = await loop.start_serving_pipe(  # type: ignore[attr-defined]
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader(BUFFER_BYTES), on_connection), address
        )
        return pipe.close  # type: ignore[no-any-return]
    server = await asyncio.start_unix_server(on_connection, address, limit=BUFFER_BYTES, backlog=512)
    os.chmod(address, 0o600)

    def stop() -> None:
        server.close()
        with suppress(OSError):
            os.unlink(address)

    return stop
