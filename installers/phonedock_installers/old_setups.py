"""Recognises entries that Phonedock can take over, and the phone tokens in them."""

import ipaddress
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from phonedock_installers.clients import Client
from phonedock_installers.entries import Server

AUTOJS6_PORT = 9637
TOKEN_VARIABLE = "AUTOJS6_MCP_TOKEN"
ADB_VARIABLE = "AUTOJS6_MCP_ADB"
BLANKED = "(token removed)"

_URL_KEYS = ("url", "serverUrl", "httpUrl", "uri")
_ENV_KEYS = ("env", "envs", "environment")
_HEADER_KEYS = ("headers", "http_headers")
_ROUTE_KEYS = frozenset(
    (*_URL_KEYS, *_ENV_KEYS, *_HEADER_KEYS, "command", "cmd", "args", "type", "transportType", "source")
) | {"bearer_token", "bearer_token_env_var", "env_http_headers", "oauth"}

# The words that may come before the program itself, as in `cmd /c npx -y PROGRAM`.
_LAUNCHER = re.compile(
    r"(?i)(.*[\\/])?(npx|npm|node|nodejs|pnpm|pnpx|yarn|bun|bunx|deno|tsx|volta|fnm|mise|asdf|env|wsl"
    r"|cmd|powershell|pwsh|(ba|z|da|fi)?sh|exec|dlx|run|x|set|export|call|(npx|npm)-cli)(\.\w+)?|/\w|-.*|&&?"
)
_OPTIONS_WITH_VALUE = {"-p", "--package", "--registry", "--prefix", "--cache", "--using", "--node", "-d"}
_PROGRAM = re.compile(
    r"(?i)^(?!@)(?:.*[\\/:])?(autojs6-mcp-bridge|serverkit-mcp|mcp-remote)"
    r"(?:-main|-master|-[\d.]+)?(?:[@#][^\\/]*|\.\w+)?(?:$|[\\/].*\.[cm]?[jt]s$|[\\/]$)"
)
_SHELL_WORD = re.compile(r"""&&?|;|(?:"[^"]*"|'[^']*'|[^\s&;"'])+""")
_REFERENCE = re.compile(r"\$\{(?:env:)?(\w+)\}|\{env:(\w+)\}|%(\w+)%|\$(?:env:)?(\w+)")
_TOKEN = r"[\w.~+/=-]"
_TOKEN_OPTION = re.compile(r"--token[= ](\S+)")
_WRITTEN_TOKENS = (
    re.compile(rf"""({TOKEN_VARIABLE}\\?["']?[ \t]*[:=][ \t]*\\?["']?){_TOKEN}+"""),
    *(re.compile(rf"({scheme} +){_TOKEN}{{16,}}") for scheme in ("Bearer", "bearer", "BEARER")),
)


@dataclass(frozen=True)
class OldSetup:
    server: Server
    program: Literal["autojs6-mcp-bridge", "serverkit-mcp", "http"]
    arguments: tuple[str, ...] = field(default=(), repr=False)  # in the terms of autojs6-mcp-bridge
    token: str | None = field(default=None, repr=False)
    adb: str | None = None
    certain: bool = True  # False if only the look of its address and token speaks for AutoJs6


def old_setup(server: Server, environment: Mapping[str, str]) -> OldSetup | None:
    """`environment` fills in the variables that an entry refers to, as its client would."""
    variables = server.strings(*_ENV_KEYS)
    program = ""
    arguments: list[str] = []
    for command in _commands(server.words):
        assigned, program, arguments = _launched(command)
        variables |= assigned
        if program:
            break

    def resolved(text: str) -> str:
        known = {**environment, **{name: value for name, value in variables.items() if value != text}}
        return _REFERENCE.sub(lambda found: known.get(found[found.lastindex or 0], found[0]), text)

    if program == "serverkit-mcp":
        return OldSetup(server, "serverkit-mcp")
    if program == "autojs6-mcp-bridge":
        option = _TOKEN_OPTION.search(" ".join(arguments))
        token = _token(resolved(variables.get(TOKEN_VARIABLE) or (option[1] if option else "")))
        adb = resolved(variables.get(ADB_VARIABLE, "")) or None
        return OldSetup(server, "autojs6-mcp-bridge", tuple(map(resolved, arguments)), token, adb)

    if program == "mcp-remote":
        urls = [word for word in arguments if "://" in word]
        headers = {name: value for name, _, value in (word.partition(":") for word in arguments)}
    else:
        urls = [url for key in _URL_KEYS if isinstance(url := server.entry.get(key), str)]
        headers = server.strings(*_HEADER_KEYS)
    written = next((value for name, value in headers.items() if name.lower() == "authorization"), "")
    if variable := server.entry.get("bearer_token_env_var"):
        written = f"${{{variable}}}"
    written = written or str(server.entry.get("bearer_token", ""))
    return _http_setup(server, urls[0], written, _token(resolved(written))) if urls else None


def own_keys(client: Client, setup: OldSetup) -> dict[str, Any]:
    """What the person put in an old entry besides the way to the phone, such as approved tools."""
    server = setup.server
    kept = {key: value for key, value in server.entry.items() if key not in _ROUTE_KEYS}
    variables = {
        name: value
        for name, value in server.strings(*_ENV_KEYS).items()
        if name not in (TOKEN_VARIABLE, ADB_VARIABLE) and not (setup.token and setup.token in value)
    }
    if isinstance(forwarded := kept.get("env_vars"), list):
        wanted = client.defaults.get("env_vars")
        extra = [name for name in wanted if name not in forwarded] if isinstance(wanted, list) else []
        kept["env_vars"] = [name for name in forwarded if name != TOKEN_VARIABLE] + extra
    return {**kept, client.env_key: variables} if variables else kept


def without_tokens(text: str, servers: Iterable[Server]) -> str:
    """Blanks the tokens of `servers`, and whatever else is written like a phone's, in comments too."""
    for pattern in _WRITTEN_TOKENS:
        text = pattern.sub(rf"\1{BLANKED}", text)
    for setup in filter(None, (old_setup(server, {}) for server in servers)):
        for token in (setup.token, *_TOKEN_OPTION.findall(" ".join(setup.arguments))):
            if token and len(token) >= 8:  # anything shorter is no secret, and may be an ordinary word
                text = text.replace(token, BLANKED)
    return text


def _commands(words: list[str]) -> Iterator[list[str]]:
    """The command line itself, then the commands in any of its words that a shell would split."""
    yield words
    if not words or not (_LAUNCHER.fullmatch(words[0]) or " " in words[0]):
        return
    for index, word in enumerate(words):
        if " " in word and (index == 0 or _LAUNCHER.fullmatch(words[index - 1])):
            command: list[str] = []
            line = re.sub(r"(\$env:\w+) *= *", r"\1=", " ".join(words[index:]))
            for part in _SHELL_WORD.findall(line):
                if part in ("&", "&&", ";"):
                    yield command
                    command = []
                else:
                    command.append(re.sub(r""""([^"]*)"|'([^']*)'""", r"\1\2", part))
            yield command


def _launched(words: list[str]) -> tuple[dict[str, str], str, list[str]]:
    """The variables that a command sets, the known program that it runs, and that program's arguments."""
    variables = {}
    for index, word in enumerate(words):
        if assignment := re.fullmatch(r"(?:\$env:)?(\w+)=(.*)", word):
            variables[assignment[1]] = assignment[2]
        elif _LAUNCHER.fullmatch(word) or (index and words[index - 1] in _OPTIONS_WITH_VALUE):
            continue
        elif names := _PROGRAM.search(word):
            return variables, names[1].lower(), [word for word in words[index + 1 :] if word != "--"]
        else:
            break
    return variables, "", []


def _http_setup(server: Server, url: str, written: str, token: str | None) -> OldSetup | None:
    try:
        parts = urlsplit(url)
        port, host = parts.port, parts.hostname or ""
    except ValueError:
        return None
    if parts.scheme != "http" or parts.path.rstrip("/") != "/mcp":
        return None
    certain = port == AUTOJS6_PORT or (_is_nearby(host) and "autojs" in (server.name + written).lower())
    if certain or (_is_nearby(host) and token and re.fullmatch(r"[\w-]{43}", token)):
        return OldSetup(server, "http", ("--url", url), token, certain=certain)
    return None


def _is_nearby(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".local", ".lan"))


def _token(written: str) -> str | None:
    found = re.fullmatch(rf"(?i)\s*(?:bearer\s+)?({_TOKEN}+)\s*", written, re.ASCII)
    return found[1] if found else None
