import contextlib
import stat
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.kinds.serverkit.local_paths import PathRules, is_plain_on_windows
from phonedock_bridge.problem import Problem


@pytest.fixture
def allows(home, state):
    def allows(path, working="project", allowed=()):
        rules = PathRules(str(home / working), state, [str(home / one) for one in allowed])
        return rules.allows(rules.resolve(path))

    (home / "project").mkdir()
    return allows


def test_the_working_folder_and_the_personal_folders_are_allowed(allows):
    for path in (
        "a.txt",
        "src/../b/c.txt",
        "~/Downloads/a",
        "~/Documents/x/y",
        "~/Desktop/a",
        "../project/a",
    ):
        assert allows(path), path
    for path in (".env", ".git/hooks/pre-commit", "a/.b/c", "../a", "~/.ssh/id", "~/Downloads/.x", "/etc/x"):
        assert not allows(path), path
    assert not allows("~/project2/a")
    assert not allows("~/Downloads/../a")


@pytest.mark.parametrize(
    "working", ["", "..", "/", ".cursor", ".config/app", "AppData/Local/App", "A.app/Contents"]
)
def test_some_working_folders_are_no_projects(allows, working):
    assert not allows("a.txt", working)
    assert allows("~/Downloads/a.txt", working)


@pytest.mark.posix("system folders")
@pytest.mark.parametrize("working", ["/usr/share", "/etc", "/opt/Cursor", "/Applications/X"])
def test_a_program_folder_is_no_project(allows, working):
    assert not allows("a.txt", working)


@pytest.mark.posix("symlinks")
def test_links_are_judged_by_where_they_lead(allows, home, state):
    for name in (".ssh", "disk", ".phonedock"):
        (home / name).mkdir()
    (home / "project/keys").symlink_to(home / ".ssh")
    (home / "project/dangling").symlink_to(home / ".bashrc")
    (home / "project/state").symlink_to(state)
    (home / "Downloads").symlink_to(home / "disk")
    (home / "Desktop").symlink_to(home)
    for path in ("keys/id", "dangling", "keys/../a", "~/Desktop/a"):
        assert not allows(path), path
    assert allows("~/Downloads/a")
    with pytest.raises(Problem, match="own folder"):
        allows("state/hub.key", allowed=[".phonedock"])


def test_a_state_folder_inside_a_project_is_still_refused(home):
    with pytest.raises(Problem, match="own folder"):
        PathRules(str(home / "project"), home / "project/state", ()).resolve("state/phones.json")


def test_an_allowed_folder_opens_no_hidden_folder_inside_it(allows):
    assert allows(".env", allowed=["project"])
    assert not allows(".git/config", allowed=["project"])
    assert not allows("~/.ssh/id", allowed=[""])
    assert allows("~/.ssh/id", allowed=[".ssh"])
    assert not allows("~/.ssh/id2", allowed=[".ssh/id"])


@pytest.mark.linux("XDG's folder names")
def test_translated_folder_names_count(allows, home):
    (home / ".config").mkdir(exist_ok=True)
    (home / ".config/user-dirs.dirs").write_text('XDG_DOWNLOAD_DIR="$HOME/下载"\n', encoding="utf-8")
    assert allows("~/下载/a")


@pytest.mark.parametrize(
    "marks", [{"st_file_attributes": stat.FILE_ATTRIBUTE_HIDDEN}, {"st_flags": stat.UF_HIDDEN}], ids=str
)
def test_a_folder_that_the_system_marks_as_hidden_is_hidden(allows, home, monkeypatch, marks):
    (marked := home / "project/private").mkdir()
    assert allows("private/a")
    if sys.platform == "win32":
        subprocess.run(["attrib", "+h", marked], check=True)
    else:
        real = Path.lstat
        monkeypatch.setattr(
            Path, "lstat", lambda path: SimpleNamespace(**marks) if path == marked else real(path)
        )
    assert not allows("private/a")


def test_windows_devices_streams_and_trimmed_names_are_odd():
    for odd in (
        r"C:\a\b.txt:secret",
        r"C:\a\NUL",
        r"C:\a\con.txt",
        r"C:\a\git.\x",
        r"\\.\pipe\x",
        r"\\?\C:\a",
    ):
        assert not is_plain_on_windows(PureWindowsPath(odd)), odd
    for plain in (r"C:\Users\王\My Files\a.b.txt", r"C:\a\..\b", r"\\nas\share\a"):
        assert is_plain_on_windows(PureWindowsPath(plain)), plain


@given(st.lists(st.sampled_from(["..", ".", "a", ".a", "project", "~", "Downloads", ""]), max_size=6))
def test_whatever_is_allowed_is_a_visible_file_in_an_allowed_folder(home, state, parts):
    rules = PathRules(str(home / "project"), state, ())
    with contextlib.suppress(Problem):
        if rules.allows(path := rules.resolve("/".join(parts))):
            top, *rest = path.relative_to(home).parts
            assert top in ("project", "Downloads")
            assert rest
            assert not any(part.startswith(".") for part in rest)
