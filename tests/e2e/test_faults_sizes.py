"""Large messages, and clients that do not keep up."""

import threading

import psutil

from tests.rig import hub_pid, wait_until
from tests.rig.faulty import ALWAYS, notification
from tests.rig.hub import view

MIB = 1 << 20
LIMIT = 64 * MIB


def padded(template, size):
    return template % (b"x" * (size - len(template % b"")))


def test_64_mib_pass_both_ways_and_one_byte_more_fails_that_request_alone(mode, server):
    bridge = mode.connect(server)
    call = b'{"jsonrpc":"2.0","method":"tools/call","params":{"name":"echo","pad":"%s"},"id":"big"}'
    reply = b'{"jsonrpc":"2.0","id":"big","result":{"pad":"%s"}}'

    def ask(request_size, script):
        bridge.replies.clear()
        server.on("tools/call", script)
        bridge.send_raw(padded(call, request_size) + b"\n")
        return bridge.reply("big", timeout=60)

    ask(LIMIT, lambda request: request.open_stream().event(padded(reply, LIMIT)).end())
    assert (len(server.seen("tools/call")[0].body), len(bridge.lines[-1])) == (LIMIT, LIMIT + 1)
    assert "64 MiB" in ask(200, lambda request: request.respond(200, padded(reply, LIMIT + 1))).text
    assert "64 MiB" in ask(200, lambda request: request.open_stream().event(padded(reply, LIMIT + 1))).text
    assert "64 MiB" in ask(LIMIT + 1, server.answer).text
    assert len(server.seen("tools/call")) == 3
    assert bridge.call("echo", text="fine").text == "fine"


def test_a_phone_that_refuses_a_large_request_without_reading_it_is_heard(mode, keyring, autojs6):
    bridge = mode.start(autojs6).initialize()
    assert "Request body exceeds 1048576 bytes" in bridge.call("echo", text="x" * 8 * MIB).text
    assert bridge.call("echo", text="fine").text == "fine"


def test_a_client_that_stops_reading_costs_little_memory_and_holds_up_nobody(mode, server):
    stalled, other = mode.connect(server), mode.connect(server)
    carrier = psutil.Process(stalled.process.pid if mode.direct else hub_pid())
    before, sent, calls = carrier.memory_info().rss, [], 40

    def flood(request):
        reply = request.text("x" * 2 * MIB)
        request.open_stream().event(notification("notifications/message", data="y" * MIB)).event(reply).end()
        sent.append(request.id)

    stalled.reading.clear()
    server.on(
        "tools/call",
        lambda call: flood(call) if call.params["name"] == "big" else server.answer(call),
        ALWAYS,
    )
    waiting = [stalled.start_call("big") for _ in range(calls)]
    wait_until(lambda: server.seen("tools/call"))
    for _ in range(20):
        assert len(other.call("echo", text="z", times=MIB // 4).text) == MIB // 4
    assert mode.direct or view().apps
    assert carrier.memory_info().rss - before < 60 * MIB  # of 120 on offer

    stalled.reading.set()
    assert {len(stalled.reply(call).text) for call in waiting} == {2 * MIB}
    assert len(stalled.received("notifications/message")) == calls


def test_a_client_that_finishes_writing_before_it_reads_is_not_deadlocked(mode, server):
    bridge = mode.connect(server)
    bridge.reading.clear()
    bridge.request("ping")  # the one more line that it reads
    calls = [bridge.start_call("echo", {"text": "r", "times": 4 * MIB})]
    wait_until(lambda: server.ran)
    writing = threading.Thread(
        target=lambda: calls.extend(bridge.start_call("echo", {"text": "w" * MIB}) for _ in range(6)),
        daemon=True,
    )
    writing.start()
    writing.join(20)
    assert not writing.is_alive()
    bridge.reading.set()
    assert [len(bridge.reply(call).text) for call in calls] == [4 * MIB] + 6 * [MIB]


def test_a_thousand_calls_at_once_are_all_answered(mode, server):
    bridge = mode.connect(server)
    calls = {bridge.start_call("echo", {"text": str(number)}): str(number) for number in range(1000)}
    assert bridge.close() == 0
    assert {call: bridge.reply(call).text for call in calls} == calls
