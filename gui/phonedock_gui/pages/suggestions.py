"""Things that the person may want to bring in: a phone that appeared, and set-ups from other programs."""

from functools import partial

from PySide6.QtWidgets import QWidget

from phonedock_bridge.api.intents import Ignore
from phonedock_bridge.api.views import Advice, Found
from phonedock_bridge.apps import Change, OldEntry
from phonedock_gui import words
from phonedock_gui.background import in_background, on_gui_thread
from phonedock_gui.fixes import TOKEN_TROUBLES, tell_next_step
from phonedock_gui.language import cause, tr
from phonedock_gui.model import Model, Place
from phonedock_gui.widgets.blocks import list_row
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.dialogs import ask_text
from phonedock_gui.widgets.layout import Rows
from phonedock_gui.widgets.pictures import Tile

_MOST_PHONES = 3  # the rest are under "Add a phone"


class Suggestions(Rows):
    def __init__(self, model: Model, *, with_phones: bool = True) -> None:
        super().__init__(as_card=True)
        self._model, self._most_phones = model, _MOST_PHONES * with_phones
        model.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        new = [found for found in self._model.snapshot.found if not (found.saved_id or found.ignored)]
        rows: dict[object, Found | OldEntry] = {found.key: found for found in new[: self._most_phones]}
        rows |= {old: old for app in self._model.app_views for old in app.old_entries}
        self.show_rows(rows, lambda item: self._found(item) if isinstance(item, Found) else self._old(item))

    def _found(self, found: Found) -> QWidget:
        return list_row(
            Tile(words.kind_icon(found.kind)),
            found.name,
            words.dotted(tr("New phone"), words.found_facts(found)),
            Button(tr("Ignore"), partial(self._model.send, Ignore(found.key)), "quiet"),
            Button(tr("Add"), partial(self._model.go, Place("add", found.key))),
        )

    def _old(self, old: OldEntry) -> QWidget:
        app = next(app.name for app in self._model.app_views if app.id == old.client)
        button = Button(tr("Take over"), lambda: self._take_over(old, button))
        return list_row(
            Tile("key", "warn" if old.has_token else "accent"),
            tr("“{name}” in {app}", name=old.name, app=app),
            tr("An older set-up, with its token in a plain file. Phonedock can keep it safe.")
            if old.has_token
            else tr("An older set-up that Phonedock can look after."),
            button,
        )

    def _take_over(self, old: OldEntry, button: Button) -> None:
        model, is_first = self._model, not self._model.snapshot.phones

        def done(change: Change) -> None:
            model.survey()
            if is_first and change.phone_id:  # the last step of a first run, with start at login
                model.go(Place("finish", change.phone_id))
            tell_next_step(model, change)

        def failed(advice: Advice) -> None:
            on_gui_thread(button, lambda: button.setEnabled(True))
            if advice.code not in TOKEN_TROUBLES:
                model.tell(advice)
                return
            text = tr("Copy the token on the phone, and paste it here.")
            job = partial(model.apps.take_over, old)
            ask_text(window, cause(advice), text, verb=tr("Take over"), job=job, done=done, secret=True)

        # This page may be gone by the end: the first phone replaces the welcome.
        window = self.window()
        button.setEnabled(False)
        in_background(window, partial(model.apps.take_over, old), done, failed)
