"""The kinds of phone. Each is one module with a `KIND`; the first that recognises a phone wins."""

from phonedock_bridge.kinds import autojs6, generic, serverkit
from phonedock_bridge.kinds.kind import Kind
from phonedock_bridge.wire.endpoint import Gateway, Probe

KINDS = {kind.name: kind for kind in (autojs6.KIND, serverkit.KIND, generic.KIND)}


def recognise(probe: Probe) -> Kind:
    return next(kind for kind in KINDS.values() if kind.recognises(probe))


async def detect(gateway: Gateway, probe: Probe) -> Kind:
    """Surer than `recognise`: servers built on the MCP SDKs answer the probe just as ServerKit does."""
    kind = recognise(probe)
    return generic.KIND if kind is serverkit.KIND and not await serverkit.has_file_route(gateway) else kind
