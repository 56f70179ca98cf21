"""An MCP server that does no work of its own, so that a timing shows what stands in front of it.

`say(text)` repeats the text, and `picture(size)` gives an image of that many base64 characters.
"""

import argparse
import asyncio
import functools
import json
import os
import re

TOKEN = "benchmark-" + "t" * 33

_LENGTH = re.compile(rb"(?im)^content-length: *(\d+)")
_SESSION = re.compile(rb"(?im)^mcp-session-id: *(\w+)")


class Phone:
    def __init__(self, tool_count, replies):
        names = ["say", "picture", *(f"spare_{n}" for n in range(tool_count - 2))]
        about = "Stands in for a real tool's description. " * 10
        tools = [{"name": name, "description": about, "inputSchema": {"type": "object"}} for name in names]
        self.tools = json.dumps({"tools": tools}).encode()
        self.streams = replies == "sse"
        self.session = os.urandom(8).hex().encode()  # so a restart loses the sessions

    def answer(self, head, body):
        """The status, and the pieces of a JSON-RPC reply if there is one."""
        session = _SESSION.search(head)
        if TOKEN.encode() not in head:
            return 401, []
        if not head.startswith(b"POST /mcp ") or (session and session[1] != self.session):
            return 405 if head.startswith((b"GET /mcp ", b"DELETE /mcp ")) else 404, []
        request = json.loads(body)
        if not {"id", "method"} <= request.keys():
            return 202, []
        opening = b'{"jsonrpc":"2.0","id":' + json.dumps(request["id"]).encode()
        if result := self.result(request["method"], request.get("params", {})):
            return 200, [opening, b',"result":', result, b"}"]
        return 200, [opening, b',"error":{"code":-32601,"message":"Unknown method"}}']

    def result(self, method, params):
        match method, params:
            case "tools/call", {"name": "say", "arguments": {"text": text}}:
                return json.dumps({"content": [{"type": "text", "text": text}]}).encode()
            case "tools/call", {"name": "picture", "arguments": {"size": size}}:
                return picture(size)
            case "tools/list", _:
                return self.tools
            case "initialize", _:
                about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "quick", "version": "1"}}
                return json.dumps({"protocolVersion": "2025-06-18", **about}).encode()
        return None


@functools.cache
def picture(size):
    return json.dumps(
        {"content": [{"type": "image", "mimeType": "image/png", "data": "Phon" * (size // 4)}]}
    ).encode()


class Connection(asyncio.Protocol):
    def __init__(self, phone):
        self.phone, self.unread = phone, b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.unread += data
        head, complete, body = self.unread.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if complete and len(body) >= (int(length[1]) if length else 0):
            self.unread = b""
            self.respond(*self.phone.answer(head, body))

    def respond(self, status, pieces):
        kind = b"application/json"
        if pieces and self.phone.streams:
            kind, pieces = b"text/event-stream", [b"event: message\ndata: ", *pieces, b"\n\n"]
        head = b"HTTP/1.1 %d -\r\nContent-Type: %s\r\nContent-Length: %d\r\nMcp-Session-Id: %s\r\n\r\n"
        self.transport.write(
            b"".join([head % (status, kind, sum(map(len, pieces)), self.phone.session), *pieces])
        )


async def serve(options):
    phone = Phone(options.tools, options.replies)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(phone), "127.0.0.1", options.port, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--tools", type=int, default=50)
    parser.add_argument("--replies", choices=["sse", "json"], default="sse")
    asyncio.run(serve(parser.parse_args()))
