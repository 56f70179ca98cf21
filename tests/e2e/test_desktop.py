"""The installed programs on a real screen, used with a real mouse."""

import asyncio
import json
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
import zxingcpp
from PIL import ImageChops, ImageGrab

from phonedock_bridge.paths import TRAY_QUIT_MARK
from tests.rig import Bridge, run, spawn, wait_until
from tests.rig.finding import Wifi
from tests.rig.hub import save

MAIN, NEXT_STEP = "^Phonedock$", (0x3B, 0x5B, 0xDB)


def picture(area=None):
    time.sleep(0.05)  # callers poll, and must leave the window time to draw
    return ImageGrab.grab(area, xdisplay=os.environ["DISPLAY"])


class Mouse:
    """Clicks the topmost blue button, which on each screen is the next step."""

    def __init__(self, desktop):
        self._desktop = desktop
        self.clicked = []

    def next_step(self, title=MAIN):
        window, seen = self._desktop.window(title), [None]

        def settled():
            seen.append(self._blue_button(self._area(window)))
            return seen[-1] == seen[-2] and seen[-1] not in self.clicked[-1:] and seen[-1]

        self.clicked.append(wait_until(settled, "a new blue button"))
        self._desktop.click(*self.clicked[-1], window=window)

    def _area(self, window):
        """xdotool misreports where a framed window is, but not where the mouse is on it."""
        report = self._desktop.xdotool(
            *("getwindowgeometry", "--shell", window, "mousemove", "--window", window, 0, 0),
            *("getmouselocation", "--shell"),
        )
        at = {name: int(number) for name, number in re.findall(r"(\w+)=(-?\d+)", report)}
        return at["X"], at["Y"], at["X"] + at["WIDTH"], at["Y"] + at["HEIGHT"]

    def _blue_button(self, area):
        bands = zip(picture(area).split(), NEXT_STEP, strict=True)
        red, green, blue = (
            band.point([255 * (level == wanted) for level in range(256)]) for band, wanted in bands
        )
        solid = ImageChops.darker(ImageChops.darker(red, green), blue).reduce(4).point([0] * 255 + [255])
        top = (solid.getbbox() or (0, 0))[1]
        box = solid.crop((0, top, solid.width, top + 5)).getbbox()
        return box and (2 * (box[0] + box[2]), 4 * top + 10)


@pytest.fixture
def claude(home):
    path = home / ".config/Claude/claude_desktop_config.json"
    path.parent.mkdir(parents=True)
    return path


def written_entry(config):
    (entry,) = json.loads(wait_until(lambda: config.exists() and config.read_bytes()))["mcpServers"].values()
    return entry


async def screenshot_through(entry):
    import mcp
    from mcp.client.stdio import StdioServerParameters, stdio_client

    bare = ["-i", f"HOME={os.environ['HOME']}", "PATH=/usr/bin:/bin", entry["command"], *entry["args"]]
    async with mcp.Client(stdio_client(StdioServerParameters(command="env", args=bare))) as client:
        result = await client.call_tool("screen_capture", {})
    return [block.mime_type for block in result.content if block.type == "image"]


def displayed():
    return int(run("dunstctl", "count", "displayed").stdout)


def quit_from_menu(desktop):
    desktop.click(*desktop.FIRST_ICON, button=3)
    wait_until(lambda: picture().getpixel((30, 60)) != (0, 0, 0), "the menu")
    desktop.press("End", "Return")


def test_from_demo_phones_to_a_screenshot_in_a_client(desktop, keyring, claude, home, state):
    desktop.start_tray()
    mouse = Mouse(desktop)
    phones = spawn("phonedock", "demo", "--phones-only", stdout=subprocess.PIPE, text=True)
    token = next(found[1] for line in phones.stdout if (found := re.search(r"Token: +(\S+)", line)))
    mouse.next_step("Demo phones")  # Copy address and token
    tray = spawn("phonedock")
    desktop.window(MAIN)
    desktop.press("ctrl+v")
    mouse.next_step()  # Connect
    mouse.next_step()  # Add to Claude Desktop
    entry = written_entry(claude)

    with ThreadPoolExecutor() as pool:
        first_call = pool.submit(asyncio.run, screenshot_through(entry))
        wait_until(lambda: "Tap Allow" in str(desktop.notifications()), "the notification")
        mouse.next_step("Demo phones")  # Allow
        assert first_call.result() == ["image/jpeg"]
    wait_until(lambda: "can now use" in str(desktop.notifications()), "the outcome")
    assert [summary for summary, _ in desktop.notifications() if "Claude" in summary] == [
        "Claude Desktop wants to use AutoJs6.",
        "Claude Desktop can now use AutoJs6.",
    ]

    quit_from_menu(desktop)
    wait_until(lambda: len(desktop.windows(MAIN)) == 2, "the question")
    desktop.xdotool("windowactivate", "--sync", max(desktop.windows(MAIN), key=int))
    desktop.press("shift+Tab", "Return")
    assert tray.wait(20) == 0
    assert (state / TRAY_QUIT_MARK).exists()
    assert asyncio.run(screenshot_through(entry)) == ["image/jpeg"]

    assert keyring.secrets() == [token]
    assert not [file for file in home.rglob("*") if file.is_file() and token.encode() in file.read_bytes()]
    for process in psutil.process_iter(["cmdline", "environ"]):
        assert token not in str(process.info)


def test_first_run_takes_four_clicks_and_no_typing(desktop, keyring, lans, phones, claude, home):
    wifi, mouse = Wifi(lans), Mouse(desktop)
    phone = wifi.start("10.77.0.2", phones.autojs6)
    spawn("phonedock-tray")
    mouse.next_step()  # Find my phone
    mouse.next_step()  # Add
    link = wait_until(lambda: zxingcpp.read_barcode(picture()), "the QR code").text
    with phone.cable.host.entered():
        httpx.post(link, data={"text": phone.token}, trust_env=False, verify=False).raise_for_status()
    mouse.next_step()  # Connect
    mouse.next_step()  # Add to Claude Desktop

    entry = written_entry(claude)
    assert not Bridge(*entry["args"], program=entry["command"]).initialize().call("device_ping").failed
    assert (home / ".config/autostart/phonedock.desktop").exists()


def test_one_instance_with_no_tray_and_then_a_late_one(desktop, state):
    state.mkdir()
    (state / TRAY_QUIT_MARK).touch()
    tray = spawn("phonedock-tray")
    desktop.window(MAIN)
    assert not (state / TRAY_QUIT_MARK).exists()
    desktop.press("ctrl+w")
    wait_until(
        lambda: (
            ("Phonedock is still running", "Open it again to bring the window back.")
            in desktop.notifications()
        )
    )
    assert not desktop.windows(MAIN)
    run("phonedock", check=True)
    desktop.window(MAIN)
    desktop.start_tray()
    wait_until(desktop.tray_icons, "the icon")
    tray.terminate()
    assert tray.wait(20) == 0


def test_the_hub_opens_the_tray_and_a_click_on_the_notification_opens_the_window(desktop, keyring, phones):
    phone = phones.autojs6(allow_all=False)
    save(phone, "<b>R&D</b>")
    bridge = Bridge("--phone", "<b>R&D</b>", "--client", "cursor").initialize()
    call = bridge.start_call("device_ping")
    wait_until(lambda: displayed() == 1, "the notification")
    assert not desktop.windows(MAIN)
    run("dunstctl", "action", "0", check=True)
    desktop.window(MAIN)
    phone.allow()
    assert not bridge.reply(call).failed
    assert ("Cursor wants to use <b>R&D</b>.", "Tap Allow on the phone.") in desktop.notifications()


def test_a_notification_does_not_outlive_the_tray(desktop, keyring, phones):
    save(phones.autojs6(allow_all=False))
    tray = spawn("phonedock-tray")
    desktop.window(MAIN)
    Bridge("--phone", "Pixel").initialize().start_call("device_ping")
    wait_until(lambda: displayed() == 1, "the notification")
    tray.terminate()
    assert (tray.wait(20), displayed()) == (0, 0)


@pytest.mark.linux("other systems always have one")
def test_with_no_screen_it_says_so():
    result = run("phonedock", env={"QT_QPA_PLATFORM": None})
    assert (result.returncode, "no screen" in result.stderr) == (1, True)
