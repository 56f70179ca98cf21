"""Puts config files where their clients keep them, in the test's home."""

import os
import sys
from pathlib import Path

from phonedock_installers.clients import CLIENTS
from phonedock_installers.locations import Host

SAMPLES = Path(__file__).with_name("samples")


def config_path(client):
    return Host(Path.home(), os.environ, sys.platform).config_files(CLIENTS[client])[0]


def write_config(client, content, name=None):
    path = config_path(client)
    path.parent.mkdir(parents=True, exist_ok=True)
    path = path.with_name(name or path.name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def place_sample(name):
    """Returns the client, the file's path and its bytes."""
    client = next(client for client in CLIENTS if name.startswith(client))
    content = (SAMPLES / name).read_bytes()
    return client, write_config(client, content, "opencode.jsonc" if name.endswith("c") else None), content
