"""Opens the page on a phone through adb, so that the token never touches the network."""

import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.adb import Adb


@asynccontextmanager
async def showing(serial: str, port: int, link: str) -> AsyncIterator[None]:
    """While the block lasts, that port of the phone's loopback leads to the same port here."""
    adb = Adb()
    await adb.ready_device(serial)
    if not await adb.reverse(serial, f"forward:norebind:tcp:{port};tcp:{port}"):
        raise _cannot_open()
    try:
        said = await adb.shell(serial, f"am start -a android.intent.action.VIEW -d {shlex.quote(link)}")
        if "Error" in said or "Exception" in said:
            raise _cannot_open()
        yield
    finally:
        await adb.reverse(serial, f"killforward:tcp:{port}")


def _cannot_open() -> Problem:
    return Problem(
        "Phonedock could not open its page on the phone.",
        "Unlock the phone and try again, or paste the token here instead.",
        code="handoff_failed",
    )
