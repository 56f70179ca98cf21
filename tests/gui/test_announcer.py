import time

import pytest
from msgspec.structs import replace

from phonedock_bridge.api.views import Advice, Notice, PairingPrompt, Question, Snapshot
from phonedock_bridge.apps import EntryView
from phonedock_gui.model import Model, Place
from phonedock_gui.notifications.announcer import Announcer
from tests.gui.scenes import PIXEL, apps


class Desk:
    """Stands in for the hub and for the desktop."""

    hub = None

    def __init__(self):
        self.shown, self.open, self.places = [], {}, []
        self.model = Model(self)
        self.model.survey = lambda: None
        self.model.place_wanted.connect(self.places.append)
        self.announcer = Announcer(self.model, self, lambda: self.places.append("window"))

    def hear(self, phone=PIXEL, **news):
        self.model.show(Snapshot(phones=(phone,), **news))

    def show(self, message):
        self.shown.append(message.headline)
        self.open[message.key] = message

    def withdraw(self, key):
        self.open.pop(key, None)

    def click(self):
        self.open.popitem()[1].clicked()
        return self.places.pop()


@pytest.fixture
def desk(qapp):
    return Desk()


def notice(number, kind, code=""):
    return Notice(id=number, kind=kind, subject="pixel", text=Advice(kind, code=code), at=time.time())


def test_a_prompt_is_announced_once_and_gives_way_to_its_outcome(desk):
    asking, notices = (
        replace(PIXEL, prompts=(PairingPrompt("App", time.time() + 60),)),
        (notice(1, "pairing"),),
    )
    desk.hear(asking, notices=notices)
    desk.hear(replace(asking, apps=()), notices=notices)
    desk.hear(notices=(*notices, notice(2, "paired")))
    assert desk.shown == ["pairing", "paired"]
    assert [message.headline for message in desk.open.values()] == ["paired"]


def test_a_prompt_that_has_closed_is_not_announced(desk):
    desk.hear(notices=(notice(1, "pairing"),))
    assert not desk.shown


@pytest.mark.parametrize(
    ("kind", "code", "page"),
    [
        ("attention", "token_rejected", "token"),
        ("attention", "keyring_locked", "phone"),
        ("found", "", "add"),
    ],
)
def test_a_click_opens_the_right_place(desk, kind, code, page):
    desk.hear(notices=(notice(1, kind, code),))
    assert desk.click() == Place(page, "pixel")


def test_a_question_is_withdrawn_with_its_answer(desk):
    desk.hear(questions=(Question(id=1, kind="call", phone_id=None, text=Advice("May I?"), expires_at=0),))
    assert len(desk.open) == 1
    desk.hear()
    assert (desk.shown, desk.open) == (["May I?"], {})


def test_entries_that_break_together_get_one_notification(desk):
    broken = {"entries": (EntryView("pixel-8", "pixel", Advice("Moved", code="program_moved")),)}
    desk.model.app_views = apps(cursor=broken, vscode=broken)
    desk.hear()
    desk.hear(paused=True)
    assert desk.shown == ["Moved"]
    assert desk.click() == Place("phone", "pixel")


def test_phones_that_go_together_get_one_notification(desk):
    desk.hear(notices=tuple(replace(notice(number, "gone"), subject=str(number)) for number in range(1, 21)))
    assert desk.shown == ["gone"]
