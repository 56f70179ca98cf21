"""Buttons, menus, switches and fields."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
)

from phonedock_gui import theme
from phonedock_gui.language import tr

Look = Literal["plain", "primary", "danger", "quiet", "link", "nav"]

_INKS: dict[str, theme.Color] = {"primary": "white", "link": "accent", "danger": "bad"}
_COPIED_MS = 2000


class Action(NamedTuple):
    text: str
    run: Callable[[], object]
    checked: bool | None = None  # in a menu of alternatives


def literal(text: str) -> str:
    """Buttons and menus take "&" to mark a shortcut."""
    return text.replace("&", "&&")


class Button(QPushButton):
    def __init__(
        self, text: str, run: Callable[[], object] | None = None, look: Look = "plain", icon: str = ""
    ) -> None:
        super().__init__()
        self._icon = icon
        self.setProperty("look", look)
        self.relabel(text, icon)
        self.setAutoDefault(True)  # Enter presses the button that has the keyboard
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if look != "nav":
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if run:
            self.clicked.connect(lambda: run())

    def relabel(self, text: str, icon: str = "") -> None:
        self._icon = icon
        gap = ("  " if self.property("look") == "nav" else " ") if icon else ""
        self.setText(gap + literal(text))
        self.setAccessibleName(text)
        self._tint()

    def icon_only(self) -> "Button":
        self.setText("")
        return self

    def with_menu(self, actions: Iterable[Action | None]) -> "Button":
        """None is a separator."""
        menu = QMenu(self)
        for action in actions:
            if action:
                add_item(menu, action)
            else:
                menu.addSeparator()
        self.setMenu(menu)
        return self

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._icon:
            ink = theme.color(_INKS.get(self.property("look"), "muted"))
            self.setIcon(theme.icon(self._icon, ink, (16, 32, 48)))


class DropDown(Button):
    """Shows the checked choice. Unlike a combo box, it does not change when the page scrolls past it."""

    def __init__(self, choices: Sequence[Action]) -> None:
        super().__init__(next(choice.text for choice in choices if choice.checked))
        self.with_menu(choices)
        self.setMinimumWidth(
            max(self.fontMetrics().horizontalAdvance(choice.text) for choice in choices) + 48
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        """The style sheet drops the padding of a button with a menu, so the text is drawn here."""
        frame = QStyleOptionButton()
        self.initStyleOption(frame)
        arrow = QRectF(self.width() - 24, self.height() / 2 - 7, 14, 14)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButtonBevel, frame, painter, self)
            painter.setPen(theme.color("text"))
            painter.drawText(
                self.rect().adjusted(12, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.accessibleName()
            )
            theme.draw_icon(painter, "down", theme.color("muted"), arrow)


def add_item(menu: QMenu, action: Action) -> QAction:
    item = menu.addAction(literal(action.text))
    item.triggered.connect(lambda: action.run())
    if action.checked is not None:
        item.setCheckable(True)
        item.setChecked(action.checked)
        item.setActionGroup(menu.findChild(QActionGroup) or QActionGroup(menu))
    return item


def copy(text: str, button: Button) -> None:
    """The button says that it worked."""
    QApplication.clipboard().setText(text)
    label = button.accessibleName()
    button.setText(tr("Copied"))
    QTimer.singleShot(_COPIED_MS, button, lambda: button.relabel(label))


class Switch(QCheckBox):
    """A check box to the keyboard and to screen readers."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(QSize(46, 28))

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        track = QRectF(3, 3, 40, 22)
        with QPainter(self) as painter:
            if self.hasFocus():
                theme.draw_rounded(painter, QRectF(self.rect()), theme.color("accent", 0.45), 14)
            theme.draw_rounded(
                painter, track, theme.color("fill") if self.isChecked() else theme.color("text", 0.3), 11
            )
            theme.draw_rounded(
                painter, QRectF(24 if self.isChecked() else 6, 6, 16, 16), theme.color("white"), 8
            )


def field(name: str, placeholder: str = "", *, secret: bool = False) -> QLineEdit:
    line = QLineEdit()
    line.setAccessibleName(name)
    line.setPlaceholderText(placeholder)
    if secret:
        line.setEchoMode(QLineEdit.EchoMode.Password)
    return line
