"""A saved phone's name, which must tell it from the others."""

from itertools import count

from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.wording import LONGEST_NAME, plain_name
from phonedock_bridge.problem import Problem


def checked_name(hub: Hub, text: str, owner: Phone | None = None) -> str:
    if not (name := plain_name(text)) or len(text.strip()) > LONGEST_NAME:
        raise Problem("A phone's name has 1 to {most} characters.", "Choose another.", most=LONGEST_NAME)
    if hub.named(name) not in (None, owner):
        raise Problem(
            "Another phone is already called {name}.", "Choose another name.", code="name_taken", name=name
        )
    return name


def free_name(hub: Hub, wish: str) -> str:
    base = wish[: LONGEST_NAME - 5].strip()
    names = (base if number == 1 else f"{base} {number}" for number in count(1))
    return next(name for name in names if not hub.named(name))
