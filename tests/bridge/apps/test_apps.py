"""The state of each app, and keeping entries working."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from phonedock_bridge import cli
from phonedock_bridge.api.intents import AddPhone, Forget, Rename
from phonedock_bridge.apps import Apps, EntryState, bridge_command
from phonedock_bridge.apps.running import is_program_of
from phonedock_bridge.problem import Problem
from phonedock_installers.clients import CLIENTS
from tests.installers.sample_files import config_path, write_config
from tests.rig.processes import free_port, spawn


@pytest.fixture
def apps():
    return Apps()


def save(apps, name="Pixel"):
    return apps.hub.ask(AddPhone(name=name, url=f"http://127.0.0.1:{free_port()}/mcp", even_if_off=True))


def servers(client="cursor"):
    return json.loads(config_path(client).read_text(encoding="utf-8"))["mcpServers"]


def trouble(apps, client="cursor"):
    return [entry.advice and entry.advice.code for entry in apps.view(client, apps.phones()).entries]


def test_all_clients_before_their_first_run(apps):
    phone = save(apps)

    def states():
        return {view.state_for(phone.id) for view in apps.survey([phone])}

    for client in CLIENTS:
        assert apps.add(client, phone).next_step
    assert states() == {EntryState.ADDED}
    assert apps.phones()[0].access.keys() == CLIENTS.keys()
    for client in CLIENTS:
        apps.remove(client, phone)
    assert states() == {EntryState.NOT_ADDED}


def test_a_vanished_entry_is_noticed_and_comes_back_only_when_asked(apps):
    phone = save(apps)
    apps.add("cursor", phone)
    apps.hub.ask(Rename(phone.id, "Work"))
    path = write_config("cursor", '{"theirs": 1}')
    assert (trouble(apps), path.read_text()) == (["vanished"], '{"theirs": 1}')

    apps.repair("cursor")
    assert (trouble(apps), list(servers())) == ([None], ["pixel"])

    write_config("cursor", "{}")
    apps.remove("cursor", phone)
    assert trouble(apps) == []


def test_repair_keeps_what_the_person_added(apps):
    phone, gone = save(apps), save(apps, "Old")
    for each in (phone, gone):
        apps.add("cursor", each)
    apps.hub.ask(Forget(gone.id))
    entries = servers()
    wanted = entries["pixel"] | {"args": [*entries["pixel"]["args"], "--timeout", "5"], "mine": 1}
    moved = {"old": entries["old"], "renamed": wanted | {"command": "/moved/phonedock-bridge"}}
    write_config("cursor", json.dumps({"mcpServers": moved}))

    assert trouble(apps) == ["phone_forgotten", "program_moved"]
    with pytest.raises(Problem, match="cannot start Phonedock"):
        apps.test_connection("cursor", phone)
    apps.repair("cursor")
    assert servers() == {"renamed": wanted}


def test_a_bom_that_came_later_needs_repair(apps):
    apps.add("claude-desktop", None)
    good = config_path("claude-desktop").read_bytes()
    path = write_config("claude-desktop", b"\xef\xbb\xbf" + good)
    assert trouble(apps, "claude-desktop") == ["bom"]
    apps.repair("claude-desktop")
    assert path.read_bytes() == good


def test_an_entry_is_known_by_its_command_not_its_name(apps):
    theirs = {"serverkit": {"command": "x"}, "direct": {"command": "phonedock-bridge", "args": ["--forward"]}}
    write_config("cursor", json.dumps({"mcpServers": theirs}))
    assert apps.add("cursor", None).edits[0].name == "serverkit-2"
    apps.remove_all("cursor")
    assert servers() == theirs


def test_another_file_is_remembered(apps, home):
    (home / "profile.json").write_text("[]")
    with pytest.raises(Problem, match="not laid out"):
        apps.use_file("vscode", home / "profile.json")
    (home / "profile.json").write_text("{}")
    apps.use_file("vscode", home / "profile.json")
    Apps().add("vscode", None)
    assert ("serverkit" in (home / "profile.json").read_text(), config_path("vscode").exists()) == (
        True,
        False,
    )

    apps.use_file("vscode", None)
    assert apps.view("vscode", []).entries == ()
    apps.remove_all("vscode")
    assert (home / "profile.json").read_text() == "{}"


def test_opencodes_two_files_count_as_one(apps):
    apps.add("opencode", None)
    config_path("opencode").rename(config_path("opencode").with_suffix(".jsonc"))
    plain = write_config("opencode", "{}", "opencode.json")
    assert (apps.add("opencode", None).edits, plain.read_text()) == ((), "{}")


def test_a_pretend_home_and_state_folder(tmp_path, home):
    pretend = Apps(tmp_path / "state", tmp_path / "home", {})
    assert {view.state for view in pretend.survey([])} == {EntryState.NOT_INSTALLED}
    pretend.add("cursor", None)
    entry = json.loads((tmp_path / "home/.cursor/mcp.json").read_text())["mcpServers"]["serverkit"]
    assert entry["args"][-2:] == ["--state", str(pretend.hub.folder)]
    assert list(home.iterdir()) == []


def test_edits_at_the_same_time_all_arrive(apps):
    phones = [save(apps, f"Phone {number}") for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda phone: Apps().add("cursor", phone), phones))
    assert len(servers()) == 6
    write_config("cursor", "{}")
    assert trouble(apps) == ["vanished"] * 6


@pytest.mark.parametrize(
    ("path", "lasts"),
    [
        ("/home/sam/.local/share/uv/tools/phonedock/bin/phonedock-bridge", True),
        ("/home/sam/.local/pipx/venvs/phonedock/bin/phonedock-bridge", True),
        ("/Applications/Phonedock.app/Contents/MacOS/phonedock-bridge", True),
        ("/home/sam/.cache/uv/archive-v0/x1/bin/phonedock-bridge", False),
        ("C:\\Users\\Sam\\AppData\\Local\\uv\\cache\\archive-v0\\x1\\Scripts\\phonedock-bridge.exe", False),
        ("/home/sam/.cache/pipx/0a1b/bin/phonedock-bridge", False),
        *(
            pytest.param(
                f"{folder}/Phonedock.app/Contents/MacOS/phonedock-bridge",
                False,
                marks=pytest.mark.posix("macOS paths"),
            )
            for folder in ("/private/var/folders/x/AppTranslocation/1/d", "/Volumes/Phonedock")
        ),
    ],
)
def test_no_entry_points_at_a_temporary_copy(apps, monkeypatch, path, lasts):
    monkeypatch.setattr(bridge_command.programs, "find", lambda name: path)
    monkeypatch.setattr(bridge_command, "_is_read_only", lambda path: True)
    with nullcontext() if lasts else pytest.raises(Problem, match="would not find"):
        apps.add("cursor", None)
    assert config_path("cursor").exists() == lasts


@pytest.mark.parametrize(
    ("path", "is_desktop"),
    [
        ("/Applications/Claude.app/Contents/MacOS/Claude", True),
        ("C:\\Users\\Sam\\AppData\\Local\\AnthropicClaude\\app-1.2.3\\claude.exe", True),
        ("C:\\Program Files\\WindowsApps\\Claude_1.2_x64__pzs8sxrjxfjjc\\app\\Claude.exe", True),
        ("C:\\Users\\Sam\\.local\\bin\\claude.exe", False),
        ("/opt/homebrew/bin/claude", False),
    ],
)
def test_claude_desktop_is_told_from_claude_code(path, is_desktop):
    assert is_program_of(CLIENTS["claude-desktop"], path) == is_desktop


@pytest.mark.linux("copies a system program")
def test_a_running_claude_desktop_is_noticed(apps, tmp_path, monkeypatch):
    # Other tests, which may run beside this one, must not see a Claude Desktop.
    row = CLIENTS["claude-desktop"]._replace(erasing_program=f"^{tmp_path}/")
    monkeypatch.setitem(CLIENTS, row.id, row)
    assert not apps.is_running(row.id)
    spawn(shutil.copy(shutil.which("sleep"), tmp_path), "60")
    assert cli.main(["install", row.id, "--serverkit"], open_tray=None, open_demo_window=None) == 1
    assert not config_path(row.id).exists()
    assert [note.code for note in apps.add(row.id, None).notes] == ["running"]
