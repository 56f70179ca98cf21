"""Moves between the steps. A step that is left is deleted, which ends its search or its page."""

from collections.abc import Callable

from phonedock_bridge.api.views import Found, PhoneView
from phonedock_gui.adding.find import FindStep
from phonedock_gui.adding.finish import FinishStep
from phonedock_gui.adding.paste import PasteStep
from phonedock_gui.adding.send import SendStep
from phonedock_gui.adding.step import Step, Target
from phonedock_gui.model import Model, Place
from phonedock_gui.widgets.layout import Stage


class AddFlow(Stage):
    """Call `begin` or `take` to show the first step."""

    def __init__(self, model: Model, target: Target) -> None:
        super().__init__()
        self._model, self._target = model, target
        self._is_first = not model.snapshot.phones

    def begin(self) -> None:
        found = self._target.found
        if self._target.saved or (found and found.needs_token and not found.advice):
            self._send(self._target)
        else:
            self._find(found if found and not found.advice else None)

    def take(self, read: Callable[[], str]) -> None:
        """Something was pasted or dropped."""
        step = self.current if isinstance(self.current, PasteStep) else self._paste(self._target)
        step.take(read)

    def _find(self, chosen: Found | None = None) -> None:
        self._target = Target()
        self._enter(FindStep(self._model, chosen))

    def _send(self, target: Target) -> None:
        self._target = target
        self._enter(SendStep(self._model, target, is_forewarned=isinstance(self.current, FindStep)))

    def _paste(self, target: Target) -> PasteStep:
        self._target = target
        step = PasteStep(self._model, target)
        self._enter(step)
        return step

    def _enter(self, step: Step) -> None:
        step.went_back.connect(self._back)
        step.send_wanted.connect(self._send)
        step.paste_wanted.connect(self._paste)
        step.saved.connect(self._saved)
        self.put(step)

    def _back(self) -> None:
        if self._target.saved:
            self._model.go(Place("phone", self._target.saved.id))
        elif isinstance(self.current, FindStep):
            self._model.go(Place("home"))
        else:
            self._find()

    def _saved(self, phone: PhoneView) -> None:
        self._model.adopt(phone)
        if self._target.saved:
            self._model.go(Place("phone", phone.id))
        else:
            self._target = Target()
            self.put(FinishStep(self._model, phone, is_first=self._is_first))
            self._is_first = False
