"""What a phone last said about itself, so that a client can start while the phone is off."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from phonedock_bridge.problem import Problem
from phonedock_bridge.statefile import StateFile
from phonedock_bridge.wire import jsontext


class Remembered(Struct, frozen=True, dict=True):
    """Results as JSON text, which keeps their bytes. Empty where the phone has not been met."""

    greeting: str = ""  # of `initialize`
    discovery: str = ""  # of `server/discover`, only for a phone that has no `initialize`
    tools: str = ""  # of `tools/list`, all pages

    @cached_property
    def reads_only(self) -> dict[str, bool]:
        """For each tool, whether it says that it changes nothing."""
        try:
            tools = jsontext.elements(jsontext.find(self.tools.encode(), "tools") or b"")
        except ValueError:
            return {}
        return {
            str(jsontext.value(tool, "name")): jsontext.value(tool, "annotations", "readOnlyHint") is True
            for tool in tools
        }


def as_text(result: jsontext.Text) -> str:
    return bytes(result).decode(errors="replace")


class Memory:
    """One phone's file. It is only a convenience, so trouble with it stops nothing."""

    def __init__(self, folder: Path, phone_id: str) -> None:
        self._file = StateFile(folder / "tools" / f"{phone_id}.json", Remembered)

    @cached_property
    def remembered(self) -> Remembered:
        with suppress(Problem):
            return self._file.load()
        return Remembered()

    def keep(self, remembered: Remembered) -> None:
        if remembered != self.remembered:
            self.remembered = remembered
            with suppress(Problem):
                self._file.save(remembered)

    def erase(self) -> None:
        self._file.path.unlink(missing_ok=True)
