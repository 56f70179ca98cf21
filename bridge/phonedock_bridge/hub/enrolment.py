"""Adds a phone, or gives it a new token or address. Nothing stored is replaced until the phone has agreed."""

from contextlib import closing, suppress

from msgspec import structs

from phonedock_bridge import kinds
from phonedock_bridge.api.intents import AddPhone, ConfirmMove, ReplaceToken
from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.handoff.inbox import Inbox
from phonedock_bridge.hub import drafts, naming, vetting
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.phone import Phone
from phonedock_bridge.hub.remembered import Remembered
from phonedock_bridge.hub.routes import UNMET, Routes
from phonedock_bridge.hub.store import SavedPhone
from phonedock_bridge.hub.wording import for_person, token_missing
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import Address


async def add_phone(hub: Hub, intent: AddPhone) -> PhoneView:
    draft, token = drafts.draft_of(hub, intent)
    remembered = None
    try:
        draft, wants_token = await vetting.identify(draft, intent.kind)
        token = None if draft.kind == "serverkit" else token  # it has none, whatever was on the clipboard
        if wants_token and not token:
            raise token_missing(draft.name or kinds.KINDS[draft.kind].title)
        draft, remembered = await vetting.inspect(draft, token)
    except Problem as problem:
        if problem.code == "token_missing":
            known = await _already_saved(hub, draft, intent, None)
            goes_on = bool(known and (known.saved.has_token or intent.even_if_off))
        else:
            goes_on = intent.even_if_off
        if not goes_on:
            raise vetting.refusal(problem, draft) from None
    async with hub.enrolling:
        if phone := await _already_saved(hub, draft, intent, token if remembered else None):
            await _update(phone, draft, token, remembered)
        else:
            phone = await _save(hub, draft, intent, token, remembered)
    hub.part(Inbox).discard(intent.handoff)
    return phone.view()


async def replace_token(hub: Hub, intent: ReplaceToken) -> PhoneView:
    phone, pasted = hub.phone(intent.phone), drafts.given(hub, intent)
    if not pasted.token:
        raise Problem("There is no token in that text.", "Copy the token on the phone and paste it again.")
    if not phone.answers:
        with suppress(Problem):
            await phone.probe()  # follows it, if it has moved too
    draft = structs.replace(phone.saved, fingerprint=pasted.fingerprint or phone.saved.fingerprint)
    if vouched_for := phone.whereabouts.vouched_for:
        draft = structs.replace(draft, network=vouched_for.route)
    await _check_and_update(phone, draft, pasted.token)
    hub.part(Inbox).discard(intent.handoff)
    return phone.view()


async def confirm_move(hub: Hub, intent: ConfirmMove) -> PhoneView:
    phone = hub.phone(intent.phone)
    whereabouts = phone.whereabouts
    if not (offer := whereabouts.offer):
        try:
            await phone.probe()
        except Problem as problem:
            raise for_person(problem, phone.saved.name) from None
        return phone.view()
    if intent.key not in (None, offer.key):
        raise whereabouts.question(offer)
    token = await hub.vault.get(phone.saved.id) if phone.saved.has_token else None
    left = phone.routes
    try:
        await _check_and_update(phone, structs.replace(phone.saved, network=offer.route), token)
    except Problem as problem:
        if problem.code not in ("token_rejected", "token_missing"):
            raise
        whereabouts.vouched_for = offer
        raise Problem(
            "That device does not accept the token of {phone}, so the old address stays.",
            "If it is your phone, copy its token again and replace it in Phonedock.",
            code="token_rejected",
            phone=phone.saved.name,
        ) from None
    left.cut_network()
    return phone.view()


async def _check_and_update(phone: Phone, draft: SavedPhone, token: str | None) -> None:
    try:
        checked, remembered = await vetting.inspect(draft, token)
    except Problem as problem:
        raise vetting.refusal(problem, draft) from None
    async with phone.hub.enrolling:
        await _update(phone, checked, token, remembered)


async def _already_saved(hub: Hub, draft: SavedPhone, intent: AddPhone, accepted: str | None) -> Phone | None:
    """A name that the person chose and that no such phone has makes a second entry on purpose."""
    phones = list(hub.phones.values())
    if intent.name and not intent.even_if_off:
        phones = [phone for phone in phones if phone is hub.named(intent.name)]
    if known := next((phone for phone in phones if _share_a_route(phone.saved, draft)), None):
        return known
    for phone in phones if accepted else ():
        with suppress(Problem):
            # Tokens are compared here, and none is sent to find out.
            same_token = phone.saved.has_token and await hub.vault.get(phone.saved.id) == accepted
            if same_token and not await _is_elsewhere(phone, draft):
                return phone
    return None


def _share_a_route(one: SavedPhone, other: SavedPhone) -> bool:
    if (
        one.usb
        and other.usb
        and (one.usb.serial, _server(one.usb.url)) == (other.usb.serial, _server(other.usb.url))
    ):
        return True
    if not (one.network and other.network):
        return False
    hardware = (one.network.hardware_address, other.network.hardware_address)
    if None in hardware or UNMET in hardware:
        return _server(one.network.url) == _server(other.network.url)
    same_server = _server(one.network.url)[2:] == _server(other.network.url)[2:]
    return hardware[0] == hardware[1] and (same_server or one.kind == other.kind != "generic")


def _server(url: str) -> Address:
    """Equal for the spellings that people use for one server."""
    address = Address.parse(url)
    host = "127.0.0.1" if address.host == "localhost" else address.host
    return address._replace(host=host, target=address.target.rstrip("/"))


async def _is_elsewhere(phone: Phone, draft: SavedPhone) -> bool:
    """Importing settings copies a token to a second phone, so the same token alone is not the same phone."""
    saved = phone.saved
    if saved.usb and draft.usb and saved.usb.serial:
        return saved.usb.serial != draft.usb.serial
    if saved.network and draft.network:
        with closing(Routes(structs.replace(saved, usb=None), phone.kind.proof)) as routes, suppress(Problem):
            await routes.probe()
            return True
    return False


async def _update(phone: Phone, met: SavedPhone, token: str | None, remembered: Remembered | None) -> None:
    """`remembered` is None when the phone could not be checked: then only a gap is filled."""
    phone.check_saved()
    if token and (remembered or not phone.saved.has_token):
        await phone.hub.vault.set(phone.saved.id, token)
        phone.change(has_token=True)
    if remembered:
        saved = phone.saved
        is_unmet = met.network and met.network.hardware_address == UNMET
        phone.kind = kinds.KINDS[met.kind]  # a phone that was saved while off had none to show
        phone.change(
            kind=met.kind,
            usb=met.usb or saved.usb,
            network=(saved.network or met.network) if is_unmet else (met.network or saved.network),
            fingerprint=met.fingerprint,
            protocol=met.protocol or saved.protocol,
        )
        if remembered.tools:
            phone.memory.keep(remembered)
        phone.checked()


async def _save(
    hub: Hub, draft: SavedPhone, intent: AddPhone, token: str | None, remembered: Remembered | None
) -> Phone:
    if intent.name is not None and not intent.even_if_off:
        name = naming.checked_name(hub, intent.name)
    else:
        name = naming.free_name(hub, draft.name or _found_name(hub, draft) or kinds.KINDS[draft.kind].title)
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
    return phone


def _found_name(hub: Hub, draft: SavedPhone) -> str | None:
    """What the list of found phones calls it."""
    places = {draft.usb and draft.usb.serial, draft.network and draft.network.url} - {None}
    return next((found.name for found in hub.found() if (found.serial or found.url) in places), None)
