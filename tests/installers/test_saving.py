"""What happens on disk: backups, locks, other writers and failures."""

import errno
import json
import os
import stat
import sys
import threading
from pathlib import Path

import pytest

from phonedock_installers import atomic, saving
from phonedock_installers.clients import CLIENTS
from phonedock_installers.errors import ConfigError
from tests.rig.processes import run

ORIGINAL = '{"mcpServers": {}}'
posix = pytest.mark.posix("needs modes and signals")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/config.json").write_text(ORIGINAL)
    return tmp_path / "app/config.json"


def add(path, name="p", meanwhile=lambda: None):
    def edit(config):
        meanwhile()
        config.put(("mcpServers", name), {"command": "x"})

    saving.edit_file(CLIENTS["claude-code"], path, edit, backups=path.parent.parent / "backups")


def backups(path):
    return sorted(path.parent.parent.glob("backups/claude-code/*"))


@posix
def test_the_mode_stays_and_the_last_backups_are_private(path):
    path.chmod(0o664)
    for number in range(7):
        add(path, f"p{number}")
    assert stat.S_IMODE(path.stat().st_mode) == 0o664
    assert [len(json.loads(copy.read_text())["mcpServers"]) for copy in backups(path)] == [2, 3, 4, 5, 6]
    assert {stat.S_IMODE(copy.stat().st_mode) for copy in backups(path)} == {0o600}


def test_a_second_add_does_not_write(path):
    add(path)
    before = path.stat()
    add(path)
    assert (path.stat().st_ino, path.stat().st_mtime_ns, len(backups(path))) == (
        before.st_ino,
        before.st_mtime_ns,
        1,
    )


def test_a_change_made_since_we_read_is_kept(path):
    writes = iter(['{"theirs": 1, "mcpServers": {}}'])
    add(path, meanwhile=lambda: [path.write_text(text) for text in writes])
    assert json.loads(path.read_text()) == {"theirs": 1, "mcpServers": {"p": {"command": "x"}}}


def test_a_file_that_never_holds_still_is_left_to_its_app(path):
    with pytest.raises(ConfigError, match="busy"):
        add(path, meanwhile=lambda: path.write_text(path.read_text() + " "))
    assert path.read_text().strip() == ORIGINAL


def test_claude_codes_lock_is_waited_for_and_held(path):
    lock = path.with_name("config.json.lock")
    lock.mkdir()
    threading.Timer(0.1, lambda: (path.write_text('{"theirs": 1}'), lock.rmdir())).start()
    held = []
    add(path, meanwhile=lambda: held.append(lock.exists()))
    assert held == [True]
    assert list(json.loads(path.read_text())) == ["theirs", "mcpServers"]
    assert not lock.exists()


def test_a_held_lock_refuses_and_an_abandoned_one_does_not(path, monkeypatch):
    monkeypatch.setattr(saving, "LOCK_PATIENCE_SECONDS", 0.1)
    lock = path.with_name("config.json.lock")
    lock.mkdir()
    with pytest.raises(ConfigError, match="busy"):
        add(path)
    assert (path.read_text(), lock.exists()) == (ORIGINAL, True)
    os.utime(lock, (1e9, 1e9))
    add(path)
    assert "command" in path.read_text()


@pytest.mark.parametrize("failing_write", [0, 1], ids=["backup", "config"])
def test_a_full_disk_leaves_the_old_file(path, monkeypatch, failing_write):
    writes = iter(range(9))

    def sync(descriptor):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(ConfigError) as refusal:
        add(path)
    assert refusal.value.values["reason"] == "No space left on device"
    assert (path.read_text(), os.listdir(path.parent)) == (ORIGINAL, ["config.json"])


def test_a_killed_writer_leaves_the_old_file_and_its_draft_is_cleared(path):
    script = "import os, sys, pathlib; from phonedock_installers.atomic import write_atomically as write\n"
    script += "write(pathlib.Path(sys.argv[1]), b'new', last_check=lambda: os._exit(9))"
    assert run(sys.executable, "-c", script, path).returncode == 9
    assert (path.read_text(), len(os.listdir(path.parent))) == (ORIGINAL, 2)
    add(path)
    assert os.listdir(path.parent) == ["config.json"]


def test_a_file_that_windows_holds_open_is_tried_again(path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def held_open(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(atomic, "RETRY_PAUSES", (0, 0))
    monkeypatch.setattr(Path, "replace", held_open)
    atomic.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


@posix
def test_a_link_to_a_file_that_is_not_there_yet_stays_a_link(path, tmp_path):
    path.unlink()
    path.symlink_to(tmp_path / "dotfiles/mcp.json")
    add(path)
    assert path.is_symlink()
    assert "command" in (tmp_path / "dotfiles/mcp.json").read_text()


def test_a_hard_linked_file_is_not_parted_from_its_other_name(path, tmp_path):
    os.link(path, tmp_path / "dotfile.json")
    with pytest.raises(ConfigError, match="hard link"):
        add(path)
    assert (path.read_text(), path.samefile(tmp_path / "dotfile.json")) == (ORIGINAL, True)
