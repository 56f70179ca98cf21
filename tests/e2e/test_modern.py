"""Revision 2026-07-28: headers derived from the body, no sessions, and the fall back to `initialize`."""

import time

import pytest

from tests.rig import wait_until
from tests.rig.faulty import ALWAYS, META, MODERN, Mode, notification, rpc_error, tool


def mirrored(kind, header):
    return {"type": kind, "x-mcp-header": header}


@pytest.fixture
def modern(servers):
    return servers(modern="only")


def ask(bridge, method, **params):
    return bridge.request(method, {"_meta": META, **params})


def test_a_modern_phone_is_discovered_and_gets_headers_from_each_body(mode, servers):
    server = servers(modern=True)
    nested = {"type": "object", "properties": {"dry": mirrored("boolean", "Dry")}}
    good = tool("run", region=mirrored("string", "Region"), count=mirrored("integer", "Count"), how=nested)
    server.results["tools/list"] = {"tools": [good, tool("bad", size=mirrored("number", "Size"))]}
    bridge = mode.start(server)
    wait_until(lambda: "result" in ask(bridge, "server/discover"), "a modern answer")
    wait_until(lambda: ask(bridge, "tools/list").result["tools"] == [good], "the list without the bad tool")

    ask(bridge, "tools/call", name="run", arguments={"region": "東京", "count": None, "how": {"dry": False}})
    ask(bridge, "resources/read", uri="file:///a b")
    ask(bridge, "tasks/get", taskId=" 7")
    derived = [
        {name: value for name, value in request.headers.items() if name.startswith("mcp-")}
        for request in server.requests[-3:]
    ]
    version = {"mcp-protocol-version": MODERN}
    arguments = {"mcp-param-region": "=?base64?5p2x5Lqs?=", "mcp-param-dry": "false"}
    assert derived == [
        version | {"mcp-method": "tools/call", "mcp-name": "run"} | arguments,
        version | {"mcp-method": "resources/read", "mcp-name": "file:///a b"},
        version | {"mcp-method": "tasks/get", "mcp-name": "=?base64?IDc=?="},
    ]
    assert bridge.close() == 0
    assert {request.verb for request in server.requests} == {"POST"}
    assert not server.seen("initialize")


def test_a_header_mismatch_lists_the_tools_again_and_other_errors_pass(mode, modern):
    bridge = mode.start(modern)
    modern.results["tools/list"] = {"tools": [tool("echo", text=mirrored("string", "Text"))]}

    def check_header(request):
        matches = "mcp-param-text" in request.headers
        modern.answer(request) if matches else request.respond(400, rpc_error(-32020, "Mismatch", request.id))

    modern.on("tools/call", check_header, times=2)
    assert ask(bridge, "tools/call", name="echo", arguments={"text": "hi"}).text == "hi"
    for status, code in ((404, -32601), (400, -32020), (400, -32021), (400, -32022)):
        refusal = rpc_error(code, "No")
        modern.on("tools/call", lambda request, response=(status, refusal): request.respond(*response))
        assert ask(bridge, "tools/call", name="echo").error == refusal["error"]
    assert modern.ran == ["hi"]
    assert not modern.seen("initialize")


def test_cancelling_closes_the_stream_and_a_broken_one_is_not_resumed(mode, modern):
    bridge = mode.start(modern)
    modern.on("tools/call", lambda request: request.open_stream().hold())
    call = bridge.start("tools/call", {"_meta": META, "name": "echo"})
    wait_until(lambda: modern.seen("tools/call"))
    bridge.cancel(call)
    wait_until(lambda: modern.seen("tools/call")[0].abandoned, "the stream to close")

    modern.on("prompts/get", lambda request: request.open_stream().event(id=1).hang_up())
    assert ask(bridge, "prompts/get", name="p").error["code"] == -32603
    assert [request.rpc for request in modern.requests] == ["tools/call", "prompts/get"]
    assert call not in bridge.replies


def test_a_subscription_outlasts_the_timeout_and_ends_with_its_stream_or_client(mode, modern):
    bridge = mode.start(modern, "--timeout", "0.5")
    acknowledged = notification("notifications/subscriptions/acknowledged")
    modern.on("subscriptions/listen", lambda request: request.open_stream().event(acknowledged).hold(), 2)
    broken = bridge.start("subscriptions/listen", {"_meta": META})
    bridge.wait_for(acknowledged["method"])
    modern.on("prompts/get", lambda request: request.hold())
    assert "timed out" in ask(bridge, "prompts/get", name="p").text
    (stream,) = modern.seen("subscriptions/listen")
    stream.event(notification("notifications/tools/list_changed"))
    bridge.wait_for("notifications/tools/list_changed")
    assert broken not in bridge.replies
    stream.reset()
    assert bridge.reply(broken).failed

    bridge.start("subscriptions/listen", {"_meta": META})
    wait_until(lambda: len(bridge.received(acknowledged["method"])) == 2)
    assert bridge.close(timeout=7) == 0


def test_any_other_answer_to_the_probe_sends_the_client_to_initialize_at_once(mode, server):
    bridge = mode.start(server)
    answers = [
        server.answer,
        lambda request: request.respond(200, rpc_error(-32601, "Method not found")),
        lambda request: request.respond(200, request.result({})),
        lambda request: request.respond(401),
        lambda request: request.respond(500),
        lambda request: request.reset(),
        lambda request: request.hold(),
    ]
    for answer in answers:
        server.behave()
        server.on("server/discover", answer, ALWAYS)
        began = time.monotonic()
        assert ask(bridge, "server/discover").error["code"] == -32601
        assert time.monotonic() - began < 8  # clients wait 10 s
    assert bridge.initialize().call("echo", text="old").text == "old"
    assert not {"mcp-protocol-version", "mcp-method"} & server.seen("initialize")[0].headers.keys()


def test_a_saved_modern_phone_that_is_off_is_answered_from_memory(modern):
    bridge = Mode("saved").start(modern)
    modern.stop()
    assert ask(bridge, "server/discover").result["supportedVersions"] == [MODERN]
    uncached = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
    assert ask(bridge, "tools/list").result == {"tools": [tool("echo")]} | uncached
    assert ask(bridge, "prompts/list").result == {"prompts": []} | uncached
    failed = ask(bridge, "tools/call", name="echo").result
    assert (failed["isError"], failed["resultType"]) == (True, "complete")
    modern.start()
    assert ask(bridge, "tools/call", name="echo", arguments={"text": "on"}).text == "on"
