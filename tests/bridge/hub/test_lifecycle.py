import asyncio
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import Look, Stop, Watch
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import Server
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.paths import state_folder
from tests.rig import Bridge, alive, hub_pid, run, spawn, wait_until
from tests.rig.hub import ask, save


@pytest.fixture
def pixel(keyring, phones):
    phone = phones.autojs6(rate_limits=False)
    save(phone)
    return phone


def hubs(state):
    def is_hub(process):
        arguments = process.info["cmdline"] or []
        return "--hub" in arguments and str(state) in arguments and alive(process.pid)

    found = [process for process in psutil.process_iter(["cmdline", "ppid"]) if is_hub(process)]
    # On Windows a launcher stays as the parent of each Python program.
    return [process.pid for process in found if process.pid not in {other.info["ppid"] for other in found}]


def kill_hub():
    pid = hub_pid()
    psutil.Process(pid).kill()
    wait_until(lambda: not alive(pid))


def start_hub_of_version(version):
    program = f"import phonedock_bridge as p; p.__version__ = {version!r}\n"
    program += "from phonedock_bridge.main import main; main()"
    spawn(sys.executable, "-c", program, "--hub")
    wait_until(HubClient().is_running)
    return hub_pid()


def test_twenty_bridges_started_at_once_share_one_hub(pixel, state):
    ask(Stop())
    bridges = [Bridge("--phone", "Pixel") for _ in range(20)]
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda n: bridges[n].initialize(f"app {n}"), range(20)))
    assert [bridge.call("echo", text=str(n)).text for n, bridge in enumerate(bridges)] == [
        *map(str, range(20))
    ]
    assert len(ask(Look()).phones[0].apps) == 20
    wait_until(lambda: hubs(state) == [hub_pid()], "the losers of the lock to leave")


def test_a_killed_hub_fails_the_open_call_and_the_next_works_on_the_same_pipe(pixel):
    bridge = Bridge("--phone", "Pixel").initialize("patient app")
    slow = bridge.start_call("echo", {"seconds": 60}, request_id="slow ✓")
    wait_until(lambda: pixel.ran)
    kill_hub()
    assert "may have run" in bridge.reply(slow).error["message"]
    assert bridge.call("echo", text="again").text == "again"
    assert [name for name, _ in pixel.ran] == ["echo", "echo"]
    assert pixel.seen("initialize")[-1].json["params"]["clientInfo"]["name"] == "patient app"
    assert bridge.close() == 0
    assert [len(replies) for replies in bridge.replies.values()] == [1, 1, 1]


def test_a_killed_hub_answers_each_request_of_a_batch(pixel):
    bridge = Bridge("--phone", "Pixel").initialize(protocol="2025-03-26")
    params = {"name": "echo", "arguments": {"seconds": 60}}
    calls = [{"jsonrpc": "2.0", "id": name, "method": "tools/call", "params": params} for name in "ab"]
    bridge.send([*calls, {"jsonrpc": "2.0", "method": "notifications/roots/list_changed"}])
    wait_until(lambda: len(pixel.ran) == 2)
    kill_hub()
    assert bridge.reply("a").failed
    assert bridge.reply("b").failed
    assert bridge.lines[-1].startswith(b"[")


def test_a_leaving_hub_finishes_its_call_and_the_next_hub_takes_the_rest_unseen(pixel):
    bridge = Bridge("--phone", "Pixel").initialize()
    first_hub = hub_pid()
    slow = bridge.start_call("echo", {"text": "slow", "seconds": 1.5})
    wait_until(lambda: pixel.ran)
    stopping = spawn("phonedock", "stop")
    wait_until(lambda: not HubClient().is_running() or hub_pid() != first_hub)
    assert bridge.call("echo", text="late").text == "late"
    assert bridge.reply(slow).text == "slow"
    assert [arguments["text"] for _, arguments in pixel.ran] == ["slow", "late"]
    assert stopping.wait(20) == 0
    assert hub_pid() not in (None, first_hub)


def test_a_call_can_be_cancelled_while_the_hub_is_leaving(pixel):
    bridge = Bridge("--phone", "Pixel").initialize()
    slow = bridge.start_call("echo", {"seconds": 60})
    wait_until(lambda: pixel.ran)
    stopping = spawn("phonedock", "stop")
    wait_until(lambda: not HubClient().is_running())
    bridge.cancel(slow)
    assert stopping.wait(20) == 0
    assert bridge.close() == 0
    assert slow not in bridge.replies
    assert pixel.seen("notifications/cancelled")


def test_a_newer_version_replaces_an_older_hub():
    old = start_hub_of_version("0.0.9")
    ask(Look())
    wait_until(lambda: not alive(old))
    assert hub_pid()


def test_an_older_version_uses_a_newer_hub():
    new = start_hub_of_version("999.0.0")
    ask(Look())
    assert hub_pid() == new


@pytest.mark.parametrize("name", ["张伟 Müller", "long " * 24 + "home"])
def test_an_unusual_home_works_and_so_does_its_stale_socket(home, name):
    folder = home / name / ".phonedock"
    for _ in range(2):
        assert HubClient(folder).ask(Look()).phones == ()
        pid = hub_pid(folder)
        psutil.Process(pid).kill()
        wait_until(lambda pid=pid: not alive(pid))
    HubClient(folder).ask(Look())
    HubClient(folder).ask(Stop())


def test_the_hub_keeps_nothing_of_its_starter(pixel, home):
    ask(Stop())
    project = home / "project"
    project.mkdir()
    (project / "asyncio.py").write_text("raise SystemExit('imported from the working folder')")
    bridge = Bridge("--phone", "Pixel", cwd=project, env={"OPENAI_API_KEY": "sk-private"}).initialize()
    hub = psutil.Process(hub_pid())
    assert "sk-private" not in hub.environ().values()
    assert hub.cwd() != str(project)
    assert bridge.close() == 0  # which also shows that the hub holds none of its pipes
    assert alive(hub.pid)


@pytest.mark.posix("sessions and signals are POSIX")
def test_ending_the_clients_whole_process_group_leaves_the_hub(pixel):
    ask(Stop())
    bridge = Bridge("--phone", "Pixel", start_new_session=True).initialize()
    hub = hub_pid()
    assert not psutil.Process(bridge.process.pid).children()
    os.killpg(bridge.process.pid, signal.SIGKILL)
    wait_until(lambda: not ask(Look()).phones[0].apps)
    assert hub_pid() == hub


def test_the_hub_stays_while_it_has_a_user_and_then_leaves():
    server = Server(Hub(state_folder(), MemoryVault(), is_demo=True), idle_seconds=1)
    running = threading.Thread(target=asyncio.run, args=[server.run()], daemon=True)
    running.start()
    server.listening.wait()
    watching = HubClient().stream(Watch())
    running.join(1.5)
    assert running.is_alive()
    watching.close()
    running.join(20)
    assert not running.is_alive()


def test_stop_starts_no_hub(state):
    run("phonedock", "stop", check=True)
    assert not (state / "hub.lock").exists()


def test_an_unknown_phone_is_refused_with_a_next_step():
    refused = run("phonedock-bridge", "--phone", "Nokia")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "no saved phone called Nokia" in refused.stderr
    assert "phonedock list" in refused.stderr


def test_the_relay_imports_only_the_standard_library(pixel):
    imported = run(
        "phonedock-bridge", "--phone", "Pixel", env={"PYTHONPROFILEIMPORTTIME": 1}, check=True
    ).stderr
    names = [line.rpartition("|")[2].strip().partition(".")[0] for line in imported.splitlines()]
    assert "phonedock_bridge" in names
    after_start = set(names[names.index("site") + 1 :])
    assert after_start - set(sys.stdlib_module_names) == {"phonedock_bridge"}
