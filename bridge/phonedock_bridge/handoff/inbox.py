"""What the page has received and the person has yet to confirm. It is in the hub's memory only."""

import asyncio
from typing import NamedTuple

from phonedock_bridge.pasted import Pasted
from phonedock_bridge.problem import Problem

_KEPT_SECONDS = 300.0


class Delivery(NamedTuple):
    pasted: Pasted  # with the address as the computer must use it
    serial: str | None
    near: str | None


class Inbox:
    def __init__(self, hub: object) -> None:
        self._deliveries: dict[str | None, Delivery] = {}

    def put(self, handoff: str, delivery: Delivery) -> None:
        self._deliveries[handoff] = delivery
        asyncio.get_running_loop().call_later(_KEPT_SECONDS, self.discard, handoff)

    def get(self, handoff: str) -> Delivery:
        if handoff not in self._deliveries:
            raise Problem(
                "Phonedock no longer has what the phone sent.",
                "Send it from the phone again.",
                code="handoff_expired",
            )
        return self._deliveries[handoff]

    def discard(self, handoff: str | None) -> None:
        self._deliveries.pop(handoff, None)
