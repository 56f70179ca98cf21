"""The tools of the pretend ServerKit phone, and the servers and databases that they act on."""

import asyncio
import itertools
import re
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, TypeVar

from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from phonedock_bridge.demo.machine import Database, Machine
from phonedock_bridge.demo.toolbox import Toolbox, ToolFailure, tool
from phonedock_bridge.demo.wire import INVALID_PARAMS

CODE_SECONDS = 120
_ABOUT = "This is Phonedock's demo of ServerKit. Its servers and databases are simulated."
_BECOMES_ROOT = re.compile(r"(?:^|[;&|(])\s*(?:sudo|doas|su|pkexec)\b")
Saved = TypeVar("Saved")


class Fleet(Toolbox):
    """The phone has one active server and one active database, whoever chose them."""

    version = "2.5.2+118"
    open_to_all = frozenset({"request_pairing_code", "start_session", "end_session", "cancel_command"})
    ddl = frozenset({"CREATE", "ALTER", "DROP", "TRUNCATE"})
    dml = frozenset({"SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "REPLACE"})
    control = frozenset({"BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE", "GRANT", "REVOKE"})

    def __init__(self, now: Callable[[], float], on_code: Callable[[], None]) -> None:
        self.unlocked = False
        self.server: Machine | None = None
        self.database: Database | None = None
        self.running: list[asyncio.Task[tuple[int, str]]] = []
        self._now, self._on_code = now, on_code
        self._code = "", 0.0
        self._numbers = itertools.count(1)
        self._temporary = tempfile.TemporaryDirectory(prefix="phonedock-demo-", ignore_cleanup_errors=True)
        self.servers: dict[str, Machine] = {}
        self.databases: dict[str, Database] = {}
        for name in ("staging", "production"):
            host = f"{name}.example.com"
            self.servers[name] = Machine(name, host, "deploy", Path(self._temporary.name))
            self.databases[f"{name}-db"] = Database(
                {"name": f"{name}-db", "engine": "postgres", "host": host}
            )

    @property
    def code(self) -> str | None:
        code, expiry = self._code
        return code if self._now() < expiry else None

    def mcp_server(self) -> Server[Any]:
        return Server(
            "serverkit",
            version=self.version,
            instructions=_ABOUT,
            on_list_tools=self.list_tools,
            on_call_tool=self.call_tool,
        )

    def show_code(self) -> None:
        self._code = f"{secrets.randbelow(10**6):06}", self._now() + CODE_SECONDS
        self._on_code()

    def lock(self) -> None:
        self.unlocked = False
        self._hide_code()

    def close(self) -> None:
        for database in self.databases.values():
            database.sqlite.close()
        self._temporary.cleanup()

    def active_server(self) -> Machine:
        if not self.server:
            raise ToolFailure("No server is connected. Call connect_server first.")
        return self.server

    def check_unlocked(self) -> None:
        if not self.unlocked:
            raise ToolFailure("No active session. Call start_session with the code on the phone's screen.")

    async def run(self, name: str, arguments: dict[str, Any]) -> Any:
        if name not in self.specs or self.is_off(name):
            raise MCPError(INVALID_PARAMS, f"Tool '{name}' not found")
        if name not in self.open_to_all:
            self.check_unlocked()
        return await super().run(name, arguments)

    @tool()
    async def request_pairing_code(self) -> str:
        """Shows a new pairing code on the demo phone's screen."""
        self.show_code()
        return "A new pairing code is on the phone's screen."

    @tool()
    async def start_session(self, pairing_code: str) -> str:
        """Unlocks the other tools with the code on the demo phone's screen."""
        if pairing_code != self.code:
            raise ToolFailure("The pairing code is wrong or has expired. Call request_pairing_code.")
        self.unlocked = True
        self._hide_code()
        return "Session started."

    @tool()
    async def end_session(self) -> str:
        """Locks the tools again."""
        self.lock()
        return "Session ended."

    @tool()
    async def run_command(self, command: str, cwd: str | None = None) -> dict[str, Any]:
        """Runs a command on the connected simulated server. `sleep N` and `tail -f FILE` take a while."""
        if _BECOMES_ROOT.search(command):
            raise ToolFailure("This tool does not run commands as root. Use run_command_sudo.")
        return await self._execute(command, cwd, self.active_server().username)

    @tool("sudo")
    async def run_command_sudo(self, command: str, cwd: str | None = None) -> dict[str, Any]:
        """Runs a command as root on the connected simulated server."""
        return await self._execute(command, cwd, "root")

    @tool()
    async def cancel_command(self) -> str:
        """Stops the command that was started last and is still running."""
        if not self.running:
            return "No command is running."
        self.running[-1].cancel()
        return "Command cancelled."

    @tool()
    async def list_servers(self) -> dict[str, Any]:
        """Lists the saved simulated servers."""
        return {
            "servers": [
                {"id": key, "name": saved.name, "host": saved.host, "connected": saved is self.server}
                for key, saved in self.servers.items()
            ]
        }

    @tool()
    async def add_server(
        self,
        name: str,
        host: str,
        port: int,
        username: str,
        os: Literal["ubuntu"],
        version: Literal["20", "22", "24"],
        password: str | None = None,
        private_key: str | None = None,
        key_passphrase: str | None = None,
    ) -> dict[str, Any]:
        """Saves another simulated server. The host is never contacted, and credentials are dropped."""
        if password and private_key:
            raise ToolFailure("Give a password or a private key, not both.")
        key = f"server-{next(self._numbers)}"
        self.servers[key] = Machine(name, host, username, Path(self._temporary.name))
        return {"id": key, "name": name}

    @tool()
    async def connect_server(self, server_id: str, password: str | None = None) -> str:
        """Makes a simulated server the active one, in place of any other."""
        self.server = _saved(self.servers, server_id)
        return f"Connected to {self.server.name}."

    @tool()
    async def list_database_connections(self) -> dict[str, Any]:
        """Lists the saved simulated databases."""
        return {
            "connections": [
                {"id": key, **saved.details, "connected": saved is self.database}
                for key, saved in self.databases.items()
            ]
        }

    @tool()
    async def add_database_connection(
        self,
        name: str,
        engine: str,
        host: str,
        port: int,
        username: str,
        database: str,
        password: str,
        ssl: bool = False,
    ) -> dict[str, Any]:
        """Saves another simulated database. The host is never contacted, and the password is dropped."""
        key = f"database-{next(self._numbers)}"
        self.databases[key] = Database({"name": name, "engine": engine, "host": host})
        return {"id": key, "name": name}

    @tool()
    async def update_database_connection(
        self,
        connection_id: str,
        name: str | None = None,
        host: str | None = None,
        password: str | None = None,
    ) -> dict[str, Any]:
        """Changes a saved simulated database's details."""
        details = _saved(self.databases, connection_id).details
        details.update(name=name or details["name"], host=host or details["host"])
        return {"id": connection_id, **details}

    @tool()
    async def remove_database_connection(self, connection_id: str) -> str:
        """Removes a saved simulated database."""
        if _saved(self.databases, connection_id) is self.database:
            self.database = None
        self.databases.pop(connection_id).sqlite.close()
        return "Connection removed."

    @tool()
    async def connect_database(self, connection_id: str) -> str:
        """Makes a simulated database the active one. Each starts with a table `orders`."""
        self.database = _saved(self.databases, connection_id)
        return f"Connected to {self.database.details['name']}."

    @tool()
    async def run_ddl_sql(self, sql: str) -> dict[str, Any]:
        """Runs CREATE, ALTER, DROP or TRUNCATE on the connected simulated database."""
        return self._query(sql, self.ddl)

    @tool()
    async def run_dml_sql(self, sql: str) -> dict[str, Any]:
        """Runs SELECT, INSERT, UPDATE or DELETE on the connected simulated database."""
        return self._query(sql, self.dml)

    @tool()
    async def run_control_sql(self, sql: str) -> dict[str, Any]:
        """Runs BEGIN, COMMIT or ROLLBACK on the connected simulated database."""
        return self._query(sql, self.control)

    def _hide_code(self) -> None:
        self._code = "", 0.0
        self._on_code()

    async def _execute(self, command: str, cwd: str | None, user: str) -> dict[str, Any]:
        server = self.active_server()
        job = asyncio.create_task(server.run(command, cwd, user))
        self.running.append(job)
        try:
            await asyncio.wait([job])
        finally:
            self.running.remove(job)
            job.cancel()
        exit_code, output = (130, "Command cancelled.\n") if job.cancelled() else job.result()
        return {"exit_code": exit_code, "output": output}

    def _query(self, sql: str, keywords: frozenset[str]) -> dict[str, Any]:
        if not self.database:
            raise ToolFailure("No database is connected. Call connect_database first.")
        first = re.match(r"\s*(\w*)", sql)
        if not first or first[1].upper() not in keywords:
            raise ToolFailure(f"This tool runs only: {', '.join(sorted(keywords))}.")
        return self.database.execute(re.sub(r"(?i)^\s*TRUNCATE(\s+TABLE)?\b", "DELETE FROM", sql))


def _saved(saved: dict[str, Saved], key: str) -> Saved:
    if key not in saved:
        raise ToolFailure("Nothing is saved under this id.")
    return saved[key]
