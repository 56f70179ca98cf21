"""Each target gives any bytes to a parser of ours, and asserts what must hold whatever they are."""

import contextlib
import json
import logging
import tempfile
from pathlib import Path

import msgspec
from zeroconf import DNSOutgoing, ServiceInfo

from phonedock_bridge.api import intents
from phonedock_bridge.discovery import mdns, serverkit, usb
from phonedock_bridge.hub import handlers
from phonedock_bridge.hub.hub import Hub
from phonedock_bridge.hub.server import hub_in_thread
from phonedock_bridge.hub.vault import MemoryVault
from phonedock_bridge.ipc import protocol
from phonedock_bridge.ipc.channel import Channel
from phonedock_bridge.pasted import read_pasted
from phonedock_bridge.paths import state_folder
from phonedock_bridge.problem import Problem
from phonedock_bridge.routes.adb import parse_devices
from phonedock_bridge.tasks import log
from phonedock_bridge.wire.address import Address
from phonedock_bridge.wire.jsontext import one_line
from phonedock_bridge.wire.message import from_phone
from phonedock_bridge.wire.sse import EventParser
from phonedock_installers.clients import CLIENTS
from phonedock_installers.config import Config
from phonedock_installers.errors import ConfigError

SENDER = "192.168.1.23"
_SAMPLES = Path(__file__).parents[1] / "installers" / "samples"
_CLOSED = "http://127.0.0.1:1/mcp"
_TOKEN = "aB3-" * 10 + "xyz"


@contextlib.contextmanager
def events():
    def check(data):
        whole, split, middle = EventParser(), EventParser(), len(data) // 2
        found = whole.feed(data) + whole.finish()
        assert split.feed(data[:middle]) + split.feed(data[middle:]) + split.finish() == found
        for message in (message for event in found for message in from_phone(event)):
            (line,) = one_line(message.with_id(b"7").raw).decode().splitlines()
            with contextlib.suppress(RecursionError):
                assert json.loads(line, parse_int=str)["id"] == "7"

    reply = '{"jsonrpc":"2.0","id":1,"result":{"a":["\\ud800é",1.5e3,null]}}'
    yield (
        check,
        [f"id: 1\r\nretry: 5\ndata: {reply}\n\n".encode(), f": x\ndata: [{reply},\ndata: {{}}]".encode()],
    )


@contextlib.contextmanager
def configs():
    clients = [CLIENTS[name] for name in ("claude-desktop", "vscode", "codex", "goose")]

    def check(data):
        path.write_bytes(data)
        for client in clients:
            with contextlib.suppress(ConfigError):
                config = Config(client, path)
                if all(server.name != "ours" for server in config.servers):
                    config.put((client.container, "ours"), {"command": "x", "args": ["--phone", "1"]})
                    config.delete((client.container, "ours"))
                    assert repr(config.servers) == repr(config.original_servers)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config")
        yield check, [sample.read_bytes() for sample in sorted(_SAMPLES.glob("[a-z]*"))]


@contextlib.contextmanager
def pasted():
    def check(data):
        with contextlib.suppress(Problem):
            found = read_pasted(data.decode(errors="replace"))
            assert found.token is None or (found.token.isascii() and found.token.isprintable())
            assert found.url is None or Address.parse(found.url).url == found.url

    url = f"http://{SENDER}:9637/mcp"
    texts = [
        f"claude mcp add --transport http autojs6 '{url}' --header 'Authorization: Bearer {_TOKEN}'",
        json.dumps(
            {"v": 1, "url": f"{url}?token=abc", "name": "Pixel", "tls_fingerprint": "AB:" * 31 + "AB"}
        ),
        f"[fe80::1]:8080/mcp {_TOKEN}",
        "adb forward tcp:9637 tcp:9637",
    ]
    yield check, [text.encode() for text in texts]


@contextlib.contextmanager
def discovery():
    def check(data):
        found = [*filter(None, [serverkit.read_announcement(data, SENDER)])]
        records = mdns.Records(found.append)
        records.hear(data, SENDER)
        records.questions(None)
        assert all(Address.parse(phone.url).host == SENDER and "\n" not in phone.name for phone in found)
        text = data.decode(errors="replace")
        assert all(device.serial for device in parse_devices(text))
        assert all(address.scheme == "http" for address in usb.read_report(text))

    service = ServiceInfo(
        mdns.SERVICE, f"Pixel.{mdns.SERVICE}", 8080, properties={"path": "/mcp"}, server="p.local."
    )
    answer = DNSOutgoing(0x8400)
    for record in (service.dns_pointer(), service.dns_service(), service.dns_text()):
        answer.add_answer_at_time(record, 0)
    announcement = {"type": "serverkit-announce", "name": "Pixel", "url": f"http://{SENDER}:8080/mcp"}
    adb = b"R5CT   device usb:1-2 model:Pixel_8\n  endpoint: http://127.0.0.1:9637/mcp\n"
    yield check, [*answer.packets(), json.dumps(announcement).encode(), adb]


@contextlib.contextmanager
def hub_socket():
    """An intent, and the same bytes as a client's line. Nothing may fail unexpectedly inside the hub."""
    failures = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = failures.append

    def exchange(*frames):
        with contextlib.closing(Channel(str(folder))) as channel:
            for frame in frames:
                channel.send(*frame)
            assert channel.receive()[0] == protocol.ACCEPTED
            channel.receive()

    def is_harmless(data):
        """Neither ends the hub nor dials a made-up address."""
        with contextlib.suppress(Problem):
            intent = handlers.decode(data)
            return not isinstance(intent, intents.Stop) and getattr(intent, "url", _CLOSED) == _CLOSED
        return True

    def check(data):
        if is_harmless(data):
            exchange((protocol.INTENT, 0, data))
        exchange((protocol.RELAY, 0, b"\0\0\0\0"), (protocol.LINE, 1, data), (protocol.END,))
        assert not failures, logging.Formatter().format(failures[0])

    asked = [
        intents.AddPhone(name="Pixel", url=_CLOSED, pasted=_TOKEN, even_if_off=True),
        intents.Rename("Pixel", "Work"),
        intents.SetAccess("Pixel", "cursor", "look"),
        intents.AllowPath("/srv"),
        intents.Answer(1, "allow", "123456"),
    ]
    lines = [
        {
            "id": 1,
            "method": "initialize",
            "params": {"protocolVersion": "2025-06-18", "clientInfo": {"name": "a"}},
        },
        [
            {
                "id": "a",
                "method": "tools/call",
                "params": {"name": "upload_file", "arguments": {"local_path": "x"}},
            }
        ],
        {"method": "notifications/cancelled", "params": {"requestId": 1, "_meta": {"progressToken": 1}}},
    ]
    log.addHandler(handler)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = state_folder(scratch)
            with hub_in_thread(Hub(folder, MemoryVault(), is_demo=True)):
                yield check, [msgspec.json.encode(seed) for seed in (*asked, *lines)]
    finally:
        log.removeHandler(handler)


TARGETS = {target.__name__: target for target in (events, configs, pasted, discovery, hub_socket)}
