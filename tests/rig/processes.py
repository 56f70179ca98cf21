"""Starting programs, waiting for things, and leaving no process behind."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest

PATIENCE = 20
_STARTING_SECONDS = 0.5


def wait_until(condition, what=None, timeout=PATIENCE):
    """Returns the first true value of `condition()`, or fails the test, naming `what` it waited for."""
    deadline = time.monotonic() + timeout
    pause = 0.002
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout} s for {what or condition}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
    return value


def require(*programs):
    """Skips the test unless these programs are installed."""
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}; scripts/test installs what the tests need")


def spawn(program, *arguments, env=None, **options):
    """`subprocess.Popen` for a program on the tests' PATH. `env` adds variables; a None removes one."""
    merged = {name: str(value) for name, value in {**os.environ, **(env or {})}.items() if value is not None}
    options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("cwd", Path.home())
    command = [shutil.which(program) or program, *map(str, arguments)]
    return subprocess.Popen(command, env=merged, **options)


def run(program, *arguments, stdin="", check=False, timeout=60, **options):
    """Runs a program to its end, in the scratch home. `stdin` is text or bytes; the output is text."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = spawn(program, *arguments, **pipes, **options)
    output = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin, timeout)
    stdout, stderr = (part.decode(errors="replace").replace("\r\n", "\n") for part in output)
    if check and process.returncode:
        raise AssertionError(f"{process.args} exited with {process.returncode}:\n{stdout}{stderr}")
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def free_port():
    """A loopback port that nothing listens on."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def alive(pid):
    """Whether the process runs. One that has ended and waits to be collected does not."""
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def hub_pid(state=None):
    """The pid of the running hub of a state folder (by default the scratch home's), or None."""
    try:
        pid = int(Path(state or Path.home() / ".phonedock", "hub.pid").read_text())
    except (OSError, ValueError):
        return None
    return pid if alive(pid) else None


@contextlib.contextmanager
def leaving_no_process(home, *, own_mounts):
    """Kills what the block started, detached processes too, and nothing that another program started."""
    before = set(psutil.pids())

    def started():
        return [pid for pid in set(psutil.pids()) - before if _is_ours(pid, home, own_mounts)]

    try:
        yield
    finally:
        if os.name == "nt":  # Wine 8's server crashes if a process is killed before its first thread runs
            wait_until(lambda: not any(map(_is_starting, started())), "new processes to get going")
        # A dying process may start another, as a relay starts a hub.
        while ours := started():
            for pid in ours:
                with contextlib.suppress(psutil.NoSuchProcess):
                    psutil.Process(pid).kill()
            wait_until(lambda: not any(map(alive, ours)), "killed processes to end")


def _is_starting(pid):
    try:
        return time.time() - psutil.Process(pid).create_time() < _STARTING_SECONDS
    except psutil.NoSuchProcess:
        return False


def _is_ours(pid, home, own_mounts):
    try:
        process = psutil.Process(pid)
        return alive(pid) and (
            (own_mounts and os.readlink(f"/proc/{pid}/ns/mnt") == os.readlink("/proc/self/ns/mnt"))
            or psutil.Process() in process.parents()
            or pid == hub_pid(home / ".phonedock")
            or process.environ().get("HOME") == str(home)
        )
    except (psutil.Error, OSError):
        return False
