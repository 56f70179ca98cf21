"""Takes the pictures for `scripts/screenshots`."""

import argparse
import os
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtWidgets import QApplication

from tests.gui.looks import look
from tests.gui.scenes import SCENES
from tests.rig import isolation

DOCS = Path(__file__).parents[2] / "docs/images"
IN_DOCS = ("window", "find", "send", "choose-apps", "pairing", "question", "activity", "troubleshoot")
LOOKS = {"": {}, "-dark": {"dark": True}, "-zh": {"chinese": True}, "-wide-font": {"font": "DejaVu Sans"}}


def photograph(name, suffix, folder):
    path = folder / f"{name}{suffix}.png"
    with look(**LOOKS[suffix]):
        scene = SCENES[name]()
        for _ in range(8):  # each layout passes its size outwards in a turn of its own
            scene.settle()
        scene.front.grab().save(str(path))
        scene.close()
    with Image.open(path) as picture:
        framed = ImageOps.expand(picture.convert("RGB"), 1, "#a8abb3")
    framed.save(path, optimize=True)


def main():
    parser = argparse.ArgumentParser(prog="scripts/screenshots", description="Redraws the pictures in docs/.")
    parser.add_argument("--all", type=Path, metavar="DIR", help="instead, put every scene in every look here")
    parser.add_argument("--only", nargs="+", choices=SCENES, default=SCENES, metavar="SCENE")
    parser.add_argument("--scale", default="2")
    options = parser.parse_args()
    wanted = [(name, "") for name in IN_DOCS] + [("window", "-zh")]
    if options.all:
        wanted = [(name, suffix) for suffix in LOOKS for name in SCENES]
    folder = options.all or DOCS
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        isolation.clean_environment()
        screen = Path(home, "screen.json")
        screen.write_text('{"screens": [{"width": 3840, "height": 2160}]}')
        platform = f"offscreen:configfile={screen}"
        os.environ.update(
            isolation.home_variables(Path(home)), QT_QPA_PLATFORM=platform, QT_SCALE_FACTOR=options.scale
        )
        application = QApplication([])
        for name, suffix in wanted:
            if name in options.only:
                photograph(name, suffix, folder)
        application.shutdown()


if __name__ == "__main__":
    main()
