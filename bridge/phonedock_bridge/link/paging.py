"""A whole tool list, however the phone pages it."""

from collections.abc import Awaitable, Callable

from phonedock_bridge.problem import Problem
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.jsontext import Text
from phonedock_bridge.wire.message import METHOD_NOT_FOUND, Message

_MOST_PAGES = 500


async def list_tools(ask: Callable[[Message], Awaitable[Message]], params: Text = b"{}") -> bytes:
    """A `tools/list` result with every page in it. A single page keeps its bytes."""
    tools: list[Text] = []
    for page in range(_MOST_PAGES):
        reply = await ask(Message.request("tools/list", params))
        if reply.error_code == METHOD_NOT_FOUND:
            return b'{"tools":[]}'
        try:
            result: dict[str, Text] = dict(jsontext.members(reply.members["result"]))
            tools += jsontext.elements(result["tools"])
        except (KeyError, ValueError):
            break
        cursor = result.pop("nextCursor", None)
        if cursor is None and page == 0:
            return bytes(reply.members["result"])
        if cursor is None or not jsontext.value(cursor):
            return jsontext.as_object(result | {"tools": jsontext.as_array(tools)})
        params = jsontext.replace(params, ("cursor",), cursor)
    raise Problem(
        "The phone did not list its tools.", "Restart the MCP server on the phone.", code="no_tools"
    )
