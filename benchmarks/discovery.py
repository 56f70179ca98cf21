"""How soon phones are listed, dropped and followed, on networks made of namespaces."""

import contextlib
import statistics
from time import perf_counter

import psutil

from benchmarks.harness import isolate, print_table, scratch_computer
from phonedock_bridge.api.intents import AddPhone, Look, Search
from tests.rig import Bridge, hub_pid
from tests.rig.adb import Adb
from tests.rig.finding import Stream, Wifi, advertising, autojs6_shell
from tests.rig.hub import ask
from tests.rig.lan import Lans
from tests.rig.other_servers import DroidMcp
from tests.rig.phone_process import Phones

RUNS = 3


class Timed(Stream):
    """Notes when each result came, since waiting for one is done by polling."""

    def __init__(self, intent):
        self.began, self._times = perf_counter(), []
        super().__init__(intent)

    def take(self, result):
        self._times.append(perf_counter())
        super().take(result)

    def milliseconds_until(self, condition, since=None):
        self.until(condition)
        began = since or self.began
        timed = zip(self._times, self.results, strict=False)
        return 1000 * next(at - began for at, result in timed if at > began and condition(result))


def has(kind):
    return lambda found: any(phone.kind == kind and not phone.advice for phone in found)


def measure(prefix, last_address):
    """AutoJs6 is at the address that is probed last."""
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(scratch_computer())
        wifi, phones = Wifi(stack.enter_context(contextlib.closing(Lans())), prefix), Phones(stack)
        adb = stack.enter_context(contextlib.closing(Adb(home)))
        autojs6 = wifi.start(last_address, phones.autojs6)
        serverkit = wifi.start("10.77.0.3", phones.serverkit, port=8080, discoverable=True)
        droid = stack.enter_context(wifi.start("10.77.0.4", DroidMcp, port=8080))
        stack.enter_context(advertising(droid.cable, "droid-mcp", 8080))
        by_cable = {
            "ports": {9637: phones.autojs6().port},
            "shell": autojs6_shell("http://127.0.0.1:9637/mcp"),
        }
        ask(Look())
        hub = psutil.Process(hub_pid())
        with Timed(Search()) as search:
            names = {"AutoJs6": "autojs6", "ServerKit": "serverkit", "mDNS": "generic"}
            figures = {name: search.milliseconds_until(has(kind)) for name, kind in names.items()}
            began = perf_counter()
            adb.plug(**by_cable)
            figures["USB"] = search.milliseconds_until(lambda found: len(found) == 4, began)
            began = perf_counter()
            serverkit.stop()
            figures["stopped, dropped"] = search.milliseconds_until(lambda found: len(found) == 3, began)
            figures["hub CPU so far"] = 1000 * sum(hub.cpu_times()[:2])

        ask(AddPhone(name="Pixel", url=last_address, pasted=autojs6.token))
        autojs6.cable.set_address(f"{last_address[:-1]}3/{prefix}")
        began = perf_counter()
        assert not Bridge("--phone", "Pixel").initialize().call("device_ping").failed
        return figures | {"moved, first call": 1000 * (perf_counter() - began)}


def main():
    isolate()
    rows = {}
    for prefix, last_address in ((24, "10.77.0.254"), (22, "10.77.3.254")):
        runs = [measure(prefix, last_address) for _ in range(RUNS)]
        rows[f"/{prefix}"] = {column: statistics.median(run[column] for run in runs) for column in runs[0]}
    print_table("Milliseconds", rows)


if __name__ == "__main__":
    main()
