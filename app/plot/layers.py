"""Paints each kind of layer, in pixels, so that line widths mean the same on any device."""

import math
from collections.abc import Iterator

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF, QTransform

from practilab.app.plot.ink import bar_boxes, distances_along, grown, trace, within
from practilab.app.plot.layout import Layout
from practilab.app.plot.names import name_note
from practilab.app.plot.notes import Note, contour_notes, label_notes
from practilab.app.plot.style import Style
from practilab.app.plot.ticks import to_view
from practilab.core.base.arrays import Floats
from practilab.core.framework import scene

_MOST_MARKERS = 2500
_BATCH = 1 << 15
_UNSEEN = 0.06
"""A shift of this many pixels cannot be seen."""
_PIECE = 24
"""Qt's time for an antialiased line grows much faster than its length, so long ones are drawn in pieces."""
_ROUGH = 400
"""A line that still has this many corners on the screen is too rough for their shape to show."""
_SYMBOLS = {"dot": "o", "ring": "o", "cross": "x", "diamond": "d", "square": "s", "star": "star"}


def paint_layer(painter: QPainter, layer: scene.Layer, layout: Layout) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(layout.plot, Qt.ClipOperation.IntersectClip)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    match layer:
        case scene.Contours():
            _contours(painter, layer, layout)
        case scene.Curve():
            _curve(painter, layer, layout, layer.x, layer.y)
        case scene.Points():
            _points(painter, layer, layout)
        case scene.Rug():
            _rug(painter, layer, layout)
        case scene.Band(outlined=True):
            for edge in (layer.low, layer.high):
                _curve(painter, layer, layout, layer.x, edge)
        case scene.Band():
            _band(painter, layer, layout)
        case scene.Bars():
            _bars(painter, layer, layout)
        case scene.Rule():
            _rule(painter, layer, layout)
        case scene.Polygons():
            _polygons(painter, layer, layout)
        case scene.Labels():
            _notes(painter, layer, layout, label_notes(layer, layout))
        case scene.HeatMap():
            _heat_map(painter, layer, layout)
    if (spot := layout.spots.get(layer.id)) and (name := name_note(layer, trace(layer, layout), spot, layout)):
        name.box.moveTop(min(max(name.box.top(), layout.plot.top()), layout.plot.bottom() - name.box.height()))
        _notes(painter, layer, layout, [name])
    painter.restore()


def _polygon(x: Floats, y: Floats) -> QPolygonF:
    if not len(x):
        return QPolygonF()
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(x))
    points = pg.functions.ndarray_from_qpolygonf(polygon)
    points[:, 0], points[:, 1] = x, y
    return polygon


def _runs(*columns: Floats) -> list[tuple[int, int]]:
    """Start and stop of each stretch where all the columns are finite."""
    finite = np.logical_and.reduce([np.isfinite(column) for column in columns])
    edges = np.flatnonzero(np.diff(finite, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without_needless_points(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Drop every other point, three times over, wherever the line would pass through it anyway."""
    points = x + 1j * y
    for _round in range(3):
        before, middle, after = points[:-2:2], points[1:-1:2], points[2::2]
        with np.errstate(all="ignore"):
            place = (middle - before) / (after - before)
            on_chord = (np.abs(place.imag * (after - before)) < _UNSEEN) & (np.abs(place.real - 0.5) < 0.5)
        points = np.delete(points, 1 + 2 * np.flatnonzero(on_chord))
    return points.real, points.imag


def _curve(painter: QPainter, layer: scene.Layer, layout: Layout, x: Floats, y: Floats) -> None:
    x, y = layout.x_pixels(x), np.where(np.isfinite(y), layout.y_pixels(y), np.nan)
    if not layout.style.vector and len(x) > _PIECE:
        x, y = _without_needless_points(x, y)
    pen = layout.style.pen(layer)
    is_fine = not layout.style.vector and layout.style.scale < 1.5
    if is_fine and (layer.faint or isinstance(layer, scene.Contours)):
        pen.setCosmetic(True)  # Hairlines take a far quicker path through Qt.
        painter.setPen(pen)
        painter.drawPath(pg.arrayToQPath(x, y, connect="finite"))
        return
    dashed = pen.style() != Qt.PenStyle.SolidLine
    if is_fine and not dashed and pen.color().alpha() == 255 and len(x) > _ROUGH and np.isfinite(x + y).all():
        _segments(painter, pen, x, y)
        return
    if not dashed and not layer.faint:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    if is_fine:  # On so thin a line a corner cut short looks round, and takes two thirds of the time.
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        pen.setMiterLimit(0.3)
    painter.setPen(pen)
    points = _polygon(x, y)
    travelled = distances_along(x, y) / pen.widthF() if dashed else None
    for start, stop in _runs(x, y):
        if stop - start == 1:
            painter.drawEllipse(QPointF(x[start], y[start]), pen.widthF() / 4, pen.widthF() / 4)
        piece = stop - start if layout.style.vector else _PIECE
        for first in range(start, stop - 1, piece):
            if travelled is not None:
                pen.setDashOffset(travelled[first] - travelled[start])
                painter.setPen(pen)
            painter.drawPolyline(QPolygonF(points.mid(first, min(piece + 1, stop - first))))


def _segments(painter: QPainter, pen: QPen, x: Floats, y: Floats) -> None:
    """Qt draws separate strokes in a quarter of the time that it takes to join them."""
    lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)
    lines.resize(len(x) - 1)
    lines.ndarray()[:] = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
    pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.setPen(pen)
    painter.drawLines(*lines.drawargs())


def paint_markers(
    painter: QPainter, layer: scene.Points, x: Floats, y: Floats, style: Style, shrink: float = 1
) -> None:
    size = 6 * layer.size * style.scale * shrink
    if layer.marker == "dot":
        pen = style.plain_pen(style.colour(layer, 0.8 if layer.role is scene.Role.SAMPLE else 1), size / style.scale)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawPoints(_polygon(x, y))
        return
    hollow = layer.marker == "ring"
    painter.setPen(style.plain_pen(style.colour(layer), 1.4) if hollow else style.plain_pen(style.paper, 0.6))
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow else style.colour(layer))
    side = size * {"ring": 1.1, "square": 1.1, "star": 2.7, "diamond": 1.9}.get(layer.marker, 1.6)
    symbol = QTransform.fromScale(side, side).map(Symbols[_SYMBOLS[layer.marker]])
    for across, down in zip(x.tolist(), y.tolist(), strict=True):
        painter.drawPath(symbol.translated(across, down))


def _in_view(layout: Layout, x: Floats, y: Floats | None = None) -> Iterator[tuple[Floats, Floats]]:
    """The pixels of the points inside the plot, in batches that stay in the processor's cache."""
    box = layout.plot
    for first in range(0, max(len(x), 1), _BATCH):
        across = layout.x_pixels(x[first : first + _BATCH])
        inside, down = (across >= box.left()) & (across <= box.right()), across
        if y is not None:
            down = layout.y_pixels(y[first : first + _BATCH])
            inside &= (down >= box.top()) & (down <= box.bottom())
        yield (across, down) if inside.all() else (across[inside], down[inside])


def _points(painter: QPainter, layer: scene.Points, layout: Layout) -> None:
    """Too many for markers make a cloud: every point darkens its cell, so none is dropped and lone ones show."""
    box, cell = layout.plot, 2 * layout.style.scale
    columns, rows = int(box.width() / cell) + 1, int(box.height() / cell) + 1
    counts, few, total = np.zeros(rows * columns, dtype=np.intp), [], 0
    for x, y in _in_view(layout, layer.x, layer.y):
        total += len(x)
        if total <= _MOST_MARKERS:
            few.append((x, y))
        cells = ((y - box.top()) / cell).astype(np.intp) * columns + ((x - box.left()) / cell).astype(np.intp)
        np.add.at(counts, cells, 1)
    if total <= _MOST_MARKERS:
        painter.setClipping(False)
        x, y = np.concatenate(few, axis=1)
        room = math.sqrt(box.width() * box.height() / max(total, 1)) / layout.style.scale  # From marker to marker.
        paint_markers(painter, layer, x, y, layout.style, float(np.interp(room, [8, 35], [0.55, 1])))
        return
    colour = layout.style.colour(layer)
    shades = np.tile(np.array([colour.red(), colour.green(), colour.blue(), 0], np.uint8), (counts.max() + 1, 1))
    shades[1:, 3] = colour.alpha() * (0.4 + 0.35 * np.log(np.arange(1, len(shades))) / np.log(len(shades) + 1))
    painter.drawImage(
        QRectF(box.left(), box.top(), columns * cell, rows * cell), image_of(shades[counts.reshape(rows, columns)])
    )


def image_of(rgba: NDArray[np.uint8]) -> QImage:
    image: QImage = pg.functions.ndarray_to_qimage(np.ascontiguousarray(rgba), QImage.Format.Format_RGBA8888)
    return image.copy()


def _rug(painter: QPainter, layer: scene.Rug, layout: Layout) -> None:
    box, ticks = layout.plot, []
    for x, _y in _in_view(layout, layer.x):
        ticks.append(x if len(x) <= box.width() else np.flatnonzero(np.bincount(x.astype(np.intp))) + 0.5)
    x = np.unique(np.concatenate(ticks))
    painter.setPen(layout.style.plain_pen(layout.style.colour(layer, 0.75)))
    top = box.bottom() - 9 * layout.style.scale
    painter.drawLines([QLineF(across, top, across, box.bottom()) for across in x.tolist()])


def _band(painter: QPainter, layer: scene.Band, layout: Layout) -> None:
    x, low, high = layout.x_pixels(layer.x), layout.y_pixels(layer.low), layout.y_pixels(layer.high)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(layout.style.fill(layer))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # A pale edge needs none, and it is slow.
    for start, stop in _runs(layer.x, layer.low, layer.high):
        run = slice(start, stop)
        painter.drawPolygon(_polygon(np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]))


def bar_look(painter: QPainter, layer: scene.Layer, style: Style) -> None:
    painter.setPen(Qt.PenStyle.NoPen if layer.faint else style.plain_pen(style.colour(layer, 0.8), 0.8))
    painter.setBrush(style.fill(layer, 1 if layer.faint or layer.role is scene.Role.SAMPLE else 1.75))


def _bars(painter: QPainter, layer: scene.Bars, layout: Layout) -> None:
    bar_look(painter, layer, layout.style)
    for box in bar_boxes(layer, layout):
        painter.drawRect(box)


def _rule(painter: QPainter, layer: scene.Rule, layout: Layout) -> None:
    painter.setPen(layout.style.pen(layer))
    box = layout.plot
    at = float((layout.x_pixels if layer.vertical else layout.y_pixels)(np.array([layer.at]))[0])
    if np.isfinite(at):
        ends = (at, box.top(), at, box.bottom()) if layer.vertical else (box.left(), at, box.right(), at)
        painter.drawLine(QLineF(*ends))


def _shades(values: Floats, layout: Layout) -> NDArray[np.uint8]:
    assert layout.figure.colours is not None
    low, high = to_view(layout.figure.colours, layout.figure.colours.range)
    return layout.style.shades((values - low) / (high - low))


def _polygons(painter: QPainter, layer: scene.Polygons, layout: Layout) -> None:
    x, y = layout.x_pixels(layer.corners[..., 0]), layout.y_pixels(layer.corners[..., 1])
    bar_look(painter, layer, layout.style)
    shades = None if layer.values is None else _shades(layer.values, layout).tolist()
    if shades:
        mesh = layout.style.plain_pen(layout.style.colour(layer, 0.55), 0.6)
        mesh.setCosmetic(not layout.style.vector)
        painter.setPen(mesh)
    points, corners = _polygon(x.ravel(), y.ravel()), x.shape[1]
    for index in np.flatnonzero(np.isfinite(x + y).all(axis=1)).tolist():
        if shades:
            painter.setBrush(QColor(*shades[index]))
        painter.drawPolygon(QPolygonF(points.mid(index * corners, corners)))


def _notes(painter: QPainter, layer: scene.Layer, layout: Layout, notes: list[Note], size: float = 1.0) -> None:
    style = layout.style
    painter.setClipping(not layout.figure.drawing)  # A drawing has no axes for its texts to run into.
    painter.setFont(style.font(12 * size))
    painter.setPen(style.plain_pen(style.lettering(layer), 0.6))
    for note in notes:
        painter.drawText(note.box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, note.text)
        if note.leader:
            painter.drawLine(note.leader)


def _contours(painter: QPainter, layer: scene.Contours, layout: Layout) -> None:
    """The lines break off where their values are written."""
    notes, shown = contour_notes(layer, layout), layer.y.copy()
    x, y = layout.x_pixels(layer.x), layout.y_pixels(layer.y)
    for note in notes:
        shown[within(grown(note.box, -0.5), x, y)] = np.nan
    _curve(painter, layer, layout, layer.x, shown)
    _notes(painter, layer, layout, notes, layout.style.SMALL)


def _heat_map(painter: QPainter, layer: scene.HeatMap, layout: Layout) -> None:
    left, right = layout.x_pixels(np.array(layer.x_range))
    bottom, top = layout.y_pixels(np.array(layer.y_range))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, layer.smooth)
    shades = _shades(layer.values[::-1], layout)
    if not layer.smooth:
        shades = shades.repeat(16, axis=0).repeat(16, axis=1)  # Viewers of PDF and SVG blur small images.
    painter.drawImage(QRectF(left, top, right - left, bottom - top), image_of(shades))
