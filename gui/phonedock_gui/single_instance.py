"""One tray for each state folder. A second launch asks the first to show its window."""

import sys
import time
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from phonedock_bridge.ipc import protocol

_PATIENCE_SECONDS = 10.0
_ANY_PROCESS = -1


class SingleInstance(QObject):
    summoned = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._address = protocol.address(str(folder)).removesuffix(".sock") + ".tray"
        self._lock = QLockFile(str(folder / "tray.lock"))
        self._lock.setStaleLockTime(0)  # stale when its owner has died, and never by age
        self._server = QLocalServer(self)
        self._server.newConnection.connect(self._greet)

    def claim(self, *, summon: bool) -> bool:
        """False if another has the place. That one may be only just starting, or just leaving."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._lock.tryLock(0):
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break  # a full disk must not keep the window from opening
            if not summon or self._summon() or time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        QLocalServer.removeServer(self._address)
        if sys.platform == "win32":  # elsewhere the socket is in the private state folder
            self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.listen(self._address)
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _summon(self) -> bool:
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
        caller = QLocalSocket()
        caller.connectToServer(self._address)
        return caller.waitForConnected(1000)

    def _greet(self) -> None:
        while caller := self._server.nextPendingConnection():
            caller.deleteLater()
        self.summoned.emit()
