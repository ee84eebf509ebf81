"""Paints what surrounds the data: title, legend, axes, grid and colour bar."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from practilab.app.plot.layers import bar_look, image_of, paint_markers
from practilab.app.plot.layout import SWATCH, Layout, Title
from practilab.app.plot.style import Style
from practilab.app.plot.ticks import Ticks, to_view
from practilab.core.base.arrays import Floats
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
        _grid(painter, layout)
        _x_axis(painter, layout)
        _y_axis(painter, layout)
    if layout.figure.colours and layout.colour_ticks:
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
            painter.fillRect(patch, style.fill(layer))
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


def _grid(painter: QPainter, layout: Layout) -> None:
    """Lines only where values are read: across the plot, or up it behind bars that lie on their side."""
    box = layout.plot
    painter.setPen(layout.style.plain_pen(layout.style.grid))
    if layout.figure.y.names:
        lines = [QLineF(x, box.top(), x, box.bottom()) for x in layout.across(_places(layout.x_ticks))]
    else:
        lines = [QLineF(box.left(), y, box.right(), y) for y in layout.down(_places(layout.y_ticks))]
    painter.drawLines(lines)


def _places(ticks: Ticks) -> Floats:
    return np.array([value for value, _text in ticks], dtype=float)


def _x_axis(painter: QPainter, layout: Layout) -> None:
    style, box, gap, line = layout.style, layout.plot, layout.gap, layout.line
    title, across = layout.text_of(layout.figure.x), layout.across(_places(layout.x_ticks)).tolist()
    painter.setPen(style.plain_pen(style.axis))
    painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
    painter.drawLines([QLineF(x, box.bottom(), x, box.bottom() + 0.6 * gap) for x in across])
    row = QRectF(0, box.bottom() + 0.8 * gap, layout.size.width(), line)
    painter.setPen(style.text)
    if layout.x_title is Title.USUAL:
        middle = box.center().x()
        reach = min(middle, layout.size.width() - middle)
        _fitted_text(painter, QRectF(middle - reach, row.bottom() + 0.4 * gap, 2 * reach, line), title)
    elif layout.x_title is Title.AMONG_TICKS:
        row.setRight(box.right() + layout.overhang)
        painter.drawText(row, _RIGHT, title)
        row.setRight(row.right() - layout.width_of(title) - gap)
    painter.setPen(style.muted)
    size, share = 1.0, box.width() / (layout.view[0][1] - layout.view[0][0])
    if layout.figure.x.names:
        size = _shrink_names(painter, layout, share / (layout.widest(layout.x_ticks) + gap))
    for x, (_value, text) in zip(across, layout.x_ticks, strict=True):
        if layout.figure.x.names and share > 2 * line:
            text = layout.metrics.elidedText(text, Qt.TextElideMode.ElideRight, (share - gap / 2) / size)
        width = layout.width_of(text) * size
        label = QRectF(min(x - width / 2, layout.size.width() - width), row.top(), width, line)
        if row.left() <= label.left() and label.right() <= row.right() + 0.5:
            painter.drawText(label, _CENTRED | Qt.TextFlag.TextDontClip, text)
            row.setLeft(label.right() + (0 if layout.figure.x.names else gap))
    painter.setFont(style.font())


def _shrink_names(painter: QPainter, layout: Layout, wanted: float) -> float:
    """A name cannot be guessed from its neighbours, as a number can, so all get smaller before any is left out."""
    font, usual = layout.style.font(), layout.style.font().pixelSize()
    font.setPixelSize(int(usual * min(max(wanted, 0.67), 1)))
    painter.setFont(font)
    return font.pixelSize() / usual


def _y_axis(painter: QPainter, layout: Layout) -> None:
    style, box, gap, line = layout.style, layout.plot, layout.gap, layout.line
    title, down = layout.text_of(layout.figure.y), layout.down(_places(layout.y_ticks)).tolist()
    if style.vector or layout.figure.colours:  # A printer may lose the pale grid, and a map covers it.
        painter.setPen(style.plain_pen(style.axis))
        painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()))
        painter.drawLines([QLineF(box.left() - 0.6 * gap, y, box.left(), y) for y in down])
    column = QRectF(0, -line / 2, box.left() - 1.2 * gap, line)
    painter.setPen(style.muted)
    size, free_from = 1.0, np.inf
    if layout.figure.y.names:
        size = _shrink_names(painter, layout, box.height() / (layout.view[1][1] - layout.view[1][0]) / (0.8 * line))
    for y, (_value, text) in zip(down, layout.y_ticks, strict=True):
        if y <= free_from:
            painter.drawText(column.translated(0, y), _RIGHT, text)
            free_from = y - 0.75 * line * size
    painter.setFont(style.font())
    painter.setPen(style.text)
    if layout.y_title is Title.USUAL:
        _upright_text(painter, layout.inset + gap / 2, title, layout)
    elif layout.y_title is Title.AMONG_TICKS:
        painter.drawText(column.translated(0, box.top() + 0.1 * line), _RIGHT, title)
    elif layout.y_title is Title.ABOVE:
        above = QRectF(layout.inset + gap, box.top() - line - 1.2 * gap, layout.size.width() - layout.inset - gap, line)
        painter.drawText(above, _LEFT, layout.metrics.elidedText(title, Qt.TextElideMode.ElideRight, above.width()))


def _colour_bar(painter: QPainter, scale: scene.Axis, layout: Layout) -> None:
    style, box, gap, line = layout.style, layout.plot, layout.gap, layout.line
    bar = QRectF(box.right() + 2 * gap, box.top(), 0.6 * line, box.height())
    painter.drawImage(bar, image_of(style.shades(np.linspace(1, 0, 256)[:, None])))
    painter.setPen(style.plain_pen(style.muted, 0.6))
    low, high = to_view(scale, scale.range)
    for value, text in layout.colour_ticks:
        y = bar.bottom() - (value - low) / (high - low) * bar.height()
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 0.6 * gap, y))
        painter.drawText(QRectF(bar.right() + gap, y - line / 2, layout.size.width(), line), _LEFT, text)
    painter.setPen(style.text)
    _upright_text(painter, layout.size.width() - layout.inset - line - gap / 2, layout.text_of(scale), layout)


def _upright_text(painter: QPainter, left: float, text: str, layout: Layout) -> None:
    middle = layout.plot.center().y()
    reach = min(middle, layout.size.height() - middle)
    painter.save()
    painter.translate(left, middle)
    painter.rotate(-90)
    _fitted_text(painter, QRectF(-reach, 0, 2 * reach, layout.line), text)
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
