"""Whether the git repository that Phonedock came from has a newer release.

A frozen build names that repository in `origin.txt`, beside this module: one line with its URL.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from phonedock_bridge import __version__, programs

ORIGIN_FILE = Path(__file__).with_name("origin.txt")
UNKNOWN = "unknown"

_SECONDS = 4.0
_MOST_BYTES = 8 << 20
_RELEASE_TAG = re.compile(r"refs/tags/(v?\d{1,9}(?:\.\d{1,9}){1,3})$", re.MULTILINE | re.ASCII)
_NEVER_PROMPT = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}


class Update(NamedTuple):
    current: str = __version__
    newest: str = UNKNOWN  # a release's tag
    command: str = UNKNOWN  # what updates this installation; unknown for a frozen build
    page: str | None = None  # where a frozen build's releases are

    @property
    def available(self) -> bool:
        return self.newest != UNKNOWN and _numbers(self.newest) > _numbers(self.current)


def check() -> Update:
    """Blocks for a few seconds at most, and never raises: what it cannot learn is `UNKNOWN`."""
    origin, checkout = _origin()
    if not origin:
        return Update()
    newest = newest_release(_references_in_time(origin))
    public = re.sub(r"^(https?://)[^/]*@", r"\1", origin)
    if getattr(sys, "frozen", False):
        page = f"{public.rstrip('/').removesuffix('.git')}/releases" if _is_web(public) else None
        return Update(newest=newest, page=page)
    command = ["git", "-C", checkout, "pull"] if checkout else _install_command(public, newest)
    return Update(newest=newest, command=command_line(command))


def newest_release(references: str) -> str:
    """Of a repository's references, as git lists them. Pre-releases do not count."""
    return max(_RELEASE_TAG.findall(references), key=_numbers, default=UNKNOWN)


def command_line(words: list[str]) -> str:
    """A command as a person would type it on this system."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _numbers(version: str) -> list[int]:
    release = re.match(r"v?([\d.]*)", version)
    return [int(part or 0) for part in f"{release[1] if release else ''}...".split(".")[:4]]


def _origin() -> tuple[str, str | None]:
    """The repository's URL, or nothing; and the checkout, if Phonedock runs from one."""
    with suppress(OSError, ValueError):
        return ORIGIN_FILE.read_text(encoding="utf-8-sig").strip(), None
    with suppress(metadata.PackageNotFoundError, ValueError, KeyError):
        installed = json.loads(metadata.distribution("phonedock").read_text("direct_url.json") or "")
        if "vcs_info" in installed:
            return installed["url"], None
        folder = url2pathname(urlsplit(installed["url"]).path)
        is_editable = installed["dir_info"].get("editable")
        if Path(folder, ".git").exists():
            return _git("-C", folder, "remote", "get-url", "origin").strip(), folder if is_editable else None
    return "", None


def _is_web(origin: str) -> bool:
    return origin.startswith(("https://", "http://"))


def _references_in_time(origin: str) -> str:
    """In a thread that can be left behind, since a name lookup or ssh obeys no timeout of ours."""
    listed: list[str] = []
    asking = threading.Thread(target=lambda: listed.append(_references(origin)), daemon=True)
    asking.start()
    asking.join(_SECONDS)
    return "".join(listed)


def _references(origin: str) -> str:
    if not _is_web(origin):
        return _git("ls-remote", "--tags", "--", origin)
    import httpx

    url, listed = f"{origin.rstrip('/')}/info/refs?service=git-upload-pack", bytearray()
    with (
        suppress(httpx.HTTPError, httpx.InvalidURL, OSError, ValueError),
        httpx.stream("GET", url, timeout=_SECONDS, follow_redirects=True) as response,
    ):
        for chunk in response.raise_for_status().iter_bytes():
            listed += chunk
            if len(listed) > _MOST_BYTES:
                return ""
        return listed.replace(b"\0", b"\n").decode(errors="replace")
    return ""


def _git(*arguments: str) -> str:
    ssh_agent = {name: text for name, text in os.environ.items() if name == "SSH_AUTH_SOCK"}
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(
            ["git", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=programs.plain_environment() | ssh_agent | _NEVER_PROMPT,
            timeout=_SECONDS,
            start_new_session=True,  # so that ssh has no terminal to ask on
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=True,
        ).stdout
    return ""


def _install_command(origin: str, tag: str) -> list[str]:
    if Path(origin).is_absolute():
        origin = Path(origin).as_uri()
    elif "://" not in origin:  # git's short form, user@host:path
        origin = f"ssh://{origin.replace(':', '/', 1)}"
    source = f"git+{origin}" if tag == UNKNOWN else f"git+{origin}@{tag}"
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return ["uv", "tool", "install", "--force", source]
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return ["pipx", "install", "--force", source]
    return [sys.executable, "-m", "pip", "install", "--upgrade", source]
