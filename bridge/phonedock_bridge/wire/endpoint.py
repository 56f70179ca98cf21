"""One URL by one route: a pool of connections that knows whether a failed request was sent."""

import asyncio
import ssl
import time
from collections.abc import Callable
from typing import NamedTuple, Protocol
from urllib.parse import urljoin

from phonedock_bridge import __version__
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import dial
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.http import Body, Connection, Headers, Response

POST_HEADERS = ((b"Accept", b"application/json, text/event-stream"), (b"Content-Type", b"application/json"))

# Below the 5 s after which common servers close, and too short for a phone to fall asleep unseen.
_IDLE_SECONDS = 4.0
_MOST_IDLE = 32
_PROBE_SECONDS = 7.0
_PROBE_BODY = b'{"jsonrpc":"2.0","id":0,"method":"ping"}'
_SHORTEST_SECRET_BYTES = 8

# Raises `Unsent` to stop a request. It runs last, since finding the phone and connecting can take seconds.
Check = Callable[[], None]


def no_check() -> None:
    pass


class Probe(NamedTuple):
    """How a server answers a ping with no token and no session, which disturbs no phone."""

    status: int
    challenge: bytes  # WWW-Authenticate
    body: bytes


class Gateway(Protocol):
    """The way to a phone. `send` adds the token, and raises `Unsent` or `Interrupted`."""

    @property
    def url(self) -> str: ...

    async def send(
        self,
        method: bytes,
        headers: Headers = (),
        body: Body = b"",
        *,
        target: str | None = None,
        check: Check = no_check,
    ) -> Response: ...

    async def probe(self) -> Probe: ...


class Gatekeeper(Protocol):
    """Decides whether a new connection leads to the right phone, by raising `Unsent` if not."""

    async def check_peer(self, peer: str) -> None: ...

    @property
    def check_probe(self) -> Callable[[Probe], None] | None: ...


def authorization(token: str | None) -> Headers:
    return [(b"Authorization", b"Bearer " + token.encode())] if token else []


class _Refusal(Response):
    """A server may quote the token in its error, and the client would write that to its log."""

    secret = b""

    async def read(self, limit: int = 64 << 10) -> bytes:
        body = await super().read(limit)
        return body.replace(self.secret, b"[token]") if len(self.secret) >= _SHORTEST_SECRET_BYTES else body


class _Idle(NamedTuple):
    connection: Connection
    since: float  # by the wall clock, which keeps running while the computer sleeps


class Endpoint:
    def __init__(
        self,
        address: Address,
        *,
        token: str | None = None,
        dialer: dial.Dial = dial.dial_tcp,
        fingerprint: str | None = None,
        gatekeeper: Gatekeeper | None = None,
    ) -> None:
        self.address = address
        self.url = str(address)
        self._dial = dialer
        self._fingerprint = fingerprint
        self._gatekeeper = gatekeeper
        self._target = address.target
        self._authorization = authorization(token)
        self._base_headers = [
            (b"Host", address.authority.encode()),
            (b"User-Agent", b"phonedock/" + __version__.encode()),
        ]
        self._idle: list[_Idle] = []
        self._sweep: asyncio.TimerHandle | None = None
        # Some servers close after each response without saying so. The first attempt at reuse tells.
        self._keeps_connections: bool | None = None

    async def send(
        self,
        method: bytes,
        headers: Headers = (),
        body: Body = b"",
        *,
        target: str | None = None,
        check: Check = no_check,
    ) -> Response:
        """A streamed `body` needs a Content-Length among `headers`."""
        headers = [*self._authorization, *headers]
        response = await self._send(method, target or self._target, headers, body, check)
        if response.status in (307, 308) and not target and (moved := self._redirect(response)):
            with response:
                self._target = moved
            return await self._send(method, moved, headers, body, check)
        return response

    def _redirect(self, response: Response) -> str | None:
        """Only within the origin, as from /mcp to /mcp/: the token goes nowhere else."""
        try:
            moved = Address.parse(urljoin(self.address.url, response.header(b"location").decode("latin-1")))
        except (Problem, ValueError):
            return None
        return moved.target if moved[:3] == self.address[:3] else None

    async def _send(self, method: bytes, target: str, headers: Headers, body: Body, check: Check) -> Response:
        idle = self._take_idle()
        connection = idle.connection if idle else await self._admitted_connection()
        try:
            response = await self._exchange(connection, method, target, headers, body, self._release, check)
        except Interrupted:
            if idle:
                self._note_closed()
            self.close()
            raise
        if idle:
            self._keeps_connections = True
        return response

    def _note_closed(self) -> None:
        self._keeps_connections = bool(self._keeps_connections)

    async def _exchange(
        self,
        connection: Connection,
        method: bytes,
        target: str,
        headers: Headers,
        body: Body,
        release: Callable[[Connection], None],
        check: Check = no_check,
    ) -> Response:
        sized = method == b"POST" and isinstance(body, bytes | bytearray)
        length = [(b"Content-Length", b"%d" % len(body))] if sized else []  # type: ignore[arg-type]
        try:
            check()
            head = await connection.exchange(method, target, [*self._base_headers, *headers, *length], body)
        except BaseException:
            connection.close()
            raise
        if head.status < 300:
            return Response(head, connection, release)
        refusal = _Refusal(head, connection, release)
        refusal.secret = dict(headers).get(b"Authorization", b"").removeprefix(b"Bearer ")
        return refusal

    async def probe(self) -> Probe:
        """Always on a new connection, so that it shows whether the phone is there now."""
        connection = await self._connect()
        try:
            return await self._probe(connection)
        finally:
            connection.close()

    async def _probe(self, connection: Connection) -> Probe:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                response = await self._exchange(
                    connection, b"POST", self._target, POST_HEADERS, _PROBE_BODY, Connection.close
                )
                endless = b"event-stream" in response.header(b"content-type")
                body = await (response.next_chunk() if endless else response.read())
        except (TimeoutError, Interrupted):
            raise Unsent(
                "{url} does not answer as an MCP server.",
                "Wake the phone, and check that its MCP server is on.",
                code="unreachable",
                url=self.url,
            ) from None
        probe = Probe(response.status, response.header(b"www-authenticate"), bytes(body))
        if self._gatekeeper and self._gatekeeper.check_probe:
            self._gatekeeper.check_probe(probe)
        return probe

    async def _admitted_connection(self) -> Connection:
        connection = await self._connect()
        if not (self._gatekeeper and self._gatekeeper.check_probe):
            return connection
        try:
            await self._probe(connection)
        except BaseException:
            connection.close()
            raise
        if connection.recycle():
            return connection
        connection.close()
        return await self._connect()

    async def _connect(self) -> Connection:
        streams = await self._dial(self.address)
        connection = Connection(streams, self.url)
        try:
            if self._gatekeeper:
                await self._gatekeeper.check_peer(connection.peer)
            if self.address.scheme == "https":
                await self._secure(streams[1])
        except BaseException:
            connection.close()
            raise
        return connection

    async def _secure(self, writer: asyncio.StreamWriter) -> None:
        try:
            seen = await dial.secure(writer, self.address, verify=not self._fingerprint)
            if self._fingerprint in (None, seen):
                return
        except ssl.SSLCertVerificationError:
            _, second = await self._dial(self.address)
            try:
                seen = await dial.secure(second, self.address, verify=False)
            finally:
                second.transport.abort()
        raise Unsent(
            "{url} shows a certificate that is not trusted here, with the fingerprint {fingerprint}.",
            "If the phone shows the same fingerprint, add the phone in Phonedock and confirm it.",
            code="untrusted_certificate",
            url=self.url,
            fingerprint=seen,
        )

    def _take_idle(self) -> _Idle | None:
        while self._idle:
            idle = self._idle.pop()
            if abs(time.time() - idle.since) < _IDLE_SECONDS:
                if idle.connection.is_open:
                    return idle
                self._note_closed()
            idle.connection.close()
        return None

    def _release(self, connection: Connection) -> None:
        if len(self._idle) < _MOST_IDLE and self._keeps_connections is not False and connection.recycle():
            self._idle.append(_Idle(connection, time.time()))
            self._sweep = self._sweep or asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._expire)
        else:
            connection.close()

    def _expire(self) -> None:
        while self._idle and abs(time.time() - self._idle[0].since) >= _IDLE_SECONDS:
            self._idle.pop(0).connection.close()
        loop = asyncio.get_running_loop()
        self._sweep = loop.call_later(_IDLE_SECONDS, self._expire) if self._idle else None

    def close(self) -> None:
        """Closes the idle connections. The endpoint stays usable."""
        while self._idle:
            self._idle.pop().connection.close()
