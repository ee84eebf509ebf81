"""Medians of y weighted by K((at − xᵢ)/h), at a cost that does not depend on how much a window holds."""

import math

import numpy as np
from numpy.typing import NDArray

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.kernel.wavelet import LevelSums, WaveletMatrix, fraction_bits
from practilab.core.kernel.windows import Windows, batches

HALF_TOLERANCE = 1e-9
"""A cumulative weight this close to half of the total, relative to the total, is half."""
_POINTS_KEPT = 1 << 20
"""Bounds the memory of the running sums that are kept for later calls."""


class KernelMedians:
    """For a sample sorted by x."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._x = x
        by_y = np.argsort(y)
        self._sorted_y = y[by_y]
        self._x_by_rank = x[by_y]
        self._ranks = np.empty(len(y), dtype=np.int32)
        self._ranks[by_y] = np.arange(len(y))
        self._kept: dict[tuple[int, float], LevelSums] = {}

    def over(self, windows: Windows) -> Floats:
        """NaN where a window has no weight."""
        medians = np.full(len(windows), np.nan)
        # A window with fewer points than the matrix has levels is quicker to sort.
        large = np.flatnonzero(windows.size > max(1, len(self._x).bit_length() - 4))
        cell_widths = self._cell_widths(windows.h[large], windows.kernel.degree)
        for cell_width in np.unique(cell_widths):
            alike = large[cell_widths == cell_width]
            some = windows[alike]
            # New running sums pay off only if the windows hold more points than the sample does.
            if (windows.kernel.degree, cell_width) in self._kept or some.size.sum() > len(self._x):
                medians[alike] = self._by_descent(some, float(cell_width))
        if (rest := np.flatnonzero(np.isnan(medians))).size:
            medians[rest] = self._by_sorting(windows[rest])
        return medians

    def _by_sorting(self, windows: Windows) -> Floats:
        """The definition: the y at which the cumulative weight passes half, or the midpoint of two."""
        medians = np.full(len(windows), np.nan)
        n = len(self._x)
        for which, points, counted in windows.rows():
            ranks = np.sort(np.where(counted, self._ranks[points], n), axis=1)
            weights = windows.weights(which, self._x_by_rank.take(ranks, mode="clip")) * (ranks < n)
            cumulative = weights.cumsum(axis=1)
            total = cumulative[:, -1:]
            lower = (cumulative >= total * (0.5 - HALF_TOLERANCE)).argmax(axis=1)
            upper = (cumulative > total * (0.5 + HALF_TOLERANCE)).argmax(axis=1)
            rows = np.arange(len(which))
            medians[which] = self._midpoint(ranks[rows, lower], ranks[rows, upper])
        return medians

    def _by_descent(self, windows: Windows, cell_width: float) -> Floats:
        """The same medians, but NaN wherever rounding might have changed the answer."""
        sums = self._level_sums(windows.kernel.degree, cell_width)
        medians = np.empty(len(windows))
        for batch in batches(len(windows)):
            runs = sums.runs(windows[batch], self._ranks)
            lower, before, after = sums.descend(runs, runs.total * (0.5 - HALF_TOLERANCE))
            sure = runs.clearly_between(before, 0.5 - HALF_TOLERANCE, after)
            upper = lower.copy()
            if (tied := np.flatnonzero(~runs.clearly_between(before, 0.5 + HALF_TOLERANCE, after))).size:
                runs = runs[tied]
                upper[tied], before, after = sums.descend(runs, runs.total * (0.5 + HALF_TOLERANCE))
                sure[tied] &= runs.clearly_between(before, 0.5 + HALF_TOLERANCE, after)
            medians[batch] = np.where(sure, self._midpoint(lower, upper), np.nan)
        return medians

    def _midpoint(self, lower: NDArray[np.integer], upper: NDArray[np.integer]) -> Floats:
        return (self._sorted_y.take(lower, mode="clip") + self._sorted_y.take(upper, mode="clip")) / 2

    def _cell_widths(self, h: Floats, degree: int) -> Floats:
        """For each h, a cell at least as wide as the window, yet narrow enough to keep the digits.

        Widths are powers of two from a sparse ladder, so that a wide range of h shares one set of sums.
        Infinity stands for one cell that holds the whole sample.
        """
        span = float(self._x[-1] - self._x[0])
        if degree == 0 or span == 0:
            return np.full(len(h), np.inf)
        # A weight's error grows like (cell/h)^degree. Keep it below the tolerance, so that ties are seen.
        rung = max(1, int((fraction_bits(len(self._x)) + math.log2(HALF_TOLERANCE / 8)) / degree))
        top = math.ceil(math.log2(span))
        rungs_down = np.floor((top - 1 - np.log2(np.minimum(h, span))) / rung)
        return np.where(rungs_down < 1, np.inf, np.exp2(top - rung * rungs_down))

    @memo
    def _matrix(self) -> WaveletMatrix:
        return WaveletMatrix(self._ranks)

    def _level_sums(self, degree: int, cell_width: float) -> LevelSums:
        # The dictionary is replaced, never changed, as another thread may be reading it.
        key = degree, cell_width
        if (sums := self._kept.get(key)) is None:
            room = min(16, _POINTS_KEPT // len(self._x)) - 1
            self._kept = dict(list(self._kept.items())[-room:]) if room > 0 else {}
            sums = LevelSums(self._matrix(), self._x, degree, cell_width)
            self._kept = self._kept | {key: sums}
        return sums
