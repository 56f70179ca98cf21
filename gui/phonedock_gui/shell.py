"""Puts the model, the window, the tray and the notifications together."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from phonedock_bridge.api.intents import Pause
from phonedock_bridge.api.views import Advice
from phonedock_bridge.apps import Apps
from phonedock_bridge.paths import TRAY_QUIT_MARK
from phonedock_bridge.problem import Problem
from phonedock_gui import application, macos
from phonedock_gui.language import in_full, tr
from phonedock_gui.model import Model
from phonedock_gui.notifications.announcer import Announcer
from phonedock_gui.notifications.balloon import Balloons
from phonedock_gui.notifications.message import Desktop, Message
from phonedock_gui.pages.phone import Extra
from phonedock_gui.single_instance import SingleInstance
from phonedock_gui.tray import Tray
from phonedock_gui.widgets.controls import Action
from phonedock_gui.widgets.dialogs import confirm
from phonedock_gui.window import MainWindow

_CLOSE_EXPLAINED_MARK = "tray-close-explained"
_CLOSE_EXPLAINED_MS = 300


class Shell(QObject):
    def __init__(self, model: Model, extra: Extra | None = None) -> None:
        super().__init__()
        self._model = model
        model.start()
        self.window = MainWindow(model, extra)
        self.tray = Tray(model, self.window.present)
        self._desktop = _desktop(self.tray)
        self._announcer = Announcer(model, self._desktop, self.window.present)
        self.window.closed.connect(QApplication.exit if model.is_demo else self._closed)
        model.quit_wanted.connect(QApplication.exit if model.is_demo else self._ask_to_quit)

    def _closed(self) -> None:
        """Signing out closes the window too, and then Phonedock is gone before it says otherwise."""
        QTimer.singleShot(_CLOSE_EXPLAINED_MS, self, self._explain_close)

    def _explain_close(self) -> None:
        mark = self._model.hub.folder / _CLOSE_EXPLAINED_MARK
        if not mark.exists():
            _touch(mark)
            where = (
                tr("Its icon is near the clock, perhaps behind the arrow there.")
                if self.tray.icon
                else tr("Open it again to bring the window back.")
            )
            self._desktop.show(
                Message("closed", tr("Phonedock is still running"), where, self.window.present)
            )

    def _ask_to_quit(self) -> None:
        if self._model.snapshot.paused or not self._model.is_in_service:
            self._quit()
            return
        self.window.present()
        confirm(
            self.window,
            tr("Quit Phonedock?"),
            tr(
                "AI apps stay connected to your phones. You get no notifications, "
                "and anything that needs your approval is refused."
            ),
            Action(tr("Pause all and quit"), partial(self._model.send, Pause(True), lambda _: self._quit())),
            Action(tr("Quit"), self._quit),
        )

    def _quit(self) -> None:
        _touch(self._model.hub.folder / TRAY_QUIT_MARK)
        QApplication.exit()


def run_tray(state: Path | None, *, hidden: bool) -> int:
    qt = application.create()
    try:
        apps = Apps(state)
    except Problem as problem:
        box = QMessageBox(QMessageBox.Icon.Warning, "Phonedock", in_full(Advice.of(problem)))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
        return 1
    instance = SingleInstance(apps.hub.folder)
    if not instance.claim(summon=not hidden):
        return 0
    try:
        (apps.hub.folder / TRAY_QUIT_MARK).unlink(missing_ok=True)
        model = Model(apps)
        shell = Shell(model)
        instance.summoned.connect(shell.window.present)
        if sys.platform == "darwin":
            macos.fit_in(qt, model, shell.window, hidden=hidden)
        if not hidden:
            shell.window.present()
        return application.run(qt)
    finally:
        instance.release()


def _desktop(tray: Tray) -> Desktop:
    if sys.platform == "linux":
        from phonedock_gui.notifications.freedesktop import Freedesktop

        return Freedesktop(tray)
    return Balloons(tray)


def _touch(mark: Path) -> None:
    with suppress(OSError):
        mark.touch(0o600)
