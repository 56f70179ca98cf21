"""The tools, resources and prompts of the pretend AutoJs6 phone. Nothing here touches the computer."""

import asyncio
import base64
import re
import time
from typing import Any

from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp_types import (
    CallToolResult,
    GetPromptRequestParams,
    GetPromptResult,
    ImageContent,
    ListPromptsResult,
    ListResourcesResult,
    Prompt,
    PromptMessage,
    ReadResourceRequestParams,
    ReadResourceResult,
    Resource,
    TextContent,
    TextResourceContents,
    ToolAnnotations,
)

from phonedock_bridge.demo.screenshot import APPS, HEIGHT, WIDTH, draw_screen
from phonedock_bridge.demo.toolbox import Toolbox, ToolFailure, tool
from phonedock_bridge.demo.wire import INVALID_PARAMS

VERSION = "1.3.0"
_MODEL = "Demo Pixel (simulated)"
_ABOUT = "This is Phonedock's demo phone. It is simulated: no real device is behind these tools."
_ABOUT_URI = "autojs6://docs/demo"
_TOAST_SECONDS, _LONGEST_SCRIPT_SECONDS = 10, 300
_STATEMENT = re.compile(r"""\bsleep\((\d{1,9})\)|\b(log|toast)\((["'])([^"'\n]*)\3\)""")


def _hints(*, read_only: bool = False, destructive: bool = False) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=read_only,
        destructive_hint=destructive,
        idempotent_hint=read_only,
        open_world_hint=destructive,
    )


def _object_with(**types: str) -> dict[str, Any]:
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"type": "object", "properties": properties, "required": list(types)}


LOOKS, CHANGES, DESTROYS = _hints(read_only=True), _hints(), _hints(destructive=True)


class Android(Toolbox):
    groups_off = frozenset({"shell"})

    def __init__(self) -> None:
        self._foreground: str | None = None
        self._clipboard = ""
        self._toast, self._toast_until = "", 0.0

    def server(self) -> Server[Any]:
        return Server(
            "autojs6-mcp-server",
            version=VERSION,
            instructions=_ABOUT,
            on_list_tools=self.list_tools,
            on_call_tool=self.call_tool,
            on_list_resources=_list_resources,
            on_read_resource=_read_resource,
            on_list_prompts=_list_prompts,
            on_get_prompt=_get_prompt,
        )

    @tool("device", LOOKS)
    async def device_ping(self) -> dict[str, Any]:
        """Checks that the demo phone answers."""
        return {
            "versionName": VERSION,
            "versionCode": 130,
            "androidApi": 35,
            "process": "demo",
            "model": _MODEL,
            "time": round(time.time() * 1000),
        }

    @tool("device", LOOKS, _object_with(model="string", android="string", battery="integer"))
    async def device_info(self) -> dict[str, Any]:
        """Describes the demo phone: model, Android version, screen and battery."""
        return {"model": _MODEL, "android": "15", "battery": 82, "width": WIDTH, "height": HEIGHT}

    @tool("device", LOOKS)
    async def app_list(self) -> dict[str, Any]:
        """Lists the apps on the demo phone."""
        return {"apps": [{"label": label, "packageName": _package(label)} for label in APPS]}

    @tool("device", CHANGES)
    async def app_launch(self, name: str) -> dict[str, Any]:
        """Opens an app on the demo phone, by its label or package name."""
        for label in APPS:
            if name.lower() in (label.lower(), _package(label)):
                self._foreground = label
                return await self.ui_current_window()
        raise ToolFailure("ACTION_FAILED: there is no such app (app_list names them)")

    @tool("device", LOOKS)
    async def clipboard_get(self) -> dict[str, Any]:
        """Reads the demo phone's clipboard."""
        return {"text": self._clipboard}

    @tool("device", CHANGES)
    async def clipboard_set(self, text: str) -> dict[str, Any]:
        """Replaces the demo phone's clipboard."""
        self._clipboard = text
        return {"length": len(text)}

    @tool("device", CHANGES)
    async def toast(self, text: str) -> dict[str, Any]:
        """Shows a short message on the demo phone's screen for ten seconds."""
        self._toast, self._toast_until = text, time.monotonic() + _TOAST_SECONDS
        return {"shown": text}

    @tool("script", DESTROYS, _object_with(status="string", console="array"))
    async def script_run(self, script: str) -> dict[str, Any]:
        """Pretends to run a script. It follows only sleep(ms), toast("text") and console.log("text")."""
        console = []
        try:
            async with asyncio.timeout(_LONGEST_SCRIPT_SECONDS):
                for milliseconds, function, _, text in _STATEMENT.findall(script):
                    if function == "log":
                        console.append(text)
                    elif function == "toast":
                        await self.toast(text)
                    else:
                        await asyncio.sleep(int(milliseconds) / 1000)
        except TimeoutError:
            raise ToolFailure("TIMEOUT: the script is taking too long (make it shorter)") from None
        return {"status": "finished", "console": console}

    @tool("ui", LOOKS)
    async def ui_current_window(self) -> dict[str, Any]:
        """Names the app in front on the demo phone."""
        label = self._foreground or "Home"
        return {"label": label, "packageName": _package(label)}

    @tool("ui", CHANGES)
    async def ui_press_key(self, key: str) -> dict[str, Any]:
        """Presses "home" or "back" on the demo phone."""
        if key.lower() not in ("home", "back"):
            raise ToolFailure("INVALID_ARGUMENTS: there is no such key (use home or back)")
        self._foreground = None
        return await self.ui_current_window()

    @tool("screen", LOOKS)
    async def screen_capture(self) -> CallToolResult:
        """Takes a screenshot of the demo phone."""
        toast = self._toast if time.monotonic() < self._toast_until else ""
        picture = draw_screen(time.strftime("%H:%M"), time.strftime("%A %d %B"), self._foreground, toast)
        image = ImageContent(data=base64.b64encode(picture).decode(), mime_type="image/jpeg")
        return CallToolResult(content=[image, TextContent(text=f"The demo phone's screen, {WIDTH}x{HEIGHT}")])

    @tool("screen", LOOKS, _object_with(on="boolean", locked="boolean"))
    async def screen_state(self) -> dict[str, Any]:
        """Tells whether the demo phone's screen is on and unlocked."""
        return {"on": True, "locked": False, "orientation": "portrait"}

    @tool("shell", DESTROYS)
    async def shell_exec(self, command: str) -> dict[str, Any]:
        """Stands in for running a shell command. The demo phone has no shell."""
        return {"exitCode": 127, "stdout": "", "stderr": f"{command.partition(' ')[0]}: not found"}


def _package(label: str) -> str:
    return f"demo.{label.lower()}"


async def _list_resources(context: ServerRequestContext[Any], params: object) -> ListResourcesResult:
    return ListResourcesResult(resources=[Resource(name="About the demo", uri=_ABOUT_URI)])


async def _read_resource(
    context: ServerRequestContext[Any], params: ReadResourceRequestParams
) -> ReadResourceResult:
    if params.uri != _ABOUT_URI:
        raise MCPError(INVALID_PARAMS, "Unknown resource")
    return ReadResourceResult(contents=[TextResourceContents(uri=_ABOUT_URI, text=_ABOUT)])


async def _list_prompts(context: ServerRequestContext[Any], params: object) -> ListPromptsResult:
    return ListPromptsResult(prompts=[Prompt(name="automate_task", description="Try out the demo phone.")])


async def _get_prompt(context: ServerRequestContext[Any], params: GetPromptRequestParams) -> GetPromptResult:
    if params.name != "automate_task":
        raise MCPError(INVALID_PARAMS, "Unknown prompt")
    task = TextContent(text="Open Notes on the phone, take a screenshot and tell me what it says.")
    return GetPromptResult(messages=[PromptMessage(role="user", content=task)])
