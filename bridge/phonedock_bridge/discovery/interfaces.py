"""The computer's own IPv4 networks."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface, IPv4Network

_PRIVATE = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_VIRTUAL = re.compile(
    r"^(?:u?tun|tap|wg|ppp|zt|docker|br-|virbr|vmnet|vbox|bridge)|vpn|wireguard|virtual|vmware", re.IGNORECASE
)
_FAR_AWAY = "203.0.113.1"  # reserved for examples, so only a default route leads there


def own_interfaces() -> list[IPv4Interface]:
    """Without loopback, and with the likeliest home of a phone first."""
    import ifaddr

    names = {
        IPv4Interface((entry.ip, entry.network_prefix)): adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    }
    usual = source_towards(_FAR_AWAY)

    def unlikeliness(interface: IPv4Interface) -> tuple[object, ...]:
        is_virtual = bool(_VIRTUAL.search(names[interface])) or interface.network.prefixlen > 30
        return not is_private(str(interface.ip)), is_virtual, str(interface.ip) != usual, interface

    return sorted((interface for interface in names if not interface.ip.is_loopback), key=unlikeliness)


def source_towards(host: str) -> str | None:
    """The own address that packets to this IPv4 address would come from. None are sent."""
    with suppress(OSError, ValueError), socket.socket(type=socket.SOCK_DGRAM) as route:
        route.connect((str(IPv4Address(host)), 9))
        return str(route.getsockname()[0])
    return None


def is_private(host: str) -> bool:
    return _is_within(host, _PRIVATE)


def is_on_link(host: str) -> bool:
    return _is_within(host, tuple(interface.network for interface in own_interfaces()))


def _is_within(host: str, networks: tuple[IPv4Network, ...]) -> bool:
    try:
        return any(IPv4Address(host) in network for network in networks)
    except ValueError:
        return False
