"""A sorted sample gathered into a few hundred narrow cells, so that a local fit costs the same at every n."""

from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.memo import memo

FEWEST_CELLS = 200
"""A sample with no more distinct inputs than this has a cell for each, and its local fits are exact."""
_FAR = 1e9
"""In spans of the data. No estimate changes beyond it."""


@dataclass(frozen=True)
class Summary:
    """All that a local fit needs to know of y, for each cell."""

    counts: Indices
    means: Floats
    scatter: Floats
    """The sum of squares round the cell's own straight line: noise, with no trend in it."""

    def squares(self, fit: Floats) -> Floats:
        """Each cell's sum of squared residuals from a fit."""
        return self.scatter + self.counts * (self.means - fit) ** 2


class Cells:
    """The inputs as positions t: x or ln x, moved and scaled so that they span 1."""

    def __init__(self, x: Floats, logarithmic: bool) -> None:
        self.logarithmic, self.n = logarithmic, len(x)
        scaled = np.log(x) if logarithmic else x
        self._origin, self.unit = float(scaled[self.n // 2]), float(scaled[-1] - scaled[0]) or 1.0
        # Inputs closer than this are tied, so that the cube of a gap cannot underflow.
        self.t: Floats = ((scaled - self._origin) / self.unit).round(60)
        self.starts = _cell_starts(self.t)
        self.counts = np.diff(self.starts, append=self.n)
        first = self.t[self.starts]
        self.centres: Floats = first + self.means(self.t - self.to_points(first))
        self._offsets = self.t - self.to_points(self.centres)
        self._spreads = self.sums(self._offsets**2)
        self.freedom: Indices = self.counts - 1 - (self._spreads > 0)
        """The degrees of freedom of each cell's scatter."""

    def __len__(self) -> int:
        return len(self.starts)

    @np.errstate(divide="ignore", over="ignore")
    def position(self, x: Floats) -> Floats:
        """t for any x. On a logarithmic scale, x ≤ 0 lies far to the left."""
        scaled = np.log(np.maximum(x, 0)) if self.logarithmic else x
        return np.asarray(((scaled - self._origin) / self.unit).clip(-_FAR, _FAR))

    @np.errstate(over="ignore")
    def input_at(self, t: Floats) -> Floats:
        scaled = self._origin + t * self.unit
        return np.exp(scaled) if self.logarithmic else scaled

    @property
    @memo
    def unevenness(self) -> float:
        """The mean distance of the positions from equally spaced ones: 0 for a grid, and never above 1/2."""
        return float(np.abs(self.t - np.linspace(self.t[0], self.t[-1], self.n)).mean())

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def means(self, values: Floats) -> Floats:
        return self.sums(values) / self.counts

    def to_points(self, values: Floats) -> Floats:
        """Each cell's value, once for each of its points."""
        return np.repeat(values, self.counts)

    def interpolated(self, values: Floats) -> Floats:
        """The broken line through the cells' values, at each point."""
        return np.interp(self.t, self.centres, values)

    def summary(self, y: Floats) -> Summary:
        means = self.means(y)
        deviations = y - self.to_points(means)
        slopes = self.sums(deviations * self._offsets) / np.where(self._spreads > 0, self._spreads, np.inf)
        return Summary(self.counts, means, self.sums((deviations - self.to_points(slopes) * self._offsets) ** 2))


def _cell_starts(t: Floats) -> Indices:
    """The first point of each cell. No cell is wide or holds a large share of the sample, and ties stay together."""
    n = len(t)
    most = max(FEWEST_CELLS, int(40 * n**0.2))
    distinct = np.flatnonzero(np.diff(t, prepend=-np.inf))
    if len(distinct) <= most:
        return distinct
    progress = (t[distinct] - t[0] + distinct / n) / 2
    begins = np.diff(np.floor(progress * most), prepend=-1) > 0
    # A cell must not bridge a wide gap, and the two ends stand alone so that the curve reaches them.
    begins[1 + np.argpartition(np.diff(t[distinct]), -most // 8)[-most // 8 :]] = True
    begins[[1, -1]] = True
    return distinct.compress(begins)
