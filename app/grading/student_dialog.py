"""One student's answers beside the right ones, with their report. Here the instructor marks what is written."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QDialog, QLineEdit, QSplitter, QWidget

from practilab.app.export.report_preview import ReportPreview
from practilab.app.system.fonts import LARGE
from practilab.app.system.language import language, tr
from practilab.app.widgets.basic import Label, button, column, row
from practilab.app.widgets.controls import field_text
from practilab.app.widgets.prose_view import ProseView
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError, _, join
from practilab.core.course.grading.assignment import under
from practilab.core.course.grading.gradebook import Gradebook
from practilab.core.course.grading.hand_in import Row
from practilab.core.course.grading.tasks import Kind, given_to, key_to, points_from
from practilab.core.course.lessons.format import prose_of
from practilab.core.course.report.composing import compose
from practilab.core.course.report.parts import parts_of
from practilab.core.course.report.results import students_prose
from practilab.core.framework.scene import Prose, Strong, Table
from practilab.core.labs import LABS
from practilab.core.storage import class_folder
from practilab.core.storage.saving import open_document


class StudentDialog(QDialog):
    remarked = Signal(object)
    """The gradebook, once a remark is on the disk."""

    def __init__(self, parent: QWidget, folder: Path, book: Gradebook, chosen: Row) -> None:
        lab, code = LABS[chosen.lab], language()
        work = under(book.assignment, open_document(folder / chosen.file), lab.id)
        self._answers = [
            (given_to(work, lab, each.task, code), key_to(work, lab, each.task, code)) for each in chosen.marks
        ]
        super().__init__(parent)
        self._folder, self._book, self._row, self._place = folder, book, chosen, 0
        self.setWindowTitle(chosen.file)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.table, self.detail, self.preview = TableView(), ProseView(), ReportPreview()
        self.table.setAccessibleName(tr(_("Answers to the questions")))
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.row_changed.connect(self._show_task)
        self.detail.setAccessibleName(tr(_("Answer")))
        self.points, self.comment, self.most = QLineEdit(), QLineEdit(), Label(tone="muted")
        self.points.setFixedWidth(56)
        for field, name in ((self.points, _("Points earned")), (self.comment, _("Comment"))):
            field.setAccessibleName(tr(name))
            field.textEdited.connect(lambda: self._keep_remark())
        self.comment.setPlaceholderText(tr(_("Comment")))
        self.remark, self.problem = QWidget(), Label(wrap=True, tone="warning")
        self.remark.setLayout(row(Label(_("Points earned")), self.points, self.most, (self.comment, 1), spacing=8))
        who = join(
            *filter(None, (chosen.student, chosen.group, lab.title, _("Variant {number}", number=chosen.variant))),
            separator=" · ",
        )
        facts = Label(join(*chosen.facts, separator=" "), wrap=True, tone="muted")
        facts.setVisible(bool(chosen.facts))
        answers, panes = QWidget(), QSplitter(childrenCollapsible=False)
        answers.setLayout(column((self.table, 3), (self.detail, 2), self.remark))
        panes.addWidget(answers)
        panes.addWidget(self.preview)
        panes.setSizes([700, 500])
        bottom = row(
            (self.problem, 1), self.preview.status, button(_("Close"), "", self.accept, "close-student"), spacing=10
        )
        self.setLayout(
            column(Label(who, wrap=True, bold=True, size=LARGE), facts, (panes, 1), bottom, spacing=8, margin=16)
        )
        self.resize(parent.size())
        self._show_table()
        unread = (place for place, each in enumerate(chosen.marks) if book.earned(chosen, each) is None)
        self.table.selectRow(next(unread, 0))
        self.preview.show_report(lambda: compose(work, lab, parts_of(work, lab), code))
        self.finished.connect(lambda: self.preview.stop())

    def _show_table(self) -> None:
        rows, lacking = [], set()
        for place, (each, answers) in enumerate(zip(self._row.marks, self._answers, strict=True)):
            earned = self._book.earned(self._row, each)
            sign = "" if each.share is None else "✓" if each.share == 1 else "✗"
            score = _("{earned:2} of {most}", earned="?" if earned is None else earned, most=each.task.points)
            lines = (" ".join(cell.split()) if isinstance(cell, str) else cell for cell in answers)
            rows.append((each.task.number, each.task.title(language()), *lines, sign, score))
            if earned != each.task.points:
                lacking.add(place)
        columns = _("step"), _("question"), _("answer"), _("right answer"), "", _("points")
        self.table.show_table(
            Table(columns, rows, strong_rows=frozenset(lacking), digits=5, text_columns=frozenset({1, 2, 3}))
        )

    def _show_task(self, place: int) -> None:
        self._place, each, (given, key) = place, self._row.marks[place], self._answers[place]
        question = each.task.step.question if each.task.step and each.task.kind is not Kind.WORKSHEET else None
        asked = prose_of(question.ask, language()).paragraphs if question else ()
        is_written = each.task.kind is Kind.WRITTEN
        paragraphs = list(asked)
        if is_written:
            paragraphs += students_prose(each.text).paragraphs or [(_("No answer."),)]
        else:
            paragraphs.append((Strong(_("Answer")), ": ", tr(given, 6) or "—"))
        if key != "":
            paragraphs.append((Strong(_("What to look for") if is_written else _("Right answer")), ": ", tr(key, 6)))
        self.detail.verticalScrollBar().setValue(0)
        self.detail.show_when_typeset(Prose(tuple(paragraphs)))
        remark = self._book.remark_on(self._row, each)
        self.remark.setVisible(is_written)
        self.points.setText("" if remark.points is None else field_text(remark.points))
        self.points.setEnabled(each.task.points > 0)
        self.most.setText(tr(_("of {most}", most=each.task.points)))
        self.comment.setText(remark.comment)
        self.problem.clear()

    def _keep_remark(self) -> None:
        """It is written as it is typed, so nothing is lost however the dialog ends."""
        each = self._row.marks[self._place]
        points = self._book.remark_on(self._row, each).points
        self.problem.clear()
        try:
            points = points_from(self.points.text(), each.task.points)
        except InputError as error:
            self.problem.setText(tr(error.message))
        book = self._book.with_remark(self._row, each, points, self.comment.text())
        try:
            class_folder.keep_remark(self._folder, book.remarks[-1])
        except InputError as error:
            self.problem.setText(tr(error.message))
            return
        self._book = book
        self._show_table()
        self.remarked.emit(book)
