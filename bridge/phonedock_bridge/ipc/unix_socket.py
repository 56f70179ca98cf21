"""A blocking byte stream on a Unix socket."""

import _socket  # `socket` adds enums that take longer to import than the rest of the relay
import sys

assert sys.platform != "win32"


class Stream:
    def __init__(self, address: str, patience: float) -> None:
        self._socket = _socket.socket(_socket.AF_UNIX)
        try:
            self._socket.settimeout(patience)
            self._socket.connect(address)
        except OSError:
            self._socket.close()
            raise

    def wait_forever(self) -> None:
        self._socket.settimeout(None)

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:  # usually once, so a large reply is not copied
            if not (part := self._socket.recv(size - len(data), _socket.MSG_WAITALL)):
                raise ConnectionError("the hub closed the socket")
            data += part
        return data

    def close(self) -> None:
        try:  # noqa: SIM105 (contextlib is slow to import)
            self._socket.shutdown(_socket.SHUT_RDWR)
        except OSError:
            pass
        self._socket.close()
