"""Where the layers put ink, so that texts can keep off it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from practilab.app.plot.projection import Projection
from practilab.core.base.arrays import Floats
from practilab.core.framework import scene
from practilab.core.framework.scene import floats

Pixels = tuple[Floats, Floats]
_MOST_POINTS = 3000


def within(box: QRectF, x: Floats, y: Floats) -> NDArray[np.bool_]:
    return (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())


def grown(box: QRectF, margin: float) -> QRectF:
    return box.adjusted(-margin, -margin, margin, margin)


def distances_along(x: Floats, y: Floats) -> Floats:
    """From the start of a line to each of its points."""
    return np.nancumsum(np.hypot(np.diff(x, prepend=x[:1]), np.diff(y, prepend=y[:1])))


def trace(layer: scene.Layer, on: Projection) -> Pixels:
    """Points close together along the lines and round the markers that a layer has in the plot."""
    x, y = _outline(layer, on)
    if isinstance(layer, scene.Points):
        reach = 2.5 * layer.size * on.style.scale
        x, y = floats(x - reach, x + reach, x, x), floats(y, y, y - reach, y + reach)
    elif len(x) > 1:
        travelled = distances_along(x, y)
        along = np.linspace(0, travelled[-1], min(int(3 * travelled[-1] / on.gap) + 2, _MOST_POINTS))
        x, y = np.interp(along, travelled, x), np.interp(along, travelled, y)
    seen = within(on.plot, x, y)
    return x[seen], y[seen]


def _outline(layer: scene.Layer, on: Projection) -> Pixels:
    box = on.plot
    match layer:
        case scene.Points():
            some = slice(None, None, len(layer.x) // _MOST_POINTS + 1)
            return on.x_pixels(layer.x[some]), on.y_pixels(layer.y[some])
        case scene.Curve():
            return on.x_pixels(layer.x), on.y_pixels(layer.y)
        case scene.Band(outlined=True):
            return on.x_pixels(floats(layer.x, np.nan, layer.x)), on.y_pixels(floats(layer.low, np.nan, layer.high))
        case scene.Rule(vertical=True):
            return on.x_pixels(floats(layer.at, layer.at)), floats(box.top(), box.bottom())
        case scene.Rule():
            return floats(box.left(), box.right()), on.y_pixels(floats(layer.at, layer.at))
        case scene.Rug():
            return floats(box.left(), box.right()), np.full(2, box.bottom() - 1.5 * on.gap)
    return floats([]), floats([])


def bar_boxes(layer: scene.Bars, on: Projection) -> list[QRectF]:
    sides = np.column_stack(
        [on.x_pixels(layer.left), on.y_pixels(layer.top), on.x_pixels(layer.right), on.y_pixels(layer.bottom)]
    )
    return [
        QRectF(x0, y0, x1 - x0, y1 - y0).normalized().intersected(grown(on.plot, 3))
        for x0, y0, x1, y1 in sides[np.isfinite(sides).all(axis=1)].tolist()
    ]


class InkMap:
    """The plot in small cells, each marked if there is ink in it. That makes trying many boxes cheap."""

    def __init__(self, on: Projection, traces: Iterable[Pixels]) -> None:
        self._left, self._top, self._cell = on.plot.left(), on.plot.top(), on.gap / 2
        self._marked = np.zeros((int(on.plot.height() / self._cell) + 2, int(on.plot.width() / self._cell) + 2), bool)
        for x, y in traces:
            self._marked[((y - self._top) / self._cell).astype(int), ((x - self._left) / self._cell).astype(int)] = True

    def touches(self, box: QRectF, margin: float = 0.0) -> bool:
        rows = self._cells(box.top() - self._top - margin, box.bottom() - self._top + margin)
        columns = self._cells(box.left() - self._left - margin, box.right() - self._left + margin)
        return bool(self._marked[rows, columns].any())

    def _cells(self, start: float, stop: float) -> slice:
        return slice(max(int(start / self._cell), 0), max(int(stop / self._cell) + 1, 0))
