"""The script of every frozen program. AI apps wait for the bridge, so nothing else is imported first."""

import os
import sys


def main() -> int:
    _restore_environment()
    program = os.path.basename(sys.executable).lower().removesuffix(".exe")
    if program == "phonedock-bridge":
        if sys.platform == "win32" and sys.stdout is None:
            _print_to_starters_console()
        from phonedock_bridge.main import main as bridge

        return bridge()
    if sys.platform == "darwin":  # a bundle's links hide the plugins' folder from Qt
        os.environ["QT_PLUGIN_PATH"] = os.path.join(sys._MEIPASS, "PySide6", "Qt", "plugins")
    from phonedock_gui import launch

    return launch.tray() if program == "phonedock-tray" else launch.main()


def _restore_environment() -> None:
    """The launcher's variables would make a browser or adb that we start load our libraries."""
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def _print_to_starters_console() -> None:
    """The bridge has no console, so that none flashes, but `--help` in a terminal should still show."""
    import ctypes

    if ctypes.windll.kernel32.AttachConsole(-1):
        sys.stdout = sys.stderr = open("CONOUT$", "w", encoding="utf-8")  # noqa: SIM115


sys.exit(main())
