"""Hosts and networks made of namespaces. Nothing here is connected to the machine's own network.

def test_across_a_network(lans):
    wifi = lans.network()
    wifi.plug(lans.here, "10.77.0.1/24")
    pocket = lans.host()
    cable = wifi.plug(pocket, "10.77.0.2/24", mac="02:00:00:00:00:02")
    with pocket.entered():
        phone = AutoJs6(host="0.0.0.0", port=9637).start()
    ...
    cable.cut()
"""

import contextlib
import itertools
import os
import re

from tests.rig.isolation import NEW_NETWORK, libc, new_network
from tests.rig.processes import require, run, wait_until

_numbers = itertools.count()


def _current_namespace():
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY)


class Host:
    """A network namespace."""

    def __init__(self):
        self.descriptor = _current_namespace()
        self.path = f"/proc/{os.getpid()}/fd/{self.descriptor}"

    @contextlib.contextmanager
    def entered(self):
        """Sockets, threads and processes that the block creates live on this host for good."""
        previous = _current_namespace()
        libc("setns", self.descriptor, NEW_NETWORK)
        try:
            yield self
        finally:
            libc("setns", previous, NEW_NETWORK)
            os.close(previous)

    def ip(self, *commands):
        """Runs `ip` commands here and returns their output, as in `ip("route add default via 10.77.0.9")`."""
        with self.entered():
            return run("ip", "-batch", "-", stdin="\n".join(commands) + "\n", check=True).stdout


class Cable:
    """One host's link to one network. `interface` is its name on the host."""

    def __init__(self, switch, host, address, mac, interface):
        number = next(_numbers)
        self.host, self.interface = host, interface or f"eth{number}"
        self._switch, self._port = switch, f"port{number}"
        hardware = f"address {mac}" if mac else ""
        switch.ip(
            f"link add {self._port} type veth peer name {self.interface} {hardware} netns {host.path}",
            f"link set {self._port} master switch up",
        )
        host.ip(f"link set {self.interface} up")
        self.set_address(address)
        wait_until(lambda: "state UP" in switch.ip(f"link show {self._port}"), "the link to come up")
        wait_until(lambda: "state UP" in host.ip(f"link show {self.interface}"), "the link to come up")

    def set_address(self, address):
        """Replaces the host's address on this network, as a new DHCP lease does."""
        self.address = address.partition("/")[0]
        self.host.ip(f"addr flush dev {self.interface}", f"addr add {address} brd + dev {self.interface}")

    def set_mac(self, mac):
        """Other hosts remember the old one until `ip("neigh flush all")`, as on a real network."""
        self.host.ip(f"link set {self.interface} address {mac}")

    def cut(self):
        """Packets vanish both ways and nobody is told, as when a phone leaves the house."""
        self._switch.ip(f"link set {self._port} nomaster")

    def mend(self):
        self._switch.ip(f"link set {self._port} master switch")

    def remove(self):
        """The interface disappears from the host."""
        self._switch.ip(f"link del {self._port}")


class Network:
    """A switch. It passes broadcasts and multicasts, and gives nobody a default route."""

    def __init__(self, switch):
        self._switch = switch
        switch.ip("link add switch type bridge mcast_snooping 0", "link set switch up")

    def plug(self, host, address, *, mac=None, interface=None):
        """Connects a host, with an address such as "10.77.0.2/24"."""
        return Cable(self._switch, host, address, mac, interface)


class Lans:
    """Makes hosts and networks for one test. `here` is the host of the test and of what it starts."""

    def __init__(self):
        require("ip")
        self.here = Host()
        self._hosts = [self.here]

    def host(self):
        with self.here.entered():
            new_network()
            self._hosts.append(Host())
        return self._hosts[-1]

    def network(self):
        return Network(self.host())

    def close(self):
        names = re.findall(r"^\d+: ([^@]+)@", self.here.ip("link show type veth"), re.MULTILINE)
        self.here.ip(*(f"link del {name}" for name in names))
        for host in self._hosts:
            os.close(host.descriptor)
