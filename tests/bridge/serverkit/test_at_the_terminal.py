"""ServerKit's questions, answered with `phonedock answer`."""

import os
import subprocess

import pytest

from phonedock_bridge.api.intents import Look
from tests.bridge.serverkit.helpers import added, ok, refused, roaming
from tests.bridge.serverkit.test_recovery import occupy
from tests.rig import spawn
from tests.rig.hub import ask


@pytest.mark.posix("needs a pseudo-terminal")
def test_reset_code_join_and_path(kit, home):
    keyboard, device = os.openpty()
    spawn("phonedock", "answer", stdin=device, stdout=device, stderr=subprocess.STDOUT)

    def shown(until):
        screen = b""
        while until not in screen:
            screen += os.read(keyboard, 1)
        return screen.decode()

    def reply(text, prompt=b"no)"):
        screen = shown(prompt)
        os.write(keyboard, (text() if callable(text) else text).encode() + b"\n")
        return screen

    shown(b"Waiting")
    theirs, owner = occupy(kit), added()
    call = owner.start_call("connect_server", {"server_id": "staging"})
    reply("yes")
    reply(lambda: kit.screen.code, b"to skip:")
    ok(owner.reply(call))
    assert kit.session is not theirs

    os.write(keyboard, b"yes\n")  # typed before there was a question
    guest = roaming(kit)
    call = guest.start_call("list_servers")
    assert "Roamer wants to use Kit" in reply("no")
    refused(guest.reply(call))
    call = guest.start_call("list_servers")
    reply("Y")
    ok(guest.reply(call))

    (key := home / ".ssh/key").parent.mkdir()
    key.write_bytes(b"x")
    call = owner.start_call("upload_file", {"local_path": str(key), "remote_path": "/sent"})
    assert str(key) in reply("folder")
    ok(owner.reply(call))
    assert ask(Look()).allowed_paths == (str(key.parent),)
    os.close(keyboard)
    os.close(device)
