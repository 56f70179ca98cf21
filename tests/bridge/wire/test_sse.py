import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.sse import EventParser

lines = st.text(st.characters(exclude_characters="\r\n", codec="utf-8"), min_size=1).map(str.encode)
cuts = st.lists(st.integers(0, 400))


def feed(parser, stream, places):
    edges = sorted({0, len(stream), *(place for place in places if place < len(stream))})
    return [event for a, b in itertools.pairwise(edges) for event in parser.feed(stream[a:b])]


@given(st.lists(st.lists(lines, min_size=1, max_size=3)), st.sampled_from([b"\n", b"\r", b"\r\n"]), cuts)
def test_events_survive_any_line_end_and_any_split(events, end, places):
    stream = b"".join(
        b": keep-alive%sid: %d%s%s%s" % (end, n, end, b"".join(b"data: " + line + end for line in event), end)
        for n, event in enumerate(events, 1)
    )
    parser = EventParser()
    assert feed(parser, stream, places) == [b"\n".join(event) for event in events]
    assert parser.last_id == (b"%d" % len(events) if events else b"")


@given(
    st.lists(st.sampled_from([b"data", b"id", b"retry", b":", b" ", b"\r", b"\n", b"1", b"\0", b"\xff"])),
    cuts,
)
def test_junk_reads_the_same_however_it_is_split(pieces, places):
    stream, whole, split = b"".join(pieces), EventParser(), EventParser()
    assert feed(split, stream, places) + split.finish() == whole.feed(stream) + whole.finish()
    assert (split.last_id, split.retry_seconds) == (whole.last_id, whole.retry_seconds)


def test_a_priming_event_gives_its_id_and_retry_but_no_data():
    parser = EventParser()
    assert parser.feed(b"\xef\xbb\xbfid: 7\nretry: 1500\ndata:\n\n") == []
    assert (parser.last_id, parser.retry_seconds) == (b"7", 1.5)


def test_the_id_of_an_event_that_was_cut_short_is_not_resumed_from():
    parser = EventParser()
    parser.feed(b"id: 1\ndata: {}\n\nid: 2\ndata: {")
    assert parser.finish() == [b"{"]
    parser.reconnect()
    assert parser.feed(b"data: []\n\n") == [b"[]"]
    assert parser.last_id == b"1"


def test_an_event_may_reach_the_limit_but_not_pass_it():
    assert EventParser(limit=100).feed(b"data: %s\n\n" % (b"x" * 100)) == [b"x" * 100]
    for stream in (b"data: %s\n\n" % (b"x" * 101), b"data: x\n" * 60, b": " + b"x" * 200):
        with pytest.raises(Problem, match="larger than the limit"):
            EventParser(limit=100).feed(stream)
