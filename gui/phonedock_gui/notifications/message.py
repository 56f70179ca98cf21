"""A notification, and what a desktop must do with one."""

from collections.abc import Callable
from typing import NamedTuple, Protocol


class Message(NamedTuple):
    key: str  # a later message with the same key takes this one's place
    headline: str
    text: str
    clicked: Callable[[], object]
    seconds: float | None = None  # how long to stay, if something is waiting for the person
    unseen: Callable[[], object] = lambda: None  # called if this desktop cannot show it


class Desktop(Protocol):
    def show(self, message: Message) -> None: ...

    def withdraw(self, key: str) -> None: ...
