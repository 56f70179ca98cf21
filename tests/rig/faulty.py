"""An MCP server on bare sockets that behaves well until a test scripts it otherwise.

    server.on("tools/call", lambda request: request.respond(500))      # once
    server.on("GET", lambda request: request.respond(405), times=ALWAYS)

A script gets the `Request`, in the connection's own thread, and may end in `server.answer(request)`.
The one tool, `echo(text, times)`, notes its text in `ran`. `requests` has all that arrived.
"""

import contextlib
import itertools
import json
import math
import socket
import struct
import sys
import threading
import time

from tests.rig.client import Bridge
from tests.rig.hub import save
from tests.rig.processes import wait_until

ALWAYS = math.inf
MODERN = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": MODERN, "io.modelcontextprotocol/clientCapabilities": {}}


def tool(name, **properties):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties}}


def notification(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def rpc_error(code, message, request_id=None, **data):
    error = {"code": code, "message": message} | ({"data": data} if data else {})
    return {"jsonrpc": "2.0", "id": request_id, "error": error}


def _encoded(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode()


def _reset(connection):
    """Wakes the connection's thread, whose close then sends a reset."""
    with contextlib.suppress(OSError):
        at_once = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)
        connection.shutdown(socket.SHUT_RDWR)


class Request:
    def __init__(self, connection, verb, path, headers, body):
        self.verb, self.path, self.headers, self.body = verb, path, headers, body
        self.session = headers.get("mcp-session-id")
        self.json = json.loads(body) if body else {}
        self.rpc, self.id = self.json.get("method"), self.json.get("id")
        self.params = self.json.get("params", {})
        self.at = time.monotonic()
        self.abandoned = False  # whether the bridge closed the connection during `hold`
        self._connection = connection

    def result(self, result):
        return {"jsonrpc": "2.0", "id": self.id, "result": result}

    def text(self, text):
        return self.result({"content": [{"type": "text", "text": text}]})

    def write(self, data):
        self._connection.sendall(data)

    def respond(self, status, body=b"", **headers):
        """Underscores in the names of headers become dashes."""
        body = _encoded(body)
        headers = {"Content_Type": "application/json", "Content_Length": len(body)} | headers
        self.write(_head(status, headers) + body)

    def open_stream(self, **headers):
        self.write(
            _head(200, {"Content_Type": "text/event-stream", "Transfer_Encoding": "chunked"} | headers)
        )
        return self

    def chunk(self, data):
        self.write(b"%x\r\n%s\r\n" % (len(data), data))
        return self

    def event(self, message=b"", **fields):
        lines = "".join(f"{name}: {value}\n" for name, value in fields.items())
        return self.chunk(b"%sdata: %s\n\n" % (lines.encode(), _encoded(message)))

    def end(self):
        self.chunk(b"")

    def hold(self):
        """Says nothing more, until the connection ends."""
        with contextlib.suppress(OSError):
            self._connection.recv(1)
        self.abandoned = True

    def hang_up(self):
        self._connection.shutdown(socket.SHUT_WR)
        self.hold()

    def reset(self):
        _reset(self._connection)


def _head(status, headers):
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} Status\r\n{lines}\r\n".encode()


class FaultyServer:
    """Attributes may be changed at any time. While `awake` is clear, it accepts and answers nothing."""

    def __init__(self, host="127.0.0.1", *, token="", streams=True, stateless=False, modern=False):
        self.host, self.port, self.token = host, 0, token
        self.streams, self.stateless, self.modern = streams, stateless, modern
        self.version = None  # by default, the one that the client asks for
        self.capabilities = {"tools": {"listChanged": True}}
        self.results = {"tools/list": {"tools": [tool("echo")]}, "ping": {}}
        self.requests, self.ran, self.sessions, self.listeners = [], [], set(), []
        self.awake = threading.Event()
        self.awake.set()
        self._scripts = []
        self._numbers = itertools.count(1)
        self._connections = set()
        self._lock = threading.Lock()
        self.start()

    @property
    def url(self):
        return f"http://{self.host}:{self.port}/mcp"

    def on(self, what, script, times=1):
        """`what` is a JSON-RPC method, an HTTP verb, or "*"."""
        self._scripts.append([what, script, times])

    def behave(self):
        self._scripts = []

    def seen(self, what):
        return [request for request in self.requests if what in (request.rpc, request.verb)]

    def push(self, message):
        """Sends on the newest notification stream."""
        wait_until(lambda: self.listeners and not self.listeners[-1].abandoned, "a notification stream")
        self.listeners[-1].event(message)

    def start(self):
        self._listener = socket.create_server((self.host, self.port), backlog=512)
        self.port = self._listener.getsockname()[1]
        self._accepting = threading.Thread(target=self._accept, args=[self._listener], daemon=True)
        self._accepting.start()

    def stop(self):
        """Sessions live on, unless the test clears them."""
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._accepting.join()
        self.cut()
        self.awake.set()

    def cut(self):
        with self._lock:
            for connection in self._connections:
                _reset(connection)

    def answer(self, request):
        if self.token and request.headers.get("authorization") != f"Bearer {self.token}":
            return request.respond(401)
        is_modern = request.headers.get("mcp-protocol-version") == MODERN
        if request.rpc == "initialize":
            return self._greet(request)
        if not (self.stateless or request.session in self.sessions or (self.modern and is_modern)):
            status, words = (404, "Session not found") if request.session else (400, "Missing session ID")
            return request.respond(status, rpc_error(-32000, words))
        if request.verb == "GET":
            self.listeners.append(request.open_stream())
            return request.hold()
        if request.verb == "DELETE":
            self.sessions.discard(request.session)
        if request.id is None or not request.rpc:
            return request.respond(202)
        return self._reply(request, self.run(request))

    def run(self, request):
        """Carries a request out, and returns the reply without sending it."""
        if request.rpc == "tools/call":
            arguments = request.params.get("arguments", {})
            self.ran.append(arguments.get("text", ""))
            return request.text(arguments.get("text", "") * arguments.get("times", 1))
        if request.rpc == "server/discover" and self.modern:
            return request.result({"supportedVersions": [MODERN], "capabilities": self.capabilities})
        if request.rpc in self.results:
            return request.result(self.results[request.rpc])
        return rpc_error(-32601, "Method not found", request.id)

    def _greet(self, request):
        if self.modern == "only":
            return request.respond(400, rpc_error(-32022, "Unsupported", request.id, supported=[MODERN]))
        headers = {} if self.stateless else {"Mcp_Session_Id": f"session-{next(self._numbers)}"}
        self.sessions.update(headers.values())
        result = {
            "protocolVersion": self.version or request.params["protocolVersion"],
            "capabilities": self.capabilities,
            "serverInfo": {"name": "faulty", "version": "1"},
        }
        return self._reply(request, request.result(result), **headers)

    def _reply(self, request, message, **headers):
        if self.streams:
            request.open_stream(**headers).event(message).end()
        else:
            request.respond(200, message, **headers)

    def _accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                connection, _ = listener.accept()
                with self._lock:
                    self._connections.add(connection)
                threading.Thread(target=self._serve, args=[connection], daemon=True).start()

    def _serve(self, connection):
        with contextlib.suppress(OSError), connection.makefile("rb") as incoming:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while request := _read_request(connection, incoming):
                self.awake.wait()
                self.requests.append(request)
                self._script_for(request)(request)
        with self._lock:
            self._connections.discard(connection)
            connection.close()

    def _script_for(self, request):
        with self._lock:
            for entry in self._scripts:
                what, script, times = entry
                if times and what in ("*", request.rpc, request.verb):
                    entry[2] -= 1
                    return script
        return self.answer


def _read_request(connection, incoming):
    lines = []
    while (line := incoming.readline()) != b"\r\n":
        if not line:
            return None
        lines.append(line.decode())
    verb, path, _ = lines[0].split()
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines[1:])}
    body = incoming.read(size := int(headers.get("content-length", 0)))
    return Request(connection, verb, path, headers, body) if len(body) == size else None


class Mode:
    """One of the two ways to a phone: "direct", or "saved" and through the hub."""

    def __init__(self, name):
        self.name, self.direct = name, name == "direct"
        self._saved = {}

    def prepare(self, phone):
        """Saves the phone if need be, and returns the arguments and variables that reach it."""
        if self.direct:
            return ["--url", phone.url], {"AUTOJS6_MCP_TOKEN": phone.token}
        if phone not in self._saved:
            self._saved[phone] = save(phone, f"Pixel {phone.port}").id
            phone.requests.clear()
        return ["--phone", self._saved[phone]], {}

    def start(self, phone, *arguments, env=None):
        reaching, variables = self.prepare(phone)
        return Bridge(*reaching, *arguments, env=variables | (env or {}))

    def connect(self, phone, *arguments, env=None, **hello):
        """A bridge that has opened its session and asked for the notification stream."""
        bridge = self.start(phone, *arguments, env=env)
        before = len(phone.seen("GET"))
        bridge.initialize(**hello)
        wait_until(lambda: len(phone.seen("GET")) > before, "the notification stream")
        return bridge
