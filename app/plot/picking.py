"""Which point of a figure the mouse or the keyboard is on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF

from practilab.app.plot.layout import Layout
from practilab.core.framework.scene import Edit, Figure, Layer, Points, Role, Rug, floats

_REACH = 9


def nearest(
    layout: Layout, figure: Figure, position: QPointF, edit_of: Callable[[Layer], Edit | None]
) -> tuple[Edit | None, int]:
    """The edit and index of the nearest point within reach, among the layers that name such an edit."""
    for layer in reversed(figure.layers):
        if isinstance(layer, Points | Rug) and edit_of(layer) and len(layer.x):
            down = layout.y_pixels(layer.y) if isinstance(layer, Points) else layout.plot.bottom() - 4
            offsets = layout.x_pixels(layer.x) - position.x(), down - position.y()
            distances = np.nan_to_num(np.hypot(*offsets), nan=np.inf)
            if distances.min() <= _REACH * layout.style.scale:
                return edit_of(layer), int(distances.argmin())
    return None, -1


@dataclass(frozen=True)
class Chosen:
    """The point that the keyboard has chosen, in the first layer whose points can be edited."""

    layer: Points
    index: int

    @classmethod
    def near(cls, figure: Figure, x: float) -> Self | None:
        editable = (
            each
            for each in figure.layers
            if isinstance(each, Points) and (each.drag or each.click or each.double_click)
        )
        layer = next((each for each in editable if np.isfinite(each.x).any()), None)
        return cls(layer, int(np.nanargmin(np.abs(layer.x - x)))) if layer else None

    @property
    def place(self) -> tuple[float, float]:
        return float(self.layer.x[self.index]), float(self.layer.y[self.index])

    @property
    def ring(self) -> Points:
        return Points("chosen", Role.MARK, floats(self.place[0]), floats(self.place[1]), "ring", 2.6)

    def neighbour(self, by: int) -> Self:
        """From left to right."""
        order = np.argsort(self.layer.x, kind="stable").tolist()
        return replace(self, index=order[min(max(order.index(self.index) + by, 0), len(order) - 1)])

    def within(self, figure: Figure) -> Self | None:
        """The same point in the next version of the figure. If one was removed, it is the nearest that is left."""
        layer = figure.layer(self.layer.id)
        if not isinstance(layer, Points):
            return None
        if len(layer.x) > len(self.layer.x):
            return replace(self, layer=layer, index=len(layer.x) - 1)
        return replace(self, layer=layer) if len(layer.x) == len(self.layer.x) else self.near(figure, self.place[0])
