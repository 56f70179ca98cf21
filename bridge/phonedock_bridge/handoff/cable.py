"""Opens the page on a phone through adb, so that the token never touches the network."""

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.adb import Adb
from phonedock_bridge.wire.dial import CONNECT_SECONDS


class Cable(Adb):
    @asynccontextmanager
    async def showing(self, serial: str, port: int, link: str) -> AsyncIterator[None]:
        """While the block lasts, that port of the phone's loopback leads to the same port here."""
        await self.ready_device(serial)
        if not await self._reverse(serial, f"forward:norebind:tcp:{port};tcp:{port}"):
            raise _cannot_open()
        try:
            said = await self.shell(serial, f"am start -a android.intent.action.VIEW -d {shlex.quote(link)}")
            if "Error" in said or "Exception" in said:
                raise _cannot_open()
            yield
        finally:
            await self._reverse(serial, f"killforward:tcp:{port}")

    async def _reverse(self, serial: str, request: str) -> bool:
        with suppress(Problem):
            async with self._service(f"host:transport:{serial}", f"reverse:{request}") as (reader, _):
                return await asyncio.wait_for(reader.readexactly(4), CONNECT_SECONDS) == b"OKAY"
        return False


def _cannot_open() -> Problem:
    return Problem(
        "Phonedock could not open its page on the phone.",
        "Unlock the phone and try again, or paste the token here instead.",
        code="handoff_failed",
    )
