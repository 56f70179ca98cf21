"""Runs blocking work in threads, and hands the results to the GUI thread.

The threads are daemons: a keyring can wait on a dialog for ever, and must not hold up Quit.
A result whose `owner` has been deleted meanwhile is dropped.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from phonedock_bridge.api.client import Results
from phonedock_bridge.api.views import Advice
from phonedock_bridge.problem import Problem

Result = TypeVar("Result")
Failed = Callable[[Advice], object]


class _Mailbox(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, letter: tuple[QObject, Callable[[], object]]) -> None:
        owner, action = letter
        if isValid(owner):
            action()


_mailbox = _Mailbox()


def on_gui_thread(owner: QObject, action: Callable[[], object]) -> None:
    with suppress(RuntimeError):  # the application has ended
        _mailbox.posted.emit((owner, action))


def in_background(
    owner: QObject, job: Callable[[], Result], done: Callable[[Result], object], failed: Failed
) -> None:
    _start(owner, lambda: on_gui_thread(owner, partial(done, job())), failed)


class Stream(Generic[Result]):
    """Hands on each result until the source ends, `close` is called or the owner is deleted."""

    def __init__(
        self,
        owner: QObject,
        source: Callable[[], Iterable[Result]],
        each: Callable[[Result], object],
        failed: Failed,
        ended: Callable[[], object] = lambda: None,
    ) -> None:
        self._owner = owner
        self._results: Iterable[Result] = ()
        self._closed = False
        owner.destroyed.connect(lambda: self.close())
        _start(
            owner,
            partial(self._read, source, each, ended),
            lambda advice: self._unless_closed(partial(failed, advice)),
        )

    def close(self) -> None:
        self._closed = True
        if isinstance(self._results, Results):
            self._results.close()

    def _read(
        self,
        source: Callable[[], Iterable[Result]],
        each: Callable[[Result], object],
        ended: Callable[[], object],
    ) -> None:
        self._results = source()
        if self._closed:  # while it was being opened
            self.close()
            return
        for result in self._results:
            if self._closed:
                return
            on_gui_thread(self._owner, partial(self._unless_closed, partial(each, result)))
        on_gui_thread(self._owner, partial(self._unless_closed, ended))

    def _unless_closed(self, action: Callable[[], object]) -> None:
        if not self._closed:
            action()


def _start(owner: QObject, work: Callable[[], None], failed: Failed) -> None:
    def guarded() -> None:
        try:
            work()
        except Problem as problem:
            on_gui_thread(owner, partial(failed, Advice.of(problem)))
        except Exception:
            logging.getLogger(__name__).exception("Background work failed unexpectedly")
            advice = Advice("Something went wrong inside Phonedock.", "Try again.")
            on_gui_thread(owner, partial(failed, advice))

    threading.Thread(target=guarded, daemon=True).start()
