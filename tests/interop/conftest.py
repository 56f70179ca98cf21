"""Slow checks against outside programs. `scripts/interop` fetches those and runs these."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from tests.interop.wine import Windows

HERE = Path(__file__).parent
CACHE = HERE.parents[1] / ".cache" / "interop"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if HERE in item.path.parents:
            for marker in (pytest.mark.interop, pytest.mark.namespaces, pytest.mark.timeout(600)):
                item.add_marker(marker)


@pytest.fixture(autouse=True)
def fetched(monkeypatch):
    """The folder with `node_modules` and `wheels`. Node and the programs of `package.json` are on PATH."""
    if not CACHE.is_dir():
        pytest.skip("needs what scripts/interop fetches")
    folders = (CACHE / "bin", CACHE / "node_modules" / ".bin")
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)), prepend=os.pathsep)
    return CACHE


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """A fresh Windows under Wine."""
    with closing(Windows(tmp_path, monkeypatch)) as machine:
        yield machine
