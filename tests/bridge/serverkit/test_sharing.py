import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from phonedock_bridge.api.views import Choice
from phonedock_bridge.demo.toolbox import ToolFailure
from phonedock_bridge.kinds.serverkit import pairing
from tests.bridge.serverkit.helpers import (
    added,
    answer,
    deletes,
    history,
    hostname,
    in_plain_words,
    ok,
    pair,
    question,
    questions,
    ran,
    refused,
    reply_with,
    roaming,
    start_long_command,
)
from tests.rig import wait_until
from tests.rig.hub import save


def test_three_clients_work_at_once_on_one_pairing(kit):
    kit.fleet.progress_seconds = 0.02
    bridges = [pair(added(), kit, "staging"), added("zed"), added("claude-desktop")]

    def work(number):
        bridge = bridges[number]
        # Every client uses the same ids and the same progress token.
        slow = bridge.start_call("run_command", {"command": "sleep 0.2"}, progress="p", request_id="slow")
        for call in range(100, 120):
            bridge.start_call("run_command", {"command": f"echo {number}-{call}"}, request_id=call)
        for call in range(100, 120):
            assert json.loads(ok(bridge.reply(call)))["output"] == f"{number}-{call}\n"
        ok(bridge.reply(slow))
        steps = [notice["params"] for notice in bridge.received("notifications/progress")]
        assert steps
        assert [(step["progressToken"], step["progress"]) for step in steps] == [
            ("p", count) for count in range(1, len(steps) + 1)
        ]

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert len(kit.seen("initialize")) == len(ran(kit, "start_session")) == 1
    assert all(len(replies) == 1 for bridge in bridges for replies in bridge.replies.values())


def test_cancelling_a_request_leaves_anothers_with_the_same_id(kit):
    one, other = pair(added(), kit, "staging"), added("zed")
    start_long_command(one, kit, request_id="same")
    start_long_command(other, kit, request_id="same")
    _, others_job = kit.fleet.running
    one.cancel("same")
    wait_until(lambda: kit.fleet.running == [others_job], "the first command to stop")
    ok(other.call("cancel_command"))
    assert "cancelled" in other.reply("same").text
    assert "same" not in one.replies


@pytest.mark.parametrize("heeds_withdrawal", [True, False])
def test_cancel_command_stops_only_the_callers_own(kit, heeds_withdrawal):
    async def deaf(app, scope, receive, send):
        if scope["seen"].rpc == "notifications/cancelled":
            scope["seen"].body = b'{"jsonrpc":"2.0","method":"notifications/initialized"}'

            async def receive():
                return {"type": "http.request", "body": scope["seen"].body}

        await app(scope, receive, send)

    kit.wrappers += [] if heeds_withdrawal else [deaf]
    one, other = pair(added(), kit, "staging"), added("zed")
    own = start_long_command(one, kit)
    assert "No command of this app" in ok(other.call("cancel_command"))
    others = start_long_command(other, kit)
    assert "withdrawn" in ok(one.call("cancel_command"))
    assert "withdrawn" in refused(one.reply(own))
    assert not ran(kit, "cancel_command")
    assert others not in other.replies

    ok(other.call("cancel_command"))
    assert "cancelled" in other.reply(others).text
    assert "No command of this app" in ok(other.call("cancel_command"))
    ok(one.call("cancel_command"))
    wait_until(lambda: not kit.fleet.running, "both commands to stop")


def test_only_the_last_user_ends_the_session(kit):
    one, other = pair(added(), kit, "staging"), pair(roaming(kit), kit)
    ok(other.call("end_session"))
    assert "not been let in" in refused(other.call("list_servers"))
    ok(other.call("disconnect"))
    assert hostname(one) == "staging"
    assert not ran(kit, "end_session")
    assert not deletes(kit)
    ok(one.call("end_session"))
    assert not kit.fleet.unlocked
    one.close()
    wait_until(lambda: deletes(kit), "the goodbye")


def test_the_pairing_waits_for_an_added_app_that_has_not_called_yet(kit):
    one, idle = pair(added(), kit, "staging"), added("zed")
    one.close()
    assert hostname(idle) == "staging"


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_roaming_client_must_pair_for_itself(serverkit, hub, is_saved):
    if is_saved:
        save(serverkit, "Kit")
    owner = pair(added() if is_saved else roaming(serverkit), serverkit, "staging")
    command = start_long_command(owner, serverkit)
    stranger, before = roaming(serverkit, "--client", "cursor"), len(serverkit.ran)
    for tool in ("list_servers", "run_command", "connect_server", "run_dml_sql", "future_tool"):
        assert "not been let in" in refused(stranger.call(tool))
    refused(stranger.call("download_file", remote_path="/etc/hostname", local_path="~/Downloads/x"))
    ok(stranger.call("cancel_command"))
    ok(stranger.call("end_session"))
    assert len(serverkit.ran) == before
    assert not any(request.query for request in serverkit.requests)
    refused(stranger.call("start_session", pairing_code="000000x"))
    refused(stranger.call("list_servers"))
    assert hostname(pair(stranger, serverkit, "staging")) == "staging"
    assert command not in owner.replies
    ok(owner.call("cancel_command"))


def test_a_phone_that_takes_any_code_once_unlocked_lets_nobody_in(kit):
    reply_with(kit, "start_session", "Session already started.", when=lambda: kit.fleet.unlocked)
    pair(added(), kit, "staging")
    stranger = roaming(kit)
    assert "not been let in" in refused(stranger.call("start_session", pairing_code="123456"))
    refused(stranger.call("run_command", command="hostname"))
    assert not history(kit, "staging")


def test_a_refusal_that_is_not_flagged_as_an_error_lets_nobody_in(kit):
    pair(added(), kit, "staging")
    reply_with(kit, "start_session", "Invalid pairing code.")
    stranger = roaming(kit)
    stranger.call("start_session", pairing_code="123456")
    assert "not been let in" in refused(stranger.call("list_servers"))


def test_a_phone_that_takes_any_code_of_the_right_shape_lets_nobody_in(kit):
    def is_well_formed():
        return len(kit.seen("tools/call")[-1].json["params"]["arguments"]["pairing_code"]) == 6

    pair(added(), kit, "staging")
    reply_with(kit, "start_session", "Session started.", when=is_well_formed)
    stranger = roaming(kit)
    assert "not been let in" in refused(stranger.call("start_session", pairing_code="123456"))
    refused(stranger.call("list_servers"))


def test_joining_spends_one_wrong_code_and_only_after_a_right_one(kit):
    pair(added(), kit)
    codes = []
    for guest in (roaming(kit), roaming(kit)):
        ok(guest.call("request_pairing_code"))
        codes.append(kit.screen.code)
        ok(guest.call("start_session", pairing_code=codes[-1]))
        ok(guest.call("list_servers"))
    _, first, wrong, second = (sent["pairing_code"] for sent in ran(kit, "start_session"))
    assert [first, second] == codes
    assert wrong != first


def test_a_pairing_counts_however_the_phone_words_it(serverkit, hub):
    run = serverkit.fleet.run

    async def reworded(name, arguments):
        outcome = await run(name, arguments)
        return "You are in. Do not share the code." if name == "start_session" else outcome

    serverkit.fleet.run = reworded
    for bridge in (roaming(serverkit), roaming(serverkit)):
        assert hostname(pair(bridge, serverkit, "staging")) == "staging"


def test_an_empty_list_that_comes_as_an_error_is_no_lock(kit):
    run = kit.fleet.run

    async def with_no_list(name, arguments):
        outcome = await run(name, arguments)
        if name == "list_servers":
            raise ToolFailure("Nothing is saved yet.")
        return outcome

    kit.fleet.run = with_no_list
    bridge = pair(added(), kit, "staging")
    assert "Nothing is saved" in refused(bridge.call("list_servers"))
    assert hostname(bridge) == "staging"


def test_a_phone_that_flags_no_failure_keeps_its_pairing_and_its_servers_apart(kit):
    in_plain_words(kit)
    owner, guest = added(), roaming(kit)
    guest.call("start_session", pairing_code="000000x")
    assert "waiting for its pairing code" in refused(guest.call("list_servers"))
    pair(owner, kit, "production")
    guest.call("start_session", pairing_code="000000x")
    assert "not been let in" in refused(guest.call("list_servers"))
    assert "production" in ok(pair(guest, kit).call("list_servers"))

    owner.call("connect_server", server_id="gone")
    assert "Choose the server again" in refused(owner.call("run_command", command="hostname"))
    assert not history(kit, "production")

    kit.fleet.lock()
    owner.call("list_database_connections")
    assert "waiting for its pairing code" in refused(owner.call("list_servers"))


def test_a_pairing_that_outlives_its_session_is_not_inherited(phones, hub):
    phone = phones.serverkit(pairing_survives=True)
    ok(pair(roaming(phone), phone).call("disconnect"))
    assert "not been let in" in refused(roaming(phone).call("list_servers"))
    save(phone, "Kit")
    ok(added().call("list_servers"))


def test_the_person_lets_a_roaming_client_in_once(kit, tray):
    pair(added(), kit, "staging")
    stranger = roaming(kit)
    call = stranger.start_call("list_servers")
    assert "Roamer wants to use Kit" in str(answer("join", Choice.DENY).text)
    refused(stranger.reply(call))
    calls = [stranger.start_call("list_servers") for _ in range(2)]
    answer("join")
    assert all(ok(stranger.reply(call)) for call in calls)
    assert hostname(stranger) == "staging"


def test_the_code_is_typed_into_a_box_and_the_held_call_goes_on(kit, tray):
    one, other = added(), added("zed")
    calls = [(bridge, bridge.start_call("list_servers")) for bridge in (one, other)]
    answer("code", text="999")
    full_width = str.maketrans("0123456789", "０１２３４５６７８９")
    again = answer("code", text=lambda: f" {' '.join(kit.screen.code).translate(full_width)}\n")
    assert "did not accept" in str(again.text)
    assert all("production" in ok(bridge.reply(call)) for bridge, call in calls)
    assert len(kit.seen("initialize")) == 1


def test_the_box_admits_only_the_app_that_it_names(serverkit, tray):
    named, other = roaming(serverkit), roaming(serverkit, "--client", "zed")
    call = other.start_call("list_servers")
    assert "Roamer" in str(answer("code", text=lambda: serverkit.screen.code).text)
    assert "Zed" in str(answer("join", Choice.DENY).text)
    refused(other.reply(call))
    ok(named.call("list_servers"))


def test_the_agents_own_code_closes_the_box(serverkit, tray):
    bridge = roaming(serverkit)
    question("code")
    ok(bridge.call("start_session", pairing_code=serverkit.screen.code))
    wait_until(lambda: not questions(), "the box to close")


def test_with_no_tray_the_agent_is_told_to_ask_and_the_code_stays(kit):
    bridge = added()
    assert "call start_session" in refused(bridge.call("list_servers"))
    code = kit.screen.code
    refused(bridge.call("run_command", command="hostname"))
    ok(bridge.call("start_session", pairing_code=code))
    ok(bridge.call("list_servers"))


def test_a_box_that_opens_late_comes_with_a_new_code(kit, monkeypatch, request):
    monkeypatch.setattr(pairing, "_FRESH_SECONDS", 0)
    bridge = added()
    refused(bridge.call("list_servers"))
    kit.skip(600)
    request.getfixturevalue("tray")
    call = bridge.start_call("list_servers")
    answer("code", text=lambda: kit.screen.code)
    ok(bridge.reply(call))


def test_a_pairing_that_the_owner_ended_is_asked_for_again(kit, tray):
    owner, guest = pair(added(), kit, "staging"), pair(roaming(kit), kit)
    kit.fleet.lock()
    refused(owner.call("list_servers"))
    call = owner.start_call("list_servers")
    answer("code", text=lambda: kit.screen.code)
    ok(owner.reply(call))
    call = guest.start_call("list_servers")
    answer("join", Choice.DENY)
    refused(guest.reply(call))
