"""Any MCP server on a phone. Each client has its own session, under its own name."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec import structs

from phonedock_bridge.client import Client
from phonedock_bridge.hub.attendant import App, Attendant
from phonedock_bridge.hub.permit import Permit
from phonedock_bridge.hub.remembered import Remembered, as_text
from phonedock_bridge.hub.store import SavedPhone
from phonedock_bridge.kinds import greeting
from phonedock_bridge.kinds.kind import Kind
from phonedock_bridge.link.link import LISTS, HandshakeRefused, Link
from phonedock_bridge.link.paging import list_tools
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Gateway
from phonedock_bridge.wire.message import METHOD_NOT_FOUND, Message

if TYPE_CHECKING:
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.phone import Phone

# How long a starting client waits for the phone before it gets what was remembered.
_GREETING_SECONDS = 0.4
_TOOLS_SECONDS = 1.0
_UNREMEMBERED_SECONDS = 8.0
_EMPTY = {
    "prompts/list": b'{"prompts":[]}',
    "resources/list": b'{"resources":[]}',
    "resources/templates/list": b'{"resourceTemplates":[]}',
    "logging/setLevel": b"{}",
}
_NO_TOOLS = b'{"tools":[]}'


async def inspect(gateway: Gateway, phone: SavedPhone) -> Remembered:
    link = Link(gateway, Client(), protocol=phone.protocol, handshake_attempts=2)
    try:
        hello = await link.request(greeting.own_hello())
        if hello.error is None:
            return Remembered(as_text(hello.members["result"]), tools=as_text(await list_tools(link.request)))
        params = greeting.own_modern_params()
        found = await link.request(Message.request("server/discover", params))
        if found.error is not None:
            raise HandshakeRefused(hello, gateway.url)
        tools = await list_tools(link.request, params)
        return Remembered(discovery=as_text(found.members["result"]), tools=as_text(tools))
    finally:
        await link.close()


class OwnSession(Attendant):
    phone: "Phone"

    def __init__(self, hub: "Hub", phone: "Phone | None", app: App, client: Client) -> None:
        super().__init__(hub, phone, app, client)
        self.link = Link(
            self.phone, client, protocol=self.phone.saved.protocol, silence_seconds=app.silence_seconds
        )
        self.tasks = Tasks()
        self._listing = Shared(self.tasks, self._list_tools)
        self._list_params: jsontext.Text = b"{}"
        self._stale_tools: bytes | None = None  # what the client was given in place of the phone's list
        self._missed: set[str] = set()  # the other lists that it was given empty

    @property
    def _remembered(self) -> Remembered:
        return self.phone.memory.remembered

    def introduce(self, hello: Message) -> None:
        super().introduce(hello)
        self.link.introduce(hello)

    def tool_reads_only(self, name: str) -> bool:
        return self._remembered.reads_only.get(name, False)

    async def forward(self, request: Message, permit: Permit) -> Message:
        return await self.link.request(request, check=permit.check)

    async def pass_on(self, message: Message) -> None:
        await self.link.notify(message)

    async def open(self, request: Message) -> Message:
        match request.method:
            case "initialize":
                return await self._greet(request)
            case "server/discover":
                return await self._discover(request)
            case "ping":  # answered here, since the phone counts it as use and would never go idle
                return request.answered(b"{}")
            case "tools/list":
                return request.answered(await self._tools(request))
        try:
            if self.phone.answers is not False or request.method not in _EMPTY:
                return await self.link.request(request)
        except Problem:
            if request.method not in _EMPTY:
                raise
        if request.method in LISTS:
            self._missed.add(request.method.partition("/")[0])
        return request.answered(_EMPTY[request.method])

    def _patience(self, usual: float, remembered: str) -> float:
        if not remembered:
            return _UNREMEMBERED_SECONDS
        return usual / 4 if self.phone.answers is False else usual

    async def _greet(self, hello: Message) -> Message:
        remembered = self._remembered.greeting
        try:
            async with asyncio.timeout(self._patience(_GREETING_SECONDS, remembered)):
                session = await self.link.connect()
        except HandshakeRefused as refusal:
            if not remembered:
                return refusal.reply.with_id(hello.id)
            session = None
        except (Problem, TimeoutError):
            session = None
        if not session:
            return hello.answered(greeting.stand_in_greeting(hello, remembered))
        result = session.greeting.members["result"]
        if not remembered or hello.param("protocolVersion") == greeting.SESSION_REVISIONS[-1]:
            self.phone.memory.keep(structs.replace(self._remembered, greeting=as_text(result)))
        return hello.answered(greeting.announcing_tool_changes(result))

    async def _discover(self, probe: Message) -> Message:
        """A phone with sessions is used through them, which is where its tools are remembered."""
        remembered = self._remembered
        if remembered.greeting:
            return probe.refused(METHOD_NOT_FOUND, "Method not found")
        reply = await self.link.request(probe)
        if reply.error_code == METHOD_NOT_FOUND and remembered.discovery:
            return probe.answered(remembered.discovery.encode())
        return reply

    async def _tools(self, request: Message) -> bytes:
        if request.modern_version:
            self._list_params = request.members["params"]
        self._stale_tools = None
        with suppress(Problem, TimeoutError):
            async with asyncio.timeout(self._patience(_TOOLS_SECONDS, self._remembered.tools)):
                return await self._listing.result()
        self._stale_tools = self._remembered.tools.encode() or _NO_TOOLS
        return self._stale_tools

    async def _list_tools(self) -> bytes:
        tools = await list_tools(self.link.request, self._list_params)
        self.phone.memory.keep(structs.replace(self._remembered, tools=as_text(tools)))
        changed, self._missed = self._missed, set()
        if self._stale_tools not in (None, tools):
            changed.add("tools")
        self._stale_tools = None
        for kind in changed:
            self.client.write(Message.notification(f"notifications/{kind}/list_changed").raw)
        return tools

    def phone_returned(self) -> None:
        if self._stale_tools is not None or self._missed:
            self._listing.start()

    async def close(self) -> None:
        self.tasks.cancel()
        await super().close()
        await self.link.close()


KIND = Kind("generic", "Phone", lambda probe: True, inspect, OwnSession)
