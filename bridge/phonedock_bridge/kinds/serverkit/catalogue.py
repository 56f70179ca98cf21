"""The tools that a client is shown: ours, then the phone's, or its usual ones until it has been met."""

from functools import lru_cache
from typing import Any

from phonedock_bridge.hub.remembered import Remembered, as_text
from phonedock_bridge.wire import jsontext

Tool = dict[str, Any]

_LOOKS = {"readOnlyHint": True, "destructiveHint": False}
_ADDS = {"readOnlyHint": False, "destructiveHint": False}
_DESTROYS = {"readOnlyHint": False, "destructiveHint": True}

TRANSFERS = ("download_file", "upload_file")
# These change nothing on a server, and an app that may only look still has to pair.
HOUSEKEEPING = frozenset(
    {"connect", "disconnect", "request_pairing_code", "start_session", "end_session", "cancel_command"}
)


def _tool(name: str, hints: dict[str, bool], description: str, /, **fields: dict[str, Any]) -> Tool:
    """A field is required unless its name ends in an underscore."""
    schema: dict[str, Any] = {
        "type": "object",
        "properties": {field.rstrip("_"): shape for field, shape in fields.items()},
    }
    if required := [field for field in fields if not field.endswith("_")]:
        schema["required"] = required
    return {"name": name, "description": description, "inputSchema": schema, "annotations": hints}


def _field(description: str, kind: str = "string", **more: object) -> dict[str, Any]:
    return {"type": kind, "description": description, **more}


_LOCAL_PATH = _field("A file on this computer. A relative path starts at the working folder.")
_REMOTE_PATH = _field("A file on the connected server.")
_COMMAND = {"command": _field("The shell command."), "cwd_": _field("The folder to run it in.")}
_SQL = _field("One SQL statement.")
_CONNECTION_ID = _field("An id from list_database_connections.")
_DATABASE = {
    "name": _field("A name for the connection."),
    "engine": _field("The database engine, as the app names it."),
    "host": _field("The database's host."),
    "port": _field("The database's port.", "number"),
    "username": _field("The database user."),
    "database": _field("The database's name."),
    "password": _field("The user's password."),
    "ssl_": _field("Whether to use TLS.", "boolean"),
}

_OURS = (
    _tool("start_here", _LOOKS, "Read this first: how to work safely on servers through ServerKit."),
    _tool(
        "serverkit_mcp_version",
        _LOOKS,
        "Gives the versions of Phonedock and of the ServerKit app, whether they fit, and how to update.",
    ),
    _tool(
        "download_file",
        _DESTROYS,
        "Copies a file from the connected server to this computer. Returns a byte count, not the content.",
        remote_path=_REMOTE_PATH,
        local_path=_LOCAL_PATH,
        overwrite_=_field("Replace the local file if it exists.", "boolean"),
    ),
    _tool(
        "upload_file",
        _DESTROYS,
        "Copies a file from this computer to the connected server, where it may replace one. "
        "Returns a byte count.",
        local_path=_LOCAL_PATH,
        remote_path=_REMOTE_PATH,
    ),
)
_FINDING = (
    _tool("discover_servers", _LOOKS, "Finds ServerKit phones on the local network. Returns [{name, url}]."),
    _tool(
        "connect",
        _ADDS,
        "Connects to a ServerKit phone, which then shows a pairing code.",
        url=_field("A URL from discover_servers, or ip:port."),
    ),
    _tool("disconnect", _ADDS, "Disconnects from the phone. Other AI apps that use it stay connected."),
)
_USUAL = (
    _tool("request_pairing_code", _ADDS, "Shows a new pairing code on the phone's screen."),
    _tool(
        "start_session",
        _ADDS,
        "Unlocks the other tools with the code that the user reads from the phone. Never guess it.",
        pairing_code=_field("The code on the phone's screen."),
    ),
    _tool("end_session", _ADDS, "Locks the tools again."),
    _tool(
        "run_command", _DESTROYS, "Runs a shell command on the connected server, without sudo.", **_COMMAND
    ),
    _tool(
        "run_command_sudo",
        _DESTROYS,
        "Runs a shell command as root on the connected server, if the owner has enabled that in the app.",
        **_COMMAND,
    ),
    _tool("cancel_command", _DESTROYS, "Stops your running command. Detached processes go on."),
    _tool("list_servers", _LOOKS, "Lists the servers saved on the phone, without their credentials."),
    _tool(
        "add_server",
        _ADDS,
        "Saves a server on the phone without connecting. Give a password or a private key, not both.",
        name=_field("A name for the server."),
        host=_field("Its host name or address."),
        port=_field("Its SSH port.", "number"),
        username=_field("The SSH user."),
        os=_field("Its operating system.", enum=["ubuntu"]),
        version=_field("Its Ubuntu release.", enum=["20", "22", "24"]),
        password_=_field("The SSH password."),
        private_key_=_field("A private key, as PEM text."),
        key_passphrase_=_field("The key's passphrase."),
    ),
    _tool(
        "connect_server",
        _ADDS,
        "Chooses the server that commands and file transfers act on, in place of the previous one.",
        server_id=_field("An id from list_servers."),
        password_=_field("The SSH password, if the phone has none saved."),
    ),
    _tool("list_database_connections", _LOOKS, "Lists the database connections saved on the phone."),
    _tool("add_database_connection", _ADDS, "Saves a database connection on the phone.", **_DATABASE),
    _tool(
        "update_database_connection",
        _DESTROYS,
        "Changes the given fields of a saved database connection.",
        connection_id=_CONNECTION_ID,
        **{f"{field.rstrip('_')}_": shape for field, shape in _DATABASE.items()},
    ),
    _tool(
        "remove_database_connection",
        _DESTROYS,
        "Removes a saved database connection from the phone.",
        connection_id=_CONNECTION_ID,
    ),
    _tool(
        "connect_database",
        _ADDS,
        "Chooses the database that SQL acts on, in place of the previous one.",
        connection_id=_CONNECTION_ID,
    ),
    _tool(
        "run_ddl_sql",
        _DESTROYS,
        "Runs CREATE, ALTER, DROP or TRUNCATE on the connected database. Get the user's consent first.",
        sql=_SQL,
    ),
    _tool("run_dml_sql", _DESTROYS, "Reads or changes rows of the connected database.", sql=_SQL),
    _tool(
        "run_control_sql",
        _DESTROYS,
        "Runs a transaction or permission statement on the connected database.",
        sql=_SQL,
    ),
)

USUAL_TOOLS = jsontext.encode({"tools": _USUAL})
FINDING_NAMES = frozenset(tool["name"] for tool in _FINDING)
OWN_NAMES = FINDING_NAMES | {tool["name"] for tool in _OURS}

_HINTS = {tool["name"]: tool["annotations"] for tool in _USUAL}


@lru_cache(maxsize=16)
def listing(phones_tools: str, *, finds_phone: bool) -> Remembered:
    """`phones_tools` is the phone's own `tools/list` result, or empty."""
    tools = [jsontext.encode(tool) for tool in (*_OURS, *(_FINDING if finds_phone else ()))]
    for tool in jsontext.elements(jsontext.find(phones_tools.encode() or USUAL_TOOLS, "tools") or b"[]"):
        name = jsontext.value(tool, "name")
        if isinstance(name, str) and name not in OWN_NAMES:
            tools.append(_annotated(bytes(tool), name))
    return Remembered(tools=as_text(jsontext.as_object({"tools": jsontext.as_array(tools)})))


def _annotated(tool: bytes, name: str) -> bytes:
    given = jsontext.value(tool, "annotations")
    given = given if isinstance(given, dict) else {}
    if given.keys() & _DESTROYS.keys():
        return tool
    return jsontext.replace(tool, ("annotations",), jsontext.encode(given | _HINTS.get(name, _DESTROYS)))


def code_argument(phones_tools: str, code: str) -> dict[str, object]:
    """A typed code as `start_session` wants it: older builds call it a pin, and it may be a number."""
    for tool in jsontext.value(phones_tools.encode(), "tools") or ():
        match tool:
            case {"name": "start_session", "inputSchema": {"properties": dict(fields)}} if fields:
                name = "pairing_code" if "pairing_code" in fields else next(iter(fields))
                match fields[name]:
                    case {"type": "integer" | "number"} if code.isdecimal():
                        return {name: int(code)}
                return {name: code}
    return {"pairing_code": code}
