"""The Qt application, as the tray and the demo both need it."""

import signal
import socket
import sys

from PySide6.QtCore import QEvent, QLocale, QSocketNotifier, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from phonedock_gui import language, theme

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self.restyle()
        return super().event(event)

    def restyle(self) -> None:
        """Only once Qt has put all of the new look in place."""
        QTimer.singleShot(0, self, lambda: theme.apply(self))


def create() -> QApplication:
    application = _Application(sys.argv[:1])
    application.setApplicationName("Phonedock")
    application.setDesktopFileName("phonedock")
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(theme.icon("phonedock", QColor(), (16, 32, 48, 64, 128, 256)))
    language.follow(QLocale.system())
    theme.apply(application)
    hints = application.styleHints()
    hints.accessibility().contrastPreferenceChanged.connect(application.restyle)
    hints.setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)  # macOS would skip buttons
    return application


def run(application: QApplication) -> int:
    """Returns on Ctrl-C too. Python hears of a signal only while it runs, so the signal wakes it."""
    listener, waker = socket.socketpair()
    with listener, waker:
        waker.setblocking(False)
        notifier = QSocketNotifier(listener.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: listener.recv(64))
        signal.set_wakeup_fd(waker.fileno())
        before = {number: signal.signal(number, lambda *_: application.exit()) for number in _ENDING_SIGNALS}
        try:
            return application.exec()
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
            for number, handler in before.items():
                signal.signal(number, handler)
