"""Step two: the phone sends its token through a one-time page."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from phonedock_bridge.api.intents import Handoff
from phonedock_bridge.api.views import Advice, HandoffView
from phonedock_bridge.handoff.wording import TEXTS
from phonedock_gui.adding.qr import QrCode
from phonedock_gui.adding.step import Step, Target
from phonedock_gui.background import Stream
from phonedock_gui.fixes import TOKEN_TROUBLES
from phonedock_gui.language import cause, remedy, tr, translated
from phonedock_gui.model import Model
from phonedock_gui.pages.welcome import network_notice
from phonedock_gui.widgets.blocks import Banner, footnote, numbered
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import STRETCH, Rows, card, centered, column, panel, row
from phonedock_gui.widgets.pictures import Glyph, Spinner, Tile
from phonedock_gui.widgets.text import Countdown, Label, Paragraph

PATIENCE_MS = 45_000


class SendStep(Step):
    def __init__(self, model: Model, target: Target, *, is_forewarned: bool) -> None:
        """Serving the page can raise a firewall prompt, so that waits until the person has been told."""
        super().__init__(model)
        self._target = target
        self._page: Stream[HandoffView] | None = None
        self._body, self._hint = Rows(), Rows()
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.lose_patience)
        self.frame(
            None if target.saved else 2,
            tr("Replace the token") if target.saved else tr("Send the token from the phone"),
            tr(
                "The token is the key to {phone}. Phonedock keeps it in this computer's keyring.",
                phone=target.phone.name,
            )
            if target.phone
            else tr("The token is the key to your phone. Phonedock keeps it in this computer's keyring."),
            self._body,
            self._hint,
            footer=self.footer(Button(tr("Paste it here instead"), self._paste_instead, icon="clipboard")),
        )
        if is_forewarned or target.usb_serial:
            self._open_page()
        else:
            self._body.show_rows({"warning": None}, self._build_warning)

    def show_view(self, view: HandoffView) -> None:
        self._body.show_rows({"": view}, self._build)
        if view.stage != "waiting":
            self._patience.stop()
            self._hint.show_rows({}, self._build_hint)

    def lose_patience(self) -> None:
        self._hint.show_rows({"": None}, self._build_hint)

    def refused(self, advice: Advice) -> None:
        """A wrong token needs a new page, since each takes one. After other trouble, Connect may yet work."""
        if advice.code in TOKEN_TROUBLES:
            self._open_page()
        self.complain(advice)

    def _open_page(self) -> None:
        if self._page:
            self._page.close()
        phone = self._target.phone
        intent = Handoff(
            serial=self._target.usb_serial,
            near=phone.url if phone else None,
            wording={text: translated(text) for text in TEXTS},
            language=tr("en"),  # each translation gives its own language's tag here
        )
        self.complain(None)
        self._body.show_rows({"": None}, self._build)
        self._page = Stream(self, partial(self.model.hub.stream, intent), self.show_view, self._page_failed)
        self._patience.start()

    def _page_failed(self, advice: Advice) -> None:
        self._patience.stop()
        self._body.show_rows({"": advice}, lambda _: self._retry(cause(advice), remedy(advice)))

    def _paste_instead(self) -> None:
        self.paste_wanted.emit(self._target)

    def _build(self, view: HandoffView | None) -> QWidget:
        if view is None:
            return card(column(centered(Spinner(28)), margins=(24, 110)))
        if view.stage == "expired":
            return self._retry(tr("Time has run out"), tr("Each link works for five minutes."))
        return self._build_received(view) if view.stage == "received" else self._build_steps(view)

    def _build_warning(self, _: None) -> QWidget:
        show = Button(tr("Show the code"), self._open_page, "primary")
        return self._message("code", tr("You will scan a code with the phone"), network_notice(), show)

    def _build_steps(self, view: HandoffView) -> QWidget:
        is_open, by_usb = view.stage == "opened", self._target.usb_serial
        phone = self._target.phone
        copy = (
            tr("On the phone, copy the token in the settings of its MCP server.")
            if phone and phone.kind != "autojs6"
            else tr("In AutoJs6, hold MCP Server in the side menu, then copy the access token.")
        )
        reach = (
            tr("Go to the page that Phonedock has opened in the phone's browser.")
            if by_usb
            else tr("Point the phone's camera at this code, and open the link.")
        )
        progress = row(
            Glyph("done", "good", 20) if is_open else Spinner(),
            Label(tr("The page is open on the phone") if is_open else tr("Waiting for the phone…"), "muted"),
            STRETCH,
            Countdown(view.expires_at),
        )
        steps = column(
            STRETCH, numbered(copy, reach, tr("Paste the token there, and tap Send.")), STRETCH, gap=0
        )
        picture = Tile("phone", size=110) if by_usb else QrCode(view.link)
        guide = row(picture, steps, gap=20, margins=(18, 18), grow=steps)
        note = None if by_usb or is_open else footnote("info", network_notice())
        return panel(column(card(guide, column(progress, margins=(18, 12))), note, gap=12))

    def _build_received(self, view: HandoffView) -> QWidget:
        connect = partial(self.save, self._target.intent(handoff=view.id))
        phone = self._target.phone
        sender = phone.name if phone and self._target.usb_serial else view.sender  # not its serial number
        ending = view.token_ending
        text = (
            tr("It came from {sender}. Your phone should show the same ending:", sender=sender)
            if ending
            else tr("It came from {sender}.", sender=sender)
        )
        buttons = Button(tr("That was not me"), self._open_page), Button(tr("Connect"), connect, "primary")
        return self._message("key", tr("Did you just send this?"), text, *buttons, ending=ending)

    def _retry(self, headline: str, text: str) -> QWidget:
        if self._target.usb_serial:
            return self._message("phone", headline, text, Button(tr("Try again"), self._open_page, "primary"))
        return self._message(
            "code", headline, text, Button(tr("Make a new code"), self._open_page, "primary")
        )

    def _message(
        self, icon: str, headline: str, text: str, *buttons: Button, ending: str | None = None
    ) -> QWidget:
        return card(
            column(
                centered(Tile(icon, size=56)),
                4,
                Paragraph(headline, scale=1.2, bold=True).centered(),
                Paragraph(text, "muted").centered() if text else None,
                centered(Label(ending, scale=2, bold=True)) if ending else None,
                8,
                centered(*buttons),
                margins=(32, 36),
            )
        )

    def _build_hint(self, _: None) -> QWidget:
        text = (
            tr("Unlock the phone. If no page is there, paste the token here instead.")
            if self._target.usb_serial
            else tr(
                "A firewall or a guest network may be in the way. Plug the phone in, or paste the token here."
            )
        )
        return Banner("warn", tr("Does the page not open?"), text)
