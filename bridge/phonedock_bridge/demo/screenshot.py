"""Draws the pretend phone's screen."""

import io
import textwrap
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont, ImageOps

WIDTH, HEIGHT = 540, 1170
# Each app's colour, and the rows that it shows when open.
APPS = {
    "Calendar": ("#e8590c", ("09:30  Dentist", "13:00  Lunch", "18:15  Yoga")),
    "Clock": ("#7048e8", ("06:45  Weekdays", "08:30  Weekends")),
    "Files": ("#1c7ed6", ("Documents", "Downloads", "Pictures", "Scripts")),
    "Maps": ("#2f9e44", ("Home, 12 min", "Work, 25 min")),
    "Music": ("#d6336c", ("Morning mix", "Focus", "Road trip")),
    "Notes": ("#f08c00", ("Buy milk and bread", "Water the plants", "Return the library books")),
    "Settings": ("#495057", ("Network", "Display", "Battery", "About this demo phone")),
    "Weather": ("#1098ad", ("Today: sunny, 21 degrees", "Tomorrow: showers, 17 degrees")),
}
_SCALE = 2  # Shapes are drawn large and reduced, which smooths their edges.
_INK, _PAPER = "#212529", "#f1f3f5"


class _Canvas:
    def __init__(self, background: Image.Image) -> None:
        self.image = background.resize((WIDTH * _SCALE, HEIGHT * _SCALE), Image.Resampling.BILINEAR)
        self._pen = ImageDraw.Draw(self.image, "RGBA")

    def box(self, x: int, y: int, width: int, height: int, radius: int, colour: str) -> None:
        corners = [edge * _SCALE for edge in (x, y, x + width, y + height)]
        self._pen.rounded_rectangle(corners, radius * _SCALE, colour)

    def text(self, x: int, y: int, text: str, size: int, colour: str = "white", anchor: str = "mm") -> None:
        font = ImageFont.load_default(size * _SCALE)
        self._pen.text((x * _SCALE, y * _SCALE), text, colour, font, anchor)


@lru_cache(maxsize=4)
def draw_screen(clock: str, date: str, app: str | None, toast: str) -> bytes:
    """A JPEG of the home screen, or of an open app."""
    canvas = _app(app) if app else _home(clock, date)
    canvas.text(34, 32, clock, 20, anchor="lm")
    canvas.box(259, 21, 22, 22, 11, "black")
    for bar in range(4):
        canvas.box(432 + bar * 7, 36 - bar * 4, 4, 4 + bar * 4, 1, "white")
    canvas.box(474, 24, 32, 16, 5, "#ffffff60")
    canvas.box(474, 24, 26, 16, 5, "white")
    if toast:
        canvas.box(50, 930, 440, 64, 32, "#212529f0")
        canvas.text(270, 962, textwrap.shorten(toast[:200], 36, placeholder="..."), 22)
    canvas.box(110, 1050, 320, 48, 24, "#00000090")
    canvas.text(270, 1074, "Phonedock demo phone", 22)
    canvas.box(200, 1146, 140, 6, 3, "#868e96" if app else "white")
    picture = io.BytesIO()
    canvas.image.reduce(_SCALE).save(picture, "JPEG", quality=85)
    return picture.getvalue()


def _home(clock: str, date: str) -> _Canvas:
    canvas = _Canvas(ImageOps.colorize(Image.linear_gradient("L"), "#14213d", "#e599a7", "#4c4fa3"))
    canvas.box(250, 90, 480, 480, 240, "#ffffff0e")
    canvas.box(-220, 740, 560, 560, 280, "#ffffff12")
    canvas.text(270, 215, clock, 124)
    canvas.text(270, 305, date, 27)
    canvas.box(32, 385, 476, 132, 32, "#ffffff2a")
    canvas.box(64, 419, 64, 64, 32, "#ffd43b")
    canvas.text(152, 434, "Sunny, 21 degrees", 30, anchor="lm")
    canvas.text(152, 472, "Next: Dentist at 09:30", 21, "#e9ecef", "lm")
    for place, (label, (colour, _)) in enumerate(APPS.items()):
        x, y = 42 + place % 4 * 124, 590 + place // 4 * 150
        canvas.box(x, y, 84, 84, 26, colour)
        canvas.text(x + 42, y + 42, label[0], 42)
        canvas.text(x + 42, y + 108, label, 19)
    return canvas


def _app(label: str) -> _Canvas:
    colour, rows = APPS[label]
    canvas = _Canvas(Image.new("RGB", (1, 1), _PAPER))
    canvas.box(0, -40, WIDTH, 250, 36, colour)
    canvas.text(34, 145, label, 48, anchor="lm")
    for place, row in enumerate(rows):
        y = 240 + place * 112
        canvas.box(26, y, 488, 92, 22, "white")
        canvas.box(52, y + 37, 18, 18, 9, colour)
        canvas.text(92, y + 46, row, 25, _INK, "lm")
    return canvas
