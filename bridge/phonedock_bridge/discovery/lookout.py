"""Keeps the sightings up to date: it runs the sources, and probes each phone again until it is gone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from phonedock_bridge.discovery import mdns, serverkit, subnet, usb
from phonedock_bridge.discovery.interfaces import is_on_link
from phonedock_bridge.discovery.sighting import Lead, Sighting, sight
from phonedock_bridge.pasted import AUTOJS6
from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.adb import Adb, Device
from phonedock_bridge.tasks import Tasks
from phonedock_bridge.wire.address import Address

_MOST_LEADS = 256
_MISSES = 2  # a dozing phone misses one probe now and then
_LONGEST_SWEEP_PAUSE = 12


class Pace(NamedTuple):
    check_seconds: float
    round_pause: float
    is_search: bool = False  # only then are subnets probed and adb's server started
    broadcasts: bool = True


SEARCHING = Pace(1.0, 2.0, is_search=True)
WATCHING = Pace(10.0, 30.0)


class Lookout:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._on_network: dict[str, Sighting] = {}  # by URL
        self._on_usb: dict[str, list[Sighting]] = {}  # by adb's serial
        self._own_serials: dict[str, str] = {}
        self._leads: dict[str, Lead] = {}
        self._tasks = Tasks()
        self._pace: Pace | None = None

    @property
    def sightings(self) -> list[Sighting]:
        """Each phone once: by cable rather than wireless debugging, and by either rather than Wi-Fi."""
        once: dict[str, Sighting] = {}
        for serial in sorted(self._on_usb, key=lambda serial: ":" not in serial and "._adb" not in serial):
            for seen in self._on_usb[serial]:
                once[seen._replace(serial=self._own_serials.get(serial, serial)).key] = seen
        by_adb = [self._with_network(seen) for seen in once.values()]
        reported = {url for seen in by_adb for url in seen.also_at}
        by_network = {seen.key: seen for url, seen in self._on_network.items() if url not in reported}
        return [*by_adb, *by_network.values()]

    def _with_network(self, seen: Sighting) -> Sighting:
        for url in seen.also_at:
            if (twin := self._on_network.get(url)) and twin.kind == seen.kind:
                return seen._replace(url=url, hardware_address=twin.hardware_address)
        return seen

    def set_pace(self, pace: Pace | None) -> None:
        """None stops the lookout, which then forgets what it saw."""
        if pace == self._pace:
            return
        self._pace = pace
        self._tasks.cancel()
        leads, self._leads = self._leads, {}
        if pace is None:
            self._on_network.clear()
            self._on_usb.clear()
            return
        self._tasks.start(self._track_devices(pace))
        for lead in leads.values():
            self._take(lead)
        if pace.broadcasts:
            self._tasks.start(self._repeat(self._find_serverkits, pace))
            self._tasks.start(self._repeat(mdns.find_advertised, pace))
        if pace.is_search:
            self._tasks.start(self._sweep(pace))

    async def _repeat(self, source: Callable[[Callable[[Lead], None]], Awaitable[None]], pace: Pace) -> None:
        while True:
            await source(self._take)
            await asyncio.sleep(pace.round_pause)

    async def _find_serverkits(self, take: Callable[[Lead], None]) -> None:
        await serverkit.find_serverkits(lambda found: take(Lead(found.url, found.name, "serverkit")))

    async def _sweep(self, pace: Pace) -> None:
        """Empty addresses are tried ever more rarely. Devices are asked often: one may be switched on now."""

        def take(host: str) -> None:
            self._take(Lead(AUTOJS6._replace(host=host).url))

        pauses = 1
        while True:
            present = await subnet.knock(subnet.neighbours(), AUTOJS6.port, take)
            for _ in range(pauses):
                await asyncio.sleep(pace.round_pause)
                await subnet.knock(present, AUTOJS6.port, take)
            pauses = min(2 * pauses, int(_LONGEST_SWEEP_PAUSE / pace.round_pause))

    def _take(self, lead: Lead) -> None:
        if lead.url in self._leads:
            self._leads[lead.url] = lead if lead.name else self._leads[lead.url]
        elif self._pace and len(self._leads) < _MOST_LEADS:
            self._leads[lead.url] = lead
            self._tasks.start(self._follow(lead.url, self._pace))

    async def _follow(self, url: str, pace: Pace) -> None:
        misses = 0
        while misses < _MISSES:
            seen = await sight(self._leads[url])
            misses = 0 if seen else misses + 1
            if seen and seen != self._on_network.get(url):
                self._on_network[url] = seen
                self._on_change()
            await asyncio.sleep(pace.check_seconds if seen else SEARCHING.check_seconds / 2)
        del self._leads[url]
        if self._on_network.pop(url, None):
            self._on_change()

    async def _track_devices(self, pace: Pace) -> None:
        adb = Adb(starts_server=False)
        followers: dict[Device, asyncio.Task[None]] = {}

        def keep(devices: list[Device]) -> None:
            for gone in followers.keys() - devices:
                followers.pop(gone).cancel()
            for serial in self._on_usb.keys() - {device.serial for device in devices}:
                del self._on_usb[serial]
                self._on_change()
            for device in set(devices) - followers.keys():
                followers[device] = self._tasks.start(self._follow_device(adb, device, pace))

        if pace.is_search:
            with suppress(Problem):
                await Adb().devices()  # starts adb's server, once: whoever stops it has a reason
        while True:
            with suppress(Problem):
                async for devices in adb.track():
                    keep(devices)
            keep([])
            await asyncio.sleep(pace.check_seconds)

    async def _follow_device(self, adb: Adb, device: Device, pace: Pace) -> None:
        self._own_serials[device.serial] = await usb.own_serial(adb, device.serial)
        while True:
            sightings = await usb.examine(adb, device)
            if sightings != self._on_usb.get(device.serial):
                self._on_usb[device.serial] = sightings
                self._on_change()
            for url in (url for seen in sightings for url in seen.also_at):
                if is_on_link(Address.parse(url).host):
                    self._take(Lead(url))
            await asyncio.sleep(pace.check_seconds)
