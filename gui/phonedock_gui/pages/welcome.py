"""The first screen, while there is no phone."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout

from phonedock_bridge import programs
from phonedock_gui.background import in_background
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.pages.suggestions import Suggestions
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import STRETCH, Page, centered, column, row
from phonedock_gui.widgets.pictures import Glyph, Spinner, Tile
from phonedock_gui.widgets.text import Paragraph


def network_notice() -> str:
    return tr("If this computer or its firewall asks to let Phonedock use the network, choose Allow.")


def demo_button(model: Model) -> Button | None:
    start = partial(programs.start_detached, programs.TRAY, ["--demo"])
    run = partial(in_background, model, start, lambda _: None, model.tell)
    return None if model.is_demo else Button(tr("No phone at hand? Try the demo"), run, "link")


class WelcomePage(Page):
    def __init__(self, model: Model) -> None:
        super().__init__()
        find = Button(tr("Find my phone"), partial(model.go, Place("add")), "primary")
        find.setMinimumSize(200, 40)
        self.fill(
            STRETCH,
            _picture(),
            10,
            Paragraph(tr("Let your AI apps use your phone"), scale=1.9, bold=True).centered(),
            Paragraph(
                tr(
                    "Phonedock connects Claude, Cursor and others to AutoJs6, ServerKit or any MCP server "
                    "on your phone. You see what they do, and can stop them at any time."
                ),
                "muted",
                scale=1.08,
            ).centered(),
            12,
            column(centered(find), centered(demo_button(model)), gap=6),
            8,
            Suggestions(model),
            STRETCH,
            Paragraph(network_notice(), "muted").centered(),
            widest=640,
        )


class LoadingPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.fill(STRETCH, centered(Spinner(28)), STRETCH)


def _picture() -> QBoxLayout:
    ends = [Tile(name, "accent", 56) for name in ("apps", "phone")]
    dots = [Glyph("more", "muted", 26) for _ in ends]
    return row(STRETCH, ends[0], dots[0], Glyph("phonedock", size=92), dots[1], ends[1], STRETCH, gap=14)
