"""The real adb server on its usual port, and fake devices that speak the device's side of its protocol.

def test_over_usb(adb, autojs6):
    device = adb.plug(ports={9637: autojs6.port}, shell={"getprop ro.serialno": "R5CT1234\\n"})
    bridge = Bridge("--serial", device.serial, env={"AUTOJS6_MCP_TOKEN": autojs6.token}).initialize()
    device.unplug()
    device.replug()
    adb.restart()

The devices are attached by `adb connect`, so their serials read `127.0.0.1:PORT`.
"""

import contextlib
import itertools
import os
import socket
import struct
import subprocess
import threading

from tests.rig.processes import PATIENCE, require, spawn, wait_until

_HEADER = struct.Struct("<4s5I")
_VERSION, _LARGEST_PAYLOAD = 0x01000001, 256 * 1024
_AUTH_TOKEN, _AUTH_PUBLIC_KEY = 1, 3


def _in_background(job, *arguments):
    def until_the_socket_closes():
        with contextlib.suppress(OSError):
            job(*arguments)

    threading.Thread(target=until_the_socket_closes, daemon=True).start()


def _hang_up(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()


class Adb:
    """The adb server. `keys` is a folder for its RSA key, which is slow to make and so shared by tests."""

    def __init__(self, keys):
        require("adb")
        self._keys = keys
        self._devices = []
        self.start()

    def plug(self, **options):
        """Attaches a new `Device`."""
        self._devices.append(Device(self, **options))
        self._devices[-1].replug()
        return self._devices[-1]

    def start(self):
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        self.process = spawn("adb", "nodaemon", "server", env={"HOME": self._keys}, **quiet)
        wait_until(self._answers, "the adb server")
        for device in self._devices:
            if device.plugged:
                device.replug()

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        """Every stream, forward and tracker is lost; plugged devices come back."""
        self.stop()
        self.start()

    def states(self):
        """The state of each listed device, by serial."""
        return dict(line.split("\t") for line in self.ask("host:devices").splitlines())

    def forwards(self):
        return self.ask("host:list-forward").splitlines()

    def ask(self, request):
        """The text that the server sends for one request of its host protocol."""
        with (
            socket.create_connection(("127.0.0.1", 5037), PATIENCE) as server,
            server.makefile("rb") as reply,
        ):
            server.sendall(f"{len(request):04x}{request}".encode())
            return reply.read()[8:].decode()

    def close(self):
        self.stop()
        for device in self._devices:
            device.close()

    def _answers(self):
        with contextlib.suppress(ConnectionError):
            return self.ask("host:version")


class Device:
    """A phone on a cable. Its attributes may be changed at any time.

    `ports` maps a port on the phone to a loopback port here; any other port is closed.
    `shell` maps the start of a command to its output: text, or a function of the command that returns text.
    `opened` lists every service that was asked for, such as "tcp:9637" and "shell:getprop".
    """

    def __init__(self, adb, *, model="Pixel_8", ports=None, shell=None, authorized=True):
        self.model, self.ports, self.shell, self.authorized = model, ports or {}, shell or {}, authorized
        self.opened = []
        self.plugged = False
        self._adb = adb
        self._link = None
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.serial = f"127.0.0.1:{self._listener.getsockname()[1]}"
        _in_background(self._accept)

    def unplug(self):
        self.plugged = False
        self._adb.ask(f"host:disconnect:{self.serial}")
        self._wait_for_state(None)

    def replug(self):
        self.plugged = True
        self._adb.ask(f"host:connect:{self.serial}")
        self._wait_for_state("device" if self.authorized else "unauthorized")

    def authorize(self):
        """The owner accepts the "Allow USB debugging?" prompt."""
        self.authorized = True
        self._link.greet()
        self._wait_for_state("device")

    def go_offline(self):
        """The device stays listed but does not respond. `unplug` and `replug` bring it back."""
        self.plugged = False
        _hang_up(self._link.connection)
        self._wait_for_state("offline")

    def close(self):
        _hang_up(self._listener)

    def output_of(self, command):
        for start, output in self.shell.items():
            if command.startswith(start):
                return output(command) if callable(output) else output
        return f"/system/bin/sh: {command.partition(' ')[0]}: inaccessible or not found\n"

    def _wait_for_state(self, state):
        wait_until(lambda: self._adb.states().get(self.serial) == state, f"{self.serial} to be {state}")

    def _accept(self):
        while True:
            connection, _ = self._listener.accept()
            if self.plugged:
                self._link = _Link(self, connection)
                _in_background(self._link.serve)
            else:
                connection.close()


class _Link:
    """One connection from the adb server, which carries many streams."""

    def __init__(self, device, connection):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = connection
        self._device = device
        self._sending = threading.Lock()
        self._numbers = itertools.count(1)
        self._streams = {}  # Our number: the local socket, and the permission to write to the server again.

    def serve(self):
        try:
            with self.connection, self.connection.makefile("rb") as packets:
                while len(header := packets.read(_HEADER.size)) == _HEADER.size:
                    command, theirs, ours, length, _, _ = _HEADER.unpack(header)
                    self._handle(command, theirs, ours, packets.read(length))
        finally:
            for ours in list(self._streams):
                self._drop(ours)

    def greet(self):
        model = self._device.model
        banner = f"device::ro.product.name={model};ro.product.model={model};ro.product.device=demo;features="
        self._send(b"CNXN", _VERSION, _LARGEST_PAYLOAD, banner.encode())

    def _handle(self, command, theirs, ours, payload):
        local, acknowledged = self._streams.get(ours, (None, None))
        if command == b"CNXN" and self._device.authorized:
            self.greet()
        elif command == b"CNXN" or (command == b"AUTH" and theirs != _AUTH_PUBLIC_KEY):
            self._send(b"AUTH", _AUTH_TOKEN, 0, os.urandom(20))
        elif command == b"OPEN":
            self._open(theirs, payload.rstrip(b"\0").decode())
        elif command == b"WRTE" and local:
            with contextlib.suppress(OSError):
                local.sendall(payload)
            self._send(b"OKAY", ours, theirs)
        elif command == b"OKAY" and local:
            acknowledged.release()
        elif command == b"CLSE":
            self._drop(ours)

    def _open(self, theirs, service):
        self._device.opened.append(service)
        try:
            local = self._connect(*service.split(":", 1))
        except (KeyError, OSError):
            self._send(b"CLSE", 0, theirs)
            return
        ours = next(self._numbers)
        self._streams[ours] = stream = local, threading.Semaphore(0)
        self._send(b"OKAY", ours, theirs)
        _in_background(self._pump, ours, theirs, *stream)

    def _connect(self, kind, target):
        if kind == "tcp":
            local = socket.create_connection(("127.0.0.1", self._device.ports[int(target)]))
            local.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return local
        if kind not in ("shell", "exec"):
            raise KeyError(kind)
        local, shell = socket.socketpair()
        _in_background(self._answer, shell, target)
        return local

    def _answer(self, shell, command):
        with shell:
            shell.sendall(self._device.output_of(command).encode())

    def _pump(self, ours, theirs, local, acknowledged):
        with contextlib.suppress(OSError):
            while data := local.recv(_LARGEST_PAYLOAD):
                self._send(b"WRTE", ours, theirs, data)
                acknowledged.acquire()
        if self._drop(ours):
            self._send(b"CLSE", ours, theirs)

    def _drop(self, ours):
        if stream := self._streams.pop(ours, None):
            _hang_up(stream[0])
            stream[1].release()
        return stream

    def _send(self, command, first, second, payload=b""):
        # This version of the protocol leaves the checksum out.
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self._sending:
            self.connection.sendall(_HEADER.pack(command, first, second, len(payload), 0, magic) + payload)
