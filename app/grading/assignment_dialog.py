"""Sets an assignment: which labs, the title page's common fields, the rules and the points."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from practilab.app.export.report_dialog import TITLE_FIELDS
from practilab.app.system.language import language, tr
from practilab.app.system.notifier import Notifier
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Label, button, column, heading, row, set_tip
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError, _, join
from practilab.core.course.grading.assignment import assignment_from
from practilab.core.course.grading.tasks import Kind, Task, points_from, tasks_of
from practilab.core.framework.document import Document, Rules
from practilab.core.framework.scene import Gesture, Table
from practilab.core.labs import LABS
from practilab.core.storage.saving import document_bytes
from practilab.core.storage.writing import SUFFIX, write_file

_COMMON_FIELDS = {name: label for name, label in TITLE_FIELDS.items() if name != "student"}


class AssignmentDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, notifier: Notifier) -> None:
        super().__init__(parent)
        self._document, self._notifier, rules = document, notifier, document.rules
        self._points = dict(rules.points)
        self.setWindowTitle(tr(_("Set an assignment")))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.fields = {name: QLineEdit(getattr(document.title_page, name)) for name in _COMMON_FIELDS}
        title_page, limits = QFormLayout(), QFormLayout()
        for name, label in _COMMON_FIELDS.items():
            title_page.addRow(tr(label), self.fields[name])
        self.attempts = QSpinBox(value=rules.attempts)
        self.attempts.setSpecialValueText(tr(_("any number")))
        limits.addRow(tr(_("Attempts at a question")), self.attempts)
        self.shows_answers = QCheckBox(tr(_("Answers may be shown")))
        set_tip(self.shows_answers, _("Uncover, the answer key, and the right answer after the last attempt"))
        self.shows_truth = QCheckBox(tr(_("The variant's truth may be revealed")))
        self.shows_answers.setChecked(bool(rules.labs) and rules.shows_answers)
        self.shows_truth.setChecked(bool(rules.labs) and rules.shows_truth)
        chosen = rules.labs or [name for name in LABS if document.progress_in(name).lesson] or LABS
        self.labs = {name: QCheckBox(tr(join(lab.number, ". ", lab.title))) for name, lab in LABS.items()}
        for name, box in self.labs.items():
            box.setChecked(name in chosen)
            box.toggled.connect(lambda: self._show_points())
        self.table, self.total, self.problem = TableView(), Label(tone="muted"), Label(wrap=True, tone="warning")
        self.table.setAccessibleName(tr(_("Points earned")))
        self.table.edited.connect(self._set_points)
        left = column(
            column(heading(_("Labs")), *self.labs.values()),
            column(heading(_("Rules")), limits, self.shows_answers, self.shows_truth),
            column(heading(_("Title page")), title_page),
            None,
            spacing=18,
        )
        right = column(row(heading(_("Points for each question")), None, self.total), (self.table, 1))
        save = button(_("Save the assignment…"), "", self._save, "save-assignment", primary=True)
        buttons = row((self.problem, 1), button(_("Cancel"), "", self.reject), save)
        self.setLayout(column((row((left, 2), (right, 3), spacing=24), 1), buttons, spacing=12, margin=16))
        self.resize(1000, 600)
        self._show_points()

    @property
    def rules(self) -> Rules:
        labs = tuple(name for name, box in self.labs.items() if box.isChecked())
        return Rules(
            labs, self.attempts.value(), self.shows_answers.isChecked(), self.shows_truth.isChecked(), self._points
        )

    def _tasks(self) -> list[tuple[int, Task]]:
        document = replace(self._document, rules=self.rules)
        return [(LABS[name].number, task) for name in document.rules.labs for task in tasks_of(document, name)]

    def _show_points(self) -> None:
        tasks = self._tasks()
        rows = [
            (lab, task.number, task.points, _("you") if task.kind is Kind.WRITTEN else "", task.title(language()))
            for lab, task in tasks
        ]
        columns = _("lab"), _("step"), _("points"), _("read by"), _("question")
        self.table.show_table(
            Table(columns, rows, editable=(range(len(rows)), range(2, 3)), text_columns=frozenset({3, 4}))
        )
        self.total.setText(tr(_("In all: {points}", points=sum(task.points for _lab, task in tasks))))

    def _set_points(self, _edit: object, typed: Gesture) -> None:
        self.problem.clear()
        try:
            tasks = self._tasks()[typed.index :]
            self._points |= {
                task.name: points_from(cells[0]) or 0 for (_lab, task), cells in zip(tasks, typed.cells, strict=False)
            }
        except InputError as error:
            self.table.refuse(error)
            self.problem.setText(tr(error.message))
        self._show_points()

    def _save(self) -> None:
        page = replace(self._document.title_page, **{name: field.text().strip() for name, field in self.fields.items()})
        try:
            content = document_bytes(assignment_from(self._document, page, self.rules))
            if path := file_dialogs.file_to_save(self, _("Save the assignment"), f"{tr(_('Assignment'))}{SUFFIX}"):
                write_file(path, content)
                self.accept()
                self._notifier.post(
                    _("Saved {path}. Hand it to the class, and keep a copy to mark by.", path=str(path)), good=True
                )
        except InputError as error:
            self.problem.setText(tr(error.message))
