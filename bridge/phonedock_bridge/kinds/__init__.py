"""The kinds of phone. Each is one module with a `KIND`; the first that recognises a phone wins."""

from phonedock_bridge.kinds import autojs6, generic
from phonedock_bridge.kinds.kind import Kind
from phonedock_bridge.wire.endpoint import Probe

KINDS = {kind.name: kind for kind in (autojs6.KIND, generic.KIND)}


def recognise(probe: Probe) -> Kind:
    return next(kind for kind in KINDS.values() if kind.recognises(probe))
