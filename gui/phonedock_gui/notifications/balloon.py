"""Windows and macOS: through the tray icon, which shows one message at a time and cannot take it back."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from phonedock_gui.notifications.message import Message
from phonedock_gui.tray import Tray

_USUAL_SECONDS = 10


class Balloons(QObject):
    def __init__(self, tray: Tray) -> None:
        super().__init__()
        self._tray = tray
        self._last: Message | None = None

    def show(self, message: Message) -> None:
        if not (icon := self._tray.icon):
            message.unseen()
            return
        if self._last is None:
            icon.messageClicked.connect(self._clicked)
        self._last = message
        # Windows cuts a title at 63 characters, and shows nothing when the text is empty.
        text = f"{message.headline}\n{message.text}".strip()
        milliseconds = int((message.seconds or _USUAL_SECONDS) * 1000)
        icon.showMessage("Phonedock", text, QApplication.windowIcon(), milliseconds)

    def withdraw(self, key: str) -> None:
        pass

    def _clicked(self) -> None:
        if self._last:
            self._last.clicked()
