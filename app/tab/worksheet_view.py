"""A worksheet on the screen. Each cell is checked as it is filled in."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import Caption, Label, column, mark, row
from practilab.app.widgets.controls import Field, field_text
from practilab.core.base.text import InputError, Text, _, join
from practilab.core.course.lessons.marking import Verdict, judge_blank, right_cells
from practilab.core.framework.worksheet import Blank, Worksheet

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class WorksheetView(QFrame):
    entered = Signal(object, object)
    """A blank, and the verdict on what was typed there, or None if it was emptied."""

    def __init__(self, sheet: Worksheet) -> None:
        super().__init__()
        self.sheet = sheet
        self.fields: dict[str, Field] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(2)
        for place, title in enumerate(sheet.columns):
            grid.addWidget(Label(title, tone="muted"), 0, place, _RIGHT)
        for line, cells in enumerate(sheet.rows, 1):
            for place, cell in enumerate(cells):
                name = join(None if isinstance(cells[0], Blank) else cells[0], " ", sheet.columns[place])
                part = self._field(cell, name) if isinstance(cell, Blank) else Label(tr(cell, sheet.digits))
                grid.addWidget(part, line, place, _RIGHT)
        results = QGridLayout()
        results.setHorizontalSpacing(8)
        results.setColumnStretch(2, 1)  # The spare width goes after the fields, not between them and their labels.
        for line, (label, blank) in enumerate(sheet.results):
            results.addWidget(Label(label), line, 0, _RIGHT)
            results.addWidget(self._field(blank, label), line, 1)
        self.tally, self.advice = Label(tone="muted"), Caption(2)
        given = Label(sheet.given, wrap=True)
        given.setVisible(bool(sheet.given))
        beside = column(given, results, None, spacing=4)
        is_narrow = len(sheet.columns) < 7  # Then there is room for the results beside the table.
        body = row(grid, (beside, 1), spacing=24) if is_narrow else column(grid, (beside, 1), spacing=4)
        self.setLayout(
            column(row((Label(sheet.title, bold=True), 1), self.tally), body, self.advice, spacing=4, margin=8)
        )
        for first, second in pairwise(self.fields.values()):
            QWidget.setTabOrder(first, second)

    def display(self, cells: dict[str, float]) -> None:
        blanks, right = self.sheet.blanks, right_cells(self.sheet, cells)
        for blank in blanks:
            field, value = self.fields[blank.name], cells.get(blank.name)
            field.display("" if value is None else field_text(value, 6))
            mark(field, "tone", "" if value is None else "good" if blank.name in right else "problem")
        self.tally.setText(tr(_("Right: {right} of {count}", right=len(right), count=len(blanks))))
        mark(self.tally, "tone", "good" if len(right) == len(blanks) else "muted")

    def focus_first_unsolved(self) -> None:
        if field := next((each for each in self.fields.values() if each.property("tone") != "good"), None):
            field.setFocus()

    def _field(self, blank: Blank, name: Text) -> Field:
        field = self.fields[blank.name] = Field(name)
        field.setAlignment(_RIGHT)
        field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 9))
        field.entered.connect(partial(self._check, blank))
        field.returnPressed.connect(partial(self._go_on, field), Qt.ConnectionType.QueuedConnection)
        return field

    def _check(self, blank: Blank, text: str) -> None:
        verdict: Verdict | None = None
        try:
            verdict = judge_blank(blank, text) if text.strip() else None
        except InputError as error:
            self.fields[blank.name].setModified(True)  # The text stays until it is mended.
            self.advice.setText(tr(error.message))
            return
        self.advice.setText(
            "" if verdict is None or verdict.right else tr(join(_("✗ Not yet."), " ", verdict.advice or blank.hint))
        )
        self.entered.emit(blank, verdict)

    def _go_on(self, field: Field) -> None:
        if field.property("tone") == "good":
            self.focus_first_unsolved()
