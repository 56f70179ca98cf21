import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.stdio import OVERSIZED_METHOD, stand_in
from phonedock_bridge.wire import jsontext

# Lone surrogates are JSON, and send msgspec's input down the slow way.
texts = st.text(st.sampled_from('ab"\\{}[],: \né\u2028\u0085\ud800'), max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(texts, values, max_size=4)
indents = st.sampled_from([None, 0, 2])


@given(objects, indents)
def test_members_are_the_decoders_members(data, indent):
    members = jsontext.members(json.dumps(data, indent=indent).encode())
    assert {name: jsontext.value(part) for name, part in members.items()} == data


@given(st.lists(values, max_size=4), indents)
def test_elements_are_the_decoders_elements(data, indent):
    assert [
        jsontext.value(part) for part in jsontext.elements(json.dumps(data, indent=indent).encode())
    ] == data


@given(objects, texts)
def test_replace_changes_one_member(data, name):
    assert json.loads(jsontext.replace(json.dumps(data).encode(), (name, "x"), b"1")) == data | {
        name: (data[name] if isinstance(data.get(name), dict) else {}) | {"x": 1}
    }


@pytest.mark.parametrize(
    "payload",
    [rb'"\ud83d"', b"1e999", b"1.0", b"9" * 5000, b"[" * 50_000 + b"]" * 50_000, rb'{ "a" : "\/\u00e9" }'],
    ids=["surrogate", "huge", "spelling", "long", "deep", "escapes"],
)
def test_whatever_json_allows_keeps_its_bytes(payload):
    assert (
        jsontext.replace(b'{"id":1,"result":%s}' % payload, ("id",), b"2")
        == b'{"id":2,"result":%s}' % payload
    )


@pytest.mark.parametrize(
    "text", [b"", b"[]", b"{", b'{"a":}', b'{"a":1}{}', b'{"a":{b}}', b"<html>", b"{'a':1}"]
)
def test_what_is_no_object_is_refused(text):
    with pytest.raises(ValueError):  # noqa: PT011 (the words are the decoders')
        jsontext.members(text)


@given(objects)
def test_one_line_keeps_the_meaning_and_leaves_nothing_to_split_at(data):
    text = json.dumps(data, indent=1, ensure_ascii=False).replace("\n", "\r\n").replace("\ud800", "?")
    line = jsontext.one_line(text.encode()).decode()
    assert line.splitlines() == [line]
    assert json.loads(line) == json.loads(text)


@given(st.integers() | texts, objects, st.permutations(["jsonrpc", "id", "method", "params"]))
def test_an_oversized_request_is_known_by_its_own_id_wherever_that_stands(identifier, inner, order):
    params = {"id": "inner", "before": inner, "big": "x" * 9000, "method": "inner", "after": {"id": -1}}
    members = {"jsonrpc": "2.0", "id": identifier, "method": "tools/call", "params": params}
    line = json.dumps({name: members[name] for name in order}).encode()
    assert json.loads(stand_in(line[:4096], line[-4096:])) == {"id": identifier, "method": OVERSIZED_METHOD}


def test_one_line_repairs_broken_utf_8_and_leaves_good_text_alone():
    assert json.loads(jsontext.one_line(b'"caf\xe9 \xe4\xbd\xa0"').decode()) == "caf\ufffd 你"
    good = json.dumps("你好📱" * 50_000, ensure_ascii=False).encode()
    assert jsontext.one_line(good) is good
