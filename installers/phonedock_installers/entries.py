"""A server's entry in a config: reading any client's form, and writing each client's own."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from phonedock_installers.clients import Client
from phonedock_installers.dialects import parse
from phonedock_installers.dialects.base import Keys

NAME_LENGTH = 24  # clients put it before each tool's name, and limit the two together
_RESERVED_NAMES = {"servers", "workspace", "computer-use", "developer", "memory"}  # by one client or another


@dataclass(frozen=True)
class Server:
    """An entry as found, whoever wrote it."""

    keys: Keys
    entry: dict[str, Any] = field(repr=False)

    @property
    def name(self) -> str:
        return self.keys[-1]

    @property
    def words(self) -> list[str]:
        """The command and its arguments; empty for a server that is reached by URL."""
        command, args = self.entry.get("command", self.entry.get("cmd")), self.entry.get("args")
        if isinstance(command, dict):  # as Zed used to write it
            args, command = command.get("args"), command.get("path")
        words = command if isinstance(command, list) else [command, *(args if isinstance(args, list) else ())]
        return [str(word) for word in words] if command else []

    def members(self, *keys: str) -> dict[str, Any]:
        """What is in the entry's mappings with these keys, such as its variables or headers."""
        owners = (self.entry, _mapping(self.entry.get("command")))
        pairs = (pair for owner in owners for key in keys for pair in _mapping(owner.get(key)).items())
        return {str(name): value for name, value in pairs}

    def strings(self, *keys: str) -> dict[str, str]:
        return {name: value for name, value in self.members(*keys).items() if isinstance(value, str)}


def servers_in(client: Client, data: Mapping[str, Any]) -> list[Server]:
    patterns = ((client.container,), *client.other_containers)
    found = (item for pattern in patterns for item in _matching(data, (*pattern, "*"), ()))
    return [Server(keys, _mapping(entry)) for keys, entry in found]


def entry_for(
    client: Client, name: str, words: Sequence[str], kept: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The entry that runs `words`, with whatever else the person had in it."""
    launches: dict[str, dict[str, Any]] = {
        "plain": {"command": words[0], "args": list(words[1:])},
        "command-list": {"command": list(words)},
        "named": {"cmd": words[0], "args": list(words[1:])},
    }
    named = {"name": name} if client.shape == "named" else {}
    ours = {**client.required, **launches[client.shape]}
    return {**named, **ours, **client.defaults, **(kept or {}), **ours}


def free_name(wishes: Iterable[str], servers: Iterable[Server]) -> str:
    """The first wish that can be spelled in `a-z0-9-`, numbered if it is taken. The last must be."""
    plain = (unicodedata.normalize("NFKD", wish).encode("ascii", "ignore").decode() for wish in wishes)
    slugs = ("-".join(re.findall(r"[a-z0-9]+", text.lower().replace("'", ""))) for text in plain)
    slug = next(slug for slug in slugs if re.search(r"[a-z]{2}", slug[:NAME_LENGTH]))
    # Clients fold case and punctuation when they build tool names from the server's.
    taken = _RESERVED_NAMES | {re.sub(r"[\W_]", "-", server.name.lower()) for server in servers}
    endings = chain([""], (f"-{number}" for number in count(2)))
    names = (slug[: NAME_LENGTH - len(ending)].rstrip("-") + ending for ending in endings)
    return next(name for name in names if name not in taken)


def snippet(client: Client, name: str, entry: Mapping[str, Any]) -> str:
    """A whole config file that holds just this entry."""
    return parse(client.dialect, "").put((client.container, name), entry)


def _matching(value: object, pattern: Keys, keys: Keys) -> Iterator[tuple[Keys, object]]:
    if not pattern:
        yield keys, value
        return
    mapping = _mapping(value)
    for key in mapping if pattern[0] == "*" else mapping.keys() & pattern[:1]:
        yield from _matching(mapping[key], pattern[1:], (*keys, str(key)))


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
