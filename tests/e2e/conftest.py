"""Fixtures for the tests of faults."""

import pytest

from tests.rig.faulty import Mode


@pytest.fixture(params=["direct", "saved"])
def mode(request):
    """Runs the test in direct mode, and again with a saved phone."""
    return Mode(request.param)


@pytest.fixture
def server(servers):
    return servers()
