"""The hub's ServerKit phones: one station for each, whichever way a client comes in."""

import asyncio
from collections.abc import Callable

from phonedock_bridge.api.views import Access
from phonedock_bridge.hub.attendant import Attendant
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.permit import access_of
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.kinds.serverkit.files import Drafts
from phonedock_bridge.kinds.serverkit.ledger import Ledger
from phonedock_bridge.kinds.serverkit.places import Place, Way, locate, places_of
from phonedock_bridge.kinds.serverkit.station import Station
from phonedock_bridge.tasks import Tasks
from phonedock_bridge.wire.faults import Unsent

# Longer than a hub takes to stop, which so leaves the session to the next. Shorter than it waits when idle.
LINGER_SECONDS = 30.0


class Stations:
    def __init__(self, hub: Hub) -> None:
        self.tool_watchers: set[Callable[[], None]] = set()
        self._hub = hub
        self._ledger = Ledger(hub.folder)
        self._stations: list[Station] = []
        self._adding = asyncio.Lock()
        self._lingering = Tasks()
        hub.part(Drafts)  # which clears what a killed hub left

    async def at(self, way: Way) -> Station:
        async with self._adding:
            for station in self._stations:
                if await station.way.leads_where(way):
                    if way.phone:
                        station.way.use(way.phone)
                    return station
            self._stations.append(Station(way, self._ledger, self._tools_changed))
            return self._stations[-1]

    async def way_to(self, url: object, client_id: str | None) -> Way:
        """The way to an address that an agent gave: through the saved phone, if it is one's."""
        address, place = await locate(url)
        phones = await self._saved_at([place])
        if len(phones) == 1:
            return Way(phones[0])
        way = await Way.meet(address, place)
        if not phones and (phone := await self._resembling(way, place)):
            phones = [await self._moved_to(phone, place)]
        phone = _strictest(phones, way.hardware, client_id)
        return Way(phone) if phone else way

    async def saved_behind(self, way: Way, client_id: str | None) -> Phone | None:
        return _strictest(await self._saved_at(await way.places()), way.hardware, client_id)

    def most_restricted(self, client_id: str | None) -> Phone | None:
        """An unknown address may be a saved phone's second one, on a VPN say: no phone shows who it is."""
        phones = [phone for phone in self._hub.phones.values() if phone.saved.kind == "serverkit"]
        phone = _strictest(phones, None, client_id)
        if phone and (phone.saved.paused or access_of(phone.saved.access, client_id) is not Access.FULL):
            return phone
        return None

    def release(self, user: Attendant) -> None:
        """For a client that has gone. The session lingers, so that a restart costs no pairing."""
        for station in self._stations:
            station.leave(user)
        self._lingering.cancel()
        self._lingering.start(self._end_unused_later())

    async def _end_unused_later(self) -> None:
        await asyncio.sleep(LINGER_SECONDS)
        for station in list(self._stations):
            # An open app that has not called yet would share the pairing.
            if not (station.way.phone and station.way.phone.attendants):
                await station.end_if_unused()

    async def _saved_at(self, places: list[Place]) -> list[Phone]:
        return [phone for phone in list(self._hub.phones.values()) if {*places} & {*await places_of(phone)}]

    async def _resembling(self, way: Way, place: Place) -> Phone | None:
        for phone in list(self._hub.phones.values()):
            if phone.saved.kind != "serverkit":
                continue
            recorded = Way(phone).hardware
            if recorded and way.hardware:
                if recorded == way.hardware:
                    return phone
            elif any(map(place.resembles, await places_of(phone))):
                return phone
        return None

    async def _moved_to(self, phone: Phone, place: Place) -> Phone:
        await phone.look()  # which follows it, where there is proof
        if place in await places_of(phone):
            return phone
        raise Unsent(
            "That address seems to belong to {phone}, which Phonedock has saved at {url}.",
            "Connect to that address, or have the user confirm the new one in Phonedock.",
            phone=phone.saved.name,
            url=phone.saved.network.url if phone.saved.network else "",
        )

    def _tools_changed(self) -> None:
        for watcher in self.tool_watchers:
            watcher()


def _strictest(phones: list[Phone], hardware: str | None, client_id: str | None) -> Phone | None:
    """Of the entries for one address: not one for another device, and then the one that allows least."""

    def rank(phone: Phone) -> tuple[bool, bool, int]:
        may_be_there = not hardware or Way(phone).hardware in (None, hardware)
        return may_be_there, phone.saved.paused, list(Access).index(access_of(phone.saved.access, client_id))

    return max(phones, key=rank, default=None)
