"""Where the parts of a figure go, and how data become pixels."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF

from practilab.app.plot.style import Style
from practilab.app.plot.ticks import Ticks, axis_ticks, to_view
from practilab.core.base.arrays import Floats
from practilab.core.base.text import show
from practilab.core.framework.scene import Figure, Layer, Range

View = tuple[Range, Range]
SWATCH = 26
_FAR = 1e5
"""Qt stalls or misdraws on coordinates far beyond this many pixels."""


def fitted_view(figure: Figure) -> View:
    return to_view(figure.x, figure.x.range), to_view(figure.y, figure.y.range)


class Layout:
    """The legend sits above the plot, so it never covers data."""

    def __init__(self, figure: Figure, size: QSizeF, view: View, style: Style, title: str = "") -> None:
        self.figure, self.size, self.view, self.style, self.title = figure, size, view, style, title
        self.metrics = QFontMetricsF(style.font())
        self.line = self.metrics.height()
        self.gap = 5 * style.scale
        self.title_height = 1.6 * self.line if title else 0.0
        self.legend = self._arrange_legend()
        top = max((box.bottom() for _layer, _text, box in self.legend), default=self.title_height) + 1.6 * self.gap
        bottom = self.gap if figure.drawing else (2 if figure.x.label else 1) * self.line + 2.2 * self.gap
        height = max(size.height() - top - bottom, 10)
        room = height / (3 * self.line)
        self.y_ticks = [] if figure.drawing else axis_ticks(figure.y, view[1], room, style.language)
        self.colour_ticks: Ticks = []
        left, right = self.gap, 3 * self.gap
        if not figure.drawing:
            left = max(self._widest(self.y_ticks), 2.2 * self.line) + 3 * self.gap + bool(figure.y.label) * self.line
        if figure.colours:
            scale = to_view(figure.colours, figure.colours.range)
            self.colour_ticks = axis_ticks(figure.colours, scale, room, style.language)
            right = max(self._widest(self.colour_ticks), 1.6 * self.line) + 2 * self.line + 3.5 * self.gap
        width = max(size.width() - left - right, 10)
        self.plot = QRectF(left, top, width, height)
        self.inset = max(width - height, 0) / 2 if figure.square else 0
        if figure.square:
            self.plot = QRectF(left + self.inset, top, min(width, height), min(width, height))
        self.x_ticks = [] if figure.drawing else self._fit_x_ticks()
        if figure.drawing:
            self.view = self._equal_scales(view)

    def across(self, view_x: Floats) -> Floats:
        low, high = self.view[0]
        return (view_x - low) * (self.plot.width() / (high - low)) + self.plot.left()

    def down(self, view_y: Floats) -> Floats:
        low, high = self.view[1]
        return (high - view_y) * (self.plot.height() / (high - low)) + self.plot.top()

    def x_pixels(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.clip(self.across(np.log10(np.maximum(x, 0)) if self.figure.x.log else x), -_FAR, _FAR)

    def y_pixels(self, y: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.clip(self.down(np.log10(np.maximum(y, 0)) if self.figure.y.log else y), -_FAR, _FAR)

    def data_at(self, point: QPointF) -> tuple[float, float]:
        (left, right), (bottom, top) = self.view
        x = left + (point.x() - self.plot.left()) / self.plot.width() * (right - left)
        y = top - (point.y() - self.plot.top()) / self.plot.height() * (top - bottom)
        return 10 ** min(x, 300) if self.figure.x.log else x, 10 ** min(y, 300) if self.figure.y.log else y

    def _widest(self, ticks: Ticks) -> float:
        return max((self.metrics.horizontalAdvance(text) for _value, text in ticks), default=0.0)

    def _fit_x_ticks(self) -> Ticks:
        def spaced(spacing: float) -> Ticks:
            return axis_ticks(self.figure.x, self.view[0], self.plot.width() / spacing, self.style.language)

        ticks = spaced(4.5 * self.line)
        needed = 1.3 * self._widest(ticks) + self.line
        return spaced(needed) if needed > 4.5 * self.line else ticks

    def _equal_scales(self, view: View) -> View:
        sides = self.plot.width(), self.plot.height()
        per_pixel = max((high - low) / side for (low, high), side in zip(view, sides, strict=True))
        x, y = (
            ((low + high - per_pixel * side) / 2, (low + high + per_pixel * side) / 2)
            for (low, high), side in zip(view, sides, strict=True)
        )
        return x, y

    def _arrange_legend(self) -> list[tuple[Layer, str, QRectF]]:
        """Entries in centred rows, wrapped at the figure's width."""
        width = self.size.width() - 2 * self.gap
        swatch = (SWATCH + 5) * self.style.scale
        rows: list[list[tuple[Layer, str, QRectF]]] = []
        used = width
        for layer in self.figure.layers:
            if not (layer.label and self.style.legend):
                continue
            text = show(layer.label, self.style.language)
            text = self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, width - swatch)
            entry = swatch + self.metrics.horizontalAdvance(text) + 1
            if used + entry > width or not rows:
                rows.append([])
                used = 0
            top = self.title_height + self.gap / 2 + (len(rows) - 1) * self.line * 1.1
            rows[-1].append((layer, text, QRectF(used, top, entry, self.line)))
            used += entry + 2.5 * self.gap
        return [
            (layer, text, box.translated((self.size.width() - row[-1][2].right()) / 2, 0))
            for row in rows
            for layer, text, box in row
        ]
