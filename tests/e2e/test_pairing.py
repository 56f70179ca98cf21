"""A saved AutoJs6 phone's calls are held while it asks its owner."""

import pytest

from tests.rig import Bridge, wait_until
from tests.rig.hub import save, view


@pytest.fixture
def phone(keyring, phones):
    strict = phones.autojs6(allow_all=False)
    save(strict)
    return strict


def start(name):
    return Bridge("--phone", "Pixel").initialize(name)


def called(phone):
    return [request.tool for request in phone.seen("tools/call")]


def test_a_held_call_completes_on_allow_and_each_client_is_asked_for(phone):
    cursor = start("Cursor")
    call = cursor.start_call("screen_capture")
    wait_until(lambda: called(phone).count("device_ping") == 2, "two more tries")
    first, second = (request.at for request in phone.seen("tools/call")[1:3])
    assert second - first >= 0.9
    assert [prompt.client for prompt in phone.screen.prompts] == ["Cursor"]
    assert len(view().prompts) == 1
    assert cursor.request("ping").result == {}
    phone.allow()
    assert not cursor.reply(call).failed
    assert called(phone).count("screen_capture") == 2
    assert not view().prompts

    claude = start("Claude")
    call = claude.start_call("toast", {"text": "Hi"})
    assert [prompt.client for prompt in wait_until(lambda: phone.screen.prompts)] == ["Claude"]
    phone.deny()
    assert "Claude was denied on Pixel" in claude.reply(call).text
    assert "seconds" in claude.call("toast", text="Hi").text
    assert "toast" not in dict(phone.ran)


def test_a_prompt_that_ran_out_is_explained(phone):
    bridge = start("Cursor")
    call = bridge.start_call("echo")
    wait_until(lambda: phone.screen.prompts)
    phone.skip(61)
    assert "timed out on Pixel" in bridge.reply(call).text
    assert not phone.ran


def test_a_hold_outlasts_a_reset_and_a_lost_session_and_ends_on_cancel(phone):
    async def reset_first_ping(app, scope, receive, send):
        if scope["seen"].tool == "device_ping" and called(phone).count("device_ping") == 1:
            phone.forget_sessions()
            phone.reset(scope)
        await app(scope, receive, send)

    phone.wrappers.append(reset_first_ping)
    bridge = start("Cursor")
    cancelled, kept = (bridge.start_call("echo", {"text": text}) for text in ("cancelled", "kept"))
    wait_until(lambda: called(phone).count("device_ping") >= 2, "asking to go on")
    bridge.cancel(cancelled)
    bridge.request("ping")
    phone.allow()
    assert bridge.reply(kept).text == "kept"
    assert bridge.close() == 0
    assert cancelled not in bridge.replies
    assert [arguments["text"] for name, arguments in phone.ran if name == "echo"] == ["kept"]


def test_without_device_ping_the_call_itself_is_tried_again(phone):
    phone.switch_group("device", on=False)
    bridge = start("Cursor")
    wait_until(lambda: "device_ping" not in bridge.tools(), "the shorter list")
    call = bridge.start_call("screen_state")
    wait_until(lambda: len(called(phone)) == 2)
    phone.allow()
    assert not bridge.reply(call).failed
    assert set(called(phone)) == {"screen_state"}


def test_a_burst_passes_the_phones_rate_limit_and_a_cut_loses_no_result(keyring, autojs6, mode):
    bridge = mode.start(autojs6).initialize()
    calls = {bridge.start_call("echo", {"text": str(number)}): str(number) for number in range(30)}
    assert {call: bridge.reply(call).text for call in calls} == calls
    assert len(autojs6.ran) == len(calls)

    autojs6.android.progress_seconds = 0.05
    slow = bridge.start_call("echo", {"text": "slow", "seconds": 1}, progress="p")
    bridge.wait_for("notifications/progress")
    autojs6.cut_connections()
    assert bridge.reply(slow).text == "slow"
    assert len(autojs6.ran) == len(calls) + 1
