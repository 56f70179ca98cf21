"""Pause, look only and ask before changes, enforced in the hub."""

import threading

import pytest

from phonedock_bridge.api.intents import Answer, Look, Pause, SetAccess, Stop
from phonedock_bridge.api.views import Access, Choice, Outcome, PhoneState
from phonedock_bridge.paths import TRAY_QUIT_MARK
from phonedock_bridge.problem import Problem
from tests.rig import Bridge, wait_until
from tests.rig.faulty import ALWAYS
from tests.rig.hub import Watcher, ask, save, view


@pytest.fixture
def pixel(keyring, autojs6):
    save(autojs6)
    return autojs6


def cursor(access=None):
    ask(SetAccess("Pixel", "cursor", access))
    return Bridge("--phone", "Pixel", "--client", "cursor").initialize()


@pytest.mark.parametrize("which", ["Pixel", None])
def test_pause_stops_every_request_that_would_see_or_change_the_phone(pixel, which):
    bridge = cursor()
    ask(Pause(True, which))
    ask(Stop())
    assert "is paused" in bridge.call("device_ping").text
    for method in ("resources/read", "prompts/get", "vendor/new-method"):
        assert "is paused" in bridge.request(method, {"uri": "autojs6://x", "name": "x"}).text
        assert not pixel.seen(method)
    bridge.notify("tools/call", {"name": "toast", "arguments": {"text": "no id"}})
    assert "toast" in bridge.tools()
    assert view().state is PhoneState.PAUSED
    assert not pixel.seen("tools/call")
    ask(Pause(False, which))
    assert not bridge.call("device_ping").failed


def test_resuming_one_phone_out_of_all_leaves_the_others_paused(pixel, phones):
    save(phones.autojs6(), "Tablet")
    ask(Pause(True))
    ask(Pause(False, "Pixel"))
    assert [phone.state is PhoneState.PAUSED for phone in ask(Look()).phones] == [False, True]
    ask(Pause(False))
    assert [phone.state is PhoneState.PAUSED for phone in ask(Look()).phones] == [False, False]


def test_look_only_passes_reads_and_stops_changes_and_unknown_tools(pixel):
    bridge = cursor(Access.LOOK)
    assert not bridge.call("screen_capture").failed
    assert "Cursor may only look at Pixel" in bridge.call("toast", text="Hi").text
    assert "may only look" in bridge.call("tool_added_tomorrow").text
    bridge.send([{"jsonrpc": "2.0", "id": "b", "method": "tools/call", "params": {"name": "toast"}}])
    assert "may only look" in bridge.reply("b").text
    assert [seen.tool for seen in pixel.seen("tools/call")] == ["screen_capture"]


def test_a_call_that_names_two_tools_is_not_passed_as_the_harmless_one(pixel):
    bridge = cursor(Access.LOOK)
    bridge.send_raw(
        b'{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"device_ping","name":"toast"}}\n'
    )
    assert bridge.reply(9).failed
    assert not pixel.ran


@pytest.mark.parametrize("arguments", [(), ("--client", "zed"), ("--client", "made-up")])
def test_an_app_that_was_not_added_gets_the_strictest_setting(pixel, arguments):
    ask(SetAccess("Pixel", "claude-desktop"))
    bridge = Bridge("--phone", "Pixel", *arguments).initialize("claude-desktop")
    assert not bridge.call("toast", text="Hi").failed
    ask(SetAccess("Pixel", "cursor", Access.LOOK))
    assert "may only look" in bridge.call("toast", text="Hi").text


def test_adding_an_app_again_keeps_its_setting(pixel):
    ask(SetAccess("Pixel", "cursor", Access.LOOK))
    ask(SetAccess("Pixel", "cursor"))
    assert view().access == {"cursor": Access.LOOK}


@pytest.mark.parametrize(("choice", "runs"), [(Choice.ALLOW, 1), (Choice.DENY, 0)])
def test_ask_holds_a_change_for_the_answer(pixel, choice, runs):
    bridge, watcher = cursor(Access.ASK), Watcher()
    call = bridge.start_call("echo", {"text": "mysql -u root -phunter2 shop"})
    question = watcher.question()
    assert str(question.text).startswith("Cursor wants to run echo on Pixel.")
    assert question.detail == "text: mysql -u root -p•••• shop"
    assert not bridge.call("device_ping").failed
    ask(Answer(question.id, choice))
    assert bridge.reply(call).failed is not bool(runs)
    assert len(pixel.ran) == 1 + runs


def test_ask_with_nobody_there_means_no(pixel, state):
    (state / TRAY_QUIT_MARK).touch()  # Windows and macOS always have a screen to open it on
    assert "did not get it" in cursor(Access.ASK).call("toast", text="Hi").text
    assert not pixel.ran


def test_a_cancelled_question_is_withdrawn_and_cannot_be_allowed(pixel):
    bridge, watcher = cursor(Access.ASK), Watcher()
    call = bridge.start_call("toast", {"text": "Hi"})
    question = watcher.question()
    bridge.cancel(call)
    wait_until(lambda: not watcher.latest.questions)
    with pytest.raises(Problem, match="no longer open"):
        ask(Answer(question.id, Choice.ALLOW))
    assert not pixel.ran


def test_pausing_stops_a_call_that_was_already_waiting(pixel):
    bridge, watcher = cursor(Access.ASK), Watcher()
    call = bridge.start_call("toast", {"text": "Hi"})
    question = watcher.question()
    ask(Pause(True))
    ask(Answer(question.id, Choice.ALLOW))
    assert "is paused" in bridge.reply(call).text
    assert not pixel.ran


@pytest.mark.parametrize(
    ("change", "refusal"),
    [(Pause(True), "is paused"), (SetAccess("Pixel", "cursor", Access.LOOK), "may only look")],
)
def test_a_setting_stops_a_call_that_is_still_connecting(keyring, servers, change, refusal):
    phone, connects = servers(token="t" * 43), threading.Event()

    def answer_probe(request):
        connects.wait()
        request.respond(401, WWW_Authenticate='Bearer realm="autojs6-mcp-server"')

    phone.on("ping", answer_probe, times=ALWAYS)
    connects.set()
    save(phone)
    bridge = cursor()
    wait_until(lambda: phone.seen("GET"))
    connects.clear()
    phone.cut()
    call = bridge.start_call("echo", {"text": "too late"})
    wait_until(lambda: ask(Look()).activity)
    ask(change)
    connects.set()
    assert refusal in bridge.reply(call).text
    assert not phone.ran
    assert view().advice is None  # the way to the phone is not to blame


def test_activity_has_outcomes_but_no_arguments_or_results(pixel, state):
    bridge = cursor()
    bridge.call("echo", text="private words")
    bridge.call("no_such_tool")
    slow = bridge.start_call("echo", {"seconds": 60})
    wait_until(lambda: len(pixel.seen("tools/call")) == 3)
    bridge.cancel(slow)
    wait_until(lambda: pixel.seen("notifications/cancelled"))
    ask(Pause(True))
    bridge.call("toast")
    calls = ask(Look()).activity
    assert {(call.app, call.phone) for call in calls} == {("Cursor", "Pixel")}
    assert [(call.tool, call.outcome) for call in calls] == [
        ("echo", Outcome.DONE),
        ("no_such_tool", Outcome.FAILED),
        ("echo", Outcome.CANCELLED),
        ("toast", Outcome.BLOCKED),
    ]
    assert "private words" not in str(ask(Look()))
    assert not any(
        b"private words" in path.read_bytes()
        for path in state.rglob("*.*")
        if path.suffix in (".json", ".log")
    )


def test_activity_is_bounded(pixel):
    bridge = cursor()
    ask(Pause(True))
    for call in [bridge.start_call(f"tool_{n}") for n in range(300)]:
        bridge.reply(call)
    assert [call.tool for call in ask(Look()).activity] == [f"tool_{n}" for n in range(100, 300)]


def test_watching_a_phone_does_not_disturb_it(pixel):
    ask(Stop())
    pixel.requests.clear()
    watcher = Watcher()
    wait_until(lambda: watcher.latest.phones[0].state is PhoneState.READY)
    assert {(seen.status, seen.headers.get("authorization")) for seen in pixel.requests} == {(401, None)}


def test_a_flapping_phone_is_announced_once(pixel):
    bridge = cursor()
    for _ in range(3):
        assert not bridge.call("device_ping").failed
        pixel.stop()
        assert bridge.call("device_ping").failed
        pixel.start()
    assert [notice.kind for notice in ask(Look()).notices] == ["gone"]
