"""Runs a long job in a process of its own, where it cannot hold the window's interpreter lock."""

import multiprocessing
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from PySide6.QtCore import QObject, Signal

from practilab.core.background import serve
from practilab.core.text import InputError, _


class Job(QObject):
    """Calls work(*arguments, report) in a new process. What it passes to `report` arrives as `progressed`."""

    progressed = Signal(object)
    finished = Signal(object)
    failed = Signal(object)
    _received = Signal(str, object)

    def __init__(self, parent: QObject, work: Callable[..., Any], *arguments: object) -> None:
        super().__init__(parent)
        self.running = True
        self._received.connect(self._deliver)
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen, args=(ours, work, arguments), daemon=True)
        self._listener.start()

    def stop(self) -> None:
        self.running = False
        self._process.kill()
        self._process.join()
        self._listener.join()

    def _listen(self, pipe: "Connection[Any, Any]", work: Callable[..., Any], arguments: object) -> None:
        kind = "progress"
        with pipe:
            try:
                pipe.send((work, arguments))
                while kind == "progress":
                    kind, payload = pipe.recv()
                    self._received.emit(kind, payload)
            except (EOFError, OSError):
                lost = _("The computation ended without a result. The computer may have run out of memory.")
                self._received.emit("refused", InputError(lost))

    def _deliver(self, kind: str, payload: object) -> None:
        if not self.running:
            return
        if kind == "progress":
            self.progressed.emit(payload)
            return
        self.stop()
        if kind == "done":
            self.finished.emit(payload)
        elif kind == "refused":
            self.failed.emit(payload)
        else:
            self.failed.emit(InputError(_("The computation failed unexpectedly.")))
            raise RuntimeError(payload)
