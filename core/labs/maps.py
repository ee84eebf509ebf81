"""Contour maps over two inputs, with the other inputs held."""

from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import MOST_INPUTS, Floats
from practilab.core.base.text import InputError, Text, _, subscript
from practilab.core.framework.parameters import Choice, Condition, Option, Settings
from practilab.core.framework.scene import Curve, HeatMap, Range, Role, floats

_LEVELS = 12


def has_input(index: int) -> Condition:
    return lambda settings: index < max(settings.inputs, 2)


def _axis_choice(name: str, label: Text, default: str) -> Choice:
    options = tuple(Option(str(j + 1), "x" + subscript(j + 1), has_input(j)) for j in range(MOST_INPUTS))
    help_text = _("The input along this axis of the maps.")
    return Choice(name, label, help_text, default, options, when=lambda settings: settings.inputs > 2)


ACROSS, UP = _axis_choice("across", _("Across"), "1"), _axis_choice("up", _("Up"), "2")


def map_axes(settings: Settings) -> tuple[int, int]:
    if settings.inputs == 2:
        return 0, 1
    across, up = int(settings[ACROSS]) - 1, int(settings[UP]) - 1
    if across == up:
        raise InputError(_("Choose two different inputs for the axes of the map."), UP.name)
    return across, up


@dataclass(frozen=True, eq=False)
class Slice:
    """A grid over two inputs. `points` is rows × columns × inputs."""

    x: Floats
    y: Floats
    points: Floats

    @classmethod
    def through(cls, held: Floats, axes: tuple[int, int], x_range: Range, y_range: Range, side: int) -> "Slice":
        x, y = np.linspace(*x_range, side), np.linspace(*y_range, side)
        points = np.tile(held.astype(float), (side, side, 1))
        points[..., axes[0]], points[..., axes[1]] = np.meshgrid(x, y)
        return cls(x, y, points)

    def heat(self, values: Floats) -> HeatMap:
        dx, dy = (self.x[1] - self.x[0]) / 2, (self.y[1] - self.y[0]) / 2
        return HeatMap("heat", Role.GUIDE, values, (self.x[0] - dx, self.x[-1] + dx), (self.y[0] - dy, self.y[-1] + dy))

    def contours(self, layer_id: str, role: Role, values: Floats, scale: Range, label: Text = "") -> Curve:
        """Lines at the same levels for any values on this scale, so that two maps can be compared."""
        import contourpy

        tracer = contourpy.contour_generator(self.x, self.y, np.ma.masked_invalid(values), line_type="ChunkCombinedNan")
        shares = (np.arange(_LEVELS) + 0.5) / _LEVELS
        levels = scale[0] + floats(0.01, shares, 0.99) * (scale[1] - scale[0])
        gap = np.full((1, 2), np.nan)
        lines = [np.asarray(chunks[0][0]) for chunks in tracer.multi_lines(levels) if chunks[0][0] is not None]
        x, y = np.concatenate([gap, *(part for line in lines for part in (line, gap))]).T
        return Curve(layer_id, role, x, y, label=label, thin=True)
