"""Background work that belongs to an owner and ends with it."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from phonedock_bridge.problem import Problem

T = TypeVar("T")

log = logging.getLogger("phonedock")


class Tasks:
    """A `Problem` in background work is expected and has nobody to tell; anything else is logged."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, Problem):
            log.error("Background work failed", exc_info=error)

    async def wait(self, seconds: float) -> None:
        if self._running:
            await asyncio.wait(self._running, timeout=seconds)

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()


class Shared(Generic[T]):
    """Work that runs once for everyone who wants it now, and goes on if one of them gives up."""

    def __init__(self, tasks: Tasks, work: Callable[[], Coroutine[Any, Any, T]]) -> None:
        self._tasks = tasks
        self._work = work
        self._task: asyncio.Task[T] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self) -> asyncio.Task[T]:
        if self._task is None or self._task.done():
            self._task = self._tasks.start(self._work())
        return self._task

    async def result(self) -> T:
        return await asyncio.shield(self.start())


async def first_of(*rivals: Coroutine[Any, Any, object]) -> None:
    """Runs until one of them ends, passes on its error, and cancels the others."""
    tasks = [asyncio.create_task(rival) for rival in rivals]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
