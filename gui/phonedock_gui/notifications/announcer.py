"""Decides what is worth a notification, and where a click on it leads."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from phonedock_bridge.api.views import Advice, Notice
from phonedock_gui.fixes import TOKEN_TROUBLES
from phonedock_gui.language import cause, remedy, tr
from phonedock_gui.model import Model, Place
from phonedock_gui.notifications.message import Desktop, Message


class Announcer(QObject):
    def __init__(self, model: Model, desktop: Desktop, open_window: Callable[[], object]) -> None:
        super().__init__()
        self._model, self._desktop, self._open_window = model, desktop, open_window
        self._last_notice = 0
        self._question: int | None = None
        self._prompting: set[str] = set()
        self._broken: set[tuple[str, str]] = set()
        model.changed.connect(self._follow)

    def _follow(self) -> None:
        self._follow_notices()
        self._follow_questions()
        self._follow_entries()

    def _follow_notices(self) -> None:
        snapshot = self._model.snapshot
        fresh = [notice for notice in snapshot.notices if notice.id > self._last_notice]
        self._last_notice = max((notice.id for notice in fresh), default=self._last_notice)
        prompting = {phone.id for phone in snapshot.phones if phone.prompts}
        for phone_id in self._prompting - prompting:
            self._desktop.withdraw(f"pairing {phone_id}")
        self._prompting = prompting
        current = (notice for notice in fresh if notice.kind != "pairing" or notice.subject in prompting)
        for message in {message.key: message for message in map(self._about, current)}.values():
            self._desktop.show(message)

    def _about(self, notice: Notice) -> Message:
        phone = self._model.phone(notice.subject)
        # Wi-Fi that drops, or a keyring that locks, hits every phone at once, and is worth one notification.
        key = f"pairing {notice.subject}" if notice.kind == "pairing" else notice.kind
        message = _message(key, notice.text, partial(self._model.go, _place(notice)))
        if notice.kind == "pairing" and phone:
            return _urgent(message, max(prompt.expires_at for prompt in phone.prompts))
        return message

    def _follow_questions(self) -> None:
        """Only the first, which is the one that the window shows."""
        first = next(iter(self._model.snapshot.questions), None)
        if first and first.id != self._question:
            message = _message("question", first.text, self._open_window)
            self._desktop.show(_urgent(message._replace(text=tr("Click to answer.")), first.expires_at))
        elif self._question and not first:
            self._desktop.withdraw("question")
        self._question = first.id if first else None

    def _follow_entries(self) -> None:
        """One notification for all that broke at once, as they do when Phonedock is moved."""
        broken = {
            (app.id, entry.name): entry
            for app in self._model.app_views
            for entry in app.entries
            # An entry of a forgotten phone is on its way out; the window shows one that stays.
            if entry.advice and entry.advice.code != "phone_forgotten"
        }
        entry = next((entry for key, entry in broken.items() if key not in self._broken), None)
        self._broken = set(broken)
        if entry and entry.advice:
            go = partial(self._model.go, Place("phone", entry.phone_id or ""))
            self._desktop.show(_message("repair", entry.advice, go))


def _place(notice: Notice) -> Place:
    if notice.kind == "found":
        return Place("add", notice.subject)
    return Place("token" if notice.text.code in TOKEN_TROUBLES else "phone", notice.subject)


def _urgent(message: Message, expires_at: float) -> Message:
    """Stays while the call waits. Where it cannot be shown, the window opens instead."""
    return message._replace(seconds=max(expires_at - time.time(), 1), unseen=message.clicked)


def _message(key: str, advice: Advice, clicked: Callable[[], object]) -> Message:
    return Message(key, cause(advice), remedy(advice), clicked)
