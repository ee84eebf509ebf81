"""Local lines and parabolas by weighted least squares, in windows that widen where points are few."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.kernel.cells import Cells
from practilab.core.kernel.kernels import CUBIC

KERNEL = CUBIC
"""It meets zero without a corner, so the curve has none when a point enters the window."""
MARGIN = 1.25
"""A widened window reaches this far past the last point that it must hold, or that point would have no weight."""
FEWEST_INPUTS = 4
"""Every window holds this many distinct inputs: one more than a parabola needs."""
_ROUNDING = 1e-20
FILL = 2.0


@dataclass(frozen=True)
class Choice:
    """What is chosen from the sample."""

    degree: int
    h: float
    """The half-width of a window that needs no widening, in units of x, or of ln x if `logarithmic`."""
    logarithmic: bool


def reach(t: Floats, at: Floats, k: int) -> Floats:
    """The distance from each of `at` to its k-th nearest among the sorted t."""
    k = min(k, len(t))
    # The k nearest are a run, which moves on by one when `at` passes halfway from its first point to the next after it.
    first = np.searchsorted(t[:-k] + t[k:], 2 * at)
    return np.maximum(at - t[first], t[first + k - 1] - at)


def fewest_points(cells: Cells, h: float) -> int:
    """How many points every window must hold. Noisy data get a large h, and need more points where they are sparse."""
    middles = cells.t[:: max(cells.n // 100, 1)]
    held = np.searchsorted(cells.t, middles + h / cells.unit) - np.searchsorted(cells.t, middles - h / cells.unit)
    return min(max(round(FILL * math.sqrt(held.mean())), FEWEST_INPUTS), cells.n)


def half_widths(cells: Cells, at: Floats, h: float) -> Floats:
    """The half-width of the window at each position: h, or more if it would hold too few points."""
    needed = np.maximum(reach(cells.t, at, fewest_points(cells, h)), reach(cells.centres, at, FEWEST_INPUTS))
    return np.maximum(h / cells.unit, MARGIN * needed)


def window_shares(cells: Cells, at: Floats, widths: Floats) -> tuple[Floats, Floats]:
    """z = (t − at)/width and each cell's share of the kernel weight, with a row for each of `at`."""
    z = ((cells.centres - at[:, None]) / widths[:, None]).clip(-1, 1)
    weights = KERNEL.formula(np.abs(z)) * cells.counts
    return z, weights / weights.sum(axis=1, keepdims=True)


def smoothers(cells: Cells, h: float) -> Iterator[Floats]:
    """For degrees 1, 2, 3…, the matrix that turns the cells' means into the local fits at their centres.

    Each degree adds one term of the polynomials that are orthogonal under the window's weights. Unlike the normal
    equations, these keep their digits when a window holds a tight cluster and one far point.
    """
    z, shares = window_shares(cells, cells.centres, half_widths(cells, cells.centres, h))
    matrix, weighted = shares, shares
    last, before = np.ones_like(z), np.zeros_like(z)
    last_norm, before_norm = np.ones(len(z)), np.ones(len(z))
    while True:
        # The three-term recurrence. The window's own centre, where the fit is read, is on the diagonal.
        raised = z * last
        term = raised - (np.vecdot(weighted, raised) / last_norm)[:, None] * last
        term -= (last_norm / before_norm)[:, None] * before
        weighted = shares * term
        norm = np.vecdot(weighted, term)
        # A window with too few distinct inputs for this degree keeps the fit that it has.
        spent = norm <= _ROUNDING * last_norm
        term[spent], weighted[spent], norm[spent] = 0, 0, last_norm[spent]
        matrix = matrix + (term.diagonal() / norm)[:, None] * weighted
        yield matrix
        last, before, last_norm, before_norm = term, last, norm, last_norm


def smoother(cells: Cells, choice: Choice) -> Floats:
    return next(islice(smoothers(cells, choice.h), choice.degree - 1, None))


def noise_points(n: int) -> int:
    """How many neighbours tell the size of the noise at a point. It takes more than to tell the curve."""
    return min(max(round(1.2 * n ** (2 / 3)), 20), n)


def noise_shares(cells: Cells) -> Floats:
    """The matrix that averages a measure of the noise over the neighbours of each cell."""
    widths = MARGIN * reach(cells.t, cells.centres, noise_points(cells.n))
    return window_shares(cells, cells.centres, np.maximum(widths, np.finfo(float).eps ** 8))[1]
