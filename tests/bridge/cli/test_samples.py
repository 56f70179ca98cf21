"""The 22 sample files, each through the command line."""

import codecs
import json
import stat

import pytest

from phonedock_installers.clients import CLIENTS
from phonedock_installers.config import Config
from tests.installers.generated import is_only_insertions
from tests.installers.sample_files import SAMPLES, place_sample

posix = pytest.mark.posix("needs modes and links")

# What the output says, and what the file then holds.
SPLICED = {
    "claude-desktop-plain.json": ("Quit Claude Desktop fully", b'    },\n    "pixel": {\n      "command"'),
    "claude-desktop-prefs-only.json": ("Added", b'  },\n  "mcpServers": {\n    "pixel": {\n'),
    "claude-desktop-autojs6-token.json": ("claude-desktop --take-over", b"made-up-token-not-a-secret-0001"),
    "cursor-serverkit-npx.json": ("cursor --take-over", b'\n        "pixel": {\n            "command"'),
    "cursor-duplicate-container.json": ("ignores all but the last", b'weather-mcp"] },\n    "pixel"'),
    "cursor-non-ascii.json": ("Added", b'"pixel"'),
    "vscode-tabs-comments.json": ("Added", b'\n\t\t"pixel": {\n\t\t\t"type": "stdio"'),
    "zed-header-comments.json": ("Added", b'\n  "context_servers": {\n'),
    "gemini-comment-after-last.json": ("Added", b'30000 }, // slow to start\n    "pixel"'),
    "opencode-comments.jsonc": ("opencode.jsonc", b'"type": "local",\n      "command": ['),
    "codex-comments.toml": ("Added", b"\n\n[mcp_servers.pixel]\ncommand = "),
    "codex-inline-container.toml": ("Added", b'["--quiet"] }, pixel = { command = '),
    "goose-comments.yaml": ("Added", b"[--quiet]\n  pixel:\n    name: pixel\n    type: stdio\n    cmd: "),
}
REFUSED = {
    "claude-desktop-utf16le.json": "UTF-8",
    "claude-desktop-missing-comma.json": "comma seems to be missing at or just before line 7",
    "cursor-top-level-array.json": "not laid out as Cursor expects",
}


@pytest.fixture
def install(phonedock, pixel):
    """Installs twice, and checks that the client can read the entry and that the second time did nothing."""

    def twice(client, path):
        first = phonedock("install", client, "--phone", "pixel", "--yes")
        added = path.read_bytes()
        (entry,) = (server for server in Config(CLIENTS[client], path).servers if server.name == "pixel")
        assert entry.keys == (CLIENTS[client].container, "pixel")
        assert entry.words[1:] == ["--phone", pixel.id, "--client", client]
        assert "needed no change" in phonedock("install", client, "--phone", pixel.id).out
        assert path.read_bytes() == added
        return first.out, added

    return twice


def test_there_is_no_sample_without_a_test():
    with open(__file__, encoding="utf-8") as source:
        text = source.read()
    assert [path.name in text for path in SAMPLES.glob("[a-z]*")] == [True] * 22


def test_the_entry_is_spliced_in_and_comes_out_again(phonedock, install, state):
    for name, (said, held) in SPLICED.items():
        client, path, original = place_sample(name)
        out, added = install(client, path)
        assert said in out, name
        assert held in added, name
        assert is_only_insertions(original, added), name
        assert [file.name for file in path.parent.glob(path.stem + "*")] == [path.name]
        assert "made-up-token" not in out + "".join(
            map(str, map(type(path).read_bytes, state.glob("backups/*/*")))
        )
        phonedock("uninstall", client, "--phone", "Pixel")
        assert path.read_bytes() == original, name


def test_a_file_that_cannot_be_read_is_left_alone(phonedock, pixel):
    for name, said in REFUSED.items():
        client, path, original = place_sample(name)
        ran = phonedock("install", client, "--phone", "pixel", "--yes", status=1)
        assert said in ran.err
        assert (ran.out, path.read_bytes()) == ("", original)


def test_a_bom_is_dropped_and_crlf_kept(install):
    client, path, original = place_sample("claude-desktop-bom-crlf.json")
    out, added = install(client, path)
    assert "BOM" in out
    assert is_only_insertions(original.removeprefix(codecs.BOM_UTF8), added)
    assert added.startswith(b"{")
    assert added.count(b"\n") == added.count(b"\r\n")


def test_an_empty_file_and_a_null_container(install):
    client, path, _ = place_sample("claude-desktop-empty.json")
    assert list(json.loads(install(client, path)[1])) == ["mcpServers"]
    client, path, original = place_sample("claude-desktop-null-servers.json")
    before, after = original.split(b"null")
    added = install(client, path)[1]
    assert list(json.loads(added.removeprefix(before).removesuffix(after))) == ["pixel"]


@posix
def test_a_link_stays_a_link(install, home):
    client, path, original = place_sample("cursor-symlinked.json")
    path.symlink_to(path.rename(home / "dotfile.json"))
    install(client, path)
    assert path.is_symlink()
    assert is_only_insertions(original, (home / "dotfile.json").read_bytes())


def test_a_read_only_file_gets_a_snippet_instead(phonedock, pixel):
    client, path, original = place_sample("windsurf-read-only.json")
    path.chmod(0o444)
    ran = phonedock("install", client, "--phone", "pixel", status=1)
    assert "read-only" in ran.err
    assert pixel.id in json.loads(ran.out.partition("\n")[2])["mcpServers"]["pixel"]["args"]
    assert path.read_bytes() == original


@posix
def test_claude_codes_state_stays_private_and_as_it_was_spelled(install, state):
    client, path, original = place_sample("claude-code-state-0600.json")
    path.chmod(0o600)
    assert is_only_insertions(original, install(client, path)[1])
    (backup,) = state.glob("backups/*/*")
    assert backup.read_bytes() == original
    assert {stat.S_IMODE(file.stat().st_mode) for file in (path, backup)} == {0o600}
