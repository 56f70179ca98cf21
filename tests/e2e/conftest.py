"""Fixtures for the tests of faults."""

import contextlib

import pytest

from tests.rig.faulty import FaultyServer, Mode


@pytest.fixture(params=["direct", "saved"])
def mode(request):
    """Runs the test in direct mode, and again with a saved phone."""
    return Mode(request.param)


@pytest.fixture
def servers():
    """Makes `FaultyServer`s."""
    with contextlib.ExitStack() as cleanup:

        def make(*arguments, **options):
            server = FaultyServer(*arguments, **options)
            cleanup.callback(server.stop)
            return server

        yield make


@pytest.fixture
def server(servers):
    return servers()
