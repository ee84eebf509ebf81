"""A block diagram: a box for each stage, joined by arrows, between a rounded start and end."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPen

from practilab.app.export import page
from practilab.app.export.paper_text import INK, MM, PAPER, POINT, Align, draw_text, height_of, set_text
from practilab.core.base.text import _
from practilab.core.course.report.blocks import Diagram

_BOX, _END, _PADDING, _ARROW, _TYPE_SIZE = 140, 32, 1.2, 4.5, 12


class Flowchart:
    def __init__(self, diagram: Diagram) -> None:
        boxes = (_("Start of work"), _END), *((stage, _BOX) for stage in diagram.stages), (_("End of work"), _END)
        self._texts = [set_text(text, width, _TYPE_SIZE, Align.AlignHCenter) for text, width in boxes]
        self.height = sum(height_of(text) + 2 * _PADDING + _ARROW for text in self._texts) - _ARROW + 1
        """In millimetres."""

    def paint(self, painter: QPainter) -> None:
        painter.translate(page.TEXT_WIDTH / 2 * MM, 0.5 * MM)
        for place, text in enumerate(self._texts):
            width, height = text.textWidth(), (height_of(text) + 2 * _PADDING) * MM
            painter.setPen(QPen(INK, 0.8 * POINT))
            if place:
                _arrow(painter)
            radius = height / 2 if place in (0, len(self._texts) - 1) else 0
            painter.setBrush(PAPER)
            painter.drawRoundedRect(QRectF(-width / 2 - 2 * MM, 0, width + 4 * MM, height), radius, radius)
            painter.translate(-width / 2, _PADDING * MM)
            draw_text(text, painter)
            painter.translate(width / 2, height + (_ARROW - _PADDING) * MM)

    def image(self) -> QImage:
        image = QImage(round(page.TEXT_WIDTH * MM), math.ceil(self.height * MM), QImage.Format.Format_ARGB32)
        image.fill(PAPER)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter)
        return image


def _arrow(painter: QPainter) -> None:
    """It points down at the origin."""
    painter.drawLine(QPointF(0, -_ARROW * MM), QPointF(0, 0))
    painter.setBrush(INK)
    painter.drawPolygon([QPointF(x, y) * MM for x, y in ((0, -0.3), (-0.7, -2.2), (0.7, -2.2))])
