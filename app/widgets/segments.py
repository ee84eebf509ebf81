"""A row of buttons of which one is chosen: the scales of a number, or the shapes of the kernels."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QSize, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from practilab.app.system.language import tr
from practilab.app.system.theme import colours
from practilab.app.widgets.basic import row, set_tip
from practilab.core.base.text import Text


class _Segment(QToolButton):
    def __init__(self, symbol: str, shape: Sequence[float]) -> None:
        super().__init__()
        self._shape = shape
        self.setText(symbol)
        self.setCheckable(True)
        self.setProperty("segment", True)

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(round((2 if self._shape else 1.35) * line), round(1.6 * line))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        width, height, last = self.width(), self.height(), max(len(self._shape) - 1, 1)
        points = [
            QPointF(width * (0.13 + 0.74 * i / last), height * (0.76 - 0.5 * y)) for i, y in enumerate(self._shape)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours().accent if self.isChecked() else colours().muted), height / 17))
            painter.drawPolyline(points)


class Segments(QWidget):
    chosen = Signal(object)

    def __init__(self, items: Sequence[tuple[str, Text, str, Sequence[float]]]) -> None:
        """Each item has a key, a name, and a symbol or else a shape."""
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._group = QButtonGroup(self)
        for key, name, symbol, shape in items:
            segment = self.buttons[key] = _Segment(symbol, shape)
            segment.setAccessibleName(tr(name))
            set_tip(segment, name)
            segment.clicked.connect(lambda _checked, key=key: self.chosen.emit(key))
            self._group.addButton(segment)
        self.setLayout(row(*self.buttons.values(), spacing=2))
