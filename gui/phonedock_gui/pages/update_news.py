"""What "Check for updates" found."""

from functools import partial

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from phonedock_bridge import updates
from phonedock_gui.language import tr
from phonedock_gui.widgets.blocks import Banner
from phonedock_gui.widgets.controls import Button, copy


def update_news(update: updates.Update) -> QWidget:
    if update.newest == updates.UNKNOWN:
        text = tr("Check that this computer is online, or look where you got Phonedock.")
        return Banner("warn", tr("Phonedock could not find out which version is the newest."), text)
    if not update.available:
        return Banner("good", tr("This is the newest version."))
    headline = tr("Version {version} is out.", version=update.newest.removeprefix("v"))
    if update.page:
        download = Button(tr("Download"), partial(QDesktopServices.openUrl, update.page), "primary")
        return Banner("accent", headline, beside=[download])
    if update.command == updates.UNKNOWN:
        return Banner("accent", headline)
    button = Button(tr("Copy command"), lambda: copy(update.command, button))
    return Banner(
        "accent", headline, tr("To get it, run: {command}", command=update.command), beside=[button]
    )
