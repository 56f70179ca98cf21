"""Finds out whether the phone is locked, and whether a code was right, from what it does.

Its wording is not known, so replies are compared with each other rather than read.
"""

from collections.abc import Callable

from phonedock_bridge.kinds.serverkit.catalogue import code_argument
from phonedock_bridge.kinds.serverkit.line import Line
from phonedock_bridge.kinds.serverkit.verdict import gist, is_error, may_want_pairing, succeeded
from phonedock_bridge.wire.message import Message


class Gate:
    def __init__(self, line: Line, phones_tools: Callable[[], str], plain_refusal: str) -> None:
        self.plain_refusal = plain_refusal  # what the locked phone says, if it does not flag that as an error
        self.checks_codes: bool | None = None  # once it is unlocked
        self._line = line
        self._phones_tools = phones_tools
        self._welcome: str | None = None  # its reply to the code that unlocked it
        self._refusal: str | None = None  # its latest error for list_servers
        self._own_error: str | None = None  # one that has nothing to do with the lock, as for an empty list

    async def is_locked(self) -> bool:
        reply = await self._line.call("list_servers")
        if is_error(reply):
            self.plain_refusal, self._refusal = "", gist(reply)
            return self._refusal != self._own_error
        # Only a refusal, or two empty lists, read the same for both tools.
        words = gist(reply)
        is_locked = may_want_pairing(reply) or (
            bool(words)
            and "[]" not in words
            and words == gist(await self._line.call("list_database_connections"))
        )
        if is_locked:
            self.plain_refusal = words
        return is_locked

    def may_refuse(self, reply: Message) -> bool:
        return may_want_pairing(reply) or bool(self.plain_refusal and gist(reply) == self.plain_refusal)

    async def send_code(self, code: str) -> Message:
        return await self._line.call("start_session", code_argument(self._phones_tools(), code))

    async def was_opened_by(self, reply: Message) -> bool:
        """For the reply to a code that was sent while the phone was locked."""
        before = self._refusal
        if await self.is_locked():
            if before in (None, self._refusal) or not succeeded(reply):
                return False
            self._own_error = self._refusal
        self._welcome = gist(reply)
        return True

    async def proves_code(self, request: Message, reply: Message) -> bool:
        """For a code that was sent while the phone was unlocked, when it may accept any.

        A wrong code shows whether it does. It may cost an attempt, so it is sent once in a session, and only
        after a code has passed: then it can spoil no code on the screen.
        """
        (name,) = code_argument(self._phones_tools(), "")
        code, is_welcome = str(request.param("arguments", name) or ""), gist(reply) == self._welcome
        if is_error(reply) or not code.strip():
            return False
        if not (is_welcome or succeeded(reply, wary=bool(self.plain_refusal))):
            return False
        if self.checks_codes is None:
            control = await self.send_code(_near_miss(code.strip()))
            self.checks_codes = is_error(control) or (is_welcome and gist(control) != self._welcome)
        return self.checks_codes


def _near_miss(code: str) -> str:
    """Of the same length and alphabet, or the phone might refuse it for its shape alone."""
    return code[:-1] + next(other for other in f"{code}23" if other.lower() != code[-1].lower())
