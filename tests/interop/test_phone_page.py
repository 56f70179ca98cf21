"""The "Send from phone" page in a real Chromium, on a phone-sized screen of another host.

Its screenshots are left in the test's temporary folder; `--basetemp` says where.
"""

import base64
import io
import itertools
import json
import subprocess
from contextlib import closing

import pytest
import zxingcpp
from PIL import Image

from phonedock_bridge.api.intents import Handoff
from phonedock_bridge.apps import Apps
from phonedock_bridge.handoff import offer
from phonedock_bridge.handoff.wording import Text
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import hub_in_thread
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.paths import state_folder
from phonedock_gui.model import Model
from phonedock_gui.window import MainWindow
from tests.gui.person import Person
from tests.rig import require, spawn, wait_until
from tests.rig.finding import Stream, Wifi
from tests.rig.hub import view

WIDTH, HEIGHT = 360, 640


class Browser:
    """Chromium, driven through its DevTools pipe. `requested` has every URL that a page asked for."""

    def __init__(self, folder):
        require("chromium")
        flags = ("--headless", "--no-sandbox", "--remote-debugging-pipe", "--disable-background-networking")
        script = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = spawn("sh", "-c", script, "sh", *flags, "--password-store=basic", **pipes)
        self._folder, self._ids, self._unread, self._session = folder, itertools.count(1), b"", {}
        self.requested = []
        tab = self.do("Target.createTarget", url="about:blank")
        self._session = self.do("Target.attachToTarget", flatten=True, **tab)
        self.do("Network.enable")
        self.do(
            "Emulation.setDeviceMetricsOverride", width=WIDTH, height=HEIGHT, deviceScaleFactor=2, mobile=True
        )

    def do(self, method, **params):
        command = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != command["id"]:
            if message.get("method") == "Network.requestWillBeSent":
                self.requested.append(message["params"]["request"]["url"])
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            chunk = self._process.stdout.read1()
            assert chunk, "Chromium has ended"
            self._unread += chunk
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def value(self, expression):
        return self.do("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def open(self, url):
        """The network error, if there is one."""
        return self.do("Page.navigate", url=url).get("errorText")

    def wait_for(self, text):
        wait_until(lambda: text in (self.value("document.body.innerText") or ""), repr(text))

    def tap(self, selector):
        box = self.value(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        assert box["height"] >= 48, "too small for a finger"
        assert box["bottom"] <= HEIGHT, "out of sight"
        where = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for step in ("mousePressed", "mouseReleased"):
            self.do("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, **where)

    def send(self, text):
        self.tap("textarea")
        self.do("Input.insertText", text=text)
        self.tap("#send")

    def photograph(self, name):
        """In light and dark, which must differ as their names say."""
        assert self.value("document.documentElement.scrollWidth") == WIDTH
        for scheme in ("light", "dark"):
            self.do(
                "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}]
            )
            picture = Image.open(io.BytesIO(base64.b64decode(self.do("Page.captureScreenshot")["data"])))
            picture.save(self._folder / f"{name}-{scheme}.png")
            assert (picture.convert("L").getpixel((2, 2)) > 128) == (scheme == "light")

    def close(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture
def phone(lans, phones):
    return Wifi(lans).start("10.77.0.2", phones.autojs6)


@pytest.fixture
def browser(phone, tmp_path):
    with phone.cable.host.entered():
        browser = Browser(tmp_path)
    yield browser
    browser.close()


@pytest.fixture
def person(qapp, keyring, phone):
    model = Model(Apps())
    model.start()
    window = MainWindow(model, None)
    window.present()
    yield Person(window)
    window.deleteLater()
    Person(window).settle()


def test_from_the_qr_code_in_the_window_to_a_saved_phone(person, browser, phone, tmp_path):
    def links_on_screen():
        person.window.grab().save(str(tmp_path / "window.png"))
        with Image.open(tmp_path / "window.png") as screenshot:
            return [code.text for code in zxingcpp.read_barcodes(screenshot)]

    person.click("Find my phone")
    person.click("Add")
    (link,) = person.wait(links_on_screen)

    browser.open(link[:-4] + "0000")
    browser.wait_for(Text.GONE)
    browser.requested.clear()
    browser.open(link)
    browser.wait_for(Text.TITLE)
    browser.photograph("form")
    person.wait_for_text("The page is open on the phone")

    browser.send("<token>")
    browser.wait_for(Text.NO_TOKEN)
    browser.photograph("mistake")
    entry = {"url": "http://127.0.0.1:9637/mcp", "headers": {"Authorization": f"Bearer {phone.token}"}}
    browser.send(json.dumps({"mcpServers": {"autojs6": entry}}, indent=4))
    browser.wait_for(f"{Text.ENDING} {phone.token[-4:]}")
    browser.photograph("sent")
    assert phone.token not in browser.value("document.documentElement.outerHTML")
    assert {url for url in browser.requested if not url.startswith("data:")} == {link}

    browser.open(link)
    browser.wait_for(Text.GONE)
    browser.photograph("gone")

    person.wait_for_text(phone.token[-4:])
    person.click("Connect")
    person.wait_for_text("AutoJs6 is connected")
    assert (view().url, view().has_token) == ("http://10.77.0.2:9637/mcp", True)
    wait_until(lambda: person.settle() or browser.open(link) == "net::ERR_CONNECTION_REFUSED")


def test_an_expired_link_is_refused(browser, phone, monkeypatch):
    monkeypatch.setattr(offer, "LIFE_SECONDS", 5)
    with hub_in_thread(Hub(state_folder(), MemoryVault())), Stream(Handoff()) as page:
        link = page.until(bool).link
        browser.open(link)
        browser.wait_for(Text.TITLE)
        page.until(lambda view: view.stage == "expired")
        browser.send(phone.token)
        browser.wait_for(Text.UNREACHED)
        assert browser.open(link) == "net::ERR_CONNECTION_REFUSED"


def test_the_page_works_without_scripts(browser, phone):
    browser.do("Emulation.setScriptExecutionDisabled", value=True)
    with Stream(Handoff()) as page:
        browser.open(page.until(bool).link)
        browser.wait_for(Text.TITLE)
        browser.send(phone.token)
        assert page.until(lambda view: view.stage == "received").token_ending == phone.token[-4:]


def test_over_usb_one_tap_pastes(tmp_path, autojs6):
    """Through adb the page is on the browser's own loopback, as it is here."""
    with closing(Browser(tmp_path)) as browser, Stream(Handoff(near=autojs6.url)) as page:
        browser.open(page.until(bool).link)
        browser.wait_for(Text.TITLE)
        browser.do("Emulation.setFocusEmulationEnabled", enabled=True)
        browser.do("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        browser.do(
            "Runtime.evaluate",
            expression=f"navigator.clipboard.writeText('{autojs6.token}')",
            awaitPromise=True,
        )
        browser.tap("#paste")
        wait_until(lambda: browser.value("document.querySelector('textarea').value") == autojs6.token)
        browser.photograph("usb")
