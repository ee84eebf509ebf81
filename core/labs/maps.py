"""Contour maps over two inputs, with the other inputs held."""

import math
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import MOST_INPUTS, Floats
from practilab.core.base.text import InputError, Text, _, subscript
from practilab.core.base.ticks import round_step
from practilab.core.framework.parameters import Choice, Condition, Option, Settings
from practilab.core.framework.scene import Contours, HeatMap, Range, Role

_LEVELS = 8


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

    def contours(self, layer_id: str, role: Role, values: Floats, scale: Range, label: Text = "") -> Contours:
        """Lines at the same round levels for any values on this scale, so that two maps can be compared."""
        import contourpy

        tracer = contourpy.contour_generator(self.x, self.y, np.ma.masked_invalid(values), line_type="ChunkCombinedNan")
        low, high = scale
        step = round_step((high - low) / _LEVELS or 1, at_least=0.7)
        levels = step * np.arange(math.floor(low / step) + 1, math.ceil(high / step), dtype=float)
        gap = np.full((1, 3), np.nan)
        parts = [gap]
        for level, chunks in zip(levels, tracer.multi_lines(levels), strict=True):
            if (line := chunks[0][0]) is not None:
                parts += [np.column_stack([line, np.where(np.isnan(line).any(axis=1), np.nan, level)]), gap]
        x, y, level = np.concatenate(parts).T
        return Contours(layer_id, role, x, y, level=level, label=label)
