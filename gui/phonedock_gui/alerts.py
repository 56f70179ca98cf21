"""What cannot wait, above whichever page is open."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from phonedock_bridge.api.intents import Pause
from phonedock_bridge.api.views import Advice, Notice, PairingPrompt, Question
from phonedock_gui.fixes import fixes_for
from phonedock_gui.language import cause, remedy, tr
from phonedock_gui.model import Model
from phonedock_gui.question import QuestionCard
from phonedock_gui.theme import Tone
from phonedock_gui.widgets.blocks import Banner, advice_banner
from phonedock_gui.widgets.controls import Button
from phonedock_gui.widgets.layout import Rows, column, page_width, set_shown
from phonedock_gui.widgets.text import Countdown

_MOST = 2  # the page below must keep some room
_OUTCOME_SECONDS = {"paired": 8, "pairing-refused": 45}


class _Prompt(NamedTuple):
    phone: str
    prompt: PairingPrompt


class _Trouble(NamedTuple):
    advice: Advice
    client: str | None


class _Paused(NamedTuple):
    pass


_Alert = Question | _Prompt | Notice | _Trouble | _Paused


class Alerts(QWidget):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model, self._rows = model, Rows()
        self._dismissed = 0
        self._expiry = QTimer(self, singleShot=True, interval=1000)
        self._expiry.timeout.connect(self._draw)
        self.setLayout(page_width(column(16, self._rows, gap=0, margins=(32, 0))))
        model.changed.connect(self._draw)
        self._draw()

    def _draw(self) -> None:
        snapshot = self._model.snapshot
        timed = self._pairing()
        if timed:
            self._expiry.start()
        standing: list[_Alert] = [*timed, *self._troubles(), *([_Paused()] if snapshot.paused else [])]
        shown: Sequence[_Alert] = snapshot.questions[:1] or standing[:_MOST]
        self._rows.show_rows(dict(enumerate(shown)), self._build)
        set_shown(self, bool(shown))

    def _pairing(self) -> Sequence[_Prompt | Notice]:
        """The prompts that are open on phones, or else how the last one ended."""
        snapshot, now = self._model.snapshot, time.time()
        prompts = [
            _Prompt(phone.name, prompt)
            for phone in snapshot.phones
            for prompt in phone.prompts
            if prompt.expires_at > now
        ]
        outcomes = [notice for notice in snapshot.notices if notice.kind in _OUTCOME_SECONDS][-1:]
        return prompts or [
            last
            for last in outcomes
            if last.id > self._dismissed and now - last.at < _OUTCOME_SECONDS[last.kind]
        ]

    def _troubles(self) -> Iterator[_Trouble]:
        model = self._model
        if model.trouble:
            yield _Trouble(model.trouble, None)
        for app in model.app_views:
            for entry in app.entries:
                if entry.advice and not model.phone(entry.phone_id):  # the others are on their phones' pages
                    yield _Trouble(entry.advice, app.id)

    def _build(self, alert: _Alert) -> QWidget:
        match alert:
            case Question():
                return QuestionCard(self._model, alert)
            case _Prompt(phone, prompt):
                hint = tr(
                    "No prompt? Unlock it and expand the notification, or open its MCP Server settings."
                )
                return Banner(
                    "accent",
                    tr("{app} wants to use {phone}. Tap Allow on the phone.", app=prompt.app, phone=phone),
                    hint,
                    icon="phone",
                    beside=[Countdown(prompt.expires_at)],
                )
            case Notice():
                close = Button(tr("Dismiss"), partial(self._dismiss, alert), "quiet", "close").icon_only()
                tone: Tone = "good" if alert.kind == "paired" else "warn"
                return Banner(tone, cause(alert.text), remedy(alert.text), beside=[close])
            case _Trouble(advice, client):
                return advice_banner(advice, fixes_for(self._model, advice, client=client))
            case _Paused():
                resume = Button(tr("Resume all"), partial(self._model.send, Pause(False)), "primary")
                return Banner(
                    "muted",
                    tr("All phones are paused. No AI app can use them."),
                    icon="pause",
                    beside=[resume],
                )

    def _dismiss(self, notice: Notice) -> None:
        self._dismissed = notice.id
        self._draw()
