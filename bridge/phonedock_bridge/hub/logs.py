"""The hub's log: private, rotated, and free of tokens, arguments and results."""

import logging
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from phonedock_bridge.tasks import log

LOG_FILE = "hub.log"


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Leaves out the exception's message, which may quote a password from a request."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])


def log_to(folder: Path) -> None:
    handler = RotatingFileHandler(
        folder / LOG_FILE, maxBytes=1 << 20, backupCount=2, encoding="utf-8", delay=True
    )
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().addHandler(handler)
    log.setLevel(logging.INFO)
