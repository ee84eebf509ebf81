"""An instructor's lesson file. It is opened again whenever it is saved, so the window follows the editor."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer
from PySide6.QtGui import QGuiApplication

from practilab.app.system.language import language
from practilab.app.system.recovery import changed_at
from practilab.app.system.worker import Worker
from practilab.app.widgets import file_dialogs
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import InputError, Text, _, join
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.loading import read_lesson_text
from practilab.core.framework.document import Document

_PAUSE_MS = 200
"""An editor may save in several steps."""


class LessonFile(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._path: Path | None = None
        self._read: tuple[str, int] | None = None
        """The text, and when it was saved."""
        self._is_open = False
        self._mistake: Text = ""
        self._worker = Worker(self, 0)
        self._watcher = QFileSystemWatcher(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._reload)
        self._watcher.fileChanged.connect(lambda: self._pause.start())
        self._watcher.directoryChanged.connect(lambda: self._pause.start())
        workspace.session.started_over.connect(self._forget)
        workspace.built.connect(lambda: self._show_mistake(self._mistake))  # Another language has new guides.

    @property
    def busy(self) -> bool:
        return self._worker.busy

    def ask_and_open(self) -> None:
        if path := file_dialogs.file_to_open(self._workspace.window, _("Open a lesson"), (_("Lessons"), "*.toml")):
            self.open(path)

    def open(self, path: Path) -> None:
        self._forget()
        self._path = path.absolute()
        self._reload()

    def return_to_built_in(self) -> None:
        self._forget()
        self._workspace.change(lambda document: playing.switch_lesson(document, self._workspace.tab.lab.id, ""))

    def copy_step(self) -> None:
        from practilab.core.course.lessons.drafting import step_text

        workspace, tab = self._workspace, self._workspace.tab
        workspace.finish_editing()
        document = workspace.session.document
        with workspace.notifier.showing_errors():
            QGuiApplication.clipboard().setText(step_text(document, tab.lab, tab.page, language()))
            workspace.notifier.post(
                _("The step is copied. Paste it at the end of your lesson's file.")
                if document.progress_in(tab.lab.id).lesson
                else _("A lesson of one step is copied. Paste it into a new .toml file."),
                good=True,
            )

    def _reload(self) -> None:
        if not (path := self._path):
            return
        # Many editors replace the file, which ends the watch on it. Its folder tells when it is back.
        self._watcher.addPaths([str(each) for each in (path, path.parent) if each.exists()])
        before, self._read = self._read, None
        try:
            text = read_lesson_text(path)
        except InputError as error:
            self._worker.abandon()
            self._refuse(path, error)
            return
        self._read = text, changed_at(path)
        if self._read != before:  # Or else another file in the folder has changed.
            self._try(path, text)

    def _try(self, path: Path, text: str) -> None:
        """Its check typesets and plays every step, so it is made off the window's thread."""
        workspace = self._workspace
        workspace.finish_editing()
        before = workspace.session.document

        def take(opened: tuple[Document, str]) -> None:
            workspace.finish_editing()
            if workspace.session.document is not before:  # The user has gone on meanwhile.
                self._try(path, text)
                return
            document, lab_id = opened
            self._is_open = True
            self._show_mistake("")
            workspace.session.change(document)
            workspace.show_lab(lab_id)
            workspace.show_guide()

        self._worker.abandon()
        work = partial(playing.open_lesson, before, text, is_same_file=self._is_open)
        self._worker.submit(work, take, partial(self._refuse, path))

    def _refuse(self, path: Path, error: InputError) -> None:
        self._workspace.show_guide()
        self._show_mistake(join(path.name, ": ", error.message))

    def _forget(self) -> None:
        self._worker.abandon()
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        self._path, self._read, self._is_open = None, None, False
        self._show_mistake("")

    def _show_mistake(self, text: Text) -> None:
        self._mistake = text
        self._workspace.clear_mistakes()
        if text and (guide := self._workspace.tab.guide):
            guide.show_mistake(text)
