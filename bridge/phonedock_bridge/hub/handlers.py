"""What the hub does for each intent."""

import asyncio
import os
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Union

import msgspec

from phonedock_bridge.api import intents
from phonedock_bridge.api.views import Access, Found, HandoffView, PhoneView, Snapshot
from phonedock_bridge.hub import diagnosis, enrolment, naming
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.problem import Problem

if TYPE_CHECKING:
    from phonedock_bridge.discovery.scout import Scout

_LOOK_SECONDS = 1.0


async def _look(hub: Hub, intent: intents.Look) -> Snapshot:
    with suppress(Problem):  # the snapshot reports it
        if intent.probe and hub.phones:
            await asyncio.wait([phone.look() for phone in hub.phones.values()], timeout=_LOOK_SECONDS)
    return hub.snapshot()


async def _watch(hub: Hub, intent: intents.Watch) -> AsyncGenerator[Snapshot, None]:
    def snapshot() -> Snapshot:
        with suppress(Problem):
            for phone in hub.phones.values():
                phone.watch()
        return hub.snapshot()

    async with aclosing(hub.board.watch()) as changes:
        await anext(changes)
        yield snapshot()  # the window does not wait for discovery to load
        with _scout(hub).looking():
            async for _ in changes:
                yield snapshot()


def _scout(hub: Hub) -> "Scout":
    from phonedock_bridge.discovery.scout import Scout

    return hub.part(Scout)


def _search(hub: Hub, intent: intents.Search) -> AsyncGenerator[tuple[Found, ...], None]:
    return _scout(hub).search()


def _hand_off(hub: Hub, intent: intents.Handoff) -> AsyncGenerator[HandoffView, None]:
    from phonedock_bridge.handoff.offer import hand_off

    return hand_off(hub, intent)


async def _ignore(hub: Hub, intent: intents.Ignore) -> None:
    hub.store.change(ignored=tuple(dict.fromkeys((*hub.store.stored.ignored, intent.key))))
    for phone in hub.phones.values():
        if phone.answers is False:
            phone.look()  # it may have been asking about that device
    hub.board.changed()


async def _rename(hub: Hub, intent: intents.Rename) -> PhoneView:
    phone = hub.phone(intent.phone)
    phone.change(name=naming.checked_name(hub, intent.name, phone))
    return phone.view()


async def _forget(hub: Hub, intent: intents.Forget) -> None:
    await hub.forget(hub.phone(intent.phone))


async def _pause(hub: Hub, intent: intents.Pause) -> None:
    """Resuming all resumes each; resuming one out of "all" leaves the others paused."""
    chosen = hub.phone(intent.phone) if intent.phone else None
    all_paused = hub.store.stored.paused
    if chosen and (intent.paused or not all_paused):
        chosen.change(paused=intent.paused)
        return
    if not intent.paused:
        for phone in hub.phones.values():
            if phone.saved.paused != (stays_paused := chosen is not None and phone is not chosen):
                phone.change(paused=stays_paused)
    hub.store.change(paused=intent.paused)
    hub.board.changed()


async def _set_access(hub: Hub, intent: intents.SetAccess) -> None:
    phone = hub.phone(intent.phone)
    access = intent.access or phone.saved.access.get(intent.client, Access.FULL)
    phone.change(access=phone.saved.access | {intent.client: access})


async def _answer(hub: Hub, intent: intents.Answer) -> None:
    hub.questions.answer(intent)


async def _allow_path(hub: Hub, intent: intents.AllowPath) -> None:
    path = await asyncio.to_thread(os.path.realpath, intent.path)
    others = [allowed for allowed in hub.store.stored.allowed_paths if allowed not in (path, intent.path)]
    hub.store.change(allowed_paths=(*others, path) if intent.allowed else tuple(others))
    hub.board.changed()


_SINGLE: dict[type, Callable[[Hub, Any], Awaitable[object]]] = {
    intents.Look: _look,
    intents.AddPhone: enrolment.add_phone,
    intents.ReplaceToken: enrolment.replace_token,
    intents.ConfirmMove: enrolment.confirm_move,
    intents.Ignore: _ignore,
    intents.Rename: _rename,
    intents.Forget: _forget,
    intents.Pause: _pause,
    intents.SetAccess: _set_access,
    intents.Answer: _answer,
    intents.AllowPath: _allow_path,
    intents.Diagnose: diagnosis.diagnose,
}
_STREAMS: dict[type, Callable[[Hub, Any], AsyncGenerator[object, None]]] = {
    intents.Watch: _watch,
    intents.Search: _search,
    intents.Handoff: _hand_off,
}


@cache
def _decoder() -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(Union[(*_SINGLE, *_STREAMS, intents.Stop)])


def decode(text: bytes) -> object:
    try:
        return _decoder().decode(text)
    except (ValueError, RecursionError):
        raise Problem(
            "Phonedock's background service did not understand the request.",
            "Quit Phonedock and open it again.",
        ) from None


def is_stream(intent: object) -> bool:
    return type(intent) in _STREAMS


def results(hub: Hub, intent: object) -> AsyncGenerator[object, None]:
    async def single() -> AsyncGenerator[object, None]:
        yield await _SINGLE[type(intent)](hub, intent)

    return _STREAMS[type(intent)](hub, intent) if is_stream(intent) else single()
