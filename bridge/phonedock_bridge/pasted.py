"""Finds a phone's address and token in whatever the person pasted.

The shapes (JSON, TOML, shell commands, bare words) are matched by what they have in common rather than
parsed, so that half a snippet, or one that went through a chat app, reads as well as a whole one.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from phonedock_bridge.problem import Problem
from phonedock_bridge.wire.address import DEFAULT_URL, Address

AUTOJS6 = Address.parse(DEFAULT_URL)  # what is left out of an address is taken from this one
LONGEST_TEXT = 8192
LONGEST_TOKEN = 1280  # what Windows Credential Manager holds

_SHORTEST_BESIDE_ADDRESS = 16  # a shorter word there is a label, such as the phone's name
# What only sets off an address or a token: quotes, Markdown's bold and links, Chinese stops.
_MARKS = re.compile(r"""[“”„«»「」『』‘’`'。、]|(?<!\*)\*\*(?!\*)|\[(?=https?:)|\]\(""")
# A full stop, where it cannot be part of a token: after an address, or a token of AutoJs6's length.
_FULL_STOP = re.compile(r'(\.\d{1,3}(?::\d+)?|(?<![\w.+/-])[\w-]{43})\.(?![^\s"])', re.ASCII)
_URL = re.compile(r'\bhttps?://[^\s"<>\\]+', re.IGNORECASE)
_HOST = re.compile(
    r"(?:(?:\d{1,3}\.){3}\d{1,3}|\[[0-9a-f:]+\]|localhost|[\w.-]+\.local|[\w-]+\.[\w.-]+(?=:\d))"
    r"(?P<port>:\d+)?(?P<path>/\S*)?",
    re.IGNORECASE | re.ASCII,
)
_FORWARD = re.compile(r"\badb\b.{0,80}?\bforward\s+tcp:\d+\s+tcp:(\d+)")
_TOKEN_IN_QUERY = re.compile(r"(?<=[?&])(?:access_)?token=([^&#]*)&?")
_VALUE = r'(?:bearer\s+)?"?(<[^>]*>|[^\s"\\,;<]+)'
_LABELLED = re.compile(rf'(?:\bbearer\s+|(?:token|令牌)"?\s*[:=]\s*(?!null\b)){_VALUE}', re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[$%<{\[(].*|.*(?:\*\*\*|\.\.\.).*|x{3,}|bearer|null|none|undefined|redacted|change_?me|.*[:}>]"
    r"|(?:(?:autojs6|mcp|your|my|the|paste|insert|access|api|bearer|phone)[-_]?)*token(?:[-_]?(?:goes|here))*",
    re.IGNORECASE,
)
_AUTOJS6_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)


@dataclass(frozen=True)
class Pasted:
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    name: str | None = None
    fingerprint: str | None = None


def read_pasted(text: str) -> Pasted:
    """Whatever is not there is None. Raises `Problem` rather than choose between two phones."""
    if len(text) > LONGEST_TEXT:
        raise Problem("That text is too long.", "Paste only what the phone copied.")
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf").strip()
    if pairing := _read_pairing_json(visible):
        return pairing
    plain = unicodedata.normalize("NFKC", visible).replace("\\/", "/")
    plain = _FULL_STOP.sub(r"\1", _MARKS.sub('"', plain))
    rest = _URL.sub(" ", plain)
    words = [word for word in (word.strip('",;') for word in rest.split()) if word]
    places = [url.rstrip(".,;)") for url in _URL.findall(plain)] or list(filter(_HOST.fullmatch, words))
    addresses = [read_address(place) for place in places]
    urls = [address.url for address in addresses]
    urls = urls or [read_address(f"{AUTOJS6.host}:{port}").url for port in _FORWARD.findall(plain)]
    others = [word for word in words if word not in places]
    if places and len("".join(others)) < _SHORTEST_BESIDE_ADDRESS:
        others = []
    tokens = _LABELLED.findall(rest) or _unlabelled(others)
    tokens += [address.token for address in addresses]
    return Pasted(_only(urls), _only(map(_as_token, tokens)))


def read_address(text: str) -> Pasted:
    """A URL, or as much of one as people type. A token in its query is taken out, to be kept as one."""
    text = text.strip()
    if bare := _HOST.fullmatch(text):
        host = text.removesuffix(bare["path"] or "")
        text = f"http://{host}{'' if bare['port'] else f':{AUTOJS6.port}'}{bare['path'] or ''}"
    in_query = _TOKEN_IN_QUERY.search(text)
    text = _TOKEN_IN_QUERY.sub("", text).rstrip("?&")
    address = Address.parse(text)
    if text.count("/") == 2 and "?" not in text:
        address = address._replace(target=AUTOJS6.target)
    return Pasted(address.url, _as_token(unquote(in_query[1])) if in_query else None)


def read_fingerprint(text: str) -> str:
    """As upper-case pairs joined by colons, however it was written."""
    digits = re.sub(r"[\s:-]", "", text.rpartition("=")[2]).upper().removeprefix("SHA256")
    if not re.fullmatch(r"[0-9A-F]{64}", digits):
        raise Problem(
            "That is not a certificate's SHA-256 fingerprint.", "Copy all 64 digits and letters of it."
        )
    return bytes.fromhex(digits).hex(":").upper()


def _read_pairing_json(text: str) -> Pasted | None:
    """droid-mcp's QR code."""
    try:
        payload = json.loads(text[text.index("{") : text.rindex("}") + 1])
    except (ValueError, RecursionError):
        return None
    if "v" not in payload or not isinstance(payload.get("url"), str):
        return None
    if payload["v"] != 1:
        raise Problem(
            "That pairing code is of a newer kind than Phonedock knows.",
            "Update Phonedock, or paste the phone's address and token instead.",
        )
    given = {key: value for key, value in payload.items() if isinstance(value, str) and value}
    address = read_address(payload["url"])
    fingerprint = read_fingerprint(given["tls_fingerprint"]) if "tls_fingerprint" in given else None
    return Pasted(address.url, _as_token(given.get("token")) or address.token, given.get("name"), fingerprint)


def _unlabelled(words: list[str]) -> list[str | None]:
    """A word alone is a token. Among others, only one of AutoJs6's shape is, also when a line wrapped it."""
    if len(words) == 1:
        return [words[0]] if '"' not in words[0] else []
    shaped = filter(_AUTOJS6_TOKEN.fullmatch, words)
    wrapped = "".join(words)
    return [*shaped] or ([wrapped] if len(words) <= 3 and _AUTOJS6_TOKEN.fullmatch(wrapped) else [])


def _as_token(word: str | None) -> str | None:
    if not word or not re.fullmatch(r"[!-~]+", word) or _PLACEHOLDER.fullmatch(word):
        return None
    if len(word) > LONGEST_TOKEN:
        raise Problem("That is too long for a token.", "Paste only what the phone copied.")
    return word


def _only(found: Iterable[str | None]) -> str | None:
    first, *others = dict.fromkeys(filter(None, found)) or [None]
    if others:
        raise Problem("That text has more than one address or token.", "Paste only the part for this phone.")
    return first
