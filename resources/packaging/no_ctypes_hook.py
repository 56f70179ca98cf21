"""Stands in for PyInstaller's ctypes hook, which slows every start. We load only the system's libraries."""


def install() -> None:
    pass
