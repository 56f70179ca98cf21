"""YAML. The parser's events tell where each value lies."""

import json
import re
import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from phonedock_installers.dialects.base import (
    SPACE,
    Keys,
    Malformed,
    append_lines,
    insert_lines,
    line_start,
    nested,
    without_lines,
)
from phonedock_installers.dialects.braces import Braces, Member

_STEP = "  "
_NOT_A_WORD = re.compile(r"(?i)true|false|null|yes|no|on|off|y|n")


class _Node(NamedTuple):
    start: int
    end: int
    scalar: str = ""
    pairs: "list[tuple[_Node, _Node]] | None" = None  # for a mapping
    flow: bool = False


class YamlDocument:
    def __init__(self, text: str) -> None:
        self.text = text
        try:
            with warnings.catch_warnings(action="ignore"):  # they quote the file
                data = YAML(typ="safe", pure=True).load(text)
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
            raise Malformed(line + 1) from None
        except (TypeError, LookupError, AttributeError, AssertionError, ArithmeticError):
            # ruamel's constructors let these out for odd keys and for values that belie their tag.
            raise ValueError("a value cannot be built") from None
        self.data = {} if data is None else data

    def put(self, keys: Keys, value: object) -> str:
        text = self.text
        if not self._root or self._root.pairs is None:
            return append_lines(text, _block(keys[0], nested(keys[1:], value), ""))
        mapping, pair, rest = self._find(self._root, keys)
        if not pair:
            key, value = rest[0], nested(rest[1:], value)
            if mapping.flow:
                member = f"{_flow(key)}: {_flow(value)}"
                return self._braces(mapping).add(lambda _: member, step=_STEP, unfold=False)
            first_key = (mapping.pairs or [])[0][0]
            return insert_lines(text, mapping.end, _block(key, value, self._indent(first_key)))

        key_node, old = pair
        colon = text.index(":", key_node.end) + 1
        value, end = nested(rest, value), max(old.end, colon)
        if mapping.flow or not isinstance(value, dict) or not value:
            return f"{text[:colon]} {_flow(value)}{text[end:]}"
        lines = _block(key_node.scalar, value, self._indent(key_node))[1:]
        return insert_lines(text[:colon] + text[end:], colon, lines)

    def delete(self, keys: Keys) -> str:
        if not self._root:
            return self.text
        mapping, pair, rest = self._find(self._root, keys)
        if not pair or rest:
            return self.text
        if mapping.flow:
            return self._braces(mapping).remove(_member(*pair))
        return without_lines(self.text, pair[0].start, pair[1].end)

    def repeats(self, key: str) -> bool:
        return False

    def _find(self, mapping: _Node, keys: Keys) -> tuple[_Node, tuple[_Node, _Node] | None, Keys]:
        """The innermost mapping on the way, its pair for the next key, and the keys not reached."""
        pair = next((pair for pair in mapping.pairs or () if pair[0].scalar == keys[0]), None)
        if not pair:
            return mapping, None, keys
        if len(keys) == 1 or pair[1].pairs is None:
            return mapping, pair, keys[1:]
        return self._find(pair[1], keys[1:])

    def _indent(self, key: _Node) -> str:
        return " " * (key.start - line_start(self.text, key.start))

    def _braces(self, mapping: _Node) -> Braces:
        members = [_member(*pair) for pair in mapping.pairs or ()]
        return Braces(self.text, self.text, self.text.index("{", mapping.start), mapping.end - 1, members)

    @cached_property
    def _root(self) -> _Node | None:
        stream = YAML(typ="safe", pure=True).parse(self.text)
        first = next((event for event in stream if isinstance(event, events.NodeEvent)), None)
        return self._node(first, stream, 0) if first else None

    def _node(self, event: Any, stream: Iterator[Any], previous_end: int) -> _Node:
        start, end = event.start_mark.index, event.end_mark.index
        if start == end and isinstance(event, events.ScalarEvent):
            return _Node(previous_end, previous_end)  # an empty value is marked where the next one starts
        if not isinstance(event, events.CollectionStartEvent):
            # A block scalar's mark includes the line breaks after it.
            return _Node(start, start + len(self.text[start:end].rstrip(SPACE)), getattr(event, "value", ""))
        children: list[_Node] = []
        while not isinstance(inner := next(stream), events.CollectionEndEvent):
            children.append(self._node(inner, stream, children[-1].end if children else end))
        end = inner.end_mark.index if event.flow_style else children[-1].end
        if isinstance(event, events.MappingStartEvent):
            return _Node(
                start, end, "", list(zip(children[::2], children[1::2], strict=True)), event.flow_style
            )
        return _Node(start, end)


def _member(key: _Node, value: _Node) -> Member:
    return Member((key.scalar,), key.start, value.start, value.end)


def _block(key: str, value: object, indent: str) -> list[str]:
    if not isinstance(value, dict) or not value:
        return [f"{indent}{_flow(key)}: {_flow(value)}"]
    inner = (line for name, item in value.items() for line in _block(name, item, indent + _STEP))
    return [f"{indent}{_flow(key)}:", *inner]


def _flow(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w-]*", value) and not _NOT_A_WORD.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False, default=str)
