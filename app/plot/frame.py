"""Paints what surrounds the data: title, legend, axes, grid and colour bar."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from practilab.app.plot.layers import FILL_OPACITY, bar_look, image_of, paint_markers
from practilab.app.plot.layout import SWATCH, Layout
from practilab.app.plot.style import Style
from practilab.app.plot.ticks import to_view
from practilab.core.base.text import Text, show
from practilab.core.framework import scene

_CENTRED = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def paint_frame(painter: QPainter, layout: Layout) -> None:
    style = layout.style
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(style.font())
    for layer, text, box in layout.legend:
        paint_swatch(painter, layer, QRectF(box.left(), box.top(), SWATCH * style.scale, box.height()), style)
        painter.setPen(style.text)
        painter.drawText(box, _RIGHT, text)
    if not layout.figure.drawing:
        _axes(painter, layout)
    if layout.figure.colours:
        _colour_bar(painter, layout.figure.colours, layout)
    if layout.title:
        painter.setFont(style.font(13, bold=True))
        painter.setPen(style.text)
        _fitted_text(painter, QRectF(0, 0, layout.size.width(), layout.title_height), layout.title)
    painter.restore()


def paint_swatch(painter: QPainter, layer: scene.Layer, box: QRectF, style: Style) -> None:
    """A layer's sample in a legend."""
    middle = box.center()
    patch = box.adjusted(box.width() / 8, box.height() / 6, -box.width() / 8, -box.height() / 6)
    match layer:
        case scene.Points():
            paint_markers(painter, layer, np.array([middle.x()]), np.array([middle.y()]), style)
        case scene.Band(outlined=False):
            painter.fillRect(patch, style.colour(layer, FILL_OPACITY))
        case scene.Bars() | scene.Polygons():
            bar_look(painter, layer, style)
            painter.drawRect(patch)
        case scene.Rug():
            painter.setPen(style.pen(layer))
            for share in (0.1, 0.4, 0.55, 0.9):
                x = patch.left() + share * patch.width()
                painter.drawLine(QLineF(x, patch.top(), x, patch.bottom()))
        case _:
            painter.setPen(style.pen(layer))
            painter.drawLine(QLineF(box.left(), middle.y(), box.right(), middle.y()))


def _axes(painter: QPainter, layout: Layout) -> None:
    style, box, gap, line = layout.style, layout.plot, layout.gap, layout.line
    across = layout.across(np.array([value for value, _text in layout.x_ticks])).tolist()
    down = layout.down(np.array([value for value, _text in layout.y_ticks])).tolist()
    painter.setPen(style.plain_pen(style.grid))
    painter.drawLines([QLineF(x, box.top(), x, box.bottom()) for x in across])
    painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in down])
    painter.setPen(style.plain_pen(style.text))
    painter.drawLines([QLineF(box.topLeft(), box.bottomLeft()), QLineF(box.bottomLeft(), box.bottomRight())])
    free_from = 0.0
    for x, (_value, text) in zip(across, layout.x_ticks, strict=True):
        painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() + 0.8 * gap))
        width = layout.metrics.horizontalAdvance(text) + 2
        label = QRectF(min(x - width / 2, layout.size.width() - width), box.bottom() + gap, width, line)
        if label.left() >= free_from:
            painter.drawText(label, _CENTRED, text)
            free_from = label.right() + gap / 2
    free_from = np.inf
    for y, (_value, text) in zip(down, layout.y_ticks, strict=True):
        painter.drawLine(QLineF(box.left() - 0.8 * gap, y, box.left(), y))
        if y <= free_from:
            painter.drawText(QRectF(0, y - line / 2, box.left() - 1.4 * gap, line), _RIGHT, text)
            free_from = y - 0.8 * line
    below = QRectF(box.left(), box.bottom() + line + 1.4 * gap, box.width(), line)
    _fitted_text(painter, below, show(layout.figure.x.label, style.language))
    _upright_text(painter, layout.inset + gap / 2, layout.figure.y.label, layout)


def _colour_bar(painter: QPainter, scale: scene.Axis, layout: Layout) -> None:
    style, box, gap, line = layout.style, layout.plot, layout.gap, layout.line
    bar = QRectF(box.right() + 2 * gap, box.top(), 0.7 * line, box.height())
    painter.drawImage(bar, image_of(style.shades(np.linspace(1, 0, 256)[:, None])))
    painter.setPen(style.plain_pen(style.text))
    low, high = to_view(scale, scale.range)
    for value, text in layout.colour_ticks:
        y = bar.bottom() - (value - low) / (high - low) * bar.height()
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 0.6 * gap, y))
        painter.drawText(QRectF(bar.right() + gap, y - line / 2, layout.size.width(), line), _LEFT, text)
    _upright_text(painter, layout.size.width() - layout.inset - line - gap / 2, scale.label, layout)


def _upright_text(painter: QPainter, left: float, text: Text, layout: Layout) -> None:
    middle = layout.plot.center().y()
    reach = min(middle, layout.size.height() - middle)
    painter.save()
    painter.translate(left, middle)
    painter.rotate(-90)
    _fitted_text(painter, QRectF(-reach, 0, 2 * reach, layout.line), show(text, layout.style.language))
    painter.restore()


def _fitted_text(painter: QPainter, box: QRectF, text: str) -> None:
    """Centre a text in a box, in smaller type if that makes it fit."""
    font = painter.font()
    excess = QFontMetricsF(font).horizontalAdvance(text) / box.width()
    painter.save()
    if excess > 1:
        font.setPixelSize(max(1, int(font.pixelSize() / min(excess, 1.4))))
        painter.setFont(font)
    painter.drawText(box, _CENTRED, QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 1))
    painter.restore()
