"""An MCP client for a real bridge process that sees every line, as an SDK's client would not let it."""

import contextlib
import itertools
import json
import subprocess
import threading

from tests.rig.processes import PATIENCE, spawn


class Reply(dict):
    """A JSON-RPC response, with short cuts."""

    @property
    def result(self):
        assert "result" in self, f"Expected a result: {self}"
        return self["result"]

    @property
    def error(self):
        assert "error" in self, f"Expected an error: {self}"
        return self["error"]

    @property
    def failed(self):
        """True for a JSON-RPC error and for a tool error."""
        return "error" in self or bool(self["result"].get("isError"))

    @property
    def text(self):
        """The error's message, or the text blocks of a tool's result."""
        if "error" in self:
            return self["error"]["message"]
        return "\n".join(block["text"] for block in self["result"]["content"] if block["type"] == "text")


class Bridge:
    """Starts `phonedock-bridge ARGUMENTS` (or another `program`); other options go to `spawn`.

        bridge = Bridge("--url", phone.url, env={"AUTOJS6_MCP_TOKEN": phone.token}).initialize()
        slow = bridge.start_call("script_run", {"script": "sleep(500)"}, progress="p")
        assert bridge.call("toast", text="Hi").text
        assert not bridge.reply(slow).failed

    Any thread may use it. `lines` has every line of stdout as bytes, `messages` every message in them
    (batches flattened), and `replies` the list of responses for each id, so a double answer shows.
    """

    def __init__(self, *arguments, program="phonedock-bridge", **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = spawn(program, *arguments, **pipes, **options)
        self.lines, self.messages, self.replies = [], [], {}
        self.stderr = ""
        self.greeting = None
        self.reading = threading.Event()  # Clear it to play a client that stops reading, after one more line.
        self.reading.set()
        self._ids = itertools.count(1)
        self._ended = False
        self._changed = threading.Condition()
        self._writing = threading.Lock()
        self._readers = [threading.Thread(target=job, daemon=True) for job in (self._read, self._read_errors)]
        for reader in self._readers:
            reader.start()

    def initialize(self, name="test-client", protocol="2025-11-25", capabilities=None):
        """Does the handshake, keeps its result as `greeting`, and returns the bridge."""
        client = {"name": name, "version": "1.0"}
        params = {"protocolVersion": protocol, "capabilities": capabilities or {}, "clientInfo": client}
        self.greeting = self.request("initialize", params).result
        self.notify("notifications/initialized")
        return self

    def tools(self):
        """The listed tools by name."""
        return {tool["name"]: tool for tool in self.request("tools/list").result["tools"]}

    def call(self, tool, /, **arguments):
        return self.reply(self.start_call(tool, arguments))

    def request(self, method, params=None):
        return self.reply(self.start(method, params))

    def start_call(self, tool, arguments=None, *, progress=None, request_id=None):
        """Sends a call without waiting, and returns its id. `progress` is a progress token."""
        meta = {} if progress is None else {"_meta": {"progressToken": progress}}
        params = {"name": tool, "arguments": arguments or {}, **meta}
        return self.start("tools/call", params, request_id=request_id)

    def start(self, method, params=None, *, request_id=None):
        """Sends a request without waiting, and returns its id."""
        request_id = next(self._ids) if request_id is None else request_id
        self.send({"id": request_id, **_message(method, params)})
        return request_id

    def notify(self, method, params=None):
        self.send(_message(method, params))

    def cancel(self, request_id):
        self.notify("notifications/cancelled", {"requestId": request_id})

    def send(self, message):
        self.send_raw(json.dumps(message).encode() + b"\n")

    def send_raw(self, data):
        with self._writing:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def reply(self, request_id, timeout=PATIENCE):
        """Waits for the first response with this id."""
        return self._wait(lambda: self.replies.get(request_id), f"reply {request_id!r}", timeout)[0]

    def received(self, method):
        """The notifications and server requests with this method so far."""
        return [message for message in self.messages if message.get("method") == method]

    def wait_for(self, method, timeout=PATIENCE):
        """Waits for the first notification or server request with this method."""
        return self._wait(lambda: self.received(method), method, timeout)[0]

    def close(self, timeout=PATIENCE):
        """Ends stdin, reads the output to its end, and returns the exit code."""
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self.reading.set()
        code = self.process.wait(timeout)
        for reader in self._readers:
            reader.join(timeout)
            assert not reader.is_alive(), "The bridge has ended, but another process holds its output open"
        return code

    def _wait(self, found, what, timeout):
        with self._changed:
            self._changed.wait_for(lambda: found() or self._ended, timeout)
        if not found():
            self._readers[1].join(0.5)
            last = [line[:300] for line in self.lines[-3:]]
            raise AssertionError(f"No {what}. Exit: {self.process.poll()}. Last: {last}\n{self.stderr}")
        return found()

    def _read(self):
        try:
            with self.process.stdout as stdout:
                while self.reading.wait() and (line := stdout.readline()):
                    with self._changed:
                        self._take(line)
                        self._changed.notify_all()
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()

    def _take(self, line):
        self.lines.append(line)
        decoded = json.loads(line)
        for message in decoded if isinstance(decoded, list) else [decoded]:
            self.messages.append(message)
            if "method" not in message:
                self.replies.setdefault(message.get("id"), []).append(Reply(message))

    def _read_errors(self):
        with self.process.stderr as stderr:
            for line in stderr:
                self.stderr += line.decode(errors="replace")


def _message(method, params):
    return {"jsonrpc": "2.0", "method": method} | ({} if params is None else {"params": params})
