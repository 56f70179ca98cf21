"""Takes JSON apart one level at a time, leaving what is inside as the bytes that it came as."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw

Bytes = bytes | bytearray
Text = Bytes | Raw

_OBJECT = msgspec.json.Decoder(dict[str, Raw])
_ARRAY = msgspec.json.Decoder(list[Raw])
_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"|[\[\]{},:]', re.DOTALL)
_ESCAPED = "\u2028\u2029\u0085\ufffd"  # Unicode's other line breaks, and what broken UTF-8 decodes to
_SLICE_BYTES = 64 << 10


def members(text: Text) -> dict[str, Raw]:
    """The members of a JSON object. Raises ValueError for anything else."""
    try:
        return _OBJECT.decode(text)
    except (ValueError, RecursionError):
        parts = list(_split(bytes(text), b"{}"))
        return {str(value(name)): item for name, item in zip(parts[::2], parts[1::2], strict=True)}


def elements(text: Text) -> list[Raw]:
    """The elements of a JSON array. Raises ValueError for anything else."""
    try:
        return _ARRAY.decode(text)
    except (ValueError, RecursionError):
        return list(_split(bytes(text), b"[]"))


def _split(text: bytes, brackets: bytes) -> Iterator[Raw]:
    """The slow way, for JSON that msgspec refuses: lone surrogates and very deep nesting."""
    text = text.strip()
    if text[:1] + text[-1:] != brackets:
        raise ValueError("not the expected kind of JSON value")
    with suppress(RecursionError):
        json.loads(text, parse_int=len)
    depth, start = 0, 1
    for token in _TOKEN.finditer(text):
        mark = text[token.start()]
        depth += (mark in b"[{") - (mark in b"]}")
        if depth == 0 or (depth == 1 and mark in b",:"):
            if part := text[start : token.start()].strip():
                yield Raw(part)
            start = token.end()
    if depth:
        raise ValueError("unbalanced JSON")


def find(text: Text | None, *path: str) -> Raw | None:
    """What is at `path`, or None where the text has another shape."""
    try:
        for name in path:
            text = None if text is None else members(text).get(name)
    except ValueError:
        return None
    return None if text is None else Raw(text)


def value(text: Text | None, *path: str) -> Any:
    """The decoded value at `path`, or None. For small parts of a message."""
    found = find(text, *path) if path else text
    if found is None:
        return None
    try:
        return msgspec.json.decode(found)
    except (ValueError, RecursionError):
        with suppress(ValueError, RecursionError):
            return json.loads(bytes(found))
    return None


def encode(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def as_object(items: Mapping[str, Text]) -> bytes:
    pieces: list[Text] = [b"{"]
    for name, item in items.items():
        pieces += (b"," if len(pieces) > 1 else b"", encode(name), b":", item)
    return b"".join([*pieces, b"}"])


def as_array(items: Iterable[Text]) -> bytes:
    return b"[%s]" % b",".join(items)


def replace(text: Text | None, path: tuple[str, ...], new: Text) -> bytes:
    """`text` with `new` at `path`. Objects on the way are made where they are missing."""
    if not path:
        return bytes(new)
    try:
        items: dict[str, Text] = dict(members(text or b"{}"))
    except ValueError:
        items = {}
    items[path[0]] = replace(items.get(path[0]), path[1:], new)
    return as_object(items)


def one_line(text: Bytes) -> Bytes:
    """The same JSON as valid UTF-8, with nothing in it that any line splitter breaks at."""
    if b"\n" in text or b"\r" in text:
        text = text.translate(None, b"\r\n")
    if text.isascii():
        return text
    slices = (bytes(text[start : start + _SLICE_BYTES]) for start in range(0, len(text), _SLICE_BYTES))
    if not any(mark in part for part in codecs.iterdecode(slices, "utf-8", "replace") for mark in _ESCAPED):
        return text
    decoded = text.decode(errors="replace")
    for mark in _ESCAPED:
        decoded = decoded.replace(mark, f"\\u{ord(mark):04x}")
    return decoded.encode()
