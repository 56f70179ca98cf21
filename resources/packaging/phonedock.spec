# One folder with the tray, the command line and the bridge. Run through scripts/package.
import os
import py_compile
import runpy
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents
from notices import notices

HERE, BUILD = Path(SPECPATH), contents.CHECKOUT / "build"
VERSION = runpy.run_path(contents.PACKAGES[0] / "__init__.py")["__version__"]
WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"
IDENTITY = os.environ.get("MACOS_SIGNING_IDENTITY") or None

analysis = Analysis(
    [HERE / "entry.py", *([HERE / "windows/maintain.py"] if WINDOWS else [])],
    pathex=[package.parent for package in contents.PACKAGES],
    hiddenimports=[*contents.own_modules(), *contents.compiled_helpers(), *collect_submodules("zeroconf")],
    datas=[
        *contents.own_data(),
        *collect_data_files("adbutils", includes=["__init__.py", "binaries/[Aa]db*"], include_py_files=True),
        *copy_metadata("mcp"),
        *((file, "phonedock_bridge") for file in BUILD.glob("origin.txt")),
    ],
    excludes=contents.EXCLUDED_MODULES,
    # Plain files are shared by the programs, and one that runs through an upgrade can still import them.
    noarchive=True,
)
contents.check_exclusions(analysis.graph)
files = contents.trimmed(analysis.binaries + analysis.datas)
licences = Path(workpath, "LICENSES.txt")
licences.write_text(notices(destination for destination, _, _ in files), "utf-8")
files.append((licences.name, str(licences), "DATA"))

archive = PYZ(analysis.pure)
no_hook = py_compile.compile(
    HERE / "no_ctypes_hook.py", f"{workpath}/no_hook.pyc", "no_hook.py", doraise=True
)
archive.dependencies = [
    (name, no_hook if name == "pyimod03_ctypes" else source, kind)
    for name, source, kind in archive.dependencies
]


def windows_details(name):
    """Windows shows the description in firewall prompts, notifications and Task Manager."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    texts = {"FileDescription": "Phonedock", "ProductName": "Phonedock", "OriginalFilename": f"{name}.exe"}
    texts |= {"FileVersion": VERSION, "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    details = info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language]
    )
    return {"version": details, "icon": str(BUILD / "artwork/phonedock.ico")}


def program(name, script="entry", *, console):
    # Without PyInstaller's run-time hooks, which would import Qt and much else before the first line.
    scripts = [entry for entry in analysis.scripts if entry[0] == script]
    return EXE(
        archive,
        scripts,
        name=name,
        console=console,
        exclude_binaries=True,
        upx=False,
        codesign_identity=IDENTITY,
        **(windows_details(name) if WINDOWS else {}),
    )


programs = [
    program("phonedock-tray", console=False),  # first, which makes it the bundle's main executable
    program("phonedock-bridge", console=not WINDOWS),
    program("phonedock", console=True),
    *([program("phonedock-maintain", "maintain", console=True)] if WINDOWS else []),
]
folder = COLLECT(*programs, files, name="phonedock", upx=False)

if MACOS:
    import plistlib

    BUNDLE(
        folder,
        name="Phonedock.app",
        icon=str(BUILD / "artwork/phonedock.icns"),
        version=VERSION,
        info_plist=(keys := plistlib.loads((HERE / "macos/Info.plist").read_bytes())),
        bundle_identifier=keys["CFBundleIdentifier"],
    )
