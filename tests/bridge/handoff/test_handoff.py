import contextlib
import re
import socket
import time

import httpx
import pytest

from phonedock_bridge.api.intents import AddPhone, Handoff, ReplaceToken
from phonedock_bridge.handoff import offer
from phonedock_bridge.handoff.wording import TEXTS, Text
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import hub_in_thread
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.paths import state_folder
from phonedock_bridge.problem import Problem
from tests.rig import adb as fake_adb
from tests.rig import wait_until
from tests.rig.finding import Stream, Wifi
from tests.rig.hub import ask, save

NEARBY = "http://127.0.0.1:9637/mcp"


@pytest.fixture(autouse=True)
def hub(home):
    """In this process, so that a test can shorten a link's life."""
    with hub_in_thread(Hub(state_folder(), MemoryVault())):
        yield


@pytest.fixture
def browser():
    with httpx.Client(trust_env=False, verify=False) as client:
        yield client


def at(page, stage):
    return page.until(lambda view: view.stage == stage)


def is_closed(link):
    with socket.socket() as knock:
        return knock.connect_ex((httpx.URL(link).host, httpx.URL(link).port)) != 0


@pytest.mark.parametrize(
    "pastes", [["{token}"], ["{loopback} Bearer {token}"], ["{loopback}", "<token>", "{token}"]]
)
def test_what_a_phone_sends_means_that_phone(lans, phones, browser, pastes):
    wifi, port = Wifi(lans), 9637 if pastes == ["{token}"] else 9700
    phone, neighbour = (
        wifi.start("10.77.0.2", phones.autojs6, port=port),
        wifi.start("10.77.0.3", phones.autojs6),
    )
    chosen = "http://10.77.0.3:9637/mcp"
    with Stream(Handoff(near=chosen)) as page:
        link = at(page, "waiting").link
        assert re.fullmatch(r"http://10\.77\.0\.1:\d+/[\w-]{22}", link)
        texts = [text.format(token=phone.token, loopback=f"http://127.0.0.1:{port}/mcp") for text in pastes]
        with phone.cable.host.entered():
            browser.get(link).raise_for_status()
            assert at(page, "opened").sender == "10.77.0.2"
            replies = [browser.post(link, data={"text": text}) for text in texts]
            assert [reply.status_code for reply in replies] == [422] * (len(texts) - 1) + [200]
            assert browser.get(link).status_code == 410
            assert browser.post(link, data={"text": "x" * 20 + "y"}).status_code == 410
        received = at(page, "received")
    assert (received.url, received.token_ending) == (f"http://10.77.0.2:{port}/mcp", phone.token[-4:])
    assert phone.token not in repr(page.results) + replies[-1].text
    assert not any("authorization" in seen.headers for seen in phone.requests), (
        "not before the person confirms"
    )
    wait_until(lambda: is_closed(link))

    assert ask(AddPhone(url=chosen, handoff=received.id)).url == received.url
    assert neighbour.requests == []
    with pytest.raises(Problem, match="no longer has"):
        ask(AddPhone(handoff=received.id))


def test_a_phone_without_a_token_sends_its_address(lans, phones, browser):
    phone = Wifi(lans).start("10.77.0.2", phones.serverkit, port=8080)
    with Stream(Handoff()) as page, phone.cable.host.entered():
        browser.post(at(page, "waiting").link, data={"text": "10.77.0.2:8080"}).raise_for_status()
        assert ask(AddPhone(handoff=at(page, "received").id)).kind == "serverkit"


def test_a_new_token_comes_by_the_page(autojs6, browser):
    save(autojs6)
    autojs6.rotate_token()
    with Stream(Handoff(near=autojs6.url)) as page:
        browser.post(at(page, "waiting").link, data={"text": autojs6.token}).raise_for_status()
        assert ask(ReplaceToken("Pixel", handoff=at(page, "received").id)).state == "ready"


def test_over_usb_the_page_opens_by_itself_and_stays_off_the_network(
    lans, adb, autojs6, browser, monkeypatch
):
    def connect(link, kind, target):
        if kind != "reverse":
            return usual(link, kind, target)
        ours, theirs = socket.socketpair()
        with theirs:
            theirs.sendall(b"OKAY")
        return ours

    Wifi(lans)
    device = adb.plug(ports={9637: autojs6.port}, shell={"am start": "Starting: Intent { }"})
    with Stream(Handoff(serial=device.serial)) as page, pytest.raises(Problem, match="could not open"):
        at(page, "waiting")

    usual = fake_adb._Link._connect
    monkeypatch.setattr(fake_adb._Link, "_connect", connect)
    with Stream(Handoff(serial=device.serial)) as page:
        link = at(page, "waiting").link
        port = httpx.URL(link).port
        assert device.opened[-2:] == [
            f"reverse:forward:norebind:tcp:{port};tcp:{port}",
            f"shell:am start -a android.intent.action.VIEW -d {link}",
        ]
        assert is_closed(f"http://10.77.0.1:{port}")
        browser.post(link, data={"text": f"{NEARBY} {autojs6.token}"}).raise_for_status()
        added = ask(AddPhone(handoff=at(page, "received").id))
    assert (added.serial, added.url) == (device.serial, None)
    wait_until(lambda: f"reverse:killforward:tcp:{port}" in device.opened)


def test_a_link_expires(browser, monkeypatch):
    monkeypatch.setattr(offer, "LIFE_SECONDS", 0.2)
    with Stream(Handoff(near=NEARBY)) as page:
        expired = at(page, "expired")
        assert expired.expires_at <= time.time()
        assert is_closed(expired.link)


def test_size_and_attempts_are_limited(browser):
    with Stream(Handoff(near=NEARBY)) as page:
        link = at(page, "waiting").link
        with socket.create_connection((httpx.URL(link).host, httpx.URL(link).port)) as junk:
            junk.sendall(b"\x16\x03\x01 junk\r\n\r\n")
        assert browser.post(link, data={"text": "a" * (1 << 20)}).status_code == 413
        for _ in range(offer.MOST_ATTEMPTS - 2):
            assert Text.NO_TOKEN in browser.post(link, data={"text": "no such thing"}).text
        with contextlib.suppress(httpx.TransportError):
            browser.post(link, content=b"\xff")
        assert is_closed(at(page, "expired").link)


def test_guessing_shuts_out_the_guesser_but_not_the_phone(lans, browser):
    wifi = Wifi(lans)
    guesser, phone = wifi.join("10.77.0.3"), wifi.join("10.77.0.2")
    with Stream(Handoff()) as page:
        link = at(page, "waiting").link
        with guesser.host.entered():
            assert {browser.get(link[:-1]).status_code for _ in range(offer.MOST_WRONG_LINKS)} == {404}
            assert browser.get(link).status_code == 429
        assert len(page.results) == 1
        with phone.host.entered():
            assert browser.get(link).status_code == 200


def test_translations_stay_text_and_the_page_loads_nothing(browser):
    wording = {text: f'<b x="">{number}' for number, text in enumerate(TEXTS)}
    with Stream(Handoff(near=NEARBY, wording=wording, language="zh_CN")) as page:
        reply = browser.get(at(page, "waiting").link)
    assert '<html lang="zh-CN">' in reply.text
    assert "&lt;b x=&quot;&quot;&gt;0" in reply.text
    assert not re.search(r"<b |https?:|src=", reply.text)
    assert not any(f">{text}<" in reply.text for text in TEXTS)
    assert reply.headers["content-security-policy"].startswith("default-src 'none';")


def test_the_link_is_on_the_wifi_although_a_vpn_has_the_default_route(lans):
    Wifi(lans)
    lans.network().plug(lans.here, "10.8.0.2/24", interface="tun0")
    lans.network().plug(lans.here, "10.1.0.1/16", interface="docker0")
    lans.here.ip("route add default via 10.8.0.1")
    with Stream(Handoff()) as page:
        assert at(page, "waiting").link.startswith("http://10.77.0.1:")


def test_the_page_is_never_served_to_the_internet(lans):
    lans.network().plug(lans.here, "203.0.113.9/24")
    with Stream(Handoff()) as page, pytest.raises(Problem, match="not on a local network"):
        at(page, "waiting")
