"""Reads a file or pasted text into the data sheet, and lets the user correct the reading."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QProgressBar, QWidget

from practilab.app.system.language import tr
from practilab.app.system.process import Job
from practilab.app.system.worker import Worker
from practilab.app.widgets.basic import Combo, Label
from practilab.app.window.sheet_dialog import SheetDialog
from practilab.core.base.text import InputError, Text, _
from practilab.core.data.dataset import Dataset
from practilab.core.data.loading import is_light
from practilab.core.data.options import AmbiguousTable, ReadOptions
from practilab.core.data.selection import Exclusions, Needs, Selection
from practilab.core.data.table import DataTable
from practilab.core.data.tables.reader import name_of, read_table
from practilab.core.framework.scene import Table

_CHOICES: dict[str, tuple[Text, list[tuple[Text, object]]]] = {
    "sheet": (_("Sheet"), []),
    "separator": (
        _("Separator"),
        [
            (_("Semicolon"), ";"),
            (_("Comma"), ","),
            (_("Tab"), "\t"),
            (_("Spaces"), " "),
            (_("One column"), ""),
        ],
    ),
    "decimal": (_("Decimal mark"), [(_("Point"), "."), (_("Comma"), ",")]),
    "encoding": (
        _("Encoding"),
        [(name, name) for name in ("utf-8", "cp1251", "cp1252", "utf-16", "koi8-r", "cp866")],
    ),
    "header": (_("First row"), [(_("Names"), True), (_("Data"), False)]),
}


class ImportDialog(SheetDialog):
    def __init__(self, parent: QWidget, source: Path | str, needs: Needs, use: Callable[[Dataset], None]) -> None:
        super().__init__(parent, needs, use, _("Open"))
        self.source, self.options = source, ReadOptions()
        self._sheets: tuple[str, ...] = ()
        self._job: Job | None = None
        self._worker = Worker(self, 0)
        self._name = name_of(source) or tr(_("Pasted table"))
        self.setWindowTitle(tr(self._name))
        self.combos = {name: Combo(label) for name, (label, _items) in _CHOICES.items()}
        self._form = QFormLayout()
        for name, combo in self.combos.items():
            self._form.addRow(Label(_CHOICES[name][0]), combo)
            combo.setMinimumContentsLength(16)
            combo.activated.connect(lambda _index, name=name: self._choose(name))
        self.choices.insertLayout(0, self._form)
        self.progress = QProgressBar()
        self.footer.addWidget(self.progress, 1000)
        self._read(self.options)

    def done(self, result: int) -> None:
        self._stop()
        self._worker.close()
        super().done(result)

    def _stop(self) -> None:
        if self._job:
            self._job.stop()
        self._worker.abandon()

    def _choose(self, name: str) -> None:
        self._read(replace(self.options, **{name: self.combos[name].currentData()}))

    def _read(self, options: ReadOptions) -> None:
        """A small text is read on a thread. Anything else gets a process, which can be stopped at once."""
        self._stop()
        self.options, self.table = options, None
        self._show_options(options)
        self.rows.show_table(Table((), ()))
        self.notes.show_notices(())
        self.complain(None, self._read)
        self._set_busy(True)
        if is_light(self.source):
            self._worker.submit(partial(read_table, self.source, options), self._show, self._refuse)
            return
        self._job = Job(self, read_table, self.source, options)
        self._job.progressed.connect(self._advance)
        self._job.finished.connect(self._show)
        self._job.failed.connect(self._refuse)

    def _set_busy(self, busy: bool) -> None:
        self.progress.setRange(0, 0)
        self.progress.setVisible(busy)
        for widget in (self.open_button, self.x_list, self.y_list, self.block, self.count):
            widget.setEnabled(self.table is not None)

    def _advance(self, share: float) -> None:
        self.progress.setRange(0, 100)
        self.progress.setValue(round(100 * share))

    def _show_options(self, understood: ReadOptions) -> None:
        sheets, is_pasted = self._sheets, isinstance(self.source, str)
        applies = {"sheet": bool(sheets), "separator": not sheets, "encoding": not (sheets or is_pasted)}
        for name, combo in self.combos.items():
            items = [(sheet, sheet) for sheet in sheets] if name == "sheet" else _CHOICES[name][1]
            found, chosen = getattr(understood, name), getattr(self.options, name)
            label = next((label for label, key in items if key == found), found)
            automatic = _("Detected: {what}", what=label) if chosen is None and found is not None else _("Detect")
            combo.offer([(automatic, None), *items], chosen)
            combo.setCurrentIndex(max(combo.currentIndex(), 0))
            self._form.setRowVisible(combo, applies.get(name, True))

    def _show(self, table: DataTable) -> None:
        self.table, self._sheets = replace(table, name=self._name), table.sheets
        self._show_options(table.options)
        self._set_busy(False)
        # A choice of columns outlives a change of options, if the columns do.
        is_kept = {*self.selection.names} <= {each.name for each in table.columns if each.kind != "words"}
        self.show_table(self.table, replace(self.selection, rows=Exclusions()) if is_kept else Selection())

    def _refuse(self, error: InputError) -> None:
        self.complain(error, self._read)
        self._set_busy(False)
        if isinstance(error, AmbiguousTable):
            if error.parameter == "sheet":
                self._sheets = tuple(str(options.sheet) for _label, options in error.readings)
                self._show_options(self.options)
            self.rows.show_table(Table((_("Line"), _("Text")) if error.lines else (), error.lines))
            if not self.readings:
                self.problem.setText(tr(_("{question} Choose one in the list above.", question=error.question)))
                self.combos[error.parameter].setFocus()
