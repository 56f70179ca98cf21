"""The live list of calls."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QDateTime, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from phonedock_bridge.api.views import Call, Outcome
from phonedock_gui import theme
from phonedock_gui.language import tr
from phonedock_gui.model import Model
from phonedock_gui.widgets.layout import STRETCH, Page, centered, column, panel
from phonedock_gui.widgets.pictures import Tile
from phonedock_gui.widgets.text import Paragraph, title
from phonedock_gui.words import Status

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _INK = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ForegroundRole
_TIME, _APP, _TOOL, _PHONE, _TOOK, _RESULT = range(6)


class _Calls(QAbstractTableModel):
    """Newest first. Only the rows in view are ever put into words."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._calls: tuple[Call, ...] = ()
        self._headings = tr("Time"), tr("App"), tr("Tool"), tr("Phone"), tr("Took"), tr("Result")
        self.outcomes = {
            Outcome.RUNNING: Status(tr("Running"), "accent"),
            Outcome.DONE: Status(tr("Done"), "good"),
            Outcome.FAILED: Status(tr("Failed"), "bad"),
            Outcome.BLOCKED: Status(tr("Blocked"), "warn"),
            Outcome.CANCELLED: Status(tr("Cancelled"), "muted"),
        }

    def show(self, calls: tuple[Call, ...]) -> None:
        self.layoutAboutToBeChanged.emit()
        rows = {call.number: row for row, call in enumerate(reversed(calls))}
        for index in self.persistentIndexList():  # the selection stays on its call
            row = rows.get(self._calls[index.row()].number)
            self.changePersistentIndex(index, _ROOT if row is None else self.createIndex(row, index.column()))
        self._calls = calls[::-1]
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._calls)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return self._headings[section] if role == _DISPLAY else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _INK):
            return None
        call, section = self._calls[index.row()], index.column()
        outcome = self.outcomes[call.outcome]
        if role == _INK:
            return theme.color(
                outcome.tone if section == _RESULT else "muted" if section in (_TIME, _TOOK) else "text"
            )
        if section == _TIME:
            return QDateTime.fromSecsSinceEpoch(int(call.started_at)).toString("HH:mm:ss")
        if section == _TOOK:
            return "" if call.outcome is Outcome.RUNNING else _duration(call.seconds)
        return {_APP: call.app, _TOOL: call.tool, _PHONE: call.phone, _RESULT: outcome.text}[section]


def _duration(seconds: float) -> str:
    if seconds < 1:
        return tr("{count} ms", count=round(seconds * 1000))
    if seconds < 100:
        return tr("{count} s", count=f"{seconds:.1f}")
    return tr("{count} min", count=round(seconds / 60))


class ActivityPage(Page):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._calls = model, _Calls(self)
        self._table = self._build_table()
        self._empty = panel(
            column(
                STRETCH,
                centered(Tile("activity", "muted", 48)),
                Paragraph(tr("Nothing yet"), bold=True).centered(),
                Paragraph(tr("When an AI app uses a phone, each step shows up here."), "muted").centered(),
                STRETCH,
            )
        )
        content = panel(column(self._table, self._empty, margins=(4, 4)), "card")
        privacy = tr("Which app used which tool. What was sent and received is never kept.")
        self.fill(
            column(title(tr("Activity")), Paragraph(privacy, "muted"), gap=2),
            content,
            grow=content,
            widest=1100,
        )
        model.activity_changed.connect(self._draw)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _build_table(self) -> QTreeView:
        table = QTreeView()
        table.setAccessibleName(tr("Activity"))
        table.setModel(self._calls)
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        header = table.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(_TOOL, QHeaderView.ResizeMode.Stretch)
        outcomes = [status.text for status in self._calls.outcomes.values()]
        widest = {
            _APP: ["Claude Desktop"],
            _PHONE: ["n" * 12],
            _TIME: ["00:00:00"],
            _TOOK: [_duration(0.888)],
            _RESULT: outcomes,
        }
        for section, samples in widest.items():
            header.resizeSection(section, max(map(self.fontMetrics().horizontalAdvance, samples)) + 26)
        return table

    def _draw(self) -> None:
        if self.isVisible():
            calls = self._model.snapshot.activity
            self._calls.show(calls)
            self._table.setVisible(bool(calls))
            self._empty.setVisible(not calls)
