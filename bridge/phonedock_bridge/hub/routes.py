"""The ways to one saved phone, and the checks that each leads to that phone and no other."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from functools import cache
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakSet

from msgspec import structs

from phonedock_bridge.api.views import RouteName
from phonedock_bridge.hub.store import NetworkRoute, SavedPhone, UsbRoute
from phonedock_bridge.routes.neighbours import hardware_address
from phonedock_bridge.wire import dial
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.endpoint import Check, Endpoint, Probe, authorization, no_check
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.http import Body, Headers, Response

if TYPE_CHECKING:
    from phonedock_bridge.routes.adb import Adb

T = TypeVar("T")
Recognises = Callable[[Probe], bool]

# Troubles that say only that the phone is not on this route. Any other says more, so it is the one to show.
ABSENT = ("unplugged", "no_adb", "unreachable", "refused", "silent", "reset")
# In place of a hardware address, for a route that did not answer while the phone was checked by another.
UNMET = "unmet"


@cache
def adb_of(program: str | None) -> "Adb":
    from phonedock_bridge.routes.adb import Adb

    return Adb(program)


def _stranger(url: str) -> Unsent:
    return Unsent(
        "Another device is at {url} now, so nothing was sent to it.",
        "Wake the phone and check that it is on this network.",
        code="stranger",
        url=url,
    )


class _Route(ABC):
    name: RouteName

    def __init__(self, url: str, fingerprint: str | None, proof: Recognises | None) -> None:
        self._proof = proof
        self.check_probe = self._check_probe if proof else None
        self.endpoint = Endpoint(
            Address.parse(url), dialer=self._dial, fingerprint=fingerprint, gatekeeper=self
        )

    @abstractmethod
    async def _dial(self, address: Address) -> dial.Streams: ...

    async def check_peer(self, peer: str) -> None:  # noqa: B027
        """adb has already chosen the device by its serial."""

    def _check_probe(self, probe: Probe) -> None:
        if self._proof and not self._proof(probe):
            raise _stranger(self.endpoint.url)


class _Usb(_Route):
    name = "usb"

    def __init__(self, saved: UsbRoute, fingerprint: str | None, proof: Recognises | None) -> None:
        super().__init__(saved.url, fingerprint, proof)
        self._saved = self.met = saved

    async def _dial(self, address: Address) -> dial.Streams:
        adb = adb_of(self._saved.adb)
        serial = self._saved.serial or await adb.ready_device(None)
        self.met = structs.replace(self._saved, serial=serial)
        return await adb.dialer(serial)(address)


class _Network(_Route):
    name = "network"

    def __init__(self, saved: NetworkRoute, fingerprint: str | None, proof: Recognises | None) -> None:
        super().__init__(saved.url, fingerprint, proof)
        self.met = saved
        self.writers: WeakSet[asyncio.StreamWriter] = WeakSet()

    async def _dial(self, address: Address) -> dial.Streams:
        reader, writer = await dial.dial_tcp(address)
        self.writers.add(writer)
        return reader, writer

    async def check_peer(self, peer: str) -> None:
        recorded = self.met.hardware_address
        if seen := await hardware_address(peer):
            if recorded not in (None, seen):
                raise _stranger(self.endpoint.url)
            self.met = structs.replace(self.met, hardware_address=seen)
        elif recorded not in (None, UNMET) and _is_beyond_a_router(peer):
            # It was a neighbour, so this is another network, where the address means something else.
            raise _stranger(self.endpoint.url)


def _is_beyond_a_router(peer: str) -> bool:
    from phonedock_bridge.discovery.interfaces import is_on_link

    return ":" not in peer and not is_on_link(peer)


class Routes:
    """A gateway that tries USB first, but stays on a route that works: each route pairs separately."""

    def __init__(self, phone: SavedPhone, proof: Recognises | None = None, token: str | None = None) -> None:
        self._usb = phone.usb and _Usb(phone.usb, phone.fingerprint, proof)
        self._network = phone.network and _Network(phone.network, phone.fingerprint, proof)
        self._authorization = authorization(token)
        self._order: list[_Route] = []
        self.prefer_usb()

    def prefer_usb(self) -> None:
        self._order = [route for route in (self._usb, self._network) if route]

    @property
    def current(self) -> RouteName:
        return self._order[0].name

    @property
    def url(self) -> str:
        return self._order[0].endpoint.url

    @property
    def met(self) -> tuple[UsbRoute | None, NetworkRoute | None]:
        """The routes, with the serial and hardware address that they turned out to have."""
        return self._usb.met if self._usb else None, self._network.met if self._network else None

    async def send(
        self,
        method: bytes,
        headers: Headers = (),
        body: Body = b"",
        *,
        target: str | None = None,
        check: Check = no_check,
    ) -> Response:
        headers = [*self._authorization, *headers]
        return await self._first(
            lambda endpoint: endpoint.send(method, headers, body, target=target, check=check), check
        )

    async def probe(self) -> Probe:
        return await self._first(Endpoint.probe)

    async def _first(self, attempt: Callable[[Endpoint], Awaitable[T]], check: Check = no_check) -> T:
        failures = []
        for route in self._order:
            try:
                outcome = await attempt(route.endpoint)
            except Unsent as failure:
                check()  # a request that it stops is not worth another route
                failures.append(failure)
                continue
            if route is not self._order[0]:
                self._order = self._order[::-1]
            return outcome
        raise _most_telling(failures)

    def cut_network(self) -> None:
        """Ends the requests that wait at an address which the phone has left. TCP would take minutes."""
        for writer in self._network.writers if self._network else ():
            writer.transport.abort()

    def close(self) -> None:
        for route in self._order:
            route.endpoint.close()


def _most_telling(failures: list[Unsent]) -> Unsent:
    return max(
        failures, key=lambda failure: ABSENT.index(failure.code) if failure.code in ABSENT else len(ABSENT)
    )
