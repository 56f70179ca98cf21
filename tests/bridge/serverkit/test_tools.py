import json

import pytest
from starlette.responses import PlainTextResponse

from phonedock_bridge import __version__
from phonedock_bridge.api.intents import Diagnose, Look
from phonedock_bridge.demo.toolbox import tool
from phonedock_bridge.kinds.serverkit import line
from tests.bridge.serverkit.helpers import added, hostname, ok, pair, refused, roaming, start_long_command
from tests.rig import wait_until
from tests.rig.hub import ask, save, view
from tests.rig.phones import ServerKit

OURS = {"start_here", "serverkit_mcp_version", "download_file", "upload_file"}
FINDING = {"discover_servers", "connect", "disconnect"}
OTHER_ANSWERS = {
    "json_replies": True,
    "plain_errors": True,
    "reopens_after_delete": True,
    "choice_survives": False,
    "gates_everything": True,
    "gates_files": False,
    "tells_sizes": False,
}


def test_the_first_list_is_complete_and_annotated_with_no_phone(hub):
    bridge = roaming()
    tools = bridge.tools()
    assert "start_here" in bridge.greeting["instructions"]
    assert set(tools) == OURS | FINDING | set(ServerKit.fleet_class.specs)
    for name, spec in ServerKit.fleet_class.specs.items():
        ours, phones = tools[name]["inputSchema"], spec.listing.input_schema
        assert set(ours.get("required", ())) == set(phones.get("required", ())), name
        assert set(ours["properties"]) >= set(phones["properties"]), name
    looks = {name for name, listed in tools.items() if listed["annotations"]["readOnlyHint"]}
    assert looks == {
        *("start_here", "serverkit_mcp_version", "discover_servers"),
        *("list_servers", "list_database_connections"),
    }
    assert tools["run_ddl_sql"]["annotations"]["destructiveHint"]
    assert "Production safety" in ok(bridge.call("start_here"))
    assert "Call discover_servers, then connect" in refused(bridge.call("list_servers"))


@pytest.mark.namespaces
@pytest.mark.parametrize("answers", [{}, OTHER_ANSWERS], ids=["usual", "other"])
def test_an_agent_drives_every_tool(phones, home, answers):
    phone = phones.serverkit(discoverable=not answers, **answers)
    phone.switch_sudo(on=True)
    (project := home / "project").mkdir()
    bridge, used = roaming(cwd=project), set()

    def call(tool, /, **arguments):
        used.add(tool)
        return ok(bridge.call(tool, **arguments))

    if not answers:
        assert json.loads(call("discover_servers")) == [{"name": phone.name, "url": phone.url}]
    assert "pairing code" in call("connect", url=f"127.0.0.1:{phone.port}")
    call("request_pairing_code")
    call("start_session", pairing_code=phone.screen.code)
    assert "2.5.2+118, which is compatible" in call("start_here")
    versions = json.loads(call("serverkit_mcp_version"))
    assert (versions["version"], versions["appVersion"]) == (__version__, "2.5.2+118")
    login = {"host": "db.example.com", "port": 22, "username": "deploy", "password": "hunter2-ssh"}
    server = json.loads(call("add_server", name="new", os="ubuntu", version="24", **login))["id"]
    assert server in call("list_servers")
    call("connect_server", server_id=server, password=login["password"])
    assert "deploy" in call("run_command", command="whoami")
    assert "root" in call("run_command_sudo", command="whoami")
    assert call("cancel_command") == "No command is running."
    assert "4 bytes" in call("download_file", remote_path="/etc/hostname", local_path="name.txt")
    assert "4 bytes" in call("upload_file", local_path="name.txt", remote_path="/tmp/a b&c=ü+%.txt")
    assert phone.fleet.server.file("/tmp/a b&c=ü+%.txt").read_bytes() == b"new\n"
    saved = call("add_database_connection", name="shop", engine="postgres", database="shop", **login)
    database = json.loads(saved)["id"]
    call("update_database_connection", connection_id=database, name="store")
    assert "store" in call("list_database_connections")
    call("connect_database", connection_id=database)
    call("run_control_sql", sql="BEGIN")
    call("run_ddl_sql", sql="CREATE TABLE notes (text TEXT)")
    assert "teapot" in call("run_dml_sql", sql="SELECT item FROM orders")
    call("remove_database_connection", connection_id=database)
    call("end_session")
    assert not phone.fleet.unlocked
    listed = set(bridge.tools())
    call("disconnect")
    assert phone.session is None
    assert listed - used <= ({"discover_servers"} if answers else set())
    assert not any(b"hunter2" in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_adding_watching_diagnosing_and_starting_open_no_session(kit, tray):
    bridge = added()
    assert set(bridge.tools()) == OURS | set(ServerKit.fleet_class.specs)
    ok(bridge.call("start_here"))
    ok(bridge.call("cancel_command"))
    assert [finding.advice for finding in ask(Diagnose("Kit"))] == [None, None]
    assert ask(Look(probe=True)).phones[0].kind == "serverkit"
    assert bridge.close() == 0
    assert not kit.seen("initialize")
    assert kit.screen.code is None


def test_a_server_that_only_sounds_like_serverkit_is_generic(serverkit, hub):
    async def no_other_routes(app, scope, receive, send):
        await (app if scope["path"] == "/mcp" else PlainTextResponse("Cannot GET", 404))(scope, receive, send)

    serverkit.wrappers.append(no_other_routes)
    assert save(serverkit).kind == "generic"


class LaterFleet(ServerKit.fleet_class):
    @tool()
    async def restart_service(self) -> str:
        """A tool that a later app adds."""
        return f"Restarted on {self.active_server().name}."


def test_the_phones_own_list_wins_and_is_remembered(phones, hub, monkeypatch):
    monkeypatch.setattr(ServerKit, "fleet_class", LaterFleet)
    save(phone := phones.serverkit(), "Kit")
    phone.switch_sudo(on=False)
    bridge = added()
    assert "restart_service" not in bridge.tools()
    pair(bridge, phone, "staging").wait_for("notifications/tools/list_changed")
    tools = bridge.tools()
    assert "run_command_sudo" not in tools
    assert tools["restart_service"]["annotations"] == {"readOnlyHint": False, "destructiveHint": True}
    assert ok(bridge.call("restart_service")) == "Restarted on staging."

    other = added("zed")
    assert other.tools() == tools
    ok(other.call("connect_server", server_id="production"))
    assert "connect_server" in refused(bridge.call("restart_service"))
    phone.switch_sudo(on=True)
    other.wait_for("notifications/tools/list_changed")
    assert "run_command_sudo" in other.tools()
    assert view().tool_count == len(LaterFleet.specs)


@pytest.mark.parametrize(
    ("version", "compatible"), [("2.4.0+117", False), ("3.0.0+1180", True), ("1.0", None)]
)
def test_the_apps_build_is_judged(phones, hub, version, compatible):
    bridge = roaming(phones.serverkit(version=version))
    report = json.loads(ok(bridge.call("serverkit_mcp_version")))
    assert (report["appVersion"], report["appCompatible"]) == (version, compatible)
    assert ("update the app" in ok(bridge.call("start_here"))) is not bool(compatible)


def test_a_silent_command_shows_progress_and_is_not_cut_off(kit, monkeypatch):
    monkeypatch.setattr(line, "_HEARTBEAT_SECONDS", 0.02)
    monkeypatch.setattr(kit.fleet, "progress_seconds", 1000)
    bridge = pair(added(), kit, "staging")
    call = start_long_command(bridge, kit, progress=7)
    wait_until(lambda: len(bridge.received("notifications/progress")) > 2, "heartbeats")
    first, second, *_ = (notice["params"] for notice in bridge.received("notifications/progress"))
    assert first["progressToken"] == 7
    assert first["progress"] < second["progress"]
    assert call not in bridge.replies
    ok(bridge.call("cancel_command"))


def test_each_client_has_its_own_timeout(kit):
    patient = pair(added(), kit, "staging")
    hasty = added("zed", "--timeout", "0.2")
    assert "timed out" in refused(hasty.call("run_command", command="sleep 30"))
    ok(patient.call("run_command", command="sleep 0.3"))
    assert hostname(patient) == "staging"
