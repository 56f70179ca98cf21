"""The checks behind "Troubleshoot" and `phonedock doctor`, and the report that people can share."""

import platform
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

from phonedock_bridge import __version__
from phonedock_bridge.api.intents import Diagnose, Look
from phonedock_bridge.api.views import Advice, Finding, PhoneView
from phonedock_bridge.apps.manager import Apps
from phonedock_bridge.apps.views import AppView
from phonedock_bridge.problem import Problem
from phonedock_installers.clients import OTHER


def examine(apps: Apps, phone_id: str | None = None) -> Iterator[Finding]:
    """Yields each result as it is known. With `phone_id`, other phones and their entries are left out."""
    try:
        from_hub = apps.hub.ask(Diagnose(phone_id))
        phones = apps.hub.ask(Look()).phones
        views = apps.survey(phones)
    except Problem as problem:
        yield Finding("hub", advice=Advice.of(problem))
        return
    if all(finding.check != "hub" for finding in from_hub):
        yield Finding("hub")
    yield from from_hub

    examined = {phone.id: phone for phone in phones if phone_id in (None, phone.id)}
    # A launch would only repeat what the hub has just said about these.
    ailing = {finding.phone_id for finding in from_hub if finding.advice and finding.phone_id}
    for view in views:
        if view.advice:
            yield Finding("entry", view.name, view.advice, client=view.id)
        for entry in view.entries:
            if phone_id in (None, entry.phone_id):
                subject = f"{view.name}: {entry.name}"
                yield Finding("entry", subject, entry.advice, entry.phone_id, view.id)
                if not entry.advice and entry.phone_id not in ailing:
                    advice = _launch(apps, view, examined.get(entry.phone_id or ""))
                    yield Finding("launch", subject, advice, entry.phone_id, view.id)

    added = {entry.phone_id for view in views for entry in view.entries}
    for phone in examined.values():
        if phone.id not in added and OTHER.id not in phone.access:
            advice = Advice(
                "{phone} is in no AI app yet.", "Add it to one.", {"phone": phone.name}, "not_added"
            )
            yield Finding("entry", phone.name, advice, phone.id)


def verdict(finding: Finding) -> Literal["ok", "note", "FAILED"]:
    if not finding.advice:
        return "ok"
    return "note" if finding.advice.code == "not_added" else "FAILED"


def report(apps: Apps, findings: Iterable[Finding]) -> str:
    """In English, for a bug report. It is built from views, which hold no secret; the home folder is ~."""
    packaging = "packaged" if getattr(sys, "frozen", False) else f"Python {platform.python_version()}"
    lines = [f"Phonedock {__version__} ({packaging}) on {platform.platform()}", ""]
    with suppress(Problem):  # it is among the findings
        phones = apps.hub.ask(Look()).phones
        lines += [f"Phone {phone.name}: {phone.kind}, {phone.state}, route {phone.route}" for phone in phones]
        lines += [
            f"App {view.name}: {view.state}, {view.path}" for view in apps.survey(phones) if view.installed
        ]
    lines.append("")
    for finding in findings:
        heading = f"{verdict(finding):6} {finding.check} {finding.subject}".rstrip()
        lines.append(f"{heading}: {finding.advice}" if finding.advice else heading)
    return "\n".join(lines).replace(str(apps.host.home), "~") + "\n"


def _launch(apps: Apps, view: AppView, phone: PhoneView | None) -> Advice | None:
    try:
        apps.test_connection(view.id, phone)
    except Problem as problem:
        return Advice.of(problem)
    return None
