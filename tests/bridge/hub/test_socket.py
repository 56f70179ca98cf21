"""Only the same user gets in, both ends prove it, and nothing sent to the socket harms the hub."""

import contextlib
import random
import stat
import threading

import msgspec
import pytest

from phonedock_bridge.api.intents import Look
from phonedock_bridge.ipc import protocol
from phonedock_bridge.ipc.channel import Channel, Stream
from tests.rig import hub_pid
from tests.rig.hub import ask

posix = pytest.mark.posix("file modes and Unix sockets are POSIX")


def test_a_caller_without_the_key_is_told_nothing(state):
    ask(Look())
    with contextlib.closing(Stream(protocol.address(str(state)), 10)) as stranger:
        stranger.write(bytes(protocol.NONCE_BYTES))
        stranger.read(protocol.NONCE_BYTES)
        hubs_own_proof = stranger.read(protocol.PROOF_BYTES)
        stranger.read(protocol.HEADER.unpack(stranger.read(protocol.HEADER.size))[2])
        stranger.write(hubs_own_proof + protocol.frame(protocol.INTENT, 0, msgspec.json.encode(Look())))
        with pytest.raises(ConnectionError):
            stranger.read(1)


@posix
def test_a_listener_without_the_key_is_told_nothing(state):
    import socket

    state.mkdir()
    (state / protocol.KEY_FILE).write_bytes(b"k" * 32)
    heard = []

    def pretend(listener):
        with listener.accept()[0] as caller:
            caller.recv(protocol.NONCE_BYTES)
            caller.sendall(bytes(protocol.NONCE_BYTES + protocol.PROOF_BYTES))
            heard.append(caller.recv(1000))

    with socket.create_server(protocol.address(str(state)), family=socket.AF_UNIX) as listener:
        impostor = threading.Thread(target=pretend, args=[listener])
        impostor.start()
        with pytest.raises(ConnectionError):
            Channel(str(state))
        impostor.join()
    assert heard == [b""]


@posix
def test_the_state_folder_is_private(state):
    state.mkdir(0o755)
    ask(Look())
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [state, *state.rglob("*")]} == {0}


def test_random_frames_do_not_harm_the_hub(state):
    ask(Look())
    hub, chance = hub_pid(), random.Random(7)
    shapes = [
        b"",
        b"{}",
        b"[" * 5000,
        b'{"type":"Rename"}',
        b'{"type":"Look","probe":7}',
        b"\0\0\0nan\0{",
        b"\xff",
    ]
    for _ in range(150):
        with contextlib.closing(Channel(str(state))) as channel, contextlib.suppress(OSError):
            for _ in range(chance.randint(1, 3)):
                kind = chance.choice([0, 255, protocol.RELAY, protocol.INTENT, protocol.LINE, protocol.END])
                payload = chance.choice([*shapes, chance.randbytes(chance.randrange(200))])
                channel.send(kind, chance.getrandbits(64), payload)
    ask(Look())
    assert hub_pid() == hub
    assert not (state / "hub.log").exists()


def test_a_frame_past_the_limit_ends_that_connection_at_once(state):
    ask(Look())
    with contextlib.closing(Channel(str(state))) as channel:
        channel._stream.write(protocol.HEADER.pack(protocol.INTENT, 0, 2**32 - 1))
        with pytest.raises(ConnectionError):
            channel.receive()
