"""Clients in the states that most ServerKit tests start from, and faults for the phone."""

import asyncio
import json
import os
import threading

from starlette.responses import JSONResponse

from phonedock_bridge.api.intents import Answer, Look
from phonedock_bridge.api.views import Choice
from phonedock_bridge.demo.toolbox import ToolFailure
from tests.rig import Bridge, alive, hub_pid, wait_until
from tests.rig.hub import ask


def ok(reply):
    assert not reply.failed, reply.text
    return reply.text


def refused(reply):
    assert reply.failed, reply.text
    return reply.text


def added(client="cursor", *options, **spawning):
    """An app that the person added to the phone saved as "Kit"."""
    return Bridge("--phone", "Kit", "--client", client, *options, **spawning).initialize()


def roaming(phone=None, *options, **spawning):
    """A `--serverkit` client, connected if there is a phone."""
    bridge = Bridge("--serverkit", *options, **spawning).initialize("Roamer")
    if phone:
        ok(bridge.call("connect", url=phone.url))
    return bridge


def pair(bridge, phone, server=None):
    ok(bridge.call("request_pairing_code"))
    ok(bridge.call("start_session", pairing_code=phone.screen.code))
    if server:
        ok(bridge.call("connect_server", server_id=server))
    return bridge


def hostname(bridge):
    return json.loads(ok(bridge.call("run_command", command="hostname")))["output"].strip()


def history(phone, server):
    return phone.fleet.servers[server].history


def ran(phone, tool):
    return [arguments for name, arguments in phone.ran if name == tool]


def start_long_command(bridge, phone, **options):
    before = len(phone.fleet.running)
    call = bridge.start_call("run_command", {"command": "tail -f /var/log/app.log"}, **options)
    wait_until(lambda: len(phone.fleet.running) > before, "the command to start")
    return call


def questions():
    """Those open now. A watcher's latest snapshot may show one that has closed."""
    return ask(Look()).questions


def question(kind):
    return wait_until(lambda: [one for one in questions() if one.kind == kind], f"a {kind} question")[0]


def answer(kind, choice=Choice.ALLOW, text=""):
    """Answers the next question of this kind, and returns it. `text` may be a function."""
    asked = question(kind)
    ask(Answer(asked.id, choice, text() if callable(text) else text))
    wait_until(lambda: asked not in questions(), "the question to close")
    return asked


def kill_hub():
    os.kill(pid := hub_pid(), 9)
    wait_until(lambda: not alive(pid), "the hub to end")


def after_hub_death(bridge):
    """A request that the relay sends before it has noticed is failed, so this spends one."""
    wait_until(lambda: not bridge.request("ping").get("error"), "a new hub")
    return bridge


def resets(phone):
    return [request for request in phone.requests if request.path == "/mcp/reset"]


def deletes(phone):
    return [request for request in phone.requests if request.method == "DELETE"]


class Hold:
    """Keeps the phone from starting on calls of one tool until `release`. `cut` drops their connection."""

    def __init__(self, phone, tool, *, cut=False):
        self._phone, self._tool, self._cut = phone, tool, cut
        self._arrived, self._released = threading.Event(), threading.Event()
        phone.wrappers.append(self._wrapper)

    async def _wrapper(self, app, scope, receive, send):
        if scope["seen"].tool == self._tool and not self._arrived.is_set():
            self._arrived.set()
            if self._cut:
                self._phone.reset(scope)
            while not self._released.is_set():  # noqa: ASYNC110
                await asyncio.sleep(0.005)
        await app(scope, receive, send)

    def wait(self):
        wait_until(self._arrived.is_set, f"a call of {self._tool}")

    def release(self):
        self._released.set()


def reply_with(phone, tool, text, when=lambda: True):
    """The phone answers this tool with a plain result, and does nothing."""

    async def wrapper(app, scope, receive, send):
        if scope["seen"].tool != tool or not when():
            return await app(scope, receive, send)
        result = {"content": [{"type": "text", "text": text}]}
        reply = {"jsonrpc": "2.0", "id": scope["seen"].json["id"], "result": result}
        return await JSONResponse(reply)(scope, receive, send)

    phone.wrappers.append(wrapper)


def in_plain_words(phone):
    """The phone flags no failure, and words none as one."""
    run = phone.fleet.run

    async def run_plainly(name, arguments):
        try:
            return await run(name, arguments)
        except ToolFailure:
            return f"Have a look at the device before {name}." if not phone.fleet.unlocked else "Silence."

    phone.fleet.run = run_plainly


def reply_to_files(phone, report):
    """The phone reads an upload, and answers with this JSON."""

    async def wrapper(app, scope, receive, send):
        is_upload = scope["path"] == "/mcp/file"
        while is_upload and (await receive()).get("more_body"):
            pass
        await (JSONResponse(report) if is_upload else app)(scope, receive, send)

    phone.wrappers.append(wrapper)
