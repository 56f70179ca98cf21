"""Start at login, what ServerKit may touch, updates and Quit."""

from functools import partial

from PySide6.QtWidgets import QWidget

from phonedock_bridge import __version__
from phonedock_bridge.api.intents import AllowPath
from phonedock_bridge.api.views import Advice
from phonedock_gui import autostart
from phonedock_gui.background import in_background
from phonedock_gui.language import tr
from phonedock_gui.model import Model
from phonedock_gui.pages.app_list import AppList
from phonedock_gui.widgets.blocks import list_row
from phonedock_gui.widgets.controls import Button, Switch
from phonedock_gui.widgets.layout import STRETCH, Page, Rows, card, column, panel, row
from phonedock_gui.widgets.pictures import Glyph, Tile
from phonedock_gui.widgets.text import Paragraph, heading, title


class LoginRow(QWidget):
    """Shows what the system says, also after a change that it refused."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._switch = model, Switch(tr("Start at login"))
        why = tr("Phonedock waits near the clock, and tells you when a phone needs you.")
        self.setLayout(column(list_row(Tile("power"), tr("Start at login"), why, self._switch)))
        self._switch.clicked.connect(self.switch)
        self._read()

    def switch(self, on: bool) -> None:
        in_background(self, partial(autostart.set_enabled, on), lambda _: self._read(), self._refused)

    def _read(self) -> None:
        self._switch.setChecked(autostart.is_enabled())

    def _refused(self, advice: Advice) -> None:
        self._read()
        self._model.tell(advice)


class SettingsPage(Page):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        self._paths, self._news = Rows(as_card=True), Rows()
        self._check = Button(tr("Check for updates"), self._check_for_updates)
        version = tr("Version {version}", version=__version__)
        about = list_row(Glyph("phonedock"), "Phonedock", version, self._check)
        leaving = list_row(
            Tile("close", "muted"),
            tr("Quit Phonedock"),
            tr("AI apps stay connected unless you pause them."),
            Button(tr("Quit…"), model.quit_wanted.emit),
        )
        self._paths_section = _section(
            tr("Files that ServerKit may use"),
            tr("You allowed these for good, besides Downloads, Documents and Desktop."),
            self._paths,
        )
        self._serverkit_section = _section(
            tr("Apps that find ServerKit themselves"),
            tr("These look for a ServerKit phone on the network when you ask them to."),
            AppList(model, None),
        )
        general = card(about) if model.is_demo else card(LoginRow(model), about, leaving)
        self.fill(
            title(tr("Settings")), general, self._news, self._paths_section, self._serverkit_section, STRETCH
        )
        model.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        paths = self._model.snapshot.allowed_paths
        self._paths.show_rows({path: path for path in paths}, self._build_path)
        self._paths_section.setVisible(bool(paths))
        self._serverkit_section.setVisible(any(app.entry(None) for app in self._model.app_views))

    def _build_path(self, path: str) -> QWidget:
        text = Paragraph(path)
        remove = Button(tr("Remove"), partial(self._model.send, AllowPath(path, allowed=False)))
        remove.setAccessibleDescription(path)
        return panel(row(Glyph("folder", "muted", 20), text, remove, gap=12, margins=(16, 9), grow=text))

    def _check_for_updates(self) -> None:
        from phonedock_bridge import updates  # slow to import, and seldom wanted
        from phonedock_gui.pages.update_news import update_news

        def checked(update: updates.Update) -> None:
            self._check.setEnabled(True)
            self._news.show_rows({"": update}, update_news)

        self._check.setEnabled(False)
        self._news.show_rows({}, update_news)
        in_background(self, updates.check, checked, self._model.tell)


def _section(name: str, explanation: str, content: QWidget) -> QWidget:
    return panel(column(10, heading(name), Paragraph(explanation, "muted"), 6, content, gap=2))
