"""The data sheet: a table's rows, the columns that the lab takes from it, and the rows that it leaves out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import Combo, Label, button, button_text, column, row
from practilab.app.widgets.readouts import Messages
from practilab.app.widgets.table_view import TableView
from practilab.core.base.arrays import Mask
from practilab.core.base.text import InputError, Text, _, join
from practilab.core.data import roles
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import row_notices
from practilab.core.data.options import AmbiguousTable
from practilab.core.data.selection import Needs, Selection
from practilab.core.data.table import DataTable
from practilab.core.data.taking import BadCells
from practilab.core.framework.scene import Cell, LazyRows, Notice, Table
from practilab.core.labs.common import exclude_point

_MOST_BUTTONS = 6


class _ColumnList(QListWidget):
    def __init__(self, name: Text, *, several: bool) -> None:
        super().__init__()
        self.setAccessibleName(tr(name))
        modes = QListWidget.SelectionMode
        self.setSelectionMode(modes.MultiSelection if several else modes.SingleSelection)
        self.setMaximumHeight(8 * self.fontMetrics().height())

    def offer(self, names: tuple[str, ...], chosen: tuple[str, ...]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems(names)
            for name in chosen:
                self.item(names.index(name)).setSelected(True)
        for item in self.selectedItems()[-1:]:
            self.scrollToItem(item)

    def chosen(self) -> tuple[str, ...]:
        return tuple(item.text() for item in sorted(self.selectedItems(), key=self.row))


def _rows(table: DataTable, kept: Mask) -> LazyRows:
    def cells(index: int) -> tuple[Cell, ...]:
        return f"{'☑' if kept[index] else '☐'} {table.lines[index]}", *(each.shown(index) for each in table.columns)

    return LazyRows(len(kept), cells)


def _headings(table: DataTable, chosen: Selection) -> tuple[Text, ...]:
    """Each column's number and name, and what the lab takes it for."""
    uses: dict[str | None, Text] = {chosen.block: _("Block"), chosen.count: _("Frequencies")}
    uses |= {name: use for use, names in (("x", chosen.x), ("y", chosen.y)) for name in names}
    headings: list[Text] = [_("Line")]
    for each in table.columns:
        name = each.name if each.name == str(each.number) else f"{each.number}. {each.name}"
        headings.append(join(name, " → ", uses[each.name]) if each.name in uses else name)
    return tuple(headings)


def _suspect_rows(table: DataTable, problem: InputError | None) -> list[int]:
    if isinstance(problem, BadCells):
        return np.flatnonzero(table.rows_at(problem.lines)).tolist()
    if isinstance(problem, AmbiguousTable) and problem.parameter == "rows":
        return np.flatnonzero(table.rows_at(table.doubtful)).tolist()
    return []


class SheetDialog(QDialog):
    """Nothing changes until its button hands the data to `use`."""

    def __init__(self, parent: QWidget, needs: Needs, use: Callable[[Dataset], None], verb: Text) -> None:
        super().__init__(parent)
        self.needs, self._use = needs, use
        self.table: DataTable | None = None
        self.selection = Selection()
        self._reasons: dict[str, Text] = {}
        self.setWindowModality(Qt.WindowModality.WindowModal)
        inputs = _("Factors") if needs.experiment else _("Input x") if needs.output else _("Values")
        outputs = _("Output y, or its replicates") if needs.experiment else _("Output y")
        self.x_list = _ColumnList(inputs, several=needs.inputs[1] > 1)
        self.y_list = _ColumnList(outputs, several=needs.experiment)
        self.block, self.count = Combo(_("Block")), Combo(_("Frequencies"))
        self.choices = row(spacing=14)
        for chooser, applies in (
            (self.x_list, True),
            (self.y_list, needs.output),
            (self.block, needs.experiment),
            (self.count, not needs.output),
        ):
            changed = chooser.activated if isinstance(chooser, Combo) else chooser.itemSelectionChanged
            changed.connect(self._read_choices)
            if applies:
                self.choices.addLayout(column(Label(chooser.accessibleName()), chooser, None), 1)
        self.rows = TableView()
        self.rows.setAccessibleName(tr(_("Data sheet")))
        self.rows.edited.connect(lambda _edit, gesture: self._switch_row(gesture.index))
        self.notes, self.problem = Messages(), Label(wrap=True, tone="problem")
        self.notes.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        self.readings: list[QWidget] = []
        self.footer = row(None)
        self.open_button = button(verb, "", self._finish, "use", primary=True)
        self.open_button.setDefault(True)
        buttons = row((self.footer, 1), self.open_button, button(_("Cancel"), "", self.reject))
        self.setLayout(column(self.choices, (self.rows, 1), self.notes, self.problem, buttons, spacing=8, margin=12))
        self.resize(860, 620)

    def show_table(self, table: DataTable, chosen: Selection) -> None:
        """What `chosen` leaves open is worked out, or asked."""
        self.table, self.selection, self._reasons, problem = table, chosen, {}, None
        self.setWindowTitle(tr(table.name))
        try:
            self.selection, self._reasons = roles.choose(table, self.needs, chosen)
        except InputError as error:
            problem = error
        usable = tuple(each.name for each in table.columns if each.kind != "words" or each.text.strip())
        self.x_list.offer(usable, self.selection.x)
        self.y_list.offer(
            tuple(each.name for each in table.columns if each.kind in ("numbers", "intervals")), self.selection.y
        )
        for combo, name in ((self.block, self.selection.block), (self.count, self.selection.count)):
            combo.offer([(_("None"), ""), *((each, each) for each in usable)], name or "")
        self._refresh(problem)

    def complain(self, error: InputError | None, answer: Callable[[Any], None]) -> None:
        """A question's readings become buttons, which pass theirs to `answer`."""
        while self.readings:
            self.readings[-1].hide()
            self.readings.pop().deleteLater()
        self.open_button.setEnabled(error is None)
        self.problem.say(error.question if isinstance(error, AmbiguousTable) else error.message if error else "")
        readings = error.readings if isinstance(error, AmbiguousTable) else ()
        if isinstance(error, BadCells) and self.table:
            without = replace(self.selection, rows=self.selection.rows.excluding(error.lines, self.table))
            readings = ((_("Exclude such rows: {count}", count=len(error.lines)), without),)
        for label, reading in readings if len(readings) <= _MOST_BUTTONS else ():
            self.readings.append(button(button_text(label), "", partial(answer, reading)))
            self.footer.insertWidget(len(self.readings) - 1, self.readings[-1])

    def _read_choices(self) -> None:
        block, count = (combo.currentData() or "" for combo in (self.block, self.count))
        self.selection = replace(
            self.selection, x=self.x_list.chosen(), y=self.y_list.chosen(), block=block, count=count
        )
        self._refresh()

    def _switch_row(self, index: int) -> None:
        assert self.table is not None
        rows, line = self.selection.rows, int(self.table.lines[index])
        switch = rows.excluding if rows.kept(self.table)[index] else rows.restoring
        self.selection = replace(self.selection, rows=switch([line], self.table))
        self._refresh(scroll=False)

    def _refresh(self, problem: InputError | None = None, *, scroll: bool = True) -> None:
        if (table := self.table) is None:
            return
        kept = self.selection.rows.kept(table)
        notes: list[Text] = []
        try:
            if problem is None:
                data = roles.take_for(table, self.needs, self.selection)
                notes += [
                    _("Measurements: {count}. Click a line's number to exclude or restore its row.", count=len(data.x)),
                    *row_notices(data),
                ]
        except InputError as error:
            problem = error
        self.complain(problem, partial(self.show_table, table))
        passed_over = {name: reason for name, reason in self._reasons.items() if name not in self.selection.names}
        self.notes.show_notices([*map(Notice, (*notes, *roles.remarks(table, passed_over)))])
        suspects = _suspect_rows(table, problem)
        place = self.rows.verticalScrollBar().value()  # New headings reset the view.
        faint = frozenset(np.flatnonzero(~kept).tolist())
        headings, rows, strong = _headings(table, self.selection), _rows(table, kept), frozenset(suspects)
        self.rows.show_table(
            Table(headings, rows, strong_rows=strong, faint_rows=faint, click=exclude_point, digits=12)
        )
        self.rows.verticalScrollBar().setValue(place)
        if suspects and scroll:
            QTimer.singleShot(0, self, lambda: self.rows.scrollTo(self.rows.model().index(suspects[0], 0)))

    def _finish(self) -> None:
        assert self.table is not None
        try:
            self._use(roles.take_for(self.table, self.needs, self.selection))
        except InputError as error:  # Another lab that shows the table cannot do without these rows.
            self._refresh(InputError(error.message))
        else:
            self.accept()
