"""The button that goes with a piece of advice, wherever that advice is shown."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from phonedock_bridge.api.intents import ConfirmMove, Diagnose, Ignore
from phonedock_bridge.api.views import Advice
from phonedock_bridge.apps import Change
from phonedock_gui.language import tr
from phonedock_gui.model import Model, Place
from phonedock_gui.widgets.controls import Action

TOKEN_TROUBLES = ("token_rejected", "token_missing")
_REPAIRABLE = ("vanished", "program_moved", "phone_forgotten", "bom")


def fixes_for(
    model: Model, advice: Advice, phone_id: str | None = None, client: str | None = None
) -> list[Action]:
    code = advice.code
    if phone_id and code in TOKEN_TROUBLES:
        return [Action(tr("Replace token"), partial(model.go, Place("token", phone_id)))]
    if phone_id and code == "moved":
        key = advice.values["key"]
        return [
            Action(tr("It is my phone"), partial(model.send, ConfirmMove(phone_id, key))),
            Action(tr("Not mine"), partial(model.send, Ignore(key))),
        ]
    if phone_id and code == "not_added":
        return [Action(tr("Choose apps"), partial(model.go, Place("phone", phone_id)))]
    if code == "keyring_locked":  # reading the token makes the system ask for its password
        return [Action(tr("Unlock"), partial(model.send, Diagnose(phone_id)))]
    if client and code in _REPAIRABLE:
        repair = partial(model.apps.repair, client)
        return [Action(tr("Repair"), partial(model.act, repair, partial(tell_next_step, model)))]
    if code == "unreadable" and "path" in advice.values:
        return [Action(tr("Open file"), partial(open_path, Path(advice.values["path"])))]
    return []


def afterwords(change: Change) -> list[Advice]:
    return [*change.notes, *filter(None, [change.next_step])]


def tell_next_step(model: Model, change: Change) -> None:
    model.tell(*afterwords(change))


def open_path(path: Path) -> None:
    """Shows its folder when the file is missing, or no program opens its type."""
    if not (path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(path))):
        QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))
