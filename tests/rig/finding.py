"""Phones as discovery meets them: on a Wi-Fi, advertised, on a cable, and at the "Send from phone" page."""

import contextlib
import threading

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.discovery.usb import PLUGIN
from phonedock_bridge.problem import Problem
from tests.rig.processes import wait_until


class Wifi:
    """A network with this computer at 10.77.0.1."""

    def __init__(self, lans, prefix=24):
        self._lans, self._prefix, self._network = lans, prefix, lans.network()
        self.own = self._network.plug(lans.here, f"10.77.0.1/{prefix}")

    def join(self, address):
        """The cable of a new host."""
        return self._network.plug(self._lans.host(), f"{address}/{self._prefix}")

    def start(self, address, make, **options):
        """Makes a phone on a new host, and notes its `cable` on it."""
        cable = self.join(address)
        with cable.host.entered():
            phone = make(**{"host": "0.0.0.0", "port": 9637, **options})
        phone.cable = cable
        return phone


@contextlib.contextmanager
def advertising(cable, name, port, **properties):
    """A real mDNS responder on that host."""
    from zeroconf import ServiceInfo, Zeroconf

    about = {"port": port, "properties": properties, "parsed_addresses": [cable.address]}
    service = ServiceInfo("_mcp._tcp.local.", f"{name}._mcp._tcp.local.", server=f"{name}.local.", **about)
    with cable.host.entered():
        responder = Zeroconf([cable.address])
    with responder:
        responder.registry.async_add(service)  # registering would first spend seconds on announcements
        yield


def autojs6_shell(*endpoints, serial="R5CT1234"):
    """For `adb.plug`: the plugin is installed, and reports these URLs."""
    report = "".join(f"    endpoint: {url}\r\n" for url in endpoints)
    return {
        "dumpsys": f"SERVICE {PLUGIN}\r\n    state: running\r\n{report}"
        if endpoints
        else "No services match",
        "pm list packages": f"package:{PLUGIN}\n",
        "getprop ro.serialno": f"{serial}\n",
    }


class Stream:
    """Follows `Search` or `Handoff` while it is entered. `results` has all so far."""

    def __init__(self, intent):
        self.results, self.problem = [], None
        self._stream = HubClient().stream(intent)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def until(self, condition):
        """The newest result, once it meets the condition."""

        def newest():
            if self.problem:
                raise self.problem
            return [result for result in self.results[-1:] if condition(result)]

        try:
            return wait_until(newest)[0]
        except AssertionError as error:
            raise AssertionError(f"The last results were {self.results[-2:]}") from error

    def take(self, result):
        self.results.append(result)

    def _read(self):
        try:
            for result in self._stream:
                self.take(result)
        except Problem as problem:
            self.problem = problem

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._stream.close()
