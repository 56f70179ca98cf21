"""What the hub keeps in phones.json. Tokens are not here."""

from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from phonedock_bridge.api.views import Access, KindName
from phonedock_bridge.statefile import StateFile


class UsbRoute(Struct, frozen=True, omit_defaults=True):
    url: str  # on the phone's own loopback
    serial: str | None = None  # None until the single device has been met
    adb: str | None = None


class NetworkRoute(Struct, frozen=True, omit_defaults=True):
    url: str
    hardware_address: str | None = None


class SavedPhone(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    kind: KindName
    usb: UsbRoute | None = None
    network: NetworkRoute | None = None
    fingerprint: str | None = None
    protocol: str | None = None
    has_token: bool = False
    paused: bool = False
    access: dict[str, Access] = {}


class Stored(Struct, frozen=True):
    phones: tuple[SavedPhone, ...] = ()
    paused: bool = False
    ignored: tuple[str, ...] = ()
    allowed_paths: tuple[str, ...] = ()


class Store:
    def __init__(self, folder: Path) -> None:
        self._file = StateFile(folder / "phones.json", Stored)
        self._stored: Stored | None = None

    @property
    def stored(self) -> Stored:
        """Raises `Problem` for as long as the file is damaged or too new."""
        if self._stored is None:
            self._stored = self._file.load()
        return self._stored

    def change(self, **fields: Any) -> None:
        changed = structs.replace(self.stored, **fields)
        self._file.save(changed)
        self._stored = changed

    def put(self, phone: SavedPhone) -> None:
        by_id = {saved.id: saved for saved in self.stored.phones} | {phone.id: phone}
        self.change(phones=tuple(by_id.values()))

    def remove(self, phone_id: str) -> None:
        self.change(phones=tuple(saved for saved in self.stored.phones if saved.id != phone_id))
