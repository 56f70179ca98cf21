"""A saved phone while the hub runs: the gateway to it, and what each request shows of its state."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import structs

from phonedock_bridge.api.views import Advice, PairingPrompt, PhoneState, PhoneView
from phonedock_bridge.hub.remembered import Memory
from phonedock_bridge.hub.routes import ABSENT, Routes
from phonedock_bridge.hub.store import SavedPhone
from phonedock_bridge.hub.wording import for_person, token_missing, token_rejected
from phonedock_bridge.kinds.kind import Kind
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Shared, Tasks, log
from phonedock_bridge.wire.endpoint import Check, Probe, authorization, no_check
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.http import Body, Headers, Response

if TYPE_CHECKING:
    from phonedock_bridge.hub.attendant import Attendant
    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.whereabouts import Whereabouts

T = TypeVar("T")

_WATCH_SECONDS = 15.0
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 5.0
_ROUTE_FIELDS = ("usb", "network", "fingerprint", "kind")


class Phone:
    def __init__(self, hub: "Hub", saved: SavedPhone, kind: Kind) -> None:
        self.hub = hub
        self.saved = saved
        self.kind = kind
        self.memory = Memory(hub.folder, saved.id)
        self.routes = Routes(saved, kind.proof)
        self.attendants: list[Attendant] = []
        self.prompts: dict[str, PairingPrompt] = {}  # by the name that the phone sees
        self.forgotten = False
        self.answers: bool | None = None  # None until the first attempt
        self._route_trouble: Problem | None = None
        self._token_trouble: Problem | None = None
        self._tasks = Tasks()
        self._looking = Shared(self._tasks, self._look)
        self._watching = Shared(self._tasks, self._watch)

    @property
    def url(self) -> str:
        return self.routes.url

    @cached_property
    def whereabouts(self) -> "Whereabouts":
        from phonedock_bridge.hub.whereabouts import Whereabouts

        return Whereabouts(self, self._tasks)

    async def send(
        self,
        method: bytes,
        headers: Headers = (),
        body: Body = b"",
        *,
        target: str | None = None,
        check: Check = no_check,
    ) -> Response:
        headers = [*authorization(await self._token()), *headers]
        # Not a goodbye or a notification stream, for which some phones want the token elsewhere.
        is_request = method == b"POST" or target is not None
        response = await self._reach(
            lambda routes: routes.send(method, headers, body, target=target, check=check),
            check,
            urgent=is_request,
        )
        if response.status == 401 and is_request:
            self._note_token((token_rejected if self.saved.has_token else token_missing)(self.saved.name))
        elif response.status < 300:
            self._note_token(None)
            self._record_identity()
        return response

    async def probe(self) -> Probe:
        return await self._reach(Routes.probe, urgent=True)

    async def _reach(
        self, attempt: Callable[[Routes], Awaitable[T]], check: Check = no_check, *, urgent: bool
    ) -> T:
        """If nothing could be sent, looks for the phone and tries once more where it has gone."""
        routes = self.routes
        try:
            try:
                outcome = await attempt(routes)
            except Unsent as trouble:
                check()  # a request that it stops is not worth a search
                if self.hub.is_demo or self.forgotten:
                    raise
                if routes is self.routes:
                    await self.whereabouts.recover(trouble, urgent=urgent)
                outcome = await attempt(self.routes)
        except Unsent as trouble:
            check()  # its refusal says nothing of the phone
            self._note_route(trouble)
            raise
        if not self.answers:
            self._note_route(None)
        return outcome

    def check_saved(self) -> None:
        if self.forgotten:
            raise Unsent("{phone} was removed from Phonedock.", "Add it there again.", phone=self.saved.name)

    async def _token(self) -> str | None:
        self.check_saved()
        if not self.saved.has_token:
            return None
        try:
            if token := await self.hub.vault.get(self.saved.id):
                return token
            raise token_missing(self.saved.name)
        except Unsent as problem:
            self._note_token(problem)
            raise

    def _record_identity(self) -> None:
        """A phone saved while it was off shows its serial or hardware address when it first accepts us."""
        usb, network = self.routes.met
        if (usb, network) != (self.saved.usb, self.saved.network):
            with suppress(Problem):
                self.change(usb=usb, network=network)

    def change(self, **fields: Any) -> None:
        self.check_saved()
        before, changed = self.saved, structs.replace(self.saved, **fields)
        self.hub.store.put(changed)
        self.saved = changed
        if any(getattr(before, name) != getattr(changed, name) for name in _ROUTE_FIELDS):
            self.routes.close()
            self.routes = Routes(changed, self.kind.proof)
        self.hub.board.changed()

    def checked(self) -> None:
        """Its route and token have just been seen to work."""
        self._note_token(None)
        self._note_route(None)
        self._tell_attendants()

    def _note_route(self, trouble: Problem | None) -> None:
        answered, self.answers = self.answers, trouble is None
        before, self._route_trouble = self._route_trouble, trouble
        if answered == self.answers and str(before) == str(trouble):
            return
        log.info("Phone %s: %s", self.saved.id, trouble or "answers")
        self.hub.board.changed()
        if trouble is None:
            if "whereabouts" in vars(self):
                self.whereabouts.settled()
            if answered is False:
                self._tell_attendants()
        elif self.attendants:
            self.watch()
            if trouble.code not in ABSENT:
                self._call_for_attention(trouble)
            elif answered:
                self.hub.board.announce_rarely("gone", self.saved.id, self._advice(trouble))

    def _note_token(self, trouble: Problem | None) -> None:
        if trouble or self._token_trouble:
            self._token_trouble = trouble
            self.hub.board.changed()
            if trouble:
                self._call_for_attention(trouble)

    def _call_for_attention(self, trouble: Problem) -> None:
        self.hub.board.announce_rarely("attention", self.saved.id, self._advice(trouble))
        self.hub.board.summon()

    def _advice(self, trouble: Problem) -> Advice:
        return Advice.of(for_person(trouble, self.saved.name))

    def _tell_attendants(self) -> None:
        for attendant in self.attendants:
            attendant.phone_returned()

    def attach(self, attendant: "Attendant") -> None:
        self.attendants.append(attendant)
        self.hub.board.changed()
        if self.answers is False:
            self.watch()

    def detach(self, attendant: "Attendant") -> None:
        self.attendants.remove(attendant)
        self.hub.board.changed()

    def look(self) -> asyncio.Task[None]:
        """One tokenless probe, which disturbs nothing."""
        return self._looking.start()

    async def _look(self) -> None:
        if not self.attendants:
            self.routes.prefer_usb()
        route = self.routes.current
        with suppress(Problem):
            await self._reach(Routes.probe, urgent=False)
        if route != self.routes.current:
            self.hub.board.changed()

    def watch(self) -> None:
        """Keeps looking while the person is watching, or while an app waits for the phone to return."""
        self._watching.start()

    async def _watch(self) -> None:
        pause = _FIRST_RETRY_SECONDS
        while (awaited := self.attendants and not self.answers) or self.hub.board.watched.is_set():
            await self._looking.result()
            pause = min(pause * 1.5, _LONGEST_RETRY_SECONDS) if awaited else _FIRST_RETRY_SECONDS
            await asyncio.sleep(pause if awaited else _WATCH_SECONDS)

    def view(self) -> PhoneView:
        saved, trouble = self.saved, self._route_trouble or self._token_trouble
        return PhoneView(
            id=saved.id,
            name=saved.name,
            kind=saved.kind,
            state=self._state(trouble),
            route=self.routes.current if self.answers else None,
            url=saved.network.url.partition("?")[0] if saved.network else None,
            serial=saved.usb.serial if saved.usb else None,
            has_token=saved.has_token,
            paused=saved.paused,
            tool_count=len(self.memory.remembered.reads_only),
            apps=tuple(dict.fromkeys(attendant.name for attendant in self.attendants)),
            access=saved.access,
            prompts=tuple(prompt for prompt in self.prompts.values() if prompt.expires_at > time.time()),
            advice=self._advice(trouble) if trouble else None,
        )

    def _state(self, trouble: Problem | None) -> PhoneState:
        if self.saved.paused or self.hub.store.stored.paused:
            return PhoneState.PAUSED
        if trouble:
            return PhoneState.OFFLINE if trouble.code in ABSENT else PhoneState.ATTENTION
        if self.answers is None:
            return PhoneState.CHECKING
        return PhoneState.IN_USE if self.attendants else PhoneState.READY

    def close(self) -> None:
        self._tasks.cancel()
        self.routes.close()
