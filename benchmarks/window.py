"""The tray and its window on a virtual screen: start, notification, stalls under load, and idle cost."""

import contextlib
import json
import statistics
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from time import perf_counter

import psutil
import pytest

from benchmarks.harness import Client, QuickPhone, isolate, megabytes, print_table, scratch_computer
from phonedock_bridge.api.intents import AddPhone, Stop
from tests.rig import Bridge, hub_pid, require, run, spawn, wait_until
from tests.rig.bus import Bus, Keyring
from tests.rig.desktop import Desktop
from tests.rig.hub import ask, save
from tests.rig.phone_process import PhoneProcess

LOAD_SECONDS, IDLE_SECONDS, CALLS_A_SECOND = 10, 60, 200


def save_phones(phone, count):
    for number in range(count):
        ask(AddPhone(name=f"Phone {number}", url=phone.url, pasted=phone.token))


def ms_until_visible():
    """The window manager reports the new window, so that no polling competes with the start."""
    ask(Stop())
    with spawn("xprop", "-root", "-spy", "_NET_CLIENT_LIST", stdout=subprocess.PIPE, text=True) as spy:
        before, began = spy.stdout.readline(), perf_counter()
        tray = spawn("phonedock-tray")
        next(line for line in spy.stdout if line.count("0x") > before.count("0x"))
        seconds = perf_counter() - began
        spy.kill()
    wait_until(hub_pid)
    tray.terminate()
    tray.wait()
    return seconds * 1000


def ms_until_notified():
    phone = PhoneProcess("autojs6", allow_all=False)
    save(phone, "Asking")
    tray = spawn("phonedock-tray")
    time.sleep(3)
    bridge = Bridge("--phone", "Asking").initialize()
    began, call = perf_counter(), bridge.start_call("device_ping")
    wait_until(lambda: run("dunstctl", "count", "displayed").stdout != "0\n")
    seconds = perf_counter() - began
    phone.ask("phone.allow()")
    assert not bridge.reply(call).failed
    tray.terminate()
    return seconds * 1000


def stalls_under_load():
    """The longest that the GUI thread was away from its events, with Activity open."""
    window = spawn(
        sys.executable,
        "-m",
        "benchmarks.window",
        "--probe",
        cwd=Path.cwd(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    clients = [Client("phonedock-bridge", "--phone", f"Phone {number}") for number in range(4)]
    window.stdout.readline()
    began, calls = perf_counter(), 0
    while (seconds := perf_counter() - began) < LOAD_SECONDS:
        clients[calls % len(clients)].time_say("hello")
        calls += 1
        time.sleep(max(calls / CALLS_A_SECOND - seconds, 0))
    figures = json.loads(window.communicate()[0])
    for client in clients:
        client.close()
    return {"calls a second": calls / seconds, **figures}


def probe():
    from PySide6.QtCore import QSocketNotifier, Qt, QTimer

    from phonedock_bridge.apps import Apps
    from phonedock_gui import application
    from phonedock_gui.model import Model, Place
    from phonedock_gui.shell import Shell

    qt, model, beats = application.create(), Model(Apps()), []
    Shell(model).setParent(qt)
    model.go(Place("activity"))
    pulse = QTimer(qt, interval=5, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append((perf_counter(), time.thread_time())))
    QTimer.singleShot(3000, lambda: (pulse.start(), print(flush=True)))
    QSocketNotifier(0, QSocketNotifier.Type.Read, qt).activated.connect(lambda: qt.exit())
    qt.exec()
    waited, worked = (max(b[clock] - a[clock] for a, b in pairwise(beats)) * 1000 for clock in (0, 1))
    assert len(model.snapshot.activity) == 200
    print(json.dumps({"longest stall, ms": waited, "its own work in one, ms": worked}), flush=True)


def idle_cost():
    tray = spawn("phonedock-tray", "--hidden")
    time.sleep(10)
    processes = [psutil.Process(pid) for pid in (tray.pid, hub_pid())]

    def used():
        return sum(sum(process.cpu_times()[:4]) for process in processes)

    before = used()
    time.sleep(IDLE_SECONDS)
    figures = {
        "ms of CPU a second": (used() - before) / IDLE_SECONDS * 1000,
        "tray, MB": megabytes([tray.pid]),
    }
    tray.terminate()
    return figures


@contextlib.contextmanager
def computer_with_screen(phones):
    with scratch_computer() as home, pytest.MonkeyPatch.context() as patch:
        (home / "session").mkdir()
        bus = Bus(home / "session")
        patch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.address)
        Keyring(bus)
        Desktop(bus, patch).start_tray()
        save_phones(QuickPhone(), phones)
        yield


def main():
    isolate()
    require("xprop")
    starts = {}
    for count in (0, 5, 50):
        with computer_with_screen(count):
            starts[f"{count} phones"] = {"ms": statistics.median(ms_until_visible() for _ in range(5))}
    print_table("Launch to visible window, hub not running", starts)
    with computer_with_screen(0):
        print_table("First call to notification", {"tray running": {"ms": ms_until_notified()}})
    with computer_with_screen(20):
        print_table("Under load", {"20 phones": stalls_under_load()})
        print_table("Idle, tray and hub", {"20 phones": idle_cost()})


if __name__ == "__main__":
    probe() if "--probe" in sys.argv else main()
