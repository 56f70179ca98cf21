"""Icons and translations."""

from pathlib import Path

ICONS = Path(__file__).parent / "icons"
TRANSLATIONS = Path(__file__).parent / "translations"
