"""`phonedock-bridge --hub`. The lock comes before the imports, so that losing the race costs little."""

import os

from phonedock_bridge.lock import take_lock
from phonedock_bridge.paths import state_folder


def run_hub(state: str | None) -> int:
    os.umask(0o077)
    folder = state_folder(state)
    if (lock := take_lock(folder / "hub.lock")) is None:
        return 0
    (folder / "hub.pid").write_text(str(os.getpid()))

    import asyncio
    import signal

    from phonedock_bridge.hub.hub import Hub
    from phonedock_bridge.hub.logs import log_to
    from phonedock_bridge.hub.server import Server
    from phonedock_bridge.hub.vault import KeyringVault
    from phonedock_bridge.tasks import log
    from phonedock_bridge.wire.http import raise_open_file_limit

    def make_way() -> None:
        (folder / "hub.pid").unlink(missing_ok=True)
        os.close(lock)

    log_to(folder)
    raise_open_file_limit()
    loop = asyncio.new_event_loop()
    server = Server(Hub(folder, KeyringVault(folder)), on_left=make_way)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(server.leave))
    try:
        loop.run_until_complete(server.run())
    except Exception:
        log.exception("The hub failed")
        os._exit(1)
    os._exit(0)  # an orderly shutdown would wait for a keyring that is waiting for its password
