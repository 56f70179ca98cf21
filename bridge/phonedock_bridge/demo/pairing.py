"""AutoJs6's pairing and rate limits. Time is passed in."""

import hashlib
import math
from collections import defaultdict, deque
from typing import Any

from phonedock_bridge.demo.phone import Prompt

PROMPT_SECONDS, COOLDOWN_SECONDS, MOST_CLIENTS = 60, 30, 32
Identity = tuple[str, str]  # client name and address class


def client_name(reported: object) -> str:
    name = " ".join(reported.split()) if isinstance(reported, str) else ""
    return name.encode()[:256].decode(errors="ignore") or "unknown-client"


class Pairings:
    def __init__(self) -> None:
        self.paired: set[Identity] = set()
        self._pending: dict[Identity, float] = {}
        self._refused: dict[Identity, tuple[str, float]] = {}

    def prompts(self, now: float) -> tuple[Prompt, ...]:
        return tuple(Prompt(*who, expiry) for who, expiry in self._pending.items() if expiry > now)

    def answer(self, prompt: Prompt, now: float, *, allow: bool) -> None:
        if prompt not in self.prompts(now):
            return
        who = prompt.client, prompt.address_class
        if allow and len(self.paired) < MOST_CLIENTS:
            del self._pending[who]
            self.paired.add(who)
        else:
            self._refuse(who, "limit" if allow else "denied", now)

    def close_prompts(self) -> None:
        self._pending.clear()

    def check(self, who: Identity, now: float) -> dict[str, Any] | None:
        """None for a paired client, else the JSON-RPC error. A stranger's first call opens a prompt."""
        if who in self.paired:
            return None
        # The phone notices an expired prompt only at the next call, and the cooldown starts then.
        if self._pending.get(who, math.inf) <= now:
            self._refuse(who, "timeout", now)
        client, address_class = who
        about = {"fingerprint": hashlib.sha256("\n".join(who).encode()).hexdigest()[:24], "client": client}
        reason, retry_at = self._refused.get(who, ("", 0))
        if retry_at > now:
            text = f"'{client}' was not allowed ({reason}); try again in {math.ceil(retry_at - now)} s"
            return coded_error(-32003, "PAIRING_DENIED", text, **about, reason=reason, retryAt=_ms(retry_at))
        first = who not in self._pending
        expiry = self._pending.setdefault(who, now + PROMPT_SECONDS)
        text = f"allow '{client}' on the phone within {math.ceil(expiry - now)} s, then call again"
        details = {"addressClass": address_class, "expiresAt": _ms(expiry), "firstRequest": first}
        return coded_error(-32002, "PAIRING_REQUIRED", text, **about, **details)

    def _refuse(self, who: Identity, reason: str, now: float) -> None:
        del self._pending[who]
        self._refused[who] = reason, now + COOLDOWN_SECONDS


class RateLimit:
    """At most `limit` uses for each key in any `seconds`. A refused use does not count."""

    def __init__(self, limit: int, seconds: int) -> None:
        self.limit, self.seconds = limit, seconds
        self._uses: defaultdict[str, deque[float]] = defaultdict(deque)

    def wait_ms(self, key: str, now: float) -> int:
        """Zero if this use is allowed, else how long to wait."""
        uses = self._uses[key]
        while uses and uses[0] + self.seconds <= now:
            uses.popleft()
        if len(uses) >= self.limit:
            return math.ceil((uses[0] + self.seconds - now) * 1000)
        uses.append(now)
        return 0


def coded_error(number: int, code: str, text: str, **data: object) -> dict[str, Any]:
    return {"code": number, "message": f"{code}: {text}", "data": {"code": code, **data}}


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
