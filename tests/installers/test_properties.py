"""Adding keeps every other byte, and removing gives the file back."""

import json
import re

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from phonedock_installers.clients import CLIENTS
from phonedock_installers.config import Config
from phonedock_installers.entries import entry_for
from phonedock_installers.errors import ConfigError
from tests.installers.generated import is_only_insertions, json_files, toml_files, yaml_files

WORDS = ['C:\\Users\\张 "三"\\📱\\phonedock-bridge.exe', "--phone", "012345678e12"]


def load_jsonc(text):
    text = re.sub(
        r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda found: found[1] or "", text, flags=re.DOTALL
    )
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|,(?=\s*[]}])', lambda found: found[1] or "", text))


KINDS = {
    "claude-desktop": (json_files("mcpServers", comments=False, trailing_commas=False), json.loads),
    "gemini": (json_files("mcpServers", comments=True, trailing_commas=False), load_jsonc),
    "zed": (json_files("context_servers", comments=True, trailing_commas=True), load_jsonc),
    "codex": (toml_files(), tomli.loads),
    "goose": (yaml_files(), lambda text: YAML(typ="safe", pure=True).load(text) or {}),
}


def opened(client, folder, text):
    (folder / "config").write_bytes(text.encode())
    return Config(CLIENTS[client], folder / "config")


@pytest.mark.parametrize("client", KINDS)
@settings(max_examples=100)
@given(data=st.data())
def test_add_then_remove(client, tmp_path, data):
    files, load = KINDS[client]
    original, row = data.draw(files), CLIENTS[client]
    config, entry = opened(client, tmp_path, original), entry_for(row, "pixel", WORDS)
    had_container = config.has_container

    config.put((row.container, "pixel"), entry)
    added = config.content.decode()
    assert is_only_insertions(original, added)
    expected = load(original)
    expected[row.container] = {**(expected.get(row.container) or {}), "pixel": entry}
    assert load(added) == expected
    if "\r\n" in original:
        assert not re.search(r"(?<!\r)\n", added)

    config.put((row.container, "pixel"), entry)
    assert config.content.decode() == added

    config.delete((row.container, "pixel"))
    if not had_container:
        config.delete_empty_container()
    assert config.content.decode() == original


@pytest.mark.parametrize("client", KINDS)
@given(data=st.data())
def test_any_entry_can_be_rewritten_or_removed(client, tmp_path, data):
    files, load = KINDS[client]
    original, row = data.draw(files), CLIENTS[client]
    for server in opened(client, tmp_path, original).servers:
        expected, entry = load(original), entry_for(row, server.name, WORDS, {"env": {"A": "1"}})

        config = opened(client, tmp_path, original)
        config.put(server.keys, entry)
        expected[row.container][server.name] = entry
        assert load(config.content.decode()) == expected

        config.delete(server.keys)
        del expected[row.container][server.name]
        assert {row.container: {}} | {
            key: value or ({} if key == row.container else value)
            for key, value in load(config.content.decode()).items()
        } == expected


@pytest.mark.parametrize("client", KINDS)
@given(data=st.data())
def test_a_damaged_file_is_refused_or_edited_but_never_a_crash(client, tmp_path, data):
    text, row = data.draw(KINDS[client][0]), CLIENTS[client]
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.sampled_from(["", *"\"'{}[],:#/\\\r\0*&?-\ufeff"])) + text[at + 1 :]
    try:
        config = opened(client, tmp_path, damaged)
        config.put((row.container, "pixel"), {"command": "x"})
    except ConfigError as error:
        refused = error
    else:
        assert "pixel" in [server.name for server in config.servers]
        return
    assert str(tmp_path) in refused.cause.format_map(refused.values)
