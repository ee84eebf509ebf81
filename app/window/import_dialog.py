"""Shows what was understood of a table, lets the user correct that and choose columns, and loads it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QListWidget, QProgressBar, QWidget

from practilab.app.system.language import tr
from practilab.app.system.process import Job
from practilab.app.system.worker import Worker
from practilab.app.widgets.basic import Combo, Label, button, column, muted_colour, problem_colour, row
from practilab.app.widgets.table_view import TableView
from practilab.core.base.text import InputError, Text, _
from practilab.core.data.dataset import Columns, Dataset, Needs
from practilab.core.data.default_columns import complete_columns
from practilab.core.data.loading import is_light, load_dataset, preview_table
from practilab.core.data.tables import AmbiguousTable, RawTable, ReadOptions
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
_MOST_BUTTONS = 4


class _ColumnList(QListWidget):
    def __init__(self, name: Text, *, several: bool) -> None:
        super().__init__()
        self.setAccessibleName(tr(name))
        modes = QListWidget.SelectionMode
        self.setSelectionMode(modes.MultiSelection if several else modes.SingleSelection)
        self.setMaximumHeight(7 * self.fontMetrics().height())

    def offer(self, names: tuple[str, ...], chosen: tuple[str, ...]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems(names)
            for name in chosen:
                self.item(names.index(name)).setSelected(True)

    def chosen(self) -> tuple[str, ...]:
        return tuple(item.text() for item in sorted(self.selectedItems(), key=self.row))


class ImportDialog(QDialog):
    """`source` is a file, or pasted text. When the dialog is accepted, `data` is the result."""

    def __init__(self, parent: QWidget, source: Path | str, needs: Needs) -> None:
        super().__init__(parent)
        self.source, self.needs = source, needs
        self.options = ReadOptions()
        self.data: Dataset | None = None
        self._table: RawTable | None = None
        self._sheets: tuple[str, ...] = ()
        self._job: Job | None = None
        self._worker = Worker(self, 0)
        self._name = source.name if isinstance(source, Path) else tr(_("Pasted table"))
        self.setWindowTitle(self._name)
        self.setWindowModality(Qt.WindowModality.WindowModal)

        self.combos = {name: Combo(label) for name, (label, _items) in _CHOICES.items()}
        self._form = QFormLayout()
        for name, combo in self.combos.items():
            self._form.addRow(Label(_CHOICES[name][0]), combo)
            combo.setMinimumContentsLength(16)
            combo.activated.connect(lambda _index, name=name: self._choose(name))
        self.x_list = _ColumnList(_("Input x"), several=needs.inputs[1] > 1)
        self.y_list = _ColumnList(_("Output y"), several=needs.experiment)
        self.block = Combo(_("Block"))
        for choice in (self.x_list, self.y_list):
            choice.itemSelectionChanged.connect(self._check_columns)
        lists = [column(Label(_("Factors") if needs.experiment else _("Input x")), self.x_list, None)]
        if needs.output:
            lists.append(
                column(
                    Label(_("Output y, or its replicates") if needs.experiment else _("Output y")),
                    self.y_list,
                    None,
                )
            )
        if needs.experiment:
            lists.append(column(Label(_("Block")), self.block, None))
        self.preview = TableView()
        self.summary = Label(colour=muted_colour)
        self.problem = Label(wrap=True, colour=problem_colour)
        self.readings: list[QWidget] = []
        self._readings_row = row(None)
        self.progress = QProgressBar()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        self.open_button = self.buttons.button(QDialogButtonBox.StandardButton.Open)
        self.buttons.accepted.connect(self._load)
        self.buttons.rejected.connect(self.reject)
        parts = (
            row(self._form, *lists, spacing=14),
            (self.preview, 1),
            self.summary,
            self.problem,
            self._readings_row,
        )
        self.setLayout(column(*parts, row((self.progress, 1), self.buttons), spacing=8, margin=12))
        self.resize(760, 520)
        self._read(self.options)

    def done(self, result: int) -> None:
        self._stop()
        self._worker.close()
        super().done(result)

    def _stop(self) -> None:
        if self._job:
            self._job.stop()
        self._worker.abandon()

    def _start(self, work: Callable[..., Any], arguments: tuple[object, ...], done: Callable[[Any], None]) -> None:
        """A small text is read on a thread. Anything else gets a process, which can be stopped at once."""
        self._stop()
        self._set_busy(True)
        if is_light(self.source):
            self._worker.submit(lambda: work(*arguments, lambda _share: None), done, self._complain)
            return
        self._job = Job(self, work, *arguments)
        self._job.progressed.connect(self._advance)
        self._job.finished.connect(done)
        self._job.failed.connect(self._complain)

    def _set_busy(self, busy: bool) -> None:
        self.progress.setRange(0, 0)
        self.progress.setVisible(busy)
        self.open_button.setEnabled(not busy and self._table is not None)
        for choice in (self.x_list, self.y_list, self.block):
            choice.setEnabled(self.open_button.isEnabled())
        self.problem.setText("")
        while self.readings:
            self.readings[-1].hide()
            self.readings.pop().deleteLater()

    def _advance(self, share: float) -> None:
        self.progress.setRange(0, 100)
        self.progress.setValue(round(100 * share))

    def _choose(self, name: str) -> None:
        self._read(replace(self.options, **{name: self.combos[name].currentData()}))

    def _read(self, options: ReadOptions) -> None:
        self.options, self._table = options, None
        self._show_options(options)
        self.summary.setText("")
        self.preview.show_table(Table((), ()))
        self._start(preview_table, (self.source, options), self._show)

    def _show_options(self, understood: ReadOptions) -> None:
        sheets, is_pasted = self._sheets, isinstance(self.source, str)
        applies = {"sheet": bool(sheets), "separator": not sheets, "encoding": not (sheets or is_pasted)}
        for name, combo in self.combos.items():
            items = [(sheet, sheet) for sheet in sheets] if name == "sheet" else _CHOICES[name][1]
            found = getattr(understood, name)
            label = next((label for label, key in items if key == found), found)
            automatic = (
                _("Detect")
                if found is None or getattr(self.options, name) is not None
                else _("Detected: {what}", what=label)
            )
            combo.offer([(automatic, None), *items], getattr(self.options, name))
            combo.setCurrentIndex(max(combo.currentIndex(), 0))
            self._form.setRowVisible(combo, applies.get(name, True))

    def _show(self, table: RawTable) -> None:
        self._table, self._sheets = table, table.sheets
        self._show_options(table.options)
        numbers = {name: table.columns[name].values for name in table.numeric}
        rows = tuple(
            tuple(
                float(numbers[name][i]) if name in numbers and math.isfinite(numbers[name][i]) else cell
                for name, cell in zip(table.names, cells, strict=True)
            )
            for i, cells in enumerate(table.head)
        )
        self.preview.show_table(Table(table.names, rows, digits=12))
        self.summary.setText(tr(_("The first rows, as they were understood.")))
        columns = self._columns()
        # A choice of columns outlives a change of options, if the columns do.
        if not (columns.x and {*columns.x, *columns.y} <= {*table.numeric} and columns.block in ("", *table.names)):
            columns = complete_columns(table, self.needs, Columns())
        self.x_list.offer(table.numeric, columns.x)
        self.y_list.offer(table.numeric, columns.y)
        self.block.offer([(_("None"), ""), *((name, name) for name in table.names)], columns.block)
        self._set_busy(False)
        self._check_columns()

    def _columns(self) -> Columns:
        return Columns(self.x_list.chosen(), self.y_list.chosen(), self.block.currentData() or "")

    def _check_columns(self) -> None:
        """Name a mistyped number as soon as its column is chosen."""
        if self._table and not self.readings:
            try:
                for name in (*self.x_list.chosen(), *self.y_list.chosen()):
                    self._table.numbers(name)
            except InputError as error:
                self.problem.setText(tr(error.message))
            else:
                self.problem.setText("")

    def _complain(self, error: InputError) -> None:
        self._set_busy(False)
        if isinstance(error, AmbiguousTable):
            self._ask(error)
        else:
            self.problem.setText(tr(error.message))

    def _ask(self, doubt: AmbiguousTable) -> None:
        self.problem.setText(tr(doubt.question))
        if doubt.parameter == "sheet":
            self._sheets = tuple(str(options.sheet) for _label, options in doubt.readings)
            self._show_options(self.options)
        if doubt.lines:
            self.preview.show_table(Table((_("Line"), _("Text")), doubt.lines))
            self.summary.setText(tr(_("The first lines, as they are written.")))
        if len(doubt.readings) > _MOST_BUTTONS:
            self.problem.setText(tr(_("{question} Choose one in the list above.", question=doubt.question)))
            self.combos[doubt.parameter].setFocus()
            return
        for label, options in doubt.readings:
            self.readings.append(button(tr(label).replace("&", "&&"), "", partial(self._read, options)))
            self._readings_row.insertWidget(len(self.readings) - 1, self.readings[-1])

    def _load(self) -> None:
        columns = self._columns()
        if not columns.x or (self.needs.output and not columns.y):
            self._complain(InputError(_("Choose a column in each list.")))
        else:
            self._start(load_dataset, (self.source, self._name, self.options, self.needs, columns), self._finish)

    def _finish(self, data: Dataset) -> None:
        self.data = data
        self.accept()
