"""Step one: the live list of phones nearby."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from phonedock_bridge.api.intents import Search
from phonedock_bridge.api.views import Advice, Found
from phonedock_gui import words
from phonedock_gui.adding.step import Step, Target
from phonedock_gui.background import Stream
from phonedock_gui.language import in_full, tr
from phonedock_gui.model import Model
from phonedock_gui.pages.welcome import demo_button, network_notice
from phonedock_gui.widgets.blocks import footnote, list_row, numbered
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import STRETCH, Rows, card, column, panel, row
from phonedock_gui.widgets.pictures import Spinner, Tile
from phonedock_gui.widgets.text import Label, Paragraph

PATIENCE_MS = 10_000
_RETRY_MS = 2000


class FindStep(Step):
    def __init__(self, model: Model, chosen: Found | None = None) -> None:
        """`chosen` is a phone that needs no token, and that the person has picked already."""
        super().__init__(model)
        self._found: tuple[Found, ...] = ()
        self._chosen: Found | None = None
        self._has_waited = False
        self._list, self._help = Rows(as_card=True), Rows()
        others = (
            Button(tr("Type or paste an address"), partial(self.paste_wanted.emit, Target())),
            Button(tr("Send from phone"), partial(self.send_wanted.emit, Target()), icon="code"),
        )
        self.frame(
            1,
            tr("Find your phone"),
            tr("Put it on the same Wi-Fi as this computer, or plug it in."),
            self._list,
            self._help,
            footnote("info", network_notice()),
            footer=self.footer(*others),
        )
        self.show_found(())
        self._search()
        QTimer.singleShot(PATIENCE_MS, self, self.lose_patience)
        if chosen:
            self._choose(chosen)

    def show_found(self, found: tuple[Found, ...]) -> None:
        self._found = found
        new = [phone for phone in found if not phone.saved_id]
        rows: dict[str | None, Found | None] = {phone.key: phone for phone in new}
        rows |= {phone.key: phone for phone in found if phone.saved_id} | {None: None}
        self._list.show_rows(rows, self._build_row)
        is_stuck = self._has_waited and not self.model.is_demo and all(phone.advice for phone in new)
        self._help.show_rows({"": None} if is_stuck else {}, self._build_help)

    def lose_patience(self) -> None:
        self._has_waited = True
        self.show_found(self._found)

    def refused(self, advice: Advice) -> None:
        if advice.code == "token_missing":
            self.send_wanted.emit(Target(self._chosen))
        else:
            self.complain(advice)

    def _search(self) -> None:
        Stream(self, partial(self.model.hub.stream, Search()), self.show_found, self._search_failed)

    def _search_failed(self, advice: Advice) -> None:
        if advice.code == "hub_stopped":
            QTimer.singleShot(_RETRY_MS, self, self._search)
        else:
            self.complain(advice)

    def _choose(self, found: Found) -> None:
        self._chosen = found
        if found.needs_token:
            self.send_wanted.emit(Target(found))
        else:
            self.save(Target(found).intent())

    def _build_row(self, found: Found | None) -> QWidget:
        if found is None and self.model.is_demo:
            text = tr("Close the demo and open Phonedock to add your own.")
            return list_row(Tile("info"), tr("The demo looks for no real phones"), text)
        if found is None:
            looking = Label(tr("Looking for phones…"), "muted")
            return panel(row(8, Spinner(), 12, looking, STRETCH, margins=(16, 16)))
        picture = Tile(words.kind_icon(found.kind), "muted" if found.advice or found.saved_id else "accent")
        if found.advice:
            return list_row(picture, found.name, in_full(found.advice), tone="warn")
        add = Button(tr("Add"), partial(self._choose, found), "primary")
        add.setAccessibleDescription(found.name)
        control = Label(tr("Added already"), "muted") if found.saved_id else add
        return list_row(picture, found.name, words.found_facts(found), control)

    def _build_help(self, _: None) -> QWidget:
        steps = numbered(
            tr("AutoJs6: open its side menu and switch on MCP Server. It comes with the MCP Server plugin."),
            tr("For Wi-Fi, hold MCP Server there and choose Network, Allow local network connections."),
        )
        others = Paragraph(tr("ServerKit or another app: open it, and switch on its MCP server."))
        checks = (
            tr("The phone is awake, and on the same Wi-Fi as this computer."),
            tr("That Wi-Fi is not a guest network, and no VPN is on."),
            tr("With a cable: USB debugging is on, and you tapped Allow on the phone."),
        )
        checklist = column(*(footnote("check", check) for check in checks), gap=6)
        question = Paragraph(tr("Not in the list? On the phone:"), bold=True)
        advice = card(
            column(question, steps, others, gap=10, margins=(18, 14)),
            column(Paragraph(tr("Then check that:"), bold=True), checklist, margins=(18, 14)),
        )
        return panel(column(advice, row(demo_button(self.model), STRETCH), gap=4))
