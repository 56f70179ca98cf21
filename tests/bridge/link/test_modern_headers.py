import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.link.modern import ModernHeaders
from phonedock_bridge.wire.message import Message

GOOD = {"type": "string", "x-mcp-header": "Region"}


def kept(schema):
    listing = {"id": 1, "result": {"tools": [{"name": "t", "inputSchema": schema}]}}
    return bool(ModernHeaders().learn(Message(json.dumps(listing).encode())).result("tools"))


@given(st.text() | st.sampled_from([" a", "a ", "a\n", "=?base64?YQ==?=", "a\tb"]))
def test_any_name_becomes_a_valid_header_that_decodes_to_it(name):
    call = Message(json.dumps({"id": 1, "method": "tools/call", "params": {"name": name}}).encode())
    value = dict(ModernHeaders().of(call, "2026-07-28"))[b"Mcp-Name"].decode("ascii")
    assert value.isprintable()
    assert value == value.strip()
    encoded = value.startswith("=?base64?") and value.endswith("?=")
    assert (base64.b64decode(value[9:-2]).decode() if encoded else value) == name


@pytest.mark.parametrize(
    "schema",
    [
        {"properties": {"a": GOOD | {"x-mcp-header": ""}}},
        {"properties": {"a": GOOD | {"x-mcp-header": "Two words"}}},
        {"properties": {"a": GOOD | {"x-mcp-header": 7}}},
        {"properties": {"a": GOOD, "b": GOOD | {"x-mcp-header": "REGION"}}},
        {"properties": {"a": GOOD | {"type": "number"}}},
        {"properties": {"a": {"type": "array", "items": GOOD}}},
        {"oneOf": [{"properties": {"a": GOOD}}]},
        {"$defs": {"a": GOOD}},
        GOOD,
    ],
)
def test_a_tool_with_a_bad_annotation_is_dropped(schema):
    assert not kept(schema)


@pytest.mark.parametrize(
    "schema",
    [
        {"properties": {"a": {"properties": {"b": GOOD}}}},
        {"properties": {"x-mcp-header": {"type": "string"}}},
        {"properties": {"a": {"type": "object", "default": {"x-mcp-header": ""}}}},
        None,
    ],
)
def test_other_tools_are_kept(schema):
    assert kept(schema)
