"""The demo phones for tests: a record of what reached them, a clock to move, and switches for faults.

The fixtures `autojs6` and `serverkit` are running phones; `phones` makes more:

    strict = phones.autojs6(allow_all=False)              # shows prompts; then strict.allow(), strict.deny()
    wifi = phones.autojs6(host="127.0.0.2", port=9637)    # pairs as "lan"
    other = phones.serverkit(json_replies=True, pairing_survives=True)
    far = phones.process("autojs6", host="0.0.0.0", port=9637)   # far.kill(), far.freeze(), far.thaw()

Inside `with host.entered():` a phone starts on that host of `lan.py`. What a person can do is in
`phonedock_bridge.demo`: `screen`, `allow`, `deny`, `rotate_token`, `revoke_all`, `switch_group`,
`switch_sudo`, `stop`, `start` and `restart`. Add faults by appending ASGI wrappers to `phone.wrappers`.
"""

import asyncio
import contextlib
import json
import socket
import struct
import sys
import time
from dataclasses import dataclass, field

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response

from phonedock_bridge.demo.android import CHANGES, Android
from phonedock_bridge.demo.autojs6 import AutoJs6Phone
from phonedock_bridge.demo.fleet import Fleet
from phonedock_bridge.demo.pairing import Pairings, RateLimit
from phonedock_bridge.demo.phone import not_found
from phonedock_bridge.demo.serverkit import ServerKitPhone
from phonedock_bridge.demo.toolbox import tool


@dataclass
class Seen:
    """One HTTP request that reached a phone. The bodies of uploads are not kept."""

    method: str
    path: str
    query: str
    headers: Headers
    body: bytes = b""
    status: int | None = None
    finished: bool = False
    at: float = field(default_factory=time.monotonic)

    @property
    def json(self):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(self.body)

    @property
    def rpc(self):
        """The JSON-RPC method, or None."""
        return self.json.get("method") if isinstance(self.json, dict) else None

    @property
    def tool(self):
        return self.json["params"]["name"] if self.rpc == "tools/call" else None


class _Watched:
    """`requests` has every `Seen`; `ran` the name and arguments of every call that got past the gates.

    A wrapper is `async def wrapper(app, scope, receive, send)`, where `scope["seen"]` is the `Seen`,
    body included, and `await app(scope, receive, send)` lets the phone answer.
    """

    def __init__(self, *arguments, **options):
        self.requests, self.ran, self.wrappers = [], [], []
        self._skipped = 0
        super().__init__(*arguments, **options)

    def seen(self, rpc):
        """The requests with this JSON-RPC method."""
        return [request for request in self.requests if request.rpc == rpc]

    def skip(self, seconds):
        """Moves the phone's clock on, so that prompts, codes, cooldowns and rate windows run out."""
        self._skipped += seconds
        self.on_change()

    def now(self):
        return super().now() + self._skipped

    def cut_connections(self):
        """Resets every open connection. Sessions and running calls live on."""
        self._soon(self.reset)

    def reset(self, scope=None):
        """For wrappers: resets the connection of this request, or all."""
        for connection in list(self._http.connections):
            if scope is None or connection.client == scope["client"]:
                at_once = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
                with contextlib.suppress(OSError):
                    peer = connection.transport.get_extra_info("socket")
                    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
                connection.transport.abort()

    async def serve(self, scope, receive, send):
        seen = Seen(scope["method"], scope["path"], scope["query_string"].decode(), Headers(scope=scope))
        unread = []
        while seen.path != "/mcp/file" and (not unread or unread[-1].get("more_body")):
            unread.append(await receive())
        seen.body = b"".join(message.get("body", b"") for message in unread)
        self.requests.append(seen)

        async def replay():
            return unread.pop(0) if unread else await receive()

        async def note(message):
            seen.status = message.get("status", seen.status)
            await send(message)

        app = super().serve
        for wrapper in reversed(self.wrappers):
            app = _wrapped(wrapper, app)
        try:
            await app({**scope, "seen": seen}, replay, note)
        finally:
            seen.finished = True


def _wrapped(wrapper, app):
    return lambda *call: wrapper(app, *call)


class _RecordedAndroid(Android):
    ran = None

    async def run(self, name, arguments):
        self.ran.append((name, arguments))
        return await super().run(name, arguments)

    @tool("device", CHANGES)
    async def echo(self, text: str = "", seconds: float = 0, times: int = 1) -> str:
        """Waits, then returns the text, repeated. Only the tests' phone has it."""
        await asyncio.sleep(seconds)
        return text * times


class _Trusting(Pairings):
    def check(self, who, now):
        return None


class AutoJs6(_Watched, AutoJs6Phone):
    """It has one more tool, `echo(text, seconds, times)`. `android.progress_seconds` paces progress."""

    def __init__(self, *, allow_all=True, rate_limits=True, token=None, **address):
        super().__init__(android=_RecordedAndroid(), **address)
        self.android.ran = self.ran
        self.token = token or self.token
        if allow_all:
            self._pairings = _Trusting()
        if not rate_limits:
            self._request_rate = self._screenshot_rate = RateLimit(sys.maxsize, 1)

    def forget_sessions(self):
        """Sessions end, but connections stay."""
        ended, self.sessions = self.sessions, {}
        for session in ended.values():
            self._soon(session.close)


class _RecordedFleet(Fleet):
    ran = None

    async def run(self, name, arguments):
        self.ran.append((name, arguments))
        return await super().run(name, arguments)


class ServerKit(_Watched, ServerKitPhone):
    """Each switch gives the other answer to something that is not known about the real app.

    `screen.code` is the code. The servers are `fleet.servers["staging"]` and `["production"]`, each with
    `history` and `file(path)`; the databases `fleet.databases["staging-db"]` and `["production-db"]`;
    `fleet.running` has the running commands.
    """

    fleet_class = _RecordedFleet

    def __init__(
        self,
        *,
        name=ServerKitPhone.name,
        version=Fleet.version,
        json_replies=False,  # Replies are JSON, not event streams.
        plain_errors=False,  # Refusals are labelled text/plain.
        reopens_after_delete=False,  # A new `initialize` needs no reset after a clean disconnect.
        pairing_survives=False,  # A reset or a disconnect leaves the phone unlocked.
        choice_survives=True,  # A reset or a disconnect leaves the active server and database.
        has_reset=True,
        gates_everything=False,  # `end_session` and `cancel_command` need pairing too.
        gates_files=True,
        tells_sizes=True,  # Downloads have a length, and uploads are answered with a count.
        **address,
    ):
        super().__init__(**address)
        self.name, self.fleet.version, self.fleet.ran = name, version, self.ran
        self.reopens_after_delete, self.has_reset = reopens_after_delete, has_reset
        self.pairing_survives, self.choice_survives = pairing_survives, choice_survives
        self.gates_files = gates_files
        if gates_everything:
            self.fleet.open_to_all -= {"end_session", "cancel_command"}
        switched = {_as_json: json_replies, _errors_as_text: plain_errors, _without_sizes: not tells_sizes}
        self.wrappers += [wrapper for wrapper, on in switched.items() if on]

    def _end_session(self):
        unlocked = self.fleet.unlocked
        super()._end_session()
        self.fleet.unlocked = unlocked and self.pairing_survives
        if not self.choice_survives:
            self.fleet.server = self.fleet.database = None

    def _delete(self):
        response = super()._delete()
        self._ended = not self.reopens_after_delete
        return response

    def _reset(self):
        return super()._reset() if self.has_reset else not_found()

    def _file(self, path):
        return super()._file(path) if self.gates_files else self.fleet.active_server().file(path)

    async def _transfer(self, request):
        # Whether the app takes chunked uploads is not known, so nothing may rely on it.
        if request.method == "POST" and "content-length" not in request.headers:
            return PlainTextResponse("Length required.", 411)
        return await super()._transfer(request)


async def _collect(app, scope, receive):
    messages = []

    async def keep(message):
        messages.append(message)

    await app(scope, receive, keep)
    start, *rest = messages
    return start["status"], dict(Headers(raw=start["headers"])), b"".join(part["body"] for part in rest)


async def _as_json(app, scope, receive, send):
    if (scope["method"], scope["path"]) != ("POST", "/mcp"):
        return await app(scope, receive, send)
    status, headers, body = await _collect(app, scope, receive)
    if headers.get("content-type") == "text/event-stream":
        headers["content-type"], body = "application/json", body.rpartition(b"\ndata: ")[2].strip()
    return await Response(body, status, headers)(scope, receive, send)


def _changing_headers(send, change):
    async def changed(message):
        if "status" in message:
            message["headers"] = change(message["status"], dict(message["headers"])).items()
        await send(message)

    return changed


async def _errors_as_text(app, scope, receive, send):
    def relabel(status, headers):
        return headers | {b"content-type": b"text/plain"} if status >= 400 else headers

    await app(scope, receive, _changing_headers(send, relabel))


async def _without_sizes(app, scope, receive, send):
    def unsized(status, headers):
        return {name: value for name, value in headers.items() if name != b"content-length"}

    if scope["path"] != "/mcp/file":
        await app(scope, receive, send)
    elif scope["method"] == "GET":
        await app(scope, receive, _changing_headers(send, unsized))
    else:
        status, _, body = await _collect(app, scope, receive)
        await Response(body if status >= 400 else b"", status)(scope, receive, send)
