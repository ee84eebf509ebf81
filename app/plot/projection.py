"""How data become pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from practilab.app.plot.style import Style
from practilab.core.base.arrays import Floats
from practilab.core.framework.scene import Figure, Range

View = tuple[Range, Range]
_FAR = 1e5
"""Qt stalls or misdraws on coordinates far beyond this many pixels."""


@dataclass(eq=False)
class Projection:
    """Shows the `view` of a figure in the rectangle `plot`. Spacing is measured in `line` and `gap`."""

    figure: Figure
    view: View
    plot: QRectF
    style: Style

    def __post_init__(self) -> None:
        self.metrics = QFontMetricsF(self.style.font())
        self.line = self.metrics.height()
        self.gap = 5 * self.style.scale

    def width_of(self, text: str) -> float:
        return self.metrics.horizontalAdvance(text)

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
