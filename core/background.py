"""A job in a process of its own, where it can hold no lock of ours, and where a crash ends only the job.

It is here so that the new process need not load Qt.
"""

import multiprocessing
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from practilab.core.text import InputError, _

Result = TypeVar("Result")
_LOST = _("The computation ended without a result. The computer may have run out of memory.")


class Process:
    """Good for one call."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def call(
        self, work: Callable[..., Result], arguments: tuple[object, ...], progress: Callable[[Any], object]
    ) -> Result:
        """Wait for work(*arguments, report). What it passes to `report` is handed to `progress`."""
        with self._pipe as pipe:
            try:
                pipe.send((work, arguments))
                kind, payload = pipe.recv()
                while kind == "progress":
                    progress(payload)
                    kind, payload = pipe.recv()
            except (EOFError, OSError):
                raise InputError(_LOST) from None
        if kind == "failed":
            raise payload
        result: Result = payload
        return result

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: "Connection[Any, Any]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl+C too, and ends this process.
    with suppress(EOFError, BrokenPipeError):  # The parent is gone.
        work, arguments = pipe.recv()
        try:
            pipe.send(("done", work(*arguments, lambda progress: pipe.send(("progress", progress)))))
        except InputError as error:
            pipe.send(("failed", error))
        except MemoryError:
            pipe.send(("failed", InputError(_LOST)))
        except Exception:
            pipe.send(("failed", RuntimeError(traceback.format_exc())))
