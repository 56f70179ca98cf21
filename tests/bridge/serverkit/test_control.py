"""The saved phone's settings and identity hold by every way in."""

import asyncio

import pytest

from phonedock_bridge.api.intents import AddPhone, Look, Pause, SetAccess
from phonedock_bridge.api.views import Access, Outcome
from phonedock_bridge.kinds.serverkit.places import locate
from phonedock_bridge.problem import Problem
from tests.bridge.serverkit.helpers import (
    added,
    answer,
    history,
    hostname,
    ok,
    pair,
    question,
    refused,
    roaming,
)
from tests.rig.hub import ask, save, view


def test_look_only_holds_however_the_address_is_spelled(kit):
    pair(added(), kit, "staging")
    ask(SetAccess("Kit", "cursor", Access.LOOK))
    bridge = roaming()
    for host in ("localhost", "LOCALHOST", "[::ffff:127.0.0.1]", "127.0.0.1"):
        for url in (f"http://{host}:{kit.port}/mcp/?x=1", f" http://{host}:{kit.port} "):
            ok(bridge.call("connect", url=url))
            assert "may only look at Kit" in refused(bridge.call("run_command", command="hostname"))
            ok(bridge.call("disconnect"))
    ok(bridge.call("connect", url=f"localhost:{kit.port}"))
    ok(pair(bridge, kit).call("list_servers"))
    for tool in ("connect_server", "run_dml_sql", "download_file", "upload_file", "future_tool"):
        assert "may only look" in refused(bridge.call(tool))
    assert view().apps == ("Cursor", "Roamer")
    assert len(kit.seen("initialize")) == 1
    assert not history(kit, "staging")


@pytest.mark.namespaces
def test_another_address_of_a_saved_phone_does_not_escape_its_settings(phones, hub):
    save(phone := phones.serverkit(host="0.0.0.0"), "Kit")
    assert "seems to belong to Kit" in refused(roaming().call("connect", url=f"127.0.0.2:{phone.port}"))
    assert not phone.seen("initialize")


@pytest.mark.parametrize("route", ["network", pytest.param("usb", marks=pytest.mark.namespaces)])
def test_an_unknown_address_is_held_to_the_saved_phones_settings(phones, hub, route, request):
    """Nothing shows whether it is that phone's VPN address, or its Wi-Fi address beside its cable."""
    saved, unknown = phones.serverkit(), phones.serverkit()
    if route == "usb":
        ask(
            AddPhone(
                name="Kit", serial=request.getfixturevalue("adb").plug(ports={9637: unknown.port}).serial
            )
        )
    else:
        save(saved, "Kit")
    ask(Pause(True, "Kit"))
    bridge = roaming()
    assert "Kit (127.0.0.1) is paused" in refused(bridge.call("connect", url=unknown.url))
    assert not unknown.seen("initialize")
    ok(bridge.call("start_here"))

    ask(Pause(False, "Kit"))
    ok(bridge.call("connect", url=unknown.url))
    assert hostname(pair(bridge, unknown, "staging")) == "staging"
    ask(SetAccess("Kit", "cursor", Access.LOOK))
    assert "may only look" in refused(bridge.call("run_command", command="ls"))
    save(unknown, "Other")
    assert hostname(bridge) == "staging"


def test_the_strictest_entry_for_an_address_applies_and_all_share_the_session(kit):
    ask(AddPhone(name="Twin", url=f"http://localhost:{kit.port}/mcp"))
    ask(SetAccess("Twin", "zed", Access.LOOK))
    pair(added(), kit, "staging")
    assert "may only look at Twin" in refused(pair(roaming(kit), kit).call("run_command", command="ls"))
    assert len(kit.seen("initialize")) == 1


def test_a_phone_saved_later_governs_a_client_that_is_connected(serverkit, hub):
    bridge = pair(roaming(serverkit), serverkit, "staging")
    save(serverkit, "Kit")
    assert hostname(added()) == "staging"
    ask(Pause(True, "Kit"))
    assert "Kit is paused" in refused(bridge.call("run_command", command="ls"))
    assert ask(Look()).activity[-1].outcome is Outcome.BLOCKED
    assert history(serverkit, "staging") == ["hostname"]


@pytest.mark.parametrize("phone", ["Kit", None])
def test_a_paused_phone_shows_no_code(kit, phone):
    ask(Pause(True, phone))
    assert "paused" in refused(added().call("list_servers"))
    assert "paused" in refused(roaming().call("connect", url=kit.url))
    assert not kit.seen("initialize")


def test_a_call_held_for_the_code_is_stopped_by_a_pause(kit, tray):
    bridge = added()
    call = bridge.start_call("connect_server", {"server_id": "production"})
    question("code")
    ask(Pause(True))
    answer("code", text=lambda: kit.screen.code)
    assert "paused" in refused(bridge.reply(call))
    assert kit.fleet.server is None


def test_the_question_shows_the_command(kit, tray):
    bridge = pair(added(), kit, "staging")
    ask(SetAccess("Kit", "cursor", Access.ASK))
    call = bridge.start_call("run_command", {"command": "echo password=hunter2"})
    assert answer("call").detail == "echo password=••••"
    ok(bridge.reply(call))


def test_another_device_at_the_saved_address_gets_nothing(phones, lans):
    wifi = lans.network()
    wifi.plug(lans.here, "10.77.0.1/24")
    cable = wifi.plug(pocket := lans.host(), "10.77.0.2/24", mac="02:00:00:00:00:02")
    with pocket.entered():
        phone = phones.serverkit(host="10.77.0.2", port=8080)
    save(phone, "Kit")
    cable.set_mac("02:00:00:00:00:99")
    lans.here.ip("neigh flush all")
    assert "nothing was sent" in refused(roaming().call("connect", url="http://0x0a.77.2:8080/mcp"))
    assert not phone.seen("initialize")


def test_a_saved_phone_on_a_new_port_is_known_by_its_hardware_address(phones, lans):
    wifi = lans.network()
    wifi.plug(lans.here, "10.77.0.1/24")
    wifi.plug(pocket := lans.host(), "10.77.0.2/24")
    with pocket.entered():
        before = phones.serverkit(host="10.77.0.2", port=8080)
    save(before, "Kit")
    ask(SetAccess("Kit", "cursor", Access.LOOK))
    before.stop()
    with pocket.entered():
        after = phones.serverkit(host="10.77.0.2", port=8081, discoverable=True)
    assert "may only look at Kit" in refused(roaming(after).call("run_command", command="ls"))
    assert view().url == after.url


@pytest.mark.parametrize(
    "host", ["192.168.1.5", "10.0.0.1", "172.31.0.1", "100.101.5.6", "[fd7a::1]", "[::1]"]
)
def test_private_and_vpn_addresses_are_accepted(host):
    address, _ = asyncio.run(locate(f"{host}:8080"))
    assert address.url == f"http://{host}:8080/mcp"


@pytest.mark.parametrize(
    "url",
    [
        *(f"http://{host}:8080" for host in ("203.0.113.9", "172.32.0.1", "169.254.0.1", "0.0.0.0")),
        *("http://[::ffff:203.0.113.9]:80", "http://[2001:db8::1]:80", "http://10.0.0.1@203.0.113.9:80"),
        *("file:///etc/passwd", "", None, 8080, "10.0.0.1:99999", "x" * 5000),
    ],
    ids=lambda url: str(url)[:40],
)
def test_other_addresses_are_refused_before_any_connection(url):
    with pytest.raises(Problem, match=r"not on a local|not a ServerKit address"):
        asyncio.run(locate(url))


def test_connect_refuses_another_kind_of_server(autojs6, hub):
    assert "does not answer as ServerKit" in refused(roaming().call("connect", url=autojs6.url))
