import hashlib
import json
import random
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.bridge.demo.wire import Caller, hello, refusal, rpc
from tests.rig import wait_until


def data(reply):
    return reply.result["structuredContent"]


@pytest.fixture
def caller(serverkit):
    with Caller(serverkit) as client:
        assert not client.open().call("start_session", pairing_code=serverkit.screen.code).failed
        assert not client.call("connect_server", server_id="staging").failed
        yield client


def test_there_is_one_session_until_a_reset(serverkit):
    first, second = Caller(serverkit), Caller(serverkit)
    assert refusal(first.tell(rpc("ping"))) == (400, -32000, "Bad Request: Server not initialized")
    assert first.open().greeting["serverInfo"]["version"] == "2.5.2+118"
    assert refusal(second.tell(hello())) == (400, -32600, "Invalid Request: Server already initialized")
    assert refusal(second.tell(rpc("ping"))) == (
        400,
        -32000,
        "Bad Request: Mcp-Session-Id header is required",
    )
    for message in (hello(), rpc("ping")):
        assert refusal(second.tell(message, mcp_session_id="stale")) == (404, -32000, "Session not found")
    assert refusal(first.tell([rpc("ping")]))[:2] == (400, -32600)
    assert refusal(first.tell(rpc("ping"), mcp_protocol_version="2026-07-28"))[:2] == (400, -32600)
    assert first.put(first.url).status_code == 405
    assert first.tell(rpc("ping")).text == 'event: message\ndata: {"jsonrpc":"2.0","id":1,"result":{}}\n\n'
    assert first.call("nonsense").error == {"code": -32602, "message": "Tool 'nonsense' not found"}
    assert first.delete(first.url).status_code == 200
    assert second.tell(hello()).status_code == 404
    assert second.post(second.url + "/reset").is_success
    assert refusal(first.tell(rpc("ping")))[2] == "Bad Request: Server not initialized"
    assert second.open().ask("ping").result == {}


def test_only_the_code_on_the_screen_unlocks_the_tools(serverkit):
    assert serverkit.screen.code is None
    caller = Caller(serverkit).open()
    code = serverkit.screen.code
    assert caller.call("list_servers").failed
    assert caller.call("start_session", pairing_code="wrong").failed
    serverkit.skip(120)
    assert caller.call("start_session", pairing_code=code).failed
    assert serverkit.screen.code is None
    shown = caller.call("request_pairing_code").text
    assert serverkit.screen.code not in shown
    assert not caller.call("start_session", pairing_code=serverkit.screen.code).failed
    assert [server["id"] for server in data(caller.call("list_servers"))["servers"]] == [
        "staging",
        "production",
    ]
    caller.call("end_session")
    assert caller.call("list_servers").failed
    assert caller.get(caller.url + "/file?path=/etc/hostname").status_code == 403


def test_commands_run_on_the_active_simulated_server_and_nowhere_else(serverkit, caller, home):
    def output(command, tool="run_command", **more):
        return data(caller.call(tool, command=command, **more))["output"]

    assert output("cat hostname", cwd="/etc") == "staging\n"
    assert output("whoami", "run_command_sudo") == "root\n"
    assert caller.call("run_command", command="ls; sudo ls").failed
    assert "knows only" in output(f"touch {home}/made")
    assert output("cat ../../../etc/passwd") == "No such file or directory\n"
    assert output("echo 'open") == "No closing quotation\n"
    assert not list(home.iterdir())
    details = {"host": "h", "port": 22, "username": "u", "os": "ubuntu", "version": "24", "password": "p"}
    caller.call("connect_server", server_id=data(caller.call("add_server", name="new", **details))["id"])
    assert output("hostname") == "new\n"
    assert serverkit.fleet.servers["production"].history == []
    serverkit.switch_sudo(on=False)
    assert caller.call("run_command_sudo", command="ls").error["code"] == -32602


def test_cancel_command_stops_a_long_command(serverkit, caller):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(caller.call, "run_command", command="tail -f /var/log/app.log")
        wait_until(lambda: serverkit.fleet.running)
        caller.call("cancel_command")
        assert data(running.result())["exit_code"] == 130


def test_sql_goes_by_its_first_keyword_and_stays_in_memory(caller, home):
    assert caller.call("run_dml_sql", sql="SELECT 1").failed
    details = {
        "engine": "mysql",
        "host": "h",
        "port": 1,
        "username": "u",
        "database": "d",
        "password": "hush",
    }
    added = data(caller.call("add_database_connection", name="new", **details))["id"]
    caller.call("update_database_connection", connection_id=added, name="renamed")
    assert caller.call("connect_database", connection_id=added).text == "Connected to renamed."
    assert "hush" not in caller.call("list_database_connections").text
    assert caller.call("run_dml_sql", sql="DROP TABLE orders").failed
    caller.call("run_control_sql", sql="BEGIN")
    assert data(caller.call("run_ddl_sql", sql="truncate table orders"))["affected_rows"] == 3
    caller.call("run_control_sql", sql="ROLLBACK")
    assert data(caller.call("run_dml_sql", sql="select count(*) from orders"))["rows"] == [[3]]
    for escape in (f"ATTACH '{home}/x' AS x", f"SELECT 1; VACUUM INTO '{home}/x'", "SELECT zeroblob(1e9)"):
        assert all(caller.call(f"run_{kind}_sql", sql=escape).failed for kind in ("ddl", "dml", "control"))
    assert not list(home.iterdir())
    caller.call("remove_database_connection", connection_id=added)
    assert caller.call("run_dml_sql", sql="SELECT 1").failed


def test_files_go_both_ways_and_stay_in_the_phones_folder(serverkit, caller, home):
    content, path = random.Random(1).randbytes(3_000_000), f"/../{home.as_posix()}/a file"
    route = {"url": caller.url + "/file", "params": {"path": path}}
    assert caller.get(**route).status_code == 404
    assert caller.post(**route, content=content).json() == {"bytes": len(content)}
    assert caller.get(**route).content == content
    assert (
        hashlib.sha256(content).hexdigest() in caller.call("run_command", command=f"sha256sum '{path}'").text
    )
    assert not list(home.iterdir())
    kept = serverkit.fleet.servers["staging"].file(path)
    caller.call("connect_server", server_id="production")
    assert caller.get(**route).status_code == 404
    serverkit.close()
    assert not kept.parent.exists()


def test_a_broadcast_is_answered_with_the_address_on_that_network(lans, phones):
    wifi, pocket = lans.network(), lans.host()
    wifi.plug(lans.here, "10.77.0.1/24")
    wifi.plug(pocket, "10.77.0.2/24")
    with pocket.entered():
        phones.serverkit(host="0.0.0.0", port=8080, discoverable=True).restart()
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        probe.settimeout(10)
        for datagram in (b"\xff", b"[]", b"[" * 2000, b'{"type":"serverkit-discover","v":1}'):
            probe.sendto(datagram, ("10.77.0.255", 41234))
        announced = json.loads(probe.recv(2048))
    assert announced == {
        "type": "serverkit-announce",
        "v": 1,
        "name": "Demo ServerKit",
        "url": "http://10.77.0.2:8080/mcp",
    }
