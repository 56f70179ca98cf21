"""Adds and removes one member of `{ a, b }`: a JSON object, a TOML inline table or a YAML flow mapping.

Removing a member that was just added gives back the same text.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from phonedock_installers.dialects.base import (
    NEWLINE,
    SPACE,
    Keys,
    before_newline,
    indent_at,
    line_end,
    line_start,
    newline_of,
    skip,
)

BLANK = re.compile(r"[ \t\r\n]*")


class Member(NamedTuple):
    keys: Keys  # more than one for a dotted TOML key
    start: int
    value_start: int
    end: int


class Braces(NamedTuple):
    text: str
    code: str  # `text` with its comments blanked
    opening: int
    closing: int
    members: list[Member]

    def add(self, render: Callable[[str | None], str], *, step: str, unfold: bool, gap: str = " ") -> str:
        """`render` gets the indentation of the member's own line, or None if it shares a line.

        `step` is one level of indentation, and `unfold` says whether `{}` may grow to several lines.
        """
        text, newline = self.text, newline_of(self.text)
        outer = indent_at(text, self.opening)
        at = self.opening + len(text[self.opening : self.closing].rstrip(SPACE))
        if at == self.opening + 1 and (unfold or NEWLINE.match(text, at)):
            tail = newline + ("" if NEWLINE.match(text, at) else outer)
            return text[:at] + newline + outer + step + render(outer + step) + tail + text[at:]

        if line_end(text, at) < self.closing:
            at = line_end(text, at)
            indent = next((indent_at(text, m.start) for m in self.members if self._leads(m)), outer + step)
            member = newline + indent + render(indent)
        else:
            member = gap + render(None)
        if not self.members:
            return text[:at] + member + text[at:]
        last = self.members[-1]
        if self._comma_after(last) is not None:
            return text[:at] + member + "," + text[at:]
        return text[: last.end] + "," + text[last.end : at] + member + text[at:]

    def remove(self, member: Member) -> str:
        text, index = self.text, self.members.index(member)
        start, end = member.start, member.end
        comma = self._comma_after(member)
        if comma is not None:
            text = text[:comma] + text[comma + 1 :]

        if self._leads(member) and not text[end : line_end(text, end)].strip(SPACE):
            start, end = before_newline(text, line_start(text, start)), line_end(text, end)
            if start == self.opening + 1 and text[skip(BLANK, text, end)] == "}":
                end, outer = skip(NEWLINE, text, end), indent_at(text, self.opening)
                end += len(outer) if text.startswith(outer, end) else 0
        elif text[start - 1] == " ":
            start -= 1
        text = text[:start] + text[end:]

        if comma is None and index and (previous := self._comma_after(self.members[index - 1])):
            text = text[:previous] + text[previous + 1 :]
        return text

    def _leads(self, member: Member) -> bool:
        return not self.text[line_start(self.text, member.start) : member.start].strip(SPACE)

    def _comma_after(self, member: Member) -> int | None:
        position = skip(BLANK, self.code, member.end)
        return position if self.code[position] == "," else None
