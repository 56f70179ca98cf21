"""Direct mode: the link inside the bridge's own process, with no hub and nothing stored."""

import asyncio
import os
import signal
import threading

from phonedock_bridge import stdio
from phonedock_bridge.client import Client
from phonedock_bridge.conversation import Conversation
from phonedock_bridge.limits import DRAIN_SECONDS, GOODBYE_SECONDS
from phonedock_bridge.link.link import Link
from phonedock_bridge.options import ADB_VARIABLE, TOKEN_VARIABLE, Options
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import dial
from phonedock_bridge.wire.address import DEFAULT_URL, Address
from phonedock_bridge.wire.endpoint import Endpoint
from phonedock_bridge.wire.http import raise_open_file_limit
from phonedock_bridge.wire.jsontext import Bytes, one_line
from phonedock_bridge.wire.message import INTERNAL_ERROR, Message

_UNDELIVERED = -32000  # what users of the Node bridge rely on; the modern revision reserves it
_NO_DEVICE = 3
_HANDSHAKE_ATTEMPTS = 4
_READ_AHEAD_BYTES = 16 << 20
_LINE_OVERHEAD_BYTES = 1024


class _DirectLink(Link):
    def failure(self, request: Message, problem: Problem) -> Message:
        cause, remedy = (text.format_map(problem.values) for text in (problem.cause, problem.remedy))
        sentence = f"{cause.removesuffix('.')}; {remedy[:1].lower()}{remedy[1:]}"
        return request.refused(INTERNAL_ERROR if request.modern_version else _UNDELIVERED, sentence)


class _Stdio(Client):
    """Writes block. There is one client, so nothing is worth doing while it does not read."""

    def __init__(self) -> None:
        super().__init__()
        self._loop = asyncio.get_running_loop()
        self.ended = asyncio.Event()  # no more input
        self.gone = asyncio.Event()  # and nobody to answer

    def write(self, text: Bytes, settles: int = 0) -> None:
        try:
            if text:
                stdio.write_line(one_line(text))
        except OSError:
            self.leave()

    def read_into(self, conversation: Conversation) -> None:
        """Reads on while a write is stuck, within a bound: some clients finish writing before they read."""
        unchecked, room = 0, None
        for line in stdio.read_lines():
            self._loop.call_soon_threadsafe(conversation.receive, line)
            if (unchecked := unchecked + len(line) + _LINE_OVERHEAD_BYTES) > _READ_AHEAD_BYTES:
                if room:
                    room.result()
                unchecked, room = 0, asyncio.run_coroutine_threadsafe(conversation.room(), self._loop)
        self._loop.call_soon_threadsafe(self.ended.set)
        _exit_within(DRAIN_SECONDS + GOODBYE_SECONDS)

    def leave(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self.ended.set)
        self._loop.call_soon_threadsafe(self.gone.set)
        _exit_within(GOODBYE_SECONDS)


def _exit_within(seconds: float) -> None:
    """Holds even while a write to the client is stuck."""
    timer = threading.Timer(seconds + 0.15, os._exit, [0])
    timer.daemon = True
    timer.start()


def run_direct(options: Options) -> int:
    token = _token(options)
    stdio.prepare()
    raise_open_file_limit()
    # No orderly shutdown: it would wait for the thread that reads stdin, and for name lookups.
    os._exit(asyncio.new_event_loop().run_until_complete(_serve(options, token)))


def _token(options: Options) -> str:
    if options.token:
        stdio.complain(f"warning: other programs can read --token; set {TOKEN_VARIABLE} instead.")
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or (options.token or "").strip()
    if not (token.isascii() and token.isprintable()):
        raise Problem("The token has characters that no token has.", "Copy it from the phone again.")
    return token


async def _serve(options: Options, token: str) -> int:
    client = _Stdio()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, client.leave)
    try:
        dialer = await _dialer(options)
    except Problem as problem:
        stdio.complain(problem)
        return _NO_DEVICE
    link = _DirectLink(
        Endpoint(Address.parse(options.url or DEFAULT_URL), token=token, dialer=dialer),
        client,
        protocol=options.protocol,
        silence_seconds=options.timeout,
        handshake_attempts=_HANDSHAKE_ATTEMPTS,
    )
    conversation = Conversation(link, client)
    threading.Thread(target=client.read_into, args=[conversation], daemon=True).start()
    await client.ended.wait()
    await conversation.finish(client.gone)
    return 0


async def _dialer(options: Options) -> dial.Dial:
    if not (options.serial or options.forward):
        return dial.dial_tcp
    from phonedock_bridge.routes.adb import Adb

    adb = Adb(options.adb or os.environ.get(ADB_VARIABLE))
    return adb.dialer(await adb.ready_device(options.serial))
