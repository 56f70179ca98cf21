"""Whether the phone's session is unlocked, and which clients the person has let into it."""

import asyncio
import unicodedata
from collections.abc import Callable
from time import monotonic

from phonedock_bridge.api.views import Advice, Choice
from phonedock_bridge.hub.attendant import Attendant
from phonedock_bridge.hub.permit import Blocked, Permit
from phonedock_bridge.kinds.serverkit.consent import agrees, names_of, phone_id_of
from phonedock_bridge.kinds.serverkit.gate import Gate
from phonedock_bridge.kinds.serverkit.line import Call, Line
from phonedock_bridge.kinds.serverkit.verdict import is_error
from phonedock_bridge.tasks import Tasks
from phonedock_bridge.wire.message import Message

_CODE_SECONDS = 120.0
_FRESH_SECONDS = 10.0
_LONGEST_CODE = 64


class Pairing:
    """Lasts as long as its session. A user `is_added` if the person added its app to the saved phone."""

    def __init__(self, line: Line, gate: Gate, on_locked: Callable[[], None], *, shows_code: bool) -> None:
        self.is_unlocked = False
        self.admitted: set[Attendant] = set()
        self._line = line
        self._gate = gate
        self._on_locked = on_locked
        # Until then, the phone shows a code that nobody has been asked for.
        self._fresh_until = monotonic() + _FRESH_SECONDS if shows_code else 0.0
        self._unlockings = 0
        self._joining = asyncio.Lock()
        self._trying_code = asyncio.Lock()  # or a wrong code could take the credit for a right one
        self._tasks = Tasks()
        self._box: tuple[Attendant, asyncio.Task[None]] | None = None

    async def look(self) -> None:
        """A pairing may outlive a session, and the owner may end it on the phone."""
        unlockings = self._unlockings
        if not await self._gate.is_locked():
            self.is_unlocked = True
        elif unlockings == self._unlockings:
            self._lock()

    def _lock(self) -> None:
        if self.is_unlocked:
            self._fresh_until = 0.0
            self._on_locked()
        self.is_unlocked = False
        self.admitted.clear()

    async def notice(self, reply: Message) -> None:
        if self._gate.may_refuse(reply):
            await self.look()

    async def admit(self, user: Attendant, permit: Permit, *, is_added: bool) -> None:
        """Holds a call until the person has paired the phone, and has let this client in."""
        if not self.is_unlocked:
            self.offer_box(user)
        if self._box and (not self.is_unlocked or (self._box[0] is user and user not in self.admitted)):
            await asyncio.wait([self._box[1]], timeout=permit.seconds_left)
        if not self.is_unlocked:
            await self.look()
        if not self.is_unlocked:
            raise _needs_code(user)
        if not (is_added or user in self.admitted):
            async with self._joining:  # calls that come together raise one question
                if user not in self.admitted:
                    await self._ask_to_join(user, permit)
        self.admitted.add(user)

    def check(self, user: Attendant) -> None:
        if user not in self.admitted:
            raise _needs_code(user)

    async def request_code(self, user: Attendant, call: Call, permit: Permit) -> Message:
        reply = await self._line.forward(call, permit.check)
        if not is_error(reply):
            self._fresh_until = monotonic() + _FRESH_SECONDS
            self.offer_box(user)
        return reply

    async def start(self, user: Attendant, call: Call, permit: Permit, *, is_added: bool) -> Message:
        async with self._trying_code:
            was_locked = not self.is_unlocked
            reply = await self._line.forward(call, permit.check)
            is_joining = not (was_locked or is_added or user in self.admitted)
            if not is_joining or await self._gate.proves_code(call.request, reply):
                await self._let_in(user, reply, was_locked=was_locked)
        if is_joining and self._gate.checks_codes is False:
            await self._ask_to_join(user, permit)
            self.admitted.add(user)
        return reply

    async def end(self, user: Attendant, call: Call, permit: Permit) -> Message:
        self.admitted.discard(user)
        if self.admitted:
            return call.request.tool_result(
                "This app's session has ended. Other AI apps still use the phone."
            )
        self._lock()
        return await self._line.forward(call, permit.check)

    def leave(self, user: Attendant) -> None:
        self.admitted.discard(user)
        if self._box and self._box[0] is user:
            self._box[1].cancel()

    def close(self) -> None:
        self._tasks.cancel()

    def offer_box(self, user: Attendant) -> None:
        """Lets the person type the code here, so that it need not pass through the chat."""
        if (not self._box or self._box[1].done()) and user.hub.board.summon():
            self._box = user, self._tasks.start(self._collect_code(user))

    async def _collect_code(self, user: Attendant) -> None:
        text = Advice("{app} wants to use {phone}.", "Type the code that the phone shows.", names_of(user))
        while True:
            if monotonic() > self._fresh_until:
                await self._line.call("request_pairing_code")
            answer = await user.hub.questions.ask(
                "code", text, phone_id=phone_id_of(user), seconds=_CODE_SECONDS
            )
            self._fresh_until = 0.0
            if answer is None or answer.choice is not Choice.ALLOW:
                return
            code = "".join(unicodedata.normalize("NFKC", answer.text).split())[:_LONGEST_CODE]
            async with self._trying_code:
                was_locked = not self.is_unlocked
                if code and await self._let_in(user, await self._gate.send_code(code), was_locked=was_locked):
                    return
            text = Advice(
                "{phone} did not accept that code.",
                "To let {app} use it, type the new code that it shows.",
                names_of(user),
            )

    async def _let_in(self, user: Attendant, reply: Message, *, was_locked: bool) -> bool:
        """Only if the reply shows that the phone took the user's code."""
        if is_error(reply) or (was_locked and not await self._gate.was_opened_by(reply)):
            return False
        if self._box and (self._box[0] is user or was_locked):
            self._box[1].cancel()
        self.is_unlocked, self._fresh_until = True, 0.0
        self._unlockings += 1
        self.admitted.add(user)
        if phone_id := phone_id_of(user):
            user.hub.board.announce(
                "paired", phone_id, Advice("{app} can now use {phone}.", "", names_of(user))
            )
        return True

    async def _ask_to_join(self, user: Attendant, permit: Permit) -> None:
        text = Advice(
            "{app} wants to use {phone}, which is already paired with another app.",
            "Allow it only if you asked for this.",
            names_of(user),
        )
        if not await agrees(user, "join", text, permit.seconds_left):
            raise Blocked(
                "{phone} is paired with another app, and {app} has not been let in, so nothing was sent.",
                "Call request_pairing_code and then start_session with the code on the phone, or try again "
                "while the user allows it in Phonedock (or runs: phonedock answer).",
                code="not_admitted",
                **names_of(user),
            )


def _needs_code(user: Attendant) -> Blocked:
    return Blocked(
        "{phone} is waiting for its pairing code, so nothing was sent.",
        "Ask the user for the code on the phone's screen and call start_session with it; "
        "request_pairing_code shows a new one.",
        code="not_paired",
        **names_of(user),
    )
