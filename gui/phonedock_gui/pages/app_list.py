"""One phone's row for each AI app: add it, set its access, test it, take it out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from phonedock_bridge.api.intents import SetAccess
from phonedock_bridge.api.views import Access, Advice, PhoneView
from phonedock_bridge.apps import AppView, Change
from phonedock_gui import words
from phonedock_gui.background import Result, in_background
from phonedock_gui.fixes import afterwords, fixes_for, open_path
from phonedock_gui.language import in_full, tr
from phonedock_gui.model import Model
from phonedock_gui.theme import Tone
from phonedock_gui.widgets.blocks import Banner, advice_banner, buttons, list_row
from phonedock_gui.widgets.controls import Action, Button, DropDown
from phonedock_gui.widgets.layout import STRETCH, Rows, column, panel, row
from phonedock_gui.widgets.pictures import Glyph, Letters, Spinner
from phonedock_gui.widgets.text import Label, Paragraph

_ANY_OTHER = "other"  # the client id in a copied entry


class _Note(NamedTuple):
    """How the last thing done to an app went."""

    tone: Tone
    headline: str
    text: str = ""
    can_undo: bool = False


class _Row(NamedTuple):
    app: AppView
    access: Access | None
    connected: bool
    busy: bool
    note: _Note | Advice | None


class AppList(QWidget):
    """With no `phone`, it lists the `--serverkit` entries that exist."""

    def __init__(self, model: Model, phone: PhoneView | None) -> None:
        super().__init__()
        self._model, self._phone, self._phone_id = model, phone, phone.id if phone else None
        self._notes: dict[str, _Note | Advice] = {}
        self._seen: tuple[AppView, ...] = ()
        self._busy: set[str] = set()
        self._shows_all = False
        self._rows = Rows(as_card=True)
        self._more = Button("", self._toggle_all, "link")
        self._none = Paragraph(
            tr("No AI app was found. Install one, such as Claude Desktop, and it appears here."),
            "muted",
        )
        self.setLayout(column(self._none, self._rows, row(self._more, STRETCH)))
        model.changed.connect(self._draw)
        self._draw()

    def _toggle_all(self) -> None:
        self._shows_all = not self._shows_all
        self._draw()

    def _draw(self) -> None:
        phone = self._phone = self._model.phone(self._phone_id) or self._phone
        apps = self._model.app_views
        for app in apps:
            if (
                app not in self._seen
            ):  # "Added" must go when the entry does, and a complaint once it is mended
                self._notes.pop(app.id, None)
        self._seen = apps
        listed = [app for app in apps if app.entry(self._phone_id) or (phone and app.installed)]
        has_none = bool(phone and apps and not listed)
        if phone and self._shows_all:
            listed += [app for app in apps if app not in listed]
        if has_none or self._shows_all or (phone and _ANY_OTHER in phone.access):
            listed.append(AppView(id=_ANY_OTHER, name=tr("Any other app"), path=""))
        rows = {
            app.id: _Row(
                app,
                phone.access.get(app.id) if phone else None,
                bool(phone and app.name in phone.apps),
                app.id in self._busy,
                self._notes.get(app.id),
            )
            for app in listed
        }
        self._rows.show_rows(rows, self._build)
        self._more.relabel(tr("Show fewer apps") if self._shows_all else tr("Show all apps"))
        self._none.setVisible(has_none)
        self._more.setVisible(bool(phone and apps))

    def _build(self, shown: _Row) -> QWidget:
        app = shown.app
        entry = app.entry(self._phone_id)
        trouble = app.advice or (entry.advice if entry else None)
        tone: Tone = "muted"
        controls: list[object]
        if app.id == _ANY_OTHER:
            detail = tr("Paste the entry into its MCP settings. It holds no secret.")
            controls = [self._access_button(shown), Button(tr("Copy entry"), partial(self._copy, app))]
        elif trouble:
            detail, tone = in_full(trouble), "warn"
            repair = [Action(tr("Repair"), partial(self._add, app))]
            if trouble.code == "vanished":
                repair.append(Action(tr("Remove"), partial(self._remove, app)))
            controls = [*buttons(fixes_for(self._model, trouble) if app.advice else repair)]
        elif entry:
            detail = tr("Connected now") if shown.connected else ""
            added = Label(tr("Added"), "good", bold=True)
            controls = [row(Glyph("check", "good", 16), added, 6, gap=4), self._access_button(shown)]
        else:
            detail = "" if app.installed else tr("Not installed")
            is_next_step = app.installed and app.id == self._first_installed()
            text = tr("Add to {app}", app=app.name)
            controls = [Button(text, partial(self._add, app), "primary" if is_next_step else "plain")]
        if shown.busy:
            controls = [Spinner(), 8]
        if app.id != _ANY_OTHER:
            more = Button(tr("More for {name}", name=app.name), look="quiet", icon="more").icon_only()
            controls.append(more.with_menu(self._menu(app)))
        line = list_row(
            Letters(_initials(app), "accent" if entry else "muted"), app.name, detail, *controls, tone=tone
        )
        if shown.note is None:
            return line
        return panel(column(line, row(12, self._note_banner(app, shown.note), 12, gap=0), 12, gap=0))

    def _first_installed(self) -> str | None:
        return next((app.id for app in self._model.app_views if app.installed), None)

    def _access_button(self, shown: _Row) -> Button | None:
        if not self._phone_id or (shown.access is None and shown.app.id == _ANY_OTHER):
            return None
        # The hub treats an app with no setting, such as one added by hand, as the strictest of the others.
        others = self._phone.access.values() if self._phone else ()
        current = shown.access or max(others, key=list(Access).index, default=Access.FULL)
        choices = [
            Action(
                words.access_name(access),
                partial(self._model.send, SetAccess(self._phone_id, shown.app.id, access)),
                access is current,
            )
            for access in Access
        ]
        button = DropDown(choices)
        button.setAccessibleDescription(tr("What {app} may do", app=shown.app.name))
        return button

    def _menu(self, app: AppView) -> list[Action | None]:
        actions: list[Action | None] = [
            Action(tr("Copy entry"), partial(self._copy, app)),
            Action(tr("Open file"), partial(open_path, Path(app.path))),
            Action(tr("Use another file…"), partial(self._choose_file, app)),
        ]
        if app.path_is_chosen:
            actions.append(Action(tr("Use the usual file"), partial(self._use_file, app, None)))
        if app.entry(self._phone_id):
            actions.insert(0, Action(tr("Test connection"), partial(self._test, app)))
            actions += [None, Action(tr("Remove from {app}", app=app.name), partial(self._remove, app))]
        return actions

    def _note_banner(self, app: AppView, note: _Note | Advice) -> Banner:
        if isinstance(note, Advice):
            by_hand = [Action(tr("Copy entry"), partial(self._copy, app))] * (note.code == "unwritable")
            return advice_banner(note, by_hand or fixes_for(self._model, note, self._phone_id, app.id))
        undo = [Button(tr("Undo"), partial(self._remove, app), "link")] if note.can_undo else []
        return Banner(note.tone, note.headline, note.text, beside=undo)

    def _add(self, app: AppView) -> None:
        def added(change: Change) -> _Note:
            return _after(change, tr("Added to {app}.", app=app.name))._replace(can_undo=True)

        self._work(app, partial(self._model.apps.add, app.id, self._phone), added)

    def _remove(self, app: AppView) -> None:
        job = partial(self._model.apps.remove, app.id, self._phone)
        self._work(app, job, lambda change: _after(change, tr("Removed from {app}.", app=app.name)))

    def _test(self, app: AppView) -> None:
        job = partial(self._model.apps.test_connection, app.id, self._phone)
        self._work(app, job, lambda count: _Note("good", tr("It works: {tools}.", tools=words.tools(count))))

    def _copy(self, app: AppView) -> None:
        def copied(text: str) -> _Note:
            QApplication.clipboard().setText(text)
            return _Note("good", tr("The entry is on the clipboard."))

        client = None if app.id == _ANY_OTHER else app.id
        self._work(app, partial(self._model.apps.entry_text, client, self._phone), copied)

    def _choose_file(self, app: AppView) -> None:
        chooser = QFileDialog(self, tr("Choose the settings file of {app}", app=app.name), app.path)
        chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
        chooser.fileSelected.connect(lambda path: self._use_file(app, Path(path)))
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def _use_file(self, app: AppView, path: Path | None) -> None:
        note = _Note("good", tr("Phonedock now uses {path}.", path=path)) if path else None
        self._work(app, partial(self._model.apps.use_file, app.id, path), lambda _: note)

    def _work(
        self, app: AppView, job: Callable[[], Result], describe: Callable[[Result], _Note | None]
    ) -> None:
        def finished(note: _Note | Advice | None) -> None:
            self._busy.discard(app.id)
            if note:
                self._notes[app.id] = note
            self._draw()

        def settle(note: _Note | Advice | None) -> None:
            self._model.after_survey(self, partial(finished, note))

        self._busy.add(app.id)
        self._notes.pop(app.id, None)
        self._draw()
        in_background(self, job, lambda result: settle(describe(result)), settle)


def _after(change: Change, headline: str) -> _Note:
    return _Note("warn" if change.notes else "good", headline, "\n".join(map(in_full, afterwords(change))))


def _initials(app: AppView) -> str:
    first, *others = app.name.split()
    return "+" if app.id == _ANY_OTHER else first[0] + others[0][0] if others else first[:2]
