"""What an HTTP error from a phone means."""

import re

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.http import Response
from phonedock_bridge.wire.message import METHOD_NOT_FOUND, Message, from_phone

_LOSS = (
    r"not (?:been |yet )?initiali[sz]ed|uninitiali[sz]ed"
    r"|(?:invalid|unknown|expired|no valid|no such|no active|missing|stale)[\w -]{0,20}session(?:.?id)?"
    r"|session[^.]{0,60}?(?:not.found|expired|invalid|unknown|terminated|required|not exist|no longer)"
)
_MENTIONS_LOSS = re.compile(_LOSS, re.IGNORECASE)
_SAYS_ONLY_LOSS = re.compile(rf"(?:bad request: )?(?:server )?(?:{_LOSS})\.?", re.IGNORECASE)
_TRANSPORT_ERRORS = (-32000, -32001, -32600)


class SessionLost(Unsent):
    """The phone refused the request for its session, before running it."""


def _session_lost(url: str) -> SessionLost:
    return SessionLost(
        "{url} keeps refusing the session.",
        "Restart the MCP server on the phone, and check the path in its address.",
        code="session_lost",
        url=url,
    )


def check_session(reply: Message, url: str) -> None:
    """Some servers report a lost session with status 200. A tool's own error must not pass for that."""
    if reply.error_code in _TRANSPORT_ERRORS and _SAYS_ONLY_LOSS.fullmatch(
        str(jsontext.value(reply.error, "message"))
    ):
        raise _session_lost(url)


def retry_seconds(response: Response, body: bytes) -> float:
    """How long a 429 asks us to wait."""
    milliseconds = jsontext.value(body, "error", "data", "retryAfterMs")
    if isinstance(milliseconds, int) and 0 <= milliseconds < 10**9:
        return max(milliseconds / 1000, 0.05)
    stated = response.header(b"retry-after")
    return max(float(stated), 0.05) if re.fullmatch(rb"\d{1,9}(\.\d+)?", stated) else 1.0


def explain(response: Response, body: bytes, request: Message, url: str, *, in_session: bool) -> Message:
    """The phone's own JSON-RPC error, under the request's id. Anything else is raised.

    A body is never quoted, since a server may echo the token in it.
    """
    status, text = response.status, body.decode(errors="replace")
    own = next((message for message in from_phone(body) if message.error is not None), None)
    if own and not isinstance(own.error_code, int):
        own = None
    if status == 401:
        raise Unsent(
            "401 Unauthorized from {url}.",
            "Copy the token from the phone again and set it as AUTOJS6_MCP_TOKEN.",
            code="token_rejected",
            url=url,
        )
    if status == 421 or (status == 403 and re.search(r"\bhost\b", text, re.IGNORECASE)):
        raise Unsent(
            "421 Misdirected Request from {url}.",
            "Use an address that the phone shows, and allow local network connections there.",
            code="host_refused",
            url=url,
        )
    if in_session and status < 500:
        gone = status in (404, 410) and not (own and own.error_code == METHOD_NOT_FOUND)
        if gone or _MENTIONS_LOSS.search(text):
            raise _session_lost(url)
    if own and (status < 500 or own.key == request.key):
        return own.with_id(request.id)
    if status < 400:
        raise Unsent(
            "{url} redirects to {target}.",
            "Use that address instead if it is your phone's.",
            code="redirected",
            url=url,
            target=response.header(b"location").decode("ascii", "replace").partition("?")[0][:200],
        )
    if status == 404:
        raise Unsent(
            "404 Not Found from {url}.",
            "Check the path in the address, which is usually /mcp.",
            code="not_mcp",
            url=url,
        )
    if status == 413:
        raise Unsent("413 Content Too Large from {url}.", "Send less at a time.", url=url)
    if status == 429:
        raise Unsent("429 Too Many Requests from {url}.", "Wait a minute and try again.", url=url)
    if status < 500:
        raise Unsent(
            "{url} refused the request with HTTP status {status}.",
            "Check the address and the MCP server's settings on the phone.",
            url=url,
            status=status,
        )
    raise Interrupted(
        "{url} failed with HTTP status {status}.",
        "The request may have run, so check the phone before repeating it.",
        url=url,
        status=status,
    )
