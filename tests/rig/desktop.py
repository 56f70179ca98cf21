"""A 1280x800 screen with a window manager, a D-Bus tray and notifications, for tests with real clicks."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.rig.processes import require, run, spawn, wait_until

_PANEL = """<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array">
    <value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="length" type="uint" value="100"/>
      <property name="size" type="uint" value="32"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>"""
_TRAY = "org.kde.StatusNotifierWatcher"
_QUIET = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)


class Desktop:
    """Programs that the test starts appear here. The first tray icon is at `FIRST_ICON`."""

    FIRST_ICON = (16, 16)

    def __init__(self, bus, monkeypatch):
        require("Xvfb", "openbox", "xfce4-panel", "dunst", "xdotool", "import")
        self._bus = bus
        screen = ("-screen", "0", "1280x800x24", "-noreset", "-displayfd", "1")
        with spawn("Xvfb", *screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout as announced:
            variables = {"DISPLAY": f":{int(announced.readline())}", "QT_QPA_PLATFORM": "xcb"}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        spawn("openbox", **_QUIET)
        wait_until(lambda: run("xdotool", "get_num_desktops").returncode == 0, "the window manager")
        spawn("dunst", **_QUIET)
        bus.wait_for("org.freedesktop.Notifications")

    def start_tray(self):
        """Adds the panel with the tray. Until then this is a desktop that has none."""
        settings = Path.home() / ".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text(_PANEL)
        shutil.copy("/usr/share/dbus-1/services/org.xfce.Xfconf.service", self._bus.folder)
        spawn("xfce4-panel", "--disable-wm-check", **_QUIET)
        self._bus.wait_for(_TRAY)
        wait_until(lambda: self._ask_tray("IsStatusNotifierHostRegistered"), "the tray")

    def tray_icons(self):
        """The bus address of each icon in the tray."""
        return self._ask_tray("RegisteredStatusNotifierItems")

    def windows(self, title):
        """The ids of the visible windows whose title matches a regular expression."""
        return run("xdotool", "search", "--onlyvisible", "--name", title).stdout.split()

    def window(self, title):
        """Waits for such a window, gives it the keyboard, and returns its id."""
        window = wait_until(lambda: self.windows(title), f"a window named {title}")[0]
        self.xdotool("windowactivate", "--sync", window)
        return window

    def click(self, x, y, *, window=None, button=1):
        """Clicks at a point of the screen, or of a window."""
        self.xdotool("mousemove", *(("--window", window) if window else ()), x, y, "click", button)

    def type(self, text):
        """Types through stdin, so that a token is in no process's arguments."""
        run("xdotool", "type", "--file", "-", stdin=text, check=True)

    def press(self, *keys):
        """Presses keys such as "Tab", "Return" and "alt+a"."""
        self.xdotool("key", *keys)

    def xdotool(self, *arguments):
        return run("xdotool", *arguments, check=True).stdout.strip()

    def screenshot(self, path, window="root"):
        run("import", "-window", window, path, check=True)
        return path

    def notifications(self):
        """Dismisses what is shown, and returns the summary and body of each notification so far."""
        run("dunstctl", "close-all", check=True)
        [history] = json.loads(run("dunstctl", "history", check=True).stdout)["data"]
        return [(entry["summary"]["data"], entry["body"]["data"]) for entry in reversed(history)]

    def _ask_tray(self, name):
        from jeepney import DBusAddress, Properties

        watcher = Properties(DBusAddress("/StatusNotifierWatcher", _TRAY, _TRAY))
        with self._bus.connect() as connection:
            return connection.send_and_get_reply(watcher.get(name)).body[0][1]
