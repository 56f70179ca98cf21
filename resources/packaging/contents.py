"""What the frozen folder holds, beyond or short of what PyInstaller finds by itself."""

import re
import sys
import sysconfig
from collections.abc import Container, Iterator
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.lib.modulegraph.modulegraph import ModuleGraph

Entry = tuple[str, str, str]  # destination, source, kind

CHECKOUT = Path(__file__).parents[2]
PACKAGES = [
    next(CHECKOUT.glob(f"{name}/phonedock_*")) for name in ("bridge", "gui", "installers", "resources")
]

# Optional imports of our requirements, and modules that only a developer's Python needs.
EXCLUDED_MODULES = """
    _distutils_hack curses distutils doctest lib2to3 pdb pip pkg_resources pydoc pydoc_data readline
    setuptools tkinter unittest xmlrpc
    PIL._avif PIL._imagingcms PIL._imagingtk PIL._webp PIL.ImageQt PIL.ImageTk
    requests pythoncom win32com win32evtlog win32evtlogutil
""".split()  # noqa: SIM905

_QT_PLUGINS = re.compile(
    r"""platforms/(lib)?q(windows|cocoa|xcb|wayland|offscreen)\.
    | styles/ | iconengines/ | wayland-(decoration-client|shell-integration)/
    | imageformats/(lib)?q(gif|ico|jpeg|svg|webp)\.
    | platformthemes/libqxdgdesktopportal | platforminputcontexts/lib(compose|ibus)""",
    re.VERBOSE,
)
_QT_LIBRARY = re.compile(r"(lib)?(Qt6\w+\.(dll|so\.6)|opengl32sw\.dll)|Qt[A-Z]\w+")
_PART_OF_WINDOWS = re.compile(r"(?i)(api-ms-win-.*|ucrtbase|icu\w*)\.dll")


def own_modules() -> Iterator[str]:
    """All of them, since some are imported by name."""
    for package in PACKAGES:
        for file in package.rglob("*.py"):
            yield ".".join(file.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")


def compiled_helpers() -> list[str]:
    """A package compiled with mypyc imports, from C, a module with a random name beside it."""
    files = Path(sysconfig.get_path("platlib")).glob("*__mypyc.*")
    return [file.name.partition(".")[0] for file in files]


def check_exclusions(graph: ModuleGraph) -> None:
    """Otherwise the import would fail only in the package, and only once someone got that far."""
    for module in own_modules():
        for imported in graph.outgoing(graph.find_node(module)):
            if imported.identifier in EXCLUDED_MODULES:
                raise SystemExit(f"{module} imports {imported.identifier}. Take it off EXCLUDED_MODULES.")


def own_data() -> Iterator[tuple[str, str]]:
    for package in PACKAGES:
        for file in package.rglob("*"):
            if file.is_file() and file.suffix not in (".py", ".pyc", ".ts", ".typed"):
                yield str(file), str(file.parent.relative_to(package.parent))


def trimmed(entries: list[Entry]) -> list[Entry]:
    """Drops what is not in use, such as the Qt libraries that nothing left links to."""
    entries = [entry for entry in entries if _is_wanted(PurePath(entry[0]), entry[1], entry[2])]
    qt = {PurePath(to).name: source for to, source, kind in entries if kind == "BINARY" and _is_qt(to)}
    linking = [source for to, source, kind in entries if kind in ("BINARY", "EXTENSION") and _may_link_qt(to)]
    while linking:
        names = (PurePath(name).name for name, _ in get_imports(linking.pop()))
        linking += [qt.pop(name) for name in names if name in qt]
    return [entry for entry in entries if not _belongs_to(qt, PurePath(entry[0]))]


def _is_wanted(path: PurePath, source: str, kind: str) -> bool:
    if "/plugins/" in path.as_posix() and path.parts[0] == "PySide6":
        return bool(_QT_PLUGINS.match(path.as_posix().partition("/plugins/")[2]))
    if path.suffix == ".qm":
        return path.name.startswith("qtbase_zh")
    if sys.platform == "linux" and kind == "BINARY" and len(path.parts) == 1:
        # The package depends on the system's own libraries, which get security updates and fit its drivers.
        return path.name.startswith("libpython") or "site-packages" in source
    return not _PART_OF_WINDOWS.fullmatch(path.name)


def _is_qt(destination: str) -> bool:
    return bool(_QT_LIBRARY.fullmatch(PurePath(destination).name))


def _may_link_qt(destination: str) -> bool:
    return PurePath(destination).parts[0] == "PySide6" and not _is_qt(destination)


def _belongs_to(libraries: Container[str], path: PurePath) -> bool:
    return any(part.removesuffix(".framework") in libraries for part in path.parts)
