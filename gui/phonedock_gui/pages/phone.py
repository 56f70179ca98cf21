"""One phone: its state, what is wrong with it, and the AI apps that may use it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from phonedock_bridge.api.intents import Pause, Rename
from phonedock_bridge.api.views import PhoneState, PhoneView
from phonedock_bridge.apps import Change
from phonedock_gui import words
from phonedock_gui.fixes import fixes_for
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.pages.app_list import AppList
from phonedock_gui.pages.suggestions import Suggestions
from phonedock_gui.widgets.blocks import Banner, advice_banner, footnote
from phonedock_gui.widgets.controls import Action, Button
from phonedock_gui.widgets.dialogs import ask_text, confirm
from phonedock_gui.widgets.layout import STRETCH, Page, Rows, column, panel, row
from phonedock_gui.widgets.pictures import Tile
from phonedock_gui.widgets.text import Label, Line, Paragraph, heading

Extra = Callable[[PhoneView], QWidget]


class PhonePage(Page):
    """`extra` is the demo's addition to the page."""

    def __init__(self, model: Model, phone: PhoneView, extra: Extra | None = None) -> None:
        super().__init__()
        self._model, self._phone = model, phone
        self._header, self._state, self._guests = Rows(), Rows(), Rows()
        self.fill(
            self._header,
            self._state,
            extra(phone) if extra else None,
            4,
            heading(tr("AI apps")),
            self._guests,
            AppList(model, phone),
            Suggestions(model),
            STRETCH,
            footnote("shield", tr("The token stays in this computer's keyring. AI apps never see it."))
            if phone.has_token and not model.is_demo
            else None,
        )
        model.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        phone = self._phone = self._model.phone(self._phone.id) or self._phone
        self._header.show_rows({"": phone}, self._build_header)
        paused_alone = phone.paused and not self._model.snapshot.paused
        is_unwell = phone.advice and phone.state is not PhoneState.PAUSED
        self._state.show_rows({"": phone} if paused_alone or is_unwell else {}, self._build_state)
        listed = {app.name for app in self._model.app_views if app.installed}
        guests = ", ".join(app for app in phone.apps if app not in listed and self._model.app_views)
        self._guests.show_rows({"": guests} if guests else {}, _build_guests)

    def _build_header(self, phone: PhoneView) -> QWidget:
        status, is_paused = words.phone_status(phone), phone.state is PhoneState.PAUSED
        facts = words.dotted(
            words.route_name(phone.route),
            words.kind_name(phone.kind),
            words.tools(phone.tool_count) if phone.tool_count else "",
        )
        summary = row(Label(status.text, status.tone, bold=True), Line(f"· {facts}", "muted"), STRETCH, gap=5)
        names = column(Line(phone.name, scale=1.65, bold=True), summary, gap=0)
        pause = Button(
            tr("Resume") if is_paused else tr("Pause"),
            partial(self._model.send, Pause(not is_paused, phone.id)),
            "primary" if is_paused else "plain",
            "play" if is_paused else "pause",
        )
        more = Button(tr("More for {name}", name=phone.name), look="quiet", icon="more").icon_only()
        tile = Tile(words.kind_icon(phone.kind), "muted" if status.tone == "muted" else "accent", 56)
        return panel(
            row(tile, 8, names, pause, more.with_menu(self._menu(phone)), margins=(0, 4), grow=names)
        )

    def _build_state(self, phone: PhoneView) -> QWidget:
        if phone.paused or not phone.advice:
            return Banner("muted", tr("No AI app can use this phone until you resume it."), icon="pause")
        fixes = fixes_for(self._model, phone.advice, phone.id) or [self._troubleshoot()]
        return advice_banner(phone.advice, fixes, "muted" if phone.state is PhoneState.OFFLINE else "warn")

    def _troubleshoot(self) -> Action:
        return Action(tr("Troubleshoot"), partial(self._model.go, Place("troubleshoot", self._phone.id)))

    def _menu(self, phone: PhoneView) -> list[Action | None]:
        replace = Action(tr("Replace token"), partial(self._model.go, Place("token", phone.id)))
        return [
            Action(tr("Rename…"), self._rename),
            *([] if phone.kind == "serverkit" else [replace]),
            self._troubleshoot(),
            None,
            Action(tr("Forget…"), self._forget),
        ]

    def _rename(self) -> None:
        hub, phone = self._model.hub, self._phone
        ask_text(
            self,
            tr("Rename this phone"),
            tr("Its AI apps keep working."),
            verb=tr("Rename"),
            job=lambda name: hub.ask(Rename(phone.id, name)),
            initial=phone.name,
        )

    def _forget(self) -> None:
        model, phone = self._model, self._phone

        def forgotten(changes: tuple[Change, ...]) -> None:
            model.tell(*filter(None, (change.failure for change in changes)))

        confirm(
            self,
            tr("Forget {phone}?", phone=phone.name),
            tr("Phonedock deletes its token from this computer, and takes the phone out of every AI app."),
            Action(tr("Forget"), partial(model.act, partial(model.apps.forget, phone), forgotten)),
            look="danger",
        )


def _build_guests(apps: str) -> QWidget:
    """Apps that have no row to say so."""
    return Paragraph(tr("Connected now: {apps}", apps=apps), "muted")
