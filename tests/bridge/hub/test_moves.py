"""Tokens and calls go only to the phone that was saved, wherever it is."""

import pytest

from phonedock_bridge.api.intents import AddPhone, ConfirmMove, Ignore, Look, ReplaceToken, Search, Stop
from phonedock_bridge.problem import Problem
from tests.rig import Bridge, run, wait_until
from tests.rig.finding import Stream, Wifi, autojs6_shell
from tests.rig.hub import ask, view
from tests.rig.other_servers import DroidMcp, WebServer

OLD, NEW = "http://10.77.0.2:9637/mcp", "http://10.77.0.77:9637/mcp"


@pytest.fixture
def wifi(lans, keyring):
    return Wifi(lans)


@pytest.fixture
def phone(wifi, phones):
    phone = wifi.start("10.77.0.2", phones.autojs6)
    ask(AddPhone(name="Pixel", url=OLD, pasted=phone.token))
    phone.requests.clear()
    return phone


def tokens_sent_to(phone):
    return [seen for seen in phone.requests if "authorization" in seen.headers]


def hand_over_old_address(wifi, make, **options):
    heir = wifi.start("10.77.0.2", make, **options)
    wifi.own.host.ip("neigh flush all")
    return heir


def change_hardware_address(wifi, phone):
    phone.cable.set_mac("06:00:00:00:00:99")
    wifi.own.host.ip("neigh flush all")


def test_a_phone_is_followed_in_the_middle_of_a_call_past_strangers(wifi, phones, phone):
    async def without_reuse(app, scope, receive, send):
        """A call on a kept connection may have run, so it would rightly fail rather than be sent again."""

        async def closing(message):
            await send(message | {"headers": [*message.get("headers", ()), (b"connection", b"close")]})

        await app(scope, receive, closing)

    phone.wrappers.append(without_reuse)
    bystander = wifi.start("10.77.0.3", phones.autojs6)
    bridge = Bridge("--phone", "Pixel").initialize()
    running = bridge.start_call("echo", {"text": "kept", "seconds": 1})
    wait_until(lambda: phone.ran)

    phone.cable.set_address("10.77.0.77/24")
    heir = hand_over_old_address(wifi, phones.autojs6)

    assert bridge.call("echo", text="next").text == "next"
    assert bridge.reply(running).text == "kept"
    assert [arguments["text"] for _, arguments in phone.ran] == ["kept", "next"]
    assert len(phone.seen("initialize")) == 1
    assert heir.requests
    assert tokens_sent_to(heir) == tokens_sent_to(bystander) == []
    ask(Stop())
    assert view().url == NEW


def test_a_stranger_at_a_new_address_gets_nothing_and_can_be_ignored(wifi, phones, phone):
    phone.cable.cut()
    stranger = wifi.start("10.77.0.77", phones.autojs6)
    with hand_over_old_address(wifi, WebServer) as printer:
        bridge = Bridge("--phone", "Pixel").initialize()
        refused = bridge.call("device_ping")
        assert refused.failed
        assert f"phonedock confirm {view().id}" in refused.text
        advice = view().advice
        assert (advice.code, advice.values["url"], view().url) == ("moved", NEW, OLD)
        ask(Ignore(advice.values["key"]))
        wait_until(lambda: view().advice.code == "stranger")
    assert not any(printer.authorizations)
    assert tokens_sent_to(stranger) == []


def test_a_stranger_at_the_old_address_gets_nothing_even_when_the_hub_has_forgotten_asking(
    wifi, phones, phone
):
    phone.cable.cut()
    stranger = hand_over_old_address(wifi, phones.autojs6)
    for unseen in (ConfirmMove("Pixel"), ConfirmMove("Pixel", "autojs6/another")):
        with pytest.raises(Problem) as refusal:
            ask(unseen)
        assert (refusal.value.code, refusal.value.values["url"]) == ("moved", OLD)
    assert tokens_sent_to(stranger) == []

    with pytest.raises(Problem, match="the old address stays"):
        ask(ConfirmMove("Pixel"))
    stranger.cable.cut()
    phone.cable.mend()
    wifi.own.host.ip("neigh flush all")
    assert not Bridge("--phone", "Pixel").initialize().call("device_ping").failed


def test_a_new_hardware_address_is_confirmed_from_the_command_line(wifi, phone):
    change_hardware_address(wifi, phone)
    bridge = Bridge("--phone", "Pixel").initialize()
    command = bridge.call("device_ping").text.partition("run: ")[2].split()
    assert tokens_sent_to(phone) == []
    run(*command, "--yes", check=True)
    assert not bridge.call("device_ping").failed
    assert view().advice is None


def test_a_confirmed_phone_with_a_new_token_takes_it_there(wifi, phone):
    change_hardware_address(wifi, phone)
    phone.rotate_token()
    for code in ("moved", "token_rejected"):
        with pytest.raises(Problem) as refusal:
            ask(ConfirmMove("Pixel"))
        assert refusal.value.code == code
    assert ask(ReplaceToken("Pixel", phone.token)).state == "ready"


def test_among_several_nobody_is_offered_and_adding_again_updates_the_phone(wifi, phones, phone):
    phone.cable.set_address("10.77.0.77/24")
    change_hardware_address(wifi, phone)
    other = wifi.start("10.77.0.78", phones.autojs6)
    saved = view()
    with hand_over_old_address(wifi, WebServer):
        with pytest.raises(Problem, match="Another device"):
            ask(ConfirmMove("Pixel"))
        assert tokens_sent_to(phone) == tokens_sent_to(other) == []
        ask(AddPhone(url=NEW, pasted=phone.token))
    assert (view().id, view().url) == (saved.id, NEW)


def test_a_web_server_that_inherits_a_generic_phones_address_gets_no_token(wifi):
    with wifi.start("10.77.0.2", DroidMcp, tls=True) as droid:
        droid.host = "10.77.0.2"
        ask(AddPhone(name="Galaxy", pasted=droid.pairing_code))
        droid.cable.set_address("10.77.0.77/24")
        with hand_over_old_address(wifi, WebServer) as printer:
            assert Bridge("--phone", "Galaxy").initialize().call("battery").text == "87%"
    assert not any(printer.authorizations)


def test_the_same_address_behind_a_router_is_not_the_phone(wifi, phones, phone):
    """As on another network, or through a VPN."""
    phone.cable.cut()
    stranger = wifi.start("10.77.0.2", phones.autojs6)
    stranger.cable.host.ip(f"addr add 10.88.0.9/24 dev {stranger.cable.interface}")
    wifi.own.set_address("10.88.0.1/24")
    wifi.own.host.ip("route add default via 10.88.0.9", "neigh flush all")
    assert "phonedock confirm" in Bridge("--phone", "Pixel").initialize().call("device_ping").text
    assert tokens_sent_to(stranger) == []


def test_serverkit_is_followed_to_another_port_without_a_code(wifi, phones):
    phone = wifi.start("10.77.0.2", phones.serverkit, port=8080, discoverable=True)
    wifi.start("10.77.0.3", phones.serverkit, port=8080, discoverable=True)
    ask(AddPhone(url="10.77.0.2:8080"))
    phone.stop()
    phone.port = 8081
    with phone.cable.host.entered():
        phone.start()
    wait_until(lambda: ask(Look(probe=True)).phones[0].url == "http://10.77.0.2:8081/mcp")
    assert phone.screen.code is None


def test_adb_tells_of_a_new_port_and_a_new_address(wifi, adb, phones, phone):
    by_cable = phones.autojs6(token=phone.token)
    device = adb.plug(ports={9637: by_cable.port})
    ask(AddPhone(serial=device.serial, pasted=phone.token))
    phone.cable.set_address("10.77.0.77/24")
    change_hardware_address(wifi, phone)
    device.ports, device.shell = {9700: by_cable.port}, autojs6_shell("http://127.0.0.1:9700/mcp", NEW)
    with hand_over_old_address(wifi, WebServer):
        assert ask(ConfirmMove("Pixel")).route == "usb"
    with Stream(Search()):
        wait_until(lambda: view().url == NEW)
    device.unplug()
    assert not Bridge("--phone", "Pixel").initialize().call("device_ping").failed
    assert phone.ran


def test_an_address_that_was_never_met_is_not_trusted_later(wifi, adb, phones, autojs6):
    device = adb.plug(ports={9637: autojs6.port})
    stranger = wifi.start("10.77.0.2", phones.autojs6)
    stranger.stop()
    ask(AddPhone(name="Pixel", serial=device.serial, url=OLD, pasted=autojs6.token))
    device.unplug()
    with stranger.cable.host.entered():
        stranger.start()
    assert "phonedock confirm" in Bridge("--phone", "Pixel").initialize().call("device_ping").text
    assert tokens_sent_to(stranger) == []
