"""TOML 1.1. The parser has accepted the text before it is scanned, so the scan need not validate."""

import json
import re
from functools import cached_property
from typing import NamedTuple

import tomli

from phonedock_installers.dialects.base import (
    SPACE,
    Keys,
    Malformed,
    append_lines,
    before_newline,
    blanked,
    indent_at,
    insert_lines,
    line_start,
    nested,
    skip,
    without_lines,
)
from phonedock_installers.dialects.braces import BLANK, Braces, Member

_SHORT_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_STRING = r'"""(?s:[^\\]|\\.)*?"{3,5}' + r"|'''(?s:.)*?'{3,5}|" + _SHORT_STRING
_COMMENT = re.compile(_STRING + r"|(#[^\r\n]*)")
_KEY_PART = re.compile(_SHORT_STRING + r"|[\w-]+")
_KEY = re.compile(rf"(?:{_SHORT_STRING}|[^=\]])*")
_VALUE_TOKEN = re.compile(_STRING + r"|[\[\]{},\n]|\Z")
_SEPARATOR = re.compile(r"[ \t\r\n,]*")


class _Line(NamedTuple):
    """A header or an assignment. `member.keys` is its full path, which starts with `table`."""

    table: Keys
    member: Member

    @property
    def is_header(self) -> bool:
        return self.table == self.member.keys


class TomlDocument:
    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self.data = tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            raise Malformed(error.lineno) from None

    def put(self, keys: Keys, value: object) -> str:
        braces, member, rest = self._find(keys)
        if member:
            return self.text[: member.value_start] + _render(nested(rest, value)) + self.text[member.end :]
        if braces:
            return braces.add(lambda _: _assignment(rest, value), step="  ", unfold=False)
        if isinstance(value, dict) and len(keys) <= 2:
            table = [f"[{_dotted(keys)}]", *(_assignment((key,), item) for key, item in value.items())]
            return append_lines(self.text, ["", *table] if self.text else table)
        parent = keys[:-1]
        for line in reversed(self._lines):
            if _within(line.member.keys, parent) and _within(parent, line.table):
                assignment = _assignment(keys[len(line.table) :], value)
                indent = indent_at(self.text, line.member.start)
                return insert_lines(self.text, line.member.end, [indent + assignment])
        return append_lines(self.text, ["", f"[{_dotted(parent)}]", _assignment(keys[-1:], value)])

    def delete(self, keys: Keys) -> str:
        text = self.text
        braces, member, rest = self._find(keys)
        if braces:
            doomed = member or next((m for m in braces.members if _within(m.keys, rest)), None)
            # Dotted keys spread one value over several members.
            return TomlDocument(braces.remove(doomed)).delete(keys) if doomed else text
        for line in reversed(self._lines):
            if _within(line.member.keys, keys):
                start = line_start(text, line.member.start)
                above = line_start(text, before_newline(text, start))
                spaced = line.is_header and not text[above:start].strip(SPACE)
                text = without_lines(text, above if spaced else start, line.member.end)
        return text

    def repeats(self, key: str) -> bool:
        return False

    def _find(self, keys: Keys) -> tuple[Braces | None, Member | None, Keys]:
        """The innermost inline table on the way, the assignment reached, and the keys not reached."""
        braces, members = None, [line.member for line in self._lines if not line.is_header]
        while member := next((m for m in members if _within(keys, m.keys)), None):
            keys = keys[len(member.keys) :]
            if not keys or self._code[member.value_start] != "{":
                break
            braces = self._inline_table(member)
            members = braces.members
        return braces, member, keys

    @cached_property
    def _code(self) -> str:
        return _COMMENT.sub(lambda found: blanked(found[0]) if found[1] else found[0], self.text)

    @cached_property
    def _lines(self) -> list[_Line]:
        code, lines, position = self._code, [], 0
        table: Keys = ()
        while (position := skip(BLANK, code, position)) < len(code):
            if code[position] == "[":
                brackets = 2 if code.startswith("[[", position) else 1
                end = skip(_KEY, code, position + brackets)
                table = _keys(code[position + brackets : end])
                member = Member((), position, end, end + brackets)
            else:
                member = self._assignment_at(position)
            lines.append(_Line(table, member._replace(keys=table + member.keys)))
            position = member.end
        return lines

    def _inline_table(self, owner: Member) -> Braces:
        members, position = [], owner.value_start + 1
        while (position := skip(_SEPARATOR, self._code, position)) < owner.end - 1:
            members.append(self._assignment_at(position))
            position = members[-1].end
        return Braces(self.text, self._code, owner.value_start, owner.end - 1, members)

    def _assignment_at(self, start: int) -> Member:
        code, depth = self._code, 0
        equals = skip(_KEY, code, start)
        value_start = skip(BLANK, code, equals + 1)
        for token in _VALUE_TOKEN.finditer(code, value_start):
            if not depth and token[0] in ("", "\n", ",", "}"):
                break
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        end = value_start + len(code[value_start : token.start()].rstrip(SPACE))
        return Member(_keys(code[start:equals]), start, value_start, end)


def _within(keys: Keys, outer: Keys) -> bool:
    return keys[: len(outer)] == outer


def _keys(source: str) -> Keys:
    parts = _KEY_PART.findall(source)
    return tuple(tomli.loads(f"key = {part}")["key"] if part[0] in "\"'" else part for part in parts)


def _dotted(keys: Keys) -> str:
    return ".".join(key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _render(key) for key in keys)


def _assignment(keys: Keys, value: object) -> str:
    return f"{_dotted(keys)} = {_render(value)}"


def _render(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_assignment((key,), item) for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_render, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)
