"""Where each client keeps its config on this computer, and whether it is installed."""

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from phonedock_installers.clients import Client


@dataclass(frozen=True)
class Host:
    home: Path
    environment: Mapping[str, str] = field(repr=False)
    system: str  # as `sys.platform` spells it

    def config_files(self, client: Client) -> list[Path]:
        """The file to add entries to, then any others that the client reads along with it."""
        if overrides := self._expand(client.overrides):
            return overrides[:1]
        if existing := [path for path in self._expand(client.files) if os.path.exists(path)]:
            return existing if client.merges_files else existing[:1]
        creatable = self._expand(template for template in client.files if "*" not in template)
        return [next((path for path in creatable if os.path.isdir(path.parent)), creatable[0])]

    def possible_files(self, client: Client) -> list[Path]:
        return self._expand(client.overrides + client.files)

    def is_installed(self, client: Client) -> bool:
        search_path = self.environment.get("PATH", "")
        return any(map(os.path.exists, self.possible_files(client) + self._expand(client.signs))) or any(
            shutil.which(command, path=search_path) for command in client.commands
        )

    def _expand(self, templates: Iterable[str]) -> list[Path]:
        paths: list[Path] = []
        for template in templates:
            name, _, rest = template.removeprefix("{").partition("}")
            if folder := self._folder(name):
                rest = rest.lstrip("/")
                paths += sorted(folder.glob(rest)) if "*" in rest else [folder / rest]
        return paths

    def _folder(self, name: str) -> Path | None:
        windows, macos = self.system == "win32", self.system == "darwin"
        match name:
            case "home":
                return self.home
            case "appdata":
                return (self._variable("APPDATA") or self.home / "AppData/Roaming") if windows else None
            case "localappdata":
                return (self._variable("LOCALAPPDATA") or self.home / "AppData/Local") if windows else None
            case "xdg":
                return self._variable("XDG_CONFIG_HOME") or self.home / ".config"
            case "config":
                return None if windows else self.home / ".config" if macos else self._folder("xdg")
            case "app" if macos:
                return self.home / "Library/Application Support"
            case "app":
                return self._folder("appdata" if windows else "xdg")
            case "lmstudio":
                try:
                    return self._path((self.home / ".lmstudio-home-pointer").read_text("utf-8-sig").strip())
                except (OSError, UnicodeError):
                    return None
        return self._variable(name)

    def _variable(self, name: str) -> Path | None:
        return self._path(self.environment.get(name, ""))

    def _path(self, text: str) -> Path | None:
        if text.startswith(("~/", "~\\")):
            return self.home / text[2:]
        return Path(text).absolute() if text else None
