"""What a student is asked on opening an assignment."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from practilab.app.system.fonts import LARGE
from practilab.app.system.language import language, tr
from practilab.app.widgets.basic import Label, button, column, row
from practilab.core.base.text import InputError, _, join
from practilab.core.course.grading.assignment import enrol
from practilab.core.course.lessons.format import in_language
from practilab.core.course.lessons.playing import current_lesson
from practilab.core.course.report.composing import DEFAULT_COURSE
from practilab.core.framework.document import Document
from practilab.core.framework.lab import MOST_VARIANTS
from practilab.core.labs import LABS


class EnrolDialog(QDialog):
    enrolled = Signal(object)

    def __init__(self, parent: QWidget, assignment: Document) -> None:
        super().__init__(parent)
        self._assignment, page, rules = assignment, assignment.title_page, assignment.rules
        self.setWindowTitle(tr(_("Assignment")))
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.student, self.group, self.variant = QLineEdit(), QLineEdit(page.group), QSpinBox(maximum=MOST_VARIANTS)
        self.variant.setSpecialValueText(" ")
        form = QFormLayout()
        for label, field in ((_("Student"), self.student), (_("Group"), self.group), (_("Variant"), self.variant)):
            form.addRow(tr(label), field)
        titles = {name: in_language(current_lesson(assignment, name).title, language()) for name in rules.labs}
        lessons = [Label(join(LABS[name].number, ". ", title), wrap=True) for name, title in titles.items()]
        if rules.attempts:
            lessons.append(Label(_("Attempts at each question: {count}.", count=rules.attempts), tone="muted"))
        self.problem = Label(wrap=True, tone="warning")
        start = button(_("Start"), "", self._enrol, "enrol", primary=True)
        start.setDefault(True)
        title = Label(page.course or DEFAULT_COURSE, wrap=True, bold=True, size=LARGE)
        buttons = row((self.problem, 1), button(_("Cancel"), "", self.reject), start)
        self.setLayout(column(title, column(*lessons, spacing=4), form, buttons, spacing=14, margin=16))
        self.resize(460, self.heightForWidth(460))

    def _enrol(self) -> None:
        try:
            document = enrol(self._assignment, self.student.text(), self.group.text(), self.variant.value())
        except InputError as error:
            self.problem.setText(tr(error.message))
            return
        self.accept()
        self.enrolled.emit(document)
