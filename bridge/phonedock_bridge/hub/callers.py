"""Serves the two kinds of caller: a relay with its client's lines, and a front end with one intent."""

import asyncio
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import msgspec

from phonedock_bridge.api.views import Advice
from phonedock_bridge.conversation import Conversation
from phonedock_bridge.hub.attendant import App
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.peer import Peer
from phonedock_bridge.ipc import protocol
from phonedock_bridge.limits import MESSAGE_BYTES, SILENCE_SECONDS
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import first_of, log
from phonedock_bridge.wire.message import Message


async def serve_relay(hub: Hub, peer: Peer, opening: bytes, leaving: asyncio.Event) -> None:
    try:
        phone, client_id, folder, timeout, hello = opening.split(b"\0", 4)
        app = App(os.fsdecode(client_id) or None, os.fsdecode(folder), float(timeout or SILENCE_SECONDS))
        greeting = Message(hello) if hello else None
    except ValueError:
        return
    try:
        attendant = hub.attend(os.fsdecode(phone) or None, app, peer)
    except Problem as problem:
        peer.send(protocol.REFUSED, 0, str(problem).encode(errors="replace"))
        return
    peer.send(protocol.ACCEPTED)
    if greeting:
        attendant.introduce(greeting)
    await _converse(Conversation(attendant, peer), peer, leaving)


async def _converse(conversation: Conversation, peer: Peer, leaving: asyncio.Event) -> None:
    input_ended, gone, accepted = asyncio.Event(), asyncio.Event(), 0

    async def read_lines() -> None:
        nonlocal accepted
        with suppress(ConnectionError):
            while True:
                await conversation.room()
                kind, number, line = await peer.receive(MESSAGE_BYTES)
                if kind != protocol.LINE:
                    input_ended.set()
                elif not leaving.is_set():
                    accepted = number
                    conversation.receive(line, number)
                elif conversation.continues(line):
                    conversation.receive(line, number)
                del line  # it may be large, and the next a long time away
        gone.set()

    reading = asyncio.create_task(read_lines())
    try:
        await first_of(input_ended.wait(), gone.wait(), leaving.wait())
        await conversation.finish(gone)
    finally:
        reading.cancel()
        await asyncio.wait([reading])
    peer.send(protocol.LEAVING, accepted)


async def serve_intent(hub: Hub, peer: Peer, opening: bytes, leaving: asyncio.Event) -> bool:
    """True if the caller asks the hub to stop, and waits to hear that it has."""
    # Not at the top: a hub that an AI app starts may never see a front end, and the app waits for it.
    from phonedock_bridge.api.intents import Stop
    from phonedock_bridge.hub import handlers

    peer.send(protocol.ACCEPTED)
    try:
        intent = handlers.decode(opening)
        if isinstance(intent, Stop):
            return True
        sending = _send_results(peer, handlers.results(hub, intent))
        # A single change is seen through, whoever leaves meanwhile.
        await (first_of(sending, peer.hung_up(), leaving.wait()) if handlers.is_stream(intent) else sending)
        peer.send(protocol.LEAVING)
    except Problem as problem:
        peer.send(protocol.REFUSED, 0, msgspec.json.encode(Advice.of(problem)))
    except Exception:
        log.exception("An intent failed unexpectedly")
        advice = Advice("Something went wrong inside Phonedock.", "Try again.")
        peer.send(protocol.REFUSED, 0, msgspec.json.encode(advice))
    return False


async def _send_results(peer: Peer, results: AsyncGenerator[object, None]) -> None:
    async with aclosing(results):
        async for result in results:
            peer.send(protocol.RESULT, 0, msgspec.json.encode(result))
            await peer.drained()
    peer.send(protocol.END)
