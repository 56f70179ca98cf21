"""The tests without a window pass on Windows Python, under Wine."""

import pytest

from tests.interop.packages import CHECKOUT
from tests.interop.wine import PYTHON
from tests.rig.systems import DISPOSABLE


@pytest.mark.timeout(3600)
def test_the_suite_passes(windows):
    options = (
        "--quiet",
        "--tb=short",
        "-p",
        "no:cacheprovider",
        "--ignore=tests/gui",
        "--ignore=tests/interop",
    )
    variables = {"CI": "true", DISPOSABLE: "1"}
    print(windows.run(PYTHON, "-m", "pytest", *options, cwd=CHECKOUT, env=variables, timeout=3500))
