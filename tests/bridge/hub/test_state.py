import json

import pytest

from phonedock_bridge.api.intents import Look, Pause, Rename, Stop
from phonedock_bridge.api.views import Access
from phonedock_bridge.problem import Problem
from tests.rig import Bridge, run
from tests.rig.hub import ask, save, view

# Every field of format 1. Later releases must open this as it is.
FORMAT_1 = {
    "format": 1,
    "phones": [
        {
            "id": "0123456789ab",
            "name": "小米 14",
            "kind": "autojs6",
            "usb": {"url": "http://127.0.0.1:9637/mcp", "serial": "EXAMPLE0001", "adb": "/opt/adb"},
            "network": {"url": "https://192.168.1.23:9637/mcp", "hardware_address": "02:11:22:33:44:55"},
            "fingerprint": "AB:CD",
            "protocol": "2025-06-18",
            "has_token": True,
            "paused": True,
            "access": {"cursor": "look", "zed": "ask"},
        }
    ],
    "paused": False,
    "ignored": ["usb:EXAMPLE0002"],
    "allowed_paths": ["/srv/backups"],
}


def write_state(state, content):
    state.mkdir(exist_ok=True)
    (state / "phones.json").write_bytes(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_format_1_opens_whole_and_is_written_back_whole(state, encoding):
    write_state(state, json.dumps(FORMAT_1, ensure_ascii=False).encode(encoding))
    assert (view().name, view().access["cursor"]) == ("小米 14", Access.LOOK)
    ask(Pause(True))
    assert json.loads((state / "phones.json").read_bytes()) == FORMAT_1 | {"paused": True}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 2, "phones": {"another": "shape"}}', "newer Phonedock"),
        (b'{"format": 1, "phones": [{"id": "a"', "damaged"),
        (b'{"format": 1, "phones": 3}', "damaged"),
        (b"", "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_reported_and_never_overwritten(state, serverkit, content, cause):
    write_state(state, content)
    assert cause in str(ask(Look()).advice)
    for change in (lambda: ask(Pause(True)), lambda: save(serverkit)):
        with pytest.raises(Problem, match=cause):
            change()
    assert cause in run("phonedock-bridge", "--phone", "Pixel").stderr
    assert (state / "phones.json").read_bytes() == content
    (state / "phones.json").unlink()
    assert save(serverkit).name == "Pixel"


def test_a_damaged_tool_list_stops_nothing(keyring, autojs6, state):
    saved = save(autojs6)
    ask(Stop())
    (state / "tools" / f"{saved.id}.json").write_text("{")
    assert "device_ping" in Bridge("--phone", "Pixel").initialize().tools()


def test_renaming_keeps_the_id_that_configs_hold(keyring, autojs6):
    saved = save(autojs6)
    assert ask(Rename("pixel", "  Work\nphone ")).name == "Work phone"
    assert not Bridge("--phone", saved.id).initialize().call("device_ping").failed
