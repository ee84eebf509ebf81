"""An unexpected error is logged and shown, and the window lives on."""

import logging
import sys
import threading
from collections.abc import Callable
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal

from practilab.app.system.user_folder import private_folder
from practilab.core.base.text import Text, _


class ErrorLog(QObject):
    _happened = Signal(object)

    def __init__(self, show: Callable[[Text], None]) -> None:
        super().__init__()
        self.path = private_folder() / "errors.log"
        self._log = logging.Logger("practilab")
        handler = RotatingFileHandler(self.path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self._log.addHandler(handler)
        # Queued, because the error may come from a paint event or another thread.
        self._happened.connect(show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda hook: self.report(hook.exc_type, hook.exc_value, hook.exc_traceback)

    def report(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        self._log.error("Unexpected error", exc_info=(kind, error or kind(), trace))
        self._happened.emit(
            _(
                "Something unexpected went wrong ({error}). Your work is unchanged. The details are in {path}.",
                error=f"{kind.__name__}: {error}"[:200],
                path=str(self.path),
            )
        )
