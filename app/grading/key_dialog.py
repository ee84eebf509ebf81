"""The answer to each question of a lesson, for chosen variants."""

from typing import Any

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from practilab.app.system.language import language, tr
from practilab.app.system.worker import Worker
from practilab.app.widgets import file_dialogs
from practilab.app.widgets.basic import Label, button, column, row
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError, _
from practilab.core.course.grading.tasks import key_table
from practilab.core.course.variants import parse_variants
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.scene import Table
from practilab.core.storage.spreadsheets import write_spreadsheet


class KeyDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, lab: Lab[Any]) -> None:
        super().__init__(parent)
        self._document, self._lab, self.worker = document, lab, Worker(self, 0)
        self.setWindowTitle(tr(_("Answer key: {lab}", lab=lab.title)))
        self.variants, self.status, self.table = QLineEdit("1-30"), Label(tone="muted"), TableView()
        self.variants.setAccessibleName(tr(_("Variants")))
        self.variants.setFixedWidth(140)
        self.variants.textEdited.connect(lambda: self._work_out())
        self.table.setAccessibleName(self.windowTitle())
        self.detail = Label(wrap=True)
        self.detail.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.row_changed.connect(self._show_row)
        self.save = button(_("Save the spreadsheet…"), "", self._save, "save-key", primary=True)
        top = row(Label(_("Variants")), self.variants, (self.status, 1), self.save, spacing=10)
        self.setLayout(column(top, (self.table, 1), self.detail, spacing=10, margin=16))
        self.resize(1100, 620)
        self._work_out()

    def _work_out(self) -> None:
        typed, code = self.variants.text(), language()
        self.status.setText(tr(_("Updating…")))
        self.save.setEnabled(False)
        self.worker.submit(
            lambda: key_table(self._document, self._lab, parse_variants(typed), code), self._show, self._say
        )

    def _show(self, table: Table) -> None:
        self.status.clear()
        self.detail.clear()
        self.save.setEnabled(True)
        self.table.show_table(table)

    def _show_row(self, place: int) -> None:
        self.detail.setText("\n".join(tr(cell, 6) for cell in self.table.table.rows[place][2:]))

    def _say(self, error: InputError) -> None:
        self.status.setText(tr(error.message))

    def _save(self) -> None:
        if path := file_dialogs.file_to_save(self, _("Save the spreadsheet"), f"{self._lab.id}-key.xlsx", ".csv"):
            try:
                write_spreadsheet(path, {_("Answer key"): self.table.table}, language())
                self.status.setText(tr(_("Saved {path}.", path=path.name)))
            except InputError as error:
                self._say(error)
