"""A phone of `phones.py` in a process of its own, which can be killed or frozen like a real one."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

import psutil

from tests.rig.processes import spawn


class PhoneProcess:
    """`kind` is "autojs6" or "serverkit"; the options are that phone's. Has `url`, `port` and `token`."""

    def __init__(self, kind, **options):
        self._kind, self._options = kind, options
        self.start()

    def start(self):
        """After `kill`, the phone comes back with its port and token, and nothing else."""
        self.process = spawn(
            *(sys.executable, "-m", __name__, self._kind),
            cwd=Path(__file__).parents[2],
            env=dict.fromkeys(("TMPDIR", "TEMP"), Path.home().parent),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(json.dumps(self._options), file=self.process.stdin)
        self.url, self.port, self.token = self.ask("phone.url, phone.port, getattr(phone, 'token', None)")
        self._options |= {"port": self.port} | ({"token": self.token} if self.token else {})

    def ask(self, expression):
        """The value of an expression such as "phone.screen.code", "phone.allow()" or "phone.ran"."""
        print(expression, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, "The phone's process has ended"
        return json.loads(answer)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def freeze(self):
        """The system still accepts connections, but the app answers nothing."""
        psutil.Process(self.process.pid).suspend()

    def thaw(self):
        psutil.Process(self.process.pid).resume()

    def close(self):
        if self.process.returncode is None:
            self.kill()


class Phones:
    """Starts phones and closes them after the test. See `phones.py`, which is slow to import."""

    def __init__(self, cleanup):
        self._cleanup = cleanup

    def autojs6(self, **options):
        from tests.rig.phones import AutoJs6

        return self._keep(AutoJs6(**options)).start()

    def serverkit(self, **options):
        from tests.rig.phones import ServerKit

        return self._keep(ServerKit(**options)).start()

    def process(self, kind, **options):
        return self._keep(PhoneProcess(kind, **options))

    def _keep(self, phone):
        self._cleanup.callback(phone.close)
        return phone


def _serve(kind):
    with contextlib.ExitStack() as cleanup:
        phone = getattr(Phones(cleanup), kind)(**json.loads(sys.stdin.readline()))
        for expression in sys.stdin:
            print(json.dumps(eval(expression, {"phone": phone}), default=repr), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
