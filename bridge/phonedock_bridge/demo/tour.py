"""The narrated demo. Every answer that it prints came through the real bridge, and a wrong one ends it."""

import json
import textwrap
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from phonedock_bridge.api.client import Results
from phonedock_bridge.api.intents import Answer, Look, Watch
from phonedock_bridge.api.views import Choice, PhoneView, Snapshot
from phonedock_bridge.apps import Apps
from phonedock_bridge.demo.ai_app import AiApp
from phonedock_bridge.demo.stage import Demo
from phonedock_bridge.demo.terminal import say
from phonedock_bridge.problem import Problem
from phonedock_installers.clients import CLIENTS


def narrate(demo: Demo) -> int:
    assert demo.apps
    tour = _Tour(demo, demo.apps)
    say("Phonedock demo. The phones and AI apps are pretend; the bridge between them is the real one.")
    saved = {phone.kind: phone for phone in demo.apps.hub.ask(Look()).phones}
    tour.step("Two phones are saved. Their tokens would go to the system's keyring.")
    for phone in saved.values():
        _tell(f"{phone.name} at {phone.url}")
    tour.show_autojs6(saved["autojs6"])
    tour.show_serverkit(saved["serverkit"])
    say("\nThat was the demo, and it leaves nothing behind. For your own phone, run: phonedock")
    return 0


class _Tour:
    def __init__(self, demo: Demo, apps: Apps) -> None:
        self._demo, self._apps = demo, apps
        self._steps = 0

    def step(self, title: str) -> None:
        self._steps += 1
        say(f"\n{self._steps}. {title}")

    def show_autojs6(self, saved: PhoneView) -> None:
        phone = self._demo.autojs6
        self.step("Add to Claude Desktop. Its config gets this command, and no token:")
        command = self._add("claude-desktop", saved)
        say(f"   {' '.join(command)}")
        self.step("Claude Desktop starts that command and asks for a screenshot.")
        with self._demo.launch("claude-desktop", command) as claude:
            _tell(f"It sees {claude.count_tools()} tools.")
            phone.on_change = self._tap_allow
            picture = claude.call("screen_capture").image
            if not picture:
                raise _unexpected("no screenshot arrived")
            _tell(f"The same call completes: a JPEG of {len(picture) // 1000} kB.")

            self.step("The phone goes to sleep.")
            phone.stop()
            _tell(f"The next call is told: {_refusal(claude, 'device_info')}")
            phone.start()
            battery = claude.call("device_info").data["battery"]
            _tell(f"The phone wakes, and Claude Desktop carries on with no restart: battery {battery}%.")

    def show_serverkit(self, saved: PhoneView) -> None:
        self.step("Claude Desktop and Cursor share the ServerKit phone, which accepts only one session.")
        with (
            self._typing_codes(),
            self._demo.launch("claude-desktop", self._add("claude-desktop", saved)) as claude,
            self._demo.launch("cursor", self._add("cursor", saved)) as cursor,
        ):
            _tell(f"Claude Desktop chooses staging and runs hostname: {_hostname(claude, 'staging')}")
            _tell(f"Cursor, with no new code, does so on production: {_hostname(cursor, 'production')}")

            self.step("Claude Desktop's next command is meant for staging, but the phone is on production.")
            _tell(f"It is not sent: {_refusal(claude, 'run_command', command='hostname')}")
            _tell(f"Claude Desktop chooses again and runs hostname: {_hostname(claude, 'staging')}")

    def _add(self, client: str, phone: PhoneView) -> list[str]:
        """The entry's command, read back from the file as the app would read it."""
        [edit] = self._apps.add(client, phone).edits
        entry = json.loads(Path(edit.path).read_bytes())[CLIENTS[client].container][edit.name]
        return [entry["command"], *entry["args"]]

    def _tap_allow(self) -> None:
        for prompt in self._demo.autojs6.screen.prompts:
            _tell(
                f"The phone asks whether to allow {prompt.client}. The call waits, and the demo taps Allow."
            )
            self._demo.autojs6.allow(prompt)

    @contextmanager
    def _typing_codes(self) -> Iterator[None]:
        """Does what a person does in the tray's box."""
        with closing(self._apps.hub.stream(Watch())) as snapshots:
            typist = threading.Thread(target=self._type_codes, args=(snapshots,), daemon=True)
            typist.start()
            yield
        typist.join()

    def _type_codes(self, snapshots: Results[Snapshot]) -> None:
        answered = set()
        with suppress(Problem):  # the call that waits for the code reports it
            for snapshot in snapshots:
                for question in snapshot.questions:
                    code = self._demo.serverkit.screen.code
                    if code and question.kind == "code" and question.id not in answered:
                        answered.add(question.id)
                        _tell(f"The phone shows the code {code}. It is typed into Phonedock, not the chat.")
                        self._apps.hub.ask(Answer(question.id, Choice.ALLOW, code))


def _hostname(app: AiApp, server: str) -> str:
    app.call("connect_server", server_id=server)
    name = str(app.call("run_command", command="hostname").data["output"]).strip()
    if name != server:
        raise _unexpected(f"a command for {server} ran on {name}")
    return name


def _refusal(app: AiApp, tool: str, /, **arguments: object) -> str:
    try:
        app.call(tool, **arguments)
    except Problem as refused:
        return f'"{refused.values["reason"]}"'
    raise _unexpected(f"{tool} was not refused")


def _tell(text: str) -> None:
    say(textwrap.fill(text, 100, initial_indent="   ", subsequent_indent="     "))


def _unexpected(what: str) -> Problem:
    return Problem("The demo went wrong: {what}.", "Please report this as a fault in Phonedock.", what=what)
