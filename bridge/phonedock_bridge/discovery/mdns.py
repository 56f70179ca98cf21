"""MCP servers that advertise `_mcp._tcp`.

These are one-shot queries (RFC 6762, section 5.1), and zeroconf only writes and reads the packets. Its
browser would listen on port 5353, which springs a firewall prompt, and would not tell who sent an answer.
"""

import asyncio
import random
from collections.abc import Callable
from importlib import import_module
from ipaddress import IPv4Address, IPv4Interface

from phonedock_bridge.discovery.datagrams import MOST_ANSWERS, Datagram, ask_around
from phonedock_bridge.discovery.interfaces import own_interfaces
from phonedock_bridge.discovery.sighting import Lead
from phonedock_bridge.hub.wording import plain_name
from phonedock_bridge.wire.address import Address

SERVICE = "_mcp._tcp.local."

_GROUP = ("224.0.0.251", 5353)
_PTR, _TXT, _SRV, _INTERNET = 12, 16, 33, 1

Instance = tuple[str, str]  # its sender and its name, which phones of one model share


async def find_advertised(on_found: Callable[[Lead], None]) -> None:
    """One round. An advertisement proves neither HTTP nor life."""
    if interfaces := own_interfaces():
        await asyncio.to_thread(import_module, "zeroconf")  # too slow for the thread that carries calls
        records = Records(on_found)
        await ask_around(interfaces, records.questions, records.hear)


class Records:
    """What the answers of one round add up to."""

    def __init__(self, on_found: Callable[[Lead], None]) -> None:
        self._on_found = on_found
        self._parts: dict[Instance, dict[int, int | bytes]] = {}

    def questions(self, interface: IPv4Interface) -> list[Datagram]:
        """For the service, and for the records that a terse responder has left out."""
        from zeroconf import DNSOutgoing, DNSQuestion

        wanted = [(SERVICE, _PTR)]
        for (_, name), parts in self._parts.items():
            wanted += [(name, kind) for kind in (_SRV, _TXT) if kind not in parts]
        query = DNSOutgoing(0, multicast=False, id_=random.randrange(1, 1 << 16))
        for name, kind in wanted:
            query.add_question(DNSQuestion(name, kind, _INTERNET))
        return [(packet, _GROUP) for packet in query.packets()]

    def hear(self, answer: bytes, sender: str) -> None:
        from zeroconf import DNSAddress, DNSIncoming, DNSPointer, DNSService, DNSText

        records = [record for record in DNSIncoming(answer).answers() if record.ttl]
        hosts = {record.address for record in records if isinstance(record, DNSAddress)}
        if any(len(host) == 4 for host in hosts) and IPv4Address(sender).packed not in hosts:
            return  # it speaks for another device
        for record in records:
            if isinstance(record, DNSPointer):
                self._note((sender, record.alias), {})
            elif isinstance(record, DNSService):
                self._note((sender, record.name), {_SRV: record.port})
            elif isinstance(record, DNSText):
                self._note((sender, record.name), {_TXT: record.text})

    def _note(self, instance: Instance, news: dict[int, int | bytes]) -> None:
        sender, name = instance
        label = name.removesuffix(f".{SERVICE}")
        is_full = len(self._parts) >= MOST_ANSWERS and instance not in self._parts
        if is_full or label == name or len(label.encode()) > 63:
            return
        before = self._parts.get(instance, {})
        parts = self._parts[instance] = news | before
        port, text = parts.get(_SRV), parts.get(_TXT)
        if parts != before and isinstance(port, int) and isinstance(text, bytes):
            self._on_found(Lead(_url(sender, port, text), plain_name(label), "generic"))


def _url(sender: str, port: int, text: bytes) -> str:
    from zeroconf import ServiceInfo

    given = ServiceInfo(SERVICE, f"phone.{SERVICE}", properties=text).decoded_properties
    path = (given.get("path") or given.get("mcp_path") or "mcp").lstrip("/")
    scheme = "https" if given.get("tls") == "true" else "http"
    return str(Address.parse(f"{scheme}://{sender}:{port}/{path}"))
