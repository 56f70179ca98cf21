"""JSON-RPC over HTTP, as both demo phones read and refuse it."""

from dataclasses import dataclass
from typing import Any

from mcp_types import JSONRPCMessage, JSONRPCRequest, jsonrpc_message_adapter
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

PROTOCOLS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
SESSION_HEADER = "mcp-session-id"
PROTOCOL_HEADER = "mcp-protocol-version"
SERVER_ERROR, INVALID_REQUEST, INVALID_PARAMS, PARSE_ERROR = -32000, -32600, -32602, -32700


@dataclass(frozen=True)
class Body:
    """The messages of a POST. There are none if it is not JSON-RPC."""

    messages: tuple[JSONRPCMessage, ...] = ()
    batch: bool = False

    @classmethod
    def parse(cls, data: bytes) -> "Body":
        try:
            decoded = from_json(data)
            batch = isinstance(decoded, list)
            return cls(
                tuple(map(jsonrpc_message_adapter.validate_python, decoded if batch else [decoded])), batch
            )
        except ValueError:
            return cls()

    @property
    def requests(self) -> list[JSONRPCRequest]:
        return [message for message in self.messages if isinstance(message, JSONRPCRequest)]

    @property
    def initialize(self) -> JSONRPCRequest | None:
        return next((request for request in self.requests if request.method == "initialize"), None)

    def answer_each(self, status: int, headers: dict[str, str] | None = None, **outcome: Any) -> Response:
        """The same `result` or `error` for every request, as plain JSON."""
        ids: list[Any] = [request.id for request in self.requests] or [None]
        replies = [{"jsonrpc": "2.0", **outcome, "id": request_id} for request_id in ids]
        return JSONResponse(replies if self.batch else replies[0], status, headers)


def refusal(status: int, code: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return Body().answer_each(status, headers, error={"code": code, "message": message})


def refuse_unreadable(request: Request, body: Body) -> Response | None:
    """The checks of a POST's form, on which the two phones agree."""
    accept = request.headers.get("accept", "")
    if "application/json" not in accept or "text/event-stream" not in accept:
        wanted = "Client must accept both application/json and text/event-stream"
        return refusal(406, SERVER_ERROR, f"Not Acceptable: {wanted}")
    if not request.headers.get("content-type", "").startswith("application/json"):
        return refusal(415, SERVER_ERROR, "Unsupported Media Type: Content-Type must be application/json")
    if not body.messages:
        return refusal(400, PARSE_ERROR, "Parse error")
    return None


def has_unknown_protocol(request: Request) -> bool:
    return request.headers.get(PROTOCOL_HEADER, PROTOCOLS[0]) not in PROTOCOLS
