"""Makes every test safe to run on a person's own machine, and offers the rig as fixtures."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.rig import isolation, systems
from tests.rig.adb import Adb
from tests.rig.bus import Bus, Keyring
from tests.rig.desktop import Desktop
from tests.rig.faulty import FaultyServer
from tests.rig.lan import Lans
from tests.rig.phone_process import Phones
from tests.rig.processes import leaving_no_process

# At import, because only threads that start later follow into the namespaces.
WHY_NO_NAMESPACES = isolation.enter_namespaces()
isolation.clean_environment()
IN_CI = os.environ.get("CI") == "true"
IS_DISPOSABLE = IN_CI or systems.DISPOSABLE in os.environ

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_configure(config):
    config.pluginmanager.register(systems)
    config.addinivalue_line("markers", "namespaces: scans, broadcasts or uses a fixed port")
    config.addinivalue_line("markers", "interop: a slow check against outside programs; see scripts/interop")
    if WHY_NO_NAMESPACES and not IS_DISPOSABLE:
        sys.addaudithook(_skip_before_phonedock_starts)
    # For code that runs at import, and for fixtures that outlive one test.
    shared_home = tempfile.TemporaryDirectory(prefix="home-", ignore_cleanup_errors=True)
    config.add_cleanup(shared_home.cleanup)
    os.environ.update(isolation.home_variables(Path(shared_home.name)))


def _skip_before_phonedock_starts(event, details):
    if event == "subprocess.Popen" and isolation.runs_phonedock(details[1]):
        pytest.skip(f"Phonedock's programs could reach your keyring and network: {WHY_NO_NAMESPACES}")


def pytest_runtest_setup(item):
    needs_them = item.get_closest_marker("namespaces") or {"adb", "lans", "desktop"} & {*item.fixturenames}
    if needs_them and WHY_NO_NAMESPACES:
        pytest.skip(WHY_NO_NAMESPACES)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))


def _fail_a_skip_in_ci(report):
    if report.skipped and IN_CI and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """This test's empty home folder, which is also `Path.home()` and every child's HOME."""
    folder = tmp_path_factory.mktemp("home")
    for name, value in isolation.home_variables(folder).items():
        monkeypatch.setenv(name, value)
    with leaving_no_process(folder, own_mounts=not WHY_NO_NAMESPACES):
        yield folder


@pytest.fixture
def state(home):
    """Where Phonedock keeps its state in this home. It does not exist yet."""
    return home / ".phonedock"


@pytest.fixture
def bus(monkeypatch):
    """A session bus with no keyring on it. Without this fixture there is no bus at all."""
    with tempfile.TemporaryDirectory(prefix="bus-", ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        session = Bus(Path(folder))
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", session.address)
        yield session


if sys.platform == "linux":

    @pytest.fixture
    def keyring(bus):
        """A real, unlocked keyring; `lock()` and `stop()` give the locked and the missing one."""
        return Keyring(bus)

else:

    @pytest.fixture
    def keyring():
        shared = systems.SystemKeyring()
        shared.clear()
        return shared


@pytest.fixture(scope="session")
def adb_keys(tmp_path_factory):
    return tmp_path_factory.mktemp("adb-keys")


@pytest.fixture
def adb(adb_keys):
    """The real adb server, with no device yet."""
    with contextlib.closing(Adb(adb_keys)) as server:
        yield server


@pytest.fixture
def lans():
    """Makes hosts and networks."""
    with contextlib.closing(Lans()) as maker:
        yield maker


@pytest.fixture
def desktop(bus, monkeypatch):
    """A screen for the programs that the test starts. `start_tray()` adds a tray."""
    return Desktop(bus, monkeypatch)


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
def phones():
    """Makes more phones: `autojs6(...)`, `serverkit(...)` and `process(kind, ...)`."""
    with contextlib.ExitStack() as cleanup:
        yield Phones(cleanup)


@pytest.fixture
def autojs6(phones):
    """An AutoJs6 phone that has paired with everyone already."""
    return phones.autojs6()


@pytest.fixture
def serverkit(phones):
    """A ServerKit phone. After `initialize`, its pairing code is `screen.code`."""
    return phones.serverkit()
