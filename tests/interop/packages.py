"""The packages that `scripts/interop` has built, and a check that they share."""

import json
from pathlib import Path

from phonedock_bridge import __version__

CHECKOUT = Path(__file__).parents[2]
TOOLS = CHECKOUT / ".cache" / "package"
SETUP = CHECKOUT / "dist" / f"Phonedock-{__version__}-Setup.exe"
DEB = CHECKOUT / "dist" / f"phonedock_{__version__}_amd64.deb"


def use_what_is_imported_late(phonedock, home):
    """A frozen build can lack a module that only one file format or command needs."""
    for client in ("codex", "goose", "cursor"):
        phonedock("install", client, "--serverkit", "--yes")
    assert "works" in phonedock("test", "cursor", "--serverkit")
    assert "codex" in phonedock("clients", "--json")
    assert isinstance(json.loads(phonedock("discover", "--json")), list)
    state = home / ".phonedock"
    assert state.is_dir()
    log = "".join(file.read_text() for file in state.glob("*.log"))  # there is none until something is logged
    assert "ERROR" not in log, log
