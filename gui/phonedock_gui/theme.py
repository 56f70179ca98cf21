"""Colours, icons and the style sheet. Surfaces and text come from the system's palette."""

from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from phonedock_resources import ICONS

Tone = Literal["text", "muted", "accent", "good", "warn", "bad"]
Color = Literal[Tone, "page", "sidebar", "card", "line", "edge", "fill", "white"]

# On a light and on a dark surface, each with a contrast of at least 4.5 to 1.
_SIGNALS: dict[Color, tuple[str, str]] = {
    "accent": ("#3b5bdb", "#91a7ff"),
    "good": ("#1f7a3d", "#69db7c"),
    "warn": ("#9a5b00", "#ffc55c"),
    "bad": ("#c92a2a", "#ff8f8f"),
    "fill": ("#3b5bdb", "#4263eb"),
    "white": ("#ffffff", "#ffffff"),
}
_WASHES = {"accent": "#5c7cfa", "good": "#2fb350", "warn": "#ffa200"}

_STYLE = """
#page, QDialog { background: $page; }
#sidebar { background: $sidebar; border-right: 1px solid $line; }
#card { background: $card; border: 1px solid $line; border-radius: 10px; }
#divider { background: $line; }
#clear, QScrollArea, QListView, QTreeView, QHeaderView { background: transparent; border: none; }
QPushButton, QListView, QTreeView { outline: none; }
QHeaderView::section {
    background: transparent; color: $muted; border: none; border-bottom: 1px solid $line; padding: 8px 10px;
}
QTreeView::item { padding: 6px 7px; border: none; }
QTreeView::item:selected { background: $chosen; color: $text; }
QPushButton {
    background: $card; color: $text; border: 1px solid $edge; border-radius: 7px; padding: 6px 14px;
}
QPushButton:hover { background: $hover; }
QPushButton:pressed { background: $pressed; }
QPushButton::menu-indicator { image: none; width: 0; }
QPushButton[look="primary"] { background: $fill; border-color: $fill; color: white; }
QPushButton[look="primary"]:hover { background: $deep; }
QPushButton[look="danger"] { color: $bad; }
QPushButton[look="quiet"], QPushButton[look="link"], QPushButton[look="nav"] {
    background: transparent; border-color: transparent; padding: 6px 8px;
}
QPushButton[look="link"] { color: $accent; }
QPushButton[look="nav"] { text-align: left; padding: 7px 12px; }
QPushButton[look="quiet"]:hover, QPushButton[look="link"]:hover, QPushButton[look="nav"]:hover {
    background: $hover;
}
QPushButton[look="nav"]:checked { background: $chosen; }
QPushButton[look]:focus { border: 1px solid $accent; background: $chosen; }
QPushButton[look="primary"]:focus { border: 1px solid $text; background: $deep; }
QPushButton[look]:disabled { color: $faint; }
QPushButton[look="primary"]:disabled { background: $pressed; border-color: transparent; }
QLineEdit, QPlainTextEdit {
    background: $card; color: $text; border: 1px solid $edge; border-radius: 7px; padding: 7px 8px;
    placeholder-text-color: $muted; selection-background-color: $fill; selection-color: white;
}
QLineEdit { lineedit-password-character: 8226; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: $accent; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: $edge; border-radius: 3px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 32px; }
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page {
    background: none; border: none; width: 0; height: 0;
}
"""


def mix(base: QColor, other: QColor, share: float) -> QColor:
    pairs = ((base.red(), other.red()), (base.green(), other.green()), (base.blue(), other.blue()))
    red, green, blue = (round(ours + (theirs - ours) * share) for ours, theirs in pairs)
    return QColor(red, green, blue)


def wants_high_contrast() -> bool:
    hints = QApplication.styleHints()  # PySide drops what it returns as soon as it has no name
    return hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast


@cache
def _colors() -> dict[Color, QColor]:
    palette = QApplication.palette()
    window, ink = palette.color(QPalette.ColorRole.Window), palette.color(QPalette.ColorRole.WindowText)
    is_dark = window.lightness() < 128
    signals = {name: QColor(pair[is_dark]) for name, pair in _SIGNALS.items()}
    if wants_high_contrast():  # the person chose these two colours, so nothing is softened
        inks: tuple[Color, ...] = ("line", "edge", "text", "muted", "good", "warn", "bad")
        return {**signals, "page": window, "sidebar": window, "card": window, **dict.fromkeys(inks, ink)}
    white, black = QColor("white"), QColor("black")
    page = mix(window, black, 0.36) if is_dark else mix(window, white, 0.72)
    card = mix(page, white, 0.05 if is_dark else 1)
    text = mix(ink, page, 0.1)
    return {
        "page": page,
        "sidebar": mix(window, black, 0.2) if is_dark else mix(window, white, 0.2),
        "card": card,
        "line": mix(card, text, 0.11),
        "edge": mix(card, text, 0.23),
        "text": text,
        "muted": mix(text, page, 0.35),
        **signals,
    }


def color(name: Color, opacity: float = 1) -> QColor:
    chosen = QColor(_colors()[name])
    chosen.setAlphaF(opacity)
    return chosen


def wash(tone: Tone) -> QColor:
    """A faint background in that tone. The text colours are too dull for it."""
    faint = QColor(_WASHES.get(tone) or color(tone))
    faint.setAlphaF(0.13)
    return faint


def apply(application: QApplication) -> None:
    """Call it again when the palette has changed."""
    _colors.cache_clear()
    named: dict[str, QColor] = {str(name): shade for name, shade in _colors().items()} | {
        "hover": color("text", 0.06),
        "pressed": color("text", 0.12),
        "chosen": color("accent", 0.14),
        "faint": color("text", 0.4),
        "deep": color("fill").darker(115),
    }
    sheet = Template(_STYLE).substitute(
        {name: shade.name(QColor.NameFormat.HexArgb) for name, shade in named.items()}
    )
    tones = "".join(
        f'QLabel[tone="{name}"] {{ color: {shade.name()}; }}' for name, shade in _colors().items()
    )
    if application.styleSheet() != sheet + tones:
        application.setStyleSheet(sheet + tones)


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPointSizeF(chosen.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


@cache
def _drawing(name: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer((ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", ink.encode()))


def draw_icon(painter: QPainter, name: str, ink: QColor, where: QRectF) -> None:
    _drawing(name, ink.name()).render(painter, where)


def draw_rounded(painter: QPainter, where: QRectF, fill: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(where, radius, radius)


def draw_tile(
    painter: QPainter, name: str, ink: QColor, fill: QColor, where: QRectF, inset: float = 0.21
) -> None:
    """An icon on a rounded square."""
    draw_rounded(painter, where, fill, where.width() * 0.26)
    margin = where.width() * inset
    draw_icon(painter, name, ink, where.adjusted(margin, margin, -margin, -margin))


def icon(name: str, ink: QColor, sizes: tuple[int, ...], *, tile: QColor | None = None) -> QIcon:
    drawn = QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            if tile:
                draw_tile(painter, name, ink, tile, QRectF(pixmap.rect()), inset=0.11)
            else:
                draw_icon(painter, name, ink, QRectF(pixmap.rect()))
        drawn.addPixmap(pixmap)
    return drawn
