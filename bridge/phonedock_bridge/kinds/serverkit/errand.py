"""One call on its way to the phone: through the session, the pairing and the client's binding."""

import asyncio
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple

from phonedock_bridge.hub.attendant import Attendant
from phonedock_bridge.hub.permit import Permit
from phonedock_bridge.kinds.serverkit.catalogue import TRANSFERS
from phonedock_bridge.kinds.serverkit.line import SESSION_LOST, Call
from phonedock_bridge.kinds.serverkit.roles import Role, Slot
from phonedock_bridge.kinds.serverkit.selection import Binding
from phonedock_bridge.kinds.serverkit.station import Sitting, Station
from phonedock_bridge.kinds.serverkit.transfers import Transfer
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.endpoint import Check
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.message import Message

_SWITCH_SECONDS = 120.0  # every other client's call waits for a switch


class Meant(NamedTuple):
    """What a call was meant for when it arrived. It may be held, and the client may move on meanwhile."""

    station: Station | None
    role: Role | None
    bindings: dict[Slot, Binding]
    new: Binding | None  # the one that this call makes, if it succeeds


class Errand:
    def __init__(
        self,
        user: Attendant,
        station: Station,
        request: Message,
        permit: Permit,
        check: Check,
        *,
        is_added: bool,
    ) -> None:
        self._user = user
        self._station = station
        self._request = request
        self._tool = str(request.param("name"))
        self._permit = permit
        self._check_user = check
        self._is_added = is_added
        self._is_abandoned = False
        self._transfer = Transfer(user, request) if self._tool in TRANSFERS else None

    async def run(self, meant: Meant) -> Message:
        if self._tool in ("end_session", "cancel_command"):
            return await self._wind_down()
        if self._transfer:
            await self._transfer.approve(self._permit)
        try:
            return await self._attempt(meant)
        except Unsent as problem:
            if problem.code != SESSION_LOST:
                raise
        # A new session has no pairing and no known server, so every check is made again.
        return await self._attempt(meant)

    def _call(self, longest_seconds: float = float("inf")) -> Call:
        return Call(self._request, self._user.client, min(self._user.app.silence_seconds, longest_seconds))

    def _check(self, sitting: Sitting) -> None:
        if self._is_abandoned:
            raise Unsent("The request was cancelled.", "Try again.")
        self._check_user()
        sitting.pairing.check(self._user)

    async def _wind_down(self) -> Message:
        """These need no session, so they open none."""
        sitting = self._station.sitting
        if not sitting or not (self._is_added or self._user in sitting.pairing.admitted):
            return self._request.tool_result("This app has no session on the phone, so nothing is running.")
        if self._tool == "end_session":
            return await sitting.pairing.end(self._user, self._call(), self._permit)
        return await sitting.commands.cancel(self._user, self._call(_SWITCH_SECONDS), self._check_user)

    async def _attempt(self, meant: Meant) -> Message:
        self._check_user()
        sitting = await self._station.open(self._user, self._permit)
        pairing = sitting.pairing
        if self._tool == "request_pairing_code":
            return await pairing.request_code(self._user, self._call(), self._permit)
        if self._tool == "start_session":
            return await pairing.start(self._user, self._call(), self._permit, is_added=self._is_added)
        await pairing.admit(self._user, self._permit, is_added=self._is_added)
        if not (role := meant.role):
            reply = await sitting.line.forward(self._call(), lambda: self._check(sitting))
        elif role.switches:
            reply = await self._switch(sitting, role, meant.bindings[role.slot], meant.new)
        else:
            reply = await self._use(sitting, role, meant.bindings)
        with suppress(Problem):  # the reply is the client's, whatever becomes of this
            await pairing.notice(reply)
        return reply

    async def _use(self, sitting: Sitting, role: Role, bindings: dict[Slot, Binding]) -> Message:
        held = {
            self._station.selections[slot]: binding
            for slot, binding in bindings.items()
            if slot is role.slot or (role.is_guess and binding.is_chosen)
        }

        def check() -> None:
            self._check(sitting)
            for selection, binding in held.items():
                selection.check(binding)

        async with AsyncExitStack() as holding:
            for selection, binding in held.items():
                await holding.enter_async_context(selection.using(self._user, binding))
            if self._transfer:
                return await self._transfer.run(self._station.way, sitting.line, check)
            if role.slot is Slot.SERVER or role.is_guess:
                return await sitting.commands.run(self._user, self._call(), check)
            return await sitting.line.forward(self._call(), check)

    async def _switch(self, sitting: Sitting, role: Role, old: Binding, new: Binding | None) -> Message:
        """Once sent, a switch is seen through even if its client gives up: it may still take effect."""

        async def send() -> Message:
            call = Call(self._request, self._user.client, _SWITCH_SECONDS)
            return await sitting.line.forward(call, lambda: self._check(sitting))

        reached = Binding()  # the client is bound to it only if it hears of the success
        switching = self._station.selections[role.slot].switch(self._user, role, old, reached, send)
        try:
            reply = await asyncio.shield(self._station.tasks.start(switching))
        except asyncio.CancelledError:
            self._is_abandoned = True
            raise
        if new:
            new.target = reached.target
        return reply or self._request.tool_result(f"Connected to {role.choice}, which was active already.")
