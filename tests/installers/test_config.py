"""Reading a file as its client would, and the look of what is written."""

import pytest

from phonedock_installers.clients import CLIENTS
from phonedock_installers.config import Config
from phonedock_installers.entries import Server, free_name
from phonedock_installers.errors import ConfigError


@pytest.fixture
def opened(tmp_path):
    def open_config(client, content):
        (tmp_path / "config").write_bytes(content.encode() if isinstance(content, str) else content)
        return Config(CLIENTS[client], tmp_path / "config")

    return open_config


@pytest.mark.parametrize(
    ("client", "content", "words", "line"),
    [
        ("claude-desktop", '{\n"a": 1\n"b": 2}', "comma seems to be missing", 3),
        ("claude-desktop", '{\n// note\n"a": 1}', "comment", 2),
        ("claude-desktop", '{\n"a": [1,]\n}', "comma too many", 2),
        ("gemini", '{ // note\n"a": 1, }', "comma too many", 2),
        ("claude-desktop", '{\n"a": {', "ends too early", 2),
        ("claude-desktop", '{\n"a": "C:\\Users"}', "backslash", 2),
        ("claude-desktop", '{"a": "NaN",\n"b": NaN}', "mistake", 2),
        ("claude-desktop", "{}\n{}", "mistake", 2),
        ("zed", "{\n,}", "comma", 2),
        ("zed", "{}\n/* never closed", "comment", 2),
        ("cursor", '{"a": "“fine”",\n“b”: 1}', "does not belong", 2),
        ("cursor", '{"a": 1，"b": 2}', "does not belong", 1),
        ("codex", "```toml\na = 1\n```", "does not belong", 1),
        ("codex", "a = 1\na = 2", "mistake", 2),
        ("goose", "a: 1\nb: [\nc: d: e", "mistake", 3),
        ("cursor", '{\n"a": "笔记"}'.encode("gbk"), "UTF-8", 2),
        ("cursor", "{}".encode("utf-16"), "UTF-8", 1),
        ("cursor", "{}".encode("utf-16-be"), "UTF-8", 1),
    ],
)
def test_a_refusal_gives_the_cause_and_the_line(opened, client, content, words, line):
    with pytest.raises(ConfigError) as refusal:
        opened(client, content)
    assert words in refusal.value.cause
    assert (refusal.value.values["line"], refusal.value.code) == (str(line), "unreadable")


@pytest.mark.parametrize(
    ("client", "content"),
    [
        ("cursor", "null"),
        ("cursor", '{"mcpServers": []}'),
        ("codex", "[[mcp_servers]]"),
        ("goose", "- a"),
        ("cursor", "[" * 100_000),
        ("codex", "a = " + "[" * 5000),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_of_another_shape_is_refused(opened, client, content):
    with pytest.raises(ConfigError, match=r"laid out|nested too deeply"):
        opened(client, content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(100 * 2**20 + 1)
    with pytest.raises(ConfigError, match="larger than"):
        Config(CLIENTS["claude-code"], tmp_path / "huge")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="not an ordinary file"):
        Config(CLIENTS["cursor"], tmp_path)


@pytest.mark.parametrize(
    ("client", "before", "after"),
    [
        ("cursor", "", '{\n  "mcpServers": {\n    "p": {\n      "command": "x"\n    }\n  }\n}\n'),
        (
            "cursor",
            '{\n\t"mcpServers": {}\n}',
            '{\n\t"mcpServers": {\n\t\t"p": {\n\t\t\t"command": "x"\n\t\t}\n\t}\n}',
        ),
        ("cursor", '{"mcpServers":{"a":{}}}', '{"mcpServers":{"a":{}, "p": {"command": "x"}}}'),
        (
            "vscode",
            "// soon",
            '// soon\n{\n  "servers": {\n    "p": {\n      "command": "x"\n    }\n  }\n}\n',
        ),
        ("codex", "\ufeffa = 1\n", '\ufeffa = 1\n\n[mcp_servers.p]\ncommand = "x"\n'),
        ("gemini", '\ufeff{"mcpServers": null}', '{"mcpServers": {"p": {"command": "x"}}}'),
        ("goose", "extensions: ~ # none\na: 1", "extensions: # none\n  p:\n    command: x\na: 1"),
    ],
)
def test_the_entry_follows_the_style_of_the_file(opened, client, before, after):
    config = opened(client, before)
    config.put((CLIENTS[client].container, "p"), {"command": "x"})
    assert config.content.decode() == after


def test_an_edit_that_would_change_another_value_is_refused(opened):
    config = opened("goose", "extensions: &all\n  a: 1\nspare: *all\n")
    with pytest.raises(ConfigError, match="cannot change safely"):
        config.put(("extensions", "p"), {"cmd": "x"})
    assert not config.edited


def test_comments_beside_a_removed_entry_stay_where_they_are(opened):
    config = opened("cursor", '{"mcpServers": {\n  "a": {}, // one\n  "p": {} // two\n}}')
    config.delete(("mcpServers", "p"))
    assert config.content == b'{"mcpServers": {\n  "a": {} // one\n  // two\n}}'


@pytest.mark.parametrize(
    ("wish", "taken", "name"),
    [
        ("Zoë's Pixel_8", [], "zoes-pixel-8"),
        ("小米 14", [], "autojs6"),
        ("Pixel 8", ["Pixel_8", "pixel-8-2"], "pixel-8-3"),
        ("a very long name for a telephone", ["a-very-long-name-for-a-t"], "a-very-long-name-for-a-2"),
        ("Workspace", [], "workspace-2"),
    ],
)
def test_names(wish, taken, name):
    assert free_name([wish, "autojs6"], [Server((key,), {}) for key in taken]) == name


def test_yaml_with_mixed_line_ends_comes_back_as_it_was(opened):
    original = "a: 1\r\nextensions:\r\n  b: {}\nc: 2\r\n"
    config = opened("goose", original)
    config.put(("extensions", "p"), {"cmd": "x"})
    config.delete(("extensions", "p"))
    assert config.content.decode() == original
