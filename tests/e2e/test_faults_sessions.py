"""Sessions: opening, renewing unseen, resuming streams, and ending."""

import signal
import threading
import time

import pytest

from tests.rig import wait_until
from tests.rig.faulty import ALWAYS, notification, rpc_error

TOOLS_CHANGED = "notifications/tools/list_changed"


def test_each_revision_names_its_session_and_version_in_every_request(mode, servers):
    for revision in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"):
        server = servers()
        server.version = revision
        bridge = mode.start(server)
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "piped"}}
        bridge.start("initialize", hello)
        bridge.notify("notifications/initialized")
        call = bridge.start_call("echo", {"text": revision})
        assert bridge.close() == 0
        assert bridge.reply(call).text == revision
        wait_until(lambda server=server: not server.sessions, "the goodbye")
        first, *rest = server.requests
        posted = [request.rpc for request in server.seen("POST")]
        assert posted == ["initialize", "notifications/initialized", "tools/call"]
        assert not {"mcp-session-id", "mcp-protocol-version"} & first.headers.keys()
        assert first.headers["accept"] == "application/json, text/event-stream"
        assert {request.headers["mcp-protocol-version"] for request in rest} == {revision}
        assert len({request.session for request in rest} - {None}) == 1


def test_a_lost_session_is_renewed_once_for_all_waiting_calls(mode, server):
    server.results |= {"logging/setLevel": {}, "resources/subscribe": {}, "resources/unsubscribe": {}}
    bridge = mode.connect(server, name="Cursor")
    bridge.request("logging/setLevel", {"level": "debug"})
    for method, uri in (("subscribe", "a:kept"), ("subscribe", "a:dropped"), ("unsubscribe", "a:dropped")):
        bridge.request(f"resources/{method}", {"uri": uri})
    server.requests.clear()
    server.sessions.clear()

    texts = [str(number) for number in range(20)]
    calls = [bridge.start_call("echo", {"text": text}) for text in texts]
    assert [bridge.reply(call).text for call in calls] == texts
    assert sorted(server.ran) == sorted(texts)
    (hello,) = server.seen("initialize")
    assert (hello.params["clientInfo"]["name"], hello.session) == ("Cursor", None)
    assert hello.id not in bridge.replies
    assert [request.params for request in server.seen("logging/setLevel")] == [{"level": "debug"}]
    assert [request.params for request in server.seen("resources/subscribe")] == [{"uri": "a:kept"}]
    bridge.wait_for(TOOLS_CHANGED)


def test_a_loss_is_recognised_however_the_server_words_it(mode, server):
    wordings = [
        (404, b"<html>Not Found</html>"),
        (410, b""),
        (400, rpc_error(-32000, "Bad Request: No valid session ID provided")),
        (400, rpc_error(-32000, "Bad Request: Server not initialized")),
        (400, b""),
        (422, "Sitzung ungültig".encode()),
        (403, {"error": "invalid_session"}),
        (500, b"Unknown session"),
        (200, rpc_error(-32001, "Session has expired, please reconnect")),
        (200, rpc_error(-32603, "会话已过期")),
    ]
    bridge = mode.connect(server)
    for number, refusal in enumerate(wordings):

        def gate(request, refusal=refusal):
            stale = request.session and request.session not in server.sessions
            request.respond(*refusal) if stale else server.answer(request)

        server.behave()
        server.on("POST", gate, ALWAYS)
        server.sessions.clear()
        assert bridge.call("echo", text=str(number)).text == str(number), refusal
    assert server.ran == [str(number) for number in range(len(wordings))]


def test_a_tools_own_talk_of_sessions_does_not_make_it_run_twice(mode, server):
    bridge = mode.connect(server)
    for status, code in ((200, -32000), (200, -32603), (500, -32603), (400, -32602), (404, -32602)):

        def fail_after_running(request, status=status, code=code):
            server.run(request)
            request.respond(status, rpc_error(code, "Session not found", request.id))

        server.ran.clear()
        server.on("tools/call", fail_after_running)
        assert bridge.call("echo", text="once").error == {"code": code, "message": "Session not found"}
        assert server.ran == ["once"]
    assert len(server.seen("initialize")) == 1


def test_a_second_404_is_an_error_and_a_failed_renewal_is_tried_again(mode, server):
    bridge = mode.connect(server)
    server.on("tools/call", lambda request: request.respond(404), times=2)
    assert "keeps refusing the session" in bridge.call("echo").text
    assert len(server.seen("tools/call")) == 2

    server.sessions.clear()
    server.on("initialize", lambda request: request.respond(503))
    failed = bridge.call("echo")
    assert "503" in failed.text
    assert "may have run" not in failed.text
    assert bridge.call("echo", text="back").text == "back"
    assert server.ran == ["back"]


def test_a_notification_refused_for_its_session_is_sent_again(mode, server):
    bridge = mode.connect(server)
    server.sessions.clear()
    bridge.notify("notifications/roots/list_changed")
    wait_until(lambda: len(server.seen("notifications/roots/list_changed")) == 2, "the second attempt")
    assert server.seen("notifications/roots/list_changed")[1].session in server.sessions


def test_an_answer_to_the_old_sessions_question_is_not_taken_for_the_new_ones(mode, server):
    bridge = mode.connect(server)

    def ask(question, request_id):
        server.push(notification(question) | {"id": request_id})
        return bridge.wait_for(question)["id"]

    old = [ask("old/answered", 0), ask("old/ignored", 1)]
    server.sessions.clear()
    server.cut()
    wait_until(lambda: len(server.listeners) == 2, "a new session")
    new = [ask("new/answered", 0), ask("new/withdrawn", 1)]
    assert old == [0, 1]
    assert len({*old, *new}) == 4
    server.push(notification("notifications/cancelled", requestId=1))
    assert bridge.wait_for("notifications/cancelled")["params"] == {"requestId": new[1]}
    bridge.send({"jsonrpc": "2.0", "id": old[0], "result": {"action": "accept"}})
    bridge.send({"jsonrpc": "2.0", "id": new[0], "result": {"action": "decline"}})
    answers = wait_until(lambda: [request.json for request in server.requests if "result" in request.json])
    assert answers == [{"jsonrpc": "2.0", "id": 0, "result": {"action": "decline"}}]


def test_an_idle_client_keeps_hearing_from_a_phone_that_drops_out_and_restarts(mode, server):
    bridge = mode.connect(server)

    def assert_heard(method):
        server.push(notification(method))
        bridge.wait_for(method)

    assert_heard("notifications/first")
    server.listeners[-1].event(id="seen-7").end()
    server.listeners[-1].reset()
    wait_until(lambda: len(server.listeners) == 2, "the stream to reopen")
    assert server.listeners[1].headers["last-event-id"] == "seen-7"
    assert_heard("notifications/second")
    assert not bridge.received(TOOLS_CHANGED)

    server.sessions.clear()
    server.cut()
    wait_until(lambda: len(server.listeners) == 3, "a new session")
    assert "last-event-id" not in server.listeners[2].headers
    assert_heard("notifications/third")
    assert bridge.received(TOOLS_CHANGED)


def test_a_broken_stream_is_resumed_and_never_posted_again(mode, server):
    bridge = mode.connect(server)

    def break_twice(request):
        reply = server.run(request)
        server.on("GET", lambda resumed: resumed.open_stream().event(notification("half"), id=2).end())
        server.on("GET", lambda resumed: resumed.respond(503))
        server.on("GET", lambda resumed: resumed.open_stream().event(reply, id=3).end())
        request.open_stream().event(id=1, retry=200).chunk(b'id: 9\ndata: {"jsonrpc":').hang_up()

    server.on("tools/call", break_twice)
    assert bridge.call("echo", text="whole").text == "whole"
    (call,), resumptions = server.seen("tools/call"), server.seen("GET")[1:]
    assert [request.headers["last-event-id"] for request in resumptions] == ["1", "2", "2"]
    assert {request.session for request in resumptions} == {call.session}
    assert resumptions[0].at - call.at >= 0.2
    assert len(bridge.received("half")) == 1


def test_a_stream_that_cannot_be_resumed_fails_its_call(mode, server):
    bridge = mode.connect(server)
    hopeless = [
        lambda resumed: resumed.respond(404),
        lambda resumed: resumed.respond(405),
        lambda resumed: resumed.open_stream().end(),
        lambda resumed: resumed.reset(),
    ]
    for script in hopeless:
        server.behave()
        server.on("tools/call", lambda request: request.open_stream().event(id=1).hang_up())
        server.on("GET", script, ALWAYS)
        assert "may have run" in bridge.call("echo").text
    assert len(server.seen("tools/call")) == len(hopeless)


def test_the_end_of_input_waits_for_open_requests_only(mode, server):
    bridge, release = mode.connect(server), threading.Event()
    server.on("notifications/stuck", lambda request: request.hold())
    server.on("tools/call", lambda request: release.wait() and server.answer(request))
    bridge.notify("notifications/stuck")
    call = bridge.start_call("echo", {"text": "late"})
    bridge.process.stdin.close()
    wait_until(lambda: server.seen("tools/call") and server.seen("notifications/stuck"))
    server.on("DELETE", lambda request: request.hold())
    release.set()
    released = time.monotonic()
    assert bridge.close() == 0
    assert time.monotonic() - released < 7  # well short of the wait for requests
    assert bridge.reply(call).text == "late"


@pytest.mark.posix("signals")
def test_a_signal_cancels_open_calls_and_ends_the_session(mode, server):
    endings = [signal.SIGINT, signal.SIGTERM] + ([] if mode.direct else [signal.SIGKILL])
    for ending in endings:
        bridge = mode.connect(server)
        server.requests.clear()
        server.on("tools/call", lambda request: request.open_stream().hold())
        call = bridge.start_call("echo")
        wait_until(lambda: server.seen("tools/call"))
        bridge.process.send_signal(ending)
        assert bridge.process.wait(7) == (-ending if ending == signal.SIGKILL else 0)
        wait_until(lambda: not server.sessions, "the session to end")
        assert [request.params["requestId"] for request in server.seen("notifications/cancelled")] == [call]


def test_a_second_initialize_replaces_the_session_even_while_the_first_is_open(mode, server):
    bridge, release = mode.start(server), threading.Event()
    server.on("initialize", lambda request: release.wait() and server.answer(request))
    hellos = []
    for name in ("first", "second"):
        params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": name}}
        hellos.append(bridge.start("initialize", params))
        wait_until(lambda: server.seen("initialize"))
    bridge.send_raw(b"{}\n")  # its refusal shows that the lines before it have been taken
    bridge.reply(None)
    release.set()
    assert all(bridge.reply(hello).result["serverInfo"] for hello in hellos)
    assert bridge.call("echo", text="x").text == "x"
    assert [hello.params["clientInfo"]["name"] for hello in server.seen("initialize")] == ["first", "second"]
    wait_until(lambda: server.sessions == {server.seen("tools/call")[0].session}, "the first session to end")
