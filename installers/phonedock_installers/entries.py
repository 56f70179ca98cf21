"""A server's entry in a config: reading any client's form, and writing each client's own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from phonedock_installers.clients import Client
from phonedock_installers.dialects import parse
from phonedock_installers.dialects.base import Keys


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
            command, args = command.get("path"), command.get("args")
        words = command if isinstance(command, list) else [command, *(args if isinstance(args, list) else ())]
        return [str(word) for word in words] if command else []

    def strings(self, *keys: str) -> dict[str, str]:
        """The text values of the entry's mappings with these keys, such as its variables or headers."""
        owners = (self.entry, _mapping(self.entry.get("command")))
        pairs = (pair for owner in owners for key in keys for pair in _mapping(owner.get(key)).items())
        return {str(name): value for name, value in pairs if isinstance(value, str)}


def servers_in(client: Client, data: Mapping[str, Any]) -> list[Server]:
    patterns = ((client.container,), *client.other_containers)
    found = (item for pattern in patterns for item in _matching(data, (*pattern, "*"), ()))
    return [Server(keys, _mapping(entry)) for keys, entry in found]


def entry_for(
    client: Client, name: str, words: Sequence[str], kept: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The entry that runs `words`, with whatever else the person had in it."""
    launch: dict[str, Any] = {
        "plain": {"command": words[0], "args": list(words[1:])},
        "command-list": {"command": list(words)},
        "named": {"cmd": words[0], "args": list(words[1:])},
    }[client.shape]
    named = {"name": name} if client.shape == "named" else {}
    ours = {**client.required, **launch}
    return {**named, **ours, **client.defaults, **(kept or {}), **ours}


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
