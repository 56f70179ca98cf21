"""Tokens, in the OS keyring and nowhere else. A keyring may wait for its password, so it gets a thread."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from phonedock_bridge import desktop
from phonedock_bridge.limits import HOLD_SECONDS
from phonedock_bridge.wire.faults import Unsent

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

_ACCOUNT = "token"
_READ_SECONDS = 10.0


class Vault(Protocol):
    async def get(self, phone_id: str) -> str | None: ...

    async def set(self, phone_id: str, token: str) -> None: ...

    async def delete(self, phone_id: str) -> None: ...

    async def check(self) -> None:
        """Raises `Problem` unless tokens can be read now."""


class MemoryVault:
    """For the demo, which must leave nothing behind."""

    def __init__(self) -> None:
        self._tokens: dict[str, str] = {}

    async def get(self, phone_id: str) -> str | None:
        return self._tokens.get(phone_id)

    async def set(self, phone_id: str, token: str) -> None:
        self._tokens[phone_id] = token

    async def delete(self, phone_id: str) -> None:
        self._tokens.pop(phone_id, None)

    async def check(self) -> None:
        pass


class KeyringVault:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tokens: dict[str, str] = {}
        self._reading: dict[str, asyncio.Future[str | None]] = {}
        self._one_at_a_time = threading.Lock()  # so that the person sees one password dialog

    async def get(self, phone_id: str) -> str | None:
        if token := self._tokens.get(phone_id):
            return token
        reading = self._reading.get(phone_id)
        if reading is None or reading.done():
            reading = self._in_thread(lambda keyring: keyring.get_password(_service(phone_id), _ACCOUNT))
            self._reading[phone_id] = reading
        token = await _within(_READ_SECONDS, reading)
        return self._tokens.setdefault(phone_id, token) if token else None

    async def set(self, phone_id: str, token: str) -> None:
        def write(keyring: "KeyringBackend") -> None:
            if sys.platform == "win32":  # overwriting there keeps the old token under another name
                _delete(keyring, phone_id)
            keyring.set_password(_service(phone_id), _ACCOUNT, token)

        await _within(HOLD_SECONDS, self._in_thread(write))
        self._tokens[phone_id] = token

    async def delete(self, phone_id: str) -> None:
        await _within(HOLD_SECONDS, self._in_thread(lambda keyring: _delete(keyring, phone_id)))
        self._tokens.pop(phone_id, None)
        self._reading.pop(phone_id, None)

    async def check(self) -> None:
        await self.get("check")

    def _in_thread(self, work: Callable[["KeyringBackend"], T]) -> asyncio.Future[T]:
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[T] = loop.create_future()
        outcome.add_done_callback(asyncio.Future.exception)  # its waiter may have given up

        def run() -> None:
            with self._one_at_a_time:
                try:
                    loop.call_soon_threadsafe(outcome.set_result, work(self._backend()))
                except Exception as error:
                    loop.call_soon_threadsafe(outcome.set_exception, _explain(error))

        threading.Thread(target=run, name="keyring", daemon=True).start()
        return outcome

    def _backend(self) -> "KeyringBackend":
        """Named, not detected: detection is slow and may settle on a plaintext file."""
        if sys.platform == "win32":
            from keyring.backends.Windows import WinVaultKeyring

            vault = WinVaultKeyring()  # type: ignore[no-untyped-call]
            vault.persist = "local machine"
            return vault
        if sys.platform == "darwin":
            from keyring.backends.macOS import Keyring
        else:
            if not (bus := desktop.session_bus(self._folder)):
                raise ConnectionError("no session bus")
            os.environ[desktop.BUS_VARIABLE] = bus
            from keyring.backends.SecretService import Keyring
        return Keyring()  # type: ignore[no-untyped-call, unused-ignore]


def _service(phone_id: str) -> str:
    return f"Phonedock {phone_id}"


def _delete(keyring: "KeyringBackend", phone_id: str) -> None:
    if keyring.get_password(_service(phone_id), _ACCOUNT) is not None:
        keyring.delete_password(_service(phone_id), _ACCOUNT)


async def _within(seconds: float, outcome: asyncio.Future[T]) -> T:
    with suppress(TimeoutError):
        return await asyncio.wait_for(asyncio.shield(outcome), seconds)
    raise _locked()


def _explain(error: Exception) -> Unsent:
    from keyring.errors import KeyringLocked

    if isinstance(error, KeyringLocked) or sys.platform == "darwin":
        return _locked()
    if sys.platform == "win32":
        return Unsent(
            "Windows Credential Manager, where Phonedock keeps tokens, is not available.",
            "Sign out of Windows and in again.",
            code="keyring_missing",
        )
    return Unsent(
        "No keyring is running, so Phonedock has no safe place for tokens.",
        "Install GNOME Keyring or KWallet, then sign out and in again.",
        code="keyring_missing",
    )


def _locked() -> Unsent:
    return Unsent(
        "The keyring that holds the phones' tokens is locked.",
        "Unlock it with your computer's password, then try again.",
        code="keyring_locked",
    )
