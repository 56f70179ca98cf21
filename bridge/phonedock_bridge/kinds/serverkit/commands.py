"""`cancel_command` names no command, so it may reach the phone only while it can stop nobody else's."""

import asyncio
from weakref import WeakSet

from phonedock_bridge.hub.attendant import Attendant
from phonedock_bridge.kinds.serverkit.line import Call, Line
from phonedock_bridge.wire.endpoint import Check
from phonedock_bridge.wire.faults import Interrupted
from phonedock_bridge.wire.message import Message


class Commands:
    def __init__(self, line: Line) -> None:
        self._line = line
        self._running: dict[Call, Attendant] = {}
        self._dropped: WeakSet[Attendant] = WeakSet()  # whose command may have outlived its request
        self._cancelling = asyncio.Lock()

    async def run(self, user: Attendant, call: Call, check: Check) -> Message:
        async with self._cancelling:
            self._running[call] = user
        try:
            return await self._line.forward(call, check)
        except (asyncio.CancelledError, Interrupted):
            self._dropped.add(user)
            raise
        finally:
            del self._running[call]

    async def cancel(self, user: Attendant, call: Call, check: Check) -> Message:
        async with self._cancelling:
            own = [running for running, owner in self._running.items() if owner is user]
            has_any = own or user in self._dropped
            if len(own) == len(self._running) and (has_any or not self._dropped):
                reply = await self._line.forward(call, check)
                self._dropped.discard(user)
                return reply
        if not has_any:
            return call.request.tool_result("No command of this app is running.")
        # Withdrawing a request names it, but the app need not stop the command for that.
        withdrawn = Interrupted(
            "The command's request was withdrawn, since stopping it outright could stop another AI app's.",
            "If it is still running on the server, call cancel_command again when the other has finished.",
        )
        for running in own:
            running.stop(withdrawn)
        return call.request.tool_result(str(withdrawn))
