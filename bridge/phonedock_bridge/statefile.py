"""A versioned JSON file in the state folder. One that cannot be read is reported, never overwritten."""

from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from phonedock_bridge.problem import Problem
from phonedock_installers.atomic import write_atomically

Content = TypeVar("Content", bound=msgspec.Struct)


class _Versioned(msgspec.Struct):
    format: int


class StateFile(Generic[Content]):
    """`shape` has a default for every field: that is the content while there is no file."""

    def __init__(self, path: Path, shape: type[Content], version: int = 1) -> None:
        self.path = path
        self._shape = shape
        self._version = version

    def load(self) -> Content:
        try:
            text = self.path.read_text(encoding="utf-8-sig")
            if msgspec.json.decode(text, type=_Versioned).format > self._version:
                raise Problem(
                    "{file} was written by a newer Phonedock.",
                    "Update Phonedock to use it.",
                    code="state_newer",
                    file=self.path,
                )
            return msgspec.json.decode(text, type=self._shape)
        except FileNotFoundError:
            return self._shape()
        except (OSError, ValueError, RecursionError):
            raise Problem(
                "{file} is damaged, so Phonedock has left it as it is.",
                "Restore it from a backup, or move it away to start afresh.",
                code="state_damaged",
                file=self.path,
            ) from None

    def save(self, content: Content) -> None:
        self.load()
        text = msgspec.json.encode({"format": self._version, **msgspec.structs.asdict(content)})
        try:
            self.path.parent.mkdir(0o700, exist_ok=True)
            write_atomically(self.path, msgspec.json.format(text) + b"\n")
        except OSError:
            raise Problem(
                "Phonedock could not save {file}.", "Check that the disk is not full.", file=self.path
            ) from None
