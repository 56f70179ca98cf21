"""Why a request failed, sorted by the one thing that decides what may follow: could it have run?"""

from phonedock_bridge.limits import MESSAGE_SIZE
from phonedock_bridge.problem import Problem


class Unsent(Problem):
    """The request provably did not run."""


class Interrupted(Problem):
    """The request may have run, so it is not sent again."""


def connection_reset(url: str) -> Interrupted:
    return Interrupted(
        "The connection to {url} was reset.",
        "The request may have run, so check the phone before repeating it.",
        code="reset",
        url=url,
    )


def stopped_answering(url: str) -> Interrupted:
    return Interrupted(
        "Cannot reach {url} (ETIMEDOUT).",
        "The request may have run, so wake the phone and check it before repeating it.",
        code="silent",
        url=url,
    )


def no_reply(url: str) -> Interrupted:
    return Interrupted(
        "{url} answered, but not with an MCP reply.",
        "The request may have run, so check the phone and its address before repeating it.",
        code="not_mcp",
        url=url,
    )


def reply_too_large() -> Interrupted:
    return Interrupted(
        "The phone's reply is larger than the limit of {limit}.",
        "The request may have run, so ask for a smaller result if you repeat it.",
        code="too_large",
        limit=MESSAGE_SIZE,
    )
