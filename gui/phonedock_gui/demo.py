"""The demo: the real window with "Try a call", and a small window that stands in for the phones' screens."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from phonedock_bridge.api.views import Advice, PhoneView
from phonedock_bridge.demo.phone import DemoPhone, Screen
from phonedock_bridge.demo.stage import Demo, Tried
from phonedock_gui import application
from phonedock_gui.background import in_background, on_gui_thread
from phonedock_gui.language import tr
from phonedock_gui.model import Model
from phonedock_gui.shell import Shell
from phonedock_gui.widgets.blocks import Banner
from phonedock_gui.widgets.controls import Button, copy
from phonedock_gui.widgets.dialogs import Dialog
from phonedock_gui.widgets.layout import STRETCH, Rows, card, centered, column, row
from phonedock_gui.widgets.pictures import Glyph
from phonedock_gui.widgets.text import Countdown, Label, Line, Paragraph
from phonedock_gui.words import kind_icon

_PICTURE_HEIGHT = 380


class PhoneScreens(QWidget):
    """Beside the main window it opens only while a phone shows something."""

    def __init__(self, demo: Demo, beside: QWidget | None) -> None:
        super().__init__(beside, Qt.WindowType.Dialog if beside else Qt.WindowType.Window)
        self._demo, self._beside, self._screens = demo, beside, Rows()
        self.setWindowTitle(tr("Demo phones"))
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, beside is not None)
        self.setFixedWidth(self.fontMetrics().height() * 18)
        note = Paragraph(tr("A demo. With a real phone, you would see this on its screen."), "muted")
        self.setLayout(column(note, self._screens, STRETCH, gap=10, margins=(16, 14)))
        for phone in demo.phones:
            phone.on_change = partial(on_gui_thread, self, self._draw)
        self.setFocus()  # so that a stray key press answers no prompt
        self._draw()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._beside:
            QApplication.exit()

    def _draw(self) -> None:
        screens = {phone.kind: (phone, phone.screen) for phone in self._demo.phones}
        shown = {kind: pair for kind, pair in screens.items() if not self._beside or pair[1] != Screen()}
        self._screens.show_rows(shown, self._build)
        self.setFixedHeight(self.heightForWidth(self.width()))
        if self._beside and self.isHidden():
            corner = self._beside.geometry().bottomRight() - self.rect().bottomRight()
            self.move(corner.x() - 20, corner.y() - 50)
        self.setVisible(bool(shown))

    def _build(self, shown: tuple[DemoPhone, Screen]) -> QWidget:
        phone, screen = shown
        name = Line(phone.name, bold=True)
        icon = Glyph(kind_icon("serverkit" if phone is self._demo.serverkit else "autojs6"), size=20)
        parts = [row(icon, name, margins=(14, 10), grow=name)]
        for prompt in screen.prompts:
            deny = Button(tr("Deny"), partial(self._demo.autojs6.deny, prompt))
            allow = Button(tr("Allow"), partial(self._demo.autojs6.allow, prompt), "primary")
            question = Paragraph(tr("Allow {app} to control this phone?", app=prompt.client))
            parts.append(
                column(question, row(Countdown(prompt.expires_at), STRETCH, deny, allow), margins=(14, 12))
            )
        if screen.code:
            code = Label(screen.code, "accent", scale=2.2, bold=True)
            parts.append(
                column(
                    Paragraph(tr("Pairing code"), "muted").centered(), centered(code), gap=0, margins=(14, 12)
                )
            )
        if not self._beside:
            token = self._demo.autojs6.token if phone is self._demo.autojs6 else ""
            text = f"{phone.url}\nAuthorization: Bearer {token}" if token else phone.url
            button = Button(
                tr("Copy address and token") if token else tr("Copy address"),
                lambda: copy(text, button),
                "primary" if token and not screen.prompts else "plain",
            )
            parts.append(column(Line(phone.url, "muted"), button, margins=(14, 12)))
        return card(*parts)


class TryACall(QWidget):
    def __init__(self, demo: Demo, model: Model, phone: PhoneView) -> None:
        super().__init__()
        self._demo, self._model, self._phone = demo, model, phone
        self._button = Button(tr("Try a call"), self._call, "primary")
        text = tr("See what happens when an AI app uses it. Nothing here touches your real apps.")
        self.setLayout(column(Banner("accent", tr("This is a pretend phone"), text, beside=[self._button])))

    def _call(self) -> None:
        def finished(result: Tried | Advice) -> None:
            on_gui_thread(self._button, lambda: self._button.setEnabled(True))
            if isinstance(result, Tried):
                _show_answer(window, result)
            elif result.code == "call_failed":
                self._model.tell(
                    Advice("The call did not go through.", "An AI app would be told: {reason}", result.values)
                )
            else:
                self._model.tell(result)

        window, phone = self.window(), self._model.phone(self._phone.id) or self._phone
        self._button.setEnabled(False)
        in_background(window, partial(self._demo.try_call, phone), finished, finished)


def _show_answer(window: QWidget, tried: Tried) -> None:
    content: object = card(column(Paragraph(tried.text.strip()), margins=(14, 12)))
    if tried.image:
        picture, frame = QPixmap(), QLabel()
        picture.loadFromData(tried.image)
        ratio = window.devicePixelRatioF()
        picture = picture.scaledToHeight(
            int(_PICTURE_HEIGHT * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        frame.setPixmap(picture)
        frame.setAccessibleName(tr("A screenshot of the phone"))
        content = centered(frame)
    dialog = Dialog(
        window, tr("The phone answered"), tr("An AI app would get just this. The call is now under Activity.")
    )
    dialog.present([content], [Button(tr("Close"), dialog.reject, "primary")])


def run_demo(demo: Demo) -> int:
    qt, shell = application.create(), None
    if demo.apps:
        model = Model(demo.apps, is_demo=True)
        shell = Shell(model, partial(TryACall, demo, model))
        shell.window.present()
    screens = PhoneScreens(demo, shell.window if shell else None)
    try:
        return application.run(qt)
    finally:
        screens.hide()
        if shell:
            shell.window.hide()
