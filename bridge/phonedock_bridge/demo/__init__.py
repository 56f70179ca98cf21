"""Pretend phones, and `phonedock demo`, which shows Phonedock on them."""

import contextlib
import os
import signal
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from phonedock_bridge.demo.stage import Demo

_INTERRUPTED = 130
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def main(*, headless: bool, phones_only: bool, open_window: "Callable[[Demo], int] | None") -> int:
    """Runs one of the three forms, and returns the exit code. `open_window` returns when it is closed."""
    from phonedock_bridge.demo import stage, terminal, tour
    from phonedock_bridge.desktop import has_screen

    window = open_window if has_screen(os.environ) and not headless else None
    try:
        with _ending_in_order(), stage.phones_alone() if phones_only else stage.with_hub() as demo:
            if phones_only:
                terminal.introduce(demo)
            return (window or (terminal.attend if phones_only else tour.narrate))(demo)
    except KeyboardInterrupt:
        return 0 if phones_only else _INTERRUPTED


@contextlib.contextmanager
def _ending_in_order() -> Iterator[None]:
    """A closed terminal is like Ctrl-C, and a second Ctrl-C does not cut the clean-up short."""

    def interrupt(*_: object) -> None:
        for number in _ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = {number: signal.signal(number, interrupt) for number in _ENDING_SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
