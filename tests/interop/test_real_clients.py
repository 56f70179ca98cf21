"""Four real AI clients start the entries that we wrote, from a folder with spaces and Chinese in its name."""

import itertools
import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.installers.sample_files import place_sample, write_config
from tests.rig.processes import run, spawn


@pytest.fixture
def home(home, monkeypatch):
    folder = home / "张 三"
    (folder / "my 项目").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(folder))
    return folder


@pytest.fixture
def work(home):
    return home / "my 项目"


@pytest.fixture
def install(home, keyring, autojs6):
    """Saves the phone, and adds it to a client with a copy of the programs that lives in the odd home."""
    programs = home / "程序 files" / "bin"
    programs.mkdir(parents=True)
    shutil.copy(shutil.which("phonedock-bridge"), programs)
    as_that_copy = (
        "import sys; from phonedock_gui.launch import main; sys.executable = sys.argv.pop(1); exit(main())"
    )
    run("phonedock", "add", "--name", "Pixel", "--url", autojs6.url, stdin=autojs6.token, check=True)

    def into(client, path):
        arguments = ("install", client, "--phone", "Pixel")
        run(sys.executable, "-c", as_that_copy, programs / "python", *arguments, check=True)
        assert str(programs) in path.read_text(encoding="utf-8")
        # The client's own bridge must start the hub, and that must find the keyring.
        run("phonedock", "stop", check=True)
        autojs6.requests.clear()

    return into


def listed(program, work):
    """The clients exit with 0 whatever happened, so their words are what counts."""
    ran = run(program, "mcp", "list", cwd=work, timeout=120)
    return re.sub(r"\x1b\[[\d;]*m", "", ran.stdout + ran.stderr)


def test_claude_code_connects(install, work):
    trusted = {"projects": {str(work): {"hasTrustDialogAccepted": True}}}
    install("claude-code", write_config("claude-code", json.dumps(trusted, indent=2)))
    assert re.search(r"pixel: .*✔ Connected", listed("claude", work))


def test_gemini_connects(install, work):
    client, path, _ = place_sample("gemini-comment-after-last.json")
    write_config(client, json.dumps({str(work): "TRUST_FOLDER"}), "trustedFolders.json")
    install(client, path)
    output = listed("gemini", work)
    assert re.search(r"pixel: .*- Connected", output), output
    assert "invalid" not in output.lower()


@pytest.mark.parametrize("layout", ["flat", "servers"])
def test_opencode_connects(install, work, layout):
    if layout == "flat":
        path = place_sample("opencode-comments.jsonc")[1]
    else:
        path = write_config("opencode", '{"mcp": {"servers": {"a": {"type": "local", "command": ["true"]}}}}')
    install("opencode", path)
    output = listed("opencode", work)
    assert re.search(r"✓ pixel +connected", output), output
    assert re.search(r" (notes|a) ", output), output


@pytest.mark.parametrize(
    "config",
    [
        "# mine\n[tui]\nnotifications = true\n",
        "mcp_servers = {\n  off = { command = 'true', enabled = false },\n}\n",
    ],
    ids=["tables", "inline"],
)
def test_codex_calls_a_tool(install, work, autojs6, config):
    install("codex", write_config("codex", config))
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    numbers = itertools.count(1)
    with spawn("codex", "app-server", cwd=work, **pipes, encoding="utf-8", bufsize=1) as codex:

        def request(method, **params):
            number = next(numbers)
            codex.stdin.write(json.dumps({"id": number, "method": method, "params": params}) + "\n")
            reply = next(reply for reply in map(json.loads, codex.stdout) if reply.get("id") == number)
            assert "result" in reply, reply
            return reply["result"]

        request("initialize", clientInfo={"name": "test", "version": "1"})
        codex.stdin.write('{"method": "initialized"}\n')
        thread = request("thread/start")["thread"]["id"]
        arguments = {"text": "你好"}
        result = request(
            "mcpServer/tool/call", threadId=thread, server="pixel", tool="echo", arguments=arguments
        )
        codex.stdin.close()
    assert result["content"][0]["text"] == "你好"
    assert autojs6.ran == [("echo", arguments)]
