"""Turns a class's marked methods into MCP tools: signature to schema, docstring to description."""

import asyncio
import inspect
import itertools
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from mcp.server.context import ServerRequestContext
from mcp.server.mcpserver.utilities.func_metadata import ArgModelBase, UntitledJsonSchema, func_metadata
from mcp_types import (
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    PaginatedRequestParams,
    TextContent,
    Tool,
    ToolAnnotations,
)
from pydantic import ValidationError

Method = TypeVar("Method", bound=Callable[..., Awaitable[Any]])


class ToolFailure(Exception):
    """Becomes a tool result with `isError`."""


@dataclass
class ToolSpec:
    method: Callable[..., Awaitable[Any]]
    group: str = ""
    annotations: ToolAnnotations | None = None
    output_schema: dict[str, Any] | None = field(default=None, repr=False)

    @cached_property
    def arguments(self) -> type[ArgModelBase]:
        return func_metadata(self.method, skip_names=["self"], structured_output=False).arg_model

    @cached_property
    def listing(self) -> Tool:
        schema = self.arguments.model_json_schema(schema_generator=UntitledJsonSchema)
        schema.pop("title", None)
        return Tool(
            name=self.method.__name__,
            description=inspect.getdoc(self.method),
            input_schema=schema,
            output_schema=self.output_schema,
            annotations=self.annotations,
        )


def tool(
    group: str = "", annotations: ToolAnnotations | None = None, output_schema: dict[str, Any] | None = None
) -> Callable[[Method], Method]:
    """Marks an async method of a `Toolbox`. It returns text, JSON data or a `CallToolResult`."""

    def mark(method: Method) -> Method:
        vars(method)["spec"] = ToolSpec(method, group, annotations, output_schema)
        return method

    return mark


def text_result(text: str, data: Any = None, *, failed: bool = False) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=text)], structured_content=data, is_error=failed)


class Toolbox:
    specs: ClassVar[dict[str, ToolSpec]] = {}
    progress_seconds = 2.0
    groups_off: frozenset[str] = frozenset()

    def __init_subclass__(cls) -> None:
        marked = {name: member.spec for name, member in vars(cls).items() if hasattr(member, "spec")}
        cls.specs = cls.specs | marked

    def is_off(self, name: str) -> bool:
        return name in self.specs and self.specs[name].group in self.groups_off

    async def list_tools(
        self, context: ServerRequestContext[Any], params: PaginatedRequestParams | None
    ) -> ListToolsResult:
        return ListToolsResult(
            tools=[spec.listing for name, spec in self.specs.items() if not self.is_off(name)]
        )

    async def call_tool(
        self, context: ServerRequestContext[Any], params: CallToolRequestParams
    ) -> CallToolResult:
        progress = asyncio.create_task(self._report_progress(context))
        try:
            outcome = await self.run(params.name, params.arguments or {})
        except ToolFailure as failure:
            return text_result(str(failure), failed=True)
        finally:
            progress.cancel()
        if isinstance(outcome, CallToolResult):
            return outcome
        if isinstance(outcome, str):
            return text_result(outcome)
        return text_result(json.dumps(outcome, ensure_ascii=False), outcome)

    async def run(self, name: str, arguments: dict[str, Any]) -> Any:
        if name not in self.specs:
            raise ToolFailure(f"Tool {name} not found")
        spec = self.specs[name]
        try:
            checked = spec.arguments.model_validate(arguments).model_dump_one_level()
        except ValidationError as invalid:
            faults = (f"{'.'.join(map(str, error['loc']))}: {error['msg']}" for error in invalid.errors())
            raise ToolFailure(f"INVALID_ARGUMENTS: {'; '.join(faults)}") from None
        return await spec.method(self, **checked)

    async def _report_progress(self, context: ServerRequestContext[Any]) -> None:
        for step in itertools.count(1):
            await asyncio.sleep(self.progress_seconds)
            await context.session.report_progress(step, message="Still running")
