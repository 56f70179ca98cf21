"""What every view draws: the hub's latest snapshot and the state of the AI apps."""

from collections.abc import Callable
from functools import partial
from threading import Event
from typing import Literal, NamedTuple

from msgspec import structs
from PySide6.QtCore import QObject, QTimer, Signal

from phonedock_bridge.api.intents import Intent, Pause, Watch
from phonedock_bridge.api.views import Advice, PhoneView, Snapshot
from phonedock_bridge.apps import Apps, AppView
from phonedock_gui.background import Result, Stream, in_background, on_gui_thread

_RECONNECT_MS = 1000
_SURVEY_MS = {True: 3000, False: 30_000}  # by whether the window is open


class Place(NamedTuple):
    """A page of the window. `subject` is a phone's id, or for "add" the key of a `Found`."""

    page: Literal["home", "phone", "add", "token", "finish", "activity", "troubleshoot", "settings"]
    subject: str = ""


class Model(QObject):
    changed = Signal()  # anything but the activity, which changes ten times a second
    activity_changed = Signal()
    told = Signal(object)
    acted = Signal()
    place_wanted = Signal(object)
    quit_wanted = Signal()

    def __init__(self, apps: Apps, *, is_demo: bool = False) -> None:
        super().__init__()
        self.apps = apps
        self.hub = apps.hub
        self.is_demo = is_demo
        self.snapshot = Snapshot()
        self.app_views: tuple[AppView, ...] = ()
        self.loaded = False
        self._hub_trouble: Advice | None = None
        self._survey_trouble: Advice | None = None
        self._surveying = self._survey_again = False
        self._awaiting_survey: list[tuple[QObject, Callable[[], object]]] = []
        self._last_sent: Event | None = None
        self._survey_timer = QTimer(self, interval=_SURVEY_MS[False])
        self._survey_timer.timeout.connect(self.survey)

    @property
    def trouble(self) -> Advice | None:
        """What is wrong with no one phone."""
        return self._hub_trouble or self.snapshot.advice or self._survey_trouble

    @property
    def is_in_service(self) -> bool:
        """Whether any AI app could reach a phone, which a `--serverkit` entry can with none saved."""
        return bool(self.snapshot.phones) or any(app.entries for app in self.app_views)

    def phone(self, phone_id: str | None) -> PhoneView | None:
        return next((phone for phone in self.snapshot.phones if phone.id == phone_id), None)

    def go(self, place: Place) -> None:
        self.place_wanted.emit(place)

    def tell(self, *messages: Advice) -> None:
        """In one dialog: how something that the person just did has gone."""
        if messages:
            self.told.emit(messages)

    def start(self) -> None:
        self._watch()
        self._survey_timer.start()

    def set_watched(self, watched: bool) -> None:
        self._survey_timer.setInterval(_SURVEY_MS[watched])
        if watched:
            self.survey()

    def send(self, intent: Intent[Result], done: Callable[[Result], object] = lambda _: None) -> None:
        """In the person's order, or an earlier "Resume" could overtake a later "Pause"."""
        earlier, sent = self._last_sent, Event()
        self._last_sent = sent

        def ask_in_turn() -> Result:
            if earlier:
                earlier.wait()
            try:
                return self.hub.ask(intent)
            finally:
                sent.set()

        self.act(ask_in_turn, done)

    def toggle_pause(self) -> None:
        self.send(Pause(not self.snapshot.paused))

    def act(self, job: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """Changes something in the background. A refusal is told in a dialog."""

        def succeeded(result: Result) -> None:
            self.survey()
            self.acted.emit()
            done(result)

        in_background(self, job, succeeded, self.tell)

    def adopt(self, phone: PhoneView) -> None:
        """A phone that was just saved, ahead of the snapshot that will list it."""
        if not self.phone(phone.id):
            self.show(structs.replace(self.snapshot, phones=(*self.snapshot.phones, phone)))

    def show(self, snapshot: Snapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        is_fresh = not self.loaded or self._hub_trouble
        self.loaded, self._hub_trouble = True, None
        if is_fresh or _saved(before) != _saved(snapshot):
            self.survey()
        if is_fresh or structs.replace(before, activity=snapshot.activity) != snapshot:
            self.changed.emit()
        if before.activity != snapshot.activity:
            self.activity_changed.emit()

    def survey(self) -> None:
        """Reads the apps' config files again. One survey runs at a time, so the last one is the newest."""
        self._survey_again = self._surveying
        # Without the list of phones, every entry would look like that of a forgotten one.
        if self.loaded and not (self._surveying or self.snapshot.advice):
            self._surveying = True
            job = partial(self.apps.survey, self.snapshot.phones)
            in_background(self, job, self._surveyed, partial(self._surveyed, ()))

    def after_survey(self, owner: QObject, action: Callable[[], object]) -> None:
        """Acts once `app_views` shows a change that was just made, so that a row never flips back."""
        self.survey()
        if self._surveying:
            self._awaiting_survey.append((owner, action))
        else:
            action()

    def _surveyed(self, views: tuple[AppView, ...], trouble: Advice | None = None) -> None:
        self._surveying = False
        if self._survey_again:
            self.survey()
        elif (views, trouble) != (self.app_views, self._survey_trouble):
            self.app_views, self._survey_trouble = views, trouble
            self.changed.emit()
        while self._awaiting_survey and not self._surveying:
            on_gui_thread(*self._awaiting_survey.pop())

    def _watch(self) -> None:
        Stream(self, partial(self.hub.stream, Watch()), self.show, self._lost)

    def _lost(self, advice: Advice) -> None:
        """A hub that merely stopped is started again, so the person need not hear of it."""
        if advice.code != "hub_stopped":
            self._hub_trouble = advice
            self.changed.emit()
        QTimer.singleShot(_RECONNECT_MS, self, self._watch)


def _saved(snapshot: Snapshot) -> list[tuple[str, list[str]]]:
    return [(phone.id, list(phone.access)) for phone in snapshot.phones]
