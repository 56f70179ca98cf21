"""Every screen and state of the window, drawn from made-up views. `scripts/screenshots` photographs them."""

import threading
import time
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import replace

from phonedock_bridge.api.views import (
    Access,
    Advice,
    Call,
    Choice,
    Finding,
    Found,
    HandoffView,
    Notice,
    Outcome,
    PairingPrompt,
    PhoneState,
    PhoneView,
    Question,
    Snapshot,
)
from phonedock_bridge.apps import AppView, Change, EntryView, OldEntry, wording
from phonedock_bridge.hub.wording import for_person, token_rejected
from phonedock_bridge.problem import Problem
from phonedock_gui.adding.step import Step, Target
from phonedock_gui.model import Model, Place
from phonedock_gui.pages.app_list import AppList
from phonedock_gui.pages.phone import PhonePage
from phonedock_gui.pages.troubleshoot import TroubleshootPage
from phonedock_gui.window import MainWindow
from phonedock_installers.clients import CLIENTS
from tests.gui.person import Person

MARKUP = "<img src=x> <b>&amp</b> R&D"
LONG = "Grandmother's second phone, the one in the kitchen drawer beside the spare keys"

PIXEL = PhoneView(
    id="pixel",
    name="Pixel 8",
    kind="autojs6",
    state=PhoneState.IN_USE,
    route="network",
    has_token=True,
    tool_count=38,
    apps=("Claude Desktop",),
    access={"claude-desktop": Access.FULL, "claude-code": Access.ASK},
)
SERVERS = PhoneView(
    id="servers", name="My servers", kind="serverkit", state=PhoneState.READY, route="network"
)
OFFLINE = Advice.of(for_person(Problem("", "", code="unreachable"), "Galaxy A55"))
GALAXY = PhoneView(id="galaxy", name="Galaxy A55", kind="autojs6", state=PhoneState.OFFLINE, advice=OFFLINE)
PHONES = (PIXEL, SERVERS, GALAXY)
NEARBY = (
    Found(key="a", name="Pixel 8", kind="autojs6", route="network", url="http://192.168.1.23:9637/mcp"),
    Found(key="b", name="Galaxy A55", kind="autojs6", route="usb", serial="R58M"),
    Found(key="c", name="My servers", kind="serverkit", route="network", url="http://192.168.1.40:8080/mcp"),
)
NAMES = {"app": "Claude Code", "phone": "My servers", "tool": "run_command"}


def apps(*added, installed=("claude-desktop", "cursor", "claude-code", "vscode"), **changed):
    views = {
        row.id: AppView(
            id=row.id,
            name=row.name,
            path="settings.json",
            installed=row.id in installed,
            entries=(EntryView("pixel-8", "pixel"),) * (row.id in added),
        )
        for row in CLIENTS.values()
    }
    return tuple(replace(view, **changed.get(key, {})) for key, view in views.items())


ADDED = apps("claude-desktop", "claude-code")


class Scene(Person):
    """A window on a hub that never answers, so that what is shown stays as it is."""

    def __init__(self, views=ADDED, *, place=None, **snapshot):
        self._over = threading.Event()
        self.views = views
        hub = SimpleNamespace(folder=Path.home(), ask=self._never, stream=self._never)
        self.model = Model(
            SimpleNamespace(hub=hub, survey=lambda _: self.views, repair=self._never, forget=self._never)
        )
        super().__init__(MainWindow(self.model))
        self.model.show(Snapshot(**{"phones": PHONES, **snapshot}))
        self.wait(lambda: self.model.app_views == views)
        self.window.open_at(place or Place("home"))

    def _never(self, _):
        self._over.wait()
        raise Problem("", "")

    @property
    def step(self):
        return self.only(Step)

    def close(self):
        self.window.deleteLater()
        self.model.deleteLater()
        self.settle()
        self._over.set()


def welcome():
    return Scene(apps(), phones=())


def welcome_with_old_entries():
    old = OldEntry(client="cursor", name="autojs6", kind="autojs6", has_token=True, path="", keys=())
    return Scene(apps(cursor={"old_entries": (old,)}), phones=(), found=NEARBY[:1])


def searching():
    return Scene(apps(), phones=(), place=Place("add"))


def nothing_found():
    scene = searching()
    scene.step.lose_patience()
    return scene


def find():
    scene = searching()
    scene.step.show_found(NEARBY)
    return scene


def found_odd_phones():
    scene, first = searching(), NEARBY[0]
    odd = replace(first, name=MARKUP), replace(first, key="x", name=LONG, saved_id="pixel")
    scene.step.show_found((*odd, replace(NEARBY[1], advice=OFFLINE)))
    return scene


def send(found=NEARBY[0], stage="waiting", **received):
    scene = Scene(apps(), phones=(), place=Place("add"))
    scene.step.send_wanted.emit(Target(found))
    link = "http://192.168.1.10:41877/made-up-for-this-picture"
    scene.step.show_view(HandoffView(id="", stage=stage, link=link, expires_at=time.time() + 292, **received))
    return scene


def send_forewarning():
    return Scene(place=Place("token", "pixel"))


def send_by_usb():
    return send(NEARBY[1], "opened")


def send_never_opened():
    scene = send()
    scene.step.lose_patience()
    return scene


def send_received():
    return send(stage="received", sender="192.168.1.23", token_ending="k3Qz")


def send_expired():
    return send(stage="expired")


def paste():
    scene = searching()
    scene.step.paste_wanted.emit(Target())
    return scene


def paste_refused():
    scene = paste()
    scene.step.take(lambda: "http://192.168.1.23:9637/mcp Bearer " + "k3Qz" * 10)
    scene.wait_for_text("k3Qz")
    scene.step.complain(Advice.of(token_rejected("Pixel 8")))
    return scene


def choose_apps():
    scene = searching()
    scene.views = apps(installed=("claude-desktop", "cursor"))
    scene.step.saved.emit(replace(PIXEL, state=PhoneState.READY, apps=()))
    scene.wait(lambda: scene.model.app_views == scene.views and scene.switches()[0].isChecked())

    def add(client, phone):
        scene.views = apps(client, installed=("claude-desktop", "cursor"))
        return Change(client=client, next_step=wording.next_step(CLIENTS[client]))

    scene.model.apps.add = add
    scene.buttons(scene.only(AppList))[0].click()
    scene.wait(lambda: len([text for text in scene.texts() if "Claude Desktop" in text]) == 3)
    return scene


def window():
    return Scene()


def all_apps():
    scene = Scene()
    scene.buttons(scene.only(AppList))[-1].click()
    return scene


def no_apps():
    return Scene(apps(installed=()), phones=(replace(PIXEL, state=PhoneState.READY, apps=()),))


def offline():
    return Scene(place=Place("phone", "galaxy"))


def troubles():
    rejected = replace(PIXEL, state=PhoneState.ATTENTION, advice=Advice.of(token_rejected("Pixel 8")))
    gone = EntryView("pixel-8", "pixel", wording.vanished(CLIENTS["cursor"], "pixel-8"))
    orphan = EntryView("old", "old", wording.phone_forgotten(CLIENTS["vscode"], "old"))
    views = apps("claude-desktop", cursor={"entries": (gone,)}, vscode={"entries": (orphan,)})
    return Scene(views, phones=(rejected, SERVERS))


def moved():
    values = {"phone": "Pixel 8", "url": "http://192.168.1.57:9637/mcp", "key": ""}
    cause = "{phone} may have moved to {url}, but Phonedock cannot be sure, so nothing was sent there."
    return Scene(
        phones=(replace(PIXEL, state=PhoneState.ATTENTION, advice=Advice(cause, "", values, "moved")),)
    )


def paused():
    return Scene(phones=tuple(replace(phone, state=PhoneState.PAUSED) for phone in PHONES), paused=True)


def pairing():
    return Scene(
        phones=(replace(PIXEL, prompts=(PairingPrompt("Claude Desktop", time.time() + 54),)), SERVERS)
    )


def paired():
    text = Advice("{app} can now use {phone}.", "", NAMES)
    return Scene(notices=(Notice(id=1, kind="paired", subject="pixel", text=text, at=time.time()),))


def question(kind="call", detail="sudo systemctl restart nginx", **more):
    text = Advice("{app} wants to run {tool} on {phone}.", "Allow it only if you asked for this.", NAMES)
    if kind == "code":
        text = Advice("{app} wants to use {phone}.", "Type the code that the phone shows.", NAMES)
    asked = Question(
        id=1, kind=kind, phone_id="servers", text=text, detail=detail, expires_at=time.time() + 47, **more
    )
    scene = Scene(apps(), questions=(asked,), place=Place("phone", "servers"))
    scene.wait(lambda: kind == "code" or all(button.isEnabled() for button in scene.buttons()))
    return scene


def long_question():
    return question("path", f"{MARKUP}\n{'/a-very-long-path' * 60}\n" * 3, choices=tuple(Choice))


def code():
    return question("code", "")


def twenty_phones():
    named = [replace(PIXEL, name=LONG), replace(SERVERS, name=MARKUP)]
    return Scene(phones=(*named, *(replace(GALAXY, id=str(n), name=f"Galaxy {n}") for n in range(18))))


def markup_name():
    return Scene(
        phones=(replace(PIXEL, name=MARKUP, apps=(MARKUP,), advice=Advice.of(token_rejected("W" * 80))),)
    )


def activity():
    calls = [
        ("Claude Desktop", "Pixel 8", "app_launch", 0.41, Outcome.DONE),
        ("Claude Desktop", "Pixel 8", "screen_capture", 0.63, Outcome.DONE),
        ("Claude Desktop", "Pixel 8", "ui_click", 0.08, Outcome.FAILED),
        ("Claude Code", "My servers", "list_servers", 0.03, Outcome.DONE),
        ("Claude Code", "My servers", "run_command_sudo", 4.2, Outcome.BLOCKED),
        ("Claude Code", "My servers", "run_command", 12.7, Outcome.DONE),
        ("Claude Desktop", "Pixel 8", "script_run", 0, Outcome.RUNNING),
    ]
    lines = (Call(n, *call[:3], 1_800_000_000 + 23 * n, *call[3:]) for n, call in enumerate(calls))
    return Scene(activity=tuple(lines), place=Place("activity"))


def no_activity():
    return Scene(place=Place("activity"))


def troubleshoot():
    scene = Scene(place=Place("troubleshoot"))
    page = scene.only(TroubleshootPage)
    page.add(Finding("hub"))
    page.add(Finding("keyring"))
    for check in ("route", "token"):
        page.add(Finding(check, "My servers"))
    page.add(Finding("token", "Pixel 8", Advice.of(token_rejected("Pixel 8")), "pixel"))
    page.add(Finding("entry", "Cursor", wording.vanished(CLIENTS["cursor"], "pixel-8"), "pixel", "cursor"))
    page.finish()
    return scene


def settings():
    views = apps(cursor={"entries": (EntryView("serverkit", None),)})
    return Scene(views, allowed_paths=("/srv/backups",), place=Place("settings"))


def forget():
    scene = Scene()
    scene.menu_items(scene.buttons(scene.only(PhonePage))[1])[-1].trigger()
    return scene


SCENES = {
    make.__name__.replace("_", "-"): make
    for make in (
        *(welcome, welcome_with_old_entries, searching, nothing_found, find, found_odd_phones),
        *(
            send_forewarning,
            send,
            send_by_usb,
            send_never_opened,
            send_received,
            send_expired,
            paste,
            paste_refused,
        ),
        *(choose_apps, window, all_apps, no_apps, offline, troubles, moved, paused, pairing, paired),
        *(question, long_question, code, twenty_phones, markup_name),
        *(activity, no_activity, troubleshoot, settings, forget),
    )
}
