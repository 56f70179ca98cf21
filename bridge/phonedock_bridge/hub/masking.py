"""A call's arguments as the person is shown them before allowing it."""

import json
import re

from phonedock_bridge.hub.wording import is_invisible

MASK = "••••"

_MOST_CHARACTERS = 20_000
_MAIN_ARGUMENTS = ("command", "sql", "script", "source")
_SECRET_WORD = r"(?:passw(?:or)?d|passphrase|pwd|secret|token|(?:api|private|access)[_-]?key|pairing_code)"
_SECRET_NAME = re.compile(rf"{_SECRET_WORD}|^pin$", re.IGNORECASE)
# A mask must never hide code, so a secret ends at anything that a shell or SQL could act on.
_BARE = r"""[^\s'"`$;&|<>(){}\\]+"""
_LEADS = (
    rf"""{_SECRET_WORD}\w{{0,20}}['"]?(?: = |: |[=:])['"]?""",
    rf"""--{_SECRET_WORD}[ \t]['"]?""",
    r"""\b(?:identified (?:with \w+ )?by|password) ['"]""",
    r"""\b(?:bearer|authorization: basic) """,
    r"""\b(?:mysql|mariadb)\w*\b[^\n;&|]{0,200}? -p['"]?""",
    r"""\bsshpass -p ?['"]?""",
    r"""\bcurl\b[^\n;&|]{0,200}? (?:-u|--user) ['"]?[\w.@-]{1,64}:""",
)
_SECRETS = (
    re.compile(rf"({'|'.join(_LEADS)}){_BARE}", re.IGNORECASE),
    re.compile(r"""(://[\w.%-]{0,64}:)[^\s'"`$;&|<>(){}\\/@]+(?=@)"""),
    re.compile(r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s)(?:[A-Za-z0-9+/=]{20,}\s)+"),
)


def describe(arguments: object) -> str:
    """The command or SQL first and as it is, then the other arguments, one to a line."""
    named = (
        arguments if isinstance(arguments, dict) else {} if arguments is None else {"arguments": arguments}
    )
    lines = [value for name, value in named.items() if name in _MAIN_ARGUMENTS and isinstance(value, str)]
    for name, value in _masked_names(named).items():
        if not (name in _MAIN_ARGUMENTS and isinstance(value, str)):
            lines.append(
                f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            )
    text = "\n".join(lines)
    shown, left_out = text[:_MOST_CHARACTERS], len(text) - _MOST_CHARACTERS
    for secret in _SECRETS:
        shown = secret.sub(rf"\1{MASK}", shown)
    shown = "".join(ascii(c)[1:-1] if c not in "\n\t" and is_invisible(c) else c for c in shown)
    return shown if left_out <= 0 else f"[… +{left_out}]\n{shown}\n[… +{left_out}]"


def _masked_names(named: dict[str, object]) -> dict[str, object]:
    def masked(value: object) -> object:
        if isinstance(value, list):
            return [masked(item) for item in value]
        return _masked_names(value) if isinstance(value, dict) else value

    return {name: MASK if _SECRET_NAME.search(name) else masked(value) for name, value in named.items()}
