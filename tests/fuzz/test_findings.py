"""Every input that once broke a fuzz target, and the seeds, so that the targets keep working."""

from pathlib import Path

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.namespaces
@pytest.mark.parametrize("name", TARGETS)
def test_seeds_and_findings_pass(name):
    findings = [path.read_bytes() for path in Path(__file__).with_name("findings").glob(f"{name}-*")]
    with TARGETS[name]() as (check, seeds):
        assert seeds
        for data in (*seeds, *findings):
            check(data)
