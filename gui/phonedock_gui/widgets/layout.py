"""Rows, columns and cards."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = object()
_WIDEST_PAGE = 780

Key = TypeVar("Key", bound=Hashable)
Data = TypeVar("Data")
Margins = tuple[int, int]


def _fill(box: QBoxLayout, parts: tuple[object, ...], gap: int, margins: Margins, grow: object) -> QBoxLayout:
    """A part is a widget, a layout, a space in pixels, `STRETCH`, or None for nothing."""
    box.setSpacing(gap)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part, int(part is grow))
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        elif isinstance(part, int):
            box.addSpacing(part)
        elif part is STRETCH:
            box.addStretch(1)
    return box


def row(*parts: object, gap: int = 8, margins: Margins = (0, 0), grow: object = None) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, gap, margins, grow)


def column(*parts: object, gap: int = 8, margins: Margins = (0, 0), grow: object = None) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, gap, margins, grow)


def centered(*parts: object) -> QBoxLayout:
    return row(STRETCH, *parts, STRETCH)


def panel(layout: QLayout, name: str = "") -> QFrame:
    """`name` picks the look in the style sheet."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def divider() -> QFrame:
    line = QFrame()
    line.setObjectName("divider")
    line.setFixedHeight(1)
    return line


def card(*rows: QWidget | QLayout) -> QFrame:
    parts = [part for each in rows for part in (divider(), each)][1:]
    return panel(column(*parts, gap=0), "card")


def page_width(layout: QLayout, widest: int = _WIDEST_PAGE) -> QBoxLayout:
    """Keeps lines readable in a wide window."""
    middle = panel(layout)
    middle.setMaximumWidth(widest)
    outer = centered(middle)
    outer.setSpacing(0)
    outer.setStretchFactor(middle, 1000)
    return outer


class Page(QWidget):
    """Content that scrolls, above a footer that does not."""

    def fill(
        self, *parts: object, grow: object = None, footer: QLayout | None = None, widest: int = _WIDEST_PAGE
    ) -> None:
        scroller = QScrollArea()
        scroller.setWidgetResizable(True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.viewport().setObjectName("clear")
        scroller.setWidget(
            panel(page_width(column(*parts, gap=12, margins=(32, 24), grow=grow), widest), "clear")
        )
        below = (divider(), page_width(column(footer, margins=(32, 12)), widest)) if footer else ()
        self.setLayout(column(scroller, *below, gap=0))


class Stage(QWidget):
    """Shows one widget at a time, and deletes the one before."""

    def __init__(self) -> None:
        super().__init__()
        self.current: QWidget | None = None
        self._column = column()
        self.setLayout(self._column)

    def put(self, widget: QWidget) -> None:
        if self.current:
            discard(self.current)
        self.current = widget
        self._column.addWidget(widget)
        widget.show()


class Rows(QFrame):
    """A column that follows changing data, and rebuilds only the rows whose data differs."""

    def __init__(self, *, as_card: bool = False) -> None:
        super().__init__()
        self.setObjectName("card" if as_card else "")
        self._as_card = as_card
        self._column = column(gap=0 if as_card else 10)
        self._shown: dict[Any, tuple[object, QWidget]] = {}
        self.setLayout(self._column)
        self.hide()

    def show_rows(self, rows: Mapping[Key, Data], build: Callable[[Data], QWidget]) -> None:
        before, self._shown = self._shown, {}
        for index, (key, data) in enumerate(rows.items()):
            content = data, self._as_card and index > 0
            old_content, old = before.get(key, (None, None))
            if old and old_content == content:
                del before[key]
                widget = old
            else:
                widget = panel(column(divider() if content[1] else None, build(data), gap=0))
            self._shown[key] = content, widget
            if self._column.indexOf(widget) != index:
                self._column.removeWidget(widget)
                self._column.insertWidget(index, widget)
                widget.show()
            if old and old is not widget and old.isAncestorOf(QApplication.focusWidget() or self):
                next(tab_stops(widget), self).setFocus()
        for _, stale in before.values():
            discard(stale)
        if before:
            self.updateGeometry()  # or a window that fits itself now would still count the rows that went
        set_shown(self, bool(rows))


def set_shown(widget: QWidget, shown: bool) -> None:
    """`setVisible`, except that a widget that is in no layout yet does not open as a window."""
    if shown and widget.isWindow():
        widget.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
    else:
        widget.setVisible(shown)


def discard(widget: QWidget) -> None:
    if (parent := widget.parentWidget()) and (layout := parent.layout()):
        layout.removeWidget(widget)
    if widget.isAncestorOf(QApplication.focusWidget() or widget.window()):
        widget.window().setFocus()  # or Qt would pick some other button, for the next key to press
    widget.hide()
    widget.deleteLater()


def tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """What takes the keyboard, in reading order. Qt's own order is that of creation."""
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from tab_stops(item.widget() or item.layout())
    elif isinstance(part, QScrollArea):
        yield from tab_stops(part.widget())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from tab_stops(part.layout())
