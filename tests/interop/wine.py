"""A fresh Windows for one test: a copy of the Wine prefix that `scripts/interop` made."""

import os
import re
import subprocess
import threading

from tests.interop.packages import CHECKOUT, TOOLS
from tests.rig import require, run, spawn

PYTHON = TOOLS / "windows-test" / "python.exe"


class Windows:
    """Sets the variables with which `wine`, started by any of the rig's helpers, runs in this copy."""

    def __init__(self, folder, monkeypatch):
        require("wine")
        self.prefix = folder / "wine"
        run("cp", "-a", "--reflink=auto", TOOLS / "wine", self.prefix, check=True, timeout=300)
        [self.profile] = (user for user in self.prefix.glob("drive_c/users/*") if user.name != "Public")
        monkeypatch.setenv("WINEPREFIX", str(self.prefix))
        monkeypatch.setenv("WINEDEBUG", "-all")
        monkeypatch.setenv("WINEPATH", windows_path(PYTHON.parent / "Library" / "bin"))
        # Started here, Wine's own services hold no test's pipes open.
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        for command in (("wineserver", "-p"), ("wine", "cmd", "/c", "exit")):
            assert spawn(*command, **quiet).wait(120) == 0
        self._programs = []
        threading.Thread(target=self._end_programs_with_server, daemon=True).start()

    def _end_programs_with_server(self):
        """Without their server they would wait for ever."""
        subprocess.run(["wineserver", "--wait"], check=False)
        for program in self._programs:
            program.kill()

    def close(self):
        run("wineserver", "--kill")
        run("rm", "-rf", self.prefix)

    def run(self, *command, stdin="", check=True, timeout=180, **options):
        """The output, without stderr: Wine hands that on even to detached programs, so it never ends."""
        errors, their_errors = os.pipe()
        os.set_blocking(errors, False)
        with open(errors, "rb") as so_far, open(their_errors, "wb") as stderr:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
            process = spawn("wine", *command, **pipes, **options)
            self._programs.append(process)
            output = (
                process.communicate(stdin.encode(), timeout)[0].decode(errors="replace").replace("\r", "")
            )
            assert not (check and process.returncode), f"{command} failed:\n{output}{so_far.read()}"
        return output

    def python(self, code):
        return self.run(PYTHON, "-X", "utf8", "-c", code).strip()

    def registry(self, key, name):
        """A value of the user's registry, or None."""
        code = f"from winreg import *; print(QueryValueEx(OpenKey(HKEY_CURRENT_USER, {key!r}), {name!r})[0])"
        return self.run(PYTHON, "-X", "utf8", "-c", code, check=False).strip() or None

    def set_registry(self, key, name, value):
        self.run("reg", "add", f"HKCU\\{key}", "/v", name, "/t", "REG_EXPAND_SZ", "/d", value, "/f")

    def secrets(self):
        """Phonedock's tokens in Credential Manager, as one text."""
        imports = (
            f"import sys; sys.path.append({str(CHECKOUT)!r}); from tests.rig.systems import SystemKeyring"
        )
        return self.python(f"{imports}; print(*SystemKeyring().secrets())")

    def file(self, path):
        """Where a path on drive C: is on this machine."""
        return self.prefix / "drive_c" / re.sub(r"^C:\\", "", path).replace("\\", "/")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")
