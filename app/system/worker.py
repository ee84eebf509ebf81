"""Runs computations off the window's thread."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal

from practilab.app.system.window_thread import relay
from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError

_LINGER_SECONDS = 0.1
"""An idle thread waits this long for a slider's next move. Starting a new one would take a tenth of the frame."""


@dataclass(frozen=True)
class _Job:
    number: int
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[InputError], None]


class Worker(QObject):
    """One thread that takes the newest job and skips the ones it had no time for, so results come in order.

    A job that is overtaken may still finish within `patience` seconds: otherwise a moving slider, which
    overtakes every job, would never get a picture.
    """

    crashed = Signal()
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject, patience: float) -> None:
        super().__init__(parent)
        relay()
        self._patience = patience
        self._lock = threading.Condition()
        self._next: _Job | None = None
        self._latest: _Job | None = None
        self._thread: threading.Thread | None = None
        self._closed = False
        self._submitted = self._abandoned = 0
        self._ended.connect(self._deliver)
        # A result sent while this object is being destroyed would crash Qt. Its parent goes first.
        parent.destroyed.connect(lambda: self.close())

    @property
    def busy(self) -> bool:
        return self._latest is not None

    def submit(
        self, work: Callable[[], Any], done: Callable[[Any], None], failed: Callable[[InputError], None]
    ) -> None:
        with self._lock:
            if self._closed:
                return
            self._submitted += 1
            self._next = self._latest = _Job(self._submitted, work, done, failed)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="practilab-worker", daemon=True)
                self._thread.start()
            self._lock.notify()

    def abandon(self) -> None:
        """Nothing submitted so far is wanted any more."""
        with self._lock:
            self._abandoned = self._submitted
            self._next = self._latest = None
            self._lock.notify()

    def wait(self) -> None:
        if thread := self._thread:
            thread.join()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.abandon()

    def _serve(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._next or self._abandoned == self._submitted, _LINGER_SECONDS)
                job, self._next = self._next, None
                if job is None:
                    self._thread = None
                    return
            self._run(job)

    def _run(self, job: _Job) -> None:
        deadline = time.monotonic() + self._patience
        result = problem = None
        try:
            with cancelled_when(lambda: self._closed or (self._latest is not job and time.monotonic() > deadline)):
                result = job.work()
        except Cancelled:
            return
        except Exception as error:
            problem = error
        with self._lock:
            if not self._closed:
                with suppress(RuntimeError):  # The widget that asked is gone.
                    self._ended.emit(job, result, problem)

    def _deliver(self, job: _Job, result: object, problem: Exception | None) -> None:
        if job.number <= self._abandoned:
            return
        if job is self._latest:
            self._latest = None
        if problem is None:
            job.done(result)
        elif isinstance(problem, InputError):
            job.failed(problem)
        else:
            self.crashed.emit()
            raise problem
