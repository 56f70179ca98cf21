"""Where a phone is, however its address is spelled, and the gateway to it."""

import asyncio
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.kinds.serverkit import check_answers
from phonedock_bridge.pasted import read_address
from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.neighbours import hardware_address
from phonedock_bridge.wire import dial
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.endpoint import Check, Endpoint, Gateway, Probe, no_check
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.http import Body, Headers, Response

# Loopback, private networks, and the range that VPNs such as Tailscale use. Link-local addresses are left
# out: phones do not use them, and cloud machines keep their credentials there.
_NEARBY = tuple(
    map(
        ip_network,
        ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "::1", "fc00::/7"),
    )
)
_LONGEST_URL = 2048


class Place(NamedTuple):
    ip: IPv4Address | IPv6Address
    port: int

    @property
    def is_nearby(self) -> bool:
        return any(self.ip in network for network in _NEARBY)

    def resembles(self, other: "Place") -> bool:
        """A phone runs one ServerKit, on a port that changes. This computer has many addresses."""
        if self.ip.is_loopback:
            return other.ip.is_loopback and self.port == other.port
        return self.ip == other.ip


async def places_at(address: Address) -> list[Place]:
    """IPv4 first, which is what the app listens on. Empty if the name is unknown."""
    try:
        ips = [ip_address(address.host)]
    except ValueError:
        ips = []
        with suppress(OSError, UnicodeError):
            lookup = asyncio.get_running_loop().getaddrinfo(address.host, None, type=socket.SOCK_STREAM)
            ips = [ip_address(found[4][0]) for found in await asyncio.wait_for(lookup, dial.CONNECT_SECONDS)]
    # Through bytes, which drops an IPv6 zone.
    plain = {getattr(ip, "ipv4_mapped", None) or ip_address(ip.packed) for ip in ips}
    return [Place(ip, address.port) for ip in sorted(plain, key=lambda ip: (ip.version, ip.packed))]


async def places_of(phone: Phone) -> list[Place]:
    return await places_at(Address.parse(phone.saved.network.url)) if phone.saved.network else []


async def locate(text: object) -> tuple[Address, Place]:
    """For an address that an agent gave, which must not lead out of the local networks."""
    try:
        if not isinstance(text, str) or len(text) > _LONGEST_URL:
            raise ValueError
        address = Address.parse(read_address(text).url or "")
    except (Problem, ValueError):
        raise Unsent(
            "That is not a ServerKit address.", "Give a URL from discover_servers, or ip:port."
        ) from None
    places = await places_at(address)
    if not places:
        raise Unsent("No device is called {host}.", "Use the address that the app shows.", host=address.host)
    if not places[0].is_nearby:
        raise Unsent(
            "{host} is not on a local, private or VPN network, so Phonedock does not connect to it.",
            "Use the address that the ServerKit app shows.",
            host=address.host,
        )
    return address, places[0]


class Way:
    """The gateway to one phone: a bare address, until a saved phone turns out to be there."""

    def __init__(self, gateway: Gateway, place: Place | None = None, hardware: str | None = None) -> None:
        self.phone = gateway if isinstance(gateway, Phone) else None
        self._bare = gateway
        self._place = place
        self._hardware = hardware

    @classmethod
    async def meet(cls, address: Address, place: Place) -> "Way":
        """It keeps to the place that was checked, whatever the address's name comes to mean."""
        checked = address._replace(host=str(place.ip))
        endpoint = Endpoint(address, dialer=lambda _: dial.dial_tcp(checked))
        await check_answers(endpoint)
        return cls(endpoint, place, await hardware_address(checked.host))

    def use(self, phone: Phone) -> None:
        if not self.phone or self.phone.forgotten:
            self.phone = phone

    @property
    def hardware(self) -> str | None:
        network = self.phone and self.phone.saved.network
        return network.hardware_address if network else self._hardware

    @property
    def names(self) -> list[str]:
        """For the ledger, the surest first."""
        if not self.phone:
            return [f"{Address.parse(self.url).authority} {self.hardware}"]
        saved = self.phone.saved
        names = [saved.id]
        if saved.network:
            names.append(f"{Address.parse(saved.network.url).authority} {self.hardware}")
        if saved.usb and saved.usb.serial:
            names.append(f"{saved.usb.serial} {saved.usb.url}")
        return names

    async def places(self) -> list[Place]:
        return await places_of(self.phone) if self.phone else [self._place] if self._place else []

    async def leads_where(self, other: "Way") -> bool:
        if set(self.names) & set(other.names):
            return True
        differs = self.hardware and other.hardware and self.hardware != other.hardware
        return not differs and bool(set(await self.places()) & set(await other.places()))

    @property
    def _gateway(self) -> Gateway:
        if not self.phone:
            return self._bare
        # A forgotten phone gets no more calls, but its session still has to be ended.
        return self.phone.routes if self.phone.forgotten else self.phone

    @property
    def url(self) -> str:
        return self._gateway.url

    async def send(
        self,
        method: bytes,
        headers: Headers = (),
        body: Body = b"",
        *,
        target: str | None = None,
        check: Check = no_check,
    ) -> Response:
        return await self._gateway.send(method, headers, body, target=target, check=check)

    async def probe(self) -> Probe:
        return await self._gateway.probe()
