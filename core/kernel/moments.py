"""Sums of powers of z over any run of a sorted sample, in constant time and without losing digits.

A difference of two running sums would lose them, since it carries the rounding errors of points far outside
the run. So the sums here run outwards from pivots: from the middle of the sample, from the middles of its
halves, and so on (a disjoint sparse table). Any run is the two sums that meet at the topmost pivot in it,
with distances measured from that pivot, and no point outside the run takes part.

For example, take the run x[2:6] = 1, 2, 3, 4. Running sums lose its Σx² = 30 to the far point:

>>> x = np.array([-1e9, 0, 1, 2, 3, 4, 5])
>>> running = np.append(0, (x**2).cumsum())
>>> float(running[6] - running[2])
0.0

Its ends, 2 = 010₂ and 6 = 110₂, first differ in the top bit, so its two parts meet at 100₂ = 4, and the pivot is the
point just before that, x[3] = 2. The table holds Σ1, Σd and Σd² of the distances d from it: (2, −1, 1) for the points
1 and 2, and (2, 3, 5) for 3 and 4, together (4, 2, 6). A window with the centre 2¼ and h = 2 has z = (d − ¼)/2, so
Σz = (2 − 4·¼)/2 = 0.5 and Σz² = (6 − 2·¼·2 + 4·¼²)/4 = 1.3125. Its parabolic weights add up to ¾·(4 − 1.3125).

>>> moments = RunMoments(x, None, degree=2).over(np.array([2]), np.array([6]), at=np.array([2.25]), h=np.array([2]))
>>> moments.ravel().round(9).tolist()
[4.0, 0.5, 1.3125]
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from practilab.core.base.arrays import Floats, Indices

_MOST_BLOCKS = (1 << 15) - 1
"""A larger sample is tabulated in blocks of points, to bound the table's memory."""
_STRETCH = 128


class RunMoments:
    """Σ zᵖ for p up to `degree`, and Σ zᵖ·y as well if there is a y, where z = (x − at)/h."""

    def __init__(self, x: Floats, y: Floats | None, degree: int) -> None:
        self._degree = degree
        self._unit = float(x[-1] - x[0]) or 1.0
        self._block = block = -(-len(x) // _MOST_BLOCKS)
        self._first_few = np.tri(block + 1, block, -1)
        self._x_from = sliding_window_view(np.concatenate([x, np.full(block, x[-1])]), block)
        self._y_from = None if y is None else sliding_window_view(np.concatenate([y, np.zeros(block)]), block)

        blocks = len(x) // block
        levels = blocks.bit_length()
        self._width = 1 << levels
        firsts = np.minimum(np.arange(self._width), blocks) * block
        origins = self._x_from[firsts, 0]
        of_blocks = self._point_by_point(
            firsts, np.where(firsts < blocks * block, block, 0), origins, np.full(self._width, self._unit)
        )

        # Row r serves the runs whose ends first differ in bit r − 1. Row 0 serves the empty ones.
        half = (1 << np.arange(levels + 1)[:, None]) >> 1
        middles = np.arange(self._width) & -half | half
        pivots = x.take(middles * block - 1, mode="clip")
        table = np.zeros((*of_blocks.shape[:2], levels + 1, self._width))
        for row in range(1, levels + 1):
            moved = _shifted(of_blocks.copy(), (origins - pivots[row]) / self._unit)
            terms = moved.reshape(*moved.shape[:2], -1, 2, 1 << (row - 1))
            sums = table[:, :, row].reshape(terms.shape)
            sums[..., 0, ::-1] = _running_sums(terms[..., 0, ::-1])
            sums[..., 1, 1:] = _running_sums(terms[..., 1, :])[..., :-1]
        self._pivots = pivots.ravel()
        self._table = table.reshape(*table.shape[:2], -1)

    @property
    def smallest_h(self) -> float:
        """Below it the cubes of distances underflow, or 1/h overflows."""
        return max(self._unit * 1e-90, 1e-300)

    def over(self, start: Indices, stop: Indices, at: Floats, h: Floats) -> Floats:
        """The sums over runs that lie within about h of `at`, indexed [power, plain or times y, run]."""
        if self._block == 1:
            return self._tabulated(start, stop, at, h)
        first = -(-start // self._block)
        last = stop // self._block
        head_stop = np.minimum(first * self._block, stop)
        tail_start = np.maximum(last * self._block, head_stop)
        return (
            self._point_by_point(start, head_stop - start, at, h)
            + self._tabulated(np.minimum(first, last), last, at, h)
            + self._point_by_point(tail_start, stop - tail_start, at, h)
        )

    def _tabulated(self, first: Indices, last: Indices, at: Floats, h: Floats) -> Floats:
        row = np.frexp(first ^ last)[1] * self._width
        left = row + first
        moments: Floats = self._table.take(left, axis=2)
        moments += self._table.take(row + last, axis=2)
        scale = self._unit / h
        for power in range(1, self._degree + 1):
            moments[power:] *= scale
        return _shifted(moments, (self._pivots[left] - at) / h)

    def _point_by_point(self, start: Indices, size: Indices, at: Floats, h: Floats) -> Floats:
        """The same sums, for runs no longer than a block."""
        term = self._first_few.take(size, axis=0)
        z = self._x_from[start]
        z -= at[:, None]
        z *= term
        z *= 1 / h[:, None]
        moments = np.empty((self._degree + 1, 1 if self._y_from is None else 2, len(start)))
        y = None if self._y_from is None else self._y_from[start]
        for power in range(self._degree + 1):
            if power:
                term *= z
            moments[power, 0] = np.einsum("ij->i", term) if power else size
            if y is not None:
                moments[power, 1] = np.einsum("ij,ij->i", term, y)
        return moments


def _shifted(moments: Floats, offset: Floats) -> Floats:
    """Turn Σ zᵖ into Σ (z + offset)ᵖ in place, by Pascal's triangle."""
    for done in range(1, len(moments)):
        for power in range(len(moments) - 1, done - 1, -1):
            moments[power] += offset * moments[power - 1]
    return moments


def _running_sums(terms: Floats) -> Floats:
    """Along the last axis. Two stages keep the rounding errors of many equal terms from piling up."""
    if terms.shape[-1] <= _STRETCH:
        return terms.cumsum(axis=-1)
    sums = terms.reshape(*terms.shape[:-1], -1, _STRETCH).cumsum(axis=-1)
    sums[..., 1:, :] += sums[..., :-1, -1:].cumsum(axis=-2)
    return sums.reshape(terms.shape)
