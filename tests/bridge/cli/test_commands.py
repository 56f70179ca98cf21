"""The other commands, against a real hub and demo phones."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from phonedock_bridge import cli, updates
from phonedock_bridge.cli import terminal
from tests.installers.sample_files import config_path, write_config
from tests.rig.client import Bridge
from tests.rig.finding import Wifi
from tests.rig.processes import PATIENCE, hub_pid, run, spawn, wait_until

PIPES = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)


@pytest.fixture
def added(phonedock, keyring, autojs6):
    """The demo phone, saved as Pixel and added to Cursor."""
    assert (
        "Saved Pixel (autojs6"
        in phonedock("add", "--name", "Pixel", "--url", autojs6.url, stdin=autojs6.token).out
    )
    phonedock("install", "cursor", "--phone", "Pixel")
    return autojs6


def as_cursor():
    return Bridge("--phone", "Pixel", "--client", "cursor").initialize()


def test_from_adding_a_phone_to_forgetting_it(phonedock, added, keyring):
    assert "ready" in phonedock("list").out
    assert f"{len(as_cursor().tools())} tools" in phonedock("test", "cursor", "--phone", "Pixel").out

    phonedock("rename", "Pixel", "工作")
    states = {app["id"]: app["state"] for app in json.loads(phonedock("clients", "--json").out)}
    assert (len(states), states["cursor"], states["zed"]) == (14, "added", "not-installed")

    added.rotate_token()
    phonedock("token", "工作", stdin="w" * 43, status=1)
    phonedock("token", "工作", stdin=b"\xef\xbb\xbf" + added.token.encode() + b"\r\n")
    assert keyring.secrets() == [added.token]

    phonedock("forget", "工作")
    assert (keyring.secrets(), json.loads(config_path("cursor").read_text())) == ([], {})
    assert "No phone is saved" in phonedock("list").out
    phonedock("stop")
    assert "No saved phone is called" in phonedock("install", "zed", "--phone", "工作", status=1).err


def test_pause_access_and_activity(phonedock, added):
    bridge = as_cursor()
    phonedock("pause")
    assert bridge.call("echo", text="1").failed
    phonedock("resume", "", status=2)
    phonedock("resume", "Pixel")
    assert bridge.call("echo", text="2").text == "2"
    assert "look" in phonedock("access", "Pixel", "cursor", "look").out
    phonedock("install", "cursor", "--phone", "Pixel")
    assert bridge.call("echo", text="3").failed
    calls = json.loads(phonedock("activity", "--json").out)
    assert [call["outcome"] for call in calls] == ["blocked", "done", "blocked"]
    assert "Cursor" in phonedock("activity").out


def test_answering_from_a_terminal(phonedock, added):
    phonedock("access", "Pixel", "cursor", "ask")
    answering = spawn("phonedock", "answer", **PIPES, encoding="utf-8", bufsize=1)
    assert "Waiting" in answering.stdout.readline()

    def shown(text):
        return next(line for line in answering.stdout if text in line)

    bridge = as_cursor()
    for reply, allowed in (("y", True), ("maybe", False)):
        call = bridge.start_call("echo", {"text": f"\x1b[2J{reply}"})
        assert "\x1b" not in shown(f"[2J{reply}")
        answering.stdin.write(reply + "\n")
        assert bridge.reply(call).failed != allowed

    # A yes that was meant for a withdrawn question does not count for the next one.
    withdrawn = bridge.start_call("echo", {"text": "withdrawn"})
    shown("withdrawn")
    bridge.cancel(withdrawn)
    shown("no longer open")
    call = bridge.start_call("echo", {"text": "unseen"})
    answering.stdin.write("y\n")
    shown("unseen")
    answering.stdin.close()
    assert bridge.reply(call).failed
    assert (answering.wait(PATIENCE), len(added.ran)) == (0, 1)
    answering.stdout.close()


def test_doctor(phonedock, added, home):
    findings = json.loads(phonedock("doctor", "--json").out)
    assert [finding["check"] for finding in findings] == [
        "hub",
        "keyring",
        "route",
        "token",
        "entry",
        "launch",
    ]

    write_config("cursor", "{}")
    assert "Run: phonedock repair cursor" in phonedock("doctor", status=1).out
    phonedock("uninstall", "cursor")
    assert "in no AI app yet" in phonedock("doctor").out
    phonedock("install", "cursor", "--phone", "Pixel")
    added.stop()
    phonedock("test", "cursor", "--phone", "Pixel", status=1)
    report = phonedock("doctor", "--report", status=1).out
    assert "FAILED route Pixel" in report
    assert "ok     entry Cursor: pixel" in report
    assert added.token not in report
    assert str(home) not in report


@pytest.mark.namespaces
def test_discover_prints_a_command_that_adds_the_phone(phonedock, keyring, adb, autojs6):
    device = adb.plug(ports={9637: autojs6.port})
    out = wait_until(lambda: phonedock("discover", "--seconds", "0.5").out.partition("phonedock add")[2])
    phonedock("add", *shlex.split(out), stdin=autojs6.token)
    assert device.serial in phonedock("list").out
    assert "nothing to confirm" in phonedock("confirm", "AutoJs6").out


def test_a_pairing_code_is_typed_at_the_terminal(phonedock, serverkit):
    phonedock("add", "--name", "Servers", "--url", serverkit.url)
    answering = spawn("phonedock", "answer", "--once", **PIPES, encoding="utf-8", bufsize=1)
    assert "Waiting" in answering.stdout.readline()
    bridge = Bridge("--phone", "Servers", "--client", "cursor").initialize()
    bridge.start_call("list_servers")
    answering.communicate(wait_until(lambda: serverkit.screen.code) + "\n", PATIENCE)
    assert "staging" in wait_until(lambda: not (reply := bridge.call("list_servers")).failed and reply.text)


@pytest.mark.parametrize(
    ("found", "status", "words"),
    [
        (updates.Update(), 1, "could not be found out"),
        (updates.Update("1.0", "v1.0"), 0, "up to date"),
        (updates.Update("1.0", "v1.1", "git pull"), 0, "Run: git pull"),
        (updates.Update("1.0", "v1.1", page="https://example.com/releases"), 0, "example.com/releases"),
    ],
)
def test_update(phonedock, monkeypatch, found, status, words):
    monkeypatch.setattr(updates, "check", lambda: found)
    ran = phonedock("update", status=status)
    assert words in ran.out + ran.err


def test_allow_path(phonedock, home, monkeypatch):
    monkeypatch.chdir(home)
    assert str(home.resolve() / ".ssh") in phonedock("allow-path", ".ssh").out
    phonedock("allow-path", "", status=2)
    assert "no extra paths" in phonedock("allow-path", "~/.ssh", "--revoke").out


def test_slips_in_naming_an_app_or_a_file(phonedock, home):
    assert "context_servers" in phonedock("entry", "Zed", "--serverkit").out
    assert '"vscode"' in phonedock("entry", "vs code", "--serverkit").out
    for path in (home / "no such folder/mcp.json", "~nobody-here/mcp.json"):
        assert "no folder" in phonedock("use-file", "vscode", path, status=1).err


@pytest.mark.namespaces
def test_a_move_is_confirmed(phonedock, lans, keyring, phones):
    wifi = Wifi(lans)
    phone = wifi.start("10.77.0.2", phones.autojs6)
    phonedock("add", "--name", "Pixel", "--url", "10.77.0.2:9637", stdin=phone.token)
    phone.cable.set_mac("06:00:00:00:00:99")
    phone.cable.set_address("10.77.0.77/24")
    phonedock("stop")
    out = phonedock("confirm", "Pixel").out
    assert "may have moved to http://10.77.0.77:9637/mcp" in out
    assert "is now at http://10.77.0.77:9637/mcp" in out


@pytest.mark.posix("needs signals")
def test_ctrl_c_while_loading_is_quiet():
    script = "import signal, sys; from phonedock_bridge import cli\n"
    script += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += "def interrupt(event, details):\n"
    script += "    if event == 'import' and details[0] == 'msgspec': signal.raise_signal(signal.SIGINT)\n"
    script += "sys.addaudithook(interrupt); sys.exit(cli.main(['stop'], open_tray=0, open_demo_window=0))"
    ran = run(sys.executable, "-c", script)
    assert (ran.returncode, ran.stderr) == (-signal.SIGINT, "")


def test_uninstall_everything(phonedock, added, keyring):
    phonedock("install", "codex", "--serverkit")
    write_config("zed", "{ broken, but not ours")
    phonedock("uninstall", "--everything", "--dry-run")
    assert keyring.secrets()
    phonedock("uninstall", "--everything", "--yes")
    assert (keyring.secrets(), config_path("codex").read_text()) == ([], "")
    assert "phonedock" not in config_path("cursor").read_text()


@pytest.mark.posix("needs a pseudo-terminal")
def test_a_paste_of_many_lines_stays_hidden_and_is_read_whole(keyring, autojs6):
    entry = {"url": autojs6.url, "headers": {"Authorization": f"Bearer {autojs6.token}"}}
    keyboard, device = os.openpty()
    adding = spawn("phonedock", "add", stdin=device, stdout=device, stderr=device)
    screen = b""
    while b"hidden" not in screen:
        screen += os.read(keyboard, 4096)
    os.write(keyboard, json.dumps({"mcpServers": {"autojs6": entry}}, indent=4).encode() + b"\n")
    assert adding.wait(PATIENCE) == 0
    assert autojs6.token.encode() not in os.read(keyboard, 65536)
    assert keyring.secrets() == [autojs6.token]
    os.close(keyboard)
    os.close(device)


@pytest.mark.parametrize(
    "arguments",
    [["add", "--token", "s" * 43], ["add", "s" * 43], ["s" * 43], ["install", "cursor"], ["uninstall"]],
)
def test_bad_options_get_one_line_that_repeats_no_token(phonedock, arguments):
    ran = phonedock(*arguments, status=2)
    assert (ran.out, ran.err.count("\n"), "s" * 43 in ran.err) == ("", 1, False)


def test_input_that_is_no_token(phonedock):
    assert "UTF-8" in phonedock("add", stdin="token".encode("utf-16"), status=1).err
    assert "too long" in phonedock("add", stdin="x" * 100_000, status=1).err


def test_text_from_elsewhere_cannot_steer_the_terminal(capsys):
    terminal.say_table(("NAME", "KIND"), [("小米\x1b]0;\x07\x9b\n\u202e", "a"), ("b", "c")])
    assert capsys.readouterr().out.splitlines()[1:] == [
        r"小米\x1b]0;\x07\x9b\n\u202e  a",
        "b" + " " * 28 + "c",
    ]


def test_no_command_opens_the_tray():
    assert cli.main([], open_tray=lambda: 7, open_demo_window=None) == 7


def test_help_needs_no_hub_and_nothing_heavy():
    ran = run("phonedock", "--help", env={"PYTHONPROFILEIMPORTTIME": 1}, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"PySide6", "mcp", "httpx", "asyncio", "psutil", "ruamel.yaml"}
    assert hub_pid() is None
