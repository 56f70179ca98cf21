"""The bridge's standard streams as bytes, whatever the locale. Part of the relay: keep imports light."""

import os
import sys
from collections.abc import Iterator

from phonedock_bridge.limits import MESSAGE_BYTES

# Stands in for a line over the limit, so that its request can be refused under its own id.
OVERSIZED_METHOD = "phonedock/oversized"

_BOM = b"\xef\xbb\xbf"
_EDGE_BYTES = 4096
_JOIN_BYTES = 64 << 10
_PIPE_BYTES = 1 << 20


def prepare() -> None:
    """Keeps stray prints off stdout, and lets a screenshot pass in few writes."""
    sys.stdout = sys.stderr
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(0, os.O_BINARY)
        msvcrt.setmode(1, os.O_BINARY)
        return
    os.set_blocking(0, True)
    os.set_blocking(1, True)
    if sys.platform == "linux":
        import fcntl

        try:  # noqa: SIM105 (contextlib costs more than the rest of this module)
            fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        except OSError:
            pass


def read_lines() -> Iterator[bytes]:
    with open(0, "rb", buffering=_JOIN_BYTES, closefd=False) as stdin:
        try:
            while line := stdin.readline(MESSAGE_BYTES + len(b"\r\n")):
                complete = line.endswith(b"\n")
                if len(line := line.removeprefix(_BOM).strip()) > MESSAGE_BYTES:
                    head, tail, line = line[:_EDGE_BYTES], line[-_EDGE_BYTES:], b""
                    while not complete and (more := stdin.readline(_PIPE_BYTES)):
                        tail, complete = (tail + more)[-_EDGE_BYTES:], more.endswith(b"\n")
                    yield stand_in(head, tail)
                elif line:
                    yield line
        except OSError:
            return


def stand_in(head: bytes, tail: bytes) -> bytes:
    """A short message with the id of an oversized one, found before or after its nested part."""
    import re

    member = rb'\s*"(\w+)"\s*:\s*("(?:[^"\\]|\\.)*"|-?\d+)\s*'
    before = re.match(rb"\{(?:%s,)*" % member, head)
    after = re.search(rb"(?:,%s)*\}\s*\Z" % member, tail)
    envelope = dict(re.findall(member, b"".join(part[0] for part in (before, after) if part)))
    identifier = envelope.get(b"id", b"null")
    if b"method" in envelope or b"id" not in envelope:
        return b'{"id":%s,"method":"%s"}' % (identifier, OVERSIZED_METHOD.encode())
    return b'{"jsonrpc":"2.0","id":%s,"error":{"code":-32603,"message":"Response too large"}}' % identifier


def write_line(text: bytes | bytearray | memoryview) -> None:
    """Raises OSError once the client is gone."""
    for part in (b"%s\n" % text,) if len(text) < _JOIN_BYTES else (text, b"\n"):
        rest = memoryview(part)
        while rest:
            rest = rest[os.write(1, rest) :]


def complain(text: object) -> None:
    if sys.stderr:
        print(f"phonedock-bridge: {text}", file=sys.stderr, flush=True)
