"""`phonedock demo --phones-only`: the terminal stands in for the phones' screens."""

import sys
import threading
from typing import NoReturn

from phonedock_bridge.demo.phone import Prompt
from phonedock_bridge.demo.stage import Demo
from phonedock_bridge.hub.wording import plain_name


def say(text: str = "") -> None:
    print(text, flush=True)


def introduce(demo: Demo) -> None:
    say("Two simulated phones are running on this computer. Add them to Phonedock as you would real ones.")
    say(f"\n{demo.autojs6.name} (AutoJs6)\n  Address: {demo.autojs6.url}\n  Token:   {demo.autojs6.token}")
    say(f"\n{demo.serverkit.name}\n  Address: {demo.serverkit.url}")
    say("\nPress Ctrl-C to stop them.")


def attend(demo: Demo) -> NoReturn:
    can_ask = sys.stdin is not None and sys.stdin.isatty()
    if not can_ask:
        say("There is no terminal to ask in, so every app that asks to pair is allowed.")
    changed = threading.Event()
    for phone in demo.phones:
        phone.on_change = changed.set
    shown = None
    while True:
        changed.clear()
        if (code := demo.serverkit.screen.code) and code != shown:
            say(f"{demo.serverkit.name} shows the pairing code {code}.")
        shown = code
        for prompt in demo.autojs6.screen.prompts:
            _answer(demo, prompt, can_ask)
        changed.wait(0.5)  # Windows delivers Ctrl-C only between waits


def _answer(demo: Demo, prompt: Prompt, can_ask: bool) -> None:
    phone, app = demo.autojs6, plain_name(prompt.client)
    allowed = not can_ask or _agrees(f"{phone.name} asks: allow {app}? [y/N] ")
    if prompt not in phone.screen.prompts:
        say(f"The prompt for {app} has run out. The app's next calls bring a new one.")
    elif allowed:
        phone.allow(prompt)
        say(f"{phone.name} allowed {app}.")
    else:
        phone.deny(prompt)
        say(f"{phone.name} denied {app}.")


def _agrees(question: str) -> bool:
    try:
        return input(question).strip().lower() in ("y", "yes")
    except EOFError:
        return False
