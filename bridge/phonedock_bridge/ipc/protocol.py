"""Names, frames and the proof that both ends are the same user.

    caller: nonce                         hub: nonce, its proof, WELCOME with its version
    caller: its proof, then RETIRE, or
            RELAY or INTENT               hub: ACCEPTED, REFUSED or LEAVING

A frame is a kind, a number and a length, and then that many bytes. The number of a LINE counts the
client's lines; the hub's LINE carries the number of the line that it settles, or 0.
"""

import os
import struct
import sys

# hashlib has the same function, but loads OpenSSL: 4 MB for every AI app.
from _blake2 import blake2b

HEADER = struct.Struct("<BQI")
NONCE_BYTES = PROOF_BYTES = 32
OPENING_BYTES = 1 << 20  # the most in a RELAY or INTENT
KEY_FILE = "hub.key"

WELCOME = 1  # the hub's version
RELAY = 2  # NUL-separated: phone, client, working folder, timeout, and the client's `initialize` so far
INTENT = 3
RETIRE = 4  # a newer version asks for the place
LINE = 5
END = 6  # the client's input, or an intent's results, ended
HELLO = 7  # the client's `initialize`, for the relay to hand to the next hub
LEAVING = 8  # lines above this number were not accepted
RESULT = 9
REFUSED = 10
ACCEPTED = 11

_LONGEST_SOCKET_PATH = 100  # macOS allows 103 bytes


def address(folder: str) -> str:
    digest = blake2b(os.fsencode(os.path.normcase(folder)), digest_size=12).hexdigest()
    if sys.platform == "win32":
        return rf"\\.\pipe\phonedock-{digest}"
    inside = os.path.join(folder, "hub.sock")
    return inside if len(os.fsencode(inside)) <= _LONGEST_SOCKET_PATH else f"/tmp/phonedock-{digest}.sock"


def proof(key: bytes, role: bytes, nonces: bytes) -> bytes:
    """Nonces are fresh each time, so the time that a comparison takes gives nothing away."""
    return blake2b(nonces, key=key, person=role, digest_size=PROOF_BYTES).digest()


def frame(kind: int, number: int = 0, payload: bytes | bytearray = b"") -> bytes:
    return HEADER.pack(kind, number, len(payload)) + payload


def release(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]
