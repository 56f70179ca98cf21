"""What the hub shows. Views are immutable and hold no secret; times are seconds since the epoch."""

from enum import StrEnum
from typing import Literal, Self

from msgspec import Struct

from phonedock_bridge.problem import Problem

KindName = Literal["autojs6", "serverkit", "generic"]
RouteName = Literal["usb", "network"]


class Advice(Struct, frozen=True):
    """A `Problem`, or any other message for the person, as data. Templates stay apart from values."""

    cause: str
    remedy: str = ""
    values: dict[str, str] = {}
    code: str = ""

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem.cause, problem.remedy, problem.values, problem.code)

    def as_problem(self) -> Problem:
        return Problem(self.cause, self.remedy, code=self.code, **self.values)

    def __str__(self) -> str:
        return str(self.as_problem())


class Access(StrEnum):
    """What an app may do on a phone, from the loosest to the strictest."""

    FULL = "full"
    ASK = "ask"
    LOOK = "look"


class PhoneState(StrEnum):
    CHECKING = "checking"
    READY = "ready"
    IN_USE = "in-use"
    OFFLINE = "offline"
    ATTENTION = "attention"
    PAUSED = "paused"


class PairingPrompt(Struct, frozen=True):
    """A prompt that is open on the phone's screen."""

    app: str
    expires_at: float


class PhoneView(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    kind: KindName
    state: PhoneState
    route: RouteName | None = None  # the one that answers now
    url: str | None = None
    serial: str | None = None
    has_token: bool = False
    paused: bool = False  # by itself, whatever `Snapshot.paused` says
    tool_count: int = 0
    apps: tuple[str, ...] = ()  # display names of the apps connected now
    access: dict[str, Access] = {}  # by client id, for the apps that the person added
    prompts: tuple[PairingPrompt, ...] = ()
    # Codes with a fix of their own: token_rejected, token_missing, keyring_locked, keyring_missing, moved.
    advice: Advice | None = None


class Outcome(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    BLOCKED = "blocked"
    CANCELLED = "cancelled"


class Call(Struct, frozen=True):
    """One line of activity. Arguments and results are left out on purpose."""

    number: int
    app: str
    phone: str
    tool: str
    started_at: float
    seconds: float = 0.0
    outcome: Outcome = Outcome.RUNNING


class Choice(StrEnum):
    ALLOW = "allow"
    ALWAYS_FILE = "always-file"
    ALWAYS_FOLDER = "always-folder"
    DENY = "deny"


QuestionKind = Literal["call", "join", "reset", "path", "code"]


class Question(Struct, frozen=True, kw_only=True):
    """Something that waits for the person. Kind "code" is answered with `Choice.ALLOW` and a text."""

    id: int
    kind: QuestionKind
    phone_id: str | None
    text: Advice
    detail: str = ""  # the command, SQL or path: plain text, secrets masked
    choices: tuple[Choice, ...] = (Choice.ALLOW, Choice.DENY)
    expires_at: float


NoticeKind = Literal["pairing", "paired", "pairing-refused", "attention", "gone", "found"]


class Notice(Struct, frozen=True, kw_only=True):
    """Worth one notification. The hub has already held back repeats; ids rise, also across hubs."""

    id: int
    kind: NoticeKind
    subject: str  # a phone's id, or the key of a `Found`
    text: Advice
    at: float


class Found(Struct, frozen=True, kw_only=True):
    """A phone that discovery sees now. Its name comes from the network: untrusted plain text."""

    key: str
    name: str
    kind: KindName
    route: RouteName
    url: str | None = None  # with a serial alone, the address on the phone's own loopback
    serial: str | None = None
    needs_token: bool = True
    saved_id: str | None = None
    ignored: bool = False
    advice: Advice | None = None  # why it cannot be added yet


class HandoffView(Struct, frozen=True, kw_only=True):
    """The "Send from phone" page, from the computer's side."""

    id: str
    stage: Literal["waiting", "opened", "received", "expired"]
    link: str
    expires_at: float
    sender: str | None = None  # address or serial
    url: str | None = None  # the phone's address, once received
    token_ending: str | None = None  # the last four characters, which the phone shows too


class Snapshot(Struct, frozen=True, kw_only=True):
    phones: tuple[PhoneView, ...] = ()
    paused: bool = False
    found: tuple[Found, ...] = ()
    questions: tuple[Question, ...] = ()
    notices: tuple[Notice, ...] = ()  # those of the last minute, oldest first
    activity: tuple[Call, ...] = ()  # bounded, oldest first
    allowed_paths: tuple[str, ...] = ()
    advice: Advice | None = None  # trouble with no one phone, such as a damaged state file


class Finding(Struct, frozen=True):
    """The result of one check: `advice` is None when it passed."""

    check: Literal["hub", "keyring", "adb", "route", "token", "entry", "launch"]
    subject: str = ""
    advice: Advice | None = None
    phone_id: str | None = None
    client: str | None = None
