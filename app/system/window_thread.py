"""Lets a worker have text set on the window's thread.

A QTextDocument takes Qt's connection locks while its thread holds Python's. The window's thread takes them the other
way round when it disconnects a signal, so the two threads could wait for each other for ever.
"""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Signal, Slot

from practilab.core.base.cancelling import checkpoint

Result = TypeVar("Result")
Steps = Generator[None, None, Result]


class _Relay(QObject):
    asked = Signal(object, object)

    @Slot(object, object)
    def run(self, work: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)


@cache
def relay() -> _Relay:
    """The window's thread must be the first to ask for it."""
    made = _Relay(QCoreApplication.instance())
    made.asked.connect(made.run)
    return made


def on_window_thread(work: Callable[[], Result]) -> Result:
    if threading.current_thread() is threading.main_thread():
        return work()
    future = Future[Result]()
    relay().asked.emit(work, future)
    return future.result()


def step_by_step(steps: Steps[Result]) -> Result:
    """The same for a long job. Where it yields, the window gets its turn and the job can be cancelled."""
    try:
        while True:
            checkpoint()
            on_window_thread(steps.__next__)
    except StopIteration as end:
        result: Result = end.value
        return result
    finally:
        on_window_thread(steps.close)
