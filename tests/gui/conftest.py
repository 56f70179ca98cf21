"""The real window in the test's process, on a real hub."""

import gc

import pytest
from PySide6.QtWidgets import QApplication

from phonedock_bridge.apps import Apps
from phonedock_gui import theme
from phonedock_gui.model import Model
from phonedock_gui.shell import Shell
from phonedock_installers.clients import CLIENTS
from tests.gui.person import Person


@pytest.fixture
def open_window(qapp, home):
    """Opens the window, and returns the person in front of it, who has the `shell` and the `model`."""
    opened = []

    def launch(*, surveyed=True):
        theme.apply(qapp)
        QApplication.clipboard().clear()
        model = Model(Apps())
        shell = Shell(model)
        shell.window.present()
        person = Person(shell.window)
        person.shell, person.model = shell, model
        opened.append(person)
        person.wait(lambda: model.app_views if surveyed else model.loaded, "the first snapshot")
        return person

    yield launch
    for person in opened:
        for part in (person.window, person.shell.tray, person.shell, person.model):
            part.deleteLater()
        person.settle()
    QApplication.clipboard().clear()
    gc.collect()


@pytest.fixture
def claude(home):
    """The config file of a Claude Desktop that is installed, and has no settings yet."""
    path = Apps().host.config_files(CLIENTS["claude-desktop"])[0]
    path.parent.mkdir(parents=True)
    return path
