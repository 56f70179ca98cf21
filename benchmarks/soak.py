"""200,000 calls while clients come and go and phones restart. The hub must end as it began."""

import collections
import random

import psutil

from benchmarks.harness import Client, QuickPhone, isolate, megabytes, print_table, scratch_computer
from tests.rig import hub_pid
from tests.rig.hub import Watcher, save

CALLS, REPORTS, BURST = 200_000, 5, 8


def soak(chance):
    phones = {name: QuickPhone() for name in ("One", "Two")}
    for name, phone in phones.items():
        save(phone, name)
    Watcher()
    hub, tally, rows = psutil.Process(hub_pid()), collections.Counter(), {}

    def join():
        return Client("phonedock-bridge", "--phone", chance.choice(list(phones)))

    clients = [join() for _ in range(4)]
    for done in range(BURST * len(clients), CALLS + 1, BURST * len(clients)):
        for number, client in enumerate(clients):
            for call in range(BURST):
                client.send_say(f"{done} {number} {call}")
        flapping = chance.choice(list(phones.values())) if chance.random() < 0.02 else None
        if flapping:
            flapping.stop()
            tally["phone restarts"] += 1
        for number, client in enumerate(clients):
            results = [client.result() for _ in range(BURST)]
            texts = [result["content"][0]["text"] for result in results if not result.get("isError")]
            assert len(set(texts)) == len(texts)
            assert all(text.startswith(f"{done} {number} ") for text in texts)
            tally["failed while off"] += BURST - len(texts)
        if flapping:
            flapping.start()
        if chance.random() < 0.1:
            leaver = clients.pop(chance.randrange(len(clients)))
            if chance.random() < 0.5:
                leaver.send_say("never read")
                leaver.process.kill()
                leaver.process.wait()
            else:
                leaver.close()
            clients.append(join())
            tally["clients replaced"] += 1
        if done % (CALLS // REPORTS) == 0:
            held = {
                "hub, MB": megabytes([hub.pid]),
                "threads": hub.num_threads(),
                "descriptors": hub.num_fds(),
            }
            rows[f"{done:,}"] = held | dict(sorted(tally.items()))
    print_table("Calls", rows)


if __name__ == "__main__":
    isolate()
    with scratch_computer():
        soak(random.Random(1))
