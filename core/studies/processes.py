"""Worker processes that can be ended at any moment.

A multiprocessing.Pool waits for ever when one of its workers dies, and leaves semaphores behind if the program
ends abruptly. A plain pipe to each worker has neither fault: whichever side goes, the other reads an end of file.
"""

import multiprocessing
import signal
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, TypeVar

from practilab.core.cancelling import checkpoint
from practilab.core.text import InputError, _

Task = TypeVar("Task")
Result = TypeVar("Result")
Pipe = Any
"""Its class differs between Windows and other systems."""
_POLL_SECONDS = 0.02
_LOST = _("A process of the study ended early. If memory ran out, try a smaller sample size.")


@contextmanager
def workers(count: int) -> Iterator[list[Pipe]]:
    """A pipe to each of `count` new processes. They are gone when the block is left, however it is left."""
    context, pipes, processes = multiprocessing.get_context("spawn"), [], []
    try:
        for _number in range(count):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            with theirs:
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
            processes.append(process)
        yield pipes
    finally:
        for process in processes:
            process.kill()
        for process in processes:
            process.join()
        for pipe in pipes:
            pipe.close()


def in_order(pipes: list[Pipe], function: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """map(function, tasks), shared among the workers. What the function raises is raised here."""
    busy: dict[Pipe, int] = {}
    arrived: dict[int, Result | Exception] = {}
    sent = 0
    for wanted in range(len(tasks)):
        while wanted not in arrived:
            checkpoint()
            try:
                for pipe in pipes:
                    if pipe not in busy and sent < len(tasks):
                        pipe.send((function, tasks[sent]))
                        busy[pipe], sent = sent, sent + 1
                ready: list[Pipe] = wait(list(busy), _POLL_SECONDS)
                for pipe in ready:
                    arrived[busy.pop(pipe)] = pipe.recv()
            except (EOFError, OSError):
                raise InputError(_LOST) from None
        result = arrived.pop(wanted)
        if isinstance(result, Exception):
            raise result
        yield result


def _serve(pipe: Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl+C too, and ends its workers.
    with suppress(EOFError, OSError):
        while True:
            function, task = pipe.recv()
            try:
                result = function(task)
            except MemoryError:
                result = InputError(_LOST)
            except Exception as error:
                error.add_note(traceback.format_exc())  # A traceback does not cross the pipe.
                result = error
            pipe.send(result)
