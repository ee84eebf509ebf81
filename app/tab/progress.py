"""A lesson's steps as a row of marks. A click goes to one."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from practilab.app.system.theme import colours
from practilab.app.widgets.basic import as_markup


class Progress(QWidget):
    step_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.steps: Sequence[tuple[str, bool | None]] = ()
        """Each one's title, and whether its answer is right, if it has one."""
        self.number = 0
        self.setFixedHeight(12)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def display(self, steps: Sequence[tuple[str, bool | None]], number: int) -> None:
        if (steps, number) != (self.steps, self.number):
            self.steps, self.number = steps, number
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, width = colours(), (self.width() + 3) / max(len(self.steps), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index, (_title, right) in enumerate(self.steps):
                here = index + 1 == self.number
                unanswered = theme.accent if here else theme.line
                painter.setBrush(QColor(unanswered if right is None else theme.good if right else theme.warning))
                height = 8 if here else 4
                painter.drawRoundedRect(
                    QRectF(index * width, 6 - height / 2, width - 3, height), height / 2, height / 2
                )

    def _index_at(self, x: float) -> int:
        return min(max(int(x / self.width() * len(self.steps)), 0), len(self.steps) - 1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.step_wanted.emit(self._index_at(event.position().x()) + 1)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.steps:
            QToolTip.showText(event.globalPos(), as_markup(self.steps[self._index_at(event.x())][0]), self)
            return True
        return super().event(event)
