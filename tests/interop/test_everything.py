"""The TypeScript `server-everything` says the same to the Python SDK through the bridge as without it."""

import asyncio
import re
import socket
import subprocess
from contextlib import suppress

import pytest

from tests.rig import free_port, run, spawn, wait_until

CALLS = {
    "echo": {"message": "你好 \u2028 🙂"},
    "get-sum": {"a": 1.5, "b": 2},
    "get-tiny-image": {},
    "get-annotated-message": {"messageType": "error", "includeImage": True},
    "get-structured-content": {"location": "Chicago"},
    "get-resource-links": {"count": 3},
    "get-roots-list": {},
    "trigger-long-running-operation": {"duration": 1, "steps": 4},
    "trigger-sampling-request": {"prompt": "Hello"},
    "trigger-elicitation-request": {},
    "no-such-tool": {},
}
CLOCK = re.compile(r"\d+:\d\d:\d\d\s[AP]M")


@pytest.fixture
def url():
    port = free_port()
    spawn("mcp-server-everything", "streamableHttp", env={"PORT": port}, stdout=subprocess.DEVNULL)

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    wait_until(listens, "server-everything", 60)
    return f"http://127.0.0.1:{port}/mcp"


async def transcript(server):
    import mcp
    from mcp import types

    said, updated = {}, asyncio.Event()

    async def note(what, answer):
        try:
            said[what] = CLOCK.sub("", (await answer).model_dump_json())
        except mcp.MCPError as error:
            said[what] = repr(error)

    async def sample(context, params):
        said["sampling"] = params.model_dump_json()
        return types.CreateMessageResult(role="assistant", content=types.TextContent(text="Hi"), model="m")

    async def elicit(context, params):
        said["elicitation"] = params.model_dump_json()
        return types.ElicitResult(action="accept", content={"name": "Ada"})

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri="file:///project", name="Project")])

    async def progress(done, total, message):
        said[f"progress {done}"] = total

    async def hear(message):
        if isinstance(message, types.ResourceUpdatedNotification):
            said["updated"] = message.params.uri
            updated.set()

    callbacks = {"sampling_callback": sample, "elicitation_callback": elicit, "list_roots_callback": roots}
    async with mcp.Client(server, message_handler=hear, cache=None, **callbacks) as client:
        said["greeting"] = (
            client.protocol_version,
            client.server_info,
            client.server_capabilities,
            client.instructions,
        )
        for tool, arguments in CALLS.items():
            await note(tool, client.call_tool(tool, arguments, progress_callback=progress))
        for listing in ("tools", "prompts", "resources", "resource_templates"):
            await note(listing, getattr(client, f"list_{listing}")())
        uris = [resource.uri for resource in (await client.list_resources()).resources]
        for uri in (*uris, "demo://resource/dynamic/text/1", "demo://missing"):
            await note(uri, client.read_resource(uri))
        await note("prompt", client.get_prompt("args-prompt", {"city": "Oslo"}))
        await note("missing prompt", client.get_prompt("missing"))
        reference = types.PromptReference(name="completable-prompt")
        await note("completion", client.complete(reference, {"name": "department", "value": "E"}))
        await note("level", client.set_logging_level("error"))
        await note("subscribe", client.subscribe_resource(uris[0]))
        await client.call_tool("toggle-subscriber-updates")
        await asyncio.wait_for(updated.wait(), 20)
    return said


@pytest.mark.filterwarnings("ignore:.*as of 2026-07-28")
@pytest.mark.parametrize("mode", ["direct", "saved"])
def test_everything_behaves_the_same_through_the_bridge(url, mode):
    import mcp

    arguments = ["--url", url]
    if mode == "saved":
        run("phonedock", "add", "--name", "Everything", *arguments, check=True)
        arguments = ["--phone", "Everything"]
    alone = asyncio.run(transcript(url))
    bridged = asyncio.run(transcript(mcp.StdioServerParameters(command="phonedock-bridge", args=arguments)))
    assert bridged == alone
    assert {"sampling", "elicitation", "progress 4.0", "updated"} <= alone.keys()
    assert "file:///project" in alone["get-roots-list"]
