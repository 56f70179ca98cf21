"""A simulated Ubuntu server and a simulated database. No command reaches a shell, and no path a disk."""

import asyncio
import hashlib
import posixpath
import shlex
import sqlite3
import time
import uuid
from pathlib import Path
from typing import Any

from phonedock_bridge.demo.toolbox import ToolFailure

_FIXED_OUTPUT = {
    "df": "Filesystem  Size  Used Avail Use% Mounted on\n/dev/vda1    78G   31G   47G  40% /\n",
    "free": "        total   used   free\nMem:    7.8Gi  2.9Gi  4.9Gi\n",
    "uname": "Linux 6.8.0 x86_64 (simulated)\n",
    "uptime": "up 41 days,  3:07,  1 user,  load average: 0.18, 0.22, 0.20\n",
}
_KNOWN = "cat, df, echo, free, history, hostname, ls, pwd, sha256sum, sleep, tail -f, uname, uptime, whoami"
_LONGEST_OUTPUT, _MOST_ROWS, _SQL_SECONDS = 64 * 1024, 200, 1


class Machine:
    """Its files are kept in `folder` under random names. `history` has every command that it ran."""

    def __init__(self, name: str, host: str, username: str, folder: Path) -> None:
        self.name, self.host, self.username = name, host, username
        self.history: list[str] = []
        self._folder = folder
        self._files: dict[str, Path] = {}
        self.file("/etc/hostname").write_bytes(f"{name}\n".encode())
        self.file("/var/log/app.log").write_bytes(b"INFO started\nINFO listening on port 443\n")

    def file(self, path: str) -> Path:
        """Where the server's file is kept, whether or not it exists."""
        return self._files.setdefault(self._absolute(path), self._folder / uuid.uuid4().hex)

    async def run(self, command: str, cwd: str | None, user: str) -> tuple[int, str]:
        """The exit code and the output."""
        self.history.append(command)
        folder = self._absolute(cwd or ".")
        try:
            words = shlex.split(command)
            match words:
                case ["sleep", seconds]:
                    await asyncio.sleep(float(seconds))
                    return 0, ""
                case ["tail", "-f", *_]:
                    await asyncio.Event().wait()
            return await asyncio.to_thread(self._answer, words, folder, user)
        except ValueError as error:
            return 2, f"{error}\n"
        except FileNotFoundError:
            return 1, "No such file or directory\n"

    def _answer(self, words: list[str], folder: str, user: str) -> tuple[int, str]:
        answers = {**_FIXED_OUTPUT, "hostname": f"{self.name}\n", "pwd": f"{folder}\n", "whoami": f"{user}\n"}
        match words:
            case [program, *_] if program in answers:
                return 0, answers[program]
            case ["echo", *rest]:
                return 0, " ".join(rest) + "\n"
            case ["history"]:
                return 0, "\n".join(self.history) + "\n"
            case ["ls", *rest]:
                named = [word for word in rest if not word.startswith("-")]
                return 0, self._list(self._absolute(posixpath.join(folder, *named[:1])))
            case ["cat", path]:
                with self.file(posixpath.join(folder, path)).open("rb") as file:
                    return 0, file.read(_LONGEST_OUTPUT).decode(errors="replace")
            case ["sha256sum", path]:
                with self.file(posixpath.join(folder, path)).open("rb") as file:
                    return 0, f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path}\n"
        return 127, f"This simulated server knows only: {_KNOWN}\n"

    def _list(self, folder: str) -> str:
        start = folder.rstrip("/") + "/"
        inside = (
            path for path, kept in list(self._files.items()) if path.startswith(start) and kept.exists()
        )
        return "".join(sorted({path.removeprefix(start).partition("/")[0] + "\n" for path in inside}))

    def _absolute(self, path: str) -> str:
        return posixpath.normpath(posixpath.join("/home", self.username, path))


class Database:
    """SQLite, confined to memory. `details` are the saved connection's fields, without its password."""

    def __init__(self, details: dict[str, Any]) -> None:
        self.details = details
        self.sqlite = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self.sqlite.executescript(
            """
            PRAGMA temp_store = MEMORY;
            PRAGMA max_page_count = 16384;
            CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT, quantity INTEGER);
            INSERT INTO orders (item, quantity) VALUES ('teapot', 2), ('notebook', 12), ('lamp', 1);
            """
        )
        # ATTACH and VACUUM INTO are the ways from SQL to a file, and a PRAGMA could lift the limits.
        self.sqlite.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self.sqlite.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_OUTPUT)
        self.sqlite.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_PRAGMA else sqlite3.SQLITE_OK
        )

    def execute(self, sql: str) -> dict[str, Any]:
        deadline = time.monotonic() + _SQL_SECONDS
        self.sqlite.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        try:
            cursor = self.sqlite.execute(sql)
            rows = cursor.fetchmany(_MOST_ROWS)
        except sqlite3.Error as error:
            raise ToolFailure(f"SQL error: {error}") from None
        finally:
            self.sqlite.set_progress_handler(None, 0)
        return {
            "columns": [column[0] for column in cursor.description or ()],
            "rows": [[cell.hex() if isinstance(cell, bytes) else cell for cell in row] for row in rows],
            "affected_rows": max(cursor.rowcount, 0),
        }
