"""News that belongs to no control, such as a file that could not be written."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from practilab.core.base.text import InputError, Text


class Notifier(QObject):
    posted = Signal(object, bool)
    """The text, and whether it is good news."""
    cleared = Signal()

    def post(self, text: Text, *, good: bool = False) -> None:
        self.posted.emit(text, good)

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Post the sentence of any InputError raised inside."""
        self.cleared.emit()
        try:
            yield
        except InputError as error:
            self.post(error.message)
