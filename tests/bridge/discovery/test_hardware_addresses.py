import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonedock_bridge.routes.neighbours import parse_entry


@pytest.mark.parametrize(
    "entry",
    [
        "? (10.0.0.2) at (incomplete) on en0 ifscope [ethernet]",
        "10.0.0.2 (10.0.0.2) -- no entry",
        "? (10.0.0.2) at 2:0:0:0:0:0 on en0 ifscope [ethernet]",
        "00:00:00:00:00:00",
    ],
)
def test_a_blank_is_no_address(entry):
    assert parse_entry(entry) is None


@given(st.binary(min_size=5, max_size=5))
def test_macos_and_the_others_spell_one_address(ending):
    address = b"\x06" + ending
    short = ":".join(f"{part:x}" for part in address)
    assert parse_entry(f"? (10.0.0.2) at {short} on en0") == parse_entry(address.hex(":").upper())
    assert parse_entry(short) == address.hex(":")
