"""Recovers the coding x = (u − centre)/step from the runs of a finished experiment."""

from collections import Counter

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, finite_array
from practilab.core.base.text import InputError, _
from practilab.core.doe.plans import two_level_runs

_LONGEST_ARM = 4  # levels nearer the centre than that allows are missed settings of the centre itself
_MAX_LEVELS = 9  # a factor with more was observed rather than planned
_LEVEL_TOLERANCE = 1e-3  # of the factor's range: levels in a table are rounded


def runs_by_factors(u: ArrayLike) -> Floats:
    """The checked table of runs. A flat array is one factor."""
    runs = finite_array(u, "u", dimensions=(2, 1))
    if not runs.size:
        raise InputError(_("The experiment has no runs."))
    return runs.reshape(len(runs), -1)


def infer_coding(u: ArrayLike, blocks: Floats | None = None) -> tuple[Floats, Floats]:
    """The centre and step that put the plan's cube at ±1, also with star points, missing runs or missed settings."""
    runs = runs_by_factors(u)
    # A two-level plan may be followed by other blocks, such as steps along the path.
    for part in (runs, *([] if blocks is None else [runs[blocks == blocks[0]]])):
        middle, half_range = part.min(axis=0) / 2 + part.max(axis=0) / 2, part.max(axis=0) / 2 - part.min(axis=0) / 2
        if half_range.all() and (found := two_level_runs((part - middle) / half_range)):
            low, high = (np.nanmedian(np.where(found[0] == level, part, np.nan), axis=0) for level in (-1, 1))
            return low / 2 + high / 2, high / 2 - low / 2
    distinct_runs = set(map(tuple, runs.tolist()))
    centre, step = zip(*(_code_factor(Counter(column)) for column in zip(*distinct_runs, strict=True)), strict=True)
    return np.array(centre), np.array(step)


def _code_factor(runs_at: Counter[float]) -> tuple[float, float]:
    levels = sorted(runs_at)
    middle, half_range = levels[0] / 2 + levels[-1] / 2, levels[-1] / 2 - levels[0] / 2
    if not 3 < len(levels) <= _MAX_LEVELS:
        return middle, half_range or 1.0

    def pairs_around(centre: float) -> list[tuple[float, float]]:
        tolerance = _LEVEL_TOLERANCE * half_range
        pairs = ((low, high) for low in levels for high in levels if high - low > 2 * half_range / _LONGEST_ARM)
        return [(low, high) for low, high in pairs if abs(low / 2 + high / 2 - centre) <= tolerance]

    def runs_in(*pairs: tuple[float, float]) -> int:
        return sum(runs_at[low] + runs_at[high] for low, high in pairs)

    # The levels mirror each other about the centre, and the cube has more runs than the star.
    symmetric = max((pairs_around(centre) for centre in (middle, *levels)), key=lambda pairs: runs_in(*pairs))
    low, high = max(symmetric, key=runs_in)
    return low / 2 + high / 2, high / 2 - low / 2
