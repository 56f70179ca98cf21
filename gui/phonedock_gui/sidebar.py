"""The phones, and the way to every other page."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from phonedock_bridge.api.views import PhoneView
from phonedock_gui import theme, words
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import STRETCH, column, divider, row
from phonedock_gui.widgets.pictures import Glyph
from phonedock_gui.widgets.text import Label, Line

Index = QModelIndex | QPersistentModelIndex


class _PhoneDelegate(QStyledItemDelegate):
    def __init__(self, parent: QListWidget) -> None:
        super().__init__(parent)
        self.rows: list[tuple[PhoneView, words.Status]] = []

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, max(2 * option.fontMetrics.height() + 18, 54))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        phone, status = self.rows[index.row()]
        box, state = QRectF(option.rect).adjusted(0, 1, 0, -1), option.state
        painter.save()
        if state & QStyle.StateFlag.State_Selected:
            theme.draw_rounded(painter, box, theme.color("accent", 0.14), 8)
        elif state & QStyle.StateFlag.State_MouseOver:
            theme.draw_rounded(painter, box, theme.color("text", 0.06), 8)
        if state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.color("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        ink = theme.color("muted" if status.tone == "muted" else "accent")
        theme.draw_icon(painter, words.kind_icon(phone.kind), ink, QRectF(9, box.center().y() - 12, 24, 24))
        left, room, line = 42, int(box.width()) - 50, option.fontMetrics.height()
        lines = (
            (phone.name, theme.font(bold=True), theme.color("text"), box.center().y() - line),
            (status.text, theme.font(0.92), theme.color(status.tone), box.center().y()),
        )
        for text, font, color, top in lines:
            painter.setFont(font)
            painter.setPen(color)
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(QRectF(left, top, room + 2, line), Qt.AlignmentFlag.AlignVCenter, shown)
        painter.restore()


class _PhoneList(QListWidget):
    """No taller than its rows, so that "Add a phone" follows the last of them."""

    def sizeHint(self) -> QSize:
        return QSize(1, self.count() * max(self.sizeHintForRow(0), 0))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 0)


class Sidebar(QFrame):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._place = model, Place("home")
        self._status = Line("", "muted", scale=0.92)
        self._phones = _PhoneList()
        self._delegate = _PhoneDelegate(self._phones)
        self._phones.setAccessibleName(tr("Phones"))
        self._phones.setItemDelegate(self._delegate)
        self._phones.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._phones.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._phones.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._phones.itemSelectionChanged.connect(self._selected)
        self._pause = Button("", model.toggle_pause, "nav", "pause")
        self._links = {
            place.page: self._link(name, place, icon)
            for name, place, icon in (
                (tr("Add a phone"), Place("add"), "plus"),
                (tr("Activity"), Place("activity"), "activity"),
                (tr("Troubleshoot"), Place("troubleshoot"), "help"),
                (tr("Settings"), Place("settings"), "settings"),
            )
        }
        add, *others = self._links.values()
        name = Label(tr("Phonedock demo") if model.is_demo else "Phonedock", scale=1.12, bold=True)
        names = column(name, self._status, gap=0)
        brand = row(Glyph("phonedock", size=38), names, gap=10, margins=(4, 4), grow=names)
        below = column(self._pause, 4, divider(), 4, *others, gap=2)
        self.setObjectName("sidebar")
        self.setLayout(column(brand, 12, self._phones, add, STRETCH, 8, below, gap=2, margins=(10, 12)))
        self.setFixedWidth(max(236, self.fontMetrics().horizontalAdvance("n") * 28))
        model.changed.connect(self._draw)
        self._draw()

    def mark(self, place: Place) -> None:
        self._place = place
        for page, link in self._links.items():
            link.setChecked(page == place.page)
        ids = [phone.id for phone, _ in self._delegate.rows]
        with QSignalBlocker(self._phones):
            if place.page in ("phone", "token", "finish") and place.subject in ids:
                self._phones.setCurrentRow(ids.index(place.subject))
            else:
                self._phones.clearSelection()

    def _link(self, name: str, place: Place, icon: str) -> Button:
        link = Button(name, partial(self._model.go, place), "nav", icon)
        link.setCheckable(True)
        return link

    def _selected(self) -> None:
        for index in self._phones.selectedIndexes():
            self._model.go(Place("phone", self._delegate.rows[index.row()][0].id))

    def _draw(self) -> None:
        snapshot = self._model.snapshot
        self._status.setText(words.overall(self._model).text)
        self._pause.relabel(*(tr("Resume all"), "play") if snapshot.paused else (tr("Pause all"), "pause"))
        self._pause.setHidden(not (snapshot.paused or self._model.is_in_service))
        rows = [(phone, words.listed_status(self._model, phone)) for phone in snapshot.phones]
        if rows != self._delegate.rows:
            with QSignalBlocker(self._phones):
                while self._phones.count() > len(rows):
                    self._phones.takeItem(self._phones.count() - 1)
                self._delegate.rows = rows
                self._phones.addItems([""] * (len(rows) - self._phones.count()))
                for number, (phone, status) in enumerate(rows):
                    self._phones.item(number).setText(f"{phone.name}, {status.text}")  # for screen readers
            self._phones.updateGeometry()
            self._phones.viewport().update()
            self.mark(self._place)
        self._phones.setHidden(not rows)
