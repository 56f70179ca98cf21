"""Starts an entry as its client would, with the MCP SDK's client."""

import asyncio
import logging
import tempfile
from collections.abc import Mapping
from typing import TextIO, cast

import mcp
from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS, StdioServerParameters, stdio_client

from phonedock_bridge.problem import Problem
from phonedock_installers.clients import Client
from phonedock_installers.entries import Server

PATIENCE_SECONDS = 30  # the shortest start-up limit among the clients

# Without a handler of its own, the SDK's tracebacks would land in the person's terminal.
logging.getLogger("mcp").addHandler(logging.NullHandler())


def count_tools(client: Client, server: Server, environment: Mapping[str, str]) -> int:
    command, *arguments = server.words
    passed = {*DEFAULT_INHERITED_ENV_VARS, *map(str, server.entry.get("env_vars") or ())}
    inherited = {
        name: text for name, text in environment.items() if client.passes_environment or name in passed
    }
    parameters = StdioServerParameters(
        command=command, args=arguments, env=inherited | server.strings(client.env_key)
    )
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as complaints:
        try:
            return asyncio.run(
                asyncio.wait_for(_count(parameters, cast(TextIO, complaints)), PATIENCE_SECONDS)
            )
        except Exception as error:  # the SDK wraps what went wrong in groups, to any depth
            complaints.seek(0)
            raise _explained(error, client, complaints.read().strip().rpartition("\n")[2]) from None


async def _count(parameters: StdioServerParameters, complaints: TextIO) -> int:
    async with mcp.Client(stdio_client(parameters, complaints)) as session:
        page = await session.list_tools()
        count = len(page.tools)
        while page.next_cursor:
            page = await session.list_tools(cursor=page.next_cursor)
            count += len(page.tools)
        return count


def _explained(error: BaseException, client: Client, last_words: str) -> Problem:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return Problem(
            "The entry in {app} did not answer within {seconds} seconds.",
            "Check that the phone is awake, then try again.",
            app=client.name,
            seconds=PATIENCE_SECONDS,
        )
    if isinstance(error, OSError):
        return Problem(
            "{app} cannot start Phonedock: {reason}.",
            "Repair the entry.",
            code="program_moved",
            app=client.name,
            reason=error.strerror,
        )
    return Problem(
        "The entry in {app} did not work: {reason}", "", app=client.name, reason=last_words or error
    )
