"""Draws QR codes, and reads them out of whatever is pasted or dropped."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData, QRect, QRectF
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from phonedock_bridge.pasted import LONGEST_TEXT
from phonedock_bridge.problem import Problem
from phonedock_gui import theme
from phonedock_gui.language import tr

_SIDE = 212


class QrCode(QWidget):
    """Black on white in dark mode too, which is what every camera app reads."""

    def __init__(self, text: str) -> None:
        import zxingcpp

        super().__init__()
        modules = zxingcpp.write_barcode_to_image(
            zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode)
        )
        side = modules.shape[0]
        self._image = QImage(bytes(modules), side, side, side, QImage.Format.Format_Grayscale8).copy()  # type: ignore[call-overload]
        self.setAccessibleName(tr("QR code"))
        self.setFixedSize(_SIDE, _SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        side = (_SIDE - 6) // self._image.width() * self._image.width()  # whole pixels for each module
        margin = (_SIDE - side) // 2
        with QPainter(self) as painter:
            theme.draw_rounded(painter, QRectF(self.rect()), theme.color("white"), 10)
            painter.drawImage(QRect(margin, margin, side, side), self._image)


def reader_for(data: QMimeData) -> Callable[[], str]:
    """Takes the content now, while Qt still has it. The result blocks while it reads a file or a picture."""
    if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
        return partial(_read_file, files[0])
    if data.hasImage():
        return partial(_decode, QImage(data.imageData()))
    return partial(str, data.text())


def _read_file(path: str) -> str:
    picture = QImageReader(path)
    picture.setDecideFormatFromContent(True)
    if picture.canRead():
        return _decode(picture.read())
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(LONGEST_TEXT + 1)
        if "\0" not in text:
            return text
    except (OSError, UnicodeError):
        pass
    raise Problem(
        "That file is neither a picture nor UTF-8 text.", "Open it, copy what is in it, and paste that here."
    )


def _decode(image: QImage) -> str:
    import zxingcpp

    if image.isNull():
        raise Problem("That picture is damaged or too large.", "Paste the text instead.")
    # A code on a transparent background would otherwise be black on black.
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(0xFFFFFF)
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    gray = flat.convertToFormat(QImage.Format.Format_Grayscale8)
    codes = zxingcpp.read_barcodes(gray, zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode))
    if not codes:
        raise Problem(
            "There is no QR code in that picture.", "Try a sharper picture, or paste the text instead."
        )
    return "\n".join(dict.fromkeys(code.text for code in codes))
