"""Translation. `scripts/translations` collects the literals given to `tr`, `Problem` and `Advice`."""

import errno
import os

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from phonedock_bridge.api.views import Advice
from phonedock_resources import TRANSLATIONS

CONTEXT = "Phonedock"


def follow(locale: QLocale) -> list[QTranslator]:
    """Installs the first of the person's languages that we have. English needs no translator."""
    known = (QLocale.Language.English, QLocale.Language.Chinese)
    spoken = (QLocale(name).language() for name in locale.uiLanguages())
    if next((language for language in spoken if language in known), None) != QLocale.Language.Chinese:
        return []
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    translators = []
    for name, folder in (("qtbase_zh_CN", qt_folder), ("zh_CN", str(TRANSLATIONS))):
        translator = QTranslator(QCoreApplication.instance())
        if translator.load(name, folder):
            QCoreApplication.installTranslator(translator)
            translators.append(translator)
    return translators


def translated(template: str) -> str:
    return QCoreApplication.translate(CONTEXT, template) if template else ""


def tr(template: str, /, **values: object) -> str:
    return translated(template).format_map(values)


def cause(advice: Advice) -> str:
    reason = advice.values.get("reason", "")
    return translated(advice.cause).format_map(advice.values | {"reason": _reasons().get(reason, reason)})


def _reasons() -> dict[str, str]:
    """What the system says of a file or a connection, which is English or a code."""
    return {
        os.strerror(errno.EACCES): tr("permission was refused"),
        os.strerror(errno.EPERM): tr("permission was refused"),
        os.strerror(errno.ENOENT): tr("the file is missing"),
        os.strerror(errno.EISDIR): tr("it is a folder"),
        os.strerror(errno.ENOSPC): tr("the disk is full"),
        os.strerror(errno.EROFS): tr("the disk is read-only"),
        "ENOTFOUND": tr("no device has that name"),
        "ETIMEDOUT": tr("no answer came"),
        "EHOSTUNREACH": tr("no answer came"),
        "ENETUNREACH": tr("this computer is not on that network"),
    }


def remedy(advice: Advice) -> str:
    if advice.code == "moved":  # the hub's own names a command, where the window has buttons
        return tr("Confirm it only if your phone shows that address.")
    return translated(advice.remedy).format_map(advice.values)


def in_full(advice: Advice) -> str:
    return tr("{cause} {remedy}", cause=cause(advice), remedy=remedy(advice)).strip()
