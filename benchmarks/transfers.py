"""A 1 GiB file to and from the demo ServerKit phone, beside curl on the same route; and what a call costs.

The routes are a virtual cable at full speed, and the same cable held to 1 Gbit/s, which is above any phone's.
"""

import contextlib
import hashlib
import os
import statistics
import sys
from pathlib import Path
from time import perf_counter

from benchmarks.harness import isolate, median_of, megabytes, print_table, scratch_computer
from tests.rig import Bridge, hub_pid, run
from tests.rig.lan import Lans
from tests.rig.phone_process import PhoneProcess

ROUNDS = {"full speed": 7, "1 Gbit/s": 1}  # at full speed the page cache sets the pace, unevenly
MEBIBYTES = int(sys.argv[1]) if sys.argv[1:] else 1024


def digest(path):
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def call(bridge, tool, **arguments):
    reply = bridge.reply(bridge.start_call(tool, arguments, progress="p"), timeout=600)
    assert not reply.failed, reply.text


def seconds(action, *arguments, **options):
    began = perf_counter()
    action(*arguments, **options)
    return perf_counter() - began


def measure_route(bridge, phone, original, rounds):
    remote = Path(phone.ask("str(phone.fleet.server.file('/big'))"))
    copy, url, expected = original.with_name("copy"), f"{phone.url}/file?path=%2Fbig", digest(original)
    curl = ("curl", "--silent", "--fail", "--header", "Expect:", url)
    jobs = {
        ("upload", "curl"): lambda: run(*curl, "-X", "POST", "-T", original, check=True, timeout=600),
        ("upload", "Phonedock"): lambda: call(bridge, "upload_file", local_path="big", remote_path="/big"),
        ("download", "curl"): lambda: run(*curl, "-o", copy, check=True, timeout=600),
        ("download", "Phonedock"): lambda: call(
            bridge, "download_file", local_path="copy", remote_path="/big"
        ),
    }
    speeds = {job: [] for job in jobs}
    for _ in range(rounds):
        for job, action in jobs.items():
            result = remote if job[0] == "upload" else copy
            result.unlink(missing_ok=True)
            speeds[job].append(MEBIBYTES / seconds(action))
            assert digest(result) == expected
    for direction in ("upload", "download"):
        theirs, ours = (statistics.median(speeds[direction, who]) for who in ("curl", "Phonedock"))
        yield direction, {"curl MiB/s": theirs, "Phonedock MiB/s": ours, "% of curl": 100 * ours / theirs}


def main():
    isolate()
    with scratch_computer() as home, contextlib.closing(Lans()) as lans:
        network, pocket = lans.network(), lans.host()
        cables = network.plug(lans.here, "10.77.0.1/24"), network.plug(pocket, "10.77.0.2/24")
        with pocket.entered():
            phone = PhoneProcess("serverkit", host="10.77.0.2")
        (original := home / "project" / "big").parent.mkdir()
        with original.open("wb") as file:
            file.writelines(os.urandom(1 << 20) for _ in range(MEBIBYTES))

        bridge = Bridge("--serverkit", cwd=original.parent).initialize()
        calls = {"connect": {"ms": 1000 * seconds(call, bridge, "connect", url=phone.url)}}
        call(bridge, "start_session", pairing_code=phone.ask("phone.screen.code"))
        for tool, arguments in (
            ("connect_server", {"server_id": "staging"}),
            ("run_command", {"command": "hostname"}),
            ("download_file", {"remote_path": "/etc/hostname", "local_path": "name", "overwrite": True}),
        ):
            once = lambda tool=tool, arguments=arguments: seconds(call, bridge, tool, **arguments)  # noqa: E731
            calls[tool] = {"ms": 1000 * median_of(50, once)}
        print_table("Small call", calls)

        ours = [hub_pid(), bridge.process.pid]
        before, rows = megabytes(ours), {}
        for route, rounds in ROUNDS.items():
            for direction, figures in measure_route(bridge, phone, original, rounds):
                rows[f"{direction}, {route}"] = figures | {"added MB": megabytes(ours, "VmHWM") - before}
            for cable in cables:
                with cable.host.entered():
                    limit = ("tbf", "rate", "1gbit", "burst", "1mb", "latency", "20ms")
                    run("tc", "qdisc", "replace", "dev", cable.interface, "root", *limit, check=True)
        print_table(f"{MEBIBYTES} MiB", rows)
        phone.ask("phone.close()")


if __name__ == "__main__":
    main()
