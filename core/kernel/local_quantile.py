"""A local quantile by repeated least squares.

Each y gives way to a stand-in, a bounded step above or below the present curve according to the side that y is on.
The steps are sized so that a least-squares fit to the stand-ins is a Newton step for the quantile's loss, and the curve
stops moving when the share q of each window lies below it. Oh, Nychka and Lee call such stand-ins pseudo-data.
"""

from collections.abc import Sequence

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.cells import Cells
from practilab.core.kernel.local_band import noise_points, noise_shares
from practilab.core.kernel.local_choice import choose
from practilab.core.kernel.local_fit import Choice, smoother

FIRST_POINTS = 11
"""The first guess is a robust line through this many neighbours."""
MOST_STEPS = 12
TOLERANCE = 0.02
"""The curve has settled when it moves by this share of its standard error."""
_TINY = 1e-300


class QuantileSearch:
    """The curve on its way to the quantile q of y, which is sorted by x."""

    def __init__(self, cells: Cells, y: Floats, q: float) -> None:
        self.cells, self.y, self.q = cells, y, q
        self._rounding = rounding_step(y)
        self._curve = _robust_lines(cells, y)
        residuals = y - cells.interpolated(self._curve)
        spread = self._spread(np.abs(residuals))
        # The first guess is a median, so it is moved until the share q of the sample lies below.
        self._curve += spread * np.quantile(residuals / cells.to_points(spread), q, method="nearest")
        self._size_steps()

    def choice(self, candidates: Sequence[Cells]) -> Choice:
        """The first guess follows the noise, so the choice is made again from a settled curve."""
        first = choose(candidates, self._stand_ins())
        cells = candidates[first.logarithmic]
        search = self if cells is self.cells else QuantileSearch(cells, self.y, self.q)
        return choose(candidates, search.settled(first))

    def settled(self, choice: Choice) -> Floats:
        """Stand-ins whose local least-squares fit is the local quantile."""
        matrix = smoother(self.cells, choice)
        self._curve = matrix @ self.cells.means(self._stand_ins())
        for _ in range(2):  # A better curve gives better steps.
            self._size_steps()
            self._settle(matrix)
        return self._stand_ins()

    def _settle(self, matrix: Floats) -> None:
        """Refit to fresh stand-ins until the curve stops moving."""
        errors = np.sqrt(matrix**2 @ (self.cells.means(self._step) ** 2 * self.q * (1 - self.q) / self.cells.counts))
        paces, last = np.full(len(matrix), 0.8), np.zeros(len(matrix))
        for _ in range(MOST_STEPS):
            checkpoint()
            move = matrix @ self.cells.means(self._stand_ins()) - self._curve
            if (np.abs(move) <= TOLERANCE * errors).all():
                return
            # Where the curve swings to and fro, Newton's step is too long.
            paces[(move * last < 0) & (np.abs(move) > np.abs(last) / 2)] /= 2
            self._curve, last = self._curve + paces * move, move

    def _stand_ins(self) -> Floats:
        """A point near the curve counts as partly on each side, which keeps the curve smooth."""
        curve = self.cells.interpolated(self._curve)
        side = (self.y - curve).clip(-self._near, self._near) / self._near
        return curve + self._step * (self.q - 0.5 + side / 2)

    def _size_steps(self) -> None:
        """Newton's step is 1/density of y at the curve, and the density is told by the share of points near it."""
        distances = np.abs(self.y - self.cells.interpolated(self._curve))
        spread = self.cells.to_points(self._spread(distances))
        n = self.cells.n
        # The zone narrows as n grows, so that the estimate tends to the exact quantile of a skewed law too.
        share = min(max(2 * min(self.q, 1 - self.q) * 2.2 * n**-0.25, 4 / n), 0.7)
        width = np.quantile(distances / spread, share, method="nearest")
        self._near = np.maximum(spread * width, max(self._rounding / 2, _TINY))
        self._step = 2 * self._near / max(np.mean(distances <= self._near), share)

    def _spread(self, distances: Floats) -> Floats:
        """The typical distance from the curve near each cell. An outlier counts as three medians at most."""
        medians = np.median(distances[_neighbours(self.cells, noise_points(self.cells.n))], axis=1)
        spread = noise_shares(self.cells) @ self.cells.means(np.minimum(distances, 3 * self.cells.to_points(medians)))
        return np.maximum(spread, max(1e-150 * distances.max(), _TINY))


def _neighbours(cells: Cells, k: int, most: int = 101) -> Indices:
    """For each cell, the run of k points round its middle, thinned evenly if it is long."""
    k = min(k, cells.n)
    first = (cells.starts + (cells.counts - k) // 2).clip(0, cells.n - k)
    return first[:, None] + np.linspace(0, k - 1, min(k, most)).round().astype(np.intp)


def _robust_lines(cells: Cells, y: Floats) -> Floats:
    """At each cell, Theil and Sen's line through its neighbours: the median slope of all pairs, then the median level."""
    points = _neighbours(cells, max(FIRST_POINTS, cells.n // len(cells)), FIRST_POINTS)
    t, values = cells.t[points] - cells.centres[:, None], y[points]
    left, right = np.triu_indices(points.shape[1], 1 if cells.n > 1 else 0)
    runs = t[:, right] - t[:, left]
    slopes = np.median((values[:, right] - values[:, left]) / np.where(runs > 0, runs, np.inf), axis=1)
    levels: Floats = np.median(values - slopes[:, None] * t, axis=1)
    return levels.clip(y.min(), y.max())


def rounding_step(y: Floats) -> float:
    """The step of whole-number or rounded y, or 0. Each such y stands for an interval, as in a grouped median."""
    values, counts = np.unique(y, return_counts=True)
    common = counts >= 3
    if common.sum() < 2 or counts[common].sum() < len(y) / 2:
        return 0.0
    return float(np.diff(values[common]).min())
