import io
import sys
from typing import NamedTuple

import pytest

from phonedock_bridge import cli
from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import AddPhone
from tests.rig.processes import free_port


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def phonedock(capsys, monkeypatch):
    """Runs the CLI in this process, against a real hub, and checks its exit status."""

    def no_window(*arguments):
        raise AssertionError("A window was opened")

    def run(*arguments, stdin="", status=0):
        content = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        returned = cli.main([*map(str, arguments)], open_tray=no_window, open_demo_window=no_window)
        ran = Ran(returned, *capsys.readouterr())
        assert ran.status == status, ran
        return ran

    return run


@pytest.fixture
def pixel():
    """A saved phone that is switched off and needs no keyring."""
    return HubClient().ask(
        AddPhone(name="Pixel", url=f"http://127.0.0.1:{free_port()}/mcp", even_if_off=True)
    )
