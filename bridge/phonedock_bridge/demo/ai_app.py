"""A pretend AI app: the MCP SDK's client on a real bridge process, behind blocking calls."""

import base64
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import mcp
from anyio.from_thread import BlockingPortal
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.shared.exceptions import MCPError
from mcp_types import ImageContent, Implementation, TextContent

from phonedock_bridge import __version__
from phonedock_bridge.problem import Problem

logging.getLogger("mcp").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Tried:
    """A phone's answer: plain text, and for a screenshot a JPEG."""

    text: str
    image: bytes | None = None
    data: Any = None


class AiApp:
    def __init__(self, portal: BlockingPortal, client: mcp.Client) -> None:
        self._portal, self._client = portal, client

    def count_tools(self) -> int:
        return len(self._portal.call(self._client.list_tools).tools)

    def call(self, tool: str, /, **arguments: object) -> Tried:
        """Raises `Problem`, with the code "call_failed", for whatever the app would be told went wrong."""
        try:
            result = self._portal.call(self._client.call_tool, tool, arguments)
        except MCPError as error:
            raise _failed(error.message) from None
        text = "\n".join(block.text for block in result.content if isinstance(block, TextContent))
        if result.is_error:
            raise _failed(text)
        images = (base64.b64decode(block.data) for block in result.content if isinstance(block, ImageContent))
        return Tried(text, next(images, None), result.structured_content)


@contextmanager
def launch(portal: BlockingPortal, name: str, command: Sequence[str]) -> Iterator[AiApp]:
    """Starts an entry's command as the app called `name` would."""
    parameters = StdioServerParameters(command=command[0], args=list(command[1:]))
    with open(os.devnull, "w") as nowhere:
        about = Implementation(name=name, version=__version__)
        session = portal.wrap_async_context_manager(
            mcp.Client(stdio_client(parameters, nowhere), client_info=about)
        )
        try:
            client = session.__enter__()
        except Exception:  # the SDK wraps what went wrong in groups
            raise Problem("The demo could not start Phonedock's bridge.", "Run: phonedock doctor") from None
        try:
            yield AiApp(portal, client)
        finally:
            # Not told of the block's exception, which the SDK would wrap too.
            session.__exit__(None, None, None)


def _failed(reason: str) -> Problem:
    return Problem("The call did not go through: {reason}", "", code="call_failed", reason=reason)
