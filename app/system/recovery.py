"""The copy of unsaved work that survives a crash."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from practilab.app.system.user_folder import private_folder
from practilab.app.system.worker import Worker
from practilab.core.base.text import InputError
from practilab.core.framework.document import Document
from practilab.core.storage.writing import SUFFIX, write_file


def changed_at(path: Path) -> int:
    """0 if there is no such file."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


class Copy:
    """A recovery file. Its lock is free only when the program that wrote it is no longer running."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or private_folder() / f"recovery-{uuid.uuid4().hex}{SUFFIX}"
        self._note = self.path.with_suffix(".origin")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, document: Document, origin: Path | None, stamp: int) -> None:
        """`origin` is the file that the work was opened from or saved to, and `stamp` its time of change then."""
        from practilab.core.storage.saving import document_bytes

        self.claim()
        write_file(self.path, document_bytes(document))
        if origin and origin != self.origin():
            write_file(self._note, f"{stamp} {origin}".encode(errors="replace"))

    def origin(self) -> Path | None:
        """The file that this is a later state of, unless someone has saved over that file since."""
        try:
            stamp, name = self._note.read_text(encoding="utf-8").split(" ", 1)
            return Path(name) if changed_at(Path(name)) == int(stamp) else None
        except (OSError, ValueError):
            return None

    def remove(self) -> None:
        drafts = self.path.parent.glob(f".{self.path.stem}*.tmp")  # A crash may have come in mid-write.
        for path in (self.path, self._note, *drafts):
            with suppress(OSError):
                path.unlink()
        self.release()

    def set_aside(self) -> Path:
        """Keep an unreadable copy under a name that is not tried again. A newer Practilab may yet read it."""
        kept = self.path.with_name(f"unreadable-{self.path.name}")
        try:
            self.path.replace(kept)
        except OSError:
            return self.path
        self.remove()
        return kept


def abandoned_copies() -> Iterator[Copy]:
    """Those that crashed programs left behind, newest first. Each comes claimed."""
    for path in sorted(private_folder().glob(f"recovery-*{SUFFIX}"), key=changed_at, reverse=True):
        if (copy := Copy(path)).claim() and path.exists():
            yield copy


class Recovery(QObject):
    """Writes this window's copy off the window's thread."""

    def __init__(self, parent: QObject, warn: Callable[[InputError], None]) -> None:
        super().__init__(parent)
        self.copy = Copy()
        self._warn = warn
        self._worker = Worker(self, float("inf"))

    def keep(self, document: Document, origin: Path | None, stamp: int) -> None:
        copy = self.copy
        self._worker.submit(lambda: copy.write(document, origin, stamp), lambda _none: None, self._warn)

    def drop(self) -> None:
        self._worker.abandon()
        self._worker.wait()  # A copy being written would otherwise appear after it was removed.
        self.copy.remove()

    def close(self) -> None:
        self.drop()
        self._worker.close()
