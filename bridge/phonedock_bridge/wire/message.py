"""One JSON-RPC message: its bytes, and just enough of its envelope to route it."""

from codecs import BOM_UTF8
from collections.abc import Hashable
from itertools import count
from typing import Any, Self

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.jsontext import Bytes, Text

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INTERNAL_ERROR = -32603

META_VERSION = "io.modelcontextprotocol/protocolVersion"
META_CLIENT = "io.modelcontextprotocol/clientInfo"
CANCELLED = "notifications/cancelled"
INITIALIZED = "notifications/initialized"
LISTS = ("tools/list", "prompts/list", "resources/list", "resources/templates/list")
CHANGING_LISTS = ("tools", "prompts", "resources")

_own_ids = count(1)


def id_key(identifier: Text) -> Hashable:
    """Equal for two spellings of one id, since a phone writes ids back in its own way."""
    decoded = jsontext.value(identifier)
    return decoded if isinstance(decoded, str | int | float) else bytes(identifier)


def own_id() -> bytes:
    return b'"phonedock-%d"' % next(_own_ids)


class Message:
    __slots__ = ("cancellation", "error", "id", "key", "members", "method", "raw")

    def __init__(self, raw: Bytes) -> None:
        """Raises ValueError unless `raw` is a JSON object."""
        self.raw = raw
        self.members = members = jsontext.members(raw)
        identifier = bytes(members.get("id", b"null"))
        self.id = None if identifier == b"null" else identifier
        self.key = id_key(identifier)
        method = jsontext.value(members.get("method"))
        self.method = method if isinstance(method, str) else ""
        error = members.get("error")
        self.error = None if error is None or bytes(error) == b"null" else error
        # The client's own words for cancelling this request, once it has.
        self.cancellation: Message | None = None

    @classmethod
    def request(cls, method: str, params: Text = b"{}") -> Self:
        """A request of our own, under an id that no client uses."""
        return cls._of(id=own_id(), method=jsontext.encode(method), params=params)

    @classmethod
    def notification(cls, method: str, params: Text | None = None) -> Self:
        return cls._of(method=jsontext.encode(method), **({} if params is None else {"params": params}))

    @classmethod
    def failure(cls, identifier: bytes | None, code: int, text: str) -> Self:
        return cls._of(id=identifier or b"null", error=jsontext.encode({"code": code, "message": text}))

    @classmethod
    def _of(cls, **members: Text) -> Self:
        return cls(jsontext.as_object({"jsonrpc": b'"2.0"', **members}))

    @property
    def is_reply(self) -> bool:
        return not self.method and (self.error is not None or "result" in self.members)

    @property
    def error_code(self) -> object:
        return jsontext.value(self.error, "code")

    @property
    def modern_version(self) -> str | None:
        """The revision that a request of 2026-07-28 or later names. None for the era of sessions."""
        if b"io.modelcontextprotocol" not in self.raw:
            return None
        version = self.param("_meta", META_VERSION)
        return version if isinstance(version, str) else None

    def param(self, *path: str) -> Any:
        return jsontext.value(self.members.get("params"), *path)

    def result(self, *path: str) -> Any:
        return jsontext.value(self.members.get("result"), *path)

    def replacing(self, path: tuple[str, ...], new: Text) -> "Message":
        return Message(jsontext.replace(self.raw, path, new))

    def with_id(self, identifier: bytes | None) -> "Message":
        return self if identifier == self.id else self.replacing(("id",), identifier or b"null")

    def answered(self, result: Text) -> "Message":
        return self._of(id=self.id or b"null", result=result)

    def refused(self, code: int, text: str) -> "Message":
        return self.failure(self.id, code, text)

    def tool_result(self, text: str, *, failed: bool = False) -> "Message":
        """No `structuredContent`: clients check that against the tool's schema even in an error."""
        result: dict[str, object] = {"content": [{"type": "text", "text": text}], "isError": failed}
        if self.modern_version:
            result["resultType"] = "complete"
        return self.answered(jsontext.encode(result))


def list_changed(kind: str) -> Message:
    return Message.notification(f"notifications/{kind}/list_changed")


def from_phone(text: Bytes) -> list[Message]:
    """The JSON-RPC messages in a body or event. Whatever is not one never reaches the client."""
    if text.startswith(BOM_UTF8):  # noqa: FURB188 (removeprefix would copy every bytearray)
        text = text[len(BOM_UTF8) :]
    try:
        if text[:64].lstrip().startswith(b"["):
            return [message for part in jsontext.elements(text) for message in from_phone(bytes(part))]
        message = Message(text)
    except (ValueError, RecursionError):
        return []
    if not (message.method or message.is_reply):
        return []
    return [message if "jsonrpc" in message.members else message.replacing(("jsonrpc",), b'"2.0"')]
