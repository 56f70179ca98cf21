"""Feeds one target from atheris, for a number of seconds. A failing input is saved in findings/."""

import os
import sys
import tempfile
from pathlib import Path

import atheris

from tests.rig import isolation

if __name__ == "__main__":
    name, seconds = sys.argv[1:]
    if reason := isolation.enter_namespaces():
        sys.exit(f"Fuzzing cannot run here: {reason}.")
    isolation.clean_environment()
    with atheris.instrument_imports(include=["phonedock_bridge", "phonedock_installers"]):
        from tests.fuzz.targets import TARGETS
    home = Path(tempfile.mkdtemp())  # the fuzzer ends the process itself, so scripts/fuzz removes this
    os.environ.update(isolation.home_variables(home))
    with tempfile.TemporaryDirectory() as corpus, TARGETS[name]() as (check, seeds):
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        findings = Path(__file__).with_name("findings") / f"{name}-"
        limits = [f"-max_total_time={seconds}", "-timeout=15", "-max_len=2048", "-verbosity=0"]
        atheris.Setup(
            [sys.argv[0], corpus, f"-artifact_prefix={findings}", "-print_final_stats=1", *limits], check
        )
        atheris.Fuzz()
