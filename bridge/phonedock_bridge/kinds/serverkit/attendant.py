"""Serves one AI app that uses a ServerKit phone: a saved one, or the one that its agent connects to."""

import asyncio
from contextlib import suppress

from phonedock_bridge.client import Client
from phonedock_bridge.hub.attendant import App, Attendant
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.permit import Blocked, Permit
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.remembered import Remembered
from phonedock_bridge.kinds import greeting
from phonedock_bridge.kinds.serverkit import catalogue, guide
from phonedock_bridge.kinds.serverkit.errand import Errand, Meant
from phonedock_bridge.kinds.serverkit.places import Way
from phonedock_bridge.kinds.serverkit.roles import Slot, role_of
from phonedock_bridge.kinds.serverkit.selection import Binding
from phonedock_bridge.kinds.serverkit.station import Station
from phonedock_bridge.kinds.serverkit.stations import Stations
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.message import INVALID_REQUEST, METHOD_NOT_FOUND, Message


class SharedSession(Attendant):
    def __init__(self, hub: Hub, phone: Phone | None, app: App, client: Client) -> None:
        super().__init__(hub, phone, app, client)
        self._is_added = phone is not None
        self._stations = hub.part(Stations)
        self._station: Station | None = None
        self._saved = phone  # the saved phone that the station is known to be
        self._connecting: Message | None = None  # the latest `connect`, until it has succeeded
        self._moving = asyncio.Lock()
        self._saved_phones: object = None  # as they were when the station was last compared with them
        # A client that comes from an earlier hub sends no `initialize`, and what it chose there is lost.
        self._bindings = {slot: Binding() for slot in Slot}
        self._is_new = True
        self._meant: dict[Message, Meant] = {}
        self._listed: Remembered | None = None
        self._stations.tool_watchers.add(self._announce_tools)

    @property
    def phone_name(self) -> str:
        name = super().phone_name or "ServerKit"
        if self._saved or not self._station:
            return name
        return f"{name} ({Address.parse(self._station.way.url).host})"

    @property
    def _remembered(self) -> Remembered:
        if self._station and self._station.remembered.tools:
            return self._station.remembered
        return self._saved.memory.remembered if self._saved else Remembered()

    @property
    def _tools(self) -> Remembered:
        return catalogue.listing(self._remembered.tools, finds_phone=not self._is_added)

    def tool_reads_only(self, name: str) -> bool:
        return name in catalogue.HOUSEKEEPING or self._tools.reads_only.get(name, False)

    def _announce_tools(self) -> None:
        if self._listed and self._listed != self._tools:
            self._listed = None
            self.client.write(Message.notification("notifications/tools/list_changed").raw)

    async def open(self, request: Message) -> Message:
        match request.method:
            case "initialize":
                if self._is_new:
                    self._bindings = {slot: Binding(takes_active=True) for slot in Slot}
                return request.answered(greeting.stand_in_greeting(request, guide.GREETING))
            case "tools/list":
                self._listed = self._tools
                return request.answered(self._listed.tools.encode())
            case "ping" | "logging/setLevel":
                return request.answered(b"{}")
        return request.refused(METHOD_NOT_FOUND, "Method not found")

    async def pass_on(self, message: Message) -> None:
        """The session is the hub's own, so a client's notifications mean nothing to the phone."""

    async def request(self, request: Message) -> Message:
        if request.method != "tools/call":
            return await super().request(request)
        meant = self._meant[request] = self._take_note(request)
        try:
            if self._station and not self._is_added:
                await self._follow_saved_phones(self._station)
            return await super().request(request)
        finally:
            del self._meant[request]
            if meant.new:
                meant.new.settled.set()

    def _take_note(self, call: Message) -> Meant:
        """Before any wait, so that calls which are sent together keep their order."""
        self._is_new = False
        if call.param("name") == "connect" and not self._is_added:
            self._connecting = call
        role, bindings, new = role_of(call), self._bindings, None
        if role and role.rebinds:
            self._bindings = bindings | {role.slot: (new := Binding(is_chosen=True))}
        return Meant(None if self._connecting else self._station, role, bindings, new)

    async def _follow_saved_phones(self, station: Station) -> None:
        """The person may save or forget the phone while an agent is connected to it."""
        if self._saved and self._saved.forgotten:
            await self._move_to(None, None)
        elif (saved := self.hub.store.stored.phones) is not self._saved_phones:
            phone = await self._stations.saved_behind(station.way, self.app.client_id)
            if phone and station is self._station:
                station.way.use(phone)
                self._saved = phone
            self._saved_phones = saved
        self._take_settings()

    def _take_settings(self) -> None:
        """Attaches to the saved phone whose pause and access apply now."""
        phone = self._saved
        if self._station and not phone:
            phone = self._stations.most_restricted(self.app.client_id)
        if phone is not self.phone:
            self.attach(phone)

    async def forward(self, request: Message, permit: Permit) -> Message:
        if request.method != "tools/call":
            return request.refused(METHOD_NOT_FOUND, "Method not found")
        if request.modern_version:
            return request.refused(INVALID_REQUEST, "This server needs initialize first.")
        name = str(request.param("name"))
        if name in catalogue.OWN_NAMES and name not in catalogue.TRANSFERS:
            return request.tool_result(await self._answer_ourselves(name, request, permit))
        meant = self._meant[request]
        station = meant.station
        if self._is_added and self.phone:
            station = self._station = self._station or await self._stations.at(Way(self.phone))
        if not station:
            raise _not_connected()

        def check() -> None:
            self._take_settings()
            permit.check()
            if station is not self._station:
                raise _not_connected()

        errand = Errand(self, station, request, permit, check, is_added=self._is_added)
        return await errand.run(meant)

    async def _answer_ourselves(self, name: str, request: Message, permit: Permit) -> str:
        if name not in self._tools.reads_only:
            raise Unsent("This app's phone is saved in Phonedock.", "Call list_servers to use it.")
        app = guide.app_version(self._remembered.greeting)
        match name:
            case "start_here":
                return guide.guide(app, finds_phone=not self._is_added)
            case "serverkit_mcp_version":
                return jsontext.encode(await guide.versions(app, may_go_online=not self.hub.is_demo)).decode()
            case "discover_servers":
                return await self._discover()
            case "connect":
                return await self._connect(request, permit)
        async with self._moving:
            await self._move_to(None, None)
        return "Disconnected."

    async def _discover(self) -> str:
        from phonedock_bridge.discovery.serverkit import find_serverkits

        if found := [] if self.hub.is_demo else await find_serverkits():
            return jsontext.encode([phone._asdict() for phone in found]).decode()
        return (
            "No ServerKit phone answered. Ask the user to switch on the MCP server in the app and to check "
            "that the phone is on this network, or to read you the address that the app shows."
        )

    async def _connect(self, request: Message, permit: Permit) -> str:
        async with self._moving:
            way = await self._stations.way_to(request.param("arguments", "url"), self.app.client_id)
            station = await self._stations.at(way)
            await self._move_to(station, way.phone)
            try:
                permit.check()
            except Blocked:
                await self._move_to(None, None)  # or its pause would refuse the way to any other phone too
                raise
            if sitting := station.sitting:
                with suppress(Unsent):  # opening reports it
                    await sitting.pairing.look()
            pairing = (await station.open(self, permit)).pairing
        if self._connecting is request:
            self._connecting = None
        if self in pairing.admitted:
            return f"Connected to {station.way.url}, and paired."
        if pairing.is_unlocked:
            return (
                f"Connected to {station.way.url}, which is already paired. To join, call "
                "request_pairing_code and then start_session; or go on, and Phonedock asks the user."
            )
        pairing.offer_box(self)
        return (
            f"Connected to {station.way.url}. The phone shows a pairing code: the user can type it into "
            "Phonedock, or tell it to you for start_session."
        )

    async def _move_to(self, station: Station | None, phone: Phone | None) -> None:
        left, self._station, self._saved = self._station, station, phone
        self._take_settings()
        self._announce_tools()
        if left and left is not station:
            self._bindings = {slot: Binding() for slot in Slot}
            left.leave(self)
            await left.end_if_unused()

    async def close(self) -> None:
        self._stations.tool_watchers.discard(self._announce_tools)
        self._station = self._saved = None
        self.attach(None)
        self._stations.release(self)


def _not_connected() -> Unsent:
    return Unsent(
        "This app is not connected to a ServerKit phone, so nothing was sent.",
        "Call discover_servers, then connect.",
        code="not_connected",
    )
