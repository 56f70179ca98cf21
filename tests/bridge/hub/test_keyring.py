import psutil
import pytest

from phonedock_bridge.api.intents import Diagnose, Forget, Look, Stop
from phonedock_bridge.api.views import PhoneState
from phonedock_bridge.problem import Problem
from tests.rig import Bridge, hub_pid
from tests.rig.hub import ask, save, view

linux = pytest.mark.linux("only D-Bus keyrings can be locked or stopped")


def test_the_token_is_in_the_keyring_and_nowhere_else(keyring, autojs6, home):
    save(autojs6)
    ask(Stop())
    bridge = Bridge("--phone", "Pixel").initialize()
    assert not bridge.call("device_ping").failed
    assert keyring.secrets() == [autojs6.token]
    files = [path for path in home.rglob("*") if path.is_file() and path.name != "hub.lock"]
    assert [path for path in files if autojs6.token.encode() in path.read_bytes()] == []
    for process in map(psutil.Process, (hub_pid(), bridge.process.pid)):
        assert autojs6.token not in f"{process.cmdline()} {process.environ()}"
    assert autojs6.token not in f"{ask(Look())} {bridge.stderr}"


def test_forgetting_a_phone_removes_its_token_and_stops_its_clients(keyring, autojs6, state):
    save(autojs6)
    bridge = Bridge("--phone", "Pixel").initialize()
    ask(Forget("Pixel"))
    assert keyring.secrets() == []
    assert list((state / "tools").iterdir()) == []
    assert "was removed from Phonedock" in bridge.call("device_ping").text
    assert autojs6.ran == []


@linux
def test_the_hub_finds_the_bus_although_the_client_stripped_the_environment(keyring, autojs6):
    save(autojs6)
    ask(Stop())
    stripped = {"DBUS_SESSION_BUS_ADDRESS": None, "XDG_RUNTIME_DIR": None}
    assert not Bridge("--phone", "Pixel", env=stripped).initialize().call("device_ping").failed


@linux
@pytest.mark.parametrize("has_bus", [False, True])
def test_without_a_keyring_nothing_is_saved(request, autojs6, has_bus):
    if has_bus:
        request.getfixturevalue("bus")
    with pytest.raises(Problem, match=r"No keyring is running.*Install GNOME Keyring"):
        save(autojs6)
    assert ask(Look()).phones == ()


@linux
def test_a_locked_keyring_has_its_own_message_and_the_client_carries_on_after_unlocking(keyring, autojs6):
    save(autojs6)
    ask(Stop())
    keyring.lock()
    bridge = Bridge("--phone", "Pixel").initialize()
    assert "device_ping" in bridge.tools()
    assert "is locked" in bridge.call("device_ping").text
    assert (view().state, view().advice.code) == (PhoneState.ATTENTION, "keyring_locked")
    assert [(found.check, bool(found.advice)) for found in ask(Diagnose())] == [
        ("keyring", True),
        ("route", False),
    ]
    keyring.unlock()
    assert not bridge.call("device_ping").failed
    assert view().state is PhoneState.IN_USE


@linux
def test_a_keyring_that_hangs_blocks_no_other_work(keyring, autojs6, serverkit):
    save(autojs6)
    ask(Stop())
    psutil.Process(keyring.process.pid).suspend()  # as when it waits for its password
    bridge = Bridge("--phone", "Pixel").initialize()
    waiting = bridge.start_call("device_ping")
    assert "device_ping" in bridge.tools()
    assert save(serverkit, "Servers").has_token is False
    assert waiting not in bridge.replies
    psutil.Process(keyring.process.pid).resume()
    assert not bridge.reply(waiting).failed


def test_a_token_deleted_from_the_keyring_is_asked_for_again(keyring, autojs6):
    save(autojs6)
    ask(Stop())
    keyring.clear()
    assert "needs a token" in Bridge("--phone", "Pixel").initialize().call("device_ping").text
    assert view().advice.code == "token_missing"
