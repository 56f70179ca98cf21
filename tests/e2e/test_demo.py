"""`phonedock demo`, run as a person runs it."""

import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from phonedock_bridge.api.intents import Answer, Look, Watch
from phonedock_bridge.api.views import Choice
from phonedock_bridge.problem import Problem
from tests.rig import Bridge, alive, run, spawn, wait_until


@pytest.fixture(autouse=True)
def nothing_is_left(tmp_path, home, monkeypatch):
    for name in ("TMPDIR", "TEMP"):
        monkeypatch.setenv(name, str(tmp_path))
    yield
    assert [*home.iterdir(), *tmp_path.iterdir()] == []
    commands = (" ".join(process.info["cmdline"] or ()) for process in psutil.process_iter(["cmdline"]))
    assert [command for command in commands if str(tmp_path) in command] == []


def start_demo(*options, **more):
    return spawn(
        "phonedock", "demo", *options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **more
    )


def read_until(demo, pattern):
    return next(match for line in demo.stdout if (match := re.search(pattern, line)))


def direct_bridge(demo):
    url, token = read_until(demo, r"Address: (\S+)")[1], read_until(demo, r"Token: +(\S+)")[1]
    return Bridge("--url", url, env={"AUTOJS6_MCP_TOKEN": token})


def test_the_narrated_run_uses_both_phones_and_needs_no_keyring():
    demo = run("phonedock", "demo", "--headless", check=True)
    told = " ".join(demo.stdout.split())
    for fact in ("allow Claude Desktop", "a JPEG of", "battery 82%", "shows the code", "nothing was sent"):
        assert fact in told
    assert demo.stderr == ""


@pytest.mark.posix("signals")
def test_ctrl_c_in_the_middle_of_a_call_leaves_nothing():
    demo = start_demo("--headless")
    read_until(demo, "The phone asks")
    bridges = psutil.Process(demo.pid).children()
    demo.send_signal(signal.SIGINT)
    assert "Traceback" not in demo.communicate(timeout=20)[0]
    assert demo.returncode == 130
    assert bridges
    assert not any(alive(bridge.pid) for bridge in bridges)


@pytest.mark.namespaces
def test_phones_only_allows_by_itself_with_no_terminal():
    demo = start_demo("--phones-only")
    bridge = direct_bridge(demo).initialize("Some\x1b[2J App")
    read_until(demo, "no terminal")
    assert bridge.call("device_ping").error["code"] == -32002
    assert "\x1b" not in read_until(demo, "allowed Some.*App")[0]
    assert not bridge.call("device_ping").failed
    demo.terminate()
    assert demo.wait(20) == 0


@pytest.mark.namespaces
def test_phones_only_asks_in_a_terminal():
    keyboard, terminal = os.openpty()
    demo = start_demo("--phones-only", stdin=terminal)
    bridge = direct_bridge(demo).initialize("Stranger")
    bridge.call("device_ping")
    os.write(keyboard, b"\n")
    read_until(demo, r"allow Stranger\? \[y/N\] Demo Pixel denied Stranger")
    assert bridge.call("device_ping").error["data"]["reason"] == "denied"
    demo.send_signal(signal.SIGHUP)
    assert demo.wait(20) == 0
    os.close(keyboard)
    os.close(terminal)


def test_try_a_call_waits_for_the_person_and_ends_with_the_demo(tmp_path, monkeypatch):
    from phonedock_bridge.demo.stage import with_hub

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with ThreadPoolExecutor() as window, with_hub() as demo:
        pixel, serverkit = demo.apps.hub.ask(Look()).phones
        installed = [app.name for app in demo.apps.survey([pixel]) if app.installed]
        assert installed == ["Claude Desktop", "Cursor", "Codex"]
        first = window.submit(demo.try_call, pixel)
        wait_until(lambda: demo.autojs6.screen.prompts)
        demo.autojs6.allow()
        assert first.result().image.startswith(b"\xff\xd8")

        with closing(demo.apps.hub.stream(Watch())) as watched:
            snapshots = iter(watched)
            next(snapshots)
            command = window.submit(demo.try_call, serverkit)
            [question] = next(snapshot.questions for snapshot in snapshots if snapshot.questions)
            demo.apps.hub.ask(Answer(question.id, Choice.ALLOW, demo.serverkit.screen.code))
            assert "load average" in command.result().text

        demo.autojs6.revoke_all()
        second = window.submit(demo.try_call, pixel)
        wait_until(lambda: demo.autojs6.screen.prompts)
    assert isinstance(second.exception(), Problem)
