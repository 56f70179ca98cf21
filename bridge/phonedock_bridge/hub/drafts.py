"""Makes one description of a phone from what the person chose, pasted or sent from the phone."""

import os
from dataclasses import replace

from phonedock_bridge.api.intents import AddPhone, ReplaceToken
from phonedock_bridge.handoff.inbox import Inbox
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.store import NetworkRoute, SavedPhone, UsbRoute
from phonedock_bridge.hub.wording import plain_name
from phonedock_bridge.pasted import AUTOJS6, Pasted, read_address, read_fingerprint, read_pasted
from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import Address


def given(hub: Hub, intent: AddPhone | ReplaceToken) -> Pasted:
    return hub.part(Inbox).get(intent.handoff).pasted if intent.handoff else read_pasted(intent.pasted)


def draft_of(hub: Hub, intent: AddPhone) -> tuple[SavedPhone, str | None]:
    """The phone, unchecked, and its token."""
    pasted, url, serial = given(hub, intent), intent.url, intent.serial
    if intent.handoff:
        # The phone that sent the token comes before the one that was chosen in the list.
        delivery = hub.part(Inbox).get(intent.handoff)
        url, serial = None if url == delivery.near else url, serial or delivery.serial
    by_usb = bool(serial or intent.single_device)
    if url:
        pasted = _at_chosen_address(pasted, url, exactly=intent.even_if_off)
    if not (pasted.url or by_usb):
        raise Problem(
            "Phonedock needs the phone's address.",
            "Give one such as http://192.168.1.23:9637/mcp, or plug the phone in and choose it.",
            code="address_missing",
        )
    address = Address.parse(pasted.url) if pasted.url else AUTOJS6
    on_phone = address if address.is_loopback else address._replace(host=AUTOJS6.host)
    fingerprint = read_fingerprint(intent.fingerprint) if intent.fingerprint else pasted.fingerprint
    if fingerprint and address.scheme != "https":
        raise Problem(
            "A fingerprint protects only an address that begins with https.",
            "Use the phone's https address, or leave the fingerprint out.",
        )
    draft = SavedPhone(
        id=os.urandom(6).hex(),
        name=plain_name(intent.name or pasted.name or ""),
        kind=intent.kind or "generic",
        usb=UsbRoute(on_phone.url, serial, intent.adb) if by_usb else None,
        network=None if by_usb and address.is_loopback else NetworkRoute(address.url),
        fingerprint=fingerprint,
        protocol=intent.protocol,
    )
    return draft, pasted.token


def _at_chosen_address(pasted: Pasted, url: str, *, exactly: bool) -> Pasted:
    """A pasted loopback address means the chosen phone. Any other address may be another phone's."""
    chosen = read_address(url)
    address = Address.parse(str(chosen.url))
    if exactly and Address.parse(url).target == "/":  # an old entry's address worked as it was
        address = address._replace(target="/")
    if pasted.url and pasted.token and not address.is_loopback:
        other = Address.parse(pasted.url)
        if not other.is_loopback and other.host != address.host:
            raise Problem(
                "That text is from the phone at {other}, not the one at {chosen}.",
                "Choose that phone, or paste the token alone if both are the same.",
                other=other.host,
                chosen=address.host,
            )
    return replace(pasted, url=address.url, token=pasted.token or chosen.token)
