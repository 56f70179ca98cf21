"""Adding a phone and replacing its token. Nothing stored is replaced until the phone has accepted it."""

import asyncio
import os
from contextlib import closing, suppress
from itertools import count

from msgspec import structs

from phonedock_bridge import kinds
from phonedock_bridge.api.intents import AddPhone, ReplaceToken
from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.remembered import Remembered
from phonedock_bridge.hub.routes import Routes
from phonedock_bridge.hub.store import NetworkRoute, SavedPhone, UsbRoute
from phonedock_bridge.hub.wording import LONGEST_NAME, for_person, plain_name, token_missing
from phonedock_bridge.pasted import Pasted, read_pasted
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import DEFAULT_URL, Address
from phonedock_bridge.wire.faults import Unsent

_CHECK_SECONDS = 30.0


async def add_phone(hub: Hub, intent: AddPhone) -> PhoneView:
    pasted = read_pasted(intent.pasted)
    draft = _draft(intent, pasted)
    remembered = None
    try:
        draft = await _identify(draft, intent, pasted)
        draft, remembered = await _inspect(draft, pasted.token)
    except Problem as problem:
        if not intent.even_if_off or (problem.code == "token_missing" and not _on_same_route(hub, draft)):
            raise for_person(problem, draft.name or _where(draft)) from None
    async with hub.enrolling:
        if known := await _already_saved(hub, draft, intent, pasted.token if remembered else None):
            return await _update(known, draft, pasted.token, remembered)
        return await _save(hub, draft, intent, pasted.token, remembered)


async def replace_token(hub: Hub, intent: ReplaceToken) -> PhoneView:
    phone = hub.phone(intent.phone)
    if not (token := read_pasted(intent.pasted).token):
        raise Problem("There is no token in that text.", "Copy the token on the phone and paste it again.")
    try:
        checked, remembered = await _inspect(phone.saved, token)
    except Problem as problem:
        raise for_person(problem, phone.saved.name) from None
    return await _update(phone, checked, token, remembered)


def checked_name(hub: Hub, text: str, owner: Phone | None = None) -> str:
    if not (name := plain_name(text)) or len(text.strip()) > LONGEST_NAME:
        raise Problem("A phone's name has 1 to {most} characters.", "Choose another.", most=LONGEST_NAME)
    if hub.named(name) not in (None, owner):
        raise Problem(
            "Another phone is already called {name}.", "Choose another name.", code="name_taken", name=name
        )
    return name


def _draft(intent: AddPhone, pasted: Pasted) -> SavedPhone:
    url, by_usb = intent.url or pasted.url, bool(intent.serial or intent.single_device)
    if not (url or by_usb):
        raise Problem(
            "Phonedock needs the phone's address.",
            "Give one such as http://192.168.1.23:9637/mcp, or plug the phone in and choose it.",
            code="address_missing",
        )
    address = Address.parse(url or DEFAULT_URL)
    on_phone = address if address.is_loopback else address._replace(host="127.0.0.1")
    return SavedPhone(
        id=os.urandom(6).hex(),
        name=plain_name(intent.name or pasted.name or ""),
        kind=intent.kind or "generic",
        usb=UsbRoute(on_phone.url, intent.serial, intent.adb) if by_usb else None,
        network=None if by_usb and address.is_loopback else NetworkRoute(address.url),
        fingerprint=intent.fingerprint or pasted.fingerprint,
        protocol=intent.protocol,
    )


def _where(draft: SavedPhone) -> str:
    return Address.parse(draft.network.url).authority if draft.network else "USB"


async def _identify(draft: SavedPhone, intent: AddPhone, pasted: Pasted) -> SavedPhone:
    """Finds the phone's kind, before any token is sent."""
    with closing(Routes(draft)) as routes:
        probe = await routes.probe()
    kind = kinds.recognise(probe)
    if intent.kind and (proof := kinds.KINDS[intent.kind].proof) and not proof(probe):
        raise Problem(
            "The server at {where} does not answer as {kind}.",
            "Check the address, or let Phonedock detect the kind.",
            where=_where(draft),
            kind=kinds.KINDS[intent.kind].title,
        )
    if probe.status == 401 and not pasted.token:
        raise token_missing(draft.name or kind.title)
    usb, network = routes.met
    return structs.replace(draft, kind=intent.kind or kind.name, usb=usb, network=network)


async def _inspect(phone: SavedPhone, token: str | None) -> tuple[SavedPhone, Remembered]:
    kind = kinds.KINDS[phone.kind]
    with closing(Routes(phone, kind.proof, token)) as routes:
        try:
            async with asyncio.timeout(_CHECK_SECONDS):
                remembered = await kind.inspect(routes, phone)
        except TimeoutError:
            raise Unsent("The phone took too long to answer.", "Try again.", code="silent") from None
        except Problem as problem:
            raise (
                token_missing(phone.name or kind.title)
                if problem.code == "token_rejected" and not token
                else problem
            ) from None
    usb, network = routes.met
    return structs.replace(phone, usb=usb, network=network), remembered


def _on_same_route(hub: Hub, draft: SavedPhone) -> list[Phone]:
    return [phone for phone in hub.phones.values() if _share_a_route(phone.saved, draft)]


def _share_a_route(one: SavedPhone, other: SavedPhone) -> bool:
    if one.usb and other.usb and (one.usb.serial, one.usb.url) == (other.usb.serial, other.usb.url):
        return True
    if not (one.network and other.network):
        return False
    if one.network.hardware_address and other.network.hardware_address:
        same_server = Address.parse(one.network.url)[2:] == Address.parse(other.network.url)[2:]
        return same_server and one.network.hardware_address == other.network.hardware_address
    return one.network.url == other.network.url


async def _already_saved(hub: Hub, draft: SavedPhone, intent: AddPhone, accepted: str | None) -> Phone | None:
    """A name that the person chose and that no such phone has makes a second entry on purpose."""
    candidates = _on_same_route(hub, draft)
    if accepted and not candidates:
        # The same token by the other route is the same phone. Nothing is sent to find that out.
        for phone in list(hub.phones.values()):
            saved = phone.saved
            if saved.has_token and not ((saved.usb and draft.usb) or (saved.network and draft.network)):
                with suppress(Problem):
                    candidates += [phone] * (await hub.vault.get(saved.id) == accepted)
    if intent.name and not intent.even_if_off:
        return next((phone for phone in candidates if phone is hub.named(intent.name)), None)
    return next(iter(candidates), None)


async def _update(
    phone: Phone, met: SavedPhone, token: str | None, remembered: Remembered | None
) -> PhoneView:
    """`remembered` is None when the phone could not be checked: then only a gap is filled."""
    if token and (remembered or not phone.saved.has_token):
        await phone.hub.vault.set(phone.saved.id, token)
        phone.change(has_token=True)
    if remembered:
        saved = phone.saved
        phone.change(
            usb=met.usb or saved.usb,
            network=met.network or saved.network,
            fingerprint=met.fingerprint or saved.fingerprint,
            protocol=met.protocol or saved.protocol,
        )
        if remembered.tools:
            phone.memory.keep(remembered)
        phone.checked()
    return phone.view()


async def _save(
    hub: Hub, draft: SavedPhone, intent: AddPhone, token: str | None, remembered: Remembered | None
) -> PhoneView:
    if intent.name is not None and not intent.even_if_off:
        name = checked_name(hub, intent.name)
    else:
        base = (draft.name or kinds.KINDS[draft.kind].title)[: LONGEST_NAME - 5]
        names = (base if number == 1 else f"{base} {number}" for number in count(1))
        name = next(name for name in names if not hub.named(name))
    if token:
        await hub.vault.set(draft.id, token)
    try:
        phone = hub.add(structs.replace(draft, name=name, has_token=bool(token)))
    except Problem:
        if token:
            await hub.vault.delete(draft.id)
        raise
    if remembered:
        phone.memory.keep(remembered)
        phone.checked()
    return phone.view()
