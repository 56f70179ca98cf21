"""The packages that `scripts/interop` has built."""

from pathlib import Path

from phonedock_bridge import __version__

CHECKOUT = Path(__file__).parents[2]
TOOLS = CHECKOUT / ".cache" / "package"
SETUP = CHECKOUT / "dist" / f"Phonedock-{__version__}-Setup.exe"
DEB = CHECKOUT / "dist" / f"phonedock_{__version__}_amd64.deb"
