"""What each tool does to the phone's active server or database."""

import re
from enum import StrEnum
from typing import NamedTuple

from phonedock_bridge.kinds.serverkit.catalogue import HOUSEKEEPING, OWN_NAMES, TRANSFERS
from phonedock_bridge.wire.faults import Unsent
from phonedock_bridge.wire.message import Message

_BOOKKEEPING = ("list_servers", "add_server", "list_database_connections", "add_database_connection")
_COMMANDS = ("run_command", "run_command_sudo")
_QUERIES = ("run_ddl_sql", "run_dml_sql", "run_control_sql")
_SWITCHES = {"connect_server": "server_id", "connect_database": "connection_id"}
_EDITS = re.compile(r"(?:update|edit|remove|delete)_(?:server|database_connection)$")
_USE_STATEMENT = re.compile(r"(?im)(?:^|;|\*/)[ \t]*+use[\s`\"\[]++(?!index\b|key\b)")
# A tool that the app adds later is judged by its name.
_ABOUT_DATABASES = re.compile(r"(?i)sql|database|query|(?:\b|_)db(?:\b|_)")
_MAY_SWITCH = re.compile(r"(?i)(?:(?:dis|re)?connect|switch|use|select|choose|set_active)(?:_|$)")


class Slot(StrEnum):
    SERVER = "server"
    DATABASE = "database"

    def choose_again(self) -> Unsent:
        if self is Slot.SERVER:
            return Unsent(
                "The phone's active server may not be the one that this app means, so nothing was sent.",
                "Choose the server again with connect_server.",
            )
        return Unsent(
            "The phone's active database may not be the one that this app means, so nothing was sent.",
            "Choose the database again with connect_database.",
        )


class Role(NamedTuple):
    """Without `switches`, the call just uses what is active in its slot."""

    slot: Slot
    switches: bool = False
    choice: str | None = None  # what it switches to, if that has a name
    starts_from_active: bool = False  # a switch that may lead nowhere new, such as SQL's USE
    edits: str | None = None  # the saved entry that it changes, which may be the active one
    is_guess: bool = False  # so it may use the other slot too

    @property
    def rebinds(self) -> bool:
        return self.switches and self.edits is None


def role_of(call: Message) -> Role | None:
    """None for a call that has nothing to do with either."""
    name = str(call.param("name"))
    if name in TRANSFERS or name in _COMMANDS:
        return Role(Slot.SERVER)
    if name in OWN_NAMES or name in HOUSEKEEPING or name in _BOOKKEEPING:
        return None
    slot = Slot.DATABASE if _ABOUT_DATABASES.search(name) else Slot.SERVER
    if name in _SWITCHES:
        return Role(slot, switches=True, choice=str(call.param("arguments", _SWITCHES[name])))
    if _EDITS.match(name):
        edited = call.param("arguments", "connection_id" if slot is Slot.DATABASE else "server_id")
        return Role(slot, switches=True, edits=str(edited))
    runs_use = slot is Slot.DATABASE and _USE_STATEMENT.search(str(call.param("arguments", "sql")))
    if runs_use or _MAY_SWITCH.match(name):
        return Role(slot, switches=True, starts_from_active=True)
    return Role(slot, is_guess=name not in _QUERIES)
