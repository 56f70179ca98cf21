"""Linux: straight over D-Bus, since Qt's own messages cannot be clicked there, and need a tray."""

import html
import threading
from contextlib import suppress
from queue import Queue
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, message_bus, new_method_call
from jeepney.io.threading import open_dbus_router
from jeepney.wrappers import unwrap_msg
from PySide6.QtCore import QCoreApplication, QObject

from phonedock_gui.background import on_gui_thread
from phonedock_gui.language import tr
from phonedock_gui.notifications.message import Message
from phonedock_resources import ICONS

_NAME = "org.freedesktop.Notifications"
_SERVER = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_SIGNALS = MatchRule(type="signal", interface=_NAME, path=_SERVER.object_path)
_PATIENCE_SECONDS = 5


class Freedesktop(QObject):
    """One thread does all the talking. Its queue has messages, keys to withdraw and the server's signals."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._inbox: Queue[Any] = Queue()
        self._open: dict[int, Message] = {}
        self._action = tr("Open")
        self._thread = threading.Thread(target=self._run, daemon=True)
        self.destroyed.connect(lambda: self._inbox.put(None))
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._leave)

    def show(self, message: Message) -> None:
        self._inbox.put(message)
        if not self._thread.ident:
            self._thread.start()

    def withdraw(self, key: str) -> None:
        self._inbox.put(key)

    def _leave(self) -> None:
        """A notification that outlived us would lead nowhere."""
        for message in list(self._open.values()):
            self.withdraw(message.key)
        self._inbox.put(None)
        if self._thread.ident:
            self._thread.join(1)

    def _run(self) -> None:
        # These are how jeepney says that there is no bus.
        with suppress(OSError, KeyError, ValueError, RuntimeError), open_dbus_router() as router:
            router.send_and_get_reply(message_bus.AddMatch(_SIGNALS), timeout=_PATIENCE_SECONDS)
            with router.filter(_SIGNALS, queue=self._inbox):
                self._serve(router)
            return
        for item in iter(self._inbox.get, None):
            self._give_up(item)

    def _serve(self, router: Any) -> None:
        def call(method: str, signature: str | None = None, *arguments: object) -> Any:
            request = new_method_call(_SERVER, method, signature, arguments)
            return unwrap_msg(router.send_and_get_reply(request, timeout=_PATIENCE_SECONDS))

        for item in iter(self._inbox.get, None):
            try:
                if isinstance(item, Message):
                    has_markup = "body-markup" in call("GetCapabilities")[0]
                    (number,) = call("Notify", "susssasa{sv}i", *self._arguments(item, has_markup))
                    self._open[number] = item
                elif isinstance(item, str):
                    if number := self._number(item):
                        call("CloseNotification", "u", number)
                else:
                    self._heard(item.header.fields[HeaderFields.member], item.body[0])
            except (DBusErrorResponse, OSError):
                self._give_up(item)

    def _arguments(self, message: Message, has_markup: bool) -> tuple[object, ...]:
        return (
            "Phonedock",
            self._number(message.key),
            str(ICONS / "phonedock.svg"),
            message.headline,
            html.escape(message.text, quote=False) if has_markup else message.text,
            ["default", self._action],
            {"desktop-entry": ("s", "phonedock")},
            int(message.seconds * 1000) if message.seconds else -1,
        )

    def _number(self, key: str) -> int:
        return next((number for number, shown in self._open.items() if shown.key == key), 0)

    def _heard(self, signal: str, number: int) -> None:
        if signal == "ActionInvoked" and number in self._open:
            on_gui_thread(self, self._open[number].clicked)
        elif signal == "NotificationClosed":
            self._open.pop(number, None)

    def _give_up(self, item: object) -> None:
        if isinstance(item, Message):
            on_gui_thread(self, item.unseen)
