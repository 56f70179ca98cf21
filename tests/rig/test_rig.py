"""The rig keeps its own promises."""

import os
import socket
import sys
from pathlib import Path

import psutil
import pytest

from tests.rig import alive, run, spawn, wait_until
from tests.rig.processes import leaving_no_process

DETACH = """
import subprocess, sys
quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True,
                       env={}, **quiet).pid)
"""


def test_children_get_the_scratch_home(home):
    assert run(sys.executable, "-c", "import pathlib; print(pathlib.Path.home())").stdout == f"{home}\n"
    assert not list(home.iterdir())


@pytest.mark.namespaces
def test_there_is_no_network_and_no_session_of_the_person():
    assert [name for name, link in psutil.net_if_stats().items() if link.isup] == ["lo"]
    assert not Path("/run/user").exists()
    assert "DISPLAY" not in os.environ


@pytest.mark.namespaces
def test_a_detached_process_ends_and_an_earlier_one_stays(home):
    earlier = spawn("sleep", "60")
    with leaving_no_process(home, own_mounts=True):
        detached = int(run(sys.executable, "-c", DETACH).stdout)
        assert alive(detached)
    assert not alive(detached)
    assert alive(earlier.pid)


@pytest.mark.linux("D-Bus")
def test_the_keyring_stores_locks_and_goes_missing(keyring):
    from keyring.backends.SecretService import Keyring
    from keyring.errors import KeyringLocked

    Keyring().set_password("service", "user", "secret")
    keyring.lock()
    with pytest.raises(KeyringLocked):
        Keyring().get_password("service", "user")
    keyring.unlock()
    assert keyring.secrets() == ["secret"]
    keyring.stop()
    assert not Keyring.viable


def test_hosts_meet_on_a_network_until_the_cable_is_cut(lans):
    wifi, pocket = lans.network(), lans.host()
    wifi.plug(lans.here, "10.77.0.1/24")
    cable = wifi.plug(pocket, "10.77.0.2/24", mac="02:00:00:00:00:02")
    with pocket.entered():
        listener = socket.create_server(("0.0.0.0", 9637))
    with listener:
        socket.create_connection(("10.77.0.2", 9637), 0.9).close()
        assert "02:00:00:00:00:02" in lans.here.ip("neigh show 10.77.0.2")
        cable.cut()
        with pytest.raises(TimeoutError):
            socket.create_connection(("10.77.0.2", 9637), 0.1)
        cable.mend()
        socket.create_connection(("10.77.0.2", 9637), 5).close()


def test_adb_reaches_fake_devices(adb):
    from adbutils import AdbClient, AdbError

    with socket.create_server(("127.0.0.1", 0)) as app:
        first = adb.plug(ports={9637: app.getsockname()[1]}, shell={"getprop": "Pixel"})
        second = adb.plug(authorized=False)
        assert adb.states() == {first.serial: "device", second.serial: "unauthorized"}
        second.authorize()
        second.go_offline()
        second.unplug()
        adb.restart()
        first.unplug()
        first.replug()
        assert adb.states() == {first.serial: "device"}
        assert run("adb", "shell", "getprop x").stdout == "Pixel"
        device = AdbClient().device(first.serial)
        with device.create_connection("tcp", 9637) as stream, app.accept()[0] as accepted:
            stream.sendall(b"there")
            assert accepted.recv(5) == b"there"
            accepted.sendall(b"back")
            assert stream.recv(4) == b"back"
        with pytest.raises(AdbError, match="closed"):
            device.create_connection("tcp", 80)


TRAY_APP = """
from PySide6.QtWidgets import QApplication, QLineEdit, QStyle, QSystemTrayIcon
app = QApplication([])
icon = QSystemTrayIcon(app.style().standardIcon(QStyle.SP_ComputerIcon))
icon.show()
box = QLineEdit(windowTitle="Box")
box.returnPressed.connect(lambda: icon.showMessage("Typed", box.text()))
box.show()
app.exec()
"""


def test_the_desktop_has_a_tray_a_keyboard_and_notifications(desktop):
    desktop.start_tray()
    spawn(sys.executable, "-c", TRAY_APP)
    desktop.click(5, 5, window=desktop.window("^Box$"))
    wait_until(desktop.tray_icons)
    desktop.type("hello")
    desktop.press("Return")
    assert wait_until(desktop.notifications) == [("Typed", "hello")]


WITHOUT_NAMESPACES = """
import sys, pytest
from tests.rig import isolation
isolation.enter_namespaces = lambda: "none here"
sys.exit(pytest.main(["-p", "tests.conftest", "-p", "no:pytest-qt", "-rs", sys.argv[1]]))
"""
RISKY_TESTS = """
from tests.rig import run
def test_starts_phonedock(): run("phonedock-bridge", "--version")
def test_makes_a_network(lans): pass
"""


@pytest.mark.namespaces
@pytest.mark.parametrize(("ci", "outcome"), [(None, "2 skipped"), ("true", "1 passed, 1 error")])
def test_without_namespaces_risky_tests_skip_but_never_in_ci(tmp_path, ci, outcome):
    (tmp_path / "test_risky.py").write_text(RISKY_TESTS)
    env = {"CI": ci, "PYTHONPATH": Path(__file__).parents[2]}
    report = run(sys.executable, "-c", WITHOUT_NAMESPACES, tmp_path, env=env).stdout
    assert outcome in report
    assert "none here" in report
