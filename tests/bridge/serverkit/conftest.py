import contextlib

import pytest

from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import hub_in_thread
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.kinds.serverkit import stations
from phonedock_bridge.paths import state_folder
from tests.rig.hub import Watcher, save


@pytest.fixture
def hub(monkeypatch):
    """A hub in this process, which spares each test the start of one. It never opens a tray."""
    monkeypatch.setattr(stations, "LINGER_SECONDS", 0)
    with hub_in_thread(Hub(state_folder(), MemoryVault(), is_demo=True)):
        yield


@pytest.fixture
def kit(serverkit, hub):
    """A phone that is saved as "Kit"."""
    save(serverkit, "Kit")
    return serverkit


@pytest.fixture
def tray(hub):
    """Somebody is there to be asked."""
    with contextlib.closing(Watcher()):
        yield
