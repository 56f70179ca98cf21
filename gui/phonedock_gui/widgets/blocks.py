"""Banners and list rows."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from phonedock_bridge.api.views import Advice
from phonedock_gui import theme
from phonedock_gui.language import cause, remedy
from phonedock_gui.theme import Tone
from phonedock_gui.widgets.controls import Action, Button
from phonedock_gui.widgets.layout import STRETCH, column, panel, row
from phonedock_gui.widgets.pictures import Glyph, Letters
from phonedock_gui.widgets.text import Line, Paragraph

_ICONS = {"good": "done", "warn": "warning", "bad": "warning"}


class Banner(QWidget):
    """What happened, the next step, and controls for it: `beside` the text or `below` it."""

    def __init__(
        self,
        tone: Tone,
        headline: str,
        text: str = "",
        *,
        icon: str = "",
        beside: Sequence[object] = (),
        below: Sequence[object] = (),
    ) -> None:
        super().__init__()
        self._tone = tone
        self.setAccessibleName(headline)
        words = column(Paragraph(headline, bold=True), Paragraph(text) if text else None, gap=2)
        body = column(row(words, *beside, gap=10, grow=words), *below, gap=10)
        glyph = Glyph(icon or _ICONS.get(tone, "info"), tone, 20)
        mark = column(glyph, STRETCH) if text or below else glyph
        self.setLayout(row(mark, body, gap=12, margins=(16, 12), grow=body))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            theme.draw_rounded(painter, QRectF(self.rect()), theme.wash(self._tone), 10)


def advice_banner(advice: Advice, fixes: Sequence[Action] = (), tone: Tone = "warn") -> Banner:
    if len(fixes) > 1:  # beside the text they would squeeze it
        return Banner(tone, cause(advice), remedy(advice), below=[row(*buttons(fixes), STRETCH)])
    return Banner(tone, cause(advice), remedy(advice), beside=buttons(fixes))


def buttons(actions: Sequence[Action]) -> list[Button]:
    """The first is the next step."""
    return [
        Button(text, run, "plain" if index else "primary") for index, (text, run, _) in enumerate(actions)
    ]


def list_row(
    picture: QWidget | None, name: str, detail: str, *controls: object, tone: Tone = "muted"
) -> QWidget:
    words = column(
        STRETCH, Line(name, bold=True), Paragraph(detail, tone) if detail else None, STRETCH, gap=1
    )
    return panel(row(picture, 4 if picture else None, words, *controls, margins=(16, 11), grow=words))


def numbered(*steps: str) -> QBoxLayout:
    lines = []
    for number, step in enumerate(steps, 1):
        text = column(2, Paragraph(step), STRETCH, gap=0)
        lines.append(row(column(Letters(str(number), size=24), STRETCH, gap=0), text, gap=12, grow=text))
    return column(*lines, gap=12)


def footnote(icon: str, text: str) -> QWidget:
    words = Paragraph(text, "muted")
    return panel(row(column(1, Glyph(icon, "muted", 16), STRETCH, gap=0), words, grow=words))
