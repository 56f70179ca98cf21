"""What is read out of the phone's words and the agent's calls."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.kinds.serverkit.catalogue import code_argument, listing
from phonedock_bridge.kinds.serverkit.guide import app_version
from phonedock_bridge.kinds.serverkit.roles import Role, Slot, role_of
from phonedock_bridge.kinds.serverkit.verdict import succeeded
from phonedock_bridge.wire.message import Message

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "text", "version", "annotations", "inputSchema"]), inner)
    ),
    max_leaves=8,
)


def message(**members):
    return Message(json.dumps(members).encode())


def saying(text):
    return message(result={"content": [{"type": "text", "text": text}]})


def test_success_and_failure_are_told_apart_in_any_likely_wording():
    for text in ("Connected to error-logs.", "Session started.", '{"ok": true}', "Now using failover-2", ""):
        assert succeeded(saying(text)), text
    for text in ("Error: no route", "Server 7 not found", "Could not connect", '{"error": "auth"}'):
        assert not succeeded(saying(text)), text


@pytest.mark.parametrize(
    ("name", "arguments", "role"),
    [
        ("list_servers", {}, None),
        ("connection_status", {}, Role(Slot.SERVER, is_guess=True)),
        ("explain_query", {}, Role(Slot.DATABASE, is_guess=True)),
        ("disconnect_server", {}, Role(Slot.SERVER, switches=True, starts_from_active=True)),
        ("remove_server", {"server_id": 3}, Role(Slot.SERVER, switches=True, edits="3")),
        ("run_dml_sql", {"sql": "SELECT * FROM t\nUSE INDEX (i)"}, Role(Slot.DATABASE)),
        ("run_dml_sql", {"sql": "SELECT 1; -- go\n use`live`"}, Role(Slot.DATABASE, True, None, True)),
    ],
)
def test_a_call_is_given_its_role(name, arguments, role):
    assert role_of(message(params={"name": name, "arguments": arguments})) == role


def test_a_typed_code_takes_the_phones_shape():
    def tools(**fields):
        return json.dumps({"tools": [{"name": "start_session", "inputSchema": {"properties": fields}}]})

    assert code_argument("", "012") == {"pairing_code": "012"}
    assert code_argument(tools(pin={"type": "string"}), "1111") == {"pin": "1111"}
    assert code_argument(tools(pairing_code={"type": "number"}), "42") == {"pairing_code": 42}


def test_the_phones_annotations_stay_and_it_cannot_replace_our_tools():
    theirs = [{"name": "upload_file"}, {"name": "top", "annotations": {"readOnlyHint": True}}]
    listed = listing(json.dumps({"tools": theirs}), finds_phone=False)
    assert json.loads(listed.tools)["tools"][4:] == theirs[1:]
    assert listed.reads_only["top"]


@given(st.integers(0, 10**6), st.sampled_from(["version", "name", "title"]))
def test_the_build_is_found_in_any_field(build, field):
    found = app_version(json.dumps({"serverInfo": {field: f"ServerKit 2.5.2+{build}"}}))
    assert (found.text, found.is_compatible) == (f"2.5.2+{build}", build >= 118)


@given(JSON, st.lists(JSON, max_size=3))
def test_no_json_breaks_the_readers(anything, several):
    tools = json.dumps({"tools": several})
    assert "start_here" in listing(tools, finds_phone=True).reads_only
    assert list(code_argument(tools, "ab").values()) == ["ab"]
    assert len(app_version(json.dumps({"serverInfo": anything})).text or "") < 50
    assert not succeeded(message(result={"content": anything, "isError": True}))
    assert succeeded(message(result={"content": several})) in (True, False)
    assert role_of(message(params={"name": "connect_server", "arguments": anything})).rebinds
