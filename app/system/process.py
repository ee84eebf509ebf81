"""Runs a long job in a process of its own, where it cannot hold the window's interpreter lock."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from practilab.core.base.processes import Process
from practilab.core.base.text import InputError, _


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
        self._process = Process()
        self._listener = threading.Thread(target=self._listen, args=(work, arguments), daemon=True)
        self._listener.start()

    def stop(self) -> None:
        self.running = False
        self._process.stop()
        self._listener.join()

    def _listen(self, work: Callable[..., Any], arguments: tuple[object, ...]) -> None:
        try:
            self._received.emit("done", self._process.call(work, arguments, partial(self._received.emit, "progress")))
        except InputError as error:
            self._received.emit("refused", error)
        except RuntimeError as error:
            self._received.emit("crashed", str(error))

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
