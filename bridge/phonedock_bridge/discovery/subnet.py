"""Knocks at one port of each neighbour, for phones that do not announce themselves."""

import asyncio
import socket
from collections.abc import Callable, Iterable
from ipaddress import IPv4Interface, IPv4Network

from phonedock_bridge.discovery.interfaces import is_private, own_interfaces

_WIDEST_PREFIX = 22
_MOST_HOSTS = 4096
# Each knock at an empty address holds a place in the system's ARP table, which has about a thousand.
# Linux frees it after three seconds, so at this pace no more than three batches are in there.
_AT_ONCE = 256
_KNOCK_SECONDS = 1.1


def neighbours(interfaces: Iterable[IPv4Interface] | None = None) -> list[str]:
    """The other addresses of the private subnets, within the surrounding /22 and nearest first."""
    own = list(own_interfaces() if interfaces is None else interfaces)
    hosts = []
    for interface in own:
        if is_private(str(interface.ip)):
            network, here = interface.network, int(interface.ip)
            around = IPv4Network((here, max(network.prefixlen, _WIDEST_PREFIX)), strict=False)
            hosts += sorted(around.hosts(), key=lambda host: (int(host) ^ here) >> 8)
    ours = {interface.ip for interface in own}
    return [str(host) for host in dict.fromkeys(hosts) if host not in ours][:_MOST_HOSTS]


async def knock(hosts: Iterable[str], port: int, on_open: Callable[[str], None]) -> set[str]:
    """Sends no data. Returns the hosts that are there, whether or not their port is open."""
    waiting, present = iter(hosts), set()

    async def take_turns() -> None:
        for host in waiting:
            try:
                await _connect(host, port)
                on_open(host)
            except ConnectionRefusedError:
                pass
            except OSError:
                continue
            present.add(host)

    await asyncio.gather(*(take_turns() for _ in range(_AT_ONCE)))
    return present


async def _connect(host: str, port: int) -> None:
    with socket.socket() as connection:
        connection.setblocking(False)
        async with asyncio.timeout(_KNOCK_SECONDS):
            await asyncio.get_running_loop().sock_connect(connection, (host, port))
