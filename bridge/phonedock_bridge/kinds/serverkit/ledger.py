"""What the next hub must know of each phone: our session there, and a switch that may still land."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from phonedock_bridge.problem import Problem
from phonedock_bridge.statefile import StateFile
from phonedock_bridge.tasks import log

_MOST_ENTRIES = 64


class LooseSwitch(Struct, frozen=True):
    """A switch that was sent and never answered."""

    choice: str | None
    until: float


class Entry(Struct, frozen=True):
    session: str = ""  # with this, anyone on the network can use the pairing
    greeting: str = ""  # the reply to `initialize`
    plain_refusal: str = ""  # see `Gate`
    loose: dict[str, LooseSwitch] = {}  # by slot

    def __repr__(self) -> str:
        return "Entry(...)"


class _Entries(Struct):
    phones: dict[str, Entry] = {}


class Ledger:
    """An entry is kept under each name of its phone, so that saving or forgetting the phone loses nothing."""

    def __init__(self, folder: Path) -> None:
        self._file = StateFile(folder / "serverkit.json", _Entries)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        try:
            return self._file.load().phones
        except Problem as problem:
            log.warning("%s", problem)
            return {}

    def read(self, names: Sequence[str]) -> Entry:
        return next((self._entries[name] for name in names if name in self._entries), Entry())

    def write(self, names: Sequence[str], entry: Entry) -> None:
        others = [item for item in self._entries.items() if item[0] not in names]
        self._entries = dict(others[-_MOST_ENTRIES:]) | dict.fromkeys(names, entry)
        try:
            self._file.save(_Entries(self._entries))
        except Problem as problem:
            log.warning("%s", problem)
