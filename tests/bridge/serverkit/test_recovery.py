import asyncio

import httpx
import pytest
from starlette.responses import StreamingResponse

from phonedock_bridge.api.intents import Forget, Stop
from phonedock_bridge.api.views import Choice
from phonedock_bridge.kinds.serverkit import opening
from phonedock_bridge.paths import TRAY_QUIT_MARK
from tests.bridge.serverkit.helpers import (
    added,
    after_hub_death,
    answer,
    deletes,
    hostname,
    kill_hub,
    ok,
    pair,
    ran,
    refused,
    resets,
    roaming,
    start_long_command,
)
from tests.rig import wait_until
from tests.rig.hub import ask, save


def occupy(phone):
    """Another program takes the session, as the Node proxy does."""
    httpx.post(f"{phone.url}/reset", trust_env=False)
    about = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    hello = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": about}
    accept = {"accept": "application/json, text/event-stream"}
    httpx.post(phone.url, json=hello, headers=accept, trust_env=False).raise_for_status()
    return phone.session


def test_after_kill_9_a_new_hub_resumes_the_session_and_its_pairing(serverkit, state):
    save(serverkit, "Kit")
    (state / TRAY_QUIT_MARK).touch()  # or Windows and macOS would open it to ask
    bridge, guest = pair(added(), serverkit, "staging"), pair(roaming(serverkit), serverkit)
    call, session = start_long_command(bridge, serverkit), serverkit.session
    kill_hub()
    assert "may have run" in refused(bridge.reply(call))
    ok(bridge.call("connect_server", server_id="staging"))
    assert hostname(bridge) == "staging"
    assert serverkit.session is session
    ok(bridge.call("cancel_command"))
    wait_until(lambda: not serverkit.fleet.running, "the old hub's command to stop")

    assert "not connected" in refused(after_hub_death(guest).call("list_servers"))
    ok(guest.call("connect", url=serverkit.url))
    assert "not been let in" in refused(guest.call("list_servers"))
    assert not resets(serverkit)
    holders = [
        file.name for file in state.rglob("*") if file.is_file() and session.id.encode() in file.read_bytes()
    ]
    assert holders == ["serverkit.json"]


def test_the_pairing_outlasts_a_stop_of_the_hub_and_a_restart_of_the_app(serverkit):
    save(serverkit, "Kit")
    bridge = pair(added(), serverkit, "staging")
    ask(Stop())
    assert "staging" in ok(bridge.call("list_servers"))
    bridge.close()
    assert "staging" in ok(added().call("list_servers"))
    assert len(serverkit.seen("initialize")) == 1


def test_after_kill_9_an_unsaved_phone_is_usable_again(serverkit):
    bridge = pair(roaming(serverkit), serverkit, "staging")
    kill_hub()
    ok(after_hub_death(bridge).call("connect", url=serverkit.url))
    assert hostname(pair(bridge, serverkit, "staging")) == "staging"
    assert not resets(serverkit)


@pytest.mark.parametrize("reopens", [True, False])
def test_a_session_that_has_ended_is_reset_unasked(phones, hub, reopens):
    phone = phones.serverkit(reopens_after_delete=reopens)
    bridge = roaming(phone)
    ok(bridge.call("disconnect"))
    ok(bridge.call("connect", url=phone.url))
    assert len(resets(phone)) == (0 if reopens else 1)


def test_a_phone_with_no_reset_route_says_what_to_do(phones, hub):
    phone = phones.serverkit(has_reset=False)
    bridge = roaming(phone)
    ok(bridge.call("disconnect"))
    assert "off and on" in refused(bridge.call("connect", url=phone.url))


def test_our_own_stuck_session_is_reset_unasked(serverkit, hub, monkeypatch):
    monkeypatch.setattr(opening, "_PING_SECONDS", 1)
    bridge = roaming(serverkit)
    stuck = serverkit.session

    async def silence():
        yield b":\n\n"
        await asyncio.Event().wait()

    async def hang(app, scope, receive, send):
        is_stuck = scope["seen"].headers.get("mcp-session-id") == stuck.id
        await (StreamingResponse(silence()) if is_stuck else app)(scope, receive, send)

    serverkit.wrappers.append(hang)
    ok(bridge.call("disconnect"))
    ok(bridge.call("connect", url=serverkit.url))
    assert len(resets(serverkit)) == 1


def test_another_programs_session_is_never_ended_unasked(kit):
    bridge = pair(added(), kit, "staging")
    theirs = occupy(kit)
    for reply in (bridge.call("list_servers"), roaming().call("connect", url=kit.url)):
        assert "Ask the user" in refused(reply)
    bridge.close()
    assert kit.session is theirs


def test_the_person_decides_about_another_programs_session(kit, tray):
    theirs, bridge = occupy(kit), added()
    call = bridge.start_call("list_servers")
    answer("reset", Choice.DENY)
    refused(bridge.reply(call))
    assert kit.session is theirs
    call = bridge.start_call("list_servers")
    answer("reset")
    answer("code", text=lambda: kit.screen.code)
    ok(bridge.reply(call))


def test_a_restarted_phone_shows_no_code_until_the_next_call(kit):
    bridge = pair(added(), kit, "staging")
    kit.restart()
    wait_until(
        lambda: [
            one for one in kit.requests if one.method == "GET" and one.status == 400 and one.path == "/mcp"
        ]
    )
    bridge.tools()
    assert len(kit.seen("initialize")) == 1
    assert "pairing code" in refused(bridge.call("run_command", command="hostname"))
    assert hostname(pair(bridge, kit, "staging")) == "staging"
    assert len(ran(kit, "run_command")) == 1


def test_a_phone_that_is_off_is_named(kit):
    kit.stop()
    bridge = added()
    assert "run_command" in bridge.tools()
    assert "Kit is there, but its MCP server is switched off" in refused(bridge.call("list_servers"))


def test_forgetting_a_phone_does_not_leave_it_stuck(kit):
    bridge = pair(added(), kit, "staging")
    ask(Forget("Kit"))
    assert "was removed" in refused(bridge.call("list_servers"))
    bridge.close()
    wait_until(lambda: deletes(kit), "the goodbye")


def test_a_damaged_ledger_is_left_alone_and_stops_nothing(kit, state):
    (ledger := state / "serverkit.json").write_bytes(b"{broken")
    assert hostname(pair(added(), kit, "staging")) == "staging"
    assert ledger.read_bytes() == b"{broken"
