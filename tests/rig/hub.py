"""The hub as a front end sees it."""

import threading

from phonedock_bridge.api.client import HubClient
from phonedock_bridge.api.intents import AddPhone, Look, Watch
from phonedock_bridge.problem import Problem
from tests.rig.processes import wait_until


def ask(intent):
    return HubClient().ask(intent)


def save(phone, name="Pixel"):
    """Saves a running phone, with its token if it has one, and returns the view of it."""
    return ask(AddPhone(name=name, url=phone.url, pasted=getattr(phone, "token", "")))


def view():
    """Of the only saved phone."""
    (only,) = ask(Look()).phones
    return only


class Watcher:
    """Watches as the tray does. `latest` is the newest snapshot."""

    def __init__(self):
        self.latest = None
        self._snapshots = HubClient().stream(Watch())
        threading.Thread(target=self._follow, daemon=True).start()
        wait_until(lambda: self.latest, "the first snapshot")

    def question(self):
        return wait_until(lambda: self.latest.questions, "a question")[0]

    def close(self):
        self._snapshots.close()

    def _follow(self):
        try:
            for snapshot in self._snapshots:
                self.latest = snapshot
        except Problem:
            return  # the hub ended with the test
