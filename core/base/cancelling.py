"""Lets whoever started a long computation end it early."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_unwanted: ContextVar[Callable[[], bool]] = ContextVar("unwanted", default=lambda: False)


class Cancelled(Exception):
    """The result is no longer wanted."""


def checkpoint() -> None:
    """Call between the steps of a long computation."""
    if _unwanted.get()():
        raise Cancelled


@contextmanager
def cancelled_when(unwanted: Callable[[], bool]) -> Iterator[None]:
    token = _unwanted.set(unwanted)
    try:
        yield
    finally:
        _unwanted.reset(token)
