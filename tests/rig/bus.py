"""A private D-Bus session, and a real gnome-keyring on it."""

import contextlib
import subprocess

from tests.rig.processes import require, spawn, wait_until

# With no standard service folders, nothing starts unasked: no keyring and no password dialog.
_CONFIG = """<busconfig>
  <type>session</type>
  <listen>{address}</listen>
  <servicedir>{folder}</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>"""
_SECRETS = "org.freedesktop.secrets"


class Bus:
    """A session bus in `folder`, whose path must be short enough for a socket."""

    def __init__(self, folder):
        require("dbus-daemon")
        self.folder = folder
        self.address = f"unix:path={folder}/bus"
        config = folder / "bus.conf"
        config.write_text(_CONFIG.format(address=self.address, folder=folder))
        arguments = (f"--config-file={config}", "--print-address")
        self.process = spawn("dbus-daemon", *arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with self.process.stdout as announced:
            assert announced.readline(), "dbus-daemon did not start"

    def connect(self):
        """A blocking jeepney connection."""
        from jeepney.io.blocking import open_dbus_connection

        return open_dbus_connection(self.address)

    def wait_for(self, name, *, owned=True):
        """Waits until a program owns the bus name, or until none does."""
        from jeepney import message_bus

        with self.connect() as connection:
            ask = message_bus.NameHasOwner
            wait_until(lambda: connection.send_and_get_reply(ask(name)).body[0] == owned, name)


class Keyring:
    """gnome-keyring, unlocked. Its files are in the scratch home, under `.local/share/keyrings`."""

    def __init__(self, bus):
        require("gnome-keyring-daemon")
        self.bus = bus
        self.start()

    def start(self):
        self.process = spawn(
            *("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        with self.process.stdin as password:
            password.write(b"test")
        self.bus.wait_for(_SECRETS)

    def stop(self):
        """Leaves a bus with no keyring on it."""
        self.process.kill()
        self.process.wait()
        self.bus.wait_for(_SECRETS, owned=False)

    def lock(self):
        with self._collection() as collection:
            collection.lock()

    def unlock(self):
        self.stop()
        self.start()

    def secrets(self):
        """Every stored secret, as text."""
        with self._collection() as collection:
            return [item.get_secret().decode() for item in collection.get_all_items()]

    def clear(self):
        with self._collection() as collection:
            for item in collection.get_all_items():
                item.delete()

    @contextlib.contextmanager
    def _collection(self):
        import secretstorage

        with self.bus.connect() as connection:
            yield secretstorage.get_default_collection(connection)
