"""One reply for each request, whatever happens to it on the way."""

import json
import threading
import time

from tests.rig import wait_until
from tests.rig.faulty import ALWAYS, notification, rpc_error

TOKEN = "t0ken-" + "s" * 37


def test_each_refusal_gets_one_prompt_reply_and_notifications_get_none(mode, server):
    bridge = mode.connect(server)
    expected = {401: "token", 403: "403", 413: "413", 421: "address", 500: "may have run", 503: "503"}
    for status, words in expected.items():
        server.behave()
        server.on("POST", lambda request, status=status: request.respond(status, b"<h1>No</h1>"), ALWAYS)
        bridge.notify("notifications/whatever")
        reply = bridge.call("echo")
        assert reply.failed
        assert words in reply.text
        assert "<h1>" not in reply.text
    server.behave()
    assert bridge.call("echo", text="fine").text == "fine"
    assert bridge.close() == 0
    assert len(bridge.lines) == len(expected) + 2
    assert len(server.seen("tools/call")) == len(expected) + 1


def test_the_phones_own_error_keeps_its_words_and_gets_the_requests_id(mode, server):
    bridge = mode.connect(server)
    error = rpc_error(-32600, "Request body exceeds 1048576 bytes", limit=1)
    for request_id in ("text", 0, -1.5, 2**70):
        server.on("tools/call", lambda request: request.respond(413, error))
        reply = bridge.reply(bridge.start_call("echo", request_id=request_id))
        assert reply == error | {"id": request_id}


def test_a_call_that_may_have_run_is_never_sent_again(mode, server):
    bridge = mode.connect(server)
    endings = [
        lambda request: request.reset(),
        lambda request: request.hang_up(),
        lambda request: request.open_stream().reset(),
        lambda request: request.open_stream().end(),
        lambda request: request.open_stream().chunk(b'data: {"jsonrpc":"2.0","id"').hang_up(),
        lambda request: (request.respond(200, b'{"jsonrpc"', Content_Length=99), request.hang_up()),
        lambda request: (request.write(b"SSH-2.0-OpenSSH\r\n\r\n"), request.hold()),
        lambda request: request.respond(200, b"<html>Sign in to Wi-Fi</html>", Content_Type="text/html"),
        lambda request: request.respond(200, {"status": "ok"}),
        lambda request: request.respond(200, request.text("another's") | {"id": "other"}),
        lambda request: request.respond(200),
    ]
    for number, ending in enumerate(endings):
        server.on("tools/call", lambda request, ending=ending: server.run(request) and ending(request))
        assert "may have run" in bridge.call("echo", text=str(number)).text, number
    assert server.ran == [str(number) for number in range(len(endings))]
    assert bridge.call("echo", text="fine").text == "fine"
    assert len(bridge.lines) == len(endings) + 2


def test_what_is_harmless_is_sent_again_after_a_reset(mode, server):
    server.results["prompts/list"] = {"prompts": [{"name": "p"}]}
    bridge = mode.start(server)
    for method in ("initialize", "notifications/initialized", "prompts/list"):
        server.on(method, lambda request: request.reset())
    assert bridge.initialize().call("echo", text="x").text == "x"
    assert bridge.request("prompts/list").result == server.results["prompts/list"]


def test_a_phone_that_is_off_fails_calls_until_it_is_back(mode, server):
    bridge = mode.connect(server)
    server.stop()
    wait_until(lambda: "may have run" not in bridge.call("echo", text="lost").text, "a call to fail unsent")
    assert ("connection refused" if mode.direct else "switched off") in bridge.call("echo", text="lost").text
    server.sessions.clear()
    server.start()
    assert bridge.call("echo", text="back").text == "back"
    assert server.ran == ["back"]


def test_a_429_is_waited_out_unless_the_wait_is_too_long(mode, server):
    bridge = mode.connect(server)
    limited = rpc_error(-32004, "RATE_LIMITED", retryAfterMs=100)
    server.on("tools/call", lambda request: request.respond(429, limited, Retry_After=60))
    server.on("tools/call", lambda request: request.respond(429, Retry_After=0.3))
    assert bridge.call("echo", text="once").text == "once"
    first, second, third = (request.at for request in server.seen("tools/call"))
    assert second - first >= 0.1
    assert third - second >= 0.3

    server.on("tools/call", lambda request: request.respond(429, Retry_After=3600))
    assert "429 Too Many Requests" in bridge.call("echo").text
    assert server.ran == ["once"]


def test_a_cancelled_call_is_cancelled_on_the_phone_and_never_answered(mode, server):
    bridge = mode.connect(server)
    server.on("tools/call", lambda request: request.open_stream().hold())
    call = bridge.start_call("echo", request_id="slow")
    wait_until(lambda: server.seen("tools/call"))
    server.on("notifications/cancelled", lambda request: request.reset())
    bridge.notify("notifications/cancelled", {"requestId": call, "reason": "Enough"})
    wait_until(lambda: len(server.seen("notifications/cancelled")) == 2, "the cancellation")
    assert server.seen("notifications/cancelled")[1].params == {"requestId": call, "reason": "Enough"}
    server.push(server.seen("tools/call")[0].text("late"))
    server.push(notification("notifications/after"))
    bridge.wait_for("notifications/after")

    # One that waits out a 429 is not sent again, and cancelling what is not open does nothing.
    server.on("tools/call", lambda request: request.respond(429, Retry_After=1))
    waiting = bridge.start_call("echo", {"text": "never"})
    wait_until(lambda: len(server.seen("tools/call")) == 2)
    bridge.cancel(waiting)
    bridge.cancel("unknown")
    server.on("tools/call", lambda request: request.respond(429, Retry_After=1.1))
    assert bridge.call("echo", text="later").text == "later"
    assert bridge.close() == 0
    assert not {call, waiting} & bridge.replies.keys()
    assert server.ran == ["later"]


def test_silence_times_out_but_progress_on_either_stream_extends_it(mode, server):
    bridge = mode.connect(server, "--timeout", "1.5")

    def work(request):
        request.open_stream()
        token = request.params["_meta"]["progressToken"]
        for step in range(12):
            report = notification("notifications/progress", progressToken=token, progress=step)
            request.event(report) if token == "own" else server.push(report)
            time.sleep(0.2)
        request.event(request.text("done")).end()

    server.on("tools/call", lambda request: work(request) if "_meta" in request.params else request.hold(), 3)
    silent, *working = [bridge.start_call("echo", progress=token) for token in (None, "own", "shared")]
    assert [bridge.reply(call).text for call in working] == ["done", "done"]
    assert len(bridge.received("notifications/progress")) == 24
    assert "timed out" in bridge.reply(silent).text
    assert wait_until(lambda: server.seen("notifications/cancelled"))[0].params == {"requestId": silent}


def test_the_phones_requests_and_unknown_messages_pass_both_ways(mode, server):
    bridge, answered = mode.connect(server), threading.Event()

    def ask_first(request):
        request.open_stream().event({"jsonrpc": "2.0", "id": request.id, "method": "elicitation/create"})
        answered.wait()
        request.event(request.text("thanks")).end()

    server.on("tools/call", ask_first)
    call = bridge.start_call("echo")
    assert bridge.wait_for("elicitation/create")["id"] == call
    answer = {"jsonrpc": "2.0", "id": call, "result": {"action": "accept"}}
    server.on("POST", lambda request: request.reset())
    server.on("POST", lambda request: (request.respond(202), answered.set()))
    bridge.send(answer)
    assert bridge.reply(call).text == "thanks"
    assert server.requests[-1].json == answer

    odd = b'{"x":1.0, "jsonrpc":"2.0","id":"o","method":"vendor/odd","params":{"n":1e400,"s":"\\ud800"}}'
    reply = b'{"result":{"n":123456789012345678901234567890,"s":"\\udc00"}, "y":[],"id":"o","jsonrpc":"2.0"}'
    server.on("vendor/odd", lambda request: request.respond(200, reply))
    bridge.send_raw(odd + b"\n")
    bridge.reply("o")
    assert (server.seen("vendor/odd")[0].body, bridge.lines[-1]) == (odd, reply + b"\n")


def test_batches_work_on_stdin_in_bodies_and_in_events(mode, server):
    bridge = mode.connect(server, protocol="2025-03-26")
    calls = [
        {"jsonrpc": "2.0", "id": text, "method": "tools/call", "params": {"arguments": {"text": text}}}
        for text in "abc"
    ]
    server.on("tools/call", lambda call: call.respond(200, [notification("in/body"), server.run(call)]))
    server.on("tools/call", lambda call: call.open_stream().event([server.run(call)]).end())
    bridge.send([*calls, notification("notifications/batched"), 7])
    assert [bridge.reply(text).text for text in "abc"] == [*"abc"]
    assert [reply["id"] for reply in json.loads(bridge.lines[-1])] == [*"abc", None]
    assert bridge.received("in/body")
    assert server.seen("notifications/batched")


def test_a_sloppy_client_gets_errors_and_keeps_its_connection(mode, server):
    bridge = mode.connect(server)
    bridge.send_raw(b'\n \r\nnot json\n[]\n"text"\n{"id":"bare"}\n\xff\xfe\n')
    server.on("tools/call", lambda request: request.hold())
    bridge.start_call("echo", request_id="twice")
    wait_until(lambda: server.seen("tools/call"))
    assert "still open" in bridge.reply(bridge.start_call("echo", request_id="twice")).text
    assert bridge.reply("bare").error["code"] == -32600
    assert [reply.error["code"] for reply in bridge.replies[None]] == [-32700] * 4
    bridge.cancel("twice")
    # The last line has a byte order mark and no line end.
    bridge.send_raw(b'\xef\xbb\xbf{"jsonrpc":"2.0","id":"last","method":"ping"}')
    assert bridge.close() == 0
    assert bridge.reply("last").result == {}


def test_text_survives_any_locale_and_no_line_splitter_can_cut_it(mode, server):
    bridge = mode.connect(server, env={"LC_ALL": "C", "PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"})
    text = "你好 🙂 \u2028\u2029\u0085 end"

    def pretty(request):
        lines = json.dumps(server.run(request), indent=2, ensure_ascii=False).encode().split(b"\n")
        event = b": hello\r\r" + b"".join(b"data: %s\r\n" % line for line in lines) + b"\r\n"
        request.open_stream()
        for start in range(0, len(event), 7):
            request.chunk(event[start : start + 7])
        request.end()

    server.on("tools/call", pretty)
    call = {"jsonrpc": "2.0", "id": "t", "method": "tools/call", "params": {"arguments": {"text": text}}}
    bridge.send_raw(json.dumps(call, ensure_ascii=False).encode() + b"\r\n")
    assert bridge.reply("t").text == text
    line = bridge.lines[-1].decode()
    assert line.splitlines() == [line.removesuffix("\n")]


def test_the_token_goes_only_to_the_phone_and_into_no_output(mode, servers, keyring, home):
    server, elsewhere = servers(token=TOKEN), servers()
    proxies = dict.fromkeys(("HTTP_PROXY", "http_proxy", "ALL_PROXY"), elsewhere.url)
    bridge = mode.connect(server, env=proxies)
    for status in (301, 307, 308):
        server.on(
            "tools/call", lambda request, status=status: request.respond(status, Location=elsewhere.url)
        )
        assert f"redirects to {elsewhere.url}" in bridge.call("echo").text
    for status in (401, 403, 500):
        for body in (TOKEN.encode(), rpc_error(-32001, f"Bad token {TOKEN}", "echoed")):
            server.on("tools/call", lambda request, refusal=(status, body): request.respond(*refusal))
            bridge.replies.pop("echoed", None)
            assert bridge.reply(bridge.start_call("echo", request_id="echoed")).failed
    server.on("tools/call", lambda request: request.respond(307, Location="/mcp/"))
    assert bridge.call("echo", text="moved").text == "moved"
    assert server.seen("tools/call")[-1].path == "/mcp/"

    bridge.close()
    assert not elsewhere.requests
    logs = [path.read_bytes() for path in home.glob(".phonedock/**/*") if path.is_file()]
    assert not any(TOKEN.encode() in text for text in (*bridge.lines, bridge.stderr.encode(), *logs))
