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
from phonedock_bridge.link.handshake import HandshakeRefused
from phonedock_bridge.link.link import Link
from phonedock_bridge.link.paging import list_tools
from phonedock_bridge.link.session import Session
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Gateway
from phonedock_bridge.wire.message import CHANGING_LISTS, METHOD_NOT_FOUND, Message, list_changed

if TYPE_CHECKING:
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.phone import Phone

# How long a starting client waits for the phone before it gets what was remembered.
_GREETING_SECONDS = 0.4
_LIST_SECONDS = 1.0
_UNREMEMBERED_SECONDS = 8.0
_EMPTY = {
    "prompts/list": b'{"prompts":[]}',
    "resources/list": b'{"resources":[]}',
    "resources/templates/list": b'{"resourceTemplates":[]}',
    "logging/setLevel": b"{}",
}
_NOT_TO_BE_CACHED = {"resultType": b'"complete"', "ttlMs": b"0", "cacheScope": b'"private"'}
_CATCH_UP_PAUSES = (0, 1, 2, 4, 8, 16)
_PASSING_TROUBLES = ("reset", "silent", "server_error", "no_tools", "handshake_refused", "session_lost")


class _Visit(Link):
    def adopt(self, session: Session) -> None:
        """Too brief to need the notification stream."""
        self.session = session


async def inspect(gateway: Gateway, phone: SavedPhone) -> Remembered:
    link = _Visit(gateway, Client(), protocol=phone.protocol, handshake_attempts=2)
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
    """What a client needs in order to start is answered from memory when the phone is slow or off."""

    phone: "Phone"

    def __init__(self, hub: "Hub", phone: "Phone | None", app: App, client: Client) -> None:
        super().__init__(hub, phone, app, client)
        self.link = Link(
            self.phone, client, protocol=self.phone.saved.protocol, silence_seconds=app.silence_seconds
        )
        self.tasks = Tasks()
        self._listing = Shared(self.tasks, self._list_tools)
        self._catching_up = Shared(self.tasks, self._catch_up)
        self._list_params: jsontext.Text = b"{}"
        self._stand_ins: dict[str, bytes] = {}  # what the client was given in place of each kind of list

    @property
    def _remembered(self) -> Remembered:
        return self.phone.memory.remembered

    def introduce(self, hello: Message) -> None:
        super().introduce(hello)
        self.link.introduce(hello)

    def tool_reads_only(self, name: str) -> bool:
        return self._remembered.reads_only.get(name, False)

    async def forward(self, request: Message, permit: Permit) -> Message:
        reply = await self.link.request(request, check=permit.check)
        self.phone_returned()
        return reply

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
                return await self._tools(request)
            case method if method in _EMPTY:
                return await self._ask_or_answer_empty(request)
        return await self.link.request(request)

    def _patience(self, usual: float, remembered: str) -> asyncio.Timeout:
        if not remembered:
            return asyncio.timeout(_UNREMEMBERED_SECONDS)
        return asyncio.timeout(usual / 4 if self.phone.answers is False else usual)

    async def _greet(self, hello: Message) -> Message:
        remembered, session = self._remembered.greeting, None
        try:
            async with self._patience(_GREETING_SECONDS, remembered):
                session = await self.link.connect()
        except HandshakeRefused as refusal:
            if not remembered:
                return refusal.reply.with_id(hello.id)
        except (Problem, TimeoutError):
            pass
        if not session:
            return hello.answered(greeting.stand_in_greeting(hello, remembered))
        result = session.greeting.members["result"]
        if not remembered or hello.param("protocolVersion") == greeting.SESSION_REVISIONS[-1]:
            self.phone.memory.keep(structs.replace(self._remembered, greeting=as_text(result)))
        return hello.answered(greeting.announcing_changes(result, "tools"))

    async def _discover(self, probe: Message) -> Message:
        remembered, reply = self._remembered, probe.refused(METHOD_NOT_FOUND, "Method not found")
        with suppress(TimeoutError):
            async with self._patience(_GREETING_SECONDS, remembered.greeting or remembered.discovery):
                reply = await self.link.request(probe)
        if reply.error_code == METHOD_NOT_FOUND and remembered.discovery:
            return probe.answered(remembered.discovery.encode())
        return reply

    async def _tools(self, request: Message) -> Message:
        self._list_params = request.members["params"] if request.modern_version else b"{}"
        self._stand_ins.pop("tools", None)
        with suppress(Problem, TimeoutError):
            async with self._patience(_LIST_SECONDS, self._remembered.tools):
                if self._listing.running:  # it began before the change that the client may be asking about
                    await asyncio.wait([self._listing.start()])
                return request.answered(await self._listing.result())
        return self._stand_in(request, self._remembered.tools.encode() or b'{"tools":[]}')

    async def _ask_or_answer_empty(self, request: Message) -> Message:
        if self.phone.answers is not False:
            with suppress(Problem, TimeoutError):
                async with asyncio.timeout(_LIST_SECONDS):
                    await self.link.connect()
                return await self.link.request(request)
        self.link.remember(request)
        return self._stand_in(request, _EMPTY[request.method])

    def _stand_in(self, request: Message, result: bytes) -> Message:
        self._stand_ins[request.method.partition("/")[0]] = result
        if self.phone.answers is not False:
            self._catching_up.start()
        if request.modern_version:
            result = jsontext.as_object(jsontext.members(result) | _NOT_TO_BE_CACHED)
        return request.answered(result)

    async def _list_tools(self) -> bytes:
        tools = await list_tools(self.link.request, self._list_params)
        self.phone.memory.keep(structs.replace(self._remembered, tools=as_text(tools)))
        given, self._stand_ins = self._stand_ins, {}
        for kind in CHANGING_LISTS:
            if given.get(kind, tools) != tools:
                self.client.write(list_changed(kind).raw)
        return tools

    def phone_returned(self) -> None:
        if self._stand_ins:
            self._catching_up.start()

    async def _catch_up(self) -> None:
        """A phone that has only just come up may fail at first. An absent one is watched by the hub."""
        for pause in _CATCH_UP_PAUSES:
            await asyncio.sleep(pause)
            try:
                if self._stand_ins:
                    await self._listing.result()
                return
            except Problem as problem:
                if self.phone.answers is False or problem.code not in _PASSING_TROUBLES:
                    return

    async def close(self) -> None:
        self.tasks.cancel()
        await super().close()
        await self.link.close()


KIND = Kind("generic", "Phone", lambda probe: True, inspect, OwnSession)
