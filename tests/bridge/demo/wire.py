"""Plain HTTP to a demo phone, with no Phonedock code in between."""

import itertools
import json

import httpx

from tests.rig import Reply

ACCEPT = {"accept": "application/json, text/event-stream"}


def rpc(method, params=None, request_id=1):
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params or {}}


def tool_call(name, arguments=None, request_id=1, **more):
    return rpc("tools/call", {"name": name, "arguments": arguments or {}, **more}, request_id)


def hello(name="tester", protocol="2025-11-25"):
    client = {"name": name, "version": "1"}
    return rpc("initialize", {"protocolVersion": protocol, "capabilities": {}, "clientInfo": client})


def messages(response):
    if response.headers["content-type"] != "text/event-stream":
        return [Reply(response.json())]
    return [Reply(json.loads(line[5:])) for line in response.text.split("\n") if line.startswith("data: {")]


def refusal(response):
    error = response.json()["error"]
    return response.status_code, error["code"], error["message"]


class Caller(httpx.Client):
    def __init__(self, phone, url=None):
        token = {"authorization": f"Bearer {phone.token}"} if hasattr(phone, "token") else {}
        super().__init__(headers=ACCEPT | token, verify=False, timeout=20)
        self.url = url or phone.url
        self._ids = itertools.count(100)

    def open(self, name="tester", protocol="2025-11-25"):
        response = self.tell(hello(name, protocol)).raise_for_status()
        self.headers.update({"mcp-session-id": response.headers["mcp-session-id"]})
        self.headers.update({"mcp-protocol-version": protocol})
        self.greeting = messages(response)[0].result
        return self

    def tell(self, message, **headers):
        return self.post(self.url, json=message, headers={k.replace("_", "-"): v for k, v in headers.items()})

    def ask(self, method, params=None):
        return messages(self.tell(rpc(method, params, next(self._ids))))[-1]

    def call(self, tool, /, **arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments})
