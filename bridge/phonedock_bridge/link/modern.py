"""The headers that revision 2026-07-28 wants beside each request, which stdio does not carry."""

import re
from binascii import b2a_base64
from collections.abc import Iterator
from typing import Any

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.http import Headers
from phonedock_bridge.wire.message import Message

_NAMED_BY = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    "tasks/get": "taskId",
    "tasks/update": "taskId",
    "tasks/cancel": "taskId",
}
_ANNOTATION = "x-mcp-header"
_HTTP_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_PLAIN = re.compile(r"(?!=\?base64\?.*\?=\Z)(?! )[ -~]*(?<! )")
_NOT_SCHEMAS = ("const", "default", "enum", "examples")

Path = tuple[str, ...]


class ModernHeaders:
    """Remembers, from tool lists, which arguments travel as headers too."""

    def __init__(self) -> None:
        self._mirrored: dict[str, dict[str, Path]] = {}

    def of(self, message: Message, version: str) -> Headers:
        headers = [(b"MCP-Protocol-Version", _encoded(version)), (b"Mcp-Method", _encoded(message.method))]
        name = message.param(_NAMED_BY[message.method]) if message.method in _NAMED_BY else None
        if not isinstance(name, str):
            return headers
        headers.append((b"Mcp-Name", _encoded(name)))
        for header, path in self._mirrored.get(name, {}).items() if message.method == "tools/call" else ():
            if isinstance(argument := message.param("arguments", *path), str | int | float):
                headers.append((b"Mcp-Param-" + header.encode(), _encoded(argument)))
        return headers

    def learn(self, reply: Message) -> Message:
        """The tool list without the tools whose annotations break the rules."""
        try:
            tools = jsontext.elements(jsontext.find(reply.raw, "result", "tools") or b"")
        except ValueError:
            return reply
        kept = []
        for tool in tools:
            mirrored = _mirrored(jsontext.value(tool, "inputSchema"))
            self._mirrored[str(jsontext.value(tool, "name"))] = mirrored or {}
            if mirrored is not None:
                kept.append(tool)
        return (
            reply
            if len(kept) == len(tools)
            else reply.replacing(("result", "tools"), jsontext.as_array(kept))
        )


def _encoded(value: str | float) -> bytes:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, str):
        return jsontext.encode(value)
    if _PLAIN.fullmatch(value):
        return value.encode()
    return b"=?base64?%s?=" % b2a_base64(value.encode(errors="surrogatepass"), newline=False)


def _mirrored(schema: object) -> dict[str, Path] | None:
    found: dict[str, Path] = {}
    for annotated, path in _annotated(schema, ()):
        header = annotated[_ANNOTATION]
        valid = isinstance(header, str) and _HTTP_TOKEN.fullmatch(header)
        if not (valid and path and annotated.get("type") in ("string", "integer", "boolean")):
            return None
        if header.lower() in map(str.lower, found):
            return None
        found[header] = path
    return found


def _annotated(schema: object, path: Path | None) -> Iterator[tuple[dict[str, Any], Path | None]]:
    """Each annotated schema, with its path if `properties` keys alone lead to it."""
    if isinstance(schema, list):
        for item in schema:
            yield from _annotated(item, None)
    elif isinstance(schema, dict):
        if _ANNOTATION in schema:
            yield schema, path
        for keyword, inner in schema.items():
            if keyword == "properties" and isinstance(inner, dict):
                for name, child in inner.items():
                    yield from _annotated(child, None if path is None else (*path, name))
            elif keyword not in _NOT_SCHEMAS:
                yield from _annotated(inner, None)
