"""`phonedock-bridge`. Each way of running imports only what it needs, since AI apps wait for the start."""

import sys

from phonedock_bridge.problem import Problem
from phonedock_bridge.stdio import complain

_UNEXPECTED, _BAD_OPTIONS = 1, 2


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
    if _is_plain_entry(arguments):
        named = dict(zip(arguments[::2], arguments[1::2], strict=True))
        return _relay(named["--phone"], named.get("--client"), None, None)

    from phonedock_bridge.options import parse

    options = parse(arguments)
    if options.hub:
        from phonedock_bridge.hub.process import run_hub

        return run_hub(options.state)
    if options.phone or options.serverkit:
        return _relay(options.phone, options.client, options.state, options.timeout)

    from phonedock_bridge.direct import run_direct

    return run_direct(options)


def _is_plain_entry(arguments: list[str]) -> bool:
    """What client configs hold needs no argparse, which would add half again to the relay's start."""
    names, values = arguments[::2], arguments[1::2]
    well_formed = len(names) == len(values) and all(value[:1] not in ("", "-") for value in values)
    return well_formed and names in (["--phone"], ["--phone", "--client"])


def _relay(phone: str | None, client: str | None, state: str | None, timeout: float | None) -> int:
    from phonedock_bridge.relay import Relay

    return Relay(phone, client, state, timeout).run()
