"""A blocking byte stream on a named pipe. It is overlapped, so a read does not hold up a write."""

import _winapi
import sys
import time

assert sys.platform == "win32"

_CHUNK_BYTES = 1 << 20
# A pipe is busy for a moment between two callers, and for good once its hub has stopped listening.
_BUSY_SECONDS = 1.0
_SECURITY_ANONYMOUS = 0x00100000  # whoever serves the pipe cannot act as us


class Stream:
    def __init__(self, address: str, patience: float) -> None:
        self._patience = int(patience * 1000)
        self._buffer = bytearray()
        self._reading: _winapi.Overlapped | None = None
        self._handle: int | None = _open(address)

    def wait_forever(self) -> None:
        self._patience = _winapi.INFINITE

    def write(self, data: bytes) -> None:
        writing, _ = _winapi.WriteFile(self._open_handle(), data, overlapped=True)
        if writing.GetOverlappedResult(True)[0] != len(data):
            raise ConnectionError("the hub closed the pipe")

    def read(self, size: int) -> bytes:
        while len(self._buffer) < size:
            wanted = min(max(size - len(self._buffer), 4096), _CHUNK_BYTES)
            reading, _ = _winapi.ReadFile(self._open_handle(), wanted, overlapped=True)
            self._reading = reading
            if _winapi.WaitForSingleObject(reading.event, self._patience) == _winapi.WAIT_TIMEOUT:
                reading.cancel()
            if reading.GetOverlappedResult(True)[1] == _winapi.ERROR_OPERATION_ABORTED:
                raise ConnectionError("the hub is not answering")
            self._buffer += reading.getbuffer() or b""
        data = bytes(self._buffer[:size])
        del self._buffer[:size]
        return data

    def _open_handle(self) -> int:
        if self._handle is None:
            raise ConnectionError("the pipe is closed")
        return self._handle

    def close(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            if self._reading:
                self._reading.cancel()
            _winapi.CloseHandle(handle)


def _open(address: str) -> int:
    deadline = time.monotonic() + _BUSY_SECONDS
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _SECURITY_ANONYMOUS
    while True:
        try:
            return _winapi.CreateFile(
                address, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, flags, _winapi.NULL
            )
        except OSError as error:
            if error.winerror != _winapi.ERROR_PIPE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.002)
