"""Finds a phone's address and token in whatever the person pasted."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Pasted:
    url: str | None = None
    token: str | None = field(default=None, repr=False)
    name: str | None = None
    fingerprint: str | None = None


def read_pasted(text: str) -> Pasted:
    url = re.search(r"""https?://[^\s'"]+""", text)
    token = re.search(r"""Bearer ([!-~]+?)(?:['"\s]|$)""", text) or re.fullmatch(r"\s*([!-~]+)\s*", text)
    return Pasted(url[0] if url else None, token[1] if token and "://" not in token[1] else None)
