import base64
import hashlib
import io
import json

import anyio
import httpx2
import mcp
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

from phonedock_bridge.demo.pairing import client_name
from phonedock_bridge.demo.wire import Body
from tests.bridge.demo.wire import Caller, hello, messages, refusal, rpc, tool_call
from tests.rig import wait_until


@pytest.fixture
def caller(autojs6):
    with Caller(autojs6) as client:
        yield client


@pytest.fixture
def strict(phones):
    return phones.autojs6(allow_all=False, rate_limits=False)


def first_event_id(response):
    return next(line for line in response.iter_lines() if line.startswith("id: "))[4:]


def test_the_sdk_client_gets_a_screenshot_and_valid_structured_results(autojs6):
    async def use():
        async with (
            httpx2.AsyncClient(headers={"authorization": f"Bearer {autojs6.token}"}, verify=False) as http,
            mcp.Client(streamable_http_client(autojs6.url, http_client=http)) as client,
        ):
            assert all(tool.annotations for tool in (await client.list_tools()).tools)
            for name in ("device_info", "screen_state", "app_list", "clipboard_get"):
                assert (await client.call_tool(name)).structured_content
            ran = await client.call_tool("script_run", {"script": "sleep(1); console.log('hi'); exit()"})
            assert ran.structured_content["console"] == ["hi"]
            [resource] = (await client.list_resources()).resources
            assert "simulated" in (await client.read_resource(resource.uri)).contents[0].text
            assert (await client.get_prompt("automate_task")).messages
            home = await client.call_tool("screen_capture")
            await client.call_tool("app_launch", {"name": "Notes"})
            await client.call_tool("toast", {"text": "Grüße\n你好"})
            return home.content[0].data, (await client.call_tool("screen_capture")).content[0].data

    home, notes = anyio.run(use)
    assert home != notes
    assert Image.open(io.BytesIO(base64.b64decode(home))).size == (540, 1170)


def test_refusals_come_in_the_real_order(caller):
    """A request that breaks every rule is mended one rule at a time."""
    good = dict(caller.headers) | {"content-type": "application/json"}
    headers = {
        "host": "evil.example",
        "origin": "https://evil.example",
        "authorization": "Bearer wrong",
        "mcp-session-id": "stale",
        "accept": "text/html",
        "content-type": "text/plain",
        "mcp-protocol-version": "2026-07-28",
    }
    request = {"url": caller.url + "/stateless", "content": b"[" * (1 << 20) + b"["}

    def answer(*mended_headers, **changes):
        for name in mended_headers:
            del headers[name]
        request.update(changes)
        return caller.post(**request, headers=good | headers)

    assert refusal(answer()) == (403, -32600, "Host not allowed: evil.example")
    assert refusal(answer("host")) == (403, -32600, "Origin not allowed")
    assert refusal(answer("origin")) == (413, -32600, "Request body exceeds 1048576 bytes")
    assert refusal(answer(content=b"[" * 65))[:2] == (400, -32600)
    assert refusal(answer(content=json.dumps([rpc("ping"), rpc("ping")])))[:2] == (400, -32600)
    unauthorized = answer(content=b'"' + b"[" * 65)
    assert refusal(unauthorized)[:2] == (401, -32001)
    assert unauthorized.headers["www-authenticate"] == 'Bearer realm="autojs6-mcp-server"'
    assert answer("authorization").text == "Not Found"
    assert refusal(answer(url=caller.url)) == (404, -32000, "Session not found")
    assert answer("mcp-session-id").status_code == 406
    assert answer("accept").status_code == 415
    assert refusal(answer("content-type"))[:2] == (400, -32700)
    assert refusal(answer(content=json.dumps(rpc("server/discover"))))[2].endswith("Server not initialized")
    assert "Unsupported protocol version" in refusal(answer(content=json.dumps(hello())))[2]
    assert answer("mcp-protocol-version").status_code == 200


def test_pairing_is_per_name_and_survives_restart_and_rotation(strict):
    changes = []
    strict.on_change = lambda: changes.append(strict.screen)
    caller = Caller(strict).open("  My   App ")
    assert caller.ask("tools/list").result
    first, second = (caller.call("device_ping").error for _ in range(2))
    assert (first["code"], first["data"]["firstRequest"], second["data"]["firstRequest"]) == (
        -32002,
        True,
        False,
    )
    assert first["data"]["fingerprint"] == hashlib.sha256(b"My App\nloopback").hexdigest()[:24]
    assert [[prompt.client for prompt in screen.prompts] for screen in changes] == [["My App"]]
    strict.allow()
    assert not caller.call("device_ping").failed
    strict.restart()
    strict.rotate_token()
    assert caller.call("device_ping").error["code"] == -32001
    assert not Caller(strict).open("My App").call("device_ping").failed
    assert Caller(strict).open("Other").call("device_ping").error["code"] == -32002
    strict.revoke_all()
    assert Caller(strict).open("My App").call("device_ping").error["code"] == -32002


@pytest.mark.namespaces
def test_usb_and_wifi_pair_separately(phones):
    phone = phones.autojs6(host="0.0.0.0", allow_all=False)
    Caller(phone).open().call("device_ping")
    phone.allow()
    over_wifi = Caller(phone, f"http://127.0.0.2:{phone.port}/mcp").open()
    assert over_wifi.call("device_ping").error["data"]["addressClass"] == "lan"


@pytest.mark.parametrize("reason", ["denied", "timeout"])
def test_a_refused_client_waits_out_the_cooldown(strict, reason):
    caller = Caller(strict).open()
    caller.call("device_ping")
    strict.deny() if reason == "denied" else strict.skip(500)
    assert not strict.screen.prompts
    assert caller.call("device_ping").error["data"]["reason"] == reason
    strict.skip(25)
    assert caller.call("device_ping").error["code"] == -32003
    strict.skip(5)
    assert caller.call("device_ping").error["data"]["firstRequest"]
    assert not strict.ran


def test_a_call_with_no_session_prompts_under_the_user_agent_and_a_stale_one_not_at_all(strict):
    caller = Caller(strict)
    assert caller.tell(tool_call("device_ping"), mcp_session_id="stale").status_code == 404
    assert not strict.screen.prompts
    caller.tell(tool_call("device_ping"), user_agent="curl/8")
    assert [prompt.client for prompt in strict.screen.prompts] == ["curl/8"]


def test_rate_limits(phones):
    phone, clock = phones.autojs6(allow_all=False), [0]
    phone.now = lambda: clock[0]
    caller = Caller(phone).open()
    assert {caller.call("screen_capture").error["code"] for _ in range(20)} == {-32002}
    limited = caller.tell([rpc("ping", request_id="a"), rpc("ping", request_id="b")])
    assert (limited.status_code, limited.headers["retry-after"]) == (429, "1")
    assert [(each["id"], each["error"]["data"]["retryAfterMs"]) for each in limited.json()] == [
        ("a", 1000),
        ("b", 1000),
    ]
    assert Caller(phone).open("another").ask("ping").result == {}
    clock[0] = 1
    assert {caller.call("screen_capture").error["code"] for _ in range(10)} == {-32002}
    assert caller.call("screen_capture").result["structuredContent"]["error"]["retryAfterMs"] == 59000


def test_replies_are_framed_as_the_phone_frames_them(autojs6):
    modern = Caller(autojs6).open().tell(rpc("ping")).text
    primer, reply = "id: 3\nretry: 1000\ndata: ", '{"jsonrpc":"2.0","id":1,"result":{}}'
    assert modern == f":\n\n{primer}\n\nid: 4\nevent: message\ndata: {reply}\n\n"
    older = Caller(autojs6).open(protocol="2025-03-26").tell([rpc("ping"), rpc("nonsense", request_id=2)])
    assert "retry" not in older.text
    assert {reply["id"]: reply.failed for reply in messages(older)} == {1: False, 2: True}


def test_a_dropped_stream_is_resumed_with_progress_and_runs_once(autojs6, caller):
    autojs6.android.progress_seconds = 0.01
    slow = tool_call("echo", {"text": "done", "seconds": 0.1}, _meta={"progressToken": "p"})
    with caller.open().stream("POST", caller.url, json=slow) as response:
        last = first_event_id(response)
    for _ in ("while it runs", "after it has finished"):
        *progress, reply = messages(caller.get(caller.url, headers={"last-event-id": last}))
        assert (progress[0]["params"]["progressToken"], reply.text) == ("p", "done")
    assert len(autojs6.ran) == 1
    assert caller.get(caller.url, headers={"last-event-id": "999999"}).status_code == 400


def test_an_id_is_taken_until_its_call_is_cancelled(autojs6, caller):
    with caller.open().stream("POST", caller.url, json=tool_call("echo", {"seconds": 60})) as response:
        assert "in flight" in refusal(caller.tell(rpc("ping")))[2]
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
        assert caller.tell(cancel).status_code == 202
        wait_until(lambda: caller.tell(rpc("ping")).status_code == 200)
        assert [caller.delete(caller.url).status_code for _ in range(2)] == [200, 404]
        response.read()
        assert messages(response) == []


def test_switching_a_group_on_is_announced_on_the_newest_stream(autojs6, caller):
    assert caller.open().call("shell_exec", command="id").text.startswith("TOOL_DISABLED: ")
    with caller.stream("GET", caller.url) as replaced, caller.stream("GET", caller.url) as newest:
        assert replaced.read() == b":\n\n"
        autojs6.switch_group("shell", on=True)
        assert any("tools/list_changed" in line for line in newest.iter_lines())
    assert "shell_exec" in [tool["name"] for tool in caller.ask("tools/list").result["tools"]]
    assert caller.call("shell_exec").text == "INVALID_ARGUMENTS: command: Field required"


@given(st.text(max_size=300) | st.none() | st.integers())
def test_a_client_name_is_short_and_tidy(reported):
    name = client_name(reported)
    assert 0 < len(name.encode()) <= 256
    assert name.split(" ")[0]
    assert "\n" not in name


@given(st.lists(st.text(max_size=20), min_size=1, max_size=4), st.data())
def test_a_batch_is_read_whole_or_not_at_all(methods, data):
    whole = json.dumps([rpc(method, request_id=number) for number, method in enumerate(methods)]).encode()
    assert [request.method for request in Body.parse(whole).requests] == methods
    assert not Body.parse(whole[: data.draw(st.integers(0, len(whole) - 1))]).messages
