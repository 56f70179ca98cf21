"""Whether one request may go to the phone: pause, look only, and ask before changes."""

from time import monotonic
from typing import TYPE_CHECKING

from phonedock_bridge.api.views import Access, Advice, Choice
from phonedock_bridge.limits import HOLD_SECONDS
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.message import Message

if TYPE_CHECKING:
    from phonedock_bridge.hub.attendant import Attendant

_STRICTNESS = list(Access)


class Blocked(Unsent):
    """The person's settings, or their answer, stopped the request."""


def access_of(settings: dict[str, Access], client_id: str | None) -> Access:
    """An app that the person did not add gets the strictest setting that any app has on the phone."""
    return settings.get(client_id or "") or max(settings.values(), key=_STRICTNESS.index, default=Access.FULL)


class Permit:
    def __init__(self, attendant: "Attendant", request: Message, tool: str) -> None:
        self._attendant = attendant
        self._request = request
        self._approved = False
        self._deadline = monotonic() + HOLD_SECONDS
        self.tool = tool

    @property
    def seconds_left(self) -> float:
        """Of the time that the request may be held for the person, over all questions and prompts."""
        return max(self._deadline - monotonic(), 0)

    async def obtain(self) -> None:
        if self._needs_approval():
            await self._ask()

    def check(self) -> None:
        """Runs just before each send, since the person may change a setting while a request waits."""
        if self._needs_approval():
            raise self._unanswered()

    def _needs_approval(self) -> bool:
        attendant = self._attendant
        phone = attendant.phone
        if phone and phone.forgotten:
            raise Blocked(
                "{phone} was removed from Phonedock.", "Add it there again.", phone=attendant.phone_name
            )
        if attendant.hub.store.stored.paused or (phone and phone.saved.paused):
            raise Blocked(
                "{phone} is paused, so nothing was sent to it.",
                "Resume it in Phonedock, or with: phonedock resume",
                code="paused",
                phone=attendant.phone_name,
            )
        access = access_of(phone.saved.access, attendant.app.client_id) if phone else Access.FULL
        if access is Access.FULL or attendant.reads_only(self._request):
            return False
        if access is Access.LOOK:
            raise Blocked(
                "{app} may only look at {phone}, and {tool} can change things, so it was not sent.",
                "The phone's owner can change this app's access in Phonedock.",
                code="look_only",
                **self._names(),
            )
        return not self._approved

    async def _ask(self) -> None:
        from phonedock_bridge.hub.masking import describe

        attendant = self._attendant
        answer = await attendant.hub.questions.ask(
            "call",
            Advice(
                "{app} wants to run {tool} on {phone}.", "Allow it only if you asked for this.", self._names()
            ),
            phone_id=attendant.phone.saved.id if attendant.phone else None,
            seconds=self.seconds_left,
            detail=describe(self._request.param("arguments")),
        )
        if answer is None:
            raise self._unanswered()
        if answer.choice is not Choice.ALLOW:
            raise Blocked(
                "The owner of {phone} did not allow {tool}, so it was not sent.",
                "Ask them before trying again.",
                code="denied",
                **self._names(),
            )
        self._approved = True

    def _unanswered(self) -> Blocked:
        return Blocked(
            "{tool} needs the owner's approval on {phone} and did not get it, so it was not sent.",
            "Open Phonedock (or run: phonedock answer), try again, and choose Allow.",
            code="unanswered",
            **self._names(),
        )

    def _names(self) -> dict[str, str]:
        return {"app": self._attendant.name, "phone": self._attendant.phone_name, "tool": self.tool}
