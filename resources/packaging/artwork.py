"""Draws the app's icon in the forms that each system wants, into the folder named."""

import shutil
import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SOURCE = Path(__file__).parents[1] / "phonedock_resources" / "icons" / "phonedock.svg"
SIZES = (16, 24, 32, 48, 64, 128, 256)


def draw(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def main(folder: Path) -> None:
    icons = [draw(size) for size in SIZES]
    for name, icon in zip((f"{size}x{size}" for size in SIZES), icons, strict=True):
        icon.save(_theme_folder(folder, name) / "phonedock.png")
    shutil.copy(SOURCE, _theme_folder(folder, "scalable") / "phonedock.svg")
    icons[-1].save(folder / "phonedock.ico", append_images=icons, sizes=[icon.size for icon in icons])
    draw(1024).save(folder / "phonedock.icns")

    # The setup's side picture, at twice its size for sharp screens.
    side, icon = Image.new("RGB", (328, 628), "#eef2f8"), draw(192)
    side.paste(icon, (68, 96), icon)
    side.save(folder / "side.bmp")


def _theme_folder(folder: Path, size: str) -> Path:
    (path := folder / "hicolor" / size / "apps").mkdir(parents=True, exist_ok=True)
    return path


if __name__ == "__main__":
    main(Path(sys.argv[1]))
