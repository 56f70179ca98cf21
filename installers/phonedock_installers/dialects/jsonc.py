"""JSON, with or without comments and trailing commas.

Whatever plain JSON lacks is blanked in a copy of the same length. The standard decoder then both
reads that copy and tells where each value lies in the original.
"""

import json
import re
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NoReturn

from phonedock_installers.dialects.base import (
    SPACE,
    Keys,
    Malformed,
    blanked,
    indent_at,
    line_start,
    nested,
    newline_of,
    skip,
)
from phonedock_installers.dialects.braces import BLANK, Braces, Member

_STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?'
# Everything up to a comment, and that comment. One that never ends is left for the decoder to refuse.
_COMMENT = re.compile(rf'((?:[^"/]++|{_STRING}|/(?![/*]))*+)(?:(//[^\r\n]*|/\*(?s:.*?)\*/)|(/\*(?s:.*))|\Z)')
_TRAILING_COMMA = re.compile(r",(?=[ \t\r\n]*+[}\]])")
_NOT_A_NUMBER = re.compile(_STRING + r"|(NaN|Infinity)")
_SEPARATOR = re.compile(r"[ \t\r\n,:]*")


class _NotANumber(Exception):
    """Python reads NaN and Infinity; no client does."""


def _refuse_constant(name: str) -> NoReturn:
    raise _NotANumber


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


class JsonDocument:
    def __init__(self, text: str, *, comments: bool, trailing_commas: bool) -> None:
        self.text = self._code = self._strict = text
        try:
            self.data = self._decode()
        except Malformed:
            if not comments:
                raise
            self._code = self._strict = _blank_comments(text)
            if trailing_commas:
                self._strict = _blank_trailing_commas(self._code)
            self.data = self._decode()

    def put(self, keys: Keys, value: object) -> str:
        text, newline = self.text, newline_of(self.text)
        if not self._strict.strip(SPACE):
            lead = text if not text or text.endswith("\n") else text + newline
            return lead + self._render(nested(keys, value), "") + newline
        braces, member, rest = self._find(keys)
        if member:
            on_one_line = not self._spread or line_start(text, member.start) <= braces.opening
            rendered = self._render(
                nested(rest, value), None if on_one_line else indent_at(text, member.start)
            )
            return text[: member.value_start] + rendered + text[member.end :]

        def render(indent: str | None) -> str:
            return f"{_dump(rest[0])}: {self._render(nested(rest[1:], value), indent)}"

        return braces.add(render, step=self._step, unfold=self._spread)

    def delete(self, keys: Keys) -> str:
        braces, member, rest = self._find(keys)
        return braces.remove(member) if member and not rest else self.text

    def repeats(self, key: str) -> bool:
        members = self._root.members if self._code.count(_dump(key)) > 1 else []
        return sum(member.keys == (key,) for member in members) > 1

    def _decode(self) -> Any:
        text = self._strict
        if skip(BLANK, text, 0) == len(text):
            return {}
        try:
            return _DECODER.decode(text)
        except json.JSONDecodeError as error:
            raise Malformed(error.lineno, _kind_of(error)) from None
        except _NotANumber:
            position = next(found.start() for found in _NOT_A_NUMBER.finditer(text) if found[1])
            raise Malformed(text.count("\n", 0, position) + 1) from None

    def _find(self, keys: Keys) -> tuple[Braces, Member | None, Keys]:
        """The innermost object on the way, its member for the next key, and the keys not reached."""
        braces = self._root
        while True:
            # Of two equal keys, parsers use the last.
            member = next((m for m in reversed(braces.members) if m.keys == keys[:1]), None)
            if not member:
                return braces, None, keys
            keys = keys[1:]
            if not keys or self._strict[member.value_start] != "{":
                return braces, member, keys
            braces = self._object_at(member.value_start)

    @cached_property
    def _root(self) -> Braces:
        return self._object_at(skip(BLANK, self._strict, 0))

    def _object_at(self, opening: int) -> Braces:
        text, members = self._strict, []
        position = skip(BLANK, text, opening + 1)
        while text[position] != "}":
            key, key_end = _DECODER.raw_decode(text, position)
            value_start = skip(_SEPARATOR, text, key_end)
            end = _DECODER.raw_decode(text, value_start)[1]
            members.append(Member((key,), position, value_start, end))
            position = skip(_SEPARATOR, text, end)
        return Braces(self.text, self._code, opening, position, members)

    @cached_property
    def _spread(self) -> bool:
        """False for a file that keeps all its settings on one line."""
        return not self.data or line_start(self.text, self._root.closing) > self._root.opening

    @cached_property
    def _step(self) -> str:
        indents = (
            (indent_at(self.text, member.start) for member in self._root.members[:2]) if self.data else ()
        )
        return next(filter(None, indents), "  ")

    def _render(self, value: object, indent: str | None) -> str:
        if indent is None or not isinstance(value, dict) or not value:
            return _dump(value)
        newline, inner = newline_of(self.text), indent + self._step
        lines = (f"{inner}{_dump(key)}: {self._render(item, inner)}" for key, item in value.items())
        return "{" + newline + f",{newline}".join(lines) + newline + indent + "}"


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _blank_comments(text: str) -> str:
    return "".join([code + blanked(comment) + rest for code, comment, rest in _COMMENT.findall(text)])


def _blank_trailing_commas(code: str) -> str:
    """With comments and escapes gone, a comma after an odd number of quotes is in a string."""
    plain = code.replace("\\\\", "__").replace('\\"', "__")
    commas, quotes, counted = [-1], 0, 0
    for found in _TRAILING_COMMA.finditer(plain):
        before = plain[counted : found.start()]
        quotes, counted = quotes + before.count('"'), found.start()
        if quotes % 2 == 0 and not before.rstrip(SPACE).endswith(("{", "[")):
            commas.append(counted)
    return " ".join(code[start + 1 : end] for start, end in pairwise([*commas, len(code)]))


def _kind_of(
    error: json.JSONDecodeError,
) -> Literal["syntax", "comma", "comment", "trailing-comma", "cut-off"]:
    before, after = error.doc[: error.pos].rstrip(SPACE), error.doc[error.pos :].lstrip(SPACE)
    if not after:
        return "cut-off"
    if after.startswith(("//", "/*")):
        return "comment"
    # Python 3.13 points at a trailing comma, earlier versions at the bracket after it.
    if re.match(r",\s*[}\]]", before[-1:] + after[:1]) or re.match(r",\s*[}\]]", after):
        return "trailing-comma"
    return "comma" if after[0] == '"' and "','" in error.msg else "syntax"
