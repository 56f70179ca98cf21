"""A command meant for staging never runs on production."""

import pytest

from phonedock_bridge.api.intents import SetAccess
from phonedock_bridge.api.views import Access, Choice
from phonedock_bridge.kinds.serverkit import errand, selection
from tests.bridge.serverkit.helpers import (
    Hold,
    added,
    after_hub_death,
    answer,
    history,
    hostname,
    kill_hub,
    ok,
    pair,
    question,
    ran,
    refused,
    reply_with,
    roaming,
    start_long_command,
)
from tests.rig import wait_until
from tests.rig.hub import ask, save

DEPLOY = {"command": "echo deploy"}
DROP = {"sql": "DROP TABLE orders"}


def must_choose_again(bridge, phone):
    assert "connect_server" in refused(bridge.call("run_command", **DEPLOY))
    assert DEPLOY not in ran(phone, "run_command")


def test_a_switch_by_another_client_stops_commands_sql_and_transfers(kit, home):
    (project := home / "project").mkdir()
    (project / "build").write_bytes(b"new")
    tester, first_user, admin = pair(added(cwd=project), kit, "staging"), added("cline"), added("zed")
    never_used = added("goose")
    ok(tester.call("connect_database", connection_id="staging-db"))
    assert hostname(first_user) == "staging"
    ok(admin.call("connect_server", server_id="production"))
    ok(tester.call("run_dml_sql", sql="SELECT 1"))
    ok(admin.call("connect_database", connection_id="production-db"))

    for bridge in (tester, first_user, never_used):
        must_choose_again(bridge, kit)
    assert "connect_database" in refused(tester.call("run_ddl_sql", **DROP))
    assert "connect_server" in refused(tester.call("upload_file", local_path="build", remote_path="/app"))
    assert "connect_server" in refused(tester.call("download_file", local_path="x", remote_path="/app"))
    assert not ran(kit, "run_ddl_sql")
    assert not any(request.query for request in kit.requests)

    ok(tester.call("connect_server", server_id="staging"))
    assert hostname(tester) == hostname(first_user) == "staging"
    must_choose_again(admin, kit)
    assert not history(kit, "production")


def test_no_switch_while_another_clients_call_runs(kit):
    tester, admin = pair(added(), kit, "staging"), added("zed")
    call = start_long_command(tester, kit)
    assert "in the middle of a call" in refused(admin.call("connect_server", server_id="production"))
    must_choose_again(admin, kit)
    assert "active already" in ok(admin.call("connect_server", server_id="staging"))
    assert hostname(admin) == "staging"
    assert len(ran(kit, "connect_server")) == 1
    assert call not in tester.replies
    ok(tester.call("cancel_command"))


def test_a_command_waits_for_a_switch_that_is_under_way(kit):
    tester, admin = pair(added(), kit, "staging"), added("zed")
    hold = Hold(kit, "connect_server")
    switch = admin.start_call("connect_server", {"server_id": "production"})
    hold.wait()
    command = tester.start_call("run_command", DEPLOY)
    ok(tester.call("list_servers"))
    hold.release()
    ok(admin.reply(switch))
    refused(tester.reply(command))
    assert not ran(kit, "run_command")


def test_calls_sent_together_keep_their_order(kit):
    bridge = pair(added(), kit)
    calls = []
    for server in ("production", "staging") * 3:
        calls.append(bridge.start_call("connect_server", {"server_id": server}))
        calls.append(bridge.start_call("run_command", {"command": f"echo {server}"}))
    assert all(ok(bridge.reply(call)) for call in calls)
    for server in ("production", "staging"):
        assert history(kit, server) == [f"echo {server}"] * 3


@pytest.mark.parametrize("unflagged", [None, "SSH connection to 10.0.0.5 failed", '{"success": false}'])
def test_a_failed_switch_leaves_the_server_unknown(kit, unflagged):
    bridge, other = pair(added(), kit, "production"), added("zed")
    assert hostname(other) == "production"
    if unflagged:
        reply_with(kit, "connect_server", unflagged)
    bridge.call("connect_server", server_id="stagign")
    for anyone in (bridge, other, added("cline")):
        must_choose_again(anyone, kit)


def test_a_cancelled_switch_that_lands_binds_nobody(kit):
    bridge = pair(added(), kit, "staging")
    hold = Hold(kit, "connect_server")
    switch = bridge.start_call("connect_server", {"server_id": "production"})
    hold.wait()
    bridge.cancel(switch)
    command = bridge.start_call("run_command", DEPLOY)
    ok(bridge.call("list_servers"))
    hold.release()
    refused(bridge.reply(command))
    assert kit.fleet.server.name == "production"
    must_choose_again(bridge, kit)


def test_a_switch_cancelled_while_it_waits_is_never_sent(kit):
    bridge, other = pair(added(), kit), added("zed")
    hold = Hold(kit, "connect_server")
    first = other.start_call("connect_server", {"server_id": "staging"})
    hold.wait()
    second = bridge.start_call("connect_server", {"server_id": "production"})
    ok(bridge.call("list_servers"))
    bridge.cancel(second)
    ok(bridge.call("list_servers"))
    hold.release()
    ok(other.reply(first))
    assert hostname(other) == "staging"
    assert len(ran(kit, "connect_server")) == 1


@pytest.mark.parametrize("lost", ["cut", "timed out"])
def test_a_switch_with_no_answer_may_still_land_so_others_must_wait(kit, monkeypatch, lost):
    tester, admin = pair(added(), kit, "staging"), added("zed")
    hold = Hold(kit, "connect_server", cut=lost == "cut")
    with monkeypatch.context() as hasty:
        hasty.setattr(errand, "_SWITCH_SECONDS", 20 if lost == "cut" else 0.5)
        assert "may have run" in refused(admin.call("connect_server", server_id="production"))
    assert "may still take effect" in refused(tester.call("connect_server", server_id="staging"))
    hold.release()
    wait_until(lambda: kit.fleet.server.name == "production", "the late switch")
    must_choose_again(tester, kit)
    ok(admin.call("connect_server", server_id="production"))
    refused(tester.call("connect_server", server_id="staging"))
    monkeypatch.setattr(selection, "LOOSE_SECONDS", 0)
    ok(tester.call("connect_server", server_id="staging"))
    assert hostname(tester) == "staging"


def test_a_denied_switch_and_a_held_command_go_nowhere(kit, tray):
    bridge = pair(added(), kit, "production")
    ask(SetAccess("Kit", "cursor", Access.ASK))
    switch = bridge.start_call("connect_server", {"server_id": "staging"})
    answer("call", Choice.DENY)
    refused(bridge.reply(switch))
    command = bridge.start_call("run_command", DEPLOY)
    answer("call")
    assert "connect_server" in refused(bridge.reply(command))

    ask(SetAccess("Kit", "cursor", Access.FULL))
    ok(bridge.call("connect_server", server_id="staging"))
    ask(SetAccess("Kit", "cursor", Access.ASK))
    command = bridge.start_call("run_command", DEPLOY)
    question("call")
    ask(SetAccess("Kit", "cursor", Access.FULL))
    ok(bridge.call("connect_server", server_id="production"))
    answer("call")
    refused(bridge.reply(command))
    assert not ran(kit, "run_command")


@pytest.mark.parametrize("tool", ["run_command", "download_file"])
def test_a_renewed_session_leaves_the_server_unknown(phones, hub, tool):
    save(phone := phones.serverkit(pairing_survives=True), "Kit")

    async def no_stream(app, scope, receive, send):
        """So that the call itself is the first to meet the loss."""
        listens = (scope["method"], scope["path"]) == ("GET", "/mcp")
        await app(scope | {"method": "PUT"} if listens else scope, receive, send)

    phone.wrappers.append(no_stream)
    bridge = pair(added(), phone, "staging")
    phone.restart()
    phone.fleet.unlocked, phone.fleet.server = True, phone.fleet.servers["production"]
    arguments = DEPLOY | {"remote_path": "/etc/hostname", "local_path": "~/Downloads/name"}
    assert "connect_server" in refused(bridge.call(tool, **arguments))
    assert len(phone.seen("initialize")) == 2
    assert not history(phone, "production")
    assert not any(request.query for request in phone.requests)


def test_a_new_hub_knows_no_binding_but_knows_of_a_loose_switch(serverkit):
    save(serverkit, "Kit")
    tester, admin = pair(added(), serverkit, "staging"), added("zed")
    ok(admin.call("connect_server", server_id="production"))
    hold = Hold(serverkit, "connect_database")
    admin.start_call("connect_database", {"connection_id": "production-db"})
    hold.wait()
    kill_hub()
    ok(after_hub_death(admin).call("connect_server", server_id="production"))
    must_choose_again(after_hub_death(tester), serverkit)
    assert "may still take effect" in refused(tester.call("connect_database", connection_id="staging-db"))


def test_an_edited_connection_or_a_use_statement_is_a_switch(kit):
    tester, admin = pair(added(), kit), added("zed")
    ok(tester.call("connect_database", connection_id="staging-db"))
    ok(admin.call("update_database_connection", connection_id="production-db", name="live"))
    ok(tester.call("run_dml_sql", sql="SELECT 1"))
    ok(admin.call("update_database_connection", connection_id="staging-db", host="production.example.com"))
    ok(admin.call("connect_database", connection_id="staging-db"))
    refused(tester.call("run_ddl_sql", **DROP))

    ok(tester.call("connect_database", connection_id="staging-db"))
    reply_with(kit, "run_control_sql", "Database changed")
    ok(admin.call("run_control_sql", sql="/* now */ USE production"))
    refused(tester.call("run_ddl_sql", **DROP))
    ok(admin.call("run_dml_sql", sql="SELECT 1"))
    assert not ran(kit, "run_ddl_sql")


def test_a_tool_that_is_not_known_keeps_to_the_clients_choices(kit):
    tester, admin = pair(added(), kit, "staging"), added("zed")
    ok(tester.call("connect_database", connection_id="staging-db"))
    ok(admin.call("connect_server", server_id="production"))
    for tool in ("restart_service", "backup_database", "reconnect"):
        reply_with(kit, tool, "Done.")
        assert "connect_server" in refused(tester.call(tool))
    must_choose_again(tester, kit)
    assert ok(admin.call("backup_database")) == "Done."


def test_a_pairing_that_ended_leaves_the_server_unknown(kit):
    bridge = pair(added(), kit, "staging")
    ok(bridge.call("end_session"))
    kit.fleet.server = kit.fleet.servers["production"]
    must_choose_again(pair(bridge, kit), kit)


def test_a_failed_connect_does_not_leave_commands_on_the_old_phone(serverkit, phones, hub):
    bridge = pair(roaming(serverkit), serverkit, "production")
    (other := phones.serverkit()).stop()
    connect = bridge.start_call("connect", {"url": other.url})
    assert "not connected" in refused(bridge.call("run_command", **DEPLOY))
    refused(bridge.reply(connect))
    assert "and paired" in ok(bridge.call("connect", url=serverkit.url))

    other.start().fleet.server = other.fleet.servers["production"]
    ok(bridge.call("connect", url=other.url))
    must_choose_again(pair(bridge, other), other)
    assert serverkit.session is None
