"""What an HTTP error from a phone means."""

import re
from typing import NamedTuple

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.message import METHOD_NOT_FOUND, Message, from_phone

_ABOUT_SESSIONS = re.compile("session|initiali[sz]|会话|初始化", re.IGNORECASE)
_NOT_ABOUT_SESSIONS = (401, 403, 413, 421, 429)
_NOT_FOUND_CODES = (METHOD_NOT_FOUND, -32602, -32002)  # a method, a tool or a resource
_SHORTEST_WAIT_SECONDS = 0.05


class Refusal(NamedTuple):
    """A response with a status of 300 or more."""

    status: int
    body: bytes
    location: bytes
    retry_after: bytes

    @property
    def own_error(self) -> Message | None:
        return next((reply for reply in from_phone(self.body) if isinstance(reply.error_code, int)), None)

    @property
    def retry_seconds(self) -> float:
        """How long a 429 asks us to wait."""
        milliseconds = jsontext.value(self.body, "error", "data", "retryAfterMs")
        if isinstance(milliseconds, int) and 0 <= milliseconds < 10**9:
            return max(milliseconds / 1000, _SHORTEST_WAIT_SECONDS)
        if re.fullmatch(rb"\d{1,9}(\.\d+)?", self.retry_after):
            return max(float(self.retry_after), _SHORTEST_WAIT_SECONDS)
        return 1.0


Outcome = Message | Refusal


def shows_loss(outcome: Outcome | None) -> bool:
    """Whether the phone says, in the protocol's own way, that the session is gone."""
    if not isinstance(outcome, Refusal) or outcome.status not in (404, 410):
        return False
    own = outcome.own_error
    return not own or own.error_code not in _NOT_FOUND_CODES


def hints_at_loss(outcome: Outcome) -> bool:
    """Servers report a lost session with any status and in any words, but a tool may use them too."""
    if isinstance(outcome, Message) and outcome.error is None:
        return False
    status, words = _gist(outcome)
    return (400 <= status < 500 and status not in _NOT_ABOUT_SESSIONS) or bool(_ABOUT_SESSIONS.search(words))


def alike(one: Outcome, other: Outcome) -> bool:
    """Whether one gate refused both. Only a 4xx proves by itself that a request was not run."""
    status = _gist(one)[0]
    return _gist(other)[0] == status if 400 <= status < 500 else _gist(other) == _gist(one)


def _gist(outcome: Outcome) -> tuple[int, str]:
    if isinstance(outcome, Message):
        return 200, str(jsontext.value(outcome.error, "message"))
    own = outcome.own_error
    return outcome.status, _gist(own)[1] if own else outcome.body.decode(errors="replace")


def session_refused(url: str) -> Unsent:
    return Unsent(
        "{url} keeps refusing the session.",
        "Restart the MCP server on the phone, and check the path in its address.",
        code="session_lost",
        url=url,
    )


def reply_in(outcome: Outcome, request: Message, url: str) -> Message:
    """The phone's own JSON-RPC reply, under the request's id. Any other refusal is raised."""
    if isinstance(outcome, Message):
        return outcome
    status, own = outcome.status, outcome.own_error
    if status == 401:
        raise Unsent(
            "401 Unauthorized from {url}.",
            "Copy the token from the phone again and set it as AUTOJS6_MCP_TOKEN.",
            code="token_rejected",
            url=url,
        )
    if status == 421 or (status == 403 and re.search(rb"\bhost\b", outcome.body, re.IGNORECASE)):
        raise Unsent(
            "421 Misdirected Request from {url}.",
            "Use an address that the phone shows, and allow local network connections there.",
            code="host_refused",
            url=url,
        )
    if own and (status < 500 or own.key == request.key):
        return own.with_id(request.id)
    raise _plain_refusal(outcome, url)


def _plain_refusal(refusal: Refusal, url: str) -> Unsent | Interrupted:
    """A body that is not JSON-RPC is never quoted: it could be anything."""
    status = refusal.status
    if status < 400:
        return Unsent(
            "{url} redirects to {target}.",
            "Use that address instead if it is your phone's.",
            code="redirected",
            url=url,
            target=refusal.location.decode("ascii", "replace").partition("?")[0][:200],
        )
    if status == 404:
        return Unsent(
            "404 Not Found from {url}.",
            "Check the path in the address, which is usually /mcp.",
            code="not_mcp",
            url=url,
        )
    if status == 413:
        return Unsent("413 Content Too Large from {url}.", "Send less at a time.", url=url)
    if status == 429:
        return Unsent("429 Too Many Requests from {url}.", "Wait a minute and try again.", url=url)
    if status < 500:
        return Unsent(
            "{url} refused the request with HTTP status {status}.",
            "Check the address and the MCP server's settings on the phone.",
            url=url,
            status=status,
        )
    return Interrupted(
        "{url} failed with HTTP status {status}.",
        "The request may have run, so check the phone before repeating it.",
        code="server_error",
        url=url,
        status=status,
    )
