"""Gets hold of the phone's single session: resumes ours, opens a new one, or resets the phone."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress

from phonedock_bridge.client import Client
from phonedock_bridge.kinds import greeting
from phonedock_bridge.kinds.serverkit import sibling
from phonedock_bridge.kinds.serverkit.ledger import Entry
from phonedock_bridge.kinds.serverkit.line import let_go
from phonedock_bridge.link.handshake import HandshakeRefused
from phonedock_bridge.link.link import Link
from phonedock_bridge.link.session import Session
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import POST_HEADERS, Gateway
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.message import Message

_PING_SECONDS = 5.0
_RESET_SECONDS = 10.0


async def resume(gateway: Gateway, entry: Entry) -> Session | None:
    """The session that we had before, if the phone still serves it."""
    try:
        session = Session(entry.session.encode("ascii"), Message(entry.greeting.encode()))
    except ValueError:
        return None
    ping, is_ours = Message.request("ping").with_id(jsontext.encode(os.urandom(8).hex())), False
    await gateway.probe()  # which finds a phone that has moved, however long that takes
    with suppress(Interrupted, TimeoutError):
        async with asyncio.timeout(_PING_SECONDS):
            with await gateway.send(b"POST", [*POST_HEADERS, *session.headers], ping.raw) as response:
                is_ours, heard = response.status < 300, bytearray()
                while is_ours and (chunk := await response.next_chunk()):
                    heard += chunk
                    if ping.id and ping.id in heard:
                        return session
    if is_ours:  # the phone took our id, and then could not answer
        await _reset(gateway)
    return None


async def open_session(gateway: Gateway, ask_to_reset: Callable[[], Awaitable[None]]) -> Session:
    """`ask_to_reset` raises unless the person lets us end another program's session."""
    try:
        return await _shake_hands(gateway)
    except HandshakeRefused as refusal:
        reason = str(jsontext.value(refusal.reply.error, "message")).lower()
        if "already initialized" in reason:
            await ask_to_reset()
        elif "session not found" not in reason:  # which is how the phone says that its session has ended
            raise
    await _reset(gateway)
    return await _shake_hands(gateway)


async def _shake_hands(gateway: Gateway) -> Session:
    link = Link(gateway, Client())
    link.introduce(greeting.own_hello())
    try:
        session = await link.connect()
    except BaseException:
        await link.close()
        raise
    await let_go(link)
    assert session
    return session


async def _reset(gateway: Gateway) -> None:
    with suppress(Problem, TimeoutError):
        async with asyncio.timeout(_RESET_SECONDS):
            with await gateway.send(b"POST", target=sibling(gateway, "reset")) as response:
                if response.status < 300:
                    return
    raise Unsent(
        "ServerKit is stuck in an earlier session and would not reset it.",
        "Switch its MCP server off and on in the app, then try again.",
    )
