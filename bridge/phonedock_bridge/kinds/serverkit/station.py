"""One ServerKit phone and the session that all its clients share."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from phonedock_bridge.api.views import Advice
from phonedock_bridge.hub.attendant import Attendant
from phonedock_bridge.hub.permit import Blocked, Permit
from phonedock_bridge.hub.remembered import Remembered, as_text
from phonedock_bridge.kinds.serverkit import opening
from phonedock_bridge.kinds.serverkit.commands import Commands
from phonedock_bridge.kinds.serverkit.consent import agrees, names_of
from phonedock_bridge.kinds.serverkit.gate import Gate
from phonedock_bridge.kinds.serverkit.ledger import Entry, Ledger, LooseSwitch
from phonedock_bridge.kinds.serverkit.line import Line
from phonedock_bridge.kinds.serverkit.pairing import Pairing
from phonedock_bridge.kinds.serverkit.places import Way
from phonedock_bridge.kinds.serverkit.roles import Slot
from phonedock_bridge.kinds.serverkit.selection import Selection
from phonedock_bridge.link.paging import list_tools
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks
from phonedock_bridge.wire.faults import Interrupted, Unsent


class Sitting(NamedTuple):
    """What lasts as long as one session."""

    line: Line
    pairing: Pairing
    commands: Commands


class Station:
    def __init__(self, way: Way, ledger: Ledger, on_tools_changed: Callable[[], None]) -> None:
        self.way = way
        self.users: set[Attendant] = set()
        self.selections = {slot: Selection(slot, self) for slot in Slot}
        self.remembered = Remembered()
        self.tasks = Tasks()
        self._ledger = ledger
        self._on_tools_changed = on_tools_changed
        self._sitting: Sitting | None = None
        self._is_first_session = True
        self._changing = asyncio.Lock()
        self._opening = Shared(self.tasks, self._open)
        self._opener: tuple[Attendant, Permit] | None = None

    @property
    def sitting(self) -> Sitting | None:
        """The open session. Looking opens none."""
        return self._sitting if self._sitting and self._sitting.line.is_open else None

    async def open(self, user: Attendant, permit: Permit) -> Sitting:
        """Only for a client's call, since a new session shows a code on the phone."""
        self.users.add(user)
        if sitting := self.sitting:
            return sitting
        permit.check()
        self._opener = user, permit
        try:
            return await self._opening.result()
        except Interrupted as problem:
            # Whatever became of our own requests, the client's has not been sent.
            raise Unsent(
                "{phone} stopped answering, so nothing was sent.",
                "Wake the phone, check that ServerKit is open, and try again.",
                phone=user.phone_name,
            ) from problem

    def leave(self, user: Attendant) -> None:
        self.users.discard(user)
        if self._sitting:
            self._sitting.pairing.leave(user)

    async def end_if_unused(self) -> None:
        if not (self.users or self._opening.running):
            await asyncio.shield(self.tasks.start(self._close_if_unused()))

    async def _close_if_unused(self) -> None:
        async with self._changing:
            if not self.users:
                await self._close()

    async def _close(self) -> None:
        sitting, self._sitting = self._sitting, None
        if sitting:
            sitting.pairing.close()
            await sitting.line.close()

    async def _open(self) -> Sitting:
        async with self._changing:
            await self._close()
            resumed = await opening.resume(self.way, self._entry)
            session = resumed or await opening.open_session(self.way, self._ask_to_reset)
            self._note(session=session.id.decode("latin-1"), greeting=as_text(session.greeting.raw))
            line = Line(self.way, session, self._tools_changed)
            if resumed or not self._is_first_session:
                self._forget_selections()
            self._is_first_session = False
            gate = Gate(line, lambda: self.remembered.tools, self._entry.plain_refusal)
            pairing = Pairing(line, gate, self._forget_selections, shows_code=not resumed)
            try:
                await self._learn_tools(line)
                await pairing.look()
            except BaseException:
                await line.close(ends_session=False)
                raise
            if gate.plain_refusal != self._entry.plain_refusal:
                self._note(plain_refusal=gate.plain_refusal)
            sitting = self._sitting = Sitting(line, pairing, Commands(line))
            if not self.users:
                await self._close()
            return sitting

    def _forget_selections(self) -> None:
        for selection in self.selections.values():
            selection.forget()

    async def _ask_to_reset(self) -> None:
        assert self._opener
        user, permit = self._opener
        text = Advice(
            "{app} wants to use {phone}, but another program holds its only session.",
            "Allow this to disconnect that program, which may stop a command that it is running.",
            names_of(user),
        )
        if not await agrees(user, "reset", text, permit.seconds_left):
            raise Blocked(
                "Another program holds the only session of {phone}, and Phonedock will not end it unasked.",
                "Ask the user whether it may be disconnected: they can allow that in Phonedock (or by "
                "running: phonedock answer) while you try again, or switch the app's MCP server off and on.",
                code="occupied",
                **names_of(user),
            )
        permit.check()

    def _tools_changed(self) -> None:
        if self._sitting:
            self.tasks.start(self._learn_tools(self._sitting.line))

    async def _learn_tools(self, line: Line) -> None:
        tools = self.remembered.tools
        with suppress(Problem):
            tools = as_text(await list_tools(line.ask))
        self.remembered = Remembered(as_text(line.session.greeting.members["result"]), tools=tools)
        if tools and (phone := self.way.phone) and not phone.forgotten:
            phone.memory.keep(self.remembered)
        self._on_tools_changed()

    @property
    def hides_failures(self) -> bool:
        return bool(self._entry.plain_refusal)

    def loose_switch(self, slot: Slot) -> LooseSwitch | None:
        return self._entry.loose.get(slot)

    def note_loose_switch(self, slot: Slot, switch: LooseSwitch | None) -> None:
        others = {name: loose for name, loose in self._entry.loose.items() if name != slot}
        self._note(loose=others | ({slot.value: switch} if switch else {}))

    @property
    def _entry(self) -> Entry:
        return self._ledger.read(self.way.names)

    def _note(self, **fields: object) -> None:
        self._ledger.write(self.way.names, structs.replace(self._entry, **fields))
