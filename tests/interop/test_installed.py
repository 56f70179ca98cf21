"""Phonedock works when installed outside the checkout, with only the requirements that it declares."""

import sys
from pathlib import Path

import pytest

from tests.rig import run, spawn, wait_until

CHECKOUT = Path(__file__).parents[2]


def from_a_wheel(pip, folder):
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT, check=True, timeout=300)
    return next(folder.glob("phonedock-*.whl"))


def from_a_git_url(pip, folder):
    # The checkout may belong to another user, and git would then refuse to clone it.
    run("git", "config", "--global", "safe.directory", "*", check=True)
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_a_git_url])
def test_the_demo_runs_and_the_tray_shows_its_icon(source, fetched, desktop, keyring, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(fetched / "wheels"))
    programs = tmp_path / "an environment" / "bin"
    run(sys.executable, "-m", "venv", programs.parent, check=True)
    pip = (programs / "python", "-m", "pip")
    run(*pip, "install", "--no-compile", source(pip, tmp_path), check=True, timeout=300)

    demo = run(programs / "phonedock", "demo", "--headless", check=True)
    assert str(programs / "phonedock-bridge") in demo.stdout
    assert "That was the demo" in demo.stdout

    desktop.start_tray()
    spawn(programs / "phonedock")
    wait_until(desktop.tray_icons, "the tray icon", timeout=60)
    assert desktop.window("Phonedock")
