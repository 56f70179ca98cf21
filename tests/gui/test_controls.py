import json

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTreeView

from phonedock_bridge import updates
from phonedock_bridge.api.intents import Look, SetAccess, Stop
from phonedock_bridge.api.views import Access
from phonedock_bridge.paths import TRAY_QUIT_MARK
from phonedock_gui import autostart, words
from tests.rig import Bridge, hub_pid
from tests.rig.hub import ask, save, view


def entries(config):
    return json.loads(config.read_bytes()).get("mcpServers", {})


def as_claude():
    return Bridge("--phone", "Pixel", "--client", "claude-desktop").initialize()


@pytest.fixture
def person(keyring, autojs6, claude, open_window):
    """In front of the page of a saved phone."""
    save(autojs6)
    return open_window()


def test_add_test_and_undo(person, claude):
    person.click("Add to Claude Desktop")
    person.wait_for_text("Quit Claude Desktop fully")
    assert list(entries(claude)) == ["pixel"]
    person.click("Undo")
    person.click("Add to Claude Desktop")
    person.wait_for_text("Added to Claude Desktop")
    person.choose("More for Claude Desktop", "Test connection")
    person.wait_for_text(f"It works: {view().tool_count} tools.")
    person.choose("More for Claude Desktop", "Remove from Claude Desktop")
    person.wait_for_text("Removed from Claude Desktop")
    assert not entries(claude)


def test_a_vanished_entry_is_repaired_only_on_a_click(person, claude):
    person.click("Add to Claude Desktop")
    person.wait_for_text("Added to Claude Desktop")
    claude.write_bytes(b"{}")
    person.model.survey()
    person.button("Remove")
    assert "Added to Claude Desktop." not in person.texts()
    person.click("Troubleshoot")
    person.wait_for_text("One thing needs attention")
    assert not entries(claude)
    person.click("Repair")
    person.click("Close")
    person.wait_for_text("Everything works")
    assert list(entries(claude)) == ["pixel"]
    person.click("Copy report")
    assert "ok     launch Claude Desktop" in person.wait(QApplication.clipboard().text)


def test_pause_and_look_only_stop_a_call_and_activity_shows_it(person, autojs6):
    person.click("Add to Claude Desktop")
    bridge = as_claude()
    person.click("Pause")
    person.wait(lambda: words.overall(person.model).mood == "paused")
    assert "paused" in bridge.call("echo").text
    person.click("Resume")
    person.choose("Full access", "Full access")
    assert person.menu_items(person.button("Full access"))[0].isChecked()
    person.choose("Full access", "Look only")
    person.button("Look only")
    person.wait(lambda: words.overall(person.model).mood == "in-use")
    assert "may only look" in bridge.call("echo").text
    assert not autojs6.ran
    assert not bridge.call("device_ping").failed

    person.click("Activity")
    calls = person.wait(lambda: person.visible(QTreeView))[0].model()

    def lines():
        return [[calls.index(row, part).data() for part in (1, 2, 5)] for row in range(calls.rowCount())]

    blocked = ["Claude Desktop", "echo", "Blocked"]
    person.wait(lambda: lines() == [["Claude Desktop", "device_ping", "Done"], blocked, blocked])


def test_choices_reach_the_hub_in_the_order_they_were_made(person):
    ask(Stop())  # so that they all wait for the next one
    choices, taken = [*[Access.FULL, Access.ASK] * 10, Access.LOOK], []
    for access in choices:
        person.model.send(SetAccess("Pixel", "cursor", access), lambda _, access=access: taken.append(access))
    person.wait(lambda: len(taken) == len(choices))
    assert view().access == {"cursor": Access.LOOK}


def test_a_question_shows_the_command_and_each_answer_counts_once(person, autojs6):
    ask(SetAccess("Pixel", "claude-desktop", Access.ASK))
    bridge = as_claude()
    for answer, text in (("Deny", "<b>first</b>"), ("Allow", "second")):
        call = bridge.start_call("echo", {"text": text})
        person.wait(
            lambda text=text: any(text in box.toPlainText() for box in person.visible(QPlainTextEdit))
        )
        assert words.overall(person.model).mood == "attention"
        person.click(answer)
        person.wait(lambda: not person.visible(QPlainTextEdit))
        assert bridge.reply(call).failed == (answer == "Deny")
    assert autojs6.ran == [("echo", {"text": "second"})]


def test_the_code_of_a_serverkit_phone_is_typed_into_the_window(serverkit, open_window):
    save(serverkit)
    person, bridge = open_window(), as_claude()
    call = bridge.start_call("list_servers")
    person.type("Code", person.wait(lambda: serverkit.screen.code))
    person.press(Qt.Key.Key_Return)
    assert "staging" in bridge.reply(call).text


def test_rename_and_forget(person, claude, keyring):
    person.click("Add to Claude Desktop")
    person.wait_for_text("Added to Claude Desktop")
    person.choose("More for Pixel", "Rename…")
    person.type("Rename this phone", " ")
    person.click("Rename")
    person.wait_for_text("1 to 80 characters")
    person.type("Rename this phone", "R&D")
    person.click("Rename")
    person.choose("More for R&D", "Forget…")
    person.press(Qt.Key.Key_Return)  # the harmless answer
    assert view().name == "R&D"
    person.choose("More for R&D", "Forget…")
    person.click("Forget")
    person.button("Find my phone")
    person.wait(lambda: not entries(claude))
    assert not keyring.secrets()


def test_the_window_carries_on_when_the_hub_dies(person):
    dead = hub_pid()
    psutil.Process(dead).kill()
    person.wait(lambda: hub_pid() not in (None, dead))
    person.click("Pause all")
    person.wait_for_text("All phones are paused")


def test_pause_all_and_quit(person, state, monkeypatch):
    exits = []
    monkeypatch.setattr(QApplication, "exit", lambda: exits.append(True))
    person.model.quit_wanted.emit()
    person.wait_for_text("AI apps stay connected")
    person.click("Pause all and quit")
    person.wait(lambda: exits)
    assert ask(Look()).paused
    assert (state / TRAY_QUIT_MARK).exists()


def test_a_damaged_state_file_is_shown(state, open_window, claude):
    state.mkdir(exist_ok=True)
    (state / "phones.json").write_bytes(b"{")
    open_window(surveyed=False).wait_for_text("is damaged")


def test_settings(open_window, monkeypatch):
    asked = []
    monkeypatch.setattr(updates, "check", lambda: asked.append(1) or updates.Update("1.0", "v1.1", "pipx x"))
    person = open_window()
    person.click("Settings")
    for wanted in (True, False):
        person.wait(person.switches)[0].click()
        person.wait(lambda wanted=wanted: autostart.is_enabled() == wanted)
        person.wait(lambda wanted=wanted: person.switches()[0].isChecked() == wanted)
    assert not asked
    person.click("Check for updates")
    person.wait_for_text("Version 1.1 is out")
    person.click("Copy command")
    assert QApplication.clipboard().text() == "pipx x"


@pytest.mark.linux("only this keyring can be locked")
def test_a_locked_keyring_is_shown_and_clears_once_it_is_open(keyring, autojs6, open_window):
    save(autojs6)
    ask(Stop())
    keyring.lock()
    person = open_window()
    assert as_claude().call("device_ping").failed
    person.wait_for_text("is locked")
    person.click("Troubleshoot")
    person.button("Check again")
    assert len([text for text in person.texts() if "is locked" in text]) == 1
    keyring.unlock()
    person.click("Unlock")
    person.wait(lambda: words.overall(person.model).mood == "in-use")
