"""Whether a tool call worked. How the app words a failure is not known, so doubt counts as failure."""

import re

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.message import Message

_SUCCESS = re.compile(r"\s*(?:(?:re)?connected|success|ok\b)", re.IGNORECASE)
_FAILURE = re.compile(
    r"\b(?:error|\w*exception|fail(?:ed|ure)|unable|cannot|can't|couldn't|not|no (?:such|active|\w+ with)"
    r"|nothing|invalid|incorrect|wrong|unknown|expired|denied|refused|required|locked|timed out|timeout)\b",
    re.IGNORECASE,
)
_MENTIONS_PAIRING = re.compile(rb"start_session|pairing", re.IGNORECASE)
_LONGEST_REFUSAL_BYTES = 2048


def is_error(reply: Message) -> bool:
    return reply.error is not None or bool(reply.result("isError"))


def succeeded(reply: Message) -> bool:
    if is_error(reply):
        return False
    match reply.result("content"):
        case [{"text": str(text)}, *_]:
            return not _reports_failure(text)
    return True


def _reports_failure(text: str) -> bool:
    report = jsontext.value(text.encode(errors="replace"))
    if isinstance(report, dict):
        denies = any(report.get(flag) is False for flag in ("ok", "success", "connected"))
        return denies or bool(report.get("error")) or report.get("status") in ("error", "failed")
    first_line = text.strip()[:200].partition("\n")[0]
    return report is None and not _SUCCESS.match(first_line) and bool(_FAILURE.search(first_line))


def may_want_pairing(reply: Message) -> bool:
    is_short = len(reply.raw) < _LONGEST_REFUSAL_BYTES
    return is_short and bool(_MENTIONS_PAIRING.search(reply.raw)) and not succeeded(reply)
