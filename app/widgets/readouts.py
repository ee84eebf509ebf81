"""The few numbers over a lab's figures, and the sentences beside them."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QSizePolicy, QTextEdit, QWidget

from practilab.app.system.fonts import LARGE, SMALL
from practilab.app.system.language import tr
from practilab.app.system.theme import colours, is_dark, reading_colour
from practilab.app.widgets.basic import Caption, column, row, set_font, set_tip
from practilab.core.base.text import Text, _, join
from practilab.core.framework.scene import Notice, Reading


class _Tile(QWidget):
    """It only ever widens while its label stays, so that the row holds still under a slider."""

    def __init__(self) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.label, self.value, self._width = Caption(muted=True), Caption(), 0
        self.value.ink = self._ink
        set_font(self.label, SMALL)
        set_font(self.value, LARGE, bold=True)
        self.setLayout(column(self.label, self.value, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self._width, super().sizeHint().height())

    def show_reading(self, reading: Reading | None) -> None:
        old, self.reading = self.reading, reading
        self.label.setText(tr(reading.label) if reading else "")
        self.value.setText(tr(reading.shown) if reading else "")
        if reading and (old is None or (old.label, old.reason) != (reading.label, reading.reason)):
            set_tip(self, join(reading.label, reading.reason, separator="\n") if reading.reason else reading.label)
        texts = (self.label, self.label.text()), (self.value, self.value.text()), (self.value, "0.0000")
        width = max(part.fontMetrics().horizontalAdvance(text) for part, text in texts) + 2
        if width > self._width or (old and old.label) != (reading and reading.label):
            self._width = width
            self.updateGeometry()

    def _ink(self) -> str:
        return reading_colour(self.reading, dark=is_dark()) if self.reading else colours().text


class ReadoutStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tiles = [_Tile()]
        self._row = row(self._tiles[0], None, spacing=16)
        self._row.setContentsMargins(8, 0, 4, 0)
        self.setLayout(self._row)

    def texts(self) -> dict[str, str]:
        return {tile.reading.name: tile.value.text() for tile in self._tiles if tile.reading}

    def show_readings(self, readings: Sequence[Reading]) -> None:
        while len(self._tiles) < len(readings):
            self._tiles.append(_Tile())
            self._row.insertWidget(len(self._tiles) - 1, self._tiles[-1])
        for index, tile in enumerate(self._tiles):
            tile.show_reading(readings[index] if index < len(readings) else None)
            tile.setVisible(index < len(readings) or index == 0)
        self.setEnabled(True)


class Messages(QTextEdit):
    """A problem, if there is one, and then the notices."""

    rewritten = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.problem: Text = ""
        self.notices: Sequence[Notice] = ()
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setAccessibleName(tr(_("Messages")))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(4)

    def wanted_height(self, width: int) -> int:
        if self.document().isEmpty():
            return 0
        text = self.document().clone()
        text.setParent(None)  # Or PySide would keep it for as long as the original.
        text.setTextWidth(width - self.verticalScrollBar().sizeHint().width())  # Or a bar, once shown, could stay.
        return math.ceil(text.size().height()) + 2

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "notices"):
            self._fill()

    def show_problem(self, problem: Text) -> None:
        if problem != self.problem:
            self.problem = problem
            self._fill()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        if notices != self.notices:
            self.notices = notices
            self._fill()

    def _fill(self) -> None:
        theme = colours()
        lines: list[tuple[Text, str]] = [(self.problem, theme.problem)] if self.problem else []
        lines += [(each.text, theme.warning) for each in self.notices if each.warning]
        lines += [(each.text, theme.text) for each in self.notices if not each.warning]
        self.clear()
        cursor, apart = QTextCursor(self.document()), QTextBlockFormat()
        apart.setTopMargin(6)
        for index, (text, colour) in enumerate(lines):
            look = QTextCharFormat()
            look.setForeground(QColor(colour))
            if index:
                cursor.insertBlock(apart)
            cursor.insertText(tr(text), look)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.rewritten.emit()
