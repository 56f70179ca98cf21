"""What the tray and the CLI ask of the hub. `phone` is a saved phone's id or name."""

from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from phonedock_bridge.api.views import (
    Access,
    Choice,
    Finding,
    Found,
    HandoffView,
    KindName,
    PhoneView,
    Snapshot,
)

Result = TypeVar("Result")


class Intent(Struct, Generic[Result], frozen=True, tag=True):
    """Has one result, or, for `Watch`, `Search` and `Handoff`, a stream that lasts until it is closed."""

    secret_fields: ClassVar[tuple[str, ...]] = ("pasted", "text")

    def __repr__(self) -> str:
        shown = (name for name in self.__struct_fields__ if name not in self.secret_fields)
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


class Look(Intent[Snapshot], frozen=True):
    """One snapshot. With `probe`, each phone gets a short time to show whether it is there."""

    probe: bool = False


class Watch(Intent[Snapshot], frozen=True):
    """A snapshot now and after each change, ten a second at most. The watcher answers questions."""


class Search(Intent[tuple[Found, ...]], frozen=True):
    """The whole list after each change. The local network is probed only while this is open."""


class Handoff(Intent[HandoffView], frozen=True):
    """Serves the "Send from phone" page, and opens it on the phone `serial` if one is given."""

    serial: str | None = None
    near: str | None = None  # a phone's URL, to choose among the computer's addresses
    wording: dict[str, str] = {}  # translations of the page's English texts
    language: str = "en"


class AddPhone(Intent[PhoneView], frozen=True, kw_only=True):
    """Checks a phone and saves it. A phone that is already saved is updated, not saved twice.

    A self-signed phone is refused with code "untrusted_certificate" and the value "fingerprint";
    send that back once the person has confirmed it. A missing token has the code "token_missing".
    """

    name: str | None = None
    url: str | None = None  # a loopback URL with `serial` or `single_device` means the phone's loopback
    serial: str | None = None
    single_device: bool = False
    kind: KindName | None = None
    pasted: str = ""  # the token, or anything the phone copies
    handoff: str | None = None  # in place of `pasted`: what that page received
    fingerprint: str | None = None
    adb: str | None = None
    protocol: str | None = None
    even_if_off: bool = False  # for take-overs; a stored token is still never replaced unchecked


class ReplaceToken(Intent[PhoneView], frozen=True):
    phone: str
    pasted: str = ""
    handoff: str | None = None


class Rename(Intent[PhoneView], frozen=True):
    phone: str
    name: str


class Forget(Intent[None], frozen=True):
    """Removes the phone and its token. The front end removes its entries."""

    phone: str


class ConfirmMove(Intent[PhoneView], frozen=True):
    """The person says that the device described in the phone's "moved" advice is theirs.

    `key` is that advice's value "key", which `Ignore` takes for "not mine". If the device has not been
    described yet, or is another by now, the refusal is the new advice, with the code "moved".
    """

    phone: str
    key: str | None = None


class Pause(Intent[None], frozen=True):
    """Pauses or resumes one phone, or all of them."""

    paused: bool
    phone: str | None = None


class SetAccess(Intent[None], frozen=True):
    """With no `access`, notes that the person added this app, and keeps any earlier setting."""

    phone: str
    client: str
    access: Access | None = None


class Answer(Intent[None], frozen=True):
    question: int
    choice: Choice
    text: str = ""


class Ignore(Intent[None], frozen=True):
    """No more notifications about this `Found`."""

    key: str


class AllowPath(Intent[None], frozen=True):
    """Lets ServerKit transfers use a file or folder for good, or takes that back."""

    path: str
    allowed: bool = True


class Diagnose(Intent[tuple[Finding, ...]], frozen=True):
    """The checks that only the hub can run: keyring, adb, and each phone's route and token."""

    phone: str | None = None


class Stop(Intent[None], frozen=True):
    """The hub finishes open calls, within a bound, and leaves."""
