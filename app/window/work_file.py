"""Saving and opening work, the recent files, and getting work back after a crash."""

import re
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from practilab.app.system.language import tr
from practilab.app.system.recovery import Copy, Recovery, abandoned_copies, changed_at
from practilab.app.system.user_folder import preferences
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import as_markup, show_dialog
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import InputError, _
from practilab.core.course.grading.assignment import awaits_student
from practilab.core.framework.document import Document
from practilab.core.labs import LABS, new_document
from practilab.core.storage.writing import SUFFIX, write_file

_RECOVERY_EVERY_MS = 2000
_MOST_RECENT = 8
_BUTTONS = QMessageBox.StandardButton


def _read(path: Path) -> Document:
    from practilab.core.storage.saving import open_document

    return open_document(path)


class WorkFile(QObject):
    saved = Signal(object)
    """Carries a sentence, for a dialog that hides the window's title."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.window = workspace, workspace.window
        self.session, self.notifier = workspace.session, workspace.notifier
        self.path: Path | None = None
        self._saved: Document | None = self.session.document
        self._file_changed_at = 0
        self._recovery = Recovery(self, self._warn)
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_RECOVERY_EVERY_MS)
        self._timer.timeout.connect(self._keep_copy)
        self.session.changed.connect(self._notice_change)
        workspace.built.connect(self.show_title)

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
        if path := file_dialogs.file_to_open(self.window, _("Open saved work"), (_("Saved work"), f"*{SUFFIX}")):
            self.open(path)

    def open(self, path: Path) -> None:
        with self.notifier.showing_errors():
            if not changed_at(path):
                self._set_recent([other for other in self.recent() if other != path])
            before, document = changed_at(path), _read(path)  # A bad file is refused before any question.
            if self.may_discard():
                # Answering may have saved over it.
                self._start(document if changed_at(path) == before else _read(path), path)
                if self.window.isVisible():  # At the start, --lab has the last word.
                    self.show_work()
                self.recover()
                if awaits_student(self.session.document):
                    QTimer.singleShot(0, self, self._ask_who)  # At the start, the window must come first.

    def save(self) -> bool:
        if self.path is None:
            return self.save_as()
        if changed_at(self.path) not in (0, self._file_changed_at):
            question = _("{name} was changed outside this window. Replace it with this work?", name=self.path.name)
            buttons = _BUTTONS.Yes | _BUTTONS.No | _BUTTONS.Cancel
            answer = QMessageBox.question(self._front(), "Practilab", as_markup(question), buttons, _BUTTONS.No)
            if answer != _BUTTONS.Yes:
                return answer == _BUTTONS.No and self.save_as()
        return self._save_to(self.path)

    def save_as(self) -> bool:
        name = self.path.stem if self.path else re.sub(r"\W+", " ", self.session.document.title_page.student).strip()
        path = file_dialogs.file_to_save(self._front(), _("Save the work"), f"{name or 'work'}{SUFFIX}")
        return path is not None and self._save_to(path)

    def may_discard(self) -> bool:
        self.workspace.finish_editing()
        if not self.has_changes:
            return True
        question, buttons = _("Save the changes to your work?"), _BUTTONS.Save | _BUTTONS.Discard | _BUTTONS.Cancel
        QTimer.singleShot(0, self.window, self._reword_discard)
        answer = QMessageBox.question(self.window, "Practilab", tr(question), buttons, _BUTTONS.Save)
        return self.save() if answer == _BUTTONS.Save else answer == _BUTTONS.Discard

    def _reword_discard(self) -> None:
        """Qt's Russian for Discard means “decline”, which does not warn that the changes will be lost."""
        for box in self.window.findChildren(QMessageBox):
            if box.standardButtons() & _BUTTONS.Discard:
                box.button(_BUTTONS.Discard).setText(tr(_("Don't save")))

    def recover(self) -> None:
        """Take over the newest copy that a crash left behind: of the open file, if there is one."""
        for copy in abandoned_copies():
            if self.path and copy.origin() != self.path:
                copy.release()
                waiting = _("Other work is left from a crash. Start Practilab without a file to get it back.")
                self.notifier.post(waiting, good=True)
                continue
            try:
                self._restore(copy)
                return
            except InputError:
                kept = str(copy.set_aside())
                self.notifier.post(_("Work left from a crash could not be read. It is kept as {path}.", path=kept))

    def show_work(self) -> None:
        """Leave an untouched lab for one with work in it, lest the work seem lost."""
        states = self.session.document.labs
        used = [name for name, lab in LABS.items() if states[name] != lab.initial_state()]
        if used and self.workspace.tab.lab.id not in used:
            self.workspace.show_lab(used[0])

    def close(self) -> None:
        self._timer.stop()
        self._recovery.close()

    def _ask_who(self) -> None:
        from practilab.app.grading.enrol_dialog import EnrolDialog

        def begin(document: Document) -> None:
            # It has no file yet, so Save cannot replace the one that the whole class opens.
            self._start(document, None)
            self._saved = None
            self.show_title()
            self.workspace.show_lab(document.rules.labs[0])
            self.workspace.show_guide()

        dialog = EnrolDialog(self.window, self.session.document)
        dialog.enrolled.connect(begin)
        show_dialog(dialog)

    def _front(self) -> QWidget:
        return QApplication.activeModalWidget() or self.window

    def _restore(self, copy: Copy) -> None:
        document = _read(copy.path)
        if self.path:
            self.session.change(document)  # Undo goes back to the file as it was saved.
        else:
            self._start(document, copy.origin())
            self._saved = None
        self._recovery.copy = copy
        self.show_work()
        self.show_title()
        self.notifier.post(_("Practilab did not close properly. Your work is restored: save it to keep it."), good=True)

    def _start(self, document: Document, path: Path | None) -> None:
        self.workspace.start_over(document)
        self._mark_saved(path)

    def _save_to(self, path: Path) -> bool:
        from practilab.core.storage.saving import document_bytes

        self.workspace.finish_editing()
        with self.notifier.showing_errors():
            write_file(path, document_bytes(self.session.document))
            self._mark_saved(path)
            self.saved.emit(_("Saved {path}.", path=str(path)))
            return True
        return False

    def _mark_saved(self, path: Path | None) -> None:
        self.path, self._saved = path and path.resolve(), self.session.document
        self._timer.stop()
        self._recovery.drop()
        self.show_title()
        if self.path:
            self._file_changed_at = changed_at(self.path)
            file_dialogs.start_in(self.path.parent)
            self._set_recent([self.path, *(other for other in self.recent() if other != self.path)])

    def _set_recent(self, paths: list[Path]) -> None:
        preferences().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))

    def _notice_change(self) -> None:
        self.window.setWindowModified(self.has_changes)
        if not self._timer.isActive():
            self._timer.start()

    def _keep_copy(self) -> None:
        if self.has_changes:
            self._recovery.keep(self.session.document, self.path, self._file_changed_at)
        else:
            self._recovery.drop()

    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self.notifier.post(
                _("No recovery copy can be kept, so save your work often. {reason}", reason=error.message)
            )
