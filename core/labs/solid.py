"""A surface in three dimensions, projected to flat polygons and sorted by depth. It needs no OpenGL."""

import math

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.base.ticks import round_step
from practilab.core.framework.scene import Axis, Curve, Figure, Labels, Layer, Points, Polygons, Role, floats, strokes

_HEIGHT = 0.75
"""Half the box's height, against 1 for half its width."""


def _ticks(axis: Axis) -> tuple[Floats, Floats]:
    """A few round values within the axis, and where they lie from −1 to 1."""
    low, high = axis.range
    step = round_step((high - low) / 5)
    values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float)
    return values, 2 * (values - low) / (high - low) - 1


def solid_figure(
    axes: tuple[Axis, Axis, Axis], values: Floats, runs: Floats, azimuth: float, elevation: float
) -> Figure:
    """`values` covers the first two axes, rows going up. `runs` are points, as rows of x, y and z."""
    turn, tilt = math.radians(azimuth), math.radians(elevation)
    right = np.array([math.cos(turn), -math.sin(turn), 0])
    away = np.array([math.sin(turn), math.cos(turn), 0])
    camera = np.column_stack([right, away * math.sin(tilt) + [0, 0, _HEIGHT * math.cos(tilt)]])
    low, high = np.array([axis.range for axis in axes]).T

    side = np.linspace(-1, 1, len(values))
    mesh = np.stack([*np.meshgrid(side, side), 2 * (values - low[2]) / (high[2] - low[2]) - 1], axis=-1)
    quads = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2).reshape(-1, 4, 3)
    centres = quads.mean(axis=1)
    far_first = np.argsort(-centres @ away)
    heights = low[2] + (centres[far_first, 2] + 1) / 2 * (high[2] - low[2])

    floor = np.array([[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1], [-1, -1, -1]], dtype=float)
    leftmost = floor[np.argmin(floor @ right + 1e-6 * floor @ away)]
    frame = np.vstack([floor, [np.nan] * 3, leftmost, leftmost * [1, 1, -1]]) @ camera
    points = 2 * (runs - low) / (high - low) - 1
    tops, feet = points @ camera, (points * [1, 1, 0] - [0, 0, 1]) @ camera
    layers: list[Layer] = [
        Curve("frame", Role.SAMPLE, frame[:, 0], frame[:, 1]),
        Curve("runs-stems", Role.RIVAL, strokes(feet[:, 0], tops[:, 0]), strokes(feet[:, 1], tops[:, 1]), faint=True),
        Polygons("surface", Role.SAMPLE, quads[far_first] @ camera, heights),
        Points("runs", Role.RIVAL, tops[:, 0], tops[:, 1], "square", 1.2, label=_("Means of the runs")),
    ]
    for j, axis in enumerate(axes):
        ticks, shares = _ticks(axis)
        if j < 2:
            # Label the nearer of the two floor edges that run along this axis.
            edge, outwards = floats(0, 0, -1), np.zeros(3)
            edge[1 - j] = outwards[1 - j] = -1 if away[1 - j] > 0 else 1
        else:
            edge, outwards = leftmost * [1, 1, 0], -right
        places = edge + np.outer(shares, np.eye(3)[j])
        inner, outer, flat = ((places + gap * outwards) @ camera for gap in (0, 0.04, 0.06 if j == 2 else 0.13))
        title = (edge + floats(0, 0, 1) if j == 2 else edge + 0.3 * outwards) @ camera
        offset = (-1, 0) if j == 2 else (0, -0.5)
        # Type does not shrink with the drawing, so the title also stands off by its own size.
        past_ticks = (-0.5, 1.6) if j == 2 else (1.2 * float(outwards @ right), -1.8)
        texts = tuple(_("{value:8}", value=tick) for tick in ticks.tolist())  # A bare number would keep three digits.
        layers += [
            Curve(f"ticks-{j}", Role.SAMPLE, strokes(inner[:, 0], outer[:, 0]), strokes(inner[:, 1], outer[:, 1])),
            Labels(f"axis-{j}", Role.GUIDE, flat[:, 0], flat[:, 1], texts, offset),
            Labels(f"title-{j}", Role.GUIDE, title[:1], title[1:], (axis.label,), past_ticks),
        ]
    return Figure(Axis("", (-1.8, 1.8)), Axis("", (-1.6, 1.5)), tuple(layers), axes[2], drawing=True)
