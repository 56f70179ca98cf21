"""Phones on a cable, through the real adb server."""

import os
import signal

import pytest

from phonedock_bridge.api.intents import AddPhone
from tests.rig import Bridge, hub_pid, run, wait_until
from tests.rig.faulty import ALWAYS
from tests.rig.hub import ask, view


def connect(mode, device):
    if mode.direct:
        return Bridge("--serial", device.serial).initialize()
    return Bridge("--phone", ask(AddPhone(name=device.serial, serial=device.serial)).id).initialize()


def assert_fails_with(bridge, words):
    """The first call may meet a connection whose end has not arrived yet."""
    wait_until(lambda: words in bridge.call("echo", text="lost").text, words)


def test_calls_survive_unplugging_a_closed_server_and_an_adb_restart(mode, adb, server):
    device = adb.plug(ports={9637: server.port})
    bridge = connect(mode, device)
    server.on("tools/call", lambda request: request.open_stream().hold())
    call = bridge.start_call("echo")
    wait_until(lambda: server.seen("tools/call"))
    device.unplug()
    assert "may have run" in bridge.reply(call).text
    assert_fails_with(bridge, "not plugged in")
    device.replug()
    assert bridge.call("echo", text="replugged").text == "replugged"

    server.stop()
    assert_fails_with(bridge, "connection refused" if mode.direct else "switched off")
    server.start()
    device.go_offline()
    assert_fails_with(bridge, "offline")
    device.unplug()
    device.replug()
    # Frozen, so that it does not start an adb server of its own in the gap.
    carrier = bridge.process.pid if mode.direct else hub_pid()
    os.kill(carrier, signal.SIGSTOP)
    adb.restart()
    os.kill(carrier, signal.SIGCONT)
    assert bridge.call("echo", text="restarted").text == "restarted"
    assert server.ran == ["replugged", "restarted"]
    assert {request.headers["host"] for request in server.requests} == {"127.0.0.1:9637"}


def test_two_phones_at_once_each_get_their_own_calls(mode, adb, servers):
    phones = [servers(), servers()]
    bridges = [connect(mode, adb.plug(ports={9637: phone.port})) for phone in phones]
    calls = [bridge.start_call("echo", {"text": str(number)}) for number, bridge in enumerate(bridges)]
    assert [bridge.reply(call).text for bridge, call in zip(bridges, calls, strict=True)] == ["0", "1"]
    assert [phone.ran for phone in phones] == [["0"], ["1"]]


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_forward_finds_the_single_device_and_leaves_nothing_in_adb(adb, server, ending):
    adb.plug(ports={8080: server.port})
    bridge = Bridge("--forward", "--url", "http://localhost:8080/mcp").initialize()
    wait_until(lambda: server.listeners)
    if ending:
        bridge.process.send_signal(ending)
    assert (bridge.process.wait(7) if ending else bridge.close()) == 0
    wait_until(lambda: server.listeners[0].abandoned, "the stream to close")
    assert (adb.forwards(), server.sessions) == ([], set())


def assert_no_device(words, *arguments, **options):
    result = run("phonedock-bridge", *arguments, **options)
    assert (result.returncode, result.stdout) == (3, "")
    assert words in result.stderr


def test_a_device_that_cannot_be_used_at_the_start_is_explained(adb):
    assert_no_device("not plugged in", "--forward")
    first = adb.plug(authorized=False)
    assert_no_device("tap Allow", "--forward")
    second = adb.plug()
    assert_no_device("Pass --serial", "--forward")
    assert_no_device("tap Allow", "--serial", first.serial)
    assert_no_device("not plugged in", "--serial", "R5CT0000")
    second.go_offline()
    assert_no_device("offline", "--serial", second.serial)


def test_a_stopped_adb_server_is_started_with_the_chosen_program(adb, adb_keys, home):
    adb.stop()
    assert_no_device("was not found", "--forward", env={"AUTOJS6_MCP_ADB": home / "missing"})
    program = home / "my adb"
    program.write_text(f'#!/bin/sh\nenv > "{home}/env"\nHOME="{adb_keys}" exec adb "$@"\n')
    program.chmod(0o700)
    variables = {"AUTOJS6_MCP_ADB": home / "missing", "AUTOJS6_MCP_TOKEN": "SECRET"}
    assert_no_device("not plugged in", "--forward", "--adb", program, env=variables)
    assert adb.states() == {}
    assert "SECRET" not in (home / "env").read_text()


def test_a_phone_on_both_routes_starts_on_usb_and_stays_on_what_works(adb, servers, lans):
    lans.network().plug(lans.here, "10.77.0.1/24")
    server = servers("10.77.0.1")
    cable = servers()
    cable.on("*", server.answer, ALWAYS)
    device = adb.plug(ports={server.port: cable.port})
    ask(AddPhone(name="Pixel", url=server.url, serial=device.serial))
    bridge = Bridge("--phone", "Pixel").initialize()

    def route_of_a_call():
        before = len(cable.seen("tools/call"))
        wait_until(lambda: not bridge.call("echo").failed, "a call")
        assert view().route == ("usb" if len(cable.seen("tools/call")) > before else "network")
        return view().route

    assert route_of_a_call() == "usb"
    device.unplug()
    assert route_of_a_call() == "network"
    device.replug()
    assert route_of_a_call() == "network"
    server.stop()
    assert route_of_a_call() == "usb"
    assert len(server.sessions) == 1
