"""What `phonedock demo` sets up and takes down again, as the window and the narrated run see it."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from anyio.from_thread import BlockingPortal, start_blocking_portal

from phonedock_bridge.api.intents import AddPhone
from phonedock_bridge.api.views import PhoneView
from phonedock_bridge.apps import Apps
from phonedock_bridge.apps.bridge_command import command_for
from phonedock_bridge.demo.ai_app import AiApp, Tried, launch
from phonedock_bridge.demo.autojs6 import AutoJs6Phone
from phonedock_bridge.demo.phone import DemoPhone
from phonedock_bridge.demo.serverkit import ServerKitPhone
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import hub_in_thread
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.problem import Problem
from phonedock_installers.clients import CLIENTS

__all__ = ["Demo", "Tried", "phones_alone", "with_hub"]

_PRETEND_APPS = ("claude-desktop", "cursor", "codex")


@dataclass(frozen=True)
class Demo:
    """Two running phones and, unless `apps` is None (`--phones-only`), a hub that has both saved.

    To draw a phone's screen, read its `screen` whenever its `on_change` is called (in any thread),
    and answer prompts with `autojs6.allow(prompt)` and `autojs6.deny(prompt)`.
    """

    autojs6: AutoJs6Phone
    serverkit: ServerKitPhone
    apps: Apps | None = None  # `apps.hub` reaches the demo's hub, and `apps.host.home` is the pretend home
    _portal: BlockingPortal | None = None

    @property
    def phones(self) -> tuple[DemoPhone, ...]:
        return self.autojs6, self.serverkit

    @property
    def state(self) -> Path | None:
        return self.apps.hub.folder if self.apps else None

    def launch(self, client: str, command: Sequence[str]) -> AbstractContextManager[AiApp]:
        assert self._portal
        return launch(self._portal, CLIENTS[client].name, command)

    def try_call(self, phone: PhoneView) -> Tried:
        """Calls a saved phone through the real bridge, as the first app that has it would. Raises `Problem`.

        It blocks while the phone waits for Allow or for its code, and ends when the demo does.
        """
        assert self.state
        client = next((added for added in phone.access if added in CLIENTS), _PRETEND_APPS[0])
        try:
            with self.launch(client, command_for(client, phone.id, self.state)) as app:
                if phone.kind != "serverkit":
                    return app.call("screen_capture")
                app.call("connect_server", server_id="staging")
                return Tried("staging$ uptime\n" + app.call("run_command", command="uptime").data["output"])
        except (CancelledError, RuntimeError):  # what a stopped portal raises
            raise Problem("The demo has ended.", "") from None


@contextmanager
def phones_alone() -> Iterator[Demo]:
    with _phones(discoverable=True) as phones:
        yield Demo(*phones)


@contextmanager
def with_hub() -> Iterator[Demo]:
    # Taken down in reverse: bridges go before the hub, or they would start a real one in its place.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="phonedock-demo-")))
        autojs6, serverkit = stack.enter_context(_phones(discoverable=False))
        apps = Apps(folder / "state", folder / "home", {})
        for client in _PRETEND_APPS:
            apps.host.config_files(CLIENTS[client])[0].parent.mkdir(parents=True, exist_ok=True)
        stack.enter_context(hub_in_thread(Hub(apps.hub.folder, MemoryVault(), is_demo=True)))
        apps.hub.ask(AddPhone(name=autojs6.name, url=autojs6.url, pasted=autojs6.token))
        apps.hub.ask(AddPhone(name=serverkit.name, url=serverkit.url))
        portal = stack.enter_context(start_blocking_portal())
        stack.callback(portal.call, portal.stop, True)
        yield Demo(autojs6, serverkit, apps, portal)


@contextmanager
def _phones(*, discoverable: bool) -> Iterator[tuple[AutoJs6Phone, ServerKitPhone]]:
    with closing(AutoJs6Phone()) as autojs6, closing(ServerKitPhone(discoverable=discoverable)) as serverkit:
        try:
            started = autojs6.start(), serverkit.start()
        except OSError as error:
            raise Problem(
                "The demo phones could not start: {reason}.",
                "Check that no firewall blocks connections within this computer.",
                reason=error.strerror,
            ) from None
        yield started
