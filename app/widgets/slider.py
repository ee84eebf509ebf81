"""A slider that grows with its font."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from practilab.app.system.theme import colours


class Slider(QSlider):
    """A press anywhere but on the handle brings the handle to the pointer, as part of the same drag."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._grip = 0.0

    def sizeHint(self) -> QSize:
        return QSize(80, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    @property
    def _radius(self) -> float:
        return self.sizeHint().height() / 2

    @property
    def _handle(self) -> float:
        return self._radius + (self.width() - 2 * self._radius) * self.value() / max(self.maximum(), 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, radius, y = colours(), self._radius, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, end in ((theme.line, self.width() - radius / 2), (theme.accent, self._handle)):
                painter.setPen(QPen(QColor(colour), 0.42 * radius, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(radius / 2, y), QPointF(end, y))
            painter.setPen(QPen(QColor(theme.accent), 0.22 * radius))
            painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.card))
            painter.drawEllipse(QPointF(self._handle, y), 0.76 * radius, 0.76 * radius)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            offset = event.position().x() - self._handle
            self._grip = offset if abs(offset) <= self._radius else 0.0
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self._grip - self._radius) / max(self.width() - 2 * self._radius, 1)
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
