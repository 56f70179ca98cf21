"""pipx and uv install Phonedock from a folder or a git URL, and its entries outlive an upgrade."""

import json
import re
import shutil
import sys

import pytest

from tests.interop.packages import CHECKOUT, TOOLS
from tests.rig import Bridge, hub_pid, run

PROGRAMS = TOOLS / "installers" / "bin"
INSTALLERS = {"pipx": (PROGRAMS / "pipx", "install"), "uv": (PROGRAMS / "uv", "tool", "install")}


@pytest.fixture
def source(fetched, tmp_path, monkeypatch):
    """A repository with the checkout's product. Both installers find the requirements without a network."""
    for tool in ("PIP", "UV"):
        monkeypatch.setenv(f"{tool}_FIND_LINKS", str(fetched / "wheels"))
    for name in ("PIP_NO_INDEX", "PIP_NO_COMPILE", "UV_OFFLINE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("UV_PYTHON", sys.executable)
    monkeypatch.setenv("PIPX_DEFAULT_BACKEND", "pip")
    folder = tmp_path / "phonedock"
    for name in ("bridge", "gui", "installers", "resources"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, folder)
    run("git", "init", folder, check=True)
    release(folder, "1.0.0")
    return folder


def release(folder, version):
    file = folder / "bridge/phonedock_bridge/__init__.py"
    file.write_text(re.sub(r'__version__ = ".*"', f'__version__ = "{version}"', file.read_text()))
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run(*git, "add", ".", check=True)
    run(*git, "commit", "-m", version, check=True)
    run(*git, "tag", f"v{version}", check=True)


@pytest.mark.parametrize("origin", ["folder", "git"])
@pytest.mark.parametrize("installer", INSTALLERS)
def test_an_entry_outlives_an_upgrade(installer, origin, source, keyring, autojs6, home):
    def install(version):
        wanted = source if origin == "folder" else f"git+{source.as_uri()}@v{version}"
        run(*INSTALLERS[installer], "--force", wanted, check=True, timeout=300)
        assert version in run(phonedock, "--version", check=True).stdout

    def launch_entry():
        entry = json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["pixel"]
        assert entry["command"].startswith(str(home))
        return Bridge(*entry["args"], program=entry["command"]).initialize()

    phonedock = home / ".local/bin/phonedock"
    install("1.0.0")
    (home / ".cursor").mkdir()
    run(phonedock, "add", "--name", "Pixel", "--url", autojs6.url, stdin=autojs6.token, check=True)
    run(phonedock, "install", "cursor", "--phone", "Pixel", "--yes", check=True)
    old_bridge, old_hub = launch_entry(), hub_pid()

    release(source, "1.1.0")
    install("1.1.0")
    assert launch_entry().call("echo", text="new").text == "new"
    assert hub_pid() != old_hub
    assert old_bridge.call("echo", text="old").text == "old"
