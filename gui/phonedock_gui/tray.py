"""The icon in the tray or menu bar, and its menu."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from phonedock_bridge.api.intents import Pause
from phonedock_gui import theme, words
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.widgets.controls import Action, fill_menu

_LOOK_AGAIN_MS = 3000
_MOST_PHONES = 8
_NAME_PIXELS = 220
_SIZES = (16, 20, 22, 24, 32, 44, 64)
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
        self.menu = QMenu()
        self._shown: object = None
        model.changed.connect(self._draw)
        self._draw()
        self._dock()

    def _dock(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            QTimer.singleShot(_LOOK_AGAIN_MS, self, self._dock)
            return
        self.icon = QSystemTrayIcon(self)
        self.icon.setContextMenu(self.menu)
        self.icon.activated.connect(self._activated)
        self._shown = None
        self._draw()
        self.icon.show()

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS every click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self._open_window()

    def _draw(self) -> None:
        """The menu is rebuilt on each change, since a D-Bus tray does not always say when it opens."""
        model = self._model
        overall = words.overall(model)
        pause = tr("Resume all") if model.snapshot.paused else tr("Pause all")
        phones = model.snapshot.phones
        listed = [
            (phone.id, words.dotted(self._short(phone.name), words.listed_status(model, phone).text))
            for phone in phones[:_MOST_PHONES]
        ]
        shown = (overall, pause, listed, len(phones))
        if shown == self._shown:
            return
        self._shown = shown
        if self.icon:
            self.icon.setIcon(tray_icon(overall.mood))
            self.icon.setToolTip(words.dotted("Phonedock", overall.text))
        more = len(phones) - len(listed)
        self.menu.clear()
        self.menu.addAction(overall.text).setEnabled(False)
        fill_menu(
            self.menu,
            [
                Action(tr("Open Phonedock"), self._open_window),
                None,
                *(Action(text, partial(model.go, Place("phone", phone_id))) for phone_id, text in listed),
                *([Action(tr("{count} more…", count=more), self._open_window)] if more else []),
                Action(tr("Add a phone"), partial(model.go, Place("add"))),
                None,
                *([Action(pause, partial(model.send, Pause(not model.snapshot.paused)))] if phones else []),
                Action(tr("Activity"), partial(model.go, Place("activity"))),
                Action(tr("Settings"), partial(model.go, Place("settings"))),
                None,
                Action(tr("Quit…"), model.quit_wanted.emit),
            ],
        )

    def _short(self, name: str) -> str:
        return self.menu.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_PIXELS)
