"""Recognises entries that Phonedock can take over, and the phone tokens in them."""

import ipaddress
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Any, Literal
from urllib.parse import urlsplit

from phonedock_installers.clients import Client
from phonedock_installers.entries import Server
from phonedock_installers.launches import Launch, program_at, read_launch

AUTOJS6_PORT = 9637
TOKEN_VARIABLE = "AUTOJS6_MCP_TOKEN"
ADB_VARIABLE = "AUTOJS6_MCP_ADB"
BLANKED = "(token removed)"

_URL_KEYS = ("url", "serverUrl", "httpUrl", "uri")
_ENV_KEYS = ("env", "envs", "environment")
_HEADER_KEYS = ("headers", "http_headers")
_ROUTE_KEYS = {
    *(*_URL_KEYS, *_ENV_KEYS, *_HEADER_KEYS, "command", "cmd", "args", "type", "source"),
    *("transport", "transportType", "bearer_token", "bearer_token_env_var", "env_http_headers", "oauth"),
}

REFERENCE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}|\{env:(\w+)\}|%(\w+)%|\$(?:env:)?(\w+)")
_TOKEN = r"[\w.~+/=-]"
_TOKEN_OPTION = re.compile(r"--token[= ](\S+)")
_WRITTEN_TOKENS = (
    re.compile(rf"""({TOKEN_VARIABLE}\\?["']?[ \t]*[:=][ \t]*\\?["']?){_TOKEN}+"""),
    *(re.compile(rf"({lead}token=){_TOKEN}{{16,}}") for lead in (r"\?", "&")),
    *(re.compile(rf"({scheme} +){_TOKEN}{{16,}}") for scheme in ("Bearer", "bearer", "BEARER")),
    *(
        re.compile(rf"""({name}(?:[\s"',=#]|\\"|//|- ){{1,80}}){_TOKEN}{{28,}}""")
        for name in ("--token", TOKEN_VARIABLE)
    ),
)
_ADB = r"(?i)(?P<adb>(?:.*[\\/])?adb(?:\.exe)?)(?: -d| -s (?P<serial>\S+))?"
_ADB_FORWARD = re.compile(_ADB + r"(?: wait-for-device)? forward tcp:(?P<here>\d+) tcp:(?P<there>\d+)")
_ADB_WARM_UP = re.compile(_ADB + " (?:start-server|wait-for-device|devices)")
_LOOPBACK_URL = re.compile(r"(http://(?:127\.0\.0\.1|localhost)):(\d+)(/\S*)?")


@dataclass(frozen=True)
class OldSetup:
    server: Server
    program: Literal["autojs6-mcp-bridge", "serverkit-mcp", "http"]
    arguments: tuple[str, ...] = field(default=(), repr=False)  # in the terms of autojs6-mcp-bridge
    token: str | None = field(default=None, repr=False)
    adb: str | None = None
    certain: bool = True  # False if only the look of its address and token speaks for AutoJs6
    also_runs: str = ""  # a program that the entry needs besides, and that ours would not run


def old_setup(server: Server, environment: Mapping[str, str]) -> OldSetup | None:
    """`environment` fills in the variables that an entry refers to, as its client would."""
    folder = str(server.entry.get("cwd", ""))
    launch = read_launch(server.words, folder)
    variables = server.strings(*_ENV_KEYS) | launch.variables

    def resolved(text: str) -> str:
        def value(found: re.Match[str]) -> str:
            name = found[1] or found[found.lastindex or 0]
            own = variables.get(name, text)
            return own if own != text else environment.get(name) or found[2] or found[0]

        return REFERENCE.sub(value, text)

    arguments = tuple(map(resolved, launch.arguments))
    if launch.program == "serverkit-mcp":
        # Its transfers start at the working folder.
        moves = launch.folder != folder and not program_at(launch.folder)
        return _with_other_commands(OldSetup(server, "serverkit-mcp", also_runs="cd" * moves), launch)
    if launch.program == "autojs6-mcp-bridge":
        option = _TOKEN_OPTION.search(" ".join(launch.arguments))
        token = _token(resolved(variables.get(TOKEN_VARIABLE) or (option[1] if option else "")))
        adb = resolved(variables.get(ADB_VARIABLE, "")) or None
        return _with_other_commands(OldSetup(server, "autojs6-mcp-bridge", arguments, token, adb), launch)

    if launch.program == "mcp-remote":
        urls = [word for word in arguments if "://" in word]
        headers = {name: value for name, _, value in (word.partition(":") for word in launch.arguments)}
    else:
        urls = [resolved(url) for key in _URL_KEYS if isinstance(url := server.entry.get(key), str)]
        headers = server.strings(*_HEADER_KEYS)
        headers |= {name: f"${{{value}}}" for name, value in server.strings("env_http_headers").items()}
    written = next((value for name, value in headers.items() if name.lower() == "authorization"), "")
    if variable := server.entry.get("bearer_token_env_var"):
        written = f"${{{variable}}}"
    written = written or str(server.entry.get("bearer_token", ""))
    setup = _http_setup(server, urls[0], written, _token(resolved(written))) if urls else None
    return setup and _with_other_commands(setup, launch)


def own_keys(client: Client, setup: OldSetup) -> dict[str, Any]:
    """What the person put in an old entry besides the way to the phone, such as approved tools."""
    server = setup.server
    kept = {key: value for key, value in server.entry.items() if key not in _ROUTE_KEYS}
    if program_at(str(kept.get("cwd"))):  # the old program's folder may now be deleted
        del kept["cwd"]
    for key in ("env_vars", "env_keys"):  # the names of variables that the app is to pass on
        if isinstance(names := kept.get(key), list):
            wanted = client.defaults.get(key)
            extra = [name for name in wanted if name not in names] if isinstance(wanted, list) else []
            kept[key] = [name for name in names if name != TOKEN_VARIABLE] + extra
    variables = {
        name: value
        for name, value in server.members(*_ENV_KEYS).items()
        if name not in (TOKEN_VARIABLE, ADB_VARIABLE) and not (setup.token and setup.token in str(value))
    }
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


def _with_other_commands(setup: OldSetup, launch: Launch) -> OldSetup:
    """An `adb forward` that the entry's address relies on becomes a USB route."""
    given = (word.removeprefix("--url=") for word in setup.arguments if "://" in word)
    url = _LOOPBACK_URL.fullmatch(next(given, f"http://127.0.0.1:{AUTOJS6_PORT}/mcp"))
    for command in launch.other_commands:
        line = " ".join(command)
        forward = _ADB_FORWARD.fullmatch(line)
        if forward and url and forward["here"] == url[2] and setup.program != "serverkit-mcp":
            device = ("--serial", forward["serial"]) if forward["serial"] else ("--forward",)
            route = (*device, "--url", f"{url[1]}:{forward['there']}{url[3] or ''}")
            named_adb = forward["adb"] if re.search(r"[\\/]", forward["adb"]) else None
            setup = replace(setup, arguments=setup.arguments + route, adb=setup.adb or named_adb)
        elif not _ADB_WARM_UP.fullmatch(line):
            return replace(setup, also_runs=PureWindowsPath(command[0]).name)
    return setup


def _http_setup(server: Server, url: str, written: str, token: str | None) -> OldSetup | None:
    try:
        parts = urlsplit(url)
        port, host = parts.port, parts.hostname or ""
    except ValueError:
        return None
    if parts.scheme != "http" or parts.path.rstrip("/") != "/mcp":
        return None
    # The phone calls its snippet "autojs6", and names the variable or prompt for the token after that.
    is_labelled = server.name.lower() == "autojs6" or re.search(r"(?i)autojs6[-_](mcp_)?token", written)
    certain = port == AUTOJS6_PORT or bool(is_labelled and _is_nearby(host))
    if certain or (_is_nearby(host) and re.fullmatch(r"[\w-]{32,256}", token or "")):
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
