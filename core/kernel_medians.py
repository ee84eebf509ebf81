"""Medians of y weighted by K((at − xᵢ)/h), at a cost that does not depend on how much a window holds.

The median's rank among all y is found bit by bit. Each level of a wavelet matrix splits the points by one
bit of their rank and keeps each part in the order of x. So the part of a window that is still in question
stays a run, and running sums of powers of x give the weight of its lower half.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from practilab.core.arrays import Floats, Indices, Mask
from practilab.core.cancelling import checkpoint
from practilab.core.windows import Windows, batches

HALF_TOLERANCE = 1e-9
"""A cumulative weight this close to half of the total, relative to the total, is half."""
_FEW_POINTS = 12
"""A window this small is quicker to sort."""
_POINTS_KEPT = 1 << 20
"""Bounds the memory of the running sums that are kept for later calls."""

Integers = NDArray[np.int64]


class KernelMedians:
    """For a sample sorted by x."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._x = x
        by_y = np.argsort(y, kind="stable")
        self._sorted_y = y[by_y]
        self._x_by_rank = x[by_y]
        self._ranks = np.empty(len(y), dtype=np.int32)
        self._ranks[by_y] = np.arange(len(y))
        self._matrix: _WaveletMatrix | None = None
        self._kept: dict[tuple[int, float], _LevelSums] = {}

    def over(self, windows: Windows) -> Floats:
        """NaN where a window has no weight."""
        medians = np.full(len(windows), np.nan)
        large = np.flatnonzero(windows.size > _FEW_POINTS)
        cell_widths = self._cell_widths(windows.h[large], windows.kernel.degree)
        for cell_width in np.unique(cell_widths):
            alike = large[cell_widths == cell_width]
            medians[alike] = self._by_descent(windows[alike], float(cell_width))
        rest = np.flatnonzero(np.isnan(medians))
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
        rung = max(1, int((_fraction_bits(len(self._x)) + math.log2(HALF_TOLERANCE / 8)) / degree))
        top = math.ceil(math.log2(span))
        rungs_down = np.floor((top - 1 - np.log2(np.minimum(h, span))) / rung)
        return np.where(rungs_down < 1, np.inf, np.exp2(top - rung * rungs_down))

    def _level_sums(self, degree: int, cell_width: float) -> "_LevelSums":
        # The dictionary is replaced, never changed, as another thread may be reading it.
        key = degree, cell_width
        if (sums := self._kept.get(key)) is None:
            room = min(16, _POINTS_KEPT // len(self._x)) - 1
            self._kept = dict(list(self._kept.items())[-room:]) if room > 0 else {}
            self._matrix = self._matrix or _WaveletMatrix(self._ranks)
            sums = _LevelSums(self._matrix, self._x, degree, cell_width)
            self._kept = self._kept | {key: sums}
        return sums


class _WaveletMatrix:
    """From the top bit of the rank down, each level moves the points whose bit is 0 to the front."""

    def __init__(self, ranks: NDArray[np.int32]) -> None:
        self.bits = range((len(ranks) - 1).bit_length())[::-1]
        self.zeros_before = np.zeros((len(self.bits), len(ranks) + 1), dtype=np.int32)
        for zeros_before, bit in zip(self.zeros_before, self.bits, strict=True):
            checkpoint()
            zero = ranks & (1 << bit) == 0
            np.cumsum(zero, out=zeros_before[1:])
            ranks = ranks[_zeros_first(zero)]


@dataclass(frozen=True)
class _Runs:
    """Windows cut into runs, on each of which the weight is one polynomial in the stored coordinate."""

    cuts: Indices
    """[cut, window]"""
    coefficients: Floats
    """[power, run, window]"""
    left_out_rank: Indices | None
    left_out_weight: float
    total: Floats
    error: Floats
    """A bound on the error of any cumulative weight."""

    def __getitem__(self, which: Indices) -> Self:
        return replace(
            self,
            cuts=self.cuts[:, which],
            coefficients=self.coefficients[:, :, which],
            left_out_rank=None if self.left_out_rank is None else self.left_out_rank[which],
            total=self.total[which],
            error=self.error[which],
        )

    def clearly_between(self, before: Floats, share: float, after: Floats) -> Mask:
        target = share * self.total
        return (before + self.error < target) & (target < after - self.error)


class _LevelSums:
    """Running sums of u, u², … over the lower half of every level.

    u is x measured from the middle of its cell, within [−1, 1]. The powers are stored in fixed point, so
    the sums are exact and a difference of two owes nothing to the points outside the run.
    """

    def __init__(self, matrix: _WaveletMatrix, x: Floats, degree: int, cell_width: float) -> None:
        self._matrix = matrix
        self._bits = _fraction_bits(len(x))
        corners = x - np.mod(x, cell_width) if math.isfinite(cell_width) else np.zeros(len(x))
        self._cell_starts = np.concatenate([[0], np.flatnonzero(np.diff(corners)) + 1])
        sizes = np.diff(self._cell_starts, append=len(x))
        first, last = x[self._cell_starts], x[self._cell_starts + sizes - 1]
        self._middles = (first + last) / 2
        self._unit = float(np.maximum(last - self._middles, self._middles - first).max())

        u = (x - np.repeat(self._middles, sizes)) / (self._unit or 1.0)
        powers = np.empty((degree, len(x)), dtype=np.int64)
        term = np.full(len(x), 2.0**self._bits)
        for row in powers:
            term *= u
            row[:] = np.rint(term)
        self._whole = _running_sums(powers)
        self._lower_halves = []
        for zeros_before in matrix.zeros_before:
            checkpoint()
            powers = powers.take(_zeros_first(zeros_before[1:] > zeros_before[:-1]), axis=1)
            self._lower_halves.append(_running_sums(powers[:, : zeros_before[-1]]))

    def runs(self, windows: Windows, ranks: NDArray[np.int32]) -> _Runs:
        kernel = windows.kernel
        kernel_cuts = windows.cuts()
        cuts = np.array(kernel_cuts)
        if len(self._cell_starts) > 1:
            # A window is no wider than a cell, so it crosses one border at most.
            border = np.maximum(self._cell_starts[self._cell_of(windows.stop - 1)], windows.start)
            cuts = np.sort(np.vstack([cuts, border]), axis=0)
        middles = self._middles[self._cell_of(np.minimum(cuts[:-1], windows.stop - 1))]
        sign = np.where(cuts[:-1] < kernel_cuts[1], -1.0, 1.0)

        # Substitute |z| = sign·(middle + unit·u − at)/h into the kernel's polynomial, by Horner's scheme.
        offset = sign * (middles - windows.at) / windows.h
        slope = sign * self._unit / windows.h
        coefficients = np.multiply.outer(np.array(kernel.polynomial, dtype=np.float64), np.ones_like(offset))
        for done in range(kernel.degree):
            for power in range(kernel.degree - 1, done - 1, -1):
                coefficients[power] += offset * coefficients[power + 1]
        for power in range(1, kernel.degree + 1):
            coefficients[power:] *= slope

        error_per_point = np.abs(coefficients).sum(axis=0) * (2.0 ** -(self._bits + 1) + 2.0**-49)
        error = (error_per_point * np.diff(cuts, axis=0)).sum(axis=0)
        coefficients[1:] *= 2.0**-self._bits
        total = _weight(self._whole, cuts, coefficients)
        if windows.left_out is None:
            return _Runs(cuts, coefficients, None, 0.0, total, 1.5 * error)
        own = kernel.polynomial[0]
        return _Runs(
            cuts, coefficients, ranks[windows.left_out].astype(np.intp), own, total - own, 1.5 * error
        )

    def descend(self, runs: _Runs, target: Floats) -> tuple[Indices, Floats, Floats]:
        """The rank at which the cumulative weight reaches the target, and that weight before and after it."""
        cuts = runs.cuts
        rank = np.zeros(len(target), dtype=np.intp)
        before, after = np.zeros(len(target)), runs.total
        levels = zip(self._matrix.bits, self._matrix.zeros_before, self._lower_halves, strict=True)
        for bit, zeros_before, sums in levels:
            lower_cuts = zeros_before.take(cuts).astype(np.intp)
            weight = _weight(sums, lower_cuts, runs.coefficients)
            if runs.left_out_rank is not None:
                weight -= runs.left_out_weight * ((runs.left_out_rank ^ rank) < (1 << bit))
            reached = before + weight
            go_up = reached < target
            # Products with go_up, because np.where is several times slower on a random mask.
            before += weight * go_up
            after = reached + (after - reached) * go_up
            rank += go_up * (1 << bit)
            cuts = lower_cuts + (cuts - 2 * lower_cuts + zeros_before[-1]) * go_up
        return rank, before, after

    def _cell_of(self, points: Indices) -> Indices:
        return self._cell_starts.searchsorted(points, "right") - 1


def _fraction_bits(n: int) -> int:
    """As many as let a sum of n terms fit in 64 bits."""
    return min(52, 63 - n.bit_length())


def _zeros_first(zero: Mask) -> Indices:
    return np.concatenate([np.flatnonzero(zero), np.flatnonzero(~zero)])


def _running_sums(powers: Integers) -> Integers:
    sums = np.zeros((len(powers), powers.shape[1] + 1), dtype=np.int64)
    np.cumsum(powers, axis=1, out=sums[:, 1:])
    return sums


def _weight(sums: Integers, cuts: Indices, coefficients: Floats) -> Floats:
    at_cuts = sums.take(cuts, axis=1)
    moments = np.empty(coefficients.shape)
    moments[0] = cuts[1:] - cuts[:-1]
    moments[1:] = at_cuts[:, 1:] - at_cuts[:, :-1]
    weight: Floats = np.einsum("prw,prw->w", coefficients, moments)
    return weight
