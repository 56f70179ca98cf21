"""`phonedock-bridge`. Each way of running imports only what it needs, since AI apps wait for the start."""

import gc
import sys

from phonedock_bridge.problem import Problem
from phonedock_bridge.stdio import complain

_UNEXPECTED, _BAD_OPTIONS = 1, 2
# At Python's usual 700 allocations, collecting takes a tenth of the start. Older objects keep their pace.
_COLLECTION_THRESHOLDS = (10_000, 1, 1)


def main() -> int:
    try:
        return _run(sys.argv[1:])
    except Problem as problem:
        complain(problem)
        return _BAD_OPTIONS
    except KeyboardInterrupt:
        return 0
    except Exception as error:
        complain(f"Stopped unexpectedly ({type(error).__name__}). Run phonedock doctor.")
        return _UNEXPECTED


def _run(arguments: list[str]) -> int:
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    # What Phonedock itself writes needs no argparse, which would double the relay's start.
    match arguments:
        case ["--phone", phone] if _is_value(phone):
            return _relay(phone, None, None, None)
        case ["--phone", phone, "--client", client] if _is_value(phone) and _is_value(client):
            return _relay(phone, client, None, None)
        case ["--serverkit", "--client", client] if _is_value(client):
            return _relay(None, client, None, None)
        case ["--hub", "--state", state] if _is_value(state):
            return _hub(state)

    from phonedock_bridge.options import parse

    options = parse(arguments)
    if options.hub:
        return _hub(options.state)
    if options.phone or options.serverkit:
        return _relay(options.phone, options.client, options.state, options.timeout)

    from phonedock_bridge.direct import run_direct

    return run_direct(options)


def _is_value(argument: str) -> bool:
    return argument[:1] not in ("", "-")


def _hub(state: str | None) -> int:
    from phonedock_bridge.hub.process import run_hub

    return run_hub(state)


def _relay(phone: str | None, client: str | None, state: str | None, timeout: float | None) -> int:
    from phonedock_bridge.relay import Relay

    return Relay(phone, client, state, timeout).run()
