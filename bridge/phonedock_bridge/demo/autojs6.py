"""A pretend AutoJs6 phone. On the wire it behaves as version 1.3.0 of the MCP Server plugin does."""

import itertools
import re
import secrets
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from phonedock_bridge.demo.android import Android
from phonedock_bridge.demo.pairing import PROMPT_SECONDS, Pairings, RateLimit, client_name, coded_error
from phonedock_bridge.demo.phone import LOOPBACK, DemoPhone, Prompt, Screen, not_found
from phonedock_bridge.demo.session import Session
from phonedock_bridge.demo.wire import (
    INVALID_REQUEST,
    PROTOCOLS,
    SERVER_ERROR,
    SESSION_HEADER,
    Body,
    has_unknown_protocol,
    refusal,
    refuse_unreadable,
)

_LARGEST_BODY, _DEEPEST_JSON = 1 << 20, 64
_LOCAL_NAMES = ("localhost", LOOPBACK, "[::1]")
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[a-z0-9._-]+)(?::[0-9]{1,5})?")
_STRING_OR_BRACKET = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?|([\[{])|([\]}])', re.DOTALL)
_NEEDS_PAIRING = ("tools/call", "resources/read", "resources/subscribe", "prompts/get")
_REALM = {"WWW-Authenticate": 'Bearer realm="autojs6-mcp-server"'}


class AutoJs6Phone(DemoPhone):
    """A client that reaches it at 127.0.0.1 counts as USB, and at any other address as Wi-Fi."""

    kind = "autojs6"
    name = "Demo Pixel"

    def __init__(self, host: str = LOOPBACK, port: int = 0, android: Android | None = None) -> None:
        super().__init__(host, port)
        self.android = android or Android()
        self.token = secrets.token_urlsafe(32)
        self.sessions: dict[str, Session] = {}
        self._pairings = Pairings()
        self._request_rate = RateLimit(20, 1)
        self._screenshot_rate = RateLimit(30, 60)
        self._event_ids = itertools.count(1)

    @property
    def screen(self) -> Screen:
        with self._lock:
            return Screen(prompts=self._pairings.prompts(self.now()))

    def allow(self, prompt: Prompt | None = None) -> None:
        """Taps Allow on one prompt, or on all that are shown."""
        self._answer(prompt, allow=True)

    def deny(self, prompt: Prompt | None = None) -> None:
        self._answer(prompt, allow=False)

    def revoke_all(self) -> None:
        """Every client has to pair again."""
        with self._lock:
            self._pairings.paired.clear()

    def rotate_token(self) -> str:
        self.token = secrets.token_urlsafe(32)
        return self.token

    def switch_group(self, group: str, *, on: bool) -> None:
        """Switches a group of tools on or off. "shell" starts off."""
        off = self.android.groups_off
        self.android.groups_off = off - {group} if on else off | {group}
        for session in list(self.sessions.values()):
            self._soon(session.announce_tools)

    def _answer(self, prompt: Prompt | None, *, allow: bool) -> None:
        with self._lock:
            for shown in [prompt] if prompt else self.screen.prompts:
                self._pairings.answer(shown, self.now(), allow=allow)
        self.on_change()

    def _forget_sessions(self) -> None:
        with self._lock:
            self.sessions.clear()
            self._pairings.close_prompts()

    async def _respond(self, request: Request) -> Response:
        if refused := _refuse_stranger(request):
            return refused
        data = await _read_within_limit(request)
        if data is None:
            return refusal(413, INVALID_REQUEST, f"Request body exceeds {_LARGEST_BODY} bytes")
        body = Body.parse(data)
        session = self.sessions.get(request.headers.get(SESSION_HEADER, ""))
        client = session.client if session else client_name(request.headers.get("user-agent"))
        return (
            _refuse_hostile(data, body)
            or self._refuse_token(request)
            or self._refuse_haste(f"{client}@{request.scope['client'][0]}", body)
            or self._refuse_unpaired(request, body, session, client)
            or self._refuse_disabled(body)
            or self._dispatch(request, body, session)
        )

    def _refuse_token(self, request: Request) -> Response | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and secrets.compare_digest(token.strip().encode(), self.token.encode()):
            return None
        cause = "the bearer token is not valid" if token else "a bearer token is required"
        return refusal(401, -32001, f"UNAUTHORIZED: {cause}", _REALM)

    def _refuse_haste(self, key: str, body: Body) -> Response | None:
        if wait := self._request_rate.wait_ms(key, self.now()):
            window = {"limit": self._request_rate.limit, "windowMs": self._request_rate.seconds * 1000}
            error = coded_error(-32004, "RATE_LIMITED", "too many requests", retryAfterMs=wait, **window)
            return body.answer_each(429, {"Retry-After": "1"}, error=error)
        for _ in range(_called_tools(body).count("screen_capture")):
            if wait := self._screenshot_rate.wait_ms(key, self.now()):
                details = {"category": "rate-limited", "retryAfterMs": wait}
                return _tool_error(body, "RATE_LIMITED", "too many screenshots", "wait a little", **details)
        return None

    def _refuse_unpaired(
        self, request: Request, body: Body, session: Session | None, client: str
    ) -> Response | None:
        stale = SESSION_HEADER in request.headers and not session
        if stale or not any(call.method in _NEEDS_PAIRING for call in body.requests):
            return None
        address_class = "loopback" if request.scope["server"][0] == LOOPBACK else "lan"
        with self._lock:
            error = self._pairings.check((client, address_class), self.now())
        if error and error["data"].get("firstRequest"):
            self._show_for(PROMPT_SECONDS)
        return body.answer_each(200, error=error) if error else None

    def _refuse_disabled(self, body: Body) -> Response | None:
        if any(map(self.android.is_off, _called_tools(body))):
            return _tool_error(body, "TOOL_DISABLED", "this tool's group is off", "switch it on in Settings")
        return None

    def _dispatch(self, request: Request, body: Body, session: Session | None) -> Response:
        if request.url.path != "/mcp":
            return not_found()
        if request.method not in ("POST", "GET", "DELETE"):
            return Response(status_code=405)
        if SESSION_HEADER in request.headers and not session:
            return refusal(404, SERVER_ERROR, "Session not found")
        if request.method == "POST":
            return self._post(request, body, session)
        if not session:
            return _bad_request("No valid session ID provided")
        if request.method == "DELETE":
            self.sessions.pop(session.id).close()
            return Response()
        if last_event_id := request.headers.get("last-event-id"):
            return session.resume(last_event_id) or _bad_request("Unknown Last-Event-ID")
        return session.listen()

    def _post(self, request: Request, body: Body, session: Session | None) -> Response:
        if session and any(call.id in session.in_flight for call in body.requests):
            return _bad_request("A request with this id is still in flight")
        if refused := refuse_unreadable(request, body):
            return refused
        if not session and not body.initialize:
            return _bad_request("Server not initialized")
        if has_unknown_protocol(request):
            return _bad_request(f"Unsupported protocol version (supported versions: {', '.join(PROTOCOLS)})")
        if body.initialize:
            if session:
                return refusal(400, INVALID_REQUEST, "Invalid Request: Server already initialized")
            about = (body.initialize.params or {}).get("clientInfo")
            client = client_name(about.get("name") if isinstance(about, dict) else None)
            session = Session(self.android.server(), client, self._event_ids)
            self.sessions[session.id] = session
        assert session
        return session.post(request, body)


def _refuse_stranger(request: Request) -> Response | None:
    host = _HOST.fullmatch(request.headers.get("host", "").lower())
    if not host:
        return refusal(403, INVALID_REQUEST, "Invalid Host header")
    if host[1] not in (*_LOCAL_NAMES, request.scope["server"][0]):
        return refusal(403, INVALID_REQUEST, f"Host not allowed: {host[1]}")
    if "origin" in request.headers:
        origin = _HOST.fullmatch(request.headers["origin"].lower().partition("://")[2])
        if not origin or origin[1] not in _LOCAL_NAMES or request.method == "OPTIONS":
            return refusal(403, INVALID_REQUEST, "Origin not allowed")
    return None


async def _read_within_limit(request: Request) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > _LARGEST_BODY:
        return None
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > _LARGEST_BODY:
            return None
    return bytes(data)


def _refuse_hostile(data: bytes, body: Body) -> Response | None:
    steps = (bool(opens) - bool(closes) for opens, closes in _STRING_OR_BRACKET.findall(data))
    if any(depth > _DEEPEST_JSON for depth in itertools.accumulate(steps)):
        return refusal(400, INVALID_REQUEST, f"JSON nesting exceeds {_DEEPEST_JSON} levels")
    if len({call.id for call in body.requests}) < len(body.requests):
        return refusal(400, INVALID_REQUEST, "A batch must not use a request id twice")
    return None


def _called_tools(body: Body) -> list[str]:
    return [str((call.params or {}).get("name")) for call in body.requests if call.method == "tools/call"]


def _tool_error(body: Body, code: str, message: str, hint: str, **details: Any) -> Response:
    result = {
        "content": [{"type": "text", "text": f"{code}: {message} ({hint})"}],
        "structuredContent": {"error": {"code": code, "message": message, "hint": hint, **details}},
        "isError": True,
    }
    return body.answer_each(200, result=result)


def _bad_request(cause: str) -> Response:
    return refusal(400, SERVER_ERROR, f"Bad Request: {cause}")
