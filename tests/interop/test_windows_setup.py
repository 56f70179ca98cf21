"""The Windows setup, from installing to uninstalling, under Wine."""

import json
import os
import subprocess

import pytest

from tests.interop.packages import SETUP, use_what_is_imported_late
from tests.rig import Bridge, spawn, wait_until

UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Phonedock"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
LONG_PATH = ";".join(rf"%USERPROFILE%\tool number {number}" for number in range(60))
OTHERS = {"mcpServers": {"notes": {"command": "notes.exe"}}}
CHINESE = "你好，手机！📱"
SLOW = 120


class Installed:
    """Phonedock, freshly installed, with one phone added to Claude Desktop."""

    def __init__(self, windows, phone, *setup_options, path):
        self.windows, self.path = windows, path
        self.config = windows.profile / "AppData/Roaming/Claude/claude_desktop_config.json"
        self.config.parent.mkdir(parents=True)
        self.config.write_text(json.dumps(OTHERS))
        windows.set_registry("Environment", "Path", path)
        windows.run(SETUP, "/S", *setup_options)
        self.location = windows.registry(UNINSTALL_KEY, "InstallLocation")
        self.folder = windows.file(self.location)
        self.cli("add", "--name", "Pixel", "--url", phone.url, stdin=phone.token)
        self.cli("install", "claude-desktop", "--phone", "Pixel", "--yes")

    def cli(self, *arguments, **options):
        return self.windows.run(rf"{self.location}\phonedock.exe", *arguments, **options)

    def launch_entry(self):
        entry = json.loads(self.config.read_bytes())["mcpServers"]["pixel"]
        assert entry["command"] == rf"{self.location}\phonedock-bridge.exe"
        return Bridge(entry["command"], *entry["args"], program="wine").initialize()

    def hub(self):
        return (self.windows.profile / ".phonedock/hub.pid").read_text()

    def shortcuts(self):
        return list(self.windows.profile.rglob("Start Menu/Programs/Phonedock.lnk"))

    def uninstall(self, *options):
        self.windows.run(rf"{self.location}\phonedock-uninstall.exe", "/S", *options)
        # It goes on in a copy of itself, and removes its key last.
        wait_until(lambda: not self.windows.registry(UNINSTALL_KEY, "DisplayName"), "the uninstaller", SLOW)
        assert not self.folder.exists(), list(self.folder.rglob("*"))
        assert not self.shortcuts()
        assert self.windows.registry("Environment", "Path") == self.path


def subsystem(program):
    image = program.read_bytes()
    return {2: "windows", 3: "console"}[image[int.from_bytes(image[0x3C:0x40], "little") + 0x5C]]


def test_the_setup_is_small():
    assert SETUP.stat().st_size < 45_000_000


@pytest.mark.timeout(900)
def test_install_call_upgrade_and_uninstall(windows, autojs6):
    app = Installed(windows, autojs6, path=LONG_PATH)
    assert app.location.endswith(r"\AppData\Local\Programs\Phonedock")
    assert app.shortcuts()
    assert subsystem(app.folder / "phonedock-bridge.exe") == "windows"
    assert subsystem(app.folder / "phonedock-tray.exe") == "windows"
    assert (app.folder / "_internal/adbutils/binaries/AdbWinUsbApi.dll").is_file()
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (app.folder / "_internal/LICENSES.txt").read_text()
    assert windows.secrets() == autojs6.token
    assert autojs6.token not in app.config.read_text()

    app.cli("stop")  # so that the bridge starts the hub, which reads Credential Manager
    bridge = app.launch_entry()
    assert bridge.call("echo", text=CHINESE).text == CHINESE
    assert bridge.call("echo", text="汉字ab", times=1 << 19).text == "汉字ab" * (1 << 19)  # 4 MiB

    old_hub, config = app.hub(), app.config.read_bytes()
    (obsolete := app.folder / "_internal/obsolete.pyc").touch()
    old_program = (app.folder / "phonedock-bridge.exe").stat().st_ino
    upgrade = spawn("wine", SETUP, "/S", stderr=subprocess.DEVNULL)
    wait_until(lambda: bridge.call("echo", text="a").text != "a" or upgrade.poll() is not None, "setup", 300)
    assert upgrade.poll() == 0, bridge.lines[-1]
    assert bridge.call("echo", text=CHINESE).text == CHINESE
    assert app.hub() != old_hub
    assert (app.folder / "phonedock-bridge.exe").stat().st_ino != old_program
    assert not obsolete.exists()
    assert app.config.read_bytes() == config
    assert "echo" in app.launch_entry().tools()
    assert windows.registry("Environment", "Path") == f"{LONG_PATH};{app.location}"

    windows.set_registry(RUN_KEY, "Phonedock", rf"{app.location}\phonedock-tray.exe --hidden")
    app.uninstall("/FORGET")
    assert json.loads(app.config.read_bytes()) == OTHERS
    assert not windows.secrets()
    assert not windows.registry(RUN_KEY, "Phonedock")


@pytest.mark.timeout(900)
def test_a_chinese_folder_the_tray_and_an_uninstall_that_keeps_the_phones(desktop, windows, autojs6):
    app = Installed(windows, autojs6, r"/D=C:\用户\张伟", path=r"C:\tools")
    assert app.location == r"C:\用户\张伟"
    assert "Pixel" in windows.run("cmd", "/c", "phonedock list")  # Wine itself ignores a long PATH
    assert "That was the demo" in app.cli("demo", "--headless")
    use_what_is_imported_late(app.cli, windows.profile)
    program = rf"{app.location}\phonedock-tray.exe"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}  # under Wine, Python cannot take a file
    tray = spawn("wine", program, env={"QT_QPA_PLATFORM": None}, **pipes)
    wait_until(lambda: desktop.windows("^Phonedock$"), "the window", SLOW)

    windows.run(SETUP, "/S")
    tray.wait(SLOW)
    os.set_blocking(tray.stderr.fileno(), False)
    assert b"Traceback" not in (errors := tray.stderr.read() or b""), errors.decode(errors="replace")
    assert "echo" in app.launch_entry().tools()
    assert "phonedock-tray.exe" in windows.python(
        "import psutil; print([process.cmdline() for process in psutil.process_iter()])"
    )

    app.uninstall()
    assert "pixel" in json.loads(app.config.read_bytes())["mcpServers"]
    assert windows.secrets() == autojs6.token
