"""A blocking byte stream on a Unix socket."""

import _socket  # `socket` adds enums that take longer to import than the rest of the relay
import sys

assert sys.platform != "win32"

_BUFFER_BYTES = 64 << 10


class Stream:
    def __init__(self, address: str, patience: float) -> None:
        self._socket = _socket.socket(_socket.AF_UNIX)
        self._buffer = b""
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
        parts, missing = [self._buffer], size - len(self._buffer)
        if missing <= 0:
            data, self._buffer = self._buffer[:size], self._buffer[size:]
            return data
        while missing > 0:
            large = missing > _BUFFER_BYTES
            if not (
                part := self._socket.recv(*(missing, _socket.MSG_WAITALL) if large else (_BUFFER_BYTES,))
            ):
                raise ConnectionError("the hub closed the socket")
            parts.append(part)
            missing -= len(part)
        data = b"".join(parts)
        self._buffer = data[size:]
        return data[:size]

    def close(self) -> None:
        try:  # noqa: SIM105 (contextlib is slow to import)
            self._socket.shutdown(_socket.SHUT_RDWR)
        except OSError:
            pass
        self._socket.close()
