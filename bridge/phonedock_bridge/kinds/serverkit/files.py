"""The local end of a transfer. Disks can be slow, so the work is done in a thread of the file's own."""

import asyncio
import os
import stat
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from msgspec import Struct

from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.problem import Problem
from phonedock_bridge.statefile import StateFile
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.jsontext import Bytes

T = TypeVar("T")

_BLOCK_BYTES = 1 << 20
_DRAFT = ".phonedock-*.part"
# The path's links were resolved before it was checked, and a pipe must not block the opening.
_CAUTIOUS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class _File:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: BinaryIO | None = None
        self._thread = ThreadPoolExecutor(1)

    def _do(self, work: Callable[[], T]) -> asyncio.Future[T]:
        def explained() -> T:
            with _explaining(self.path):
                return work()

        return asyncio.get_running_loop().run_in_executor(self._thread, explained)

    def _check_unmoved(self) -> None:
        if Path(os.path.realpath(self.path)) != self.path:
            raise Unsent("{path} has become a link to somewhere else.", "Try again.", path=self.path)

    def _open(self) -> None:
        raise NotImplementedError

    def _close(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        try:
            await self._do(self._open)
            yield
        finally:
            closing = self._do(self._close)
            self._thread.shutdown(wait=False)
            await asyncio.shield(closing)


class Source(_File):
    size = 0

    def _open(self) -> None:
        self._check_unmoved()
        self._file = open(self.path, "rb", 0, opener=lambda name, flags: os.open(name, flags | _CAUTIOUS))  # noqa: SIM115
        status = os.fstat(self._file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise _not_a_file(self.path)
        self.size = status.st_size

    async def blocks(self) -> AsyncIterator[bytes]:
        """Exactly `size` bytes. The next block is read while this one is sent."""
        assert self._file
        file, left = self._file, self.size
        reading = self._do(lambda: file.read(_BLOCK_BYTES))
        while left:
            block = b""
            with suppress(Unsent):  # which it no longer is
                block = (await reading)[:left]
            if not block:
                raise Interrupted("{path} could not be read to its end.", "Try again.", path=self.path)
            left -= len(block)
            reading = self._do(lambda: file.read(_BLOCK_BYTES))
            yield block


class _Unfinished(Struct):
    drafts: list[str] = []


class Drafts:
    """The hidden files of the downloads under way. They are noted, for the next hub to clear after a kill."""

    def __init__(self, hub: Hub) -> None:
        self._file = StateFile(hub.folder / "downloads.json", _Unfinished)
        self._by_target: dict[str, Path] = {}
        with suppress(Problem):
            for draft in self._file.load().drafts:
                asyncio.get_running_loop().run_in_executor(None, _remove_draft, Path(draft))

    @contextmanager
    def reserved(self, path: Path) -> Iterator[Path]:
        if (target := str(path).casefold()) in self._by_target:
            raise Unsent("Another download is writing {path}.", "Wait for it to finish.", path=path)
        self._by_target[target] = path.with_name(_DRAFT.replace("*", os.urandom(8).hex()))
        try:
            self._note()
            yield self._by_target[target]
        finally:
            del self._by_target[target]
            self._note()

    def _note(self) -> None:
        with suppress(Problem, UnicodeError):
            self._file.save(_Unfinished([str(draft) for draft in self._by_target.values()]))


def _remove_draft(draft: Path) -> None:
    if draft.match(_DRAFT):
        with suppress(OSError):
            draft.unlink()


class Destination(_File):
    """Written as a draft, which takes the file's name only when it is complete."""

    def __init__(self, path: Path, draft: Path, *, overwrite: bool) -> None:
        super().__init__(path)
        self._overwrite = overwrite
        self._draft = draft
        self._made_folders: list[Path] = []
        self._gathered: list[Bytes] = []
        self._gathered_bytes = 0
        self._writing: asyncio.Future[None] | None = None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        try:
            async with super().opened():
                yield
        finally:
            if self._writing and not self._writing.cancel():
                self._writing.exception()  # the failure that ended the transfer has been reported

    def _open(self) -> None:
        self._check_place()
        self._made_folders = [folder for folder in self.path.parents if not folder.exists()]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = open(self._draft, "xb")  # noqa: SIM115

    def _check_place(self) -> None:
        self._check_unmoved()
        if self.path.exists() and not self.path.is_file():
            raise _not_a_file(self.path)
        if self.path.exists() and not self._overwrite:
            raise Unsent(
                "{path} exists already, and was left as it is.",
                "Choose another name, or pass overwrite: true.",
                path=self.path,
            )

    async def write(self, chunk: Bytes) -> None:
        self._gathered.append(chunk)
        self._gathered_bytes += len(chunk)
        if self._gathered_bytes >= _BLOCK_BYTES:
            await self._hand_over()

    async def _hand_over(self) -> None:
        """The next block arrives while this one is written."""
        assert self._file
        if self._writing:
            await self._writing
        file, chunks, self._gathered, self._gathered_bytes = self._file, self._gathered, [], 0
        self._writing = self._do(lambda: file.writelines(chunks))

    async def finish(self) -> None:
        await self._hand_over()
        assert self._writing
        await self._writing
        await self._do(self._publish)

    def _publish(self) -> None:
        assert self._file
        self._file.flush()
        if self.path.exists():
            os.fsync(self._file.fileno())  # or a power cut could cost both the old file and the new
            self._draft.chmod(self.path.stat().st_mode & 0o777)
        self._file.close()
        self._check_place()
        self._draft.replace(self.path)
        self._made_folders = []

    def _close(self) -> None:
        super()._close()
        _remove_draft(self._draft)
        with suppress(OSError):
            for folder in self._made_folders:
                folder.rmdir()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except IsADirectoryError:
        raise _not_a_file(path) from None
    except OSError as error:
        raise Unsent(
            "Phonedock cannot use {path}: {reason}.",
            "Check the path, its permissions and the free space.",
            path=path,
            reason=(error.strerror or "").rstrip("."),
        ) from None


def _not_a_file(path: Path) -> Problem:
    return Unsent("{path} is not a plain file.", "Give a file's path, with its name.", path=path)
