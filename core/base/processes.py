"""Work in other processes, where it can hold no lock of ours, can be ended at once, and cannot crash us.

A multiprocessing.Pool waits for ever when one of its workers dies. Here the end of a process is news like any other.
This is in core so that a new process need not load Qt.
"""

import multiprocessing
import signal
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _

Task = TypeVar("Task")
Result = TypeVar("Result")
_POLL_SECONDS = 0.02
_LOST = _("The computation ended without a result. The computer may have run out of memory.")


class Process:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
            self._process.start()

    def call(
        self, work: Callable[..., Result], arguments: tuple[object, ...], progress: Callable[[Any], object]
    ) -> Result:
        """Wait for work(*arguments, report). What it passes to `report` is handed to `progress`."""
        self.begin(work, arguments, reports=True)
        while (news := self.receive())[0] == "progress":
            progress(news[1])
        result: Result = _unless_failed(news[1])
        return result

    def begin(self, work: Callable[..., object], arguments: tuple[object, ...], *, reports: bool = False) -> None:
        with suppress(OSError):  # If the process is gone, `receive` says so.
            self.pipe.send((work, arguments, reports))

    def receive(self) -> tuple[str, Any]:
        """Either progress, or the end: a result or an exception."""
        wait(self.signals)
        with suppress(EOFError, OSError):
            if self.pipe.poll():
                kind, payload = self.pipe.recv()
                return kind, payload
        return "end", InputError(_LOST)

    @property
    def signals(self) -> list[Any]:
        """What is ready when there is news. On Windows, a process killed as it starts leaves its pipe open."""
        return [self.pipe, self._process.sentinel]

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


@contextmanager
def workers(count: int) -> Iterator[list[Process]]:
    """The processes are gone when the block is left, however it is left."""
    with ExitStack() as stack:
        processes = []
        for _number in range(count):
            processes.append(Process())
            stack.callback(processes[-1].stop)
        yield processes


def in_order(processes: list[Process], function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """map(function, tasks), shared among the processes. What the function raises is raised here."""
    busy: dict[Process, int] = {}
    arrived: dict[int, Any] = {}
    waiting = enumerate(tasks)
    for wanted in range(len(tasks)):
        while wanted not in arrived:
            checkpoint()
            for process, (number, task) in zip([each for each in processes if each not in busy], waiting, strict=False):
                process.begin(function, (task,))
                busy[process] = number
            ready = wait([each for process in busy for each in process.signals], _POLL_SECONDS)
            for process in [each for each in busy if set(each.signals) & set(ready)]:
                arrived[busy.pop(process)] = process.receive()[1]
        yield _unless_failed(arrived.pop(wanted))


def _unless_failed(outcome: Any) -> Any:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _serve(pipe: Any) -> None:
    def report(progress: object) -> None:
        pipe.send(("progress", progress))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl+C too, and ends this process.
    with suppress(EOFError, OSError):  # The parent is gone.
        while True:
            work, arguments, reports = pipe.recv()
            try:
                outcome = work(*arguments, report) if reports else work(*arguments)
            except InputError as error:
                outcome = error
            except MemoryError:
                outcome = InputError(_LOST)
            except Exception:
                outcome = RuntimeError(traceback.format_exc())
            pipe.send(("end", outcome))
