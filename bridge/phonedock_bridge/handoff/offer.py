"""One single-use link: where it is served, what it accepts, and what the computer shows of it."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs

from msgspec import structs

from phonedock_bridge.api.intents import Handoff
from phonedock_bridge.api.views import HandoffView
from phonedock_bridge.discovery.interfaces import is_private, own_interfaces, source_towards
from phonedock_bridge.discovery.sighting import Lead, sight
from phonedock_bridge.handoff import cable
from phonedock_bridge.handoff.inbox import Delivery, Inbox
from phonedock_bridge.handoff.listener import Request, listening
from phonedock_bridge.handoff.page import Page
from phonedock_bridge.handoff.wording import Text
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.pasted import AUTOJS6, Pasted, read_pasted
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import Address

LIFE_SECONDS = 300.0
MOST_ATTEMPTS = 10
MOST_WRONG_LINKS = 20  # from one sender

_LOOPBACK = "127.0.0.1"
_SHORTEST_TOKEN_WITH_ENDING = 16  # four characters of a shorter one would give too much away


async def hand_off(hub: Hub, intent: Handoff) -> AsyncGenerator[HandoffView, None]:
    """Ends when the link expires. Until then a used link is answered, to say that it no longer works."""
    offer = _Offer(hub, intent, _LOOPBACK if intent.serial or hub.is_demo else _own_address(intent.near))
    async with AsyncExitStack() as stack:
        try:
            port = await stack.enter_async_context(listening(offer.host, offer.respond))
        except OSError:
            raise _no_network() from None
        offer.show(link=f"http://{offer.host}:{port}{offer.path}")
        if intent.serial and not hub.is_demo:
            await stack.enter_async_context(cable.showing(intent.serial, port, offer.view.link))
        while offer.view.stage != "expired" and offer.seconds_left > 0:
            if offer.changed.is_set():
                offer.changed.clear()
                yield offer.view
            # In short steps by the wall clock, which keeps running while the computer sleeps.
            with suppress(TimeoutError):
                await asyncio.wait_for(offer.changed.wait(), min(offer.seconds_left, 1))
    if offer.view.stage != "received":
        yield structs.replace(offer.view, stage="expired")
    elif offer.changed.is_set():
        yield offer.view


def _own_address(near: str | None) -> str:
    """The one that faces the phone. Without a phone to go by, never one that faces the internet."""
    if near and (source := source_towards(Address.parse(near).host)):
        return source
    for interface in own_interfaces():
        if is_private(str(interface.ip)):
            return str(interface.ip)
    raise _no_network()


def _no_network() -> Problem:
    return Problem(
        "This computer is not on a local network that the phone could reach.",
        "Join the phone's Wi-Fi, plug the phone in by USB, or paste the token here.",
        code="no_network",
    )


class _Offer:
    def __init__(self, hub: Hub, intent: Handoff, host: str) -> None:
        self.host = host
        self.path = f"/{secrets.token_urlsafe(16)}"
        self.view = HandoffView(
            id=secrets.token_hex(8), stage="waiting", link="", expires_at=time.time() + LIFE_SECONDS
        )
        self.changed = asyncio.Event()
        self._inbox = hub.part(Inbox)
        self._intent = intent
        self._page = Page(intent.wording, intent.language)
        self._attempts = 0
        self._wrong_links: Counter[str] = Counter()
        self._one_at_a_time = asyncio.Lock()
        self._earlier: tuple[str, Pasted] = ("", Pasted())  # an address that came ahead of its token

    @property
    def seconds_left(self) -> float:
        return self.view.expires_at - time.time()

    def show(self, **news: Any) -> None:
        if (view := structs.replace(self.view, **news)) != self.view:
            self.view = view
            self.changed.set()

    async def respond(self, request: Request) -> tuple[int, str]:
        if self._wrong_links[request.sender] >= MOST_WRONG_LINKS:
            return 429, self._page.gone()
        if not secrets.compare_digest(request.path, self.path.encode()):
            self._wrong_links[request.sender] += 1
            return 404, self._page.gone()
        async with self._one_at_a_time:
            if self.view.stage not in ("waiting", "opened") or self.seconds_left <= 0:
                return 410, self._page.gone()
            self.show(stage="opened", sender=self._intent.serial or request.sender)
            if request.method != b"POST":
                return 200, self._page.form()
            if not (trouble := await self._receive(request)):
                return 200, self._page.sent(self.view.token_ending)
            self._attempts += 1
            if self._attempts >= MOST_ATTEMPTS:
                self.show(stage="expired")
                return 410, self._page.gone()
            return 413 if request.body is None else 422, self._page.form(trouble)

    async def _receive(self, request: Request) -> Text | None:
        if request.body is None:
            return Text.UNCLEAR
        try:
            pasted = read_pasted(parse_qs(request.body.decode(errors="replace")).get("text", [""])[0])
        except Problem:
            return Text.UNCLEAR
        if not (pasted.url or pasted.token):
            return Text.NO_TOKEN
        if not pasted.url and self._earlier[0] == request.sender:
            pasted = replace(self._earlier[1], token=pasted.token)
        pasted = replace(pasted, url=self._url_of_phone(pasted.url, request.sender))
        if not pasted.token and not await self._needs_no_token(str(pasted.url), request.sender):
            self._earlier = request.sender, pasted
            return Text.ADDRESS_ONLY
        self._inbox.put(self.view.id, Delivery(pasted, self._intent.serial, self._intent.near))
        token = pasted.token or ""
        ending = token[-4:] if len(token) >= _SHORTEST_TOKEN_WITH_ENDING else None
        self.show(stage="received", url=pasted.url and pasted.url.partition("?")[0], token_ending=ending)
        return None

    def _url_of_phone(self, pasted: str | None, sender: str) -> str | None:
        """From a phone, a loopback address or none at all means that phone."""
        near = self._intent.near
        if pasted and not Address.parse(pasted).is_loopback:
            return pasted
        if sender == self.host:  # through adb, or a browser on this computer
            return near or pasted
        return Address.parse(pasted or near or AUTOJS6.url)._replace(host=sender).url

    async def _needs_no_token(self, url: str, sender: str) -> bool:
        if sender == self.host or Address.parse(url).host != sender:
            return False
        seen = await sight(Lead(url, kind="generic"))
        return bool(seen and not seen.needs_token)
