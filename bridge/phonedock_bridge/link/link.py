"""One client's line to a phone. It outlives the phone's sessions, and renews them unseen."""

import asyncio
from contextlib import suppress

from phonedock_bridge.client import Client
from phonedock_bridge.limits import GOODBYE_SECONDS, SILENCE_SECONDS
from phonedock_bridge.link import handshake, refusals
from phonedock_bridge.link.courier import Courier
from phonedock_bridge.link.exchange import Exchange
from phonedock_bridge.link.refusals import Outcome
from phonedock_bridge.link.session import Session
from phonedock_bridge.link.stateless import Stateless
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Check, Gateway, no_check
from phonedock_bridge.wire.message import CANCELLED, INITIALIZED, METHOD_NOT_FOUND, Message, own_id

_DELETE_SECONDS = 10.0


class Link:
    def __init__(
        self,
        gateway: Gateway,
        client: Client,
        *,
        protocol: str | None = None,
        silence_seconds: float = SILENCE_SECONDS,
        handshake_attempts: int = 1,
    ) -> None:
        self.gateway = gateway
        self.session: Session | None = None
        self._client = client
        self._protocol = protocol
        self._handshake_attempts = handshake_attempts
        self._tasks = Tasks()
        self._goodbyes = Tasks()
        self._courier = Courier(gateway, self._tasks, silence_seconds)
        self._stateless = Stateless(self._courier)
        self._opening = Shared(self._tasks, self._open_session)
        self._hello: Message | None = None
        self._is_renewal = False
        self._settings: dict[tuple[str, str], Message] = {}  # what a new session must be told again
        self._modern_version: str | None = None  # of the last request, for notifications that name none

    def introduce(self, hello: Message) -> None:
        """Sets the `initialize` request that opens each session from now on."""
        if self._protocol:
            hello = hello.replacing(("params", "protocolVersion"), jsontext.encode(self._protocol))
        self._hello, self._is_renewal = hello, False
        self._settings.clear()
        self._end_session()

    async def connect(self) -> Session | None:
        """The session, opened if need be. None for a client that never introduced itself."""
        while self._hello and (self._opening.running or not self.session):
            if session := await self._opening.result():
                return session
        return self.session

    async def request(
        self, request: Message, client: Client | None = None, check: Check = no_check
    ) -> Message:
        """The phone's reply. `client` gets what the phone sends on the way; `check` may stop each POST."""
        client = client or self._client
        if request.method == "initialize":
            return await self._initialize(request)
        if request.method == "server/discover":
            return await self._discover(request)
        if version := request.modern_version:
            self._modern_version = version
            return await self._stateless.request(request, version, client, check)
        session = await self.connect()
        outcome = await self._ask(request, session, client, check)
        if session and refusals.hints_at_loss(outcome) and await self._was_lost(session, outcome):
            self._lose(session)
            outcome = await self._ask(request, await self.connect(), client, check)
            if refusals.shows_loss(outcome):
                raise refusals.session_refused(self.gateway.url)
        reply = refusals.reply_in(outcome, request, self.gateway.url)
        if reply.error is None:
            self.remember(request)
        return reply

    async def notify(self, message: Message) -> None:
        """Passes on a notification, or a response to the phone's request."""
        if version := message.modern_version or (None if self._hello else self._modern_version):
            await self._stateless.notify(message, version)
        elif not message.method:
            # A response belongs to the session that asked, and may be what the handshake waits for.
            if answer := self._courier.reader.inquiries.for_phone(message):
                await self._tell(answer, self.session)
        # The handshake has sent its own `initialized`.
        elif message.method != INITIALIZED and not await self._tell(message, await self.connect()):
            await self._tell(message, await self.connect())

    def remember(self, request: Message) -> None:
        """Keeps a request that sets something up in a session, to repeat it in each new one."""
        if request.method in ("logging/setLevel", "resources/subscribe"):
            self._settings[request.method, str(request.param("uri"))] = request
        elif request.method == "resources/unsubscribe":
            self._settings.pop(("resources/subscribe", str(request.param("uri"))), None)

    def adopt(self, session: Session) -> None:
        """Uses a session that is open on the phone."""
        self.session = session
        self._courier.listening = True
        session.listener = self._tasks.start(self._listen(session))

    async def after_unasked_loss(self) -> None:
        """Renews at once, so that notifications keep coming to a client that is not calling."""
        await self.connect()

    async def close(self) -> None:
        """Ends the session, within a short bound."""
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                await self._goodbyes.wait(GOODBYE_SECONDS / 2)  # cancellations need the session
                self._end_session()
                await self._goodbyes.wait(GOODBYE_SECONDS)
        self._goodbyes.cancel()
        self._tasks.cancel()

    async def _initialize(self, hello: Message) -> Message:
        self.introduce(hello)
        try:
            session = await self.connect()
        except handshake.HandshakeRefused as refusal:
            return refusal.reply.with_id(hello.id)
        assert session
        return session.greeting.with_id(hello.id)

    async def _discover(self, probe: Message) -> Message:
        """Any answer but a modern one sends the client to `initialize`, which gives the real cause."""
        version = None if self._protocol else probe.modern_version
        reply = await self._stateless.discover(probe, version, self._client) if version else None
        return reply or probe.refused(METHOD_NOT_FOUND, "Method not found")

    async def _ask(
        self, request: Message, session: Session | None, client: Client, check: Check = no_check
    ) -> Outcome:
        exchange = Exchange(request, session.headers if session else (), client)
        try:
            return await self._courier.ask(exchange, check)
        except asyncio.CancelledError:
            self._cancel_on_phone(exchange)
            raise
        except Problem as problem:
            if problem.code in ("timeout", "too_large"):
                self._cancel_on_phone(exchange)
            raise

    def _cancel_on_phone(self, exchange: Exchange) -> None:
        if exchange.sent:
            request = exchange.request
            params = jsontext.as_object({"requestId": request.id or b"null"})
            notice = request.cancellation or Message.notification(CANCELLED, params)
            self._goodbyes.start(self._courier.tell(notice, exchange.headers))

    async def _tell(self, message: Message, session: Session | None) -> bool:
        """False if the message was refused because the session is gone."""
        refusal = await self._courier.tell(message, session.headers if session else ())
        if lost := session is not None and refusals.shows_loss(refusal):
            self._lose(session)
        return not lost

    async def _was_lost(self, session: Session, outcome: Outcome) -> bool:
        """A hint is believed once a harmless request fares the same, or a call might run twice."""
        if refusals.shows_loss(outcome):
            return True
        with suppress(Problem):
            return refusals.alike(outcome, await self._ask(Message.request("tools/list"), session, Client()))
        return False

    async def _open_session(self) -> Session | None:
        """None if the client has introduced itself anew meanwhile."""
        hello = self._hello
        assert hello
        try:
            async with handshake.bounded(self.gateway.url):
                opener = hello.with_id(own_id()) if self._is_renewal else hello
                session = await handshake.initialize(
                    self._courier, opener, self._client, self._handshake_attempts
                )
                self.session = session
                await self._courier.tell(Message.notification(INITIALIZED), session.headers)
                for setting in list(self._settings.values()):
                    with suppress(Problem):
                        await self._ask(setting.with_id(own_id()), session, self._client)
        except BaseException:
            self._end_session()
            raise
        if hello is not self._hello:
            self._end_session()
            return None
        self.adopt(session)
        if self._is_renewal:
            session.announce_changes(self._client)
        self._is_renewal = True
        return session

    async def _listen(self, session: Session) -> None:
        lost = await session.listen(self._courier, self._client)
        self._courier.listening = False
        if lost:
            session.listener = None
            self._lose(session)
            await self.after_unasked_loss()

    def _lose(self, session: Session | None) -> None:
        if session and session is self.session:
            self.session = None
            self._courier.reader.inquiries.session_ended()
            if session.listener:
                session.listener.cancel()

    def _end_session(self) -> None:
        session = self.session
        self._lose(session)
        if session and session.id:
            self._goodbyes.start(self._delete(session))

    async def _delete(self, session: Session) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_DELETE_SECONDS):
                with await self.gateway.send(b"DELETE", session.headers) as response:
                    await response.read()
