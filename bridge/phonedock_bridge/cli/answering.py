"""Puts the hub's questions to the person at a terminal, where there is no tray to do it."""

import threading
from contextlib import closing

from phonedock_bridge.api.client import HubClient, Results
from phonedock_bridge.api.intents import Answer, Watch
from phonedock_bridge.api.views import Advice, Choice, Question, Snapshot
from phonedock_bridge.cli import terminal
from phonedock_bridge.problem import Problem

_WORDS = {Choice.ALLOW: "yes", Choice.DENY: "no", Choice.ALWAYS_FILE: "file", Choice.ALWAYS_FOLDER: "folder"}
_HINTS = {Choice.ALWAYS_FILE: "file = always this file", Choice.ALWAYS_FOLDER: "folder = always its folder"}


def answer_questions(hub: HubClient, *, once: bool) -> None:
    with closing(hub.stream(Watch())) as snapshots:
        watcher = _Watcher(snapshots)
        terminal.say(Advice("Waiting for questions. Press Ctrl+C to stop."))
        while True:
            question = watcher.next_question()
            reply = _put(question)
            # A reply counts only for the question that was on the screen, never for the one after it.
            if not watcher.settle(question):
                continue
            try:
                hub.ask(_understood(question, reply or ""))
            except Problem as problem:
                if once:
                    raise
                terminal.complain(problem)
            if once or reply is None:
                return


def _put(question: Question) -> str | None:
    terminal.say()
    terminal.say(question.text)
    if question.detail:
        terminal.say_lines(question.detail, "  | ")
    if question.kind == "code":
        return terminal.ask(Advice("Type the code, or just Enter to skip:"))
    options = ", ".join(_HINTS.get(choice, _WORDS[choice]) for choice in question.choices)
    return terminal.ask(Advice("Allow it? ({options})", "", {"options": options}))


def _understood(question: Question, reply: str) -> Answer:
    """Anything unclear means no."""
    if question.kind == "code":
        return Answer(question.id, Choice.ALLOW if reply else Choice.DENY, reply)
    word = "yes" if reply.lower() == "y" else reply.lower()
    return Answer(
        question.id, next((choice for choice in question.choices if _WORDS[choice] == word), Choice.DENY)
    )


class _Watcher:
    """Keeps reading the hub while the main thread waits for the keyboard."""

    def __init__(self, snapshots: Results[Snapshot]) -> None:
        self._changed = threading.Condition()
        self._open: dict[int, Question] = {}
        self._last_settled = -1
        self._on_screen: int | None = None
        self._ended: Problem | None = None
        threading.Thread(target=self._follow, args=(snapshots,), daemon=True).start()

    def next_question(self) -> Question:
        with self._changed:
            while not (waiting := [number for number in self._open if number > self._last_settled]):
                if self._ended:
                    raise self._ended
                self._changed.wait(0.5)  # Windows delivers Ctrl+C only between waits
            self._on_screen = min(waiting)
            return self._open[self._on_screen]

    def settle(self, question: Question) -> bool:
        """False if the question has meanwhile run out or been answered elsewhere."""
        with self._changed:
            self._on_screen, self._last_settled = None, question.id
            return question.id in self._open

    def _follow(self, snapshots: Results[Snapshot]) -> None:
        ended = Problem("Phonedock's background service stopped.", "Try again.")
        told: set[int] | None = None
        try:
            for snapshot in snapshots:
                for notice in snapshot.notices:
                    if told is not None and notice.id not in told:
                        terminal.say(notice.text)
                told = {notice.id for notice in snapshot.notices}
                self._update(snapshot.questions)
        except Problem as problem:
            ended = problem
        with self._changed:
            self._ended, self._open = ended, {}
            self._changed.notify()

    def _update(self, questions: tuple[Question, ...]) -> None:
        with self._changed:
            self._open = {question.id: question for question in questions}
            if self._on_screen is not None and self._on_screen not in self._open:
                self._on_screen = None
                terminal.say(Advice("That question is no longer open.", "Press Enter to go on."))
            self._changed.notify()
