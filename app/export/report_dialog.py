"""Where the student puts a lab's report in order, sees its pages and saves it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMessageBox, QWidget

from practilab.app.export.report_file import write_report
from practilab.app.export.report_parts import PartsEditor, writing_box
from practilab.app.export.report_preview import ReportPreview
from practilab.app.system.language import language, tr
from practilab.app.system.notifier import Notifier
from practilab.app.system.session import Session
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Label, button, column, heading, row, show_writing
from practilab.app.widgets.document_dialog import DocumentDialog
from practilab.app.widgets.waiting import Waiting
from practilab.core.base.text import Text, _, join
from practilab.core.course.report.answers import omissions
from practilab.core.course.report.composing import CONCLUSIONS, COVER, DEFAULT_COURSE, compose, this_year
from practilab.core.course.report.parts import Part, of_view, parts_of, with_report
from practilab.core.course.report.results import Models
from practilab.core.framework.lab import Lab

TITLE_FIELDS = {
    "university": _("University"),
    "department": _("Department"),
    "course": _("Course"),
    "student": _("Student"),
    "group": _("Group"),
    "instructor": _("Instructor"),
    "city": _("City"),
    "year": _("Year"),
}


class ReportDialog(DocumentDialog):
    def __init__(self, parent: QWidget, session: Session, notifier: Notifier, lab: Lab[Any]) -> None:
        super().__init__(parent, session, notifier, _("Report: {lab}", lab=lab.title))
        self.lab, self._models = lab, Models(lab)
        self._accepted: set[Text] = set()
        """The omissions that the student has agreed to save with."""
        self.fields: dict[str, QLineEdit] = {}
        form = self._title_form()
        self.conclusions = writing_box(_("Conclusions"))
        self.conclusions.textChanged.connect(self._write_conclusions)
        self.add_field("conclusions", self.conclusions)
        self.editor, self.preview = PartsEditor(session, lab), ReportPreview()
        self.items = self.editor.items
        self.add_field("comment", self.editor.comment)
        self.omissions, self.status = Label(wrap=True, tone="warning"), Label(wrap=True)
        columns = row(
            (column(heading(_("Title page")), form, heading(_("Conclusions")), (self.conclusions, 1)), 7),
            (self.editor, 8),
            (column(row(heading(_("Preview of the pages")), None, self.preview.status), (self.preview, 1)), 10),
            spacing=16,
        )
        buttons = row(
            (column(self.omissions, self.status, spacing=0), 1),
            button(_("Save as DOCX…"), _("An editable Word document"), lambda: self._check(".docx"), "docx"),
            button(_("Save as PDF…"), "", lambda: self._check(".pdf"), "pdf"),
            button(_("Close"), "", self.accept),
        )
        self.setLayout(column((columns, 1), buttons, spacing=10, margin=12))
        self.resize(min(1320, parent.width()), 680)
        self.refresh()
        self.editor.chosen.connect(self.preview.go_to)
        self.finished.connect(self.preview.stop)

    def _title_form(self) -> QFormLayout:
        form = QFormLayout()
        for name, label in TITLE_FIELDS.items():
            field = self.fields[name] = QLineEdit()
            self.add_field(name, field)
            field.setMaxLength(200)
            field.setAccessibleName(tr(label))
            field.textEdited.connect(partial(self._set_title_field, name))
            form.addRow(Label(label), field)
        self.fields["course"].setPlaceholderText(tr(DEFAULT_COURSE))
        self.fields["year"].setPlaceholderText(this_year())
        return form

    def refresh(self) -> None:
        document = self.session.document
        for name, field in self.fields.items():
            if field.text() != (text := getattr(document.title_page, name)):
                field.setText(text)
                field.setCursorPosition(0)
        show_writing(self.conclusions, document.report(self.lab.id).conclusions)
        self.editor.refresh()
        self.omissions.setText(tr(join(*omissions(document, self.lab), separator=" ")))
        self.status.say("")
        self.preview.show_report(partial(compose, document, self.lab, self._parts(), language(), self._models))

    def point_at(self, field: str, row: int) -> None:
        """A part is named by its key: `field` for one of the lesson, and `row` for one added by hand."""
        keys = [part.key for part in self.editor.parts]
        key = field or row
        super().point_at(field, keys.index(key) if key in keys else self.items.list.currentRow())

    def _parts(self) -> tuple[Part, ...]:
        return parts_of(self.session.document, self.lab) or of_view(self.session.document, self.lab)

    def _set_title_field(self, name: str, text: str) -> None:
        title_page = replace(self.session.document.title_page, **{name: text})
        self.session.change(replace(self.session.document, title_page=title_page), self.fields[name])
        self.preview.go_to(COVER)

    def _write_conclusions(self) -> None:
        document, text = self.session.document, self.conclusions.toPlainText()
        self.session.change(with_report(document, self.lab.id, conclusions=text), self.conclusions)
        self.preview.go_to(CONCLUSIONS)

    def _check(self, suffix: str) -> None:
        """Ask about what is missing, unless the student has already agreed to it."""
        missing = omissions(self.session.document, self.lab)
        if self._accepted.issuperset(missing):
            self._save(suffix)
            return

        def save_anyway() -> None:
            self._accepted.update(missing)
            self._save(suffix)

        question = QMessageBox(QMessageBox.Icon.Warning, "Practilab", tr(_("The report is not finished.")), parent=self)
        question.setInformativeText("\n".join(map(tr, missing)))
        question.addButton(tr(_("Save anyway")), QMessageBox.ButtonRole.AcceptRole)
        question.addButton(tr(_("Back to the report")), QMessageBox.ButtonRole.RejectRole)
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        question.accepted.connect(save_anyway)
        question.open()

    def _save(self, suffix: str) -> None:
        if path := file_dialogs.file_to_save(self, _("Save the report"), f"{self.lab.id}-report{suffix}"):
            work = partial(write_report, path, self.session.document, self.lab, self._parts())
            Waiting(self, _("Writing the report…"), work, self.status.say, _("Saved {path}.", path=str(path)))
