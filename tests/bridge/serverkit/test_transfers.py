import asyncio
import os
import random

import pytest

from phonedock_bridge.api.intents import AllowPath, Look
from phonedock_bridge.api.views import Choice
from tests.bridge.serverkit.helpers import (
    added,
    after_hub_death,
    answer,
    kill_hub,
    ok,
    pair,
    question,
    refused,
    reply_to_files,
)
from tests.rig import wait_until
from tests.rig.hub import ask, save

DATA = random.Random(5).randbytes(5 * 2**20 + 17)


@pytest.fixture
def project(home):
    (folder := home / "项目 one").mkdir()
    return folder


@pytest.fixture
def bridge(kit, project):
    kit.fleet.servers["staging"].file("/data").write_bytes(DATA)
    return pair(added(cwd=project), kit, "staging")


def download(bridge, local, **more):
    return bridge.call("download_file", remote_path="/data", local_path=str(local), **more)


def upload(bridge, local):
    return bridge.call("upload_file", local_path=str(local), remote_path="/sent")


def stall_downloads(phone, then=None):
    """Each download stops after its first block."""

    async def wrapper(app, scope, receive, send):
        async def stalling(message):
            await send(message)
            if scope["path"] == "/mcp/file" and message.get("more_body"):
                if then:
                    then(scope)
                await asyncio.Event().wait()

        await app(scope, receive, stalling)

    phone.wrappers.append(wrapper)


def test_files_go_both_ways_whole_and_with_progress(bridge, kit, project):
    for size in (0, 1, 2**20, len(DATA)):
        kit.fleet.server.file("/data").write_bytes(DATA[:size])
        local = f"new/{size}.bin"
        for tool, remote in (("download_file", "/data"), ("upload_file", "/sent")):
            call = bridge.start_call(tool, {"remote_path": remote, "local_path": local}, progress=tool)
            assert f" {size} bytes" in ok(bridge.reply(call))
            if size:
                last = bridge.received("notifications/progress")[-1]["params"]
                assert last == {"progressToken": tool, "progress": size, "total": size}
        assert (project / local).read_bytes() == kit.fleet.server.file("/sent").read_bytes() == DATA[:size]
    assert len(os.listdir(project / "new")) == 4


def test_a_download_overwrites_only_when_told_to(bridge, project):
    (old := project / "old").write_bytes(b"mine")
    for said in ({}, {"overwrite": False}, {"overwrite": "false"}):
        assert "overwrite: true" in refused(download(bridge, old, **said))
    missing = bridge.call("download_file", remote_path="/none", local_path="old", overwrite=True)
    assert "No such file" in refused(missing)
    assert old.read_bytes() == b"mine"
    ok(download(bridge, old, overwrite=True))
    assert old.read_bytes() == DATA


def test_a_cut_download_leaves_nothing(bridge, kit, project):
    (old := project / "old").write_bytes(b"mine")
    stall_downloads(kit, then=kit.reset)
    assert "nothing was saved" in refused(download(bridge, "deep/er/new"))
    assert "nothing was saved" in refused(download(bridge, old, overwrite=True))
    assert os.listdir(project) == ["old"]
    assert old.read_bytes() == b"mine"


def test_a_download_appears_only_when_complete_and_holds_its_server(bridge, kit, project):
    stall_downloads(kit)
    call = bridge.start_call("download_file", {"remote_path": "/data", "local_path": "new"}, progress=1)
    bridge.wait_for("notifications/progress")
    assert not (project / "new").exists()
    assert "Another download" in refused(download(bridge, "new"))
    assert "middle of a call" in refused(added("zed").call("connect_server", server_id="production"))
    bridge.cancel(call)
    wait_until(lambda: not os.listdir(project), "the draft to go")


def test_the_next_hub_clears_the_draft_of_one_that_was_killed(serverkit, project):
    save(serverkit, "Kit")
    serverkit.fleet.servers["staging"].file("/data").write_bytes(DATA)
    stall_downloads(serverkit)
    bridge = pair(added(cwd=project), serverkit, "staging")
    bridge.start_call("download_file", {"remote_path": "/data", "local_path": "new"}, progress=1)
    bridge.wait_for("notifications/progress")
    kill_hub()
    assert os.listdir(project)
    after_hub_death(bridge)
    wait_until(lambda: not os.listdir(project), "the draft to go")


def test_a_stalled_download_times_out(bridge, kit, project):
    stall_downloads(kit)
    assert "nothing was saved" in refused(download(added("zed", "--timeout", "0.5", cwd=project), "new"))
    assert not os.listdir(project)


def test_a_cut_or_short_upload_says_that_the_remote_file_may_be_incomplete(bridge, kit, project):
    (project / "big").write_bytes(DATA)

    async def cut(app, scope, receive, send):
        async def once():
            message = await receive()
            kit.reset(scope)
            return message

        await app(scope, once if scope["path"] == "/mcp/file" else receive, send)

    kit.wrappers.append(cut)
    assert "/sent may be incomplete" in refused(upload(bridge, "big"))
    kit.wrappers.clear()
    reply_to_files(kit, {"bytes": 12})
    assert "/sent may be incomplete" in refused(upload(bridge, "big"))


def test_bad_paths_get_a_clear_refusal(bridge, kit, project):
    (project / "folder").mkdir()
    assert "not a plain file" in refused(download(bridge, "folder", overwrite=True))
    assert "folder" in refused(upload(bridge, "folder"))
    assert "with its name" in refused(download(bridge, "other/"))
    assert "cannot use" in refused(upload(bridge, "missing"))
    for bad in (None, 5, "", " ", "a\0b", "a\nb", "\ud800", "x" * 5000):
        assert "local_path is missing" in refused(
            bridge.call("upload_file", local_path=bad, remote_path="/a")
        )
        assert "remote_path is missing" in refused(
            bridge.call("upload_file", local_path="a", remote_path=bad)
        )
    assert not any(request.query for request in kit.requests)
    assert os.listdir(project) == ["folder"]


@pytest.mark.posix("named pipes")
def test_a_pipe_is_refused_at_once(bridge, project):
    os.mkfifo(project / "pipe")
    assert "not a plain file" in refused(upload(bridge, "pipe"))


def test_with_no_tray_the_refusal_names_the_command(bridge, kit, project, state):
    (secret := project / ".env").write_bytes(b"KEY=1")
    assert "phonedock allow-path" in refused(upload(bridge, ".env"))
    assert "phonedock allow-path" in refused(download(bridge, "~/.ssh/authorized_keys"))
    assert not any(request.query for request in kit.requests)
    ask(AllowPath(str(secret)))
    ok(upload(bridge, ".env"))
    ask(AllowPath(str(state)))
    assert "own folder" in refused(upload(bridge, state / "serverkit.json"))


def test_the_person_allows_a_path_once_or_for_good(bridge, tray, home):
    (keys := home / ".ssh").mkdir()
    for file in (keys / "one", keys / "two", home / "notes"):
        file.write_bytes(b"x")

    def asked(path, choice):
        call = bridge.start_call("upload_file", {"local_path": str(path), "remote_path": "/sent"})
        shown = answer("path", choice)
        assert shown.detail == str(path)
        assert bridge.reply(call).failed is (choice is Choice.DENY)
        return shown

    asked(keys / "one", Choice.DENY)
    asked(keys / "one", Choice.ALLOW)
    asked(keys / "one", Choice.ALWAYS_FILE)
    ok(upload(bridge, keys / "one"))
    asked(keys / "two", Choice.ALWAYS_FOLDER)
    ok(download(bridge, keys / "three"))
    assert Choice.ALWAYS_FOLDER not in asked(home / "notes", Choice.ALLOW).choices
    assert ask(Look()).allowed_paths == (str(keys / "one"), str(keys))


@pytest.mark.posix("symlinks")
def test_a_file_that_becomes_a_link_while_the_person_decides_is_not_sent(bridge, kit, tray, home):
    (home / "key").write_bytes(b"secret")
    call = bridge.start_call("upload_file", {"local_path": "~/notes", "remote_path": "/sent"})
    question("path")
    (home / "notes").symlink_to(home / "key")
    answer("path")
    assert "has become a link" in refused(bridge.reply(call))
    assert not kit.fleet.server.file("/sent").exists()
