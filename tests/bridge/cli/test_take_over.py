"""Moving from the Node programs and from the phone's own snippets."""

import json

import pytest
import tomli

from tests.installers.sample_files import place_sample, write_config
from tests.rig.client import Bridge
from tests.rig.other_servers import DroidMcp
from tests.rig.processes import free_port

TOKEN = "made-up-token-not-a-secret-0001"


def saved(phonedock):
    return json.loads(phonedock("list", "--json").out)


def files_with(secret, home):
    files = (path for path in home.rglob("*") if path.is_file() and "keyrings" not in path.parts)
    return [path for path in files if secret.encode() in path.read_bytes()]


def node_bridge(url, token):
    entry = {
        "command": "npx",
        "args": ["autojs6-mcp-bridge", "--url", url],
        "env": {"AUTOJS6_MCP_TOKEN": token},
    }
    return json.dumps({"mcpServers": {"old": entry}})


def test_with_the_phone_off(phonedock, keyring, adb, home):
    client, path, original = place_sample("claude-desktop-autojs6-token.json")

    preview = phonedock("install", client, "--take-over", "--dry-run").out
    assert '"AUTOJS6_MCP_TOKEN": "(token removed)"' in preview
    assert (path.read_bytes(), saved(phonedock)) == (original, [])

    out = phonedock("install", client, "--take-over", "--yes").out
    (phone,) = saved(phonedock)
    assert (phone["serial"], phone["kind"], phone["access"]) == ("EXAMPLE0001", "autojs6", {client: "full"})
    servers = json.loads(path.read_text())["mcpServers"]
    assert list(servers["autojs6"]) == ["command", "args"]
    assert servers["autojs6"]["args"] == ["--phone", phone["id"], "--client", client]
    assert path.read_bytes().endswith(original[original.index(b'    },\n    "notes"') :])
    assert "could not be checked yet" in out
    assert TOKEN in keyring.secrets()
    assert (files_with(TOKEN, home), TOKEN in out + preview) == ([], False)
    assert "nothing left" in phonedock("install", client, "--take-over").out


def test_one_phone_in_three_clients_is_saved_once_and_works(phonedock, keyring, autojs6, home):
    write_config("cursor", node_bridge(autojs6.url, autojs6.token))
    http = {"type": "http", "url": autojs6.url, "headers": {"Authorization": f"Bearer {autojs6.token}"}}
    code = write_config("claude-code", json.dumps({"projects": {"/shop": {"mcpServers": {"x": http}}}}))
    codex = write_config(
        "codex",
        f'[mcp_servers.mine] # my phone\nurl = "{autojs6.url}"\nbearer_token_env_var = "AUTOJS6_MCP_TOKEN"\n'
        "# slow\ntool_timeout_sec = 90\n\n[tui]\n",
    )
    for client in ("cursor", "claude-code", "codex"):
        phonedock("install", client, "--take-over")

    assert len(saved(phonedock)) == 1
    assert files_with(autojs6.token, home) == []
    assert codex.read_text().startswith("[mcp_servers.mine] # my phone\n# slow\ntool_timeout_sec = 90\n")
    for entry in (
        tomli.loads(codex.read_text())["mcp_servers"]["mine"],
        json.loads(code.read_text())["projects"]["/shop"]["mcpServers"]["x"],
    ):
        assert (
            Bridge(*entry["args"], program=entry["command"]).initialize().call("echo", text="hi").text == "hi"
        )


@pytest.mark.parametrize("written", ["${NOT_SET}", "YOUR_TOKEN_HERE"])
def test_a_missing_token_is_asked_for(phonedock, keyring, autojs6, written):
    original = node_bridge(autojs6.url, written)
    path = write_config("cursor", original)
    for pasted in ("", "w" * 43):
        phonedock("install", "cursor", "--take-over", stdin=pasted, status=1)
        assert (path.read_text(), saved(phonedock)) == (original, [])
    phonedock("install", "cursor", "--take-over", stdin=autojs6.token + "\n")
    assert keyring.secrets() == [autojs6.token]


def test_a_stored_token_is_not_replaced_unchecked(phonedock, keyring):
    url = f"http://127.0.0.1:{free_port()}/mcp"
    respelled = url.replace("127.0.0.1", "localhost") + "/"
    for client, address, token in (("cursor", url, "a" * 43), ("cline", respelled, "b" * 43)):
        write_config(client, node_bridge(address, token))
        phonedock("install", client, "--take-over")
    assert keyring.secrets() == ["a" * 43]


@pytest.mark.linux("only Linux can be without a keyring")
def test_the_entry_keeps_its_token_until_the_keyring_has_it(phonedock):
    original = node_bridge(f"http://127.0.0.1:{free_port()}/mcp", "a" * 43)
    path = write_config("cursor", original)
    assert "keyring" in phonedock("install", "cursor", "--take-over", status=1).err
    assert path.read_text() == original


def test_a_token_that_stays_in_a_comment_is_pointed_out(phonedock, keyring):
    entry = node_bridge(f"http://127.0.0.1:{free_port()}/mcp", TOKEN)
    for comment, pointed_out in (("// mine\n", False), (f"// {TOKEN}\n", True)):
        write_config("cursor", comment + entry)
        assert ("still written" in phonedock("install", "cursor", "--take-over").out) is pointed_out


def test_serverkit(phonedock):
    client, path, _ = place_sample("cursor-serverkit-npx.json")
    phonedock("install", client, "--take-over")
    servers = json.loads(path.read_text())["mcpServers"]
    assert list(servers) == ["serverkit", "docs"]
    assert servers["serverkit"]["args"] == ["--serverkit", "--client", "cursor"]
    assert "needed no change" in phonedock("install", client, "--serverkit").out


def test_only_a_lookalike_that_answers_as_a_phone_is_taken_over(phonedock, keyring, autojs6):
    def snippet(url, token):
        return {"url": url, "headers": {"Authorization": f"Bearer {token}"}}

    with DroidMcp() as other:
        strangers = {
            "notes": snippet(other.url, "n" * 43),
            "off": snippet(f"http://127.0.0.1:{free_port()}/mcp", "o" * 43),
        }
        servers = {**strangers, "mine": snippet(autojs6.url, autojs6.token)}
        path = write_config("cursor", json.dumps({"mcpServers": servers}))
        assert "take over" not in phonedock("clients").out
        assert "“notes” does not answer" in phonedock("install", "cursor", "--take-over").err
    after = json.loads(path.read_text())["mcpServers"]
    assert (after.pop("mine")["args"][0], after) == ("--phone", strangers)
    assert keyring.secrets() == [autojs6.token]

    write_config("zed", json.dumps({"context_servers": servers}))
    assert [line for line in phonedock("clients").out.splitlines() if "take over" in line] == [
        "Zed has an old phone entry, “mine”, that Phonedock can take over. "
        "Run: phonedock install zed --take-over"
    ]


def wrapped(script):
    entry = {"command": "sh", "args": ["-c", script], "env": {"AUTOJS6_MCP_TOKEN": TOKEN}}
    return json.dumps({"mcpServers": {"old": entry}})


@pytest.mark.namespaces
def test_an_adb_forward_in_a_wrapper_becomes_the_usb_route(phonedock, keyring, adb, autojs6):
    serial = adb.plug(ports={9637: autojs6.port}).serial
    script = (
        f"adb -s {serial} forward tcp:1234 tcp:9637 && npx autojs6-mcp-bridge --url http://localhost:1234/mcp"
    )
    write_config("cursor", wrapped(script).replace(TOKEN, autojs6.token))
    phonedock("install", "cursor", "--take-over")
    assert [(phone["serial"], phone["route"]) for phone in saved(phonedock)] == [(serial, "usb")]


def test_an_entry_that_would_no_longer_do_the_same_is_left(phonedock):
    for script, cause in (
        ("start-vpn && npx autojs6-mcp-bridge", "start-vpn"),
        (". ~/.phone && npx autojs6-mcp-bridge --serial $MY_PHONE", "$MY_PHONE"),
    ):
        path = write_config("cursor", wrapped(script))
        for options in ([], ["--dry-run"]):
            assert cause in phonedock("install", "cursor", "--take-over", *options, status=1).err
        assert (path.read_text(), saved(phonedock)) == (wrapped(script), [])
