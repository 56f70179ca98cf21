"""The icon in the tray or menu bar, and its menu."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QIcon
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from phonedock_gui import theme, words
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.widgets.controls import Action, add_item, literal

_LOOK_AGAIN_MS = 3000
_MOST_PHONES = 8
_NAME_PIXELS = 220
_SIZES = (16, 18, 20, 22, 24, 32, 36, 44, 64)  # macOS takes the largest that fits 18 points
# A panel need not match the desktop's theme, so these are fixed, and read on light and dark alike.
_TILES = {"idle": "#4263eb", "in-use": "#2b8a3e", "attention": "#e8590c", "paused": "#6c757d"}


def tray_icon(mood: words.Mood) -> QIcon:
    if sys.platform != "darwin":
        return theme.icon(f"tray-{mood}", QColor("white"), _SIZES, tile=QColor(_TILES[mood]))
    template = theme.icon(f"tray-{mood}", QColor("black"), _SIZES)
    template.setIsMask(True)
    return template


class Tray(QObject):
    """`icon` is None until the desktop has a tray, which at login may be later than us, or never."""

    def __init__(self, model: Model, open_window: Callable[[], object]) -> None:
        super().__init__()
        self._model, self._open_window = model, open_window
        self.icon: QSystemTrayIcon | None = None
        self._menu = QMenu()
        self._shown: words.Overall | None = None
        self._build_menu()
        model.changed.connect(self._draw)
        self._draw()
        self._dock()

    def _dock(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            QTimer.singleShot(_LOOK_AGAIN_MS, self, self._dock)
            return
        self.icon = QSystemTrayIcon(self)
        self.icon.setContextMenu(self._menu)
        self.icon.activated.connect(self._activated)
        self._draw()
        self.icon.show()

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS every click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self._open_window()

    def _build_menu(self) -> None:
        """Its items change in place, so that a menu that is open does not jump."""
        model, menu = self._model, self._menu

        def item(text: str, run: Callable[[], object]) -> QAction:
            return add_item(menu, Action(text, run))

        self._status = menu.addAction("")
        self._status.setEnabled(False)
        item(tr("Open Phonedock"), self._open_window)
        menu.addSeparator()
        self._phones = [item("", partial(self._open_phone, number)) for number in range(_MOST_PHONES)]
        self._more = item("", self._open_window)
        item(tr("Add a phone"), partial(model.go, Place("add")))
        menu.addSeparator()
        self._pause = item("", model.toggle_pause)
        item(tr("Activity"), partial(model.go, Place("activity")))
        item(tr("Settings"), partial(model.go, Place("settings")))
        menu.addSeparator()
        item(tr("Quit…"), model.quit_wanted.emit)

    def _open_phone(self, number: int) -> None:
        self._model.go(Place("phone", self._phones[number].data()))

    def _draw(self) -> None:
        model, overall = self._model, words.overall(self._model)
        phones = model.snapshot.phones
        if self.icon and overall != self._shown:
            self._shown = overall
            self.icon.setIcon(tray_icon(overall.mood))
            self.icon.setToolTip(words.dotted("Phonedock", overall.text))
        self._status.setText(overall.text)
        for number, action in enumerate(self._phones):
            action.setVisible(number < len(phones))
        for action, phone in zip(self._phones, phones, strict=False):
            action.setText(
                literal(words.dotted(self._short(phone.name), words.listed_status(model, phone).text))
            )
            action.setData(phone.id)
        self._more.setText(tr("{count} more…", count=len(phones) - _MOST_PHONES))
        self._more.setVisible(len(phones) > _MOST_PHONES)
        self._pause.setText(tr("Resume all") if model.snapshot.paused else tr("Pause all"))

    def _short(self, name: str) -> str:
        return self._menu.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_PIXELS)
