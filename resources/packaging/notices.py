"""Gathers the licence of everything in the frozen folder into one text."""

import json
import platform
import re
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from importlib.metadata import distribution, packages_distributions
from pathlib import Path, PurePath

HERE = Path(__file__).parent
_LICENCE_FILE = re.compile(r"(?i)\.dist-info/.*(licen[cs]e|copying|notice)(?!.*commercial)")
_CONDA_LIBRARIES = ("bzip2", "libexpat", "libffi", "liblzma", "libzlib", "openssl", "vc14_runtime")
_QT_TERMS = """Qt and Qt for Python are Copyright The Qt Company Ltd. and other contributors, and are used
unchanged under the GNU Lesser General Public License, version 3. Their libraries are separate files that
you may replace. Source: https://download.qt.io/official_releases/
Code within Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_ADB_TERMS = "Copyright The Android Open Source Project. Source: https://android.googlesource.com/"


def notices(destinations: Iterable[str]) -> str:
    """`destinations` are the paths inside the frozen folder."""
    paths = [PurePath(destination) for destination in destinations]
    owners = packages_distributions()
    names = {name for path in paths for name in owners.get(path.parts[0].partition(".")[0], ())}
    sections = {
        "Phonedock": [HERE.parents[1] / "LICENSE"],
        **_python(),
        "Qt": [_QT_TERMS, HERE / "licences/LGPL-3.txt", HERE / "licences/GPL-3.txt"],
    }
    if any(path.stem == "adb" and "binaries" in path.parts for path in paths):
        sections["adb"] = [_ADB_TERMS, HERE / "licences/Apache-2.0.txt"]
    for found in map(distribution, sorted({*names, "pyinstaller"}, key=str.lower)):
        files = [file.locate() for file in found.files if _LICENCE_FILE.search(file.as_posix())]
        is_qt = found.name.lower().startswith(("pyside6", "shiboken6"))
        sections[f"{found.name} {found.version}"] = ["See Qt."] if is_qt else files
    return "\n".join(_section(title, parts) for title, parts in sections.items())


def _python() -> dict[str, list[Path]]:
    prefix, library = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    places = (prefix / "LICENSE_PYTHON.txt", library / "LICENSE.txt")
    sections = {f"Python {platform.python_version()}": [place for place in places if place.is_file()]}
    for record in prefix.glob("conda-meta/*.json") if sys.platform == "win32" else ():
        package = json.loads(record.read_bytes())
        if package["name"] in _CONDA_LIBRARIES:
            files = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            texts = [file for file in files if file.is_file() and file.suffix.lower() != ".rtf"]
            sections[f"{package['name']} {package['version']}"] = texts
    return sections


def _section(title: str, parts: Sequence[str | Path]) -> str:
    if not parts:
        raise SystemExit(f"{title} would be shipped without its licence.")
    texts = (part if isinstance(part, str) else part.read_text("utf-8", "replace") for part in parts)
    return "\n\n".join((f"{'=' * 79}\n{title}\n{'=' * 79}", *texts, ""))
