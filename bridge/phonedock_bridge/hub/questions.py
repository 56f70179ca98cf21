"""Questions that wait for the person. Unanswered means no."""

import asyncio
import time
from typing import NamedTuple

from phonedock_bridge.api.intents import Answer
from phonedock_bridge.api.views import Advice, Choice, Question, QuestionKind
from phonedock_bridge.hub.board import Board
from phonedock_bridge.problem import Problem

_TRAY_START_SECONDS = 15.0


class _Open(NamedTuple):
    question: Question
    answer: asyncio.Future[Answer]


class Questions:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._open: dict[int, _Open] = {}

    @property
    def waiting(self) -> tuple[Question, ...]:
        return tuple(question for question, _ in self._open.values())

    async def ask(
        self,
        kind: QuestionKind,
        text: Advice,
        *,
        phone_id: str | None,
        seconds: float,
        detail: str = "",
        choices: tuple[Choice, ...] = (Choice.ALLOW, Choice.DENY),
    ) -> Answer | None:
        """None when time runs out, and at once when there is nobody to ask."""
        if not self._board.summon():
            return None
        question = Question(
            id=self._board.new_id(),
            kind=kind,
            phone_id=phone_id,
            text=text,
            detail=detail,
            choices=choices,
            expires_at=time.time() + seconds,
        )
        asked = self._open[question.id] = _Open(question, asyncio.get_running_loop().create_future())
        self._board.changed()
        try:
            async with asyncio.timeout(seconds):
                if not self._board.watched.is_set():
                    await asyncio.wait_for(self._board.watched.wait(), _TRAY_START_SECONDS)
                return await asked.answer
        except TimeoutError:
            return None
        finally:
            del self._open[question.id]
            self._board.changed()

    def answer(self, answer: Answer) -> None:
        asked = self._open.get(answer.question)
        if not asked or asked.answer.done() or answer.choice not in asked.question.choices:
            raise Problem("That question is no longer open.", "Ask the AI app to try again.", code="too_late")
        asked.answer.set_result(answer)
