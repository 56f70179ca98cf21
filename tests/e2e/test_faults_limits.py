"""The scenarios that must wait out a real limit. They run side by side, in both modes."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.rig import Bridge, wait_until
from tests.rig.faulty import ALWAYS, Mode
from tests.rig.hub import save

DEAD_SECONDS = 30


def call_in_flight(bridge, server, script=lambda request: request.open_stream().hold()):
    server.on("tools/call", script)
    call = bridge.start_call("echo")
    wait_until(lambda: server.seen("tools/call"))
    return call


def app_freezes_during_a_call(bridge, server):
    call = call_in_flight(bridge, server)
    server.awake.clear()
    assert "may have run" in bridge.reply(call, DEAD_SECONDS).text
    server.awake.set()
    assert bridge.call("echo", text="thawed").text == "thawed"


def app_freezes_during_a_renewal(bridge, server):
    server.on("initialize", lambda request: request.hold())
    server.sessions.clear()
    failed = bridge.reply(bridge.start_call("echo"), DEAD_SECONDS)
    assert failed.failed
    assert "may have run" not in failed.text
    assert bridge.call("echo", text="thawed").text == "thawed"


def live_call_is_silent_for_longer(bridge, server):
    call = call_in_flight(bridge, server, lambda request: time.sleep(35) or server.answer(request))
    assert not bridge.reply(call, 60).failed
    assert len(server.listeners) == 1
    probes = server.seen("ping")
    assert probes
    assert not any(probe.session for probe in probes)


def rate_limit_never_ends(bridge, server):
    server.on("tools/call", lambda request: request.respond(429), ALWAYS)
    assert "429" in bridge.reply(bridge.start_call("echo"), 40).text
    assert 15 < len(server.seen("tools/call")) <= 31


def input_ends_during_a_call(bridge, server):
    call = call_in_flight(bridge, server)
    assert bridge.close(timeout=12) == 0
    assert "may have run" in bridge.reply(call).text
    assert server.seen("notifications/cancelled")


def input_ends_while_nobody_reads(bridge, server):
    bridge.reading.clear()
    for _ in range(3):
        bridge.start_call("echo", {"text": "x", "times": 4 << 20})
    bridge.process.stdin.close()
    assert bridge.process.wait(12) == 0


def phone_leaves_during_a_call(bridge, server, cable, here):
    call = call_in_flight(bridge, server)
    cable.cut()
    assert "may have run" in bridge.reply(call, DEAD_SECONDS).text
    assert "may have run" not in bridge.call("echo").text
    cable.mend()
    wait_until(lambda: not bridge.call("echo").failed, "the phone to be back")


def connection_dies_but_the_phone_lives(bridge, server, cable, here):
    """The computer gets another address, so a request on a kept connection is never acknowledged."""
    assert not bridge.call("echo").failed
    here.set_address(f"{here.address}00/24")
    bridge.reply(bridge.start_call("echo"), DEAD_SECONDS)
    assert bridge.call("echo", text="afresh").text == "afresh"


def network_is_gone_for_a_while_during_a_resumable_call(bridge, server, cable, here):
    call = call_in_flight(bridge, server, lambda request: request.open_stream().event(id=1).hold())
    result = server.seen("tools/call")[0].text("resumed")
    server.on(
        "GET",
        lambda get: (
            get.open_stream().event(result).end() if "last-event-id" in get.headers else server.answer(get)
        ),
        ALWAYS,
    )
    bridge.request("ping")
    here.host.ip(f"route add unreachable {server.host}/32")
    server.cut()
    time.sleep(5)
    here.host.ip(f"route del unreachable {server.host}/32")
    assert bridge.reply(call).text == "resumed"
    bridge.wait_for("notifications/tools/list_changed")


def nobody_taps_allow(bridge, phone):
    began = time.monotonic()
    assert "Nobody tapped Allow" in bridge.reply(bridge.start_call("echo"), 58).text
    assert time.monotonic() - began >= 50
    phone.allow()
    assert bridge.call("echo", text="allowed").text == "allowed"
    assert [arguments for name, arguments in phone.ran if name == "echo"] == [{"text": "allowed"}]


ON_LOOPBACK = (
    app_freezes_during_a_call,
    app_freezes_during_a_renewal,
    live_call_is_silent_for_longer,
    rate_limit_never_ends,
    input_ends_during_a_call,
    input_ends_while_nobody_reads,
)
ON_A_NETWORK = (
    phone_leaves_during_a_call,
    connection_dies_but_the_phone_lives,
    network_is_gone_for_a_while_during_a_resumable_call,
)


def test_every_long_wait_ends_within_its_limit(servers, lans, keyring, phones):
    strict = phones.autojs6(allow_all=False)
    save(strict)
    running, subnets = {}, iter(range(256))
    with ThreadPoolExecutor(32) as pool:
        running["pairing"] = pool.submit(nobody_taps_allow, Bridge("--phone", "Pixel").initialize(), strict)
        for mode in map(Mode, ("direct", "saved")):
            for scenario in (*ON_A_NETWORK, *ON_LOOPBACK):
                if scenario in ON_A_NETWORK:
                    server, *cables = on_its_own_network(lans, servers, f"10.77.{next(subnets)}")
                else:
                    server, cables = servers(), []
                running[mode.name, scenario.__name__] = pool.submit(
                    scenario, mode.connect(server), server, *cables
                )
    failures = {name: job.exception() for name, job in running.items() if job.exception()}
    if failures:
        raise ExceptionGroup(f"Failed: {[*failures]}", [*failures.values()])


def on_its_own_network(lans, servers, subnet):
    wifi, pocket = lans.network(), lans.host()
    here, cable = wifi.plug(lans.here, f"{subnet}.1/24"), wifi.plug(pocket, f"{subnet}.2/24")
    with pocket.entered():
        return servers(cable.address), cable, here
