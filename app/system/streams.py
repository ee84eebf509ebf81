"""Standard output and error that fail with a sentence, as any other file does."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from practilab.core.base.file_errors import reason_for
from practilab.core.base.text import InputError, _


class _CheckedStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Or Windows chokes on β in a pipe.

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._checking():
            return self._stream.write(text)

    def flush(self) -> None:
        with self._checking():
            self._stream.flush()

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes once more as it exits, and that must not fail again.
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if isinstance(error, BrokenPipeError):
                raise
            raise InputError(_("Cannot write the output: {reason}.", reason=reason_for(error))) from None


@contextmanager
def checked_streams() -> Iterator[None]:
    """Inside, a failure to print raises InputError, even if it comes only when the buffer is flushed."""
    usual = sys.stdout, sys.stderr
    # Started from a shortcut on Windows, a program has neither stream.
    sys.stdout, sys.stderr = (_CheckedStream(stream or io.StringIO()) for stream in usual)
    try:
        yield
    finally:
        output, (sys.stdout, sys.stderr) = sys.stdout, usual
        output.flush()
