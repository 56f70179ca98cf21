"""The latest calls: who, what, where and how it went. In memory only, with no arguments or results."""

import time
from itertools import count

from phonedock_bridge.api.views import Call, Outcome
from phonedock_bridge.hub.board import Board

_MOST_CALLS = 200


class Activity:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._calls: dict[int, Call] = {}
        self._numbers = count(board.new_id())

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(self._calls.values())

    def begin(self, app: str, phone: str, tool: str) -> Call:
        call = Call(next(self._numbers), app, phone, tool, time.time())
        self._calls[call.number] = call
        if len(self._calls) > _MOST_CALLS:
            del self._calls[next(iter(self._calls))]
        self._board.changed()
        return call

    def end(self, call: Call, outcome: Outcome) -> None:
        if call.number in self._calls:
            seconds = max(time.time() - call.started_at, 0)
            self._calls[call.number] = Call(
                call.number, call.app, call.phone, call.tool, call.started_at, seconds, outcome
            )
            self._board.changed()
