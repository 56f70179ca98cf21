"""The person's AI apps, as the tray and the CLI see and change them.

Everything here blocks, so a window calls it from a worker thread. Failures are `Problem`s. With the
code "unreadable" offer "Open file" (the value "path"), and with "unwritable" offer "Copy entry".
"""

from phonedock_bridge.apps.manager import Apps
from phonedock_bridge.apps.views import AppView, Change, EntryEdit, EntryState, EntryView, OldEntry

__all__ = ["AppView", "Apps", "Change", "EntryEdit", "EntryState", "EntryView", "OldEntry"]
