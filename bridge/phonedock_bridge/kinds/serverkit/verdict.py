"""Whether a tool call worked. How the app words a failure is not known, nor whether it flags one."""

import re

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.message import Message

_SUCCESS = re.compile(r"\s*(?:(?:re)?connected|success|ok\b)", re.IGNORECASE)
_FAILURE = re.compile(
    r"\b(?:error|\w*exception|fail(?:ed|ure)|unable|cannot|\w+n't|not|still|no (?:such|active|\w+ with)"
    r"|nothing|invalid|incorrect|wrong|unknown|expired|denied|refused|required|locked|timed out|timeout)\b",
    re.IGNORECASE,
)
_AFFIRMATION = re.compile(
    r"\b(?:(?:re)?connected|success\w*|ok|switched|selected|using|active|ready|established|logged in"
    r"|started|paired|unlocked)\b",
    re.IGNORECASE,
)
_MENTIONS_PAIRING = re.compile(rb"start_session|pairing", re.IGNORECASE)
_TOOL_NAME = re.compile(r"\b[a-z]+(?:_[a-z]+)+\b")
_LONGEST_REFUSAL_BYTES = 2048


def is_error(reply: Message) -> bool:
    return reply.error is not None or bool(reply.result("isError"))


def succeeded(reply: Message, *, wary: bool = False) -> bool:
    """`wary` is for a phone that does not flag its failures: there, a success must say that it is one."""
    text = _text(reply)
    return not (is_error(reply) or _reports_failure(text) or (wary and not _AFFIRMATION.search(text[:200])))


def gist(reply: Message) -> str:
    """A short reply's words, less any tool's name, for telling whether the phone says the same again."""
    return _TOOL_NAME.sub("", _text(reply)) if len(reply.raw) < _LONGEST_REFUSAL_BYTES else ""


def _text(reply: Message) -> str:
    match reply.result("content"):
        case [{"text": str(text)}, *_]:
            return text
    return ""


def _reports_failure(text: str) -> bool:
    report = jsontext.value(text.encode(errors="replace"))
    if isinstance(report, dict):
        denies = any(report.get(flag) is False for flag in ("ok", "success", "connected"))
        return denies or bool(report.get("error")) or report.get("status") in ("error", "failed")
    first_line = text.strip()[:200].partition("\n")[0]
    return report is None and not _SUCCESS.match(first_line) and bool(_FAILURE.search(first_line))


def may_want_pairing(reply: Message) -> bool:
    is_short = len(reply.raw) < _LONGEST_REFUSAL_BYTES
    return is_short and (
        is_error(reply) or bool(_MENTIONS_PAIRING.search(reply.raw) and not succeeded(reply))
    )
