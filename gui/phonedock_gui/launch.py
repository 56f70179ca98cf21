"""The entry points. Qt is imported only once a window is wanted, so that the CLI starts quickly."""

import sys

TYPE_CHECKING = False  # importing typing and pathlib here would delay the hub's start
if TYPE_CHECKING:
    from pathlib import Path

    from phonedock_bridge.demo.stage import Demo


def main() -> int:
    from phonedock_bridge import cli

    return cli.main(sys.argv[1:], open_tray=_open_tray, open_demo_window=_open_demo_window)


def tray() -> int:
    if "--hub" in sys.argv[1:]:  # in a macOS bundle this is the one program that `open` can start
        from phonedock_bridge.main import main as bridge

        return bridge()

    import argparse
    from pathlib import Path

    parser = argparse.ArgumentParser(prog="phonedock-tray", description="Phonedock's tray icon and window.")
    parser.add_argument("--hidden", action="store_true", help="start with the window closed")
    parser.add_argument("--state", type=Path, metavar="DIR", help="the state folder (default: ~/.phonedock)")
    parser.add_argument("--demo", action="store_true", help="the same as: phonedock demo")
    options = parser.parse_args()
    if options.demo:
        from phonedock_bridge import cli

        return cli.main(["demo"], open_tray=_open_tray, open_demo_window=_open_demo_window)
    return _open_tray(options.state, hidden=options.hidden)


def _open_tray(state: "Path | None" = None, *, hidden: bool = False) -> int:
    import os

    from phonedock_bridge.desktop import has_screen
    from phonedock_bridge.problem import Problem
    from phonedock_bridge.stdio import complain

    # Without this check Qt would abort, with advice to reinstall the application.
    if not (has_screen(os.environ) or "QT_QPA_PLATFORM" in os.environ):
        complain(
            Problem("There is no screen to open Phonedock on.", "For its commands, run: phonedock --help")
        )
        return 1

    from phonedock_gui.shell import run_tray

    return run_tray(state, hidden=hidden)


def _open_demo_window(demo: "Demo") -> int:
    from phonedock_gui.demo import run_demo

    return run_demo(demo)
