"""Step two, the other way: paste or drop whatever the phone copies."""

from collections.abc import Callable

from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from phonedock_bridge.api.views import Advice
from phonedock_bridge.pasted import LONGEST_TEXT, read_pasted
from phonedock_bridge.problem import Problem
from phonedock_gui import words
from phonedock_gui.adding.qr import reader_for
from phonedock_gui.adding.step import Step, Target
from phonedock_gui.background import in_background
from phonedock_gui.language import tr
from phonedock_gui.model import Model
from phonedock_gui.widgets.blocks import footnote
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import card, column, panel, row
from phonedock_gui.widgets.text import Label, Paragraph


class _Field(QLineEdit):
    """Leaves pastes and drops to the window, which reads pictures and files too."""

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            event.ignore()
        else:
            super().keyPressEvent(event)


class PasteStep(Step):
    def __init__(self, model: Model, target: Target) -> None:
        super().__init__(model)
        self._target = target
        self._token = _Field(tr("Token"), tr("The token, or anything that the phone copies"))
        self._token.setEchoMode(QLineEdit.EchoMode.Password)
        self._understood = Paragraph("", "muted")
        self._address = _Field(tr("Address"), tr("For example 192.168.1.23:9637"))
        self._connect = Button(tr("Connect"), self._submit, "primary")
        paste = Button(
            tr("Paste"), lambda: self.take(reader_for(QApplication.clipboard().mimeData())), icon="clipboard"
        )
        token = _labelled(self._token, row(self._token, paste), self._understood)
        address = None if target.phone else _labelled(self._address, self._address)
        for entry in (self._token, self._address):
            entry.textChanged.connect(self._read)
            entry.returnPressed.connect(self._connect.click)
        self.frame(
            None if target.saved else 2,
            tr("Paste the token") if target.phone else tr("Paste what the phone copied"),
            target.phone.name if target.phone else tr("Phonedock picks out the address and the token."),
            card(column(token, address, gap=16, margins=(20, 18))),
            footnote(
                "code", tr("A picture of the phone's QR code works too. Paste it, or drop it on this window.")
            ),
            footer=self.footer(self._connect),
        )
        self._read()

    def showEvent(self, event: QShowEvent) -> None:
        self._token.setFocus()

    def take(self, read: Callable[[], str]) -> None:
        """Nothing is sent until the person has seen what was understood, and pressed Connect."""
        in_background(self, read, self._fill_in, self.complain)

    def _fill_in(self, text: str) -> None:
        try:
            pasted = read_pasted(text[: LONGEST_TEXT + 1])
        except Problem as problem:
            self.complain(Advice.of(problem))
            return
        if pasted.url:
            self._address.setText(pasted.url)
        # An address that is pasted after the token does not push the token out.
        if pasted.token or pasted.fingerprint:
            self._token.setText(text)
        elif self._target.phone or not pasted.url:
            self.complain(
                Advice("There is no token in that text.", "Copy the token on the phone and paste it again.")
            )
        self._token.setFocus()

    def _read(self) -> None:
        self.complain(None)
        try:
            pasted = read_pasted(self._token.text())
        except Problem as problem:
            self.complain(Advice.of(problem))
            self._connect.setEnabled(False)
            return
        token = pasted.token or ""
        ending = tr("Token ending in {ending}", ending=token[-4:]) if len(token) >= 16 else tr("Token found")
        self._understood.setText(words.dotted(pasted.name or "", ending if token else ""))
        self._understood.setVisible(bool(self._understood.text()))
        self._connect.setEnabled(
            bool(token if self._target.phone else pasted.url or self._address.text().strip())
        )

    def _submit(self) -> None:
        self.save(self._target.intent(pasted=self._token.text(), url=self._address.text().strip() or None))


def _labelled(entry: QLineEdit, *parts: object) -> QWidget:
    label = Label(entry.accessibleName(), bold=True)
    label.setBuddy(entry)
    return panel(column(label, *parts, gap=6))
