"""What differs when the tests run on Windows or macOS.

A test that cannot apply there is deselected, and the summary counts the reasons. Fixtures that need
Linux say so for their tests; any other test says `@pytest.mark.posix("why")` or `linux("why")`.
"""

import os
import re
import subprocess
import sys
from collections import Counter

import pytest

DISPOSABLE = "PHONEDOCK_DISPOSABLE_MACHINE"

_APPLIES = {"linux": sys.platform == "linux", "posix": os.name == "posix"}
_NEED_LINUX = {
    **dict.fromkeys(("adb", "lans", "namespaces"), "network namespaces"),
    **dict.fromkeys(("bus", "desktop"), "D-Bus and X11"),
}
_reasons = Counter()


def pytest_configure(config):
    for system in _APPLIES:
        config.addinivalue_line("markers", f"{system}(why): cannot apply on other systems")
    if sys.platform != "linux" and not os.environ.get(DISPOSABLE):
        raise pytest.UsageError(
            "Outside Linux the tests use the system's own keyring, and delete Phonedock's tokens from it. "
            f"Run them on a machine that you can throw away, with {DISPOSABLE}=1."
        )


def pytest_collection_modifyitems(config, items):
    left_out = {item: reason for item in items if (reason := _why_not(item))}
    _reasons.update(left_out.values())
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_terminal_summary(terminalreporter):
    for reason, count in _reasons.most_common():
        terminalreporter.line(f"{count} deselected on this system: {reason}")


def _why_not(item):
    for system, applies in _APPLIES.items():
        if not applies and (marker := item.get_closest_marker(system)):
            return marker.args[0]
    if not _APPLIES["linux"]:
        used = {*item.fixturenames, *(marker.name for marker in item.iter_markers())}
        return next((reason for name, reason in _NEED_LINUX.items() if name in used), None)
    return None


class SystemKeyring:
    """Phonedock's items in Credential Manager or the Keychain. All tests share it, so they run one by one."""

    def __init__(self):
        import keyring

        self._backend = keyring.get_keyring()

    def secrets(self):
        return [self._backend.get_password(service, "token") for service in self._services()]

    def clear(self):
        for service in self._services():
            self._backend.delete_password(service, "token")

    def _services(self):
        if sys.platform == "win32":
            import win32cred

            # Without one credential of any kind, listing them is an error.
            self._backend.set_password("Tests", "placeholder", "-")
            names = [item["TargetName"] for item in win32cred.CredEnumerate(None, 0)]
        else:
            listing = subprocess.check_output(["/usr/bin/security", "dump-keychain"], text=True)
            names = re.findall(r'"svce"<blob>="(.*)"', listing)
        return [name for name in names if "Phonedock " in name]
