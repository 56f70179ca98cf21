"""Finds a saved phone that has left its address.

It is followed silently only on proof: its recorded hardware address, or its own word over adb. Anything
else is offered to the person. The search itself is tokenless.
"""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import structs

from phonedock_bridge.discovery import subnet, usb
from phonedock_bridge.discovery.interfaces import is_on_link, is_private
from phonedock_bridge.discovery.serverkit import find_serverkits
from phonedock_bridge.discovery.sighting import Lead, Sighting, sight
from phonedock_bridge.hub.routes import ABSENT, adb_of
from phonedock_bridge.hub.store import SavedPhone
from phonedock_bridge.routes.neighbours import hardware_address
from phonedock_bridge.tasks import Shared, Tasks, first_of, log
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.faults import Unsent

if TYPE_CHECKING:
    from phonedock_bridge.hub.phone import Phone

# A call that waits is worth a search this often. Without one, the pause doubles.
_FIRST_PAUSE_SECONDS = 5.0
_LONGEST_PAUSE_SECONDS = 900.0


def is_sighting_of(saved: SavedPhone, seen: Sighting) -> bool:
    if not seen.url:
        return bool(saved.usb and saved.usb.serial == seen.serial)
    if saved.usb and seen.serial and saved.usb.serial == seen.serial:
        return _is_same_server(saved, saved.usb.url, seen)
    if not saved.network or (seen.serial and Address.parse(seen.url).is_loopback):
        return False
    if saved.network.hardware_address and seen.hardware_address:
        same_device = saved.network.hardware_address == seen.hardware_address
        return same_device and _is_same_server(saved, saved.network.url, seen)
    return str(Address.parse(saved.network.url)) == seen.url.partition("?")[0]


def _is_same_server(saved: SavedPhone, url: str, seen: Sighting) -> bool:
    """On one device. A phone runs one AutoJs6 and one ServerKit, but any number of other servers."""
    if saved.kind != "generic":
        return saved.kind == seen.kind
    return Address.parse(url).port == Address.parse(seen.url or url).port


class Whereabouts:
    def __init__(self, phone: "Phone", tasks: Tasks) -> None:
        self.offer: Sighting | None = None  # the device that the person is asked about
        self.vouched_for: Sighting | None = None  # one that they confirmed, but that wants another token
        self._phone = phone
        self._searching = Shared(tasks, self._search)
        self._tip: Lead | None = None
        self._trouble = ""
        self._is_urgent = False
        self._searched_at = -_LONGEST_PAUSE_SECONDS
        self._pause = 0.0

    def settled(self) -> None:
        """The phone answers where it is saved."""
        self.offer = self.vouched_for = self._tip = None
        self._pause = 0.0

    def sighted(self, seen: Sighting) -> None:
        """Discovery has met this phone, perhaps at a new address."""
        phone, known = self._phone, self._phone.saved.network
        if not known or not seen.url or Address.parse(seen.url).is_loopback or seen.route == known:
            return
        if phone.saved.usb and seen.serial and phone.saved.usb.serial == seen.serial:
            phone.change(network=seen.route)
        elif not phone.answers and self._tip != (tip := Lead(seen.url, seen.name, seen.kind)):
            self._tip, self._pause = tip, 0.0
            phone.look()

    async def recover(self, trouble: Unsent, *, urgent: bool) -> None:
        """Returns once the phone has been followed. Otherwise raises what there is to say."""
        pause = min(self._pause, _FIRST_PAUSE_SECONDS) if urgent else self._pause
        is_due = time.monotonic() - self._searched_at >= pause or trouble.code != self._trouble
        # A quiet search leaves out the subnets, so it does not count as one for a call.
        if urgent and not self._is_urgent:
            if self._searching.running and await self._searching.result():
                return
            is_due = True
        if is_due and not self._searching.running:
            self._trouble, self._is_urgent = trouble.code, urgent
            self._searching.start()
        if self._searching.running and await self._searching.result():
            return
        if self.offer and self.offer.key in self._phone.hub.store.stored.ignored:
            self.offer, self._pause = None, 0.0
        raise self.question(self.offer) if self.offer else trouble

    def question(self, offer: Sighting) -> Unsent:
        return Unsent(
            "{phone} may have moved to {url}, but Phonedock cannot be sure, so nothing was sent there.",
            "If your phone shows that address, confirm it in Phonedock or run: phonedock confirm {id}",
            code="moved",
            phone=self._phone.saved.name,
            id=self._phone.saved.id,
            url=str(offer.url).partition("?")[0],
            key=offer.key,
        )

    def follow(self, seen: Sighting) -> None:
        log.info("Phone %s has moved", self._phone.saved.id)
        left = self._phone.routes
        self._phone.change(network=seen.route)
        if left is not self._phone.routes:
            left.cut_network()

    async def _search(self) -> bool:
        try:
            return await self._find_over_adb() or await self._find_on_network()
        finally:
            self._searched_at = time.monotonic()
            self._pause = min(max(2 * self._pause, _FIRST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)

    async def _find_over_adb(self) -> bool:
        """The owner may have chosen another port."""
        saved = self._phone.saved
        if saved.kind != "autojs6" or not saved.usb or not saved.usb.serial:
            return False
        address = Address.parse(saved.usb.url)
        reported = await usb.reported_addresses(adb_of(saved.usb.adb), saved.usb.serial)
        if not reported or reported[0].port == address.port:
            return False
        self._phone.change(usb=structs.replace(saved.usb, url=address._replace(port=reported[0].port).url))
        return True

    async def _find_on_network(self) -> bool:
        saved = self._phone.saved
        if not saved.network or (old := Address.parse(saved.network.url)).is_loopback:
            return False
        candidates: list[Sighting] = []
        proved: asyncio.Future[Sighting] = asyncio.get_running_loop().create_future()

        async def consider(lead: Lead) -> None:
            seen = await sight(lead, fingerprint=saved.fingerprint)
            if seen and saved.kind in ("generic", seen.kind) and not Address.parse(lead.url).is_loopback:
                is_proof = seen.hardware_address and is_sighting_of(saved, seen)
                if not is_proof and seen.route != saved.network:
                    candidates.append(seen)
                elif not proved.done():
                    proved.set_result(seen)

        async def consider_all() -> None:
            async with asyncio.TaskGroup() as considering:

                def take(lead: Lead) -> None:
                    considering.create_task(consider(lead))

                await self._find_leads(old, take)

        await first_of(consider_all(), asyncio.wait([proved]))
        if self._phone.saved.network != saved.network:
            return True  # the person has given it an address meanwhile
        if proved.done():
            self.follow(proved.result())
            return True
        self.offer = self._likeliest(candidates, old)
        return False

    async def _find_leads(self, old: Address, take: Callable[[Lead], None]) -> None:
        phone, kind = self._phone, self._phone.saved.kind
        if self._trouble not in ABSENT:
            take(Lead(old.url, kind=kind))
        if self._tip:
            take(self._tip)
        if not is_private(old.host):
            return  # a name, or an address on a VPN, follows the phone by itself
        if kind == "serverkit":
            await find_serverkits(lambda found: take(Lead(found.url, found.name, kind)))
        elif self._trouble == "refused" and await self._is_in_place(old):
            return  # only its server is off
        # Away from the phone's own network, an app that merely waits is no reason to knock at every door.
        elif self._is_urgent or (phone.attendants and is_on_link(old.host)):
            hosts = (host for host in subnet.neighbours() if host != old.host)
            await subnet.knock(
                hosts, old.port, lambda host: take(Lead(old._replace(host=host).url, kind=kind))
            )

    async def _is_in_place(self, old: Address) -> bool:
        route = self._phone.saved.network
        return bool(route and (seen := await hardware_address(old.host)) and seen == route.hardware_address)

    def _likeliest(self, candidates: list[Sighting], old: Address) -> Sighting | None:
        """None where the person would have to guess, since a token is never tried on several phones."""
        hub, saved = self._phone.hub, self._phone.saved
        unknown = [
            seen
            for seen in candidates
            if seen.key not in hub.store.stored.ignored
            and not any(
                is_sighting_of(other.saved, seen) for other in hub.phones.values() if other is not self._phone
            )
        ]
        in_place = [seen for seen in unknown if Address.parse(str(seen.url)).host == old.host]
        namesakes = [seen for seen in unknown if saved.kind == "serverkit" and seen.name == saved.name]
        for choice in (namesakes, in_place, unknown):
            if len({seen.key for seen in choice}) == 1:
                return choice[0]
        return None
