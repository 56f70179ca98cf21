"""Runs the doctor's checks, and puts a fix beside each one that fails."""

from functools import partial

from PySide6.QtWidgets import QWidget

from phonedock_bridge.api.views import Advice, Finding
from phonedock_bridge.apps import doctor
from phonedock_gui.background import Stream, in_background
from phonedock_gui.fixes import fixes_for, open_path
from phonedock_gui.language import in_full, tr
from phonedock_gui.model import Model
from phonedock_gui.widgets.blocks import Banner, buttons, list_row
from phonedock_gui.widgets.controls import Button, copy
from phonedock_gui.widgets.layout import STRETCH, Page, Rows, column, panel, row
from phonedock_gui.widgets.pictures import Glyph, Spinner
from phonedock_gui.widgets.text import Label, Line, Paragraph, title
from phonedock_gui.words import dotted


class TroubleshootPage(Page):
    def __init__(self, model: Model, phone_id: str | None) -> None:
        super().__init__()
        self._model, self._phone_id = model, phone_id
        self._findings: list[Finding] = []
        self._running = False
        self._checks: Stream[Finding] | None = None
        self._summary, self._failed, self._passed = Rows(), Rows(as_card=True), Rows(as_card=True)
        self._report = Button(tr("Copy report"), self._copy_report)
        logs = Button(tr("Open the log folder"), partial(open_path, model.hub.folder), "link")
        phone = model.phone(phone_id)
        scope = (
            tr("Checks each link between your AI apps and {phone}.", phone=phone.name)
            if phone
            else tr("Checks each link between your AI apps and your phones.")
        )
        self.fill(
            column(title(tr("Troubleshoot")), Paragraph(scope, "muted"), gap=2),
            self._summary,
            self._failed,
            self._passed,
            row(self._report, logs, STRETCH),
            Paragraph(
                tr("The report holds no secret, so it is safe to share when you ask for help."), "muted"
            ),
            STRETCH,
        )
        model.acted.connect(self._run)
        self._run()

    def _run(self) -> None:
        if self._checks:
            self._checks.close()
        self._findings, self._running = [], True
        self._draw()
        self._checks = Stream(
            self,
            partial(doctor.examine, self._model.apps, self._phone_id),
            self.add,
            self._broke,
            self.finish,
        )

    def add(self, finding: Finding) -> None:
        self._findings.append(finding)
        self._draw()

    def _broke(self, advice: Advice) -> None:
        self._findings.append(Finding("hub", advice=advice))
        self.finish()

    def finish(self) -> None:
        self._running = False
        self._draw()

    def _draw(self) -> None:
        failed: dict[str, Finding] = {}
        passed: dict[str, list[str]] = {}
        for finding in self._findings:
            if finding.advice:  # a locked keyring fails the check of every token, and is one thing to fix
                failed.setdefault(str(finding.advice), finding)
            else:
                passed.setdefault(_check_name(finding), []).append(finding.subject)
        self._summary.show_rows({"": None if self._running else len(failed)}, self._build_summary)
        self._failed.show_rows(failed, self._build_failure)
        self._passed.show_rows({name: (name, subjects) for name, subjects in passed.items()}, _build_pass)
        self._report.setEnabled(not self._running)

    def _build_summary(self, failures: int | None) -> QWidget:
        if failures is None:
            return Banner("accent", tr("Checking…"), beside=[Spinner()])
        again = [Button(tr("Check again"), self._run)]
        if not failures:
            text = tr("If an AI app still does not see the phone, quit that app fully and open it again.")
            return Banner("good", tr("Everything works"), text, beside=again)
        headline = tr("{count} things need attention", count=failures)
        return Banner("warn", tr("One thing needs attention") if failures == 1 else headline, beside=again)

    def _build_failure(self, finding: Finding) -> QWidget:
        assert finding.advice
        fixes = fixes_for(self._model, finding.advice, finding.phone_id, finding.client)
        name = dotted(_check_name(finding), finding.subject)
        return list_row(
            Glyph("warning", "warn", 20), name, in_full(finding.advice), *buttons(fixes), tone="text"
        )

    def _copy_report(self) -> None:
        job = partial(doctor.report, self._model.apps, list(self._findings))
        in_background(self, job, lambda text: copy(text, self._report), self._model.tell)


def _build_pass(check: tuple[str, list[str]]) -> QWidget:
    name, subjects = check
    detail = Line(", ".join(filter(None, subjects)), "muted")
    parts = Glyph("done", "good", 20), Label(name), detail, Label(tr("OK"), "good")
    return panel(row(*parts, gap=12, margins=(16, 9), grow=detail))


def _check_name(finding: Finding) -> str:
    return {
        "hub": tr("Background service"),
        "keyring": tr("Keyring"),
        "adb": tr("USB support"),
        "route": tr("Connection"),
        "token": tr("Token"),
        "entry": tr("App settings"),
        "launch": tr("Test launch"),
    }[finding.check]
