"""Small drawings. Each repeats something that is also said in words."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from phonedock_gui import theme
from phonedock_gui.theme import Tone


class _Picture(QWidget):
    def __init__(self, content: str, tone: Tone = "accent", size: int = 36) -> None:
        super().__init__()
        self._content, self._tone = content, tone
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw(painter, QRectF(self.rect()))

    def _draw(self, painter: QPainter, where: QRectF) -> None:
        raise NotImplementedError


class Glyph(_Picture):
    def _draw(self, painter: QPainter, where: QRectF) -> None:
        theme.draw_icon(painter, self._content, theme.color(self._tone), where)


class Tile(_Picture):
    def _draw(self, painter: QPainter, where: QRectF) -> None:
        theme.draw_tile(painter, self._content, theme.color(self._tone), theme.wash(self._tone), where)


class Letters(_Picture):
    """Initials, or the number of a step."""

    def _draw(self, painter: QPainter, where: QRectF) -> None:
        theme.draw_rounded(painter, where, theme.wash(self._tone), 10 if where.width() > 30 else 12)
        painter.setPen(theme.color(self._tone))
        painter.setFont(theme.font(bold=True))
        painter.drawText(where, Qt.AlignmentFlag.AlignCenter, self._content)


class Spinner(_Picture):
    def __init__(self, size: int = 20) -> None:
        super().__init__("", size=size)
        self._degrees = 0
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._turn)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _turn(self) -> None:
        self._degrees = (self._degrees - 12) % 360
        self.update()

    def _draw(self, painter: QPainter, where: QRectF) -> None:
        for opacity, degrees in ((0.18, 360), (1, 100)):
            pen = QPen(theme.color(self._tone, opacity), 2.4, c=Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.drawArc(where.adjusted(2, 2, -2, -2), self._degrees * 16, degrees * 16)
