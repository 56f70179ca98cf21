"""What `phonedock demo` sets up, as the window and the narrated run see it."""

import base64
from dataclasses import dataclass
from pathlib import Path

from mcp_types import ImageContent, TextContent

from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.apps import Apps
from phonedock_bridge.demo.autojs6 import AutoJs6Phone
from phonedock_bridge.demo.phone import DemoPhone
from phonedock_bridge.demo.serverkit import ServerKitPhone


@dataclass(frozen=True)
class Tried:
    """A phone's answer: plain text, and for a screenshot a JPEG."""

    text: str
    image: bytes | None = None


@dataclass(frozen=True)
class Demo:
    """Two running phones and, unless `apps` is None (`--phones-only`), a hub that has both saved.

    To draw a phone's screen, read its `screen` whenever its `on_change` is called (in any thread),
    and answer prompts with `autojs6.allow(prompt)` and `autojs6.deny(prompt)`.
    """

    autojs6: AutoJs6Phone
    serverkit: ServerKitPhone
    apps: Apps | None = None  # `apps.hub` reaches the demo's hub, and `apps.host.home` is the pretend home

    @property
    def phones(self) -> tuple[DemoPhone, ...]:
        return self.autojs6, self.serverkit

    @property
    def state(self) -> Path | None:
        return self.apps.hub.folder if self.apps else None

    def try_call(self, phone: PhoneView) -> Tried:
        """Calls a saved phone through the real bridge, as an AI app would. Raises `Problem`.

        It blocks while the phone waits for Allow or for its code, and ends when the demo does.
        """
        raise NotImplementedError
