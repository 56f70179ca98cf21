"""Puts text from outside, and the link's troubles, into words for a person."""

import unicodedata

from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.faults import Interrupted, Unsent

LONGEST_NAME = 80

_INVISIBLE = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_MARKS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def is_invisible(character: str) -> bool:
    """Control characters, and those that reorder the text around them."""
    category, direction = unicodedata.category(character), unicodedata.bidirectional(character)
    return category in _INVISIBLE or direction in _DIRECTION_MARKS


def plain_name(text: object) -> str:
    """One short line."""
    name = str(text)[: 4 * LONGEST_NAME]
    if not name.isprintable():
        name = "".join(" " if is_invisible(character) else character for character in name)
    return " ".join(name.split())[:LONGEST_NAME]


def for_person(problem: Problem, phone: str) -> Problem:
    """Names the phone in place of a URL and an error number. Other problems are plain already."""
    code = problem.code
    if isinstance(problem, Interrupted):
        if code in ("reset", "silent"):
            return Interrupted(
                "{phone} stopped answering in the middle of the request.",
                "It may have run, so check the phone before repeating it.",
                code=code,
                phone=phone,
            )
    elif code == "refused":
        return Unsent(
            "{phone} is there, but its MCP server is switched off.",
            "Open the app on the phone and switch the server on.",
            code=code,
            phone=phone,
        )
    elif code in ("unreachable", "silent", "reset") and "Local Network" not in problem.remedy:
        return Unsent(
            "{phone} is not answering.",
            "Wake the phone, and check that it is plugged in or on the same Wi-Fi as this computer.",
            code=code,
            phone=phone,
        )
    elif code == "token_rejected":
        return token_rejected(phone)
    elif code == "host_refused":
        return Unsent(
            "{phone} does not accept connections at this address.",
            "Allow local network connections on the phone, and use an address that it shows.",
            code=code,
            phone=phone,
        )
    return problem


def token_rejected(phone: str) -> Unsent:
    return Unsent(
        "{phone} does not accept the token.",
        "Copy the token on the phone again, and replace it in Phonedock.",
        code="token_rejected",
        phone=phone,
    )


def token_missing(phone: str) -> Unsent:
    return Unsent(
        "{phone} needs a token, and Phonedock has none for it.",
        "Copy the token on the phone and give it to Phonedock.",
        code="token_missing",
        phone=phone,
    )
