import json

from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.link import refusals
from phonedock_bridge.link.refusals import Refusal
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.message import Message

REQUEST = Message(b'{"id":"ours","method":"tools/call"}')
KEYS = st.sampled_from(["id", "error", "code", "message", "data", "retryAfterMs", "method"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
)
ERRORS = st.fixed_dictionaries({"id": VALUES, "error": st.fixed_dictionaries({"code": st.integers()})})
BODIES = st.binary() | (VALUES | ERRORS).map(lambda value: json.dumps(value).encode())
REFUSALS = st.builds(Refusal, st.integers(300, 599), BODIES, st.binary(), st.binary())


@given(REFUSALS)
def test_any_refusal_is_an_error_under_our_id_or_says_truly_whether_it_may_have_run(refusal):
    assert refusal.retry_seconds > 0
    try:
        outcome = refusals.reply_in(refusal, REQUEST, "url")
    except (Unsent, Interrupted) as problem:
        outcome = problem
    if isinstance(outcome, Message):
        assert (outcome.id, type(outcome.error_code)) == (REQUEST.id, int)
    else:
        assert ("may have run" in str(outcome)) == isinstance(outcome, Interrupted) == (refusal.status >= 500)


@given(REFUSALS)
def test_no_refusal_passes_for_a_lost_session_while_the_session_works(refusal):
    assert not refusals.alike(refusal, REQUEST.answered(b"{}"))
