"""Phonedock's bridge against three other stdio bridges, in turns, on one loopback phone."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import (
    Client,
    QuickPhone,
    family,
    isolate,
    median_of,
    megabytes,
    print_table,
    scratch_computer,
)
from tests.rig import hub_pid, run

FOLDER = Path(__file__).parents[1] / ".cache" / "peers"
NODE_PEERS = ("mcp-remote@0.18.3", "supergateway@4.0.0")
PYTHON_PEER = ("mcp-proxy==0.13.0", "mcp==1.30.0")


def install_peers():
    if not (FOLDER / "python/bin/mcp-proxy").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", FOLDER, *NODE_PEERS], check=True)
        subprocess.run([sys.executable, "-m", "venv", FOLDER / "python"], check=True)
        subprocess.run([FOLDER / "python/bin/pip", "install", "--quiet", *PYTHON_PEER], check=True)


def peer(program, *arguments):
    def command(phone):
        return [FOLDER / program, *(text.format(url=phone.url, token=phone.token) for text in arguments)]

    return command


def direct(phone):
    return ["phonedock-bridge", "--url", phone.url]


def saved(phone):
    run("phonedock", "add", "--name", "Quick", "--url", phone.url, stdin=phone.token, check=True)
    return ["phonedock-bridge", "--phone", "Quick"]


def saved_without_hub(phone):
    command = saved(phone)
    run("phonedock", "stop", check=True)
    return command


PEERS = {
    "mcp-remote": peer(
        "node_modules/.bin/mcp-remote",
        *("{url}", "--header", "Authorization: Bearer {token}", "--transport", "http-only"),
        *("--allow-http", "--silent"),
    ),
    "supergateway": peer(
        "node_modules/.bin/supergateway",
        *("--streamableHttp", "{url}", "--oauth2Bearer", "{token}", "--logLevel", "none"),
    ),
    "mcp-proxy": peer(
        "python/bin/mcp-proxy",
        *("{url}", "--transport", "streamablehttp", "-H", "Authorization", "Bearer {token}"),
        *("--log-level", "ERROR"),
    ),
}
OURS = {
    "saved phone, hub running": saved,
    "saved phone, hub not running": saved_without_hub,
    "direct mode": direct,
}


def measure(command_for, replies):
    with scratch_computer():
        phone = QuickPhone("--replies", replies)
        client = Client(*command_for(phone), env={"AUTOJS6_MCP_TOKEN": phone.token})
        processes = [*family(client.process.pid), *filter(None, [hub_pid()])]
        idle = megabytes(processes)
        calls = [client.time_say(f"你好 {n}") for n in range(550)][50:]
        return {
            "start, ms": client.start_seconds * 1e3,
            "call, µs": statistics.median(calls) * 1e6,
            "p99, µs": statistics.quantiles(calls, n=100)[-1] * 1e6,
            "burst, µs": statistics.mean(client.time_burst(16) for _ in range(20)) * 1e6,
            "1 MB, ms": median_of(9, client.time_picture, 1 << 20) * 1e3,
            "10 MB, ms": median_of(5, client.time_picture, 10 << 20) * 1e3,
            "idle, MB": idle,
            "peak, MB": megabytes(processes, "VmHWM"),
        }


def compare(replies, rounds):
    turns = [{name: measure(way, replies) for name, way in (PEERS | OURS).items()} for _ in range(rounds)]
    table = {
        name: {column: statistics.median(turn[name][column] for turn in turns) for column in figures}
        for name, figures in turns[0].items()
    }
    best = {column: min(table[name][column] for name in PEERS) for column in table["direct mode"]}
    leads = {
        f"lead: {name}": {column: best[column] / table[name][column] for column in best} for name in OURS
    }
    print_table(f"{replies.upper()} replies", table | leads)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    node = shutil.which("node") or sys.exit("Two of the peers need Node.js. Install it, then try again.")
    install_peers()
    isolate()
    os.environ["PATH"] += os.pathsep + os.path.dirname(node)
    for replies in ("sse", "json"):
        compare(replies, rounds)
