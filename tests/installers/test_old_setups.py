"""Telling the old programs' entries from everyone else's."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_installers.clients import CLIENTS
from phonedock_installers.entries import Server
from phonedock_installers.old_setups import old_setup, own_keys, without_tokens

TOKEN = "-" + "made_up-" * 5 + "00"
ENV = {"AUTOJS6_MCP_TOKEN": TOKEN}
URL = "http://192.168.1.23:9637/mcp"
BRIDGE = ("autojs6-mcp-bridge", "--serial", "A1")
LINE = " ".join(BRIDGE)
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def server(entry):
    return Server(("mcpServers", "mine"), entry)


def command(program, *args, **more):
    return {"command": program, "args": list(args), **more}


@pytest.mark.parametrize(
    "entry",
    [
        command("npx", "-y", "autojs6-mcp-bridge@0.1.1", "--serial", "A1", env=ENV),
        command("C:\\Program Files\\nodejs\\npx.cmd", "autojs6-mcp-bridge", "--serial", "A1", env=ENV),
        command("cmd", "/c", "npx", "-y", "autojs6-mcp-bridge", "--serial", "A1", env=ENV),
        command("node", "C:\\My Tools\\AutoJs6-MCP-Bridge\\dist\\cli.js", "--serial", "A1", env=ENV),
        command("npx", "-p", "autojs6-mcp-bridge", "--", "autojs6-mcp-bridge", "--serial", "A1", env=ENV),
        command("npx", "--registry", "http://localhost", "autojs6-mcp-bridge", "--serial", "A1", env=ENV),
        command("npx", "github:SuperMonster003/AutoJs6-MCP-Bridge#main", "--serial", "A1", env=ENV),
        command("pnpm", "dlx", "autojs6-mcp-bridge", "--serial", "A1", envs=ENV),
        command("/opt/my bin/autojs6-mcp-bridge", "--serial", "A1", "--token", TOKEN),
        command("env", f"AUTOJS6_MCP_TOKEN={TOKEN}", "autojs6-mcp-bridge", "--serial", "A1"),
        command(
            "bash",
            "-lc",
            f". ~/.nvm/nvm.sh && AUTOJS6_MCP_TOKEN='{TOKEN}' npx autojs6-mcp-bridge --serial A1",
        ),
        command("cmd.exe", "/c", f'set "AUTOJS6_MCP_TOKEN={TOKEN}"&& autojs6-mcp-bridge.cmd --serial A1'),
        command(
            "pwsh", "-Command", f"$env:AUTOJS6_MCP_TOKEN = '{TOKEN}'; npx autojs6-mcp-bridge --serial A1"
        ),
        command("autojs6-mcp-bridge", "--serial", "A1", "--token=${MINE}", env={"MINE": TOKEN}),
        command("npx -y autojs6-mcp-bridge --serial A1", env=ENV),
        command("cmd", "/d", "/s", "/c", "npx -y autojs6-mcp-bridge", "--serial", "A1", env=ENV),
        command("cmd", "/c", "C:\\Program Files (x86)\\nodejs\\npx.cmd", *BRIDGE, env=ENV),
        command("cmd", "/c", "set", f"AUTOJS6_MCP_TOKEN={TOKEN}", "&&", "npx", *BRIDGE),
        command("cmd", "/c", f'chcp 65001 >nul && "C:\\My Node\\npx.cmd" {LINE} 2>"C:\\a b.log"', env=ENV),
        command("powershell.exe", "-ExecutionPolicy", "Bypass", "-Command", f"& npx {LINE}", env=ENV),
        command("powershell", "-File", "C:\\npm\\autojs6-mcp-bridge.ps1", "--serial", "A1", env=ENV),
        command("wsl.exe", "-d", "Ubuntu", "-e", "bash", "-ic", f"nvm use 22; exec npx {LINE} 2>&1", env=ENV),
        command("zsh", "-l", "-c", f'eval "$(fnm env)"\nexport AUTOJS6_MCP_TOKEN={TOKEN}\nnpx \\\n {LINE}'),
        command("sh", "-c", "cd ~/autojs6-mcp-bridge && node dist/cli.js --serial A1", env=ENV),
        command("sh", "-c", f"adb start-server >/dev/null; npx {LINE}", env=ENV),
        command("node", "dist/cli.js", "--serial", "A1", cwd="/src/AutoJs6-MCP-Bridge-main", env=ENV),
        command(
            "npm", "--prefix", "/src/autojs6-mcp-bridge", "run", "start", "--", "--serial", "A1", env=ENV
        ),
        command("npm", "exec", "--yes", "--package=autojs6-mcp-bridge", "--", *BRIDGE, env=ENV),
        command("mise", "exec", "node@22", "--", "npx", *BRIDGE, env=ENV),
        command("npx", "cross-env", f"AUTOJS6_MCP_TOKEN={TOKEN}", *BRIDGE),
        command("deno", "run", "-A", "npm:autojs6-mcp-bridge@0.1", "--serial", "${PHONE:-A1}", env=ENV),
        command("/Users/sam/R&D, Sam's/bin/autojs6-mcp-bridge", "--serial", "A1", env=ENV),
        {"type": "local", "command": ["bunx", "autojs6-mcp-bridge", "--serial", "A1"], "environment": ENV},
        {"command": {"path": "npx", "args": ["autojs6-mcp-bridge", "--serial", "A1"], "env": ENV}},
    ],
)
def test_the_node_bridge_however_it_is_launched(entry):
    setup = old_setup(server(entry), {})
    assert (setup.program, setup.arguments[:2], setup.token) == (
        "autojs6-mcp-bridge",
        ("--serial", "A1"),
        TOKEN,
    )
    assert TOKEN not in repr(setup) + without_tokens(json.dumps(entry), [server(entry)])
    assert (own_keys(CLIENTS["cursor"], setup), setup.also_runs) == ({}, "")


@pytest.mark.parametrize(
    ("script", "also_runs"),
    [
        ("ssh -fNL 9637:phone:9637 home && npx autojs6-mcp-bridge", "ssh"),
        ("npx autojs6-mcp-bridge | tee calls.log", "tee"),
        ("npx autojs6-mcp-bridge; ~/bin/lock-phone now", "lock-phone"),
        ("adb forward tcp:5000 tcp:5000 && npx autojs6-mcp-bridge", "adb"),
        (f"adb forward tcp:9637 tcp:9637 && npx autojs6-mcp-bridge --url {URL}", "adb"),
        ("cd ~/shop && npx serverkit-mcp", "cd"),
        ("cd ~/serverkit-mcp && node src/index.js", ""),
    ],
)
def test_what_else_a_wrapper_does_is_noticed(script, also_runs):
    assert old_setup(server(command("sh", "-c", script)), {}).also_runs == also_runs


@pytest.mark.parametrize(
    ("entry", "token"),
    [
        ({"type": "http", "url": URL, "headers": BEARER}, TOKEN),
        ({"serverUrl": "http://10.0.0.5:2000/mcp", "headers": BEARER}, TOKEN),
        ({"httpUrl": URL, "headers": {"authorization": "Bearer ${env:PHONE}"}}, TOKEN),
        ({"url": URL, "bearer_token_env_var": "PHONE"}, TOKEN),
        ({"url": "http://127.0.0.1:2000/mcp", "bearer_token_env_var": "AUTOJS6_MCP_TOKEN"}, None),
        ({"url": URL, "headers": {"Authorization": "Bearer ${input:autojs6-token}"}}, None),
        ({"url": URL, "headers": {"Authorization": "Bearer <token>"}}, None),
        (
            command("npx", "mcp-remote", URL, "--header", "Authorization:${A}", env={"A": f"Bearer {TOKEN}"}),
            TOKEN,
        ),
    ],
)
def test_the_phones_own_snippets(entry, token):
    setup = old_setup(server(entry), {"PHONE": TOKEN})
    assert (setup.program, setup.token) == ("http", token)
    assert own_keys(CLIENTS["cursor"], setup) == {}


@pytest.mark.parametrize(
    "entry",
    [
        command("npx", "-y", "example-files-mcp", "/home/sam/autojs6-mcp-bridge"),
        command("npx", "-y", "example-files-mcp", "/home/sam/my code/serverkit-mcp"),
        command("npx", "-y", "serverkit-mcp-extras"),
        command("npx", "-y", "@someone/serverkit-mcp"),
        command("/home/sam/serverkit-mcp/venv/bin/python", "server.py"),
        command("npx", "mcp-remote", "https://example.com/mcp"),
        {"url": "http://example.com/mcp", "headers": BEARER},
        {"url": "http://localhost:3000/mcp", "headers": {"Authorization": "Bearer something-else"}},
        command("ssh", "office", "bash", "-c", "true && npx serverkit-mcp"),
        command("python", "tool.py", cwd="/src/serverkit-mcp"),
        {"url": "http://[oops/mcp"},
    ],
)
def test_other_servers_are_left_alone(entry):
    assert old_setup(server(entry), {}) is None


@pytest.mark.parametrize(
    ("name", "port", "certain"), [("autojs6", 3000, True), ("x", 9637, True), ("autojs6-docs", 3000, False)]
)
def test_a_token_of_the_right_length_proves_nothing(name, port, certain):
    entry = {"url": f"http://localhost:{port}/mcp", "headers": BEARER}
    assert old_setup(Server(("mcpServers", name), entry), {}).certain is certain


def test_the_persons_own_keys_are_kept():
    entry = command(
        "npx", "serverkit-mcp@latest", autoApprove=["a"], disabled=True, env={**ENV, "LANG": "de", "DEBUG": 1}
    )
    setup = old_setup(server(entry), {})
    assert setup.program == "serverkit-mcp"
    assert own_keys(CLIENTS["cline"], setup) == {
        "autoApprove": ["a"],
        "disabled": True,
        "env": {"LANG": "de", "DEBUG": 1},
    }


def test_tokens_are_blanked_in_comments_but_references_are_not():
    text = f'// "AUTOJS6_MCP_TOKEN": "{TOKEN}"\n# Bearer {TOKEN}\n"Bearer ${{input:key}}"'
    text += f'\n// "--token",\n// "{TOKEN}"\n# setx AUTOJS6_MCP_TOKEN {TOKEN} /mcp?token={TOKEN}'
    assert without_tokens(text, []) == text.replace(TOKEN, "(token removed)")


values = st.recursive(
    st.none()
    | st.integers()
    | st.sampled_from(["npx", "sh", "-c", "autojs6-mcp-bridge", "a 'b", "&&", "/c", URL, "${"]),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["path", "args", "Authorization"]), inner)
    ),
)


@given(st.dictionaries(st.sampled_from(["command", "args", "env", "url", "headers", "env_vars"]), values))
def test_any_entry_is_judged_without_inventing_a_token(entry):
    setup = old_setup(server(entry), {})
    assert setup is None or setup.token is None or setup.token in json.dumps(entry)
    assert setup is None or "command" not in own_keys(CLIENTS["codex"], setup)
