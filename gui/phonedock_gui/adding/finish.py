"""Step three: the phone works; now the AI apps."""

from functools import partial

from phonedock_bridge.api.views import PhoneView
from phonedock_gui import words
from phonedock_gui.adding.step import Step
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.pages.app_list import AppList
from phonedock_gui.pages.settings import LoginRow
from phonedock_gui.pages.suggestions import Suggestions
from phonedock_gui.widgets.blocks import Banner
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import STRETCH, Rows, card, row


class FinishStep(Step):
    def __init__(self, model: Model, phone: PhoneView, *, is_first: bool) -> None:
        super().__init__(model)
        self._phone_id, self._done = phone.id, Rows()
        login = LoginRow(model) if is_first and not model.is_demo else None
        if login:
            login.switch(True)
        first_use = {
            "autojs6": tr("The first time an app uses it, tap Allow on the phone."),
            "serverkit": tr("The first time an app uses it, the phone shows a code to type in here."),
            "generic": "",
        }[phone.kind]
        proof = (
            words.dotted(tr("{phone} is connected", phone=phone.name), words.tools(phone.tool_count))
            if phone.tool_count
            else tr("{phone} is saved", phone=phone.name)  # an old entry is taken over with the phone off too
        )
        self.frame(
            3,
            tr("Choose your AI apps"),
            "",
            Banner("good", proof, first_use),
            AppList(model, phone),
            Suggestions(model, with_phones=False),
            card(login) if login else None,
            footer=row(STRETCH, self._done),
        )
        model.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        """Done becomes the next step once an app has the phone."""
        is_added = any(app.entry(self._phone_id) for app in self.model.app_views)
        go = partial(self.model.go, Place("phone", self._phone_id))
        self._done.show_rows(
            {"": is_added}, lambda ready: Button(tr("Done"), go, "primary" if ready else "plain")
        )
