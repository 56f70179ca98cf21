"""Manners that only macOS asks for."""

import os

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenuBar

from phonedock_gui.language import tr
from phonedock_gui.model import Model
from phonedock_gui.widgets.controls import Action, add_item
from phonedock_gui.window import MainWindow


def fit_in(application: QApplication, model: Model, window: MainWindow, *, hidden: bool) -> None:
    """Call it before the event loop starts."""

    def reopen(state: Qt.ApplicationState) -> None:
        """macOS starts no second copy of an app; it activates the first."""
        if state == Qt.ApplicationState.ApplicationActive and not window.isVisible():
            window.present()

    application.applicationStateChanged.connect(reopen)
    if hidden:
        # Qt activates the app as its loop starts, which would open the window at each login.
        # Unlike `os.environ`, `putenv` keeps the setting from the programs that we start.
        os.putenv("QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM", "1")

    # Without an item in this role, Command-Q ends the app and does not say that AI apps stay connected.
    menu = QMenuBar(window).addMenu("Phonedock")
    add_item(menu, Action(tr("Quit…"), model.quit_wanted.emit)).setMenuRole(QAction.MenuRole.QuitRole)
