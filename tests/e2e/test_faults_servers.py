"""Servers that bend the protocol, as those on real phones do."""

import json

from phonedock_bridge.api.views import PhoneState
from tests.rig import wait_until
from tests.rig.faulty import ALWAYS, rpc_error
from tests.rig.hub import view


def assert_usable(bridge):
    bridge.notify("notifications/roots/list_changed")
    assert "echo" in bridge.tools()
    assert [bridge.call("echo", text=str(number)).text for number in range(20)] == [*map(str, range(20))]
    assert not any(reply.failed for replies in bridge.replies.values() for reply in replies)


def test_android_remote_control_has_json_replies_and_no_session_or_stream(mode, servers):
    server = servers(streams=False, stateless=True)
    server.on("GET", lambda request: request.respond(405, {"error": "method_not_allowed"}), ALWAYS)
    bridge = mode.connect(server)
    assert_usable(bridge)
    server.on("tools/call", lambda request: request.respond(202))
    assert "not with an MCP reply" in bridge.call("echo").text
    assert bridge.close() == 0
    assert (len(server.seen("GET")), server.seen("DELETE")) == (1, [])


def test_droid_mcp_refuses_the_stream_its_token_and_answers_notifications(mode, servers, keyring):
    server = servers(streams=False, token="d" * 43)
    server.version = "2024-11-05"
    server.on("GET", lambda request: request.respond(401), ALWAYS)
    unknown = rpc_error(-32601, "Method not found")
    server.on("notifications/roots/list_changed", lambda request: request.respond(200, unknown), ALWAYS)
    bridge = mode.connect(server)
    assert mode.direct or view().state is PhoneState.IN_USE
    assert_usable(bridge)
    assert len(server.seen("GET")) == 1


def test_ios_mcp_closes_each_connection_whether_or_not_it_says_so(mode, servers):
    for announced in ({"Connection": "close"}, {}):
        server = servers(streams=False)

        def answer_and_close(request, server=server, announced=announced):
            respond = request.respond
            request.respond = lambda *response, **headers: respond(*response, **headers, **announced)
            server.answer(request) if request.verb == "POST" else request.respond(405)
            request.reset()

        server.on("*", answer_and_close, ALWAYS)
        bridge = mode.connect(server)
        assert_usable(bridge)
        assert bridge.close() == 0


def test_a_reply_is_found_however_it_is_wrapped(mode, server):
    bridge = mode.connect(server)

    def without(name, reply):
        return {key: value for key, value in reply.items() if key != name}

    def until_closed(request, reply):
        request.write(
            b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n" + json.dumps(reply).encode()
        )
        request.hang_up()

    wrappings = [
        lambda request, reply: request.respond(200, reply | {"id": str(request.id)}),
        lambda request, reply: request.respond(200, reply | {"id": float(request.id)}),
        lambda request, reply: request.respond(200, without("id", reply)),
        lambda request, reply: request.respond(200, without("jsonrpc", reply)),
        lambda request, reply: request.respond(200, b"\xef\xbb\xbf" + json.dumps(reply, indent=1).encode()),
        lambda request, reply: request.respond(201, reply, Content_Type="text/plain"),
        lambda request, reply: (request.write(b"HTTP/1.1 100 Continue\r\n\r\n"), request.respond(200, reply)),
        until_closed,
        lambda request, reply: request.open_stream().event(reply).event(reply).end(),
        lambda request, reply: request.open_stream().event(b"/messages", event="endpoint").event(reply).end(),
        lambda request, reply: request.open_stream().chunk(b"data:" + json.dumps(reply).encode()).end(),
        lambda request, reply: request.open_stream(Content_Type="Text/Event-Stream; a=b").event(reply).hold(),
        lambda request, reply: (request.respond(202), server.push(reply)),
    ]
    for number, wrap in enumerate(wrappings):
        server.on("tools/call", lambda request, wrap=wrap: wrap(request, server.run(request)))
        call = bridge.start_call("echo", {"text": str(number)}, request_id=2**60 + 1 + number)
        assert (bridge.reply(call).text, bridge.reply(call)["jsonrpc"]) == (str(number), "2.0")
    wait_until(lambda: server.seen("tools/call")[-2].abandoned, "the stream that never ends to be closed")
    assert len(bridge.lines) == len(wrappings) + 1


def test_ids_that_a_server_confuses_still_reach_their_own_requests(mode, server):
    bridge, held = mode.connect(server), []

    def quote_ids(request):
        held.append(request)
        wait_until(lambda: len(held) == 2)
        request.respond(200, server.run(request) | {"id": str(request.id)})

    server.on("tools/call", quote_ids, times=2)
    calls = [bridge.start_call("echo", {"text": repr(key)}, request_id=key) for key in (50, "50")]
    assert [bridge.reply(call).text for call in calls] == ["50", "'50'"]


def test_broken_utf8_from_the_phone_does_not_reach_the_client(mode, server):
    bridge = mode.connect(server)
    broken = b'{"jsonrpc":"2.0","id":"u","result":{"content":[{"type":"text","text":"cut \xe4\xbd"}]}}'
    server.on("tools/call", lambda request: request.respond(200, broken))
    assert bridge.reply(bridge.start_call("echo", request_id="u")).text == "cut \ufffd"
