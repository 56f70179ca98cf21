"""What a saved phone adds: starting while it is off, and a token that is replaced in one place."""

import time

from phonedock_bridge.api.intents import ReplaceToken, Stop
from tests.rig import Bridge, wait_until
from tests.rig.faulty import ALWAYS, Mode, tool
from tests.rig.hub import ask, save

TOOLS_CHANGED = "notifications/tools/list_changed"


def test_with_the_phone_off_a_client_starts_with_its_tools_and_catches_up_later(server):
    server.capabilities |= {"prompts": {"listChanged": False}, "logging": {}}
    arguments, _ = Mode("saved").prepare(server)
    ask(Stop())
    server.stop()
    bridge = Bridge(*arguments).initialize(protocol="2025-06-18")
    assert bridge.greeting["protocolVersion"] == "2025-06-18"
    assert bridge.greeting["serverInfo"]["name"] == "faulty"
    assert bridge.greeting["capabilities"]["prompts"] == {"listChanged": True}
    assert [*bridge.tools()] == ["echo"]
    assert bridge.request("prompts/list").result == {"prompts": []}
    assert bridge.request("logging/setLevel", {"level": "info"}).result == {}
    failed = bridge.call("echo")
    assert failed.result["isError"]
    assert "structuredContent" not in failed.result
    assert failed.text.startswith(f"Pixel {server.port} is there, but its MCP server is switched off.")

    server.results["tools/list"] = {"tools": [tool("echo"), tool("new")]}
    server.on("initialize", lambda request: request.respond(503))  # it is still starting
    server.start()
    bridge.wait_for(TOOLS_CHANGED)
    bridge.wait_for("notifications/prompts/list_changed")
    assert [*bridge.tools()] == ["echo", "new"]
    assert bridge.call("echo", text="on").text == "on"
    assert server.seen("logging/setLevel")[0].params == {"level": "info"}


def test_a_frozen_phone_does_not_hold_up_the_start(server):
    bridge = Mode("saved").start(server)
    server.awake.clear()
    began = time.monotonic()
    assert [*bridge.initialize().tools()] == ["echo"]
    assert bridge.request("resources/list").result == {"resources": []}
    assert time.monotonic() - began < 12  # a handshake gives up after 25 s
    server.awake.set()
    assert bridge.call("echo", text="awake").text == "awake"
    assert len(server.seen("initialize")) == 1
    assert not bridge.received(TOOLS_CHANGED)


def test_all_pages_of_tools_are_listed_and_remembered(server):
    def page(request):
        number = int(request.params.get("cursor", 0))
        more = {"nextCursor": str(number + 1)} if number < 2 else {}
        request.respond(200, request.result({"tools": [tool(f"tool{number}")]} | more))

    server.on("tools/list", page, ALWAYS)
    bridge = Mode("saved").connect(server)
    wait_until(lambda: [*bridge.tools()] == ["tool0", "tool1", "tool2"], "the phone's own list")
    server.stop()
    assert [*bridge.tools()] == ["tool0", "tool1", "tool2"]


def test_a_list_is_never_older_than_the_request_for_it(server):
    bridge = Mode("saved").connect(server)

    def overtaken(request):
        old = server.run(request)
        server.results["tools/list"] = {"tools": [tool("new")]}
        bridge.start("tools/list", request_id="after")
        bridge.request("ping")
        request.respond(200, old)

    server.on("tools/list", overtaken)
    bridge.start("tools/list")
    assert bridge.reply("after").result["tools"] == [tool("new")] or bridge.wait_for(TOOLS_CHANGED)


def test_a_rotated_token_is_replaced_once_for_all_running_clients(keyring, autojs6):
    save(autojs6)
    bridges = [Bridge("--phone", "Pixel").initialize(name) for name in ("Cursor", "Claude")]
    assert not any(bridge.call("echo").failed for bridge in bridges)
    token = autojs6.rotate_token()
    assert all("does not accept the token" in bridge.call("echo").text for bridge in bridges)
    assert "echo" in bridges[0].tools()

    ask(ReplaceToken("Pixel", token))
    assert [bridge.call("echo", text="on").text for bridge in bridges] == ["on", "on"]
    autojs6.switch_group("shell", on=True)
    wait_until(lambda: all(bridge.received(TOOLS_CHANGED) for bridge in bridges), "both to hear the phone")
