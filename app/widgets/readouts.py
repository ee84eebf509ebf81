"""The few numbers over a lab's figures, and the sentences under them."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextEdit, QWidget

from practilab.app.system.language import tr
from practilab.app.widgets.basic import Caption, column, embolden, is_dark, problem_colour, row, set_tip
from practilab.core.base.text import Text, _, join
from practilab.core.framework.scene import Notice, Reading


class _Tile(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.label, self.value = Caption(muted=True), Caption()
        embolden(self.value)
        self.setLayout(column(self.label, self.value, spacing=0))


class ReadoutStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tiles = [_Tile()]
        self._row = row(self._tiles[0], spacing=10)
        self._row.setContentsMargins(6, 0, 0, 0)
        self.setLayout(self._row)

    def texts(self) -> dict[str, str]:
        return {tile.reading.name: tile.value.text() for tile in self._tiles if tile.reading}

    def show_readings(self, readings: Sequence[Reading]) -> None:
        while len(self._tiles) < len(readings):
            self._tiles.append(_Tile())
            self._row.addWidget(self._tiles[-1])
        for index, tile in enumerate(self._tiles):
            old, reading = tile.reading, readings[index] if index < len(readings) else None
            tile.reading = reading
            tile.setVisible(reading is not None or index == 0)
            tile.label.setText(tr(reading.label) if reading else "")
            tile.value.setText(tr(reading.shown) if reading else "")
            if reading and (old is None or (old.label, old.reason) != (reading.label, reading.reason)):
                set_tip(
                    tile,
                    join(reading.label, reading.reason, separator="\n") if reading.reason else reading.label,
                )
            if reading:
                widths = (self.fontMetrics().horizontalAdvance(part.text()) for part in (tile.label, tile.value))
                self._row.setStretch(index, round(max(next(widths), 1.15 * next(widths), 70) / 10) + 1)
        self.setEnabled(True)


class Messages(QTextEdit):
    """A problem, if there is one, and then the notices. Its height is fixed, so the plots hold still."""

    def __init__(self, lines: int) -> None:
        super().__init__()
        self._lines = lines
        self.problem: Text = ""
        self.notices: Sequence[Notice] = ()
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr(_("Messages")))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(2)

    def sizeHint(self) -> QSize:
        return QSize(100, self._lines * (self.fontMetrics().lineSpacing() + 1) + 5)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_problem(self, problem: Text) -> None:
        if problem != self.problem:
            self.problem = problem
            self._fill()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        if notices != self.notices:
            self.notices = notices
            self._fill()

    def _fill(self) -> None:
        warning = QColor("#ffc247" if is_dark() else "#8a5300")
        lines: list[tuple[Text, QColor | None]] = [(self.problem, problem_colour())] if self.problem else []
        lines += [(n.text, warning if n.warning else None) for n in sorted(self.notices, key=lambda n: not n.warning)]
        self.clear()
        cursor = QTextCursor(self.document())
        for index, (text, colour) in enumerate(lines):
            look = QTextCharFormat()
            if colour:
                look.setForeground(colour)
            cursor.insertText(("\n" if index else "") + tr(text), look)
        self.moveCursor(QTextCursor.MoveOperation.Start)
