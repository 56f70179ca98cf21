"""What Phonedock remembers of the config files, so that it can tell when an entry has vanished."""

from msgspec import Struct


class Written(Struct, frozen=True):
    client: str
    path: str
    name: str
    phone_id: str | None


class Records(Struct):
    chosen_files: dict[str, str] = {}  # by client id
    written: list[Written] = []
    made_containers: set[str] = set()  # files whose section of servers goes again with our last entry
