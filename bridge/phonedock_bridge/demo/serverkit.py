"""A pretend ServerKit phone: one MCP session, a pairing code, a file route and a discovery responder."""

import asyncio
import contextlib
import ipaddress
import json
import socket
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse

from phonedock_bridge.demo.fleet import CODE_SECONDS, Fleet
from phonedock_bridge.demo.phone import ANY_ADDRESS, LOOPBACK, DemoPhone, Screen, not_found
from phonedock_bridge.demo.session import Session
from phonedock_bridge.demo.toolbox import ToolFailure
from phonedock_bridge.demo.wire import (
    INVALID_REQUEST,
    SERVER_ERROR,
    SESSION_HEADER,
    Body,
    has_unknown_protocol,
    refusal,
    refuse_unreadable,
)

DISCOVERY_PORT = 41234
_CHUNK = 1 << 20


class ServerKitPhone(DemoPhone):
    """It answers discovery probes only if `discoverable`; on a loopback address, only those sent there."""

    kind = "serverkit"
    name = "Demo ServerKit"
    fleet_class = Fleet

    def __init__(self, host: str = LOOPBACK, port: int = 0, *, discoverable: bool = False) -> None:
        super().__init__(host, port)
        self.fleet = self.fleet_class(self.now, self._code_changed)
        self.session: Session | None = None
        self._discoverable = discoverable
        self._ended = False

    @property
    def screen(self) -> Screen:
        return Screen(code=self.fleet.code)

    def switch_sudo(self, *, on: bool) -> None:
        self.fleet.groups_off = frozenset() if on else frozenset({"sudo"})
        if self.session:
            self._soon(self.session.announce_tools)

    def close(self) -> None:
        super().close()
        self.fleet.close()

    def _code_changed(self) -> None:
        if self.fleet.code:
            self._show_for(CODE_SECONDS)
        else:
            self.on_change()

    def _forget_sessions(self) -> None:
        self.session, self._ended = None, False
        self.fleet.lock()

    def _end_session(self) -> None:
        if self.session:
            self.session.close()
        self._forget_sessions()

    async def _respond(self, request: Request) -> Response:
        match request.method, request.url.path.rstrip("/"):
            case "POST", "/mcp/reset":
                return self._reset()
            case "GET" | "POST", "/mcp/file":
                return await self._transfer(request)
            case "POST", "/mcp":
                return self._post(request, Body.parse(await request.body()))
            case "GET", "/mcp":
                return self._refuse_outsider(request) or self._current().listen()
            case "DELETE", "/mcp":
                return self._refuse_outsider(request) or self._delete()
            case _, "/mcp":
                return refusal(405, SERVER_ERROR, "Method not allowed.", {"Allow": "GET, POST, DELETE"})
        return not_found()

    def _reset(self) -> Response:
        self._end_session()
        return JSONResponse({"ok": True})

    def _delete(self) -> Response:
        self._end_session()
        self._ended = True
        return Response()

    def _post(self, request: Request, body: Body) -> Response:
        if refused := refuse_unreadable(request, body):
            return refused
        if body.batch:
            return refusal(400, INVALID_REQUEST, "Invalid Request: Batch requests are not supported")
        if not body.initialize:
            return self._refuse_outsider(request) or self._current().post(request, body)
        if self._ended or request.headers.get(SESSION_HEADER) not in (None, self.session and self.session.id):
            return _session_not_found()
        if self.session:
            return refusal(400, INVALID_REQUEST, "Invalid Request: Server already initialized")
        if refused := _refuse_protocol(request):
            return refused
        self.session = Session(self.fleet.mcp_server())
        if not self.fleet.unlocked:
            self.fleet.show_code()
        return self.session.post(request, body)

    def _current(self) -> Session:
        assert self.session
        return self.session

    def _refuse_outsider(self, request: Request) -> Response | None:
        if not self.session and not self._ended:
            return refusal(400, SERVER_ERROR, "Bad Request: Server not initialized")
        if SESSION_HEADER not in request.headers:
            return refusal(400, SERVER_ERROR, "Bad Request: Mcp-Session-Id header is required")
        if not self.session or request.headers[SESSION_HEADER] != self.session.id:
            return _session_not_found()
        return _refuse_protocol(request)

    async def _transfer(self, request: Request) -> Response:
        if not (path := request.query_params.get("path")):
            return PlainTextResponse("The path is missing.", 400)
        try:
            file = self._file(path)
        except ToolFailure as failure:
            return PlainTextResponse(str(failure), 403)
        if request.method == "POST":
            return await _receive(request, file)
        if not file.exists():
            return PlainTextResponse("No such file.", 404)
        headers = {"content-length": str(file.stat().st_size), "content-type": "application/octet-stream"}
        return StreamingResponse(_chunks(file), headers=headers)

    def _file(self, path: str) -> Path:
        self.fleet.check_unlocked()
        return self.fleet.active_server().file(path)

    def _open(self, loop: asyncio.AbstractEventLoop, sockets: contextlib.ExitStack) -> None:
        if self._discoverable:
            probes = sockets.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            probes.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probes.setblocking(False)
            # Broadcasts reach only a socket that is bound to every address.
            probes.bind((self.host if ipaddress.ip_address(self.host).is_loopback else "", DISCOVERY_PORT))
            self._responder = loop.create_task(self._answer_probes(probes))

    async def _answer_probes(self, probes: socket.socket) -> None:
        while True:
            with contextlib.suppress(OSError, ValueError, RecursionError):
                data, sender = await asyncio.get_running_loop().sock_recvfrom(probes, 2048)
                match json.loads(data):
                    case {"type": "serverkit-discover"}:
                        probes.sendto(self._announcement(sender), sender)

    def _announcement(self, sender: tuple[str, int]) -> bytes:
        host = self.host
        if host == ANY_ADDRESS:
            with socket.socket(type=socket.SOCK_DGRAM) as route:
                route.connect(sender)
                host = route.getsockname()[0]
        url = f"http://{host}:{self.port}/mcp"
        return json.dumps({"type": "serverkit-announce", "v": 1, "name": self.name, "url": url}).encode()


async def _receive(request: Request, file: Path) -> Response:
    # As with SFTP, a cut upload leaves what has arrived.
    with file.open("wb") as written:
        async for chunk in request.stream():
            written.write(chunk)
        return JSONResponse({"bytes": written.tell()})


async def _chunks(file: Path) -> AsyncIterator[bytes]:
    with file.open("rb") as source:
        while chunk := source.read(_CHUNK):
            yield chunk
            await asyncio.sleep(0)


def _session_not_found() -> Response:
    return refusal(404, SERVER_ERROR, "Session not found")


def _refuse_protocol(request: Request) -> Response | None:
    if has_unknown_protocol(request):
        return refusal(400, INVALID_REQUEST, "Invalid MCP-Protocol-Version header")
    return None
