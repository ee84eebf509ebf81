"""A local quantile by repeated least squares.

Each y gives way to a stand-in, a bounded step above or below the present curve according to the side that y is on.
The steps are sized so that a least-squares fit to the stand-ins is a Newton step for the quantile's loss, and the curve
stops moving when the share q of each window lies below it. Oh, Nychka and Lee call such stand-ins pseudo-data.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from practilab.core.base.arrays import Floats, Indices, median, ranked
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.kernels import EDGE
from practilab.core.kernel.local.band import noise_points, noise_shares
from practilab.core.kernel.local.cells import Cells
from practilab.core.kernel.local.choice import choose, trial_fits
from practilab.core.kernel.local.fit import Choice, Responses, Weights, smoother

FIRST_POINTS = 11
"""The first guess is a robust line through this many neighbours, or more in a large sample."""
MOST_STEPS = 8
TOLERANCE = 0.02
"""The curve has settled when it moves by this share of its standard error."""
_TINY = 1e-300


class QuantileSearch:
    """The curve on its way to the quantile q of y, which is sorted by x."""

    def __init__(self, cells: Cells, y: Floats, q: float) -> None:
        self.cells, self.y, self.q = cells, y, q
        self._rounding = _rounding_step(y)
        self._curve = _robust_lines(cells, y)
        if q != 0.5:  # That guess is a median, so it is moved until the share q of its neighbours lies below.
            residuals = y - cells.interpolated(self._curve)
            self._curve += noise_shares(cells) @ _local_quantiles(cells, residuals, q)

    def choice(self, candidates: Sequence[Cells]) -> Choice:
        """The first guess follows the noise, so the choice is made again from a settled curve."""
        self._size_steps()
        fits = cache(trial_fits)
        first = choose(candidates, self._stand_ins(), fits)
        cells = candidates[first.logarithmic]
        search = self if cells is self.cells else QuantileSearch(cells, self.y, self.q)
        return choose(candidates, search.settled(first).values, fits)

    def settled(self, choice: Choice) -> Responses:
        """Stand-ins whose local least-squares fit is the local quantile."""
        matrix = smoother(self.cells, choice)
        self._curve = matrix @ self._curve
        for _ in range(3):  # A better curve gives better steps.
            self._size_steps()
            self._settle(matrix)
        # Where the curve has not settled, the last step must be as guarded as the others.
        move = self._move(matrix)
        excess = self.cells.interpolated(move - self._guarded(move))
        return Responses(self._stand_ins() - excess, self._variances(), self._rounding)

    def _settle(self, matrix: Weights) -> None:
        """Refit to fresh stand-ins until the curve stops moving."""
        errors = np.sqrt(matrix.squared() @ (self._variances() / self.cells.counts))
        paces, last = np.full(len(errors), 0.8), np.zeros(len(errors))
        for _ in range(MOST_STEPS):
            checkpoint()
            move = self._guarded(self._move(matrix))
            if (np.abs(move) <= TOLERANCE * errors).all():
                return
            # Where the curve swings to and fro, Newton's step is too long.
            paces[(move * last < 0) & (np.abs(move) > np.abs(last) / 2)] /= 2
            self._curve, last = self._curve + paces * move, move

    def _move(self, matrix: Weights) -> Floats:
        return matrix @ self.cells.means(self._stand_ins()) - self._curve

    def _guarded(self, move: Floats) -> Floats:
        """The density is known only near the curve, so Newton's step is trusted no further."""
        limit = 2 * self._near[self.cells.starts]
        return move.clip(-limit, limit)

    def _variances(self) -> Floats:
        """Of a stand-in in each cell. Few points lie beyond an extreme quantile, so residuals often understate it."""
        # That of a coin, less what the points near the curve save; and the step is itself told by only those points.
        side = self.q * (1 - self.q) - np.minimum(self._shares / 6, min(self.q, 1 - self.q) / 3)
        return np.asarray(self._step[self.cells.starts] ** 2 * side * (1 + 22 / (self._shares * self.cells.n)))

    @np.errstate(over="ignore")
    def _stand_ins(self) -> Floats:
        """A point near the curve counts as partly on each side, which keeps the curve smooth."""
        curve = self.cells.interpolated(self._curve)
        values = self.y - curve
        values /= self._near
        values.clip(-1, 1, out=values)  # The side that y is on.
        values += 2 * self.q - 1
        values *= self._step
        return np.asarray(curve + values / 2)

    def _size_steps(self) -> None:
        """Newton's step is 1/density of y at the curve, and the density is told by the share of points near it."""
        cells, n = self.cells, self.cells.n
        distances = np.abs(self.y - cells.interpolated(self._curve))
        # The zone narrows as n grows, so that the estimate tends to the exact quantile of a skewed law too.
        share = min(max(2 * min(self.q, 1 - self.q) * 1.7 * n**-0.25, 4 / n), 0.7)
        self._near = cells.to_points(np.maximum(_zone(cells, distances, share), max(self._rounding / 2, _TINY)))
        # The share round a cell is believed as far as it rests on many points.
        inside = (distances <= self._near * (1 + EDGE)).astype(float)
        overall, trust = max(inside.mean(), share), 1 / (1 + 50 / (share * noise_points(n)))
        self._shares = overall + trust * ((noise_shares(cells) @ cells.means(inside)).clip(share / 2) - overall)
        self._step = 2 * self._near / cells.to_points(self._shares)


def _zone(cells: Cells, distances: Floats, share: float) -> Floats:
    """Near each cell, the distance from the curve within which this share of the points lies."""
    smooth = noise_shares(cells)
    # An outlier counts as three medians at most.
    limits = 3 * cells.to_points(_local_quantiles(cells, distances, 0.5))
    spread = np.maximum(smooth @ cells.means(np.minimum(distances, limits)), max(1e-150 * distances.max(), _TINY))
    # If the noise changes only in size along x, the whole sample tells the width, in units of the local spread…
    width = spread * ranked(distances / cells.to_points(spread), round(share * (cells.n - 1)))
    # …and if it changes in shape, the neighbours alone keep the width within reason.
    local = smooth @ _local_quantiles(cells, distances, share)
    # On a value that many y share, the zone would shrink to nothing, and the curve could never leave it.
    least = 0.1 * (smooth @ cells.means(np.minimum(distances, ranked(distances, int(0.85 * (cells.n - 1))))))
    return np.asarray(np.maximum(width.clip(local / 2, local * 2), least))


def _local_quantiles(cells: Cells, values: Floats, q: float) -> Floats:
    """For each cell, the quantile among its neighbours, who are so many that several lie beyond it."""
    needed = math.ceil(min(5 / min(q, 1 - q), cells.n))
    neighbours = _neighbours(cells, max(noise_points(cells.n), needed), min(max(101, 4 * needed), 4001))
    return ranked(values[neighbours], round(q * (neighbours.shape[1] - 1)))


def _neighbours(cells: Cells, k: int, most: int) -> Indices:
    """For each cell, the run of k points round its middle, thinned evenly to at most so many."""
    k = min(k, cells.n)
    first = (cells.starts + (cells.counts - k) // 2).clip(0, cells.n - k)
    offsets = np.arange(k) if k <= most else np.linspace(0, k - 1, most).round().astype(np.intp)
    return np.asarray(first[:, None] + offsets)


def _robust_lines(cells: Cells, y: Floats) -> Floats:
    """At each cell, Theil and Sen's line through its neighbours: the median slope of pairs, then the median level."""
    points = _neighbours(cells, max(FIRST_POINTS, cells.n // len(cells)), 5 * FIRST_POINTS)
    t, values = cells.t[points] - cells.centres[:, None], y[points]
    left, right = np.triu_indices(points.shape[1], 1 if cells.n > 1 else 0)
    runs = t.take(right, axis=1) - t.take(left, axis=1)
    rises = values.take(right, axis=1) - values.take(left, axis=1)
    slopes = median(rises / np.where(runs > 0, runs, np.inf))
    return median(values - slopes[:, None] * t).clip(y.min(), y.max())


def _rounding_step(y: Floats) -> float:
    """The step of whole-number or rounded y, or 0. Each such y stands for an interval, as in a grouped median."""
    values, counts = np.unique(y, return_counts=True)
    common = counts >= 3
    if common.sum() < 2 or counts[common].sum() < len(y) / 2:
        return 0.0
    return float(np.diff(values[common]).min())
