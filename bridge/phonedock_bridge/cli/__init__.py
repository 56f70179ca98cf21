"""The `phonedock` command: a thin front end to the hub and to the person's AI apps.

This module imports little, so that the hub can start while the rest loads.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

from phonedock_bridge.problem import Problem

INTERRUPTED = 130

# The commands and options that are sure to ask the hub something.
_HUB_COMMANDS = {
    *("discover", "add", "list", "rename", "token", "confirm", "forget", "clients", "repair"),
    *("pause", "resume", "access", "activity", "answer", "allow-path", "doctor"),
}
_HUB_OPTIONS = {"--phone", "--take-over", "--everything"}


def main(argv: Sequence[str], *, open_tray: Callable[[], int], open_demo_window: Callable[..., int]) -> int:
    """The two windows are passed in, since this package may not import the one that draws them."""
    if not argv:
        return open_tray()
    try:
        return _run(argv, open_demo_window)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _run(argv: Sequence[str], open_demo_window: Callable[..., int]) -> int:
    gc.set_threshold(100_000)  # the usual 700 doubles the time to parse a large config
    needs_hub = (argv[0] in _HUB_COMMANDS or _HUB_OPTIONS & {*argv}) and not {"-h", "--help"} & {*argv}
    try:
        with _ending_at_once_on_ctrl_c(), _hub_starting() if needs_hub else nullcontext():
            from phonedock_bridge.cli import commands, terminal

            terminal.prepare()
            arguments = commands.parse(argv, open_demo_window)
        status: int | None = arguments.run(arguments)
        sys.stdout.flush()
        return status or 0
    except Problem as problem:
        terminal.complain(problem)
        return 2 if problem.code == "usage" else 1


@contextmanager
def _ending_at_once_on_ctrl_c() -> Iterator[None]:
    """Inside an import, KeyboardInterrupt can be lost, become another error or leave msgspec half made."""
    before = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_DFL if callable(before) else before)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def _hub_starting() -> Iterator[None]:
    """Starts the hub now if there is none, and waits for it only at the end."""
    import threading

    from phonedock_bridge.ipc.channel import reach_hub
    from phonedock_bridge.paths import state_path

    def start() -> None:
        with suppress(Problem, OSError):  # the command meets it again, and reports it
            reach_hub(state_path()).close()

    starter = threading.Thread(target=start, daemon=True)
    starter.start()
    yield
    starter.join()
