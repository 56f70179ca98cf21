"""The entry points. Qt is imported only once a window is wanted, so that the CLI starts quickly."""

import sys


def main() -> int:
    from phonedock_bridge import cli

    return cli.main(sys.argv[1:], open_tray=tray, open_demo_window=tray)


def tray() -> int:
    from phonedock_gui.app import run

    return run()
