"""The hardware address behind an IPv4 address, where the system can tell it."""

import asyncio
import re
import sys
from contextlib import suppress
from ipaddress import IPv4Address

_ADDRESS = re.compile(r"\b[0-9a-f]{1,2}(?::[0-9a-f]{1,2}){5}\b")
# What systems report in place of an address that they do not know or will not tell.
_BLANKS = ("00:00:00:00:00:00", "02:00:00:00:00:00", "ff:ff:ff:ff:ff:ff")


async def hardware_address(ip: str) -> str | None:
    """Ask just after connecting, when the system's table is fresh. None beyond the local link."""
    with suppress(ValueError, OSError):
        if not IPv4Address(ip).is_loopback:
            return parse_entry(await asyncio.to_thread(_table_entry, ip))
    return None


def parse_entry(entry: str) -> str | None:
    found = _ADDRESS.search(entry.lower())
    address = found and ":".join(part.zfill(2) for part in found[0].split(":"))
    return None if address in _BLANKS else address


if sys.platform == "win32":

    def _table_entry(ip: str) -> str:
        import ctypes

        address, size = ctypes.create_string_buffer(8), ctypes.c_ulong(8)
        target = ctypes.c_ulong(int.from_bytes(IPv4Address(ip).packed, "little"))
        failed = ctypes.windll.iphlpapi.SendARP(target, 0, address, ctypes.byref(size))
        return "" if failed else address.raw[: size.value].hex(":")

elif sys.platform == "darwin":

    def _table_entry(ip: str) -> str:
        import subprocess

        return subprocess.run(["/usr/sbin/arp", "-n", ip], capture_output=True, text=True).stdout

else:

    def _table_entry(ip: str) -> str:
        with open("/proc/net/arp") as table:
            rows = map(str.split, table)
            # Flags of 0x0 mark an entry that was never confirmed.
            return next((row[3] for row in rows if row[0] == ip and row[2] != "0x0"), "")
