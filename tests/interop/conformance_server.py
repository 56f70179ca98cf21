"""Both ends of the suite's server leg: the server that it expects, and an HTTP front for bridges."""

import base64
import itertools
import json
import queue
import subprocess
import threading

from tests.rig import spawn
from tests.rig.faulty import FaultyServer, notification

DATA = base64.b64encode(b"not looked at").decode()
IMAGE = {"type": "image", "data": DATA, "mimeType": "image/png"}
TEXT = {"type": "text", "text": "Some text."}
CHOICES = [{"const": "a", "title": "A"}, {"const": "b", "title": "B"}]


def embedded(uri):
    return {"type": "resource", "resource": {"uri": uri, "mimeType": "text/plain", "text": "Embedded."}}


def form(**fields):
    return "elicitation/create", {"message": "?", "requestedSchema": {"type": "object", "properties": fields}}


CONTENT = {
    "test_simple_text": [TEXT],
    "test_image_content": [IMAGE],
    "test_audio_content": [{"type": "audio", "data": DATA, "mimeType": "audio/wav"}],
    "test_embedded_resource": [embedded("test://embedded-resource")],
    "test_multiple_content_types": [TEXT, IMAGE, embedded("test://mixed-content-resource")],
    "test_error_handling": [TEXT],
    "test_tool_with_logging": [TEXT],
    "test_tool_with_progress": [TEXT],
}
QUESTIONS = {
    "test_sampling": (
        "sampling/createMessage",
        {"messages": [{"role": "user", "content": TEXT}], "maxTokens": 100},
    ),
    "test_elicitation": form(username={"type": "string"}, email={"type": "string"}),
    "test_elicitation_sep1034_defaults": form(
        name={"type": "string", "default": "John Doe"},
        age={"type": "integer", "default": 30},
        score={"type": "number", "default": 95.5},
        status={"type": "string", "enum": ["active", "inactive", "pending"], "default": "active"},
        verified={"type": "boolean", "default": True},
    ),
    "test_elicitation_sep1330_enums": form(
        untitledSingle={"type": "string", "enum": ["a", "b"]},
        titledSingle={"type": "string", "oneOf": CHOICES},
        legacyEnum={"type": "string", "enum": ["a", "b"], "enumNames": ["A", "B"]},
        untitledMulti={"type": "array", "items": {"type": "string", "enum": ["a", "b"]}},
        titledMulti={"type": "array", "items": {"anyOf": CHOICES}},
    ),
}


class ExpectedServer(FaultyServer):
    """Has the tools, resources and prompts that the suite's scenarios describe."""

    def __init__(self):
        super().__init__()
        self._answers = queue.SimpleQueue()
        named = {"name": "test", "description": "For the suite."}
        tools = [named | {"name": name, "inputSchema": {"type": "object"}} for name in CONTENT | QUESTIONS]
        self.capabilities |= {
            "resources": {"subscribe": True},
            "prompts": {},
            "logging": {},
            "completions": {},
        }
        self.results |= {
            "tools/list": {"tools": tools},
            "resources/list": {"resources": [named | {"uri": "test://static-text"}]},
            "prompts/list": {"prompts": [named]},
            "completion/complete": {"completion": {"values": []}},
        } | {method: {} for method in ("logging/setLevel", "resources/subscribe", "resources/unsubscribe")}

    def answer(self, request):
        if request.rpc == "tools/call":
            return self._call(request.open_stream(), request.params["name"])
        if "result" in request.json:
            self._answers.put(request.json["result"])
        return super().answer(request)

    def run(self, request):
        if request.rpc == "resources/read":
            uri = request.params["uri"]
            body = {"blob": DATA} if "binary" in uri else {"text": f"The text of {uri}"}
            return request.result({"contents": [{"uri": uri, "mimeType": "text/plain"} | body]})
        if request.rpc == "prompts/get":
            arguments = request.params.get("arguments", {})
            blocks = [
                TEXT | {"text": str(arguments)},
                IMAGE,
                embedded(arguments.get("resourceUri", "test://r")),
            ]
            return request.result({"messages": [{"role": "user", "content": block} for block in blocks]})
        return super().run(request)

    def _call(self, request, name):
        for step in (0, 50, 100):
            if name == "test_tool_with_logging":
                request.event(notification("notifications/message", level="info", data=f"At {step}"))
            elif name == "test_tool_with_progress":
                token = request.params["_meta"]["progressToken"]
                request.event(
                    notification("notifications/progress", progressToken=token, progress=step, total=100)
                )
        if name in QUESTIONS:
            method, params = QUESTIONS[name]
            request.event(notification(method, **params) | {"id": "question"})
            request.event(request.text(json.dumps(self._answers.get(timeout=20)))).end()
        else:
            request.event(request.result({"content": CONTENT[name], "isError": "error" in name})).end()


class Front(FaultyServer):
    """The suite has no stdio mode, so each HTTP session gets a bridge with these arguments."""

    def __init__(self, arguments):
        super().__init__()
        self._arguments, self._bridges, self._session_numbers = arguments, {}, itertools.count()

    def answer(self, request):
        if request.session and request.session not in self._bridges:
            return request.respond(404)
        if request.verb == "DELETE":
            self._bridges.pop(request.session).close()
        if request.verb != "POST":
            return request.respond(200 if request.verb == "DELETE" else 405)
        session = request.session or str(next(self._session_numbers))
        if request.rpc == "initialize":
            self._bridges[session] = _Piped(self._arguments)
        if request.rpc and request.id is not None:
            return self._bridges[session].ask(request.open_stream(Mcp_Session_Id=session))
        self._bridges[session].send(request.json)
        return request.respond(202)


class _Piped:
    def __init__(self, arguments):
        self._process = spawn("phonedock-bridge", *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._waiting = {}
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message):
        self._process.stdin.write(json.dumps(message).encode() + b"\n")
        self._process.stdin.flush()

    def close(self):
        self._process.stdin.close()
        self._process.wait()

    def ask(self, request):
        messages = self._waiting[request.id] = queue.SimpleQueue()
        self.send(request.json)
        while "method" in (message := messages.get()):
            request.event(message)
        del self._waiting[request.id]
        request.event(message).end()

    def _read(self):
        """What is not a reply goes on the stream of the oldest open request."""
        for message in map(json.loads, self._process.stdout):
            if self._waiting:
                self._waiting[next(iter(self._waiting)) if "method" in message else message["id"]].put(
                    message
                )
