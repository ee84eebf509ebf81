"""Saving and opening work, the recent files, and the copy that survives a crash."""

import uuid
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from practilab.app import asking
from practilab.app.files import preferences, private_folder, write_file
from practilab.app.language import tr
from practilab.app.worker import Lane
from practilab.core.document import Document
from practilab.core.labs import new_document
from practilab.core.text import InputError, _

if TYPE_CHECKING:
    from practilab.app.window import Window

SUFFIX = ".practilab"
_RECOVERY_EVERY_MS = 2000
_MOST_RECENT = 8


def _write(path: Path, document: Document) -> None:
    from practilab.core.saving import document_bytes

    write_file(path, document_bytes(document))


def _lock_for(path: Path) -> QLockFile | None:
    """A copy's lock is free only when the program that wrote the copy is no longer running."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Keeper(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.path: Path | None = None
        self._saved: Document | None = self.session.document
        self._copy = private_folder() / f"recovery-{uuid.uuid4().hex}{SUFFIX}"
        self._lock: QLockFile | None = None
        self._warned = False
        self._lane = Lane(self, float("inf"))
        self._timer = QTimer(self, singleShot=True, interval=_RECOVERY_EVERY_MS)
        self._timer.timeout.connect(self._keep_copy)
        self.session.changed.connect(self._notice_change)
        self.show_title()

    @property
    def has_changes(self) -> bool:
        return self.session.document != self._saved

    def show_title(self) -> None:
        self.window.setWindowTitle(f"{self.path.name if self.path else tr(_('Untitled'))}[*] — Practilab")
        self.window.setWindowModified(self.has_changes)

    def recent(self) -> list[Path]:
        return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]

    def new(self) -> None:
        if self.may_discard():
            self._start(new_document(), None)

    def ask_and_open(self) -> None:
        if path := asking.file_to_open(self.window, _("Open saved work"), (_("Saved work"), f"*{SUFFIX}")):
            self.open(path)

    def open(self, path: Path) -> None:
        from practilab.core.saving import open_document

        with self.window.telling():
            open_document(path)  # A bad file is refused before any question about unsaved changes.
            if self.may_discard():
                self._start(open_document(path), path)  # Answering may have saved over it.

    def save(self) -> bool:
        return self._save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        path = asking.file_to_save(
            self.window, _("Save the work"), f"{self.path.stem if self.path else 'work'}{SUFFIX}"
        )
        return path is not None and self._save_to(path)

    def may_discard(self) -> bool:
        self.window.finish_editing()
        if not self.has_changes:
            return True
        choices = QMessageBox.StandardButton
        question = tr(_("Save the changes to your work?"))
        answer = QMessageBox.question(
            self.window, "Practilab", question, choices.Save | choices.Discard | choices.Cancel, choices.Save
        )
        return self.save() if answer == choices.Save else answer == choices.Discard

    def recover(self) -> None:
        """Take over the newest copy that a crashed program left behind."""
        copies = private_folder().glob(f"recovery-*{SUFFIX}")
        for path in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
            if lock := _lock_for(path):
                from practilab.core.saving import open_document

                try:
                    document = open_document(path)
                except InputError:
                    continue
                self._start(document, None)
                self._copy, self._lock, self._saved = path, lock, None
                self.show_title()
                self.window.tell(
                    _("Practilab did not close properly. Your work is restored: save it to keep it."), good=True
                )
                return

    def close(self) -> None:
        self._drop_copy()
        self._lane.close()
        if self._lock:
            self._lock.unlock()

    def _start(self, document: Document, path: Path | None) -> None:
        self.session.start_over(document)
        self._mark_saved(path)

    def _save_to(self, path: Path) -> bool:
        self.window.finish_editing()
        with self.window.telling():
            _write(path, self.session.document)
            self._mark_saved(path)
            return True
        return False

    def _mark_saved(self, path: Path | None) -> None:
        self.path, self._saved = path and path.absolute(), self.session.document
        self._drop_copy()
        self.show_title()
        if self.path:
            paths = [self.path, *(other for other in self.recent() if other != self.path)]
            preferences().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))

    def _notice_change(self) -> None:
        self.window.setWindowModified(self.has_changes)
        if not self._timer.isActive():
            self._timer.start()

    def _keep_copy(self) -> None:
        if not self.has_changes:
            self._drop_copy()
            return
        self._lock = self._lock or _lock_for(self._copy)
        path, document = self._copy, self.session.document
        self._lane.submit(lambda: _write(path, document), lambda _none: None, self._warn)

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self.window.tell(_("No recovery copy can be kept, so save your work often. {reason}", reason=error.message))

    def _drop_copy(self) -> None:
        self._timer.stop()
        self._lane.abandon()
        self._lane.wait()  # A copy being written would otherwise appear after it was removed.
        with suppress(OSError):
            self._copy.unlink()
