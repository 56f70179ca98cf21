"""What the benchmarks share: a scratch computer, a quick phone, a lean client and a table."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import psutil

from benchmarks import quick_phone
from tests.rig import isolation, spawn
from tests.rig.bus import Bus, Keyring
from tests.rig.processes import leaving_no_process


def isolate():
    """Call first: from here on, this process sees no real network, session or settings."""
    if reason := isolation.enter_namespaces():
        sys.exit(f"The benchmarks cannot run here: {reason}.")
    isolation.clean_environment()


@contextlib.contextmanager
def scratch_computer():
    """A new home folder with a real keyring. Whatever is started inside is ended afterwards."""
    with tempfile.TemporaryDirectory() as folder, leaving_no_process(Path(folder), own_mounts=True):
        home = Path(folder)
        os.environ.update(isolation.home_variables(home), XDG_RUNTIME_DIR=folder)
        bus = Bus(home)
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = bus.address
        Keyring(bus)
        yield home


class QuickPhone:
    token = quick_phone.TOKEN

    def __init__(self, *options):
        self.port, self._options = 0, options
        self.start()
        self.url = f"http://127.0.0.1:{self.port}/mcp"

    def start(self):
        arguments = (quick_phone.__file__, "--port", self.port, *self._options)
        self.process = spawn(sys.executable, *arguments, stdout=subprocess.PIPE)
        with self.process.stdout as announced:
            self.port = int(announced.readline())

    def stop(self):
        self.process.kill()
        self.process.wait()


class Client:
    """Starts a bridge and lists its tools. No threads, and a reply is timed before it is parsed."""

    def __init__(self, *command, **options):
        began = perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = spawn(*command, bufsize=1 << 20, **pipes, **options)
        self._sent = 0
        about = {"capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
        self.send("initialize", {"protocolVersion": "2025-06-18", **about})
        self.result()
        self._write({"method": "notifications/initialized"})
        self.send("tools/list", {})
        self.tools = self.result()["tools"]
        self.start_seconds = self.arrived - began

    def send(self, method, params):
        self._sent += 1
        self._write({"id": self._sent, "method": method, "params": params})

    def send_say(self, text):
        self.send("tools/call", {"name": "say", "arguments": {"text": text}})

    def result(self):
        for line in self.process.stdout:
            self.arrived = perf_counter()
            if "id" in (message := json.loads(line)):
                return message["result"]
        raise EOFError("The bridge ended")

    def time_say(self, text):
        began = perf_counter()
        self.send_say(text)
        assert self.result()["content"][0]["text"] == text
        return self.arrived - began

    def time_burst(self, size):
        """Seconds for each of `size` calls that are sent together."""
        began, texts = perf_counter(), set(map(str, range(size)))
        for text in texts:
            self.send_say(text)
        assert {self.result()["content"][0]["text"] for _ in texts} == texts
        return (self.arrived - began) / size

    def time_picture(self, size):
        began = perf_counter()
        self.send("tools/call", {"name": "picture", "arguments": {"size": size}})
        assert len(self.result()["content"][0]["data"]) == size
        return self.arrived - began

    def close(self):
        self.process.communicate()

    def _write(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()


def median_of(times, measure, *arguments):
    return statistics.median(measure(*arguments) for _ in range(times))


def megabytes(pids, field="VmRSS"):
    """Resident memory in all, or with "VmHWM" the sum of the peaks."""
    lines = [line for pid in pids for line in Path(f"/proc/{pid}/status").read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def family(pid):
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


def print_table(title, rows):
    """`rows` maps a name to figures by column. The output is Markdown."""
    columns = list(next(iter(rows.values())))
    print(f"\n| {title} | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for name, figures in rows.items():
        cells = (f"{figures[column]:,.{0 if figures[column] >= 100 else 1}f}" for column in columns)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
