"""The test rig. Import helpers from here; `tests/conftest.py` lists the fixtures.

Every test has a scratch HOME, a clean environment, no session bus and a network of loopback alone.
Child processes inherit all of that, and whatever a test started is killed when it ends.

    def test_a_saved_phone_answers(keyring, autojs6):
        run("phonedock", "add", "--name", "Pixel", "--url", autojs6.url, stdin=autojs6.token, check=True)
        bridge = Bridge("--phone", "Pixel").initialize()
        assert not bridge.call("device_ping").failed

`processes` and `client` are what most tests need. Each other module opens with what it offers.
"""

from tests.rig.client import Bridge, Reply
from tests.rig.processes import alive, free_port, hub_pid, require, run, spawn, wait_until

__all__ = ["Bridge", "Reply", "alive", "free_port", "hub_pid", "require", "run", "spawn", "wait_until"]
