"""States in words, and the tone and icon that go with them."""

from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from phonedock_bridge.api.views import Access, Found, KindName, PhoneState, PhoneView, RouteName
from phonedock_gui.language import tr
from phonedock_gui.model import Model
from phonedock_gui.theme import Tone

Mood = Literal["idle", "in-use", "attention", "paused"]


class Status(NamedTuple):
    text: str
    tone: Tone


class Overall(NamedTuple):
    mood: Mood
    text: str


def phone_status(phone: PhoneView) -> Status:
    if phone.prompts and phone.state is not PhoneState.PAUSED:
        return Status(tr("Waiting for Allow"), "accent")
    return {
        PhoneState.CHECKING: Status(tr("Checking…"), "muted"),
        PhoneState.READY: Status(tr("Ready"), "good"),
        PhoneState.IN_USE: Status(tr("In use"), "good"),
        PhoneState.OFFLINE: Status(tr("Offline"), "muted"),
        PhoneState.ATTENTION: Status(tr("Needs attention"), "warn"),
        PhoneState.PAUSED: Status(tr("Paused"), "muted"),
    }[phone.state]


def listed_status(model: Model, phone: PhoneView) -> Status:
    """For a list of phones, where nothing else would show which of them has a broken entry."""
    entries = (app.entry(phone.id) for app in model.app_views)
    if not (phone.prompts or phone.advice) and any(entry and entry.advice for entry in entries):
        return Status(tr("Needs repair"), "warn")
    status = phone_status(phone)
    return (
        Status(dotted(status.text, route_name(phone.route)), status.tone) if status.tone == "good" else status
    )


def overall(model: Model) -> Overall:
    snapshot = model.snapshot
    states = [phone.state for phone in snapshot.phones]
    if snapshot.questions or any(phone.prompts for phone in snapshot.phones):
        return Overall("attention", tr("Waiting for you"))
    if snapshot.paused or set(states) == {PhoneState.PAUSED}:
        return Overall("paused", tr("Paused"))
    needs_repair = any(entry.advice for app in model.app_views for entry in app.entries)
    if model.trouble or PhoneState.ATTENTION in states or needs_repair:
        return Overall("attention", tr("Needs attention"))
    if PhoneState.IN_USE in states:
        return Overall("in-use", tr("In use"))
    if PhoneState.READY in states:
        return Overall("idle", tr("Ready"))
    if not model.loaded or PhoneState.CHECKING in states:
        return Overall("idle", tr("Checking…"))
    return Overall("idle", tr("No phone in reach") if states else tr("No phones yet"))


def route_name(route: RouteName | None) -> str:
    return {"usb": "USB", "network": "Wi-Fi", None: ""}[route]


def kind_name(kind: KindName) -> str:
    return {"autojs6": "AutoJs6", "serverkit": "ServerKit", "generic": tr("MCP server")}[kind]


def kind_icon(kind: KindName) -> str:
    return "server" if kind == "serverkit" else "phone"


def access_name(access: Access) -> str:
    return {
        Access.FULL: tr("Full access"),
        Access.ASK: tr("Ask before changes"),
        Access.LOOK: tr("Look only"),
    }[access]


def tools(count: int) -> str:
    return tr("1 tool") if count == 1 else tr("{count} tools", count=count)


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def found_facts(found: Found) -> str:
    """The address tells two phones of one name apart."""
    host = urlsplit(found.url).hostname if found.url and found.route == "network" else None
    return dotted(kind_name(found.kind), route_name(found.route), host or "")
