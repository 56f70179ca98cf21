"""The main window: the sidebar, the alerts and one page."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from phonedock_bridge.api.views import Advice
from phonedock_gui.adding.finish import FinishStep
from phonedock_gui.adding.flow import AddFlow
from phonedock_gui.adding.qr import reader_for
from phonedock_gui.adding.step import Target
from phonedock_gui.alerts import Alerts
from phonedock_gui.fixes import TOKEN_TROUBLES, fixes_for
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.pages.activity import ActivityPage
from phonedock_gui.pages.phone import Extra, PhonePage
from phonedock_gui.pages.settings import SettingsPage
from phonedock_gui.pages.troubleshoot import TroubleshootPage
from phonedock_gui.pages.welcome import LoadingPage, WelcomePage
from phonedock_gui.sidebar import Sidebar
from phonedock_gui.widgets.dialogs import tell
from phonedock_gui.widgets.layout import Stage, column, panel, row, tab_stops

SMALLEST, _USUAL = QSize(820, 480), QSize(960, 660)


class MainWindow(QWidget):
    closed = Signal()

    def __init__(self, model: Model, extra: Extra | None = None) -> None:
        super().__init__()
        self._model, self._extra = model, extra
        self._place = Place("home")
        self._sidebar, self._stage = Sidebar(model), Stage()
        self._content = content = panel(column(Alerts(model), self._stage, gap=0, grow=self._stage), "page")
        self.setLayout(row(self._sidebar, content, gap=0, grow=content))
        self.setWindowTitle(tr("Phonedock demo") if model.is_demo else "Phonedock")
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        room = self.screen().availableSize() * 0.92
        self.setMinimumSize(SMALLEST.boundedTo(room))
        self.resize(_USUAL.boundedTo(room))
        for keys, action in (
            ("Ctrl+W", self.close),
            ("Ctrl+Q", model.quit_wanted.emit),
            ("Ctrl+N", partial(self.open_at, Place("add"))),
            ("Ctrl+,", partial(self.open_at, Place("settings"))),
        ):
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        model.changed.connect(self._follow)
        model.place_wanted.connect(self.open_at)
        model.told.connect(self._tell)
        self._go(self._place)

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def open_at(self, place: Place) -> None:
        self._go(place)
        self.present()

    def _tell(self, messages: tuple[Advice, ...]) -> None:
        phone = self._model.phone(self._place.subject)
        self.present()
        tell(self, messages, fixes_for(self._model, messages[0], phone.id if phone else None))

    def _go(self, place: Place) -> None:
        phones = self._model.snapshot.phones
        if place.page == "home" or self._has_lost_its_phone(place):
            place = Place("phone", phones[0].id) if phones else Place("home")
        self._place = place
        self._stage.put(self._page(place))
        self._sidebar.mark(place)

    def _page(self, place: Place) -> QWidget:
        model, phone = self._model, self._model.phone(place.subject)
        match place.page:
            case "phone" if phone:
                return PhonePage(model, phone, self._extra)
            case "add" | "token":
                found = next((found for found in model.snapshot.found if found.key == place.subject), None)
                flow = AddFlow(model, Target(found, phone))
                flow.begin()
                return flow
            case "finish" if phone:
                return FinishStep(model, phone, is_first=True)
            case "activity":
                return ActivityPage(model)
            case "troubleshoot":
                return TroubleshootPage(model, place.subject or None)
            case "settings":
                return SettingsPage(model)
        return WelcomePage(model) if model.loaded else LoadingPage()

    def _has_lost_its_phone(self, place: Place) -> bool:
        return place.page in ("phone", "token", "finish") and not self._model.phone(place.subject)

    def _follow(self) -> None:
        model = self._model
        is_stale = model.snapshot.phones or (model.loaded and isinstance(self._stage.current, LoadingPage))
        if (self._place.page == "home" and is_stale) or self._has_lost_its_phone(self._place):
            self._go(Place("home"))

    def _take(self, data: QMimeData) -> None:
        """Whatever is pasted or dropped is a phone's address or token."""
        if not isinstance(flow := self._stage.current, AddFlow):
            phone = self._model.phone(self._place.subject)
            needs_token = phone and phone.advice and phone.advice.code in TOKEN_TROUBLES
            self._place = Place("token", phone.id) if phone and needs_token else Place("add")
            flow = AddFlow(self._model, Target(saved=phone if needs_token else None))
            self._stage.put(flow)
            self._sidebar.mark(self._place)
        flow.take(reader_for(data))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._take(QApplication.clipboard().mimeData())
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if data.hasText() or data.hasImage() or data.hasUrls():
            event.setDropAction(Qt.DropAction.CopyAction)  # never a move, which would delete the source
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._take(event.mimeData())

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """On a new page, the first Tab goes into that page."""
        for first, second in pairwise([self, *tab_stops(self._content), *tab_stops(self._sidebar)]):
            self.setTabOrder(first, second)
        return super().focusNextPrevChild(forwards)

    def showEvent(self, event: QShowEvent) -> None:
        self._model.set_watched(True)
        if not self.focusWidget():
            self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._model.set_watched(False)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._place.page != "phone":
            self._go(Place("home"))  # which ends any search, and takes down the page for the phone
        self.closed.emit()
