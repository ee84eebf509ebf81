"""Opens the dialogs. Those that edit the document cover the window, so they take over Save, Undo and its news."""

from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import show_dialog
from practilab.app.widgets.document_dialog import DocumentDialog
from practilab.app.window.lecture import Lecture
from practilab.app.window.scenes_dialog import ScenesDialog
from practilab.app.window.work_file import WorkFile
from practilab.app.window.workspace import Workspace
from practilab.core.base.text import _
from practilab.core.course.grading.assignment import awaits_student

_SHARED_ACTIONS = ("save", "save-as", "undo", "redo")


class Dialogs:
    def __init__(self, workspace: Workspace, work_file: WorkFile, lecture: Lecture) -> None:
        self._workspace, self._work_file, self._lecture = workspace, work_file, lecture
        self._window, self._session = workspace.window, workspace.session

    @property
    def current(self) -> DocumentDialog | None:
        return next((dialog for dialog in self._window.findChildren(DocumentDialog) if dialog.isVisible()), None)

    def open_report(self) -> None:
        self._workspace.finish_editing()
        self.show_report()

    def show_report(self) -> DocumentDialog:
        from practilab.app.export.report_dialog import ReportDialog

        lab, dialog = self._workspace.tab.lab, self.current
        if isinstance(dialog, ReportDialog) and dialog.lab is lab:
            return dialog
        return self._show(ReportDialog(self._window, self._session, self._workspace.notifier, lab))

    def show_scenes(self) -> DocumentDialog:
        if isinstance(dialog := self.current, ScenesDialog):
            return dialog
        return self._show(ScenesDialog(self._lecture))

    def set_assignment(self) -> None:
        from practilab.app.grading.assignment_dialog import AssignmentDialog

        show_dialog(AssignmentDialog(self._window, self._session.document, self._workspace.notifier))

    def show_key(self) -> None:
        from practilab.app.grading.key_dialog import KeyDialog

        if self._session.document.rules.shows_answers or awaits_student(self._session.document):
            show_dialog(KeyDialog(self._window, self._session.document, self._workspace.tab.lab))
        else:
            self._workspace.notifier.post(_("This assignment does not allow the answers to be shown."))

    def mark_class(self) -> None:
        from practilab.app.grading.class_dialog import ClassDialog

        if folder := file_dialogs.choose_folder(self._window, _("Choose the folder of hand-ins")):
            with self._workspace.notifier.showing_errors():
                show_dialog(ClassDialog(self._window, folder))

    def close(self) -> None:
        if dialog := self.current:
            dialog.accept()

    def _show(self, dialog: DocumentDialog) -> DocumentDialog:
        self.close()
        dialog.addActions([action for action in self._window.actions() if action.objectName() in _SHARED_ACTIONS])
        self._work_file.saved.connect(dialog.banner.say)
        show_dialog(dialog)
        return dialog
