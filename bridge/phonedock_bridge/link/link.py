"""One client's line to a phone. It outlives the phone's sessions, and renews them unseen."""

import asyncio
from contextlib import suppress

from phonedock_bridge.client import Client
from phonedock_bridge.limits import GOODBYE_SECONDS, SILENCE_SECONDS
from phonedock_bridge.link import modern
from phonedock_bridge.link.courier import Check, Courier
from phonedock_bridge.link.exchange import Exchange
from phonedock_bridge.link.paging import list_tools
from phonedock_bridge.link.refusals import SessionLost
from phonedock_bridge.link.session import Session
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire import faults, jsontext
from phonedock_bridge.wire.endpoint import Gateway
from phonedock_bridge.wire.message import CANCELLED, INITIALIZED, METHOD_NOT_FOUND, Message, own_id

LISTS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")

_HARMLESS_TO_REPEAT = (*LISTS, "ping", "server/discover")
_RETRY_SECONDS = 0.5
_HANDSHAKE_SECONDS = 25.0
_DISCOVER_SECONDS = 2.5  # some clients give up on the probe after 3 s


class HandshakeRefused(faults.Unsent):
    def __init__(self, reply: Message, url: str) -> None:
        super().__init__(
            "{url} refused to start a session: {reason}.",
            "Restart the MCP server on the phone.",
            code="handshake_refused",
            url=url,
            reason=str(jsontext.value(reply.error, "message"))[:200].rstrip("."),
        )
        self.reply = reply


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
        self._opening = Shared(self._tasks, self._open_session)
        self._hello: Message | None = None
        self._is_renewal = False
        self._settings: dict[tuple[str, str], Message] = {}  # what a new session must be told again
        self._modern = modern.ModernHeaders()
        self._modern_version: str | None = None

    def introduce(self, hello: Message) -> None:
        """Sets the `initialize` request that opens each session from now on."""
        if self._protocol:
            hello = hello.replacing(("params", "protocolVersion"), jsontext.encode(self._protocol))
        self._hello, self._is_renewal, self._modern_version = hello, False, None
        self._settings.clear()
        self._end_session()

    async def connect(self) -> Session | None:
        """The session, opened if need be. None for a client that never introduced itself."""
        if self._hello and (self._opening.running or not self.session):
            return await self._opening.result()
        return self.session

    async def request(
        self, request: Message, client: Client | None = None, check: Check | None = None
    ) -> Message:
        """The phone's reply. `client` gets what the phone sends on the way; `check` may stop each POST."""
        client = client or self._client
        if request.method == "initialize":
            return await self._initialize(request)
        if request.method == "server/discover":
            return await self._discover(request)
        if version := request.modern_version:
            return await self._modern_request(request, version, client, check)
        session = await self.connect()
        try:
            return await self._ask(request, session, client, check)
        except SessionLost:
            self._lose(session)
        return await self._ask(request, await self.connect(), client, check)

    async def notify(self, message: Message) -> None:
        """Passes on a notification, or a response to the phone's request."""
        if version := message.modern_version or self._modern_version:
            await self._courier.tell(message, self._modern.of(message, version), in_session=False)
        elif message.method != INITIALIZED:  # the handshake has sent its own
            # A response belongs to the session that asked, and may be what the handshake waits for.
            session = await self.connect() if message.method else self.session
            try:
                await self._courier.tell(
                    message, session.headers if session else (), in_session=bool(session)
                )
            except SessionLost:
                self._lose(session)

    async def close(self) -> None:
        """Ends the session, within a short bound."""
        try:
            async with asyncio.timeout(GOODBYE_SECONDS):
                await self._goodbyes.wait(GOODBYE_SECONDS / 2)
                self._end_session()
                await self._goodbyes.wait(GOODBYE_SECONDS)
        except TimeoutError:
            pass
        self._goodbyes.cancel()
        self._tasks.cancel()

    async def _ask(
        self, request: Message, session: Session | None, client: Client, check: Check | None
    ) -> Message:
        exchange = Exchange(request, session.headers if session else (), client)
        try:
            reply = await self._ask_safely(exchange, in_session=session is not None, check=check)
        except (asyncio.CancelledError, faults.Interrupted) as reason:
            if exchange.sent and getattr(reason, "code", "timeout") == "timeout":
                params = jsontext.as_object({"requestId": request.id or b"null"})
                notice = request.cancellation or Message.notification(CANCELLED, params)
                self._goodbyes.start(self._courier.tell(notice, exchange.headers, in_session=False))
            raise
        if reply.error is None and request.method != "tools/call":
            self._remember_setting(request)
        return reply

    async def _ask_safely(self, exchange: Exchange, *, in_session: bool, check: Check | None) -> Message:
        try:
            return await self._courier.ask(exchange, in_session=in_session, check=check)
        except faults.Interrupted as problem:
            if problem.code != "reset" or exchange.request.method not in _HARMLESS_TO_REPEAT:
                raise
        # Under another id, since the phone may still hold the first.
        again = Exchange(exchange.request.with_id(own_id()), exchange.headers, exchange.client)
        reply = await self._courier.ask(again, in_session=in_session, check=check)
        return reply.with_id(exchange.request.id)

    def _remember_setting(self, request: Message) -> None:
        if request.method in ("logging/setLevel", "resources/subscribe"):
            self._settings[request.method, str(request.param("uri"))] = request
        elif request.method == "resources/unsubscribe":
            self._settings.pop(("resources/subscribe", str(request.param("uri"))), None)

    async def _initialize(self, hello: Message) -> Message:
        if self._opening.running:
            await asyncio.wait([self._opening.start()])
        self.introduce(hello)
        try:
            return (await self._opening.result()).greeting.with_id(hello.id)
        except HandshakeRefused as refusal:
            return refusal.reply.with_id(hello.id)

    async def _open_session(self) -> Session:
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                session = self.session = await self._shake_hands()
                await self._say_initialized(session)
                for setting in list(self._settings.values()):
                    with suppress(Problem):
                        await self._ask(setting.with_id(own_id()), session, self._client, None)
        except (TimeoutError, faults.Interrupted) as failure:
            self._end_session()
            # Whatever became of the handshake, the request that waits for it has not been sent.
            cause = failure if isinstance(failure, Problem) else faults.stopped_answering(self.gateway.url)
            raise faults.Unsent(
                cause.cause,
                "Wake the phone, check that its MCP server is on, and try again.",
                code=cause.code,
                **cause.values,
            ) from None
        except BaseException:
            self._end_session()
            raise
        self.adopt(session)
        if self._is_renewal:
            self._tasks.start(self._announce_changes(session))
        self._is_renewal = True
        return session

    async def _shake_hands(self) -> Session:
        assert self._hello
        attempts_left = self._handshake_attempts
        while True:
            exchange = Exchange(
                self._hello.with_id(own_id()) if self._is_renewal else self._hello, (), self._client
            )
            try:
                reply = await self._courier.ask(exchange, in_session=False)
                break
            except Problem as problem:
                attempts_left -= 1
                if problem.code not in ("refused", "reset") or not attempts_left:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)
        if reply.error is not None:
            raise HandshakeRefused(reply, self.gateway.url)
        return Session(exchange.session_id, reply)

    async def _say_initialized(self, session: Session) -> None:
        notice = Message.notification(INITIALIZED)
        try:
            await self._courier.tell(notice, session.headers, in_session=False)
        except Problem as problem:
            if problem.code == "reset":
                await self._courier.tell(notice, session.headers, in_session=False)
            elif problem.code in ("refused", "unreachable", "silent"):
                raise

    def adopt(self, session: Session) -> None:
        """Uses a session that is open on the phone."""
        self.session = session
        session.listener = self._tasks.start(self._listen(session))

    async def _listen(self, session: Session) -> None:
        if await session.listen(self._courier, self._client):
            session.listener = None
            self._lose(session)
            await self.after_unasked_loss()

    async def after_unasked_loss(self) -> None:
        """Renews at once, so that notifications keep coming to a client that is not calling."""
        await self.connect()

    async def _announce_changes(self, session: Session) -> None:
        for kind in ("tools", "prompts", "resources"):
            if session.greeting.result("capabilities", kind) is not None:
                await self._client.push(Message.notification(f"notifications/{kind}/list_changed"))

    def _lose(self, session: Session | None) -> None:
        if session and session is self.session:
            self.session = None
            if session.listener:
                session.listener.cancel()

    def _end_session(self) -> None:
        session = self.session
        self._lose(session)
        if session and session.id:
            self._goodbyes.start(self._delete(session))

    async def _delete(self, session: Session) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                with await self.gateway.send(b"DELETE", session.headers) as response:
                    await response.read()

    async def _discover(self, probe: Message) -> Message:
        """Any answer but a modern one sends the client to `initialize`, which gives the real cause."""
        if (version := probe.modern_version) and not self._protocol:
            with suppress(Problem, TimeoutError):
                async with asyncio.timeout(_DISCOVER_SECONDS):
                    exchange = Exchange(probe, self._modern.of(probe, version), self._client)
                    reply = await self._ask_safely(exchange, in_session=False, check=None)
                if reply.result("supportedVersions") or reply.error_code in modern.ERRORS:
                    return reply
        return probe.refused(METHOD_NOT_FOUND, "Method not found")

    async def _modern_request(
        self, request: Message, version: str, client: Client, check: Check | None
    ) -> Message:
        async def ask(message: Message) -> Message:
            exchange = Exchange(message, self._modern.of(message, version), client)
            reply = await self._ask_safely(exchange, in_session=False, check=check)
            return self._modern.learn(reply) if message.method == "tools/list" else reply

        if not self._hello:
            self._modern_version = version
        reply = await ask(request)
        if reply.error_code != modern.HEADER_MISMATCH or request.method != "tools/call":
            return reply
        meta = jsontext.find(request.raw, "params", "_meta") or b"{}"
        await list_tools(ask, jsontext.as_object({"_meta": meta}))
        return await ask(request)
