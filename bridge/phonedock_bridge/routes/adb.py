"""Talks to the adb server over its socket. Direct streams leave no forward behind, even after a kill."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import NamedTuple

from phonedock_bridge import programs
from phonedock_bridge.routes.adb_program import find_adb
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire import dial
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.faults import Unsent

READY = "device"

_START_SECONDS = 15.0
_SETTLE_SECONDS = 2.0
_PASSING = ("authorizing", "connecting")
_UNREADY_SECONDS = 0.5
_MOST_SHELL_BYTES = 256 << 10
_STATES = (
    "device|unauthorized|authorizing|connecting|offline|no permissions"
    "|bootloader|recovery|rescue|sideload|host|detached"
)
_DEVICE_LINE = re.compile(rf"(.+?)\s+({_STATES})\b(.*)")


class Device(NamedTuple):
    serial: str
    state: str
    model: str = ""

    @property
    def trouble(self) -> Unsent | None:
        return None if self.state == READY else _trouble(self.state)


def parse_devices(listing: str) -> list[Device]:
    devices = []
    for line in filter(None, map(_DEVICE_LINE.match, listing.splitlines())):
        model = re.search(r"\bmodel:(\S+)", line[3])
        devices.append(Device(line[1], line[2], model[1].replace("_", " ") if model else ""))
    return devices


class _Refused(Exception):
    """adb's FAIL, with its reason."""


class Adb:
    def __init__(self, program: str | None = None, *, starts_server: bool = True) -> None:
        """Starting adb's server may spring a firewall prompt here, and a USB prompt on the phone."""
        self._program = program
        self._starts_server = starts_server
        self._starting = Shared(Tasks(), self._start_server)

    async def devices(self) -> list[Device]:
        async with self._service("host:devices-l") as (reader, _), asyncio.timeout(dial.CONNECT_SECONDS):
            return parse_devices(await _read_text(reader))

    async def track(self) -> AsyncIterator[list[Device]]:
        """The settled devices now and after each change. Raises `Unsent` when the server goes away."""
        async with self._service("host:track-devices") as (reader, _):
            while True:
                await _read_text(reader)
                # adb does not always announce a step between two states that are not ready.
                while True:
                    devices = await self.devices()
                    yield [device for device in devices if device.state not in _PASSING]
                    if all(device.state == READY for device in devices):
                        break
                    await asyncio.sleep(_UNREADY_SECONDS)

    async def shell(self, serial: str, command: str) -> str:
        output = bytearray()
        async with self._service(f"host:transport:{serial}", f"shell:{command}") as (reader, _):
            async with asyncio.timeout(dial.CONNECT_SECONDS):
                while len(output) < _MOST_SHELL_BYTES and (chunk := await reader.read(_MOST_SHELL_BYTES)):
                    output += chunk
        return output.decode(errors="replace")

    async def reverse(self, serial: str, request: str) -> bool:
        """Whether the phone agrees to open or close a port of its own that leads here."""
        with suppress(Unsent):
            async with self._service(f"host:transport:{serial}", f"reverse:{request}") as (reader, _):
                return await asyncio.wait_for(reader.readexactly(4), dial.CONNECT_SECONDS) == b"OKAY"
        return False

    async def ready_device(self, serial: str | None) -> str:
        """The serial of that device, or of the only one, if it can be used now."""
        devices = [device for device in await self.devices() if serial in (None, device.serial)]
        # One that awaits its owner's consent counts, or its token would go to the other.
        present = [device for device in devices if device.state != "offline"]
        if len(present) > 1:
            raise Unsent(
                "Several phones are plugged in: {serials}.",
                "Pass --serial with the one to use.",
                code="several_devices",
                serials=", ".join(device.serial for device in present),
            )
        if not devices:
            raise _trouble("not found")
        device = (present or devices)[0]
        if device.trouble:
            raise device.trouble
        return device.serial

    def dialer(self, serial: str) -> dial.Dial:
        """Reaches the port of an address on the phone's own loopback."""

        async def dial_phone(address: Address) -> dial.Streams:
            with _explained():
                try:
                    return await self._open(f"host:transport:{serial}", f"tcp:{address.port}")
                except _Refused as refusal:
                    if str(refusal) in ("closed", ""):
                        raise dial.refused(address) from None
                    raise

        return dial_phone

    @asynccontextmanager
    async def _service(self, *requests: str) -> AsyncIterator[dial.Streams]:
        with _explained():
            reader, writer = await self._open(*requests)
            try:
                yield reader, writer
            finally:
                writer.close()

    async def _open(self, *requests: str) -> dial.Streams:
        try:
            reader, writer = await _connect()
        except ConnectionRefusedError:
            if not self._starts_server:
                raise
            await self._starting.result()
            reader, writer = await _connect()
        try:
            async with asyncio.timeout(dial.CONNECT_SECONDS):
                for request in map(str.encode, requests):
                    writer.write(b"%04x%s" % (len(request), request))
                    if await reader.readexactly(4) != b"OKAY":
                        raise _Refused(await _read_text(reader))
        except BaseException:
            writer.close()
            raise
        return reader, writer

    async def _start_server(self) -> None:
        if not (program := find_adb(self._program)):
            raise Unsent(
                "adb, the program that reaches phones over USB, was not found.",
                "Install Android's platform tools, or connect the phone over Wi-Fi.",
                code="no_adb",
            )
        with _explained():
            starter = programs.start_quietly([program, "start-server"])
            async with asyncio.timeout(_START_SECONDS):
                while starter.poll() is None:  # noqa: ASYNC110 (a detached process has nothing to await)
                    await asyncio.sleep(0.02)
            await self._await_first_device()

    async def _await_first_device(self) -> None:
        """A new server takes a moment to greet the phones that are plugged in."""
        reader, writer = await _connect()
        try:
            writer.write(b"0012host:track-devices")
            async with asyncio.timeout(_SETTLE_SECONDS):
                await reader.readuntil(b"\t" + READY.encode())
        except TimeoutError:
            pass
        finally:
            writer.close()


async def _connect() -> dial.Streams:
    """Finds the server where the adb command would."""
    host = os.environ.get("ANDROID_ADB_SERVER_ADDRESS") or "127.0.0.1"
    port = os.environ.get("ANDROID_ADB_SERVER_PORT") or "5037"
    if named := re.fullmatch(r"tcp:(?:(.+):)?(\d+)", os.environ.get("ADB_SERVER_SOCKET", "")):
        host, port = named[1] or "127.0.0.1", named[2]
    async with asyncio.timeout(dial.CONNECT_SECONDS):
        return await asyncio.open_connection(
            host.replace("localhost", "127.0.0.1"), int(port), limit=dial.BUFFER_BYTES
        )


async def _read_text(reader: asyncio.StreamReader) -> str:
    return (await reader.readexactly(int(await reader.readexactly(4), 16))).decode(errors="replace")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except _Refused as refusal:
        raise _trouble(str(refusal)) from None
    except (OSError, EOFError, ValueError):
        raise Unsent(
            "adb, the program that reaches phones over USB, is not answering.",
            "Unplug the phone and plug it in again.",
            code="adb_failed",
        ) from None


def _trouble(state: str) -> Unsent:
    """For a device's state, or for the reason that adb gives when it is chosen."""
    if "not found" in state:
        return Unsent(
            "The phone is not plugged in, or its USB debugging is off.",
            "Plug it in and switch on USB debugging in its developer options.",
            code="unplugged",
        )
    if "authoriz" in state:
        return Unsent(
            "The phone has not authorized this computer for USB debugging.",
            "Unlock the phone and tap Allow when it asks about USB debugging.",
            code="usb_unauthorized",
        )
    if "permissions" in state:
        return Unsent(
            "This account has no permission to use the phone's USB connection.",
            "Install your system's Android udev rules, join the plugdev group, and sign in again.",
            code="usb_permissions",
        )
    return Unsent(
        "The phone is plugged in but offline.",
        "Unplug it, unlock it and plug it in again.",
        code="usb_offline",
    )
