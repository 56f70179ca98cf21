"""What cannot run here is at least checked by its linter."""

import plistlib
import re

from tests.interop.packages import CHECKOUT, TOOLS
from tests.rig import run


def test_actionlint_accepts_the_workflow():
    workflows = list(CHECKOUT.glob(".github/workflows/*.yml"))
    assert workflows
    run(TOOLS / "actionlint/bin/actionlint", *workflows, cwd=CHECKOUT, check=True)


def test_shellcheck_accepts_the_macos_recipe():
    run("shellcheck", CHECKOUT / "resources/packaging/macos/make-dmg", check=True)


def test_the_macos_app_declares_every_service_that_it_browses_for():
    keys = plistlib.loads((CHECKOUT / "resources/packaging/macos/Info.plist").read_bytes())
    source = "".join(file.read_text() for file in CHECKOUT.glob("bridge/**/*.py"))
    assert set(keys["NSBonjourServices"]) == set(re.findall(r"(_[\w-]+\._tcp)\.local", source))
    assert keys["NSLocalNetworkUsageDescription"]
