"""Direct mode as a drop-in replacement for `autojs6-mcp-bridge`."""

import json
import re

import pytest

from phonedock_bridge import __version__
from tests.rig import Bridge, run, wait_until
from tests.rig.faulty import ALWAYS, Mode, rpc_error

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
DIRECT = Mode("direct")


def assert_undelivered(reply, beginning):
    assert reply.error["code"] == -32000
    assert reply.text.startswith(beginning)
    assert re.fullmatch(r"; [a-z][^.]+\.", reply.text.removeprefix(beginning)), "one sentence, with a remedy"


@pytest.mark.namespaces
def test_with_no_arguments_it_reaches_the_usual_port_adds_nothing_and_stores_nothing(phones, home):
    phone = phones.autojs6(port=9637, allow_all=False)
    bridge = Bridge(env={"AUTOJS6_MCP_TOKEN": phone.token}).initialize("Cursor")
    assert bridge.greeting["serverInfo"]["name"] == "autojs6-mcp-server"
    refused = bridge.call("toast", text="Hi").error
    assert (refused["code"], refused["data"]["code"]) == (-32002, "PAIRING_REQUIRED")
    assert refused["data"]["client"] == "Cursor"
    phone.allow()
    assert not bridge.call("toast", text="Hi").failed
    assert (bridge.close(), bridge.stderr) == (0, "")
    assert not phone.sessions
    assert not list(home.iterdir())


def test_help_version_and_bad_options():
    assert run("phonedock-bridge", "-v", check=True).stdout.strip() == __version__
    shown = run("phonedock-bridge", "-h", check=True).stdout
    assert all(f"--{name}" in shown for name in ("url", "serial", "forward", "adb", "protocol", "token"))
    mistakes = {
        "--frobnicate": "unknown option --frobnicate",
        "SECRET": "unexpected argument",
        "--url SECRET": "not a phone's address",
        "--protocol latest": "takes a date",
        "--timeout 0": "above 0",
        "--forward --url http://192.0.2.1/mcp": "loopback",
        "--serial X --url http://192.0.2.1/mcp": "loopback",
        "--phone Pixel --token SECRET": "does not go with",
        "--token SECRETé": "no token has",
    }
    for arguments, words in mistakes.items():
        result = run("phonedock-bridge", *arguments.split())
        assert (result.returncode, result.stdout) == (2, ""), arguments
        assert words in result.stderr
        assert "SECRET" not in result.stderr


def test_the_variable_wins_over_the_token_option_which_warns(servers):
    server = servers(token="-begins-with-a-dash")
    for option, variable in ((server.token, None), ("stale", f" {server.token}\r\n")):
        bridge = Bridge("--url", server.url, "--token", option, env={"AUTOJS6_MCP_TOKEN": variable})
        assert bridge.initialize().close() == 0
        assert "warning" in bridge.stderr
        assert server.token not in bridge.stderr


def test_protocol_rewrites_the_version_in_initialize_and_nothing_else(server):
    bridge = DIRECT.connect(server, "--protocol", "2025-03-26")
    assert bridge.greeting["protocolVersion"] == "2025-03-26"
    assert server.seen("initialize")[0].params["clientInfo"] == {"name": "test-client", "version": "1.0"}


def test_a_piped_one_off_gets_its_answers_from_localhost_on_ipv4(server):
    requests = [("initialize", HELLO), ("tools/call", {"name": "echo", "arguments": {"text": "hi"}})]
    lines = [{"jsonrpc": "2.0", "id": name, "method": name, "params": params} for name, params in requests]
    url = server.url.replace("127.0.0.1", "localhost")
    result = run("phonedock-bridge", "--url", url, stdin="\n".join(map(json.dumps, lines)), check=True)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["initialize", "tools/call"]
    assert server.ran == ["hi"]


def test_errors_begin_as_the_node_bridges_do(server):
    bridge, url = DIRECT.connect(server), server.url
    wrong_host = rpc_error(-32600, "Host not allowed: phone.local")
    beginnings = [
        (lambda request: request.respond(401, rpc_error(-32001, "No")), f"401 Unauthorized from {url}"),
        (lambda request: request.respond(421), f"421 Misdirected Request from {url}"),
        (lambda request: request.respond(403, wrong_host), f"421 Misdirected Request from {url}"),
        (lambda request: request.reset(), f"The connection to {url} was reset"),
    ]
    for script, beginning in beginnings:
        server.on("tools/call", script)
        assert_undelivered(bridge.call("echo"), beginning)


def test_a_host_with_no_route_is_unreachable(lans):
    with lans.host().entered() as computer:
        computer.ip("route add unreachable 10.77.0.2/32")
        bridge = Bridge("--url", "http://10.77.0.2:9637/mcp?token=SECRET")
    assert_undelivered(
        bridge.request("initialize", HELLO), "Cannot reach http://10.77.0.2:9637/mcp (EHOSTUNREACH)"
    )


def test_initialize_is_tried_four_times_and_works_later(server):
    bridge = DIRECT.start(server)
    server.on("initialize", lambda request: request.reset(), ALWAYS)
    assert_undelivered(bridge.request("initialize", HELLO), f"The connection to {server.url} was reset")
    moments = [request.at for request in server.seen("initialize")]
    assert len(moments) == 4
    assert moments[-1] - moments[0] >= 1.5

    server.behave()
    server.stop()
    assert_undelivered(
        bridge.request("initialize", HELLO), f"Cannot connect to {server.url} (connection refused)"
    )
    server.start()
    assert bridge.initialize().call("echo", text="on").text == "on"


def test_a_refused_initialize_passes_through_and_a_wrong_path_is_named(server):
    bridge = DIRECT.start(server)
    refusal = rpc_error(-32602, "Unsupported protocol version", supported=["2024-11-05"])
    server.on("initialize", lambda request: request.respond(200, refusal | {"id": request.id}))
    assert bridge.request("initialize", HELLO).error == refusal["error"]
    server.on("initialize", lambda request: request.respond(404, b"Not Found"))
    assert_undelivered(bridge.request("initialize", HELLO), f"404 Not Found from {server.url}")


def test_a_client_that_closes_its_reading_end_ends_the_bridge(server):
    bridge = DIRECT.connect(server)
    bridge.reading.clear()
    bridge.request("ping")  # the one more line that it reads
    bridge.process.stdout.close()
    bridge.start("ping")
    assert bridge.process.wait(7) == 0
    wait_until(lambda: not server.sessions, "the session to end")
    assert not bridge.stderr
