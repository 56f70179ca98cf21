"""One client's config file: read as that client would read it, and edited in memory."""

import codecs
import os
import re
import stat
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from phonedock_installers.clients import Client
from phonedock_installers.dialects import parse
from phonedock_installers.dialects.base import Document, Keys, Malformed
from phonedock_installers.entries import Server, servers_in
from phonedock_installers.errors import ConfigError

# Claude Code keeps its history in its JSON file. The other parsers are far slower, and their files small.
SIZE_LIMITS_MB = {"toml": 4, "yaml": 0.25}
JSON_SIZE_LIMIT_MB = 100

_ABSENT = object()
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"|(#|//).*')
# What word processors, web pages, chat windows and Chinese keyboards put into a pasted snippet.
_LOOKALIKE = re.compile("[`\u00a0\u200b\ufeff\u2018\u2019\u201c\u201d\u3000\uff0c\uff1a]")


class Config:
    """Every edit is parsed again and compared, so `content` differs from the file only as was asked."""

    def __init__(self, client: Client, path: Path) -> None:
        self.client, self.path = client, path
        self.original = read_bytes(client, path)
        content = self.original or b""
        self._bom = content.startswith(codecs.BOM_UTF8)
        self._original_text = self._decode(content)
        self._document = self._parse(self._original_text)
        if not isinstance(self._document.data, dict) or not isinstance(self._container, dict | None):
            raise ConfigError(
                "{path} is not laid out as {app} expects: it needs a “{key}” section of named servers.",
                "Open the file and correct it, or move it away to start afresh.",
                code="unreadable",
                path=path,
                app=client.name,
                key=client.container,
            )
        self.original_servers = self.servers

    @property
    def servers(self) -> list[Server]:
        return servers_in(self.client, self._document.data)

    @property
    def has_container(self) -> bool:
        return self.client.container in self._document.data

    @property
    def repeats_container(self) -> bool:
        return self._document.repeats(self.client.container)

    @property
    def has_harmful_bom(self) -> bool:
        return self._bom and self.client.chokes_on_bom

    @property
    def edited(self) -> bool:
        return self._document.text != self._original_text

    @property
    def content(self) -> bytes:
        keeps_bom = self._bom and not self.client.chokes_on_bom
        try:
            return self._document.text.encode("utf-8-sig" if keeps_bom else "utf-8")
        except UnicodeEncodeError:
            raise self._unsafe() from None

    def put(self, keys: Keys, value: object) -> None:
        """Touches only the keys that differ, so that comments inside an existing entry stay too."""
        old = _value_at(self._document.data, keys)
        if isinstance(old, dict) and isinstance(value, dict):
            for key, item in value.items():
                self.put((*keys, key), item)
            for key in [key for key in old if key not in value]:
                self.delete((*keys, key))
        elif old != value:
            self._accept(self._document.put(keys, value), keys, value)

    def delete(self, keys: Keys) -> None:
        self._accept(self._document.delete(keys), keys, _ABSENT)

    def delete_empty_container(self) -> None:
        if self.has_container and not self._container:
            self.delete((self.client.container,))

    @property
    def _container(self) -> object:
        return self._document.data.get(self.client.container)

    def _accept(self, text: str, keys: Keys, value: object) -> None:
        try:
            edited = parse(self.client.dialect, text)
            safe = _differs_only_in(self._document.data, edited.data, keys, value)
        except (Malformed, RecursionError):
            safe = False
        if not safe:
            raise self._unsafe()
        self._document = edited

    def _unsafe(self) -> ConfigError:
        return ConfigError(
            "{path} is written in a way that Phonedock cannot change safely, so it was left as it is.",
            "Open the file and make the change yourself.",
            code="unwritable",
            path=self.path,
        )

    def _decode(self, content: bytes) -> str:
        try:
            if b"\0" not in content[:4]:  # UTF-16 without its mark is valid UTF-8
                return content.decode("utf-8-sig")
            line = 1
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
        raise ConfigError(
            "{path} is not saved as UTF-8 (see line {line}), which {app} needs.",
            "Open the file in a text editor and save it again with the encoding UTF-8.",
            code="unreadable",
            path=self.path,
            line=line,
            app=self.client.name,
        )

    def _parse(self, text: str) -> Document:
        try:
            return parse(self.client.dialect, text)
        except Malformed as error:
            raise _explained(error, text, self.path, self.client.name) from None
        except (RecursionError, ValueError):
            raise ConfigError(
                "{path} is nested too deeply, or holds a number or date that cannot be read.",
                "Open the file and correct it, or move it away to start afresh.",
                code="unreadable",
                path=self.path,
            ) from None


def read_bytes(client: Client, path: Path) -> bytes | None:
    """None if there is no such file yet."""
    limit = SIZE_LIMITS_MB.get(client.dialect, JSON_SIZE_LIMIT_MB)
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ConfigError(
                "{path} is not an ordinary file.", "Move it away, or choose another file.", path=path
            )
        if status.st_size > limit * 2**20:
            raise ConfigError(
                "{path} is larger than {limit} MB, the most that Phonedock edits.",
                "Open the file and make the change yourself.",
                code="unwritable",
                path=path,
                limit=limit,
            )
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(
            "{path} could not be read: {reason}.",
            "Check that you may open the file, then try again.",
            path=path,
            reason=error.strerror,
        ) from None


def _value_at(data: object, keys: Keys) -> object:
    for key in keys:
        data = data.get(key, _ABSENT) if isinstance(data, dict) else _ABSENT
    return data


def _differs_only_in(before: Any, after: Any, keys: Keys, value: object) -> bool:
    if not keys:
        return bool(after == value)
    # An empty mapping on the way may be spelled as null in YAML, and not at all in TOML.
    before, after = ({} if side is None or side is _ABSENT else side for side in (before, after))
    if not isinstance(before, Mapping) or not isinstance(after, Mapping):
        return False
    key = keys[0]
    return {**before, key: None} == {**after, key: None} and _differs_only_in(
        before.get(key, _ABSENT), after.get(key, _ABSENT), keys[1:], value
    )


def _explained(error: Malformed, text: str, path: Path, app: str) -> ConfigError:
    where = {"code": "unreadable", "path": str(path), "line": str(error.line), "app": app}
    line = "".join(text.split("\n", error.line)[error.line - 1 : error.line])
    if error.kind == "syntax" and (odd := _LOOKALIKE.search(_QUOTED.sub("", line[:10_000]))):
        return ConfigError(
            "{path} cannot be read: line {line} has a character that does not belong there ({character}).",
            "Open the file, and type that line again in plain characters.",
            character=unicodedata.name(odd[0]).lower(),
            **where,
        )
    match error.kind:
        case "comma":
            return ConfigError(
                "{path} cannot be read: a comma seems to be missing at or just before line {line}.",
                "Open the file, correct it and try again.",
                **where,
            )
        case "trailing-comma":
            return ConfigError(
                "{path} has a comma too many at or just before line {line}, which {app} cannot read.",
                "Open the file, remove that comma and try again.",
                **where,
            )
        case "comment":
            return ConfigError(
                "{path} has a comment on line {line} that {app} cannot read.",
                "Open the file, remove the comment and try again.",
                **where,
            )
        case "cut-off":
            return ConfigError(
                "{path} ends too early, on line {line}: a closing bracket is missing.",
                "Open the file, correct it and try again.",
                **where,
            )
    return ConfigError(
        "{path} cannot be read: line {line} has a mistake, such as a stray quote, tab or backslash.",
        "Open the file, correct it and try again.",
        **where,
    )
