"""The hub at a usual size, at ten times that, and beyond: phones, clients, tools, and USB."""

import contextlib
import statistics
from time import perf_counter

from benchmarks.harness import (
    Client,
    QuickPhone,
    isolate,
    median_of,
    megabytes,
    print_table,
    scratch_computer,
)
from phonedock_bridge.api.intents import AddPhone, Look, Stop
from tests.rig import hub_pid
from tests.rig.adb import Adb
from tests.rig.hub import ask, save


def connect():
    return Client("phonedock-bridge", "--phone", "Pixel")


def seconds_for(work, *arguments):
    began = perf_counter()
    work(*arguments)
    return perf_counter() - began


def figures(clients):
    def everyone_calls():
        for client in clients:
            client.send_say("together")
        assert all(client.result()["content"][0]["text"] == "together" for client in clients)

    return {
        "start, ms": statistics.median(client.start_seconds for client in clients) * 1e3,
        "call, µs": median_of(300, clients[0].time_say, "alone") * 1e6,
        "all calling, µs a call": median_of(20, seconds_for, everyone_calls) / len(clients) * 1e6,
        "snapshot, ms": median_of(9, seconds_for, ask, Look()) * 1e3,
        "hub, MB": megabytes([hub_pid()]),
        "each client, MB": megabytes(client.process.pid for client in clients) / len(clients),
    }


def at_size(phones=1, clients=3, tools=50):
    with scratch_computer():
        phone = QuickPhone("--tools", tools)
        for name in ["Pixel", *(f"Phone {n}" for n in range(1, phones))]:
            save(phone, name)
        ask(Stop())
        connect().close()
        connected = [connect() for _ in range(clients)]
        assert len(connected[-1].tools) == tools
        return figures(connected)


def by_route(usb):
    with scratch_computer() as home, contextlib.closing(Adb(home)) as adb:
        phone = QuickPhone()
        where = {"serial": adb.plug(ports={9637: phone.port}).serial} if usb else {"url": phone.url}
        ask(AddPhone(name="Pixel", pasted=phone.token, **where))
        client = connect()
        return {
            "start, ms": client.start_seconds * 1e3,
            "call, µs": median_of(300, client.time_say, "hello") * 1e6,
            "1 MB, ms": median_of(9, client.time_picture, 1 << 20) * 1e3,
            "10 MB, ms": median_of(5, client.time_picture, 10 << 20) * 1e3,
        }


if __name__ == "__main__":
    isolate()
    sizes = {"phones": (5, 50, 500), "clients": (5, 50, 500), "tools": (200, 2000, 20000)}
    print_table("Size", {f"{n:,} {what}": at_size(**{what: n}) for what in sizes for n in sizes[what]})
    print_table("Route", {"network": by_route(usb=False), "USB, real adb": by_route(usb=True)})
