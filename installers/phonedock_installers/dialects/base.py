"""What the dialects share: their interface, and finding one's way in lines of text."""

import re
from typing import Any, Literal, Protocol

Keys = tuple[str, ...]

NEWLINE = re.compile(r"\r\n|\n|\r")
SPACE = " \t\r\n"
_INDENT = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


class Document(Protocol):
    """A parsed text. Edits return a new text, which the caller parses again before trusting it."""

    text: str
    data: Any

    def put(self, keys: Keys, value: object) -> str:
        """Sets a value, making the mappings above it that are missing or null."""

    def delete(self, keys: Keys) -> str: ...

    def repeats(self, key: str) -> bool:
        """Whether a top-level key occurs more than once, which only JSON allows."""


class Malformed(Exception):
    """Never holds the offending text, which may be a secret."""

    def __init__(
        self, line: int, kind: Literal["syntax", "comma", "comment", "trailing-comma", "cut-off"] = "syntax"
    ) -> None:
        super().__init__(line, kind)
        self.line, self.kind = line, kind


def nested(keys: Keys, value: object) -> object:
    for key in reversed(keys):
        value = {key: value}
    return value


def newline_of(text: str) -> str:
    found = NEWLINE.search(text)
    return found[0] if found else "\n"


def line_start(text: str, position: int) -> int:
    start = text.rfind("\n", 0, position) + 1
    return max(start, text.rfind("\r", start, position) + 1)


def line_end(text: str, position: int) -> int:
    return skip(_REST_OF_LINE, text, position)


def indent_at(text: str, position: int) -> str:
    start = line_start(text, position)
    return text[start : skip(_INDENT, text, start)]


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def before_newline(text: str, position: int) -> int:
    """Steps back over the line break that ends at `position`, if there is one."""
    if text.endswith("\r\n", 0, position):
        return position - 2
    return position - 1 if text.endswith(("\n", "\r"), 0, position) else position


def blanked(text: str) -> str:
    """As long as `text` and with the same line breaks, so that positions carry over."""
    return re.sub(r"[^\r\n]", " ", text) if "\n" in text else " " * len(text)


def append_lines(text: str, lines: list[str]) -> str:
    """Keeps a missing final line break missing, so that `without_lines` restores the text."""
    newline = newline_of(text)
    block = newline.join(lines)
    return text + block + newline if not text or text.endswith(("\n", "\r")) else text + newline + block


def insert_lines(text: str, after: int, lines: list[str]) -> str:
    end = line_end(text, after)
    newline = newline_of(text[end : end + 2] or text)  # that line's own, where a file mixes them
    return text[:end] + newline + newline.join(lines) + text[end:]


def without_lines(text: str, start: int, end: int) -> str:
    start, end = line_start(text, start), line_end(text, end)
    if end == len(text):
        return text[: before_newline(text, start)]
    return text[:start] + text[skip(NEWLINE, text, end) :]
