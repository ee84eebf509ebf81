"""Where the student puts a lab's report in order and saves it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from practilab.app.export.report_file import write_report
from practilab.app.system.language import language, tr
from practilab.app.system.notifier import Notifier
from practilab.app.system.session import Session
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Caption, Label, button, column, row
from practilab.app.widgets.document_dialog import DocumentDialog
from practilab.app.widgets.ordered_list import OrderedList
from practilab.app.widgets.waiting import Waiting
from practilab.core.base.text import Text, _
from practilab.core.course.report.composing import DEFAULT_COURSE
from practilab.core.course.report.parts import all_exhibits, of_view, parts_of, title_of
from practilab.core.course.report.results import source_of
from practilab.core.framework.document import Report
from practilab.core.framework.lab import Lab

_TITLE_FIELDS = {"course": _("Course"), "student": _("Student"), "group": _("Group"), "instructor": _("Instructor")}


class ReportDialog(DocumentDialog):
    def __init__(self, parent: QWidget, session: Session, notifier: Notifier, lab: Lab[Any]) -> None:
        super().__init__(parent, session, notifier, _("Report: {lab}", lab=lab.title))
        self.lab = lab
        form = QFormLayout()
        self.fields: dict[str, QLineEdit] = {}
        for name, label in _TITLE_FIELDS.items():
            field = self.fields[name] = QLineEdit()
            self.add_field(name, field)
            field.setMaxLength(200)
            field.setAccessibleName(tr(label))
            field.textEdited.connect(partial(self._set_title_field, name))
            form.addRow(Label(label), field)
        self.fields["course"].setPlaceholderText(tr(DEFAULT_COURSE))
        self.items = OrderedList(_("Figures and tables"))
        self.items.rearranged.connect(lambda order: self._change(items=tuple(self.report.items[i] for i in order)))
        self.items.renamed.connect(self._rename)
        self.items.list.currentRowChanged.connect(self._describe)
        add_all = button(
            _("Add all"), _("Add every figure and table of the lab, as they are now"), self._add_all, "add-all"
        )
        self.items.side.insertWidget(4, add_all)
        self.details = Caption(5, muted=True)
        self.conclusions = QPlainTextEdit()
        self.add_field("conclusions", self.conclusions)
        self.conclusions.setAccessibleName(tr(_("Conclusions")))
        self.conclusions.setTabChangesFocus(True)
        self.conclusions.textChanged.connect(
            lambda: self._change(self.conclusions, conclusions=self.conclusions.toPlainText())
        )
        self.status = Label(wrap=True)
        buttons = row(
            (self.status, 1),
            button(_("Save as DOCX…"), _("An editable Word document"), lambda: self._save(".docx"), "docx"),
            button(_("Save as PDF…"), "", lambda: self._save(".pdf"), "pdf"),
            button(_("Close"), "", self.accept),
        )
        parts = (
            Label(_("Figures and tables"), bold=True),
            (self.items, 3),
            self.details,
            Label(_("Conclusions"), bold=True),
        )
        self.setLayout(column(form, *parts, (self.conclusions, 2), buttons, margin=12))
        self.resize(720, 620)
        self.refresh()

    @property
    def report(self) -> Report:
        return self.session.document.report(self.lab.id)

    def refresh(self) -> None:
        for name, field in self.fields.items():
            if field.text() != (text := getattr(self.session.document.title_page, name)):
                field.setText(text)
        if self.conclusions.toPlainText() != self.report.conclusions:
            with QSignalBlocker(self.conclusions):
                self.conclusions.setPlainText(self.report.conclusions)
        self.items.show_entries(
            [title_of(self.lab, part, language()) for part in parts_of(self.session.document, self.lab)]
        )
        self._describe()

    def _change(self, source: QWidget | None = None, **changes: Any) -> None:
        document = self.session.document.with_report(self.lab.id, replace(self.report, **changes))
        # Text that is typed and erased again must leave no step to undo.
        written = {name: report for name, report in document.reports.items() if report != Report()}
        self.session.change(replace(document, reports=written), source)

    def _set_title_field(self, name: str, text: str) -> None:
        title_page = replace(self.session.document.title_page, **{name: text})
        self.session.change(replace(self.session.document, title_page=title_page), self.fields[name])

    def _rename(self, place: int, caption: str) -> None:
        items = list(self.report.items)
        items[place] = replace(items[place], caption=caption)
        self._change(items=tuple(items))
        self.refresh()  # A caption that was erased comes back as the usual one.

    def _add_all(self) -> None:
        self._change(items=self.report.items + all_exhibits(self.lab, self.session.document.labs[self.lab.id]))

    def _describe(self) -> None:
        items, place = self.report.items, self.items.list.currentRow()
        empty = _("Nothing is collected yet. Choose “Add to report” under the ⋯ button of any figure or table.")
        self.details.setText(tr(source_of(self.lab, items[place].state) if 0 <= place < len(items) else empty))

    def _save(self, suffix: str) -> None:
        if path := file_dialogs.file_to_save(self, _("Save the report"), f"{self.lab.id}-report{suffix}"):
            document = self.session.document
            items = parts_of(document, self.lab) or of_view(document, self.lab)
            work = partial(write_report, path, document, self.lab, items)
            Waiting(self, _("Writing the report…"), work, self._say, _("Saved {path}.", path=str(path)))

    def _say(self, text: Text) -> None:
        self.status.setText(tr(text))
