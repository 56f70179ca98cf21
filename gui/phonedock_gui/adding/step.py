"""What the steps share: their frame, and the attempt to save the phone."""

from functools import partial
from typing import NamedTuple

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from phonedock_bridge.api.intents import AddPhone, ReplaceToken
from phonedock_bridge.api.views import Advice, Found, PhoneView
from phonedock_gui.background import in_background
from phonedock_gui.language import cause, remedy, tr
from phonedock_gui.model import Model
from phonedock_gui.widgets.blocks import Banner, advice_banner
from phonedock_gui.widgets.controls import Action, Button
from phonedock_gui.widgets.dialogs import confirm
from phonedock_gui.widgets.layout import STRETCH, Page, Rows, column, row
from phonedock_gui.widgets.pictures import Spinner
from phonedock_gui.widgets.text import Label, Paragraph, title


class Target(NamedTuple):
    """The phone that a token is wanted for. With neither part, what is sent or pasted tells which."""

    found: Found | None = None
    saved: PhoneView | None = None

    @property
    def phone(self) -> Found | PhoneView | None:
        return self.found or self.saved

    @property
    def usb_serial(self) -> str | None:
        return self.phone.serial if self.phone and self.phone.route == "usb" else None

    def intent(
        self, *, pasted: str = "", handoff: str | None = None, url: str | None = None
    ) -> AddPhone | ReplaceToken:
        if self.saved:
            return ReplaceToken(self.saved.id, pasted, handoff)
        if self.found:
            found = self.found
            return AddPhone(
                url=found.url, serial=found.serial, kind=found.kind, pasted=pasted, handoff=handoff
            )
        return AddPhone(url=url, pasted=pasted, handoff=handoff)


class Step(Page):
    went_back = Signal()
    send_wanted = Signal(object)  # a Target
    paste_wanted = Signal(object)  # a Target
    saved = Signal(PhoneView)

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        self.status = Rows()
        self._is_saving = False

    def frame(self, number: int | None, headline: str, text: str, *parts: object, footer: QBoxLayout) -> None:
        count = Label(tr("Step {number} of 3", number=number), "accent", bold=True) if number else None
        head = column(count, title(headline), Paragraph(text, "muted") if text else None, gap=3)
        self.fill(head, 4, self.status, *parts, STRETCH, footer=footer, widest=720)

    def footer(self, *buttons: Button | None) -> QBoxLayout:
        return row(Button(tr("Back"), self.went_back.emit, "quiet", "back"), STRETCH, *buttons)

    def complain(self, advice: Advice | None) -> None:
        self.status.show_rows({"": advice} if advice else {}, advice_banner)

    def save(self, intent: AddPhone | ReplaceToken) -> None:
        if not self._is_saving:
            self._is_saving = True
            self.status.show_rows({"": None}, _checking)
            job = partial(self.model.hub.ask, intent)
            in_background(self, job, self.saved.emit, partial(self._not_saved, intent))

    def refused(self, advice: Advice) -> None:
        self.complain(advice)

    def _not_saved(self, intent: AddPhone | ReplaceToken, advice: Advice) -> None:
        self._is_saving = False
        if advice.code == "untrusted_certificate" and isinstance(intent, AddPhone):
            self.complain(None)
            trusting = structs.replace(intent, fingerprint=advice.values["fingerprint"])
            trust = Action(tr("Trust this phone"), partial(self.save, trusting))
            confirm(self, cause(advice), remedy(advice), trust)
        else:
            self.refused(advice)


def _checking(_: None) -> QWidget:
    return Banner("accent", tr("Checking the phone…"), beside=[Spinner()])
