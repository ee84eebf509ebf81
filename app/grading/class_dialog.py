"""The gradebook of a folder of hand-ins."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QDialog, QProgressBar, QTabWidget, QWidget

from practilab.app.grading.student_dialog import StudentDialog
from practilab.app.system.language import language, tr
from practilab.app.system.process import Job
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Label, button, column, mark, row, show_dialog
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError, Text, _
from practilab.core.course.grading.gradebook import Gradebook
from practilab.core.storage import class_folder
from practilab.core.storage.spreadsheets import write_spreadsheet
from practilab.core.storage.writing import SUFFIX


class ClassDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path) -> None:
        self._assignment = class_folder.remembered_assignment(folder)
        super().__init__(parent)
        self.folder = folder
        self.book: Gradebook | None = None
        self.job: Job | None = None
        self.setWindowTitle(tr(_("Marks: {folder}", folder=folder.name)))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.marked_by, self.status = Label(wrap=True), Label(wrap=True)
        self.marks, self.questions, self.pages = TableView(), TableView(), QTabWidget(documentMode=True)
        for table, title in ((self.marks, _("Marks")), (self.questions, _("What the class got wrong"))):
            table.setAccessibleName(tr(title))
            table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
            self.pages.addTab(table, tr(title))
        self.marks.activated.connect(lambda: self._open_student())
        self.marks.row_changed.connect(lambda place: self._say_cells(self.marks, place, 8))
        self.questions.row_changed.connect(lambda place: self._say_cells(self.questions, place, 6))
        self.progress = QProgressBar(textVisible=False)
        self.cancel = button(_("Cancel"), "", self._cancel, "cancel-marking")
        self.student = button(_("Open the work"), _("Or double-click its row"), self._open_student, "open-student")
        self.save = button(_("Save the spreadsheet…"), "", self._save, "save-marks", primary=True)
        choose = button(_("Choose the assignment…"), "", self._choose_assignment, "choose-assignment")
        top = row((self.marked_by, 1), choose, button(_("Mark again"), "", self._mark, "mark-again"))
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        bottom = row((self.status, 2), (self.progress, 1), self.cancel, self.student, self.save)
        self.setLayout(column(top, (self.pages, 1), bottom, spacing=10, margin=16))
        self.resize(min(1240, parent.width() - 40), min(720, parent.height() - 40))
        self.finished.connect(lambda: self._stop())
        self._mark()

    def _choose_assignment(self) -> None:
        kinds = (_("Assignments and lessons"), f"*{SUFFIX} *.toml")
        if path := file_dialogs.file_to_open(self, _("Choose your own copy of the assignment"), kinds):
            self._assignment = path
            self._mark(then=lambda: class_folder.remember_assignment(self.folder, path))

    def _mark(self, then: Callable[[], None] = lambda: None) -> None:
        def done(book: Gradebook) -> None:
            self._show(book)
            files, unmarked = {each.file for each in book.rows}, {each.file for each in book.rows if not each.marks}
            self._say(_("Files: {count}. Not marked: {unmarked}.", count=len(files), unmarked=len(unmarked)))
            self._attempt(then)

        def failed(error: InputError) -> None:
            self._stop()
            self.marked_by.clear()
            self._say(error.message, "warning")

        self._show(None)
        path = self._assignment
        built_in = _("Marked by the built-in lessons, a point for each question.")
        self.marked_by.setText(tr(_("Marked by {name}.", name=path.name) if path else built_in))
        self.job = Job(self, class_folder.mark_folder, self.folder, path, language())
        self.job.progressed.connect(lambda share: self.progress.setValue(round(100 * share)))
        self.job.finished.connect(done)
        self.job.failed.connect(failed)
        self.progress.setValue(0)
        self._say(_("Marking…"))
        self._show_buttons()

    def _cancel(self) -> None:
        self._stop()
        self._say(_("Marking was cancelled."))

    def _stop(self) -> None:
        if self.job:
            self.job.stop()
        self.job = None
        self._show_buttons()

    def _show(self, book: Gradebook | None) -> None:
        self.book = book
        self._stop()
        self.pages.setEnabled(book is not None)
        if book:
            self._show_marks(book)
            self.questions.show_table(book.questions_table(language()))

    def _show_marks(self, book: Gradebook) -> None:
        self.book = book
        self.marks.show_table(book.marks_table(language()))

    def _show_buttons(self) -> None:
        for widget in (self.progress, self.cancel):
            widget.setVisible(self.job is not None)
        for widget in (self.student, self.save):
            widget.setEnabled(self.book is not None)

    def _open_student(self) -> None:
        def show() -> None:
            assert self.book
            chosen = self.book.rows[max(self.marks.currentIndex().row(), 0)]
            if not chosen.marks:
                raise InputError(chosen.facts[0])
            dialog = StudentDialog(self, self.folder, self.book, chosen)
            dialog.remarked.connect(self._show_marks)
            show_dialog(dialog)

        self._attempt(show)

    def _save(self) -> None:
        def write(path: Path, book: Gradebook) -> None:
            write_spreadsheet(path, book.sheets(language()), language())
            self._say(_("Saved {path}.", path=str(path)), "good")

        if (book := self.book) and (
            path := file_dialogs.file_to_save(self, _("Save the spreadsheet"), f"{tr(_('Marks'))}.xlsx", ".csv")
        ):
            self._attempt(lambda: write(path, book))

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except InputError as error:
            self._say(error.message, "warning")

    def _say_cells(self, table: TableView, place: int, column: int) -> None:
        """In full, since the table cuts a long text short."""
        self._say(tr(table.table.rows[place][column])[:500])

    def _say(self, text: Text, tone: str = "muted") -> None:
        self.status.setText(tr(text))
        mark(self.status, "tone", tone)
