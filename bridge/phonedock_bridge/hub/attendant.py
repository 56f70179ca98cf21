"""Serves one connected AI app. Every way into the hub passes through here, so the controls always hold."""

import asyncio
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from phonedock_bridge.api.views import Outcome
from phonedock_bridge.client import Client
from phonedock_bridge.hub.permit import Blocked, Permit
from phonedock_bridge.hub.wording import for_person, plain_name
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.message import INTERNAL_ERROR, LISTS, META_CLIENT, Message

if TYPE_CHECKING:
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.phone import Phone

# What a client needs in order to start. None of it shows or changes anything on the phone.
_OPENING = (*LISTS, "initialize", "server/discover", "ping", "logging/setLevel", "subscriptions/listen")
_READS = (
    "resources/read",
    "resources/subscribe",
    "resources/unsubscribe",
    "prompts/get",
    "completion/complete",
    "tasks/get",
    "tasks/list",
    "tasks/result",
)
_LONGEST_ERROR_BYTES = 64 << 10  # a larger result is not parsed just to colour a line of activity


class App(NamedTuple):
    client_id: str | None  # from --client
    working_folder: str
    silence_seconds: float


class Attendant(ABC):
    def __init__(self, hub: "Hub", phone: "Phone | None", app: App, client: Client) -> None:
        self.hub = hub
        self.app = app
        self.client = client
        self.phone: Phone | None = None
        self._own_name = ""
        self._table_name = _table_name(app.client_id)
        self.attach(phone)

    @abstractmethod
    async def open(self, request: Message) -> Message:
        """Answers the handshake and the lists, also while the phone is off."""

    @abstractmethod
    async def forward(self, request: Message, permit: Permit) -> Message:
        """Answers any other request. `permit.check` must run just before each send."""

    @abstractmethod
    async def pass_on(self, message: Message) -> None:
        """Takes a notification, or a response to the phone's request."""

    @abstractmethod
    def tool_reads_only(self, name: str) -> bool: ...

    def phone_returned(self) -> None:  # noqa: B027
        """The phone answers again, or has a new token."""

    @property
    def name(self) -> str:
        return self._table_name or self._own_name or "MCP client"

    @property
    def phone_name(self) -> str:
        return self.phone.saved.name if self.phone else ""

    def attach(self, phone: "Phone | None") -> None:
        """Sets the saved phone whose settings apply."""
        if self.phone:
            self.phone.detach(self)
        self.phone = phone
        if phone:
            phone.attach(self)

    def introduce(self, hello: Message) -> None:
        """Takes the client's `initialize`, from the client or from the relay after a change of hub."""
        self._own_name = plain_name(hello.param("clientInfo", "name") or "")
        self.hub.board.changed()

    def reads_only(self, request: Message) -> bool:
        if request.method == "tools/call":
            return self.tool_reads_only(str(request.param("name")))
        return request.method in _READS

    async def request(self, request: Message) -> Message:
        if request.method == "initialize":
            self.client.keep_hello(request)
            self.introduce(request)
        elif not self._own_name:
            self._own_name = plain_name(request.param("_meta", META_CLIENT, "name") or "")
        if request.method in _OPENING:
            return await self.open(request)
        tool = plain_name(request.param("name") if request.method == "tools/call" else request.method)
        call, outcome = self.hub.activity.begin(self.name, self.phone_name, tool), Outcome.FAILED
        try:
            permit = Permit(self, request, tool)
            await permit.obtain()
            reply = await self.forward(request, permit)
            outcome = _outcome(reply)
            return reply
        except Blocked:
            outcome = Outcome.BLOCKED
            raise
        except asyncio.CancelledError:
            outcome = Outcome.CANCELLED
            raise
        finally:
            self.hub.activity.end(call, outcome)

    async def notify(self, message: Message) -> None:
        # A call with no id would otherwise slip past the controls.
        if message.is_reply or message.method.startswith("notifications/"):
            await self.pass_on(message)

    def failure(self, request: Message, problem: Problem) -> Message:
        """A failed call is a tool error, which the model reads and can pass on to the person."""
        text = str(for_person(problem, self.phone_name))
        if request.method == "tools/call":
            return request.tool_result(text, failed=True)
        return request.refused(INTERNAL_ERROR, text)

    async def close(self) -> None:
        if self.phone:
            self.phone.detach(self)


def _table_name(client_id: str | None) -> str:
    if not client_id:
        return ""
    from phonedock_installers.clients import CLIENTS

    return CLIENTS[client_id].name if client_id in CLIENTS else plain_name(client_id)


def _outcome(reply: Message) -> Outcome:
    flagged = len(reply.raw) < _LONGEST_ERROR_BYTES and reply.result("isError") is True
    return Outcome.FAILED if flagged or reply.error is not None else Outcome.DONE
