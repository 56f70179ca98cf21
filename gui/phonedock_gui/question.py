"""A question from the hub, with its answers."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from phonedock_bridge.api.intents import Answer
from phonedock_bridge.api.views import Choice, Question
from phonedock_gui.language import cause, remedy, tr
from phonedock_gui.model import Model
from phonedock_gui.widgets.blocks import Banner
from phonedock_gui.widgets.controls import Button, field
from phonedock_gui.widgets.layout import STRETCH, column, row, set_shown
from phonedock_gui.widgets.text import Countdown, Label

# A click that was meant for whatever was here before must not allow anything.
_ARMING_MS = 700
_MOST_LINES = 7


class _Detail(QPlainTextEdit):
    """As tall as its text, up to a limit; `more` then warns, or blank lines could hide a command's end."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setAccessibleName(tr("What would be run or opened"))
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.more = Label(tr("There is more. Scroll to read it all before you answer."), "warn", bold=True)
        self.setPlainText(text)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        lines = min(self.document().lineCount(), _MOST_LINES)
        set_shown(self.more, self.document().lineCount() > lines)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 28)


class QuestionCard(QWidget):
    def __init__(self, model: Model, question: Question) -> None:
        super().__init__()
        self._model, self._question = model, question
        self._code = field(tr("Code"), tr("The code on the phone")) if question.kind == "code" else None
        names = {
            Choice.ALWAYS_FILE: tr("Always allow file"),
            Choice.ALWAYS_FOLDER: tr("Always allow folder"),
            Choice.DENY: tr("Cancel") if self._code else tr("Deny"),
            Choice.ALLOW: tr("Connect") if self._code else tr("Allow"),
        }
        self._buttons = {
            choice: Button(
                name, partial(self._answer, choice), "primary" if choice is Choice.ALLOW else "plain"
            )
            for choice, name in names.items()
            if choice in question.choices
        }
        if self._code:
            self._code.setInputMethodHints(Qt.InputMethodHint.ImhLatinOnly)
            self._code.returnPressed.connect(self._buttons[Choice.ALLOW].click)
            self._code.textChanged.connect(self._arm)
        detail = _Detail(question.detail) if question.detail else None
        answers = row(self._code or STRETCH, *self._buttons.values())
        banner = Banner(
            "accent",
            cause(question.text),
            remedy(question.text),
            icon="key" if self._code else "shield",
            beside=[column(Countdown(question.expires_at), STRETCH)],
            below=[detail, detail and detail.more, answers],
        )
        self.setLayout(column(banner))

    def showEvent(self, event: QShowEvent) -> None:
        for choice, button in self._buttons.items():
            button.setEnabled(choice is Choice.DENY)
        QTimer.singleShot(_ARMING_MS, self, self._arm)
        if self._code:
            self._code.setFocus()

    def _arm(self) -> None:
        has_answer = not self._code or bool(self._code.text().strip())
        for choice, button in self._buttons.items():
            button.setEnabled(has_answer or choice is Choice.DENY)

    def _answer(self, choice: Choice) -> None:
        self.setEnabled(False)
        self._model.send(Answer(self._question.id, choice, self._code.text().strip() if self._code else ""))
