"""AutoJs6: a generic phone that asks its owner before the first call of each new app.

The phone refuses that call at once and tells nobody of the answer, so the hub holds it and asks again.
"""

import asyncio
import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from phonedock_bridge.api.views import Advice, PairingPrompt
from phonedock_bridge.client import Client
from phonedock_bridge.hub.attendant import App
from phonedock_bridge.hub.permit import Blocked, Permit
from phonedock_bridge.kinds import generic
from phonedock_bridge.kinds.kind import Kind
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Probe
from phonedock_bridge.wire.faults import Interrupted
from phonedock_bridge.wire.message import Message

if TYPE_CHECKING:
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.phone import Phone

REALM = b'realm="autojs6-mcp-server"'

_REQUIRED, _DENIED = "PAIRING_REQUIRED", "PAIRING_DENIED"
_RATE_LIMITED = b"RATE_LIMITED"
_PING = "device_ping"  # asking again with a screenshot would use up the screenshot quota
_POLL_SECONDS = 1.0
_PROMPT_SECONDS = 60.0
_COOLDOWN_SECONDS = 30


def recognises(probe: Probe) -> bool:
    return probe.status == 401 and REALM in probe.challenge


def _verdict(reply: Message) -> str | None:
    """By name, not by number: -32002 is also MCP's "resource not found"."""
    if reply.error is None:
        return None
    named = re.match(f"{_REQUIRED}|{_DENIED}", str(jsontext.value(reply.error, "message")))
    return named[0] if named else None


def _seconds_until(reply: Message, field: str, longest: float) -> float:
    """The phone's clock may be off, so only a plausible time is believed."""
    moment = jsontext.value(reply.error, "data", field)
    left = moment / 1000 - time.time() if isinstance(moment, int) and moment < 10**15 else 0
    return left if 0 < left <= longest else longest


class HeldForPairing(generic.OwnSession):
    def __init__(self, hub: "Hub", phone: "Phone | None", app: App, client: Client) -> None:
        super().__init__(hub, phone, app, client)
        self._pinging = Shared(self.tasks, self._ping_later)
        self._prompt_key = ""

    async def forward(self, request: Message, permit: Permit) -> Message:
        while True:
            reply = await super().forward(request, permit)
            if not self._is_held(reply):
                return reply
            try:
                async with asyncio.timeout(permit.seconds_left):
                    await self._wait_for_allow(permit)
            except TimeoutError:
                raise self._not_allowed_in_time() from None

    async def _wait_for_allow(self, permit: Permit) -> None:
        if _PING not in self.phone.memory.remembered.reads_only:
            await asyncio.sleep(_POLL_SECONDS)
            return
        while True:
            with suppress(Interrupted):  # that befell the ping: the held call has not run
                if not self._is_held(await self._pinging.result()):
                    return
            permit.check()

    async def _ping_later(self) -> Message:
        await asyncio.sleep(_POLL_SECONDS)
        params = jsontext.encode({"name": _PING, "arguments": {}})
        return await self.link.request(Message.request("tools/call", params))

    def _is_held(self, reply: Message) -> bool:
        """Keeps the window in step with the phone's prompt, and raises if the owner refused."""
        verdict, board, phone = _verdict(reply), self.hub.board, self.phone
        if verdict == _REQUIRED:
            self._show_prompt(reply)
            return True
        if not verdict and self._prompt_key and _RATE_LIMITED in reply.raw:
            return False  # the phone checks its rate limits first, so this says nothing of the prompt
        was_open = phone.prompts.pop(self._prompt_key, None)
        self._prompt_key = ""
        if verdict == _DENIED:
            refusal = self._refusal(reply)
            if was_open:
                board.announce("pairing-refused", phone.saved.id, Advice.of(refusal))
            raise refusal
        if was_open:
            board.announce("paired", phone.saved.id, Advice("{app} can now use {phone}.", "", self._names()))
        return False

    def _show_prompt(self, reply: Message) -> None:
        # Two bridges of one app share a prompt, which the phone names by this.
        self._prompt_key = str(jsontext.value(reply.error, "data", "fingerprint") or self.name)
        shown = self.phone.prompts.get(self._prompt_key)
        if shown and shown.expires_at > time.time():
            return
        expires_at = time.time() + _seconds_until(reply, "expiresAt", _PROMPT_SECONDS)
        self.phone.prompts[self._prompt_key] = PairingPrompt(self.name, expires_at)
        text = Advice("{app} wants to use {phone}.", "Tap Allow on the phone.", self._names())
        self.hub.board.announce("pairing", self.phone.saved.id, text)
        self.hub.board.summon()

    def _refusal(self, reply: Message) -> Problem:
        reason = jsontext.value(reply.error, "data", "reason")
        values = self._names() | {
            "seconds": str(int(_seconds_until(reply, "retryAt", _COOLDOWN_SECONDS - 1)) + 1)
        }
        if reason == "limit":
            return Blocked(
                "{phone} has as many paired apps as it can hold.",
                "Remove one in the MCP Server settings on the phone, then try again.",
                **values,
            )
        if reason == "timeout":
            return Blocked(
                "The request to allow {app} timed out on {phone}.",
                "Try again in {seconds} seconds, and tap Allow on the phone.",
                **values,
            )
        return Blocked(
            "{app} was denied on {phone}.",
            "If that was a mistake, try again in {seconds} seconds and tap Allow.",
            **values,
        )

    def _not_allowed_in_time(self) -> Problem:
        text = Blocked(
            "Nobody tapped Allow for {app} on {phone} in time, so the request did not run.",
            "Unlock the phone, tap Allow in its notification or in the MCP Server settings, and try again.",
            **self._names(),
        )
        self.hub.board.announce_rarely("pairing-refused", self.phone.saved.id, Advice.of(text))
        return text

    def _names(self) -> dict[str, str]:
        return {"app": self.name, "phone": self.phone_name}


KIND = Kind("autojs6", "AutoJs6", recognises, generic.inspect, HeldForPairing, proves_itself=True)
