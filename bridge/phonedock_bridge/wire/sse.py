"""Server-sent events, parsed as bytes: a 10 MB screenshot is copied once and never decoded."""

from phonedock_bridge.limits import MESSAGE_BYTES
from phonedock_bridge.wire.faults import reply_too_large

_BOM = b"\xef\xbb\xbf"
_FIELD_ROOM = 16


class EventParser:
    """One stream's events. `last_id` and `retry_seconds` outlast a connection, for resuming."""

    def __init__(self, limit: int = MESSAGE_BYTES) -> None:
        self.last_id = b""
        self.retry_seconds: float | None = None
        self._limit = limit
        self.reconnect()

    def reconnect(self) -> None:
        """Drops the half event that a broken connection left."""
        self._line = bytearray()
        self._data: bytearray | None = None
        self._id = self.last_id
        self._after_cr = False

    @property
    def buffered(self) -> int:
        return len(self._line) + len(self._data or b"")

    def feed(self, chunk: bytes | bytearray) -> list[bytearray]:
        """The data of each event that `chunk` completes."""
        events: list[bytearray] = []
        view = memoryview(chunk)
        start = int(self._after_cr and chunk.startswith(b"\n"))
        self._after_cr = chunk.endswith(b"\r")
        cr, lf = chunk.find(b"\r", start), chunk.find(b"\n", start)
        while cr >= 0 or lf >= 0:
            end = lf if cr < 0 or 0 <= lf < cr else cr
            self._line += view[start:end]
            self._end_line(events)
            start = end + (2 if end == cr and lf == cr + 1 else 1)
            if 0 <= cr < start:
                cr = chunk.find(b"\r", start)
            if 0 <= lf < start:
                lf = chunk.find(b"\n", start)
        self._line += view[start:]
        if self.buffered > self._limit + _FIELD_ROOM:
            raise reply_too_large()
        return events

    def finish(self) -> list[bytearray]:
        """The last event of a server that leaves out the closing blank line. Its id is not trusted."""
        last_id = self.last_id
        events = self.feed(b"\r\r")
        self.last_id = last_id
        return events

    def _end_line(self, events: list[bytearray]) -> None:
        line, self._line = self._line, bytearray()
        if not line:
            if self._data:
                events.append(self._data)
            self._data, self.last_id = None, self._id
            return
        field = line[:_FIELD_ROOM].partition(b":")[0]
        del line[: len(field) + 1]
        if line.startswith(b" "):
            del line[:1]
        field = field.removeprefix(_BOM)
        if field == b"data":
            self._add_data(line)
        elif field == b"id" and b"\0" not in line:
            self._id = bytes(line.strip())
        elif field == b"retry" and line.isdigit() and len(line) < 10:
            self.retry_seconds = int(line) / 1000

    def _add_data(self, line: bytearray) -> None:
        if self._data is None:
            self._data = line
        else:
            self._data += b"\n" + line
        if len(self._data) > self._limit:
            raise reply_too_large()
