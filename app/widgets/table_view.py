"""A scene's table on the screen, with copying, typing and pasting."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QEvent, QMimeData, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from practilab.app.system.language import language, tr
from practilab.app.system.theme import colours
from practilab.app.widgets.basic import as_markup
from practilab.app.widgets.controls import field_text
from practilab.core.base.text import InputError
from practilab.core.framework.scene import Cell, Gesture, Table
from practilab.core.framework.table_text import html_table, separated

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _SELECTABLE | Qt.ItemFlag.ItemIsEditable
_LONGEST_SHOWN = 1000
_MEASURED_ROWS = 30
"""At each end of a table: a plan has its star points and sums at the bottom."""


def copy_rows(rows: Sequence[Sequence[Cell]]) -> None:
    content = QMimeData()
    content.setText(separated(rows, language(), "\t"))
    content.setHtml(html_table(rows, language()))
    QGuiApplication.clipboard().setMimeData(content)


class _Model(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self) -> None:
        super().__init__()
        self.table = Table((), ())

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def editable(self, index: Index) -> bool:
        rows, columns = self.table.editable
        return index.row() in rows and index.column() in columns

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        cell = self.table.rows[index.row()][index.column()]
        if role == Role.DisplayRole:
            return tr(cell, self.table.digits)
        if role == Role.ToolTipRole and cell and index.column() in self.table.text_columns:
            return as_markup(tr(cell)[:_LONGEST_SHOWN])
        if role == Role.EditRole:
            return field_text(cell, 15) if isinstance(cell, int | float) else tr(cell)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return tr(self.table.columns[section])
        return self.alignment(section) if role == Role.TextAlignmentRole else None

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        names = column == 0 and bool(self.table.rows) and not isinstance(self.table.rows[0][0], int | float)
        return _LEFT if names or column in self.table.text_columns else _RIGHT

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.editable(index) else _SELECTABLE

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.typed.emit(index.row(), index.column(), str(value))
        return True


class _Cells(QStyledItemDelegate):
    """Paints a cell in one call. Qt's own delegate asks the model eight times, too slowly for a moving slider."""

    def __init__(self, view: QTableView, model: _Model) -> None:
        super().__init__(view)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, box, row, column = self._model.table, option.rect, index.row(), index.column()
        selected, palette, font = QStyle.StateFlag.State_Selected in option.state, option.palette, option.font
        if selected or self._model.editable(index):
            painter.fillRect(box, palette.highlight() if selected else QColor(colours().attention))
        font.setBold(row in table.strong_rows)
        font.setStrikeOut(column > 0 and row in table.faint_rows)
        ink = palette.placeholderText() if row in table.faint_rows else palette.text()
        painter.setFont(font)
        painter.setPen((palette.highlightedText() if selected else ink).color())
        text, box = tr(table.rows[row][column], table.digits), box.adjusted(4, 0, -4, 0)
        if column in table.text_columns:
            box.setLeft(box.left() + 6)
            text = painter.fontMetrics().elidedText(text[:_LONGEST_SHOWN], Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, self._model.alignment(column), text)


class TableView(QTableView):
    edited = Signal(object, object)
    row_changed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model()
        self._widths: list[int] = []
        self.problem: InputError | None = None
        """Why the text in the open editor was refused. It stays open until the text is mended or given up."""
        self._committing = False
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self, self._model))
        self._model.typed.connect(self._typed)
        self.clicked.connect(self._click)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)

    @property
    def table(self) -> Table:
        return self._model.table

    def wanted_height(self) -> int:
        bar = self.horizontalScrollBar().sizeHint().height() if sum(self._widths) > self.width() else 0
        rows = len(self.table.rows) * self.verticalHeader().defaultSectionSize()
        return self.horizontalHeader().sizeHint().height() + rows + bar + 2

    def show_table(self, table: Table) -> None:
        old = self.table
        if (old.columns, len(old.rows)) == (table.columns, len(table.rows)):
            self._model.table = table  # No reset: the cell being typed in keeps its editor.
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.table, self._widths = table, [0] * len(table.columns)
            self._model.endResetModel()
            self.problem = None
        self._measure()

    def _measure(self) -> None:
        """Columns only grow while the table keeps its shape, so that they do not jitter under a slider."""
        table, metrics = self.table, self.fontMetrics()
        self.verticalHeader().setMinimumSectionSize(metrics.height())
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 5)
        places = range(len(table.rows))
        rows = (table.columns, *(table.rows[i] for i in {*places[:_MEASURED_ROWS], *places[-_MEASURED_ROWS:]}))
        for place, cells in enumerate(zip(*rows, strict=True)):
            longest = max((tr(cell, table.digits) for cell in dict.fromkeys(cells)), key=len)
            width = round(metrics.horizontalAdvance(longest) * (1.12 if table.strong_rows else 1.04)) + 14
            self._widths[place] = max(self._widths[place], width)
        self._spread()

    def _spread(self) -> None:
        widths, texts = self._widths, self.table.text_columns
        if not texts:
            spare = max(0, self.viewport().width() - sum(widths)) // max(len(widths), 1)
            for place, width in enumerate(widths):
                self.setColumnWidth(place, width + min(spare, 120))
            return
        # Narrow texts get all that they need, and the others share the rest.
        room = self.viewport().width() - sum(width for place, width in enumerate(widths) if place not in texts)
        given = dict(enumerate(widths))
        for done, place in enumerate(sorted(texts, key=widths.__getitem__)):
            share = max(room // (len(texts) - done), 60)
            given[place] = share if done == len(texts) - 1 else min(widths[place] + 6, share)
            room -= given[place]
        for place, width in given.items():
            self.setColumnWidth(place, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def refuse(self, error: InputError) -> None:
        """The answer to `edited`, if what was typed will not do."""
        if self._committing:
            self.problem = error

    def commitData(self, editor: QWidget) -> None:
        self.problem, self._committing = None, True
        super().commitData(editor)
        self._committing = False

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != previous.row():
            self.row_changed.emit(current.row())
        if self.problem and (editor := self.indexWidget(previous)):
            self.setCurrentIndex(previous)
            editor.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.problem and (editor := self.indexWidget(self.currentIndex())):
            editor.setFocus()
        else:
            super().mousePressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, as in a spreadsheet."""
        if self.problem and hint != QAbstractItemDelegate.EndEditHint.RevertModelCache:
            return
        self.problem = None
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and self._model.editable(below):
            self.setCurrentIndex(below)

    def _typed(self, row: int, column: int, text: str) -> None:
        self._report(row, column, ((text,),))

    def _report(self, row: int, column: int, cells: tuple[tuple[str, ...], ...]) -> None:
        self.edited.emit(self.table.edit, Gesture(index=row, column=column - self.table.editable[1].start, cells=cells))

    def _click(self, index: QModelIndex) -> None:
        if self.table.click and index.column() == 0:
            self.edited.emit(self.table.click, Gesture(index=index.row()))

    def _takes_typing(self) -> bool:
        chosen = self.selectedIndexes()
        return bool(chosen) and self._model.editable(min(chosen))

    def event(self, event: QEvent) -> bool:
        """Claim Paste for the shaded cells, or the window's shortcut would open the text as a new table."""
        is_paste = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
        if is_paste and event.type() == QEvent.Type.ShortcutOverride and self._takes_typing():
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        here, chosen = self.currentIndex(), self.selectedIndexes()
        rows = sorted({index.row() for index in chosen})
        columns = sorted({index.column() for index in chosen})
        typing = self._takes_typing()
        if event.matches(QKeySequence.StandardKey.Copy) and chosen:
            whole = len(rows) == len(self.table.rows)
            lines = [self.table.columns] * whole + [self.table.rows[row] for row in rows]
            copy_rows([[line[column] for column in columns] for line in lines])
        elif event.matches(QKeySequence.StandardKey.Paste) and typing:
            cells = tuple(tuple(line.split("\t")) for line in QGuiApplication.clipboard().text().splitlines())
            has_titles = bool(cells) and cells[0][0] == tr(self.table.columns[columns[0]])
            self._report(rows[0], columns[0], cells[has_titles:])
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and typing:
            open_rows, open_columns = self.table.editable
            height, width = sum(row in open_rows for row in rows), sum(column in open_columns for column in columns)
            self._report(rows[0], columns[0], (("",) * width,) * height)
        elif event.key() == Qt.Key.Key_Space and self.table.click and here.isValid():
            self._click(here.siblingAtColumn(0))
        else:
            super().keyPressEvent(event)
