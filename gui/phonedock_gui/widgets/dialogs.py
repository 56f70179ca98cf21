"""Dialogs. None of them blocks: the answer comes as a call."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from phonedock_bridge.api.views import Advice
from phonedock_gui.background import Result, in_background
from phonedock_gui.language import cause, in_full, remedy, tr
from phonedock_gui.widgets.blocks import advice_banner
from phonedock_gui.widgets.controls import Action, Button, Look, field
from phonedock_gui.widgets.layout import STRETCH, Rows, column, row
from phonedock_gui.widgets.text import Paragraph


class Dialog(QDialog):
    def __init__(self, parent: QWidget, headline: str, text: str = "") -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Phonedock")
        self.setAccessibleName(headline)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._words = Paragraph(headline, scale=1.2, bold=True), Paragraph(text, "muted") if text else None

    def present(self, content: Sequence[object], buttons: Sequence[Button]) -> None:
        layout = column(*self._words, *content, STRETCH, 6, row(STRETCH, *buttons), gap=10, margins=(24, 20))
        self.setLayout(layout)
        width = max(self.fontMetrics().height() * 25, layout.minimumSize().width())
        self.resize(width, layout.totalHeightForWidth(width))
        self.open()

    def closing_button(self, action: Action, look: Look = "plain") -> Button:
        def choose() -> None:
            self.accept()
            action.run()

        return Button(action.text, choose, look)


def tell(parent: QWidget, messages: Sequence[Advice], fixes: Sequence[Action]) -> None:
    first, *others = messages
    dialog = Dialog(parent, cause(first), remedy(first))
    content = [Paragraph(in_full(other)) for other in others]
    close = Button(tr("Close"), dialog.reject, "plain" if fixes else "primary")
    dialog.present(content, [close, *(dialog.closing_button(fix, "primary") for fix in fixes)])


def confirm(parent: QWidget, headline: str, text: str, *choices: Action, look: Look = "primary") -> None:
    """The last choice has `look`. Enter and Escape both cancel."""
    dialog = Dialog(parent, headline, text)
    *others, last = choices
    buttons = [*map(dialog.closing_button, others), dialog.closing_button(last, look)]
    dialog.present((), [Button(tr("Cancel"), dialog.reject), *buttons])


def ask_text(
    parent: QWidget,
    headline: str,
    text: str,
    *,
    verb: str,
    job: Callable[[str], Result],
    done: Callable[[Result], object] = lambda _: None,
    initial: str = "",
    secret: bool = False,
) -> None:
    """Runs `job` in the background, and stays open to show why if it refuses the text."""
    dialog, entry, trouble = Dialog(parent, headline, text), field(headline, secret=secret), Rows()

    def submit() -> None:
        button.setEnabled(False)
        in_background(dialog, partial(job, entry.text()), accepted, refused)

    def accepted(result: Result) -> None:
        dialog.accept()
        done(result)

    def refused(advice: Advice) -> None:
        button.setEnabled(True)
        trouble.show_rows({"": advice}, advice_banner)
        dialog.resize(dialog.width(), dialog.heightForWidth(dialog.width()))

    button = Button(verb, submit, "primary")
    entry.setText(initial)
    entry.selectAll()
    dialog.present((entry, trouble), [Button(tr("Cancel"), dialog.reject), button])
    button.setDefault(True)
    entry.setFocus()
