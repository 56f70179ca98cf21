"""Labels."""

import math
import re
import time

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from phonedock_gui import theme
from phonedock_gui.language import tr
from phonedock_gui.theme import Tone

_LONG_WORD = re.compile(r"[!-~]{32,}")
_MAY_BREAK = "\N{ZERO WIDTH SPACE}"


class Label(QLabel):
    def __init__(self, text: str = "", tone: Tone = "text", *, scale: float = 1, bold: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(theme.font(scale, bold=bold))
        self.setProperty("tone", tone)
        self.setText(text)


class Paragraph(Label):
    """Wraps, even inside a long path."""

    def setText(self, text: str) -> None:
        self.setWordWrap(True)
        super().setText(_LONG_WORD.sub(lambda word: _MAY_BREAK.join(word[0]), text))

    def centered(self) -> "Paragraph":
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        return self


class Line(Label):
    """One line, which ends in an ellipsis when there is too little room."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.setPen(theme.color(self.property("tone")))
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Countdown(Label):
    def __init__(self, expires_at: float) -> None:
        super().__init__(tone="muted")
        self._expires_at = expires_at
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._show_time)
        timer.start()
        self._show_time()

    def _show_time(self) -> None:
        left = max(math.ceil(self._expires_at - time.time()), 0)
        self.setText(tr("{time} left", time=f"{left // 60}:{left % 60:02}"))


def title(text: str) -> Paragraph:
    return Paragraph(text, scale=1.65, bold=True)


def heading(text: str) -> Label:
    return Label(text, scale=1.1, bold=True)
