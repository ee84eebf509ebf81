"""Where the cumulative kernel weight of a window, in the order of y, reaches a target.

That rank among all y is found bit by bit. Each level of a wavelet matrix splits the points by one
bit of their rank and keeps each part in the order of x. So the part of a window that is still in question
stays a run, and running sums of powers of x give the weight of its lower half.

For example, here are the ranks of eight y, in the order of x. Each row counts the zero bits before each place:

>>> WaveletMatrix(np.array([5, 0, 7, 2, 6, 1, 4, 3], dtype=np.int32)).zeros_before.tolist()
[[0, 0, 1, 1, 2, 2, 3, 3, 4], [0, 1, 1, 2, 2, 3, 3, 3, 4], [0, 1, 1, 1, 2, 3, 3, 3, 4]]

Let the window [1:6] give each of its five points the weight 1, so that the median is where the weight reaches 2.5.

    level's order       run     zeros in it   weight below + zeros   next bit   next run
    5 [0 7 2 6 1] 4 3   [1:6]   3 − 0 = 3     0 + 3 ≥ 2.5            0          [0:3]
    [0 2 1] 3 5 7 6 4   [0:3]   2 − 0 = 2     0 + 2 < 2.5            1          [4:5], as the ones follow 4 zeros
    0 1 5 4 [2] 3 7 6   [4:5]   3 − 2 = 1     2 + 1 ≥ 2.5            0

The median has the rank 010₂ = 2. That took two look-ups a level, as it would for a window of any size. With another
kernel the zeros are weighed instead of counted, by `LevelSums`.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.windows import Windows


class WaveletMatrix:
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
class Runs:
    """Windows cut into runs, on each of which the weight is one polynomial in the stored coordinate."""

    cuts: Indices
    """[cut, window]"""
    coefficients: Floats
    """[power, run, window]"""
    left_out_rank: Indices | None
    left_out_weight: float
    total: Floats
    error: Floats
    """A bound on the error of any cumulative weight less half of the total."""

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


class LevelSums:
    """Running sums of u, u², … over the lower half of every level.

    u is x measured from the middle of its cell, within [−1, 1]. The powers are stored in fixed point, so
    the sums are exact and a difference of two owes nothing to the points outside the run.
    """

    def __init__(self, matrix: WaveletMatrix, x: Floats, degree: int, cell_width: float) -> None:
        self._matrix = matrix
        self._bits = fraction_bits(len(x))
        corners = x - np.mod(x, cell_width) if math.isfinite(cell_width) else np.zeros(len(x))
        self._cell_starts = np.concatenate([[0], np.flatnonzero(np.diff(corners)) + 1])
        sizes = np.diff(self._cell_starts, append=len(x))
        first, last = x[self._cell_starts], x[self._cell_starts + sizes - 1]
        self._middles = (first + last) / 2
        self._unit = float(np.maximum(last - self._middles, self._middles - first).max())

        u = (x - np.repeat(self._middles, sizes)) / (self._unit or 1.0)
        # A point's powers lie side by side, so that one read from memory fetches them all.
        powers = np.empty((len(x), degree), dtype=np.int64)
        term = np.full(len(x), 2.0**self._bits)
        for row in powers.T:
            term *= u
            row[:] = np.rint(term)
        self._whole = np.zeros((len(x) + 1, degree), dtype=np.int64)
        np.cumsum(powers, axis=0, out=self._whole[1:])
        # One large array, because the system gets that back whole when it is dropped.
        zeros = matrix.zeros_before[:, -1]
        self._lower_halves = np.zeros((len(zeros), zeros.max() + 1, degree), dtype=np.int64)
        for zeros_before, count, sums in zip(matrix.zeros_before, zeros, self._lower_halves, strict=True):
            checkpoint()
            powers = powers.take(_zeros_first(zeros_before[1:] > zeros_before[:-1]), axis=0)
            np.cumsum(powers[:count], axis=0, out=sums[1 : count + 1])

    @np.errstate(over="ignore")
    def runs(self, windows: Windows, ranks: NDArray[np.int32]) -> Runs:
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

        # Half of each point's fixed-point error cancels against the total; the rest is floating-point error.
        error_per_point = np.abs(coefficients).sum(axis=0) * (2.0 ** -(self._bits + 2) + 2.0**-47)
        error = (error_per_point * np.diff(cuts, axis=0)).sum(axis=0)
        coefficients[1:] *= 2.0**-self._bits
        total = _weight(self._whole, cuts, coefficients)
        if windows.left_out is None:
            return Runs(cuts, coefficients, None, 0.0, total, error)
        own = kernel.polynomial[0]
        return Runs(cuts, coefficients, ranks[windows.left_out].astype(np.intp), own, total - own, error)

    def descend(self, runs: Runs, target: Floats) -> tuple[Indices, Floats, Floats]:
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
            # Products with 0 or 1, because np.where is several times slower on a random mask.
            go_up = (reached < target).astype(np.intp)
            share = go_up.astype(np.float64)
            before += weight * share
            after = reached + (after - reached) * share
            rank += go_up << bit
            cuts = lower_cuts + (cuts - 2 * lower_cuts + zeros_before[-1]) * go_up
        return rank, before, after

    def _cell_of(self, points: Indices) -> Indices:
        return self._cell_starts.searchsorted(points, "right") - 1


def fraction_bits(n: int) -> int:
    """As many as let a sum of n terms fit in 64 bits."""
    return min(52, 63 - n.bit_length())


def _zeros_first(zero: Mask) -> Indices:
    return np.concatenate([np.flatnonzero(zero), np.flatnonzero(~zero)])


def _weight(sums: NDArray[np.int64], cuts: Indices, coefficients: Floats) -> Floats:
    at_cuts = sums.take(cuts, axis=0)
    moments = np.empty(coefficients.shape)
    moments[0] = cuts[1:] - cuts[:-1]
    moments[1:] = (at_cuts[1:] - at_cuts[:-1]).transpose(2, 0, 1)
    weight: Floats = np.einsum("prw,prw->w", coefficients, moments)
    return weight
