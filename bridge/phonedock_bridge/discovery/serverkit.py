"""ServerKit's own discovery: a broadcast, which each phone answers with its name and URL."""

import json
from collections.abc import Callable
from ipaddress import IPv4Interface
from typing import NamedTuple

from phonedock_bridge.discovery.datagrams import MOST_ANSWERS, Datagram, ask_around
from phonedock_bridge.discovery.interfaces import own_interfaces
from phonedock_bridge.hub.wording import plain_name
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import Address

PORT = 41234

_QUESTION = b'{"type":"serverkit-discover","v":1}'
_LOOPBACK = IPv4Interface("127.0.0.1/8")  # for an emulator or a demo phone
_LONGEST_ANSWER = 2048
_MOST_PER_SENDER = 4


class Announcement(NamedTuple):
    name: str  # one short line, but from the network: untrusted plain text
    url: str


async def find_serverkits(on_found: Callable[[Announcement], None] = lambda _: None) -> list[Announcement]:
    """Listens for a whole round, so that a quick phone hides no slow one. `on_found` need not wait."""
    by_sender: dict[str, dict[str, Announcement]] = {}

    def hear(answer: bytes, sender: str) -> None:
        if len(by_sender) < MOST_ANSWERS and (announcement := read_announcement(answer, sender)):
            known = by_sender.setdefault(sender, {})
            if announcement.url not in known and len(known) < _MOST_PER_SENDER:
                known[announcement.url] = announcement
                on_found(announcement)

    await ask_around([*own_interfaces(), _LOOPBACK], _questions, hear)
    return [announcement for known in by_sender.values() for announcement in known.values()]


def _questions(interface: IPv4Interface) -> list[Datagram]:
    everyone = (interface.network.broadcast_address, "255.255.255.255")
    return [(_QUESTION, (str(to), PORT)) for to in ((interface.ip,) if interface == _LOOPBACK else everyone)]


def read_announcement(answer: bytes, sender: str) -> Announcement | None:
    """None for junk, and for a URL that points anywhere but at its sender."""
    try:
        match json.loads(answer[:_LONGEST_ANSWER]):
            case {"type": "serverkit-announce", "url": str(url), **rest}:
                address, name = Address.parse(url), rest.get("name")
                if address.host == sender:
                    return Announcement(
                        plain_name(name if isinstance(name, str) else "") or "ServerKit", str(address)
                    )
    except (ValueError, RecursionError, Problem):
        pass
    return None
