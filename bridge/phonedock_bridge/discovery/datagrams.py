"""Asks a question on every interface and hears the answers.

Nothing listens on a port of its own: firewalls let answers to our own packets in without a prompt.
"""

import asyncio
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import IPv4Interface

from phonedock_bridge.tasks import first_of

ROUND_SECONDS = 2.5
MOST_ANSWERS = 64  # different ones in a round, so that a flood fills no list

_REPEAT_SECONDS = 0.4  # Wi-Fi drops broadcasts, and a dozing phone misses them

Datagram = tuple[bytes, tuple[str, int]]


async def ask_around(
    interfaces: Iterable[IPv4Interface],
    questions: Callable[[IPv4Interface], Iterable[Datagram]],
    on_answer: Callable[[bytes, str], None],
) -> None:
    """One round. `on_answer` gets each packet that comes back, with its sender's address."""

    async def ask(own: socket.socket, interface: IPv4Interface) -> None:
        while True:
            for question in questions(interface):
                with suppress(OSError):  # no route for this one
                    own.sendto(*question)
            await asyncio.sleep(_REPEAT_SECONDS)

    async def hear(own: socket.socket) -> None:
        while True:
            with suppress(ConnectionError):  # how Windows says that a question found nobody
                answer, (sender, _) = await asyncio.get_running_loop().sock_recvfrom(own, 65535)
                on_answer(answer, sender)
            await asyncio.sleep(0)

    async def use(interface: IPv4Interface) -> None:
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as own:
            own.setblocking(False)
            own.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            own.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface.ip.packed)
            own.bind((str(interface.ip), 0))
            await first_of(ask(own, interface), hear(own), asyncio.sleep(ROUND_SECONDS))

    await asyncio.gather(*map(use, interfaces))
