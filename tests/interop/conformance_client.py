"""The client that the conformance suite runs: the Python SDK, on a bridge. Arguments: MODE URL."""

import asyncio
import json
import os
import sys
from contextlib import suppress

import mcp
from mcp import types
from pydantic import ValidationError

from phonedock_bridge.hub.store import NetworkRoute, SavedPhone, Store
from phonedock_bridge.paths import state_folder

MODERN = "2026-07-28"
EXAMPLES = {"string": "text", "number": 2, "integer": 2, "boolean": True}


def bridge(mode, url):
    if mode == "direct":
        return ["--url", url]
    # Not `phonedock add`: the suite would take its look at the server for the client's own requests.
    Store(state_folder()).put(SavedPhone("suite", "Suite", "generic", network=NetworkRoute(url)))
    return ["--phone", "Suite"]


async def accept_defaults(context, params):
    fields = params.requested_schema.get("properties", {})
    content = {name: field.get("default", EXAMPLES.get(field.get("type"))) for name, field in fields.items()}
    return types.ElicitResult(action="accept", content=content)


def example_call(tool):
    fields = tool.input_schema.get("properties", {})
    plain = {name: EXAMPLES[field["type"]] for name, field in fields.items() if field.get("type") in EXAMPLES}
    return {"name": tool.name, "arguments": plain}


async def use_everything(client):
    offers = client.server_capabilities
    if offers.tools is not None:
        tools = (await client.list_tools()).tools
        context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
        if os.environ["MCP_CONFORMANCE_SCENARIO"] != "json-schema-ref-no-deref":  # it only lists
            for call in context.get("toolCalls") or map(example_call, tools):
                with suppress(ValidationError):  # the SDK refuses the one result that has no `resultType`
                    await client.call_tool(call["name"], call["arguments"])
    if offers.resources is not None:
        for resource in (await client.list_resources()).resources:
            await client.read_resource(resource.uri)
    if offers.prompts is not None:
        for prompt in (await client.list_prompts()).prompts:
            await client.get_prompt(prompt.name)


async def main():
    server = mcp.StdioServerParameters(command="phonedock-bridge", args=bridge(*sys.argv[1:]))
    era = "auto" if os.environ["MCP_CONFORMANCE_PROTOCOL_VERSION"] == MODERN else "legacy"
    async with mcp.Client(server, mode=era, elicitation_callback=accept_defaults) as client:
        await use_everything(client)


if __name__ == "__main__":
    asyncio.run(main())
