"""Opens the byte stream to a phone: TCP that notices a dead peer, and TLS with an optional pin."""

import asyncio
import errno
import socket
import ssl
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.faults import Unsent

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Dial = Callable[[Address], Awaitable[Streams]]

CONNECT_SECONDS = 4.0
BUFFER_BYTES = 256 << 10
_NEXT_ADDRESS_SECONDS = 0.1
# Each system has some of these. A peer that vanished is given up after about 20 s.
_KEEPALIVE = {"TCP_KEEPIDLE": 8, "TCP_KEEPALIVE": 8, "TCP_KEEPINTVL": 3, "TCP_KEEPCNT": 4}
# Keep-alive rests while a request is unacknowledged, and the system would resend it for a quarter of an hour.
_UNACKNOWLEDGED = {
    "linux": {18: 22_000},  # TCP_USER_TIMEOUT, in milliseconds
    "darwin": {0x80: 22},  # TCP_RXT_CONNDROPTIME
    "win32": {5: 22},  # TCP_MAXRT
}
_TCP_OPTIONS = {
    **{getattr(socket, name): setting for name, setting in _KEEPALIVE.items() if hasattr(socket, name)},
    **_UNACKNOWLEDGED.get(sys.platform, {}),
}


async def dial_tcp(address: Address) -> Streams:
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            reader, writer = await _first_to_connect(address)
    except (OSError, UnicodeError) as error:
        raise _cannot_connect(address, error) from None
    connection = writer.get_extra_info("socket")
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, setting in _TCP_OPTIONS.items():
            connection.setsockopt(socket.IPPROTO_TCP, option, setting)
    return reader, writer


async def _first_to_connect(address: Address) -> Streams:
    is_name = ":" not in address.host and not address.host.replace(".", "").isdigit()
    delay = _NEXT_ADDRESS_SECONDS if is_name else None
    return await asyncio.open_connection(
        address.host, address.port, limit=BUFFER_BYTES, happy_eyeballs_delay=delay
    )


def refused(address: Address) -> Unsent:
    return Unsent(
        "Cannot connect to {url} (connection refused).",
        "Switch on the MCP server on the phone, and check the address.",
        code="refused",
        url=address,
    )


def _cannot_connect(address: Address, error: Exception) -> Unsent:
    number = getattr(error, "errno", None) or 0
    # When every address of a name fails, asyncio keeps only the text of each error.
    if isinstance(error, ConnectionRefusedError) or f"[Errno {errno.ECONNREFUSED}]" in str(error):
        return refused(address)
    if isinstance(error, socket.gaierror | UnicodeError):
        reason = "ENOTFOUND"
    elif isinstance(error, TimeoutError):
        reason = "ETIMEDOUT"
    elif number in errno.errorcode and number != errno.EINVAL:  # Windows' own codes all become EINVAL
        reason = errno.errorcode[number].removeprefix("WSA")
    else:
        reason = "EHOSTUNREACH"
    if sys.platform == "darwin" and reason == "EHOSTUNREACH":
        return Unsent(
            "Cannot reach {url} ({reason}).",
            "Wake the phone, allow this app under System Settings > Privacy & Security > Local Network, "
            "or use a USB cable.",
            code="unreachable",
            url=address,
            reason=reason,
        )
    return Unsent(
        "Cannot reach {url} ({reason}).",
        "Wake the phone and check that it is on the same network as this computer.",
        code="unreachable",
        url=address,
        reason=reason,
    )


async def secure(writer: asyncio.StreamWriter, address: Address, *, verify: bool) -> str:
    """Starts TLS and gives the certificate's SHA-256. Without `verify`, the caller checks that."""
    import hashlib

    context = ssl.create_default_context() if verify else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    try:
        await writer.start_tls(context, server_hostname=address.host, ssl_handshake_timeout=CONNECT_SECONDS)
    except ssl.SSLCertVerificationError:
        raise
    except OSError:
        raise Unsent(
            "Cannot make a secure connection to {url}.",
            "Check whether the phone's address begins with http or https.",
            code="tls",
            url=address,
        ) from None
    certificate = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
    return hashlib.sha256(certificate).digest().hex(":").upper()
