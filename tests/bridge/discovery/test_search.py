import sys
from ipaddress import IPv4Interface

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.api.intents import AddPhone, Ignore, Search, Stop
from phonedock_bridge.discovery.subnet import neighbours
from phonedock_bridge.discovery.usb import read_report
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import hub_in_thread
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.paths import state_folder
from tests.rig import hub_pid, run, wait_until
from tests.rig.finding import Stream, Wifi, advertising, autojs6_shell
from tests.rig.hub import Watcher, ask
from tests.rig.other_servers import DroidMcp, WebServer

LOOPBACK_URL = "http://127.0.0.1:9637/mcp"


def notices(watcher):
    return [notice.text.values["phone"] for notice in watcher.latest.notices if notice.kind == "found"]


def test_three_kinds_are_listed_once_undisturbed_and_leave_when_stopped(lans, phones, keyring, adb):
    wifi = Wifi(lans)
    autojs6 = wifi.start("10.77.0.200", phones.autojs6, allow_all=False)
    serverkit = wifi.start("10.77.0.3", phones.serverkit, port=8080, name="Ops", discoverable=True)
    with (
        wifi.start("10.77.0.4", DroidMcp, port=8443, tls=True) as droid,
        wifi.start("10.77.0.5", WebServer) as printer,
        advertising(droid.cable, "droid-mcp-Galaxy", 8443, tls="true"),
        advertising(printer.cable, "not-mcp", 9637),
        Stream(Search()) as search,
    ):
        found = search.until(lambda found: len(found) == 3 and len(printer.authorizations) > 1)
        assert [(phone.name, phone.kind, phone.route, phone.url, phone.needs_token) for phone in found] == [
            ("AutoJs6", "autojs6", "network", "http://10.77.0.200:9637/mcp", True),
            ("Ops", "serverkit", "network", "http://10.77.0.3:8080/mcp", False),
            ("droid-mcp-Galaxy", "generic", "network", "https://10.77.0.4:8443/mcp", True),
        ]
        assert {(seen.rpc, seen.status) for seen in autojs6.requests} == {("ping", 401)}
        assert {seen.rpc for seen in serverkit.requests} == {"ping"}
        assert (autojs6.screen.prompts, serverkit.screen.code, serverkit.session) == ((), None, None)
        assert {*droid.authorizations, *printer.authorizations} == {None}

        saved = ask(AddPhone(url=found[1].url))
        assert saved.name == "Ops"
        search.until(lambda found: [phone.saved_id for phone in found] == [None, saved.id, None])

        autojs6.stop()
        serverkit.stop()
        search.until(lambda found: [phone.kind for phone in found] == ["generic"])
        with autojs6.cable.host.entered():
            autojs6.start()
        search.until(lambda found: [phone.kind for phone in found] == ["autojs6", "generic"])


def test_a_usb_phone_says_what_is_missing_until_it_can_be_added(adb, autojs6):
    def shows(code):
        return search.until(lambda found: [phone.advice and phone.advice.code for phone in found] == [code])

    with Stream(Search()) as search:
        device = adb.plug(authorized=False)
        shows("usb_unauthorized")
        device.authorize()
        shows("app_missing")
        device.shell = autojs6_shell()
        shows("server_off")
        device.ports, device.shell = {9700: autojs6.port}, autojs6_shell("http://127.0.0.1:9700/mcp")
        (phone,) = shows(None)
        assert (phone.name, phone.kind, phone.route) == ("Pixel 8", "autojs6", "usb")
        assert (phone.serial, phone.url) == (device.serial, "http://127.0.0.1:9700/mcp")
        adb.restart()
        shows(None)
        device.unplug()
        search.until(lambda found: not found)
    assert {seen.status for seen in autojs6.requests} == {401}


def test_a_phone_on_two_adb_links_and_wifi_is_one_phone(lans, adb, phones, autojs6):
    on_wifi = Wifi(lans).start("10.77.0.2", phones.autojs6)
    shell = autojs6_shell(LOOPBACK_URL, "http://10.77.0.2:9637/mcp")
    devices = [adb.plug(ports={9637: autojs6.port}, shell=shell) for _ in range(2)]
    with Stream(Search()) as search:
        wait_until(lambda: on_wifi.requests and all(each.opened.count("tcp:9637") > 1 for each in devices))
        (phone,) = search.until(lambda found: len(found) == 1)
    assert (phone.route, phone.url) == ("usb", "http://10.77.0.2:9637/mcp")


def test_watching_notifies_once_and_neither_probes_the_subnet_nor_listens(lans, phones):
    wifi = Wifi(lans)
    silent = wifi.start("10.77.0.2", phones.autojs6)
    wifi.start("10.77.0.3", phones.serverkit, name="Ops", discoverable=True)
    watcher = Watcher()
    assert wait_until(lambda: notices(watcher)) == ["Ops"]
    (found,) = watcher.latest.found
    sockets = psutil.Process(hub_pid()).net_connections()
    assert not [each for each in sockets if each.status == "LISTEN" or each.laddr.port in (5353, 41234)]
    assert not [
        each for each in psutil.net_connections() if each.status == "LISTEN" and each.laddr.port == 5037
    ]
    ask(Ignore(found.key))
    wait_until(lambda: watcher.latest.found[0].ignored)

    ask(Stop())
    wifi.start("10.77.0.4", phones.serverkit, name="New", discoverable=True)
    watcher = Watcher()
    wait_until(lambda: len(watcher.latest.found) == 2)
    assert notices(watcher) == ["New"]
    assert [phone.ignored for phone in watcher.latest.found] == [False, True]
    assert silent.requests == []


def test_the_demo_looks_nowhere(lans, adb, phones, autojs6):
    serverkit = Wifi(lans).start("10.77.0.2", phones.serverkit, discoverable=True)
    device = adb.plug(ports={9637: autojs6.port})
    with hub_in_thread(Hub(state_folder(), MemoryVault(), is_demo=True)), Stream(Search()) as search:
        with pytest.raises(AssertionError):
            wait_until(lambda: device.opened or serverkit.requests, timeout=0.7)
        assert set(search.results) == {()}


def test_the_hub_starts_without_discovery():
    code = "import sys, phonedock_bridge.hub.server, phonedock_bridge.hub.handlers; print(*sys.modules)"
    loaded = run(sys.executable, "-c", code, check=True).stdout.split()
    assert "phonedock_bridge.hub.handlers" in loaded
    assert not {"zeroconf", "ifaddr", "phonedock_bridge.discovery", "phonedock_bridge.handoff.offer"} & {
        *loaded
    }


@pytest.mark.parametrize(
    ("interface", "count", "first", "last"),
    [
        ("192.168.1.7/24", 253, "192.168.1.1", "192.168.1.254"),
        ("10.20.6.7/8", 1021, "10.20.6.0", "10.20.5.255"),
    ],
)
def test_only_the_surrounding_private_subnet_is_probed_nearest_first(interface, count, first, last):
    others = ["203.0.113.9/24", "100.64.0.9/10", "169.254.3.3/16", "10.8.0.2/32"]
    hosts = neighbours(map(IPv4Interface, [*others, interface]))
    assert (len(hosts), hosts[0], hosts[-1]) == (count, first, last)


@given(st.lists(st.text(max_size=20) | st.just("endpoint: http://1:99999/")), st.integers(1, 65535))
def test_a_report_gives_its_endpoints_whatever_surrounds_them(lines, port):
    report = "\n".join([*lines, f"  endpoint: http://10.0.0.2:{port}/mcp", "  token: secret", *lines])
    assert read_report(report) == [("http", "10.0.0.2", port, "/mcp")]
