"""The official conformance suite, with the bridge as a client and in front of a server."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.interop.conformance_server import ExpectedServer, Front
from tests.rig import run
from tests.rig.faulty import Mode

CLIENT = Path(__file__).with_name("conformance_client.py")
SCENARIOS = {
    "2025-06-18": "initialize tools_call",
    "2025-11-25": "initialize tools_call elicitation-sep1034-client-defaults sse-retry",
    "2026-07-28": "tools_call request-metadata sep-2322-client-request-state http-standard-headers"
    " http-custom-headers http-invalid-tool-headers json-schema-ref-no-deref",
}
RUNS = [(revision, scenario) for revision, names in SCENARIOS.items() for scenario in names.split()]

both_modes = pytest.mark.parametrize("mode", ["direct", "saved"])


@both_modes
@pytest.mark.parametrize(("revision", "scenario"), RUNS)
def test_the_bridge_as_a_client(mode, revision, scenario):
    command = f"{sys.executable} {CLIENT} {mode}"
    options = "--command", command, "--scenario", scenario, "--spec-version", revision, "--timeout", 60_000
    result = run("conformance", "client", *options, timeout=120, check=True)
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed, 0 warnings", result.stdout + result.stderr)


def verdicts(url):
    """Each scenario's line of the summary."""
    result = run("conformance", "server", "--url", url, "--spec-version", "2025-11-25", timeout=300)
    return dict(re.findall(r"^[✓✗] ([\w-]+): (\d+ passed, \d+ failed)", result.stdout, re.MULTILINE))


@both_modes
def test_a_server_passes_through_the_bridge_what_it_passes_alone(mode):
    with ExitStack() as cleanup:
        server = ExpectedServer()
        cleanup.callback(server.stop)
        alone = verdicts(server.url)
        front = Front(Mode(mode).prepare(server)[0])
        cleanup.callback(front.stop)
        bridged = verdicts(front.url)
    failed = {scenario for scenario, verdict in bridged.items() if not verdict.endswith(" 0 failed")}
    assert failed == {"dns-rebinding-protection"}, "only the one that tests the front"
    assert bridged == alone
    assert len(bridged) == 31
