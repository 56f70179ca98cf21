"""The phone has one active server and one active database. This keeps each client to the ones it meant.

- A call is sent only while the active target is known to be the one that its client is bound to.
- No switch overlaps a call, or another switch.
- Whatever leaves the active target in doubt makes it unknown, until a switch has succeeded.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from phonedock_bridge.kinds.serverkit.ledger import LooseSwitch
from phonedock_bridge.kinds.serverkit.roles import Role, Slot
from phonedock_bridge.kinds.serverkit.verdict import succeeded
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.message import Message

LOOSE_SECONDS = 90.0  # after which an SSH or database login has either finished or given up

_STRAGGLER_SECONDS = 1.0  # a call that was dropped may still be on its way to the phone
_OWN_CALLS_SECONDS = 5.0


class Binding:
    """What a client means by "the server" or "the database". A call keeps the one that it arrived under."""

    def __init__(self, *, takes_active: bool = False, is_chosen: bool = False) -> None:
        # None takes whatever is active at first use. A bare object matches nothing.
        self.target: object = None if takes_active else object()
        self.is_chosen = is_chosen
        self.made_at = time.monotonic()
        self.settled = asyncio.Event()  # clear while the switch that makes this binding is under way
        if not is_chosen:
            self.settled.set()


class Notes(Protocol):
    @property
    def hides_failures(self) -> bool: ...

    def loose_switch(self, slot: Slot) -> LooseSwitch | None: ...

    def note_loose_switch(self, slot: Slot, switch: LooseSwitch | None) -> None: ...


class Selection:
    def __init__(self, slot: Slot, notes: Notes) -> None:
        self._slot = slot
        self._notes = notes
        self._lock = asyncio.Lock()
        # A (choice, revision) pair; a bare object for a target with no name; None when unknown.
        self._active: object = object()
        self._is_used = False
        self._left_at = float("-inf")  # when a target that somebody relied on stopped being active
        self._revisions = Counter[str]()
        self._calls: dict[object, object] = {}  # each running call's owner
        self._idle = asyncio.Event()
        self._idle.set()

    def forget(self) -> None:
        self._leave(self._active)
        self._active = None

    def check(self, binding: Binding) -> None:
        if binding.target is None and binding.made_at > self._left_at and not self._loose():
            binding.target = self._active
        if binding.target is None or binding.target != self._active:
            raise self._slot.choose_again()
        self._is_used = True

    @asynccontextmanager
    async def using(self, owner: object, binding: Binding) -> AsyncIterator[None]:
        """Keeps the binding's target active. `check` must still run just before each send."""
        await binding.settled.wait()
        async with self._lock:
            self.check(binding)
            self._calls[call := object()] = owner
            self._idle.clear()
        may_straggle = True
        try:
            yield
            may_straggle = False
        except Unsent:
            may_straggle = False
            raise
        finally:
            if may_straggle:
                self._calls[call] = None
                asyncio.get_running_loop().call_later(_STRAGGLER_SECONDS, self._release, call)
            else:
                self._release(call)

    async def switch(
        self, owner: object, role: Role, old: Binding, new: Binding, send: Callable[[], Awaitable[Message]]
    ) -> Message | None:
        """None if the choice is active and in use already. Cancelling this loses track of the phone."""
        await old.settled.wait()
        async with self._lock:
            if role.edits is not None:
                self._revisions[role.edits] += 1
                if isinstance(self._active, tuple) and self._active[0] != role.edits:
                    return await send()
            if role.starts_from_active:
                self.check(old)
            target = object() if role.choice is None else (role.choice, self._revisions[role.choice])
            if self._calls and target == self._active:
                new.target = target
                return None
            await self._make_room(owner)
            reply = await self._send_switch(role.choice, None if role.edits is not None else target, send)
            if self._active == target:
                new.target = target
            return reply

    async def _make_room(self, owner: object) -> None:
        if any(other not in (owner, None) for other in self._calls.values()):
            raise Unsent(
                "Another AI app is in the middle of a call on this phone, so nothing was switched.",
                "Try again when it has finished.",
            )
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _OWN_CALLS_SECONDS)
        if self._calls:
            raise Unsent(
                "An earlier call of this app is still running, so nothing was switched.",
                "Wait for it or cancel it, then try again.",
            )

    async def _send_switch(
        self, choice: str | None, target: object, send: Callable[[], Awaitable[Message]]
    ) -> Message:
        loose = self._loose()
        if loose and (choice is None or choice != loose.choice):
            raise Unsent(
                "An earlier switch was never answered and may still take effect, so nothing was switched.",
                "Try again in {seconds} seconds.",
                seconds=int(loose.until - time.time()) + 1,
            )
        before, outcome = self._active, None
        self._active = in_between = object()
        self._note_loose(choice)  # first, in case this process dies
        try:
            reply = await send()
            is_wary = choice is not None and self._notes.hides_failures
            outcome = target if succeeded(reply, wary=is_wary) else None
        except Unsent:
            outcome = before
            self._notes.note_loose_switch(self._slot, loose)
            raise
        except BaseException:
            self._note_loose(choice)
            raise
        finally:
            if outcome != before:
                self._leave(before)
            if self._active is in_between:  # else a new session has begun meanwhile
                self._active = outcome
        self._notes.note_loose_switch(self._slot, loose)
        return reply

    def _leave(self, target: object) -> None:
        if isinstance(target, tuple) or (target is not None and self._is_used):
            self._left_at = time.monotonic()

    def _loose(self) -> LooseSwitch | None:
        loose = self._notes.loose_switch(self._slot)
        return loose if loose and 0 < loose.until - time.time() <= 2 * LOOSE_SECONDS else None

    def _note_loose(self, choice: str | None) -> None:
        self._notes.note_loose_switch(self._slot, LooseSwitch(choice, time.time() + LOOSE_SECONDS))

    def _release(self, call: object) -> None:
        del self._calls[call]
        if not self._calls:
            self._idle.set()
