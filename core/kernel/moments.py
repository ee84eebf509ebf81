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

import math

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.kernel.windows import batches

_MOST_BLOCKS = (1 << 15) - 1
"""A larger sample is tabulated in blocks of points, to bound the table's memory."""
_BLOCKS_AT_ONCE = 1024
_STRETCH = 16
_FROM_HERE = np.tri(_STRETCH)
_BEFORE = 1 - _FROM_HERE
"""A stretch of terms times these matrices gives, at each place, the sum from there on and the sum before it."""
_OTHERS = 1 - np.eye(_STRETCH)


class RunMoments:
    """Σ zᵖ for p up to `degree`, and Σ zᵖ·y as well if there is a y, where z = (x − at)/h."""

    def __init__(self, x: Floats, y: Floats | None, degree: int) -> None:
        self._x, self._y, self._degree = x, y, degree
        self._block = block = -(-len(x) // _MOST_BLOCKS)
        levels = (len(x) // block).bit_length()
        self._width = width = 1 << levels
        self._first_few = np.tri(block + 1, block, -1, dtype=bool)
        # Distances are kept below 1, so that their cubes cannot overflow. A power of two adds no rounding.
        self._unit = math.ldexp(1, max(math.frexp(x[-1] - x[0])[1], -1000))

        blocks = np.arange(width)
        ends = x.take((blocks + 1) * block - 1, mode="clip")
        self._shape = degree + 1, 1 if y is None else 2
        of_blocks = np.zeros((*self._shape, width))
        of_blocks[0, 0] = block
        for some in batches(width, _BLOCKS_AT_ONCE):
            starts = blocks[some] * block
            self._add_within_blocks(of_blocks[..., some], blocks[some], starts, starts + block, ends[some])

        # Row r serves the runs whose ends first differ in bit r − 1, and row 0 the empty ones. Σ1 needs no table.
        table = np.zeros((math.prod(self._shape) - 1, levels + 1, width))
        for row in range(1, levels + 1):
            half = 1 << (row - 1)
            pivots = ends[half - 1 :: 2 * half].repeat(2 * half)
            from_pivots = _shifted(of_blocks.copy(), (ends - pivots) / self._unit)
            terms = from_pivots.reshape(-1, width // (2 * half), 2, half)[1:]
            sums = table[:, row].reshape(terms.shape)
            sums[..., 0, :] = _running_sums(terms[..., 0, :], _FROM_HERE)
            sums[..., 1, :] = _running_sums(terms[..., 1, :], _BEFORE)
        self._table = table.reshape(len(table), (levels + 1) * width)

    @property
    def smallest_h(self) -> float:
        """Below it the cubes of distances underflow, or 1/h overflows."""
        return max(self._unit * 1e-90, 1e-300)

    def over(self, start: Indices, stop: Indices, at: Floats, h: Floats) -> Floats:
        """The sums over runs that lie within about h of `at`, indexed [power, plain or times y, run]."""
        block = self._block
        last = stop // block
        first = np.minimum(-(-start // block), last)
        row = np.frexp(first ^ last)[1].astype(np.intp)
        place = row * self._width
        tabulated = self._table.take(place + first, axis=1) + self._table.take(place + last, axis=1)
        moments = np.concatenate([[stop - start], tabulated]).reshape(*self._shape, len(start))
        # A run with no whole block in it is measured from its own first point.
        middles = last & -((1 << row) >> 1)
        pivots = self._x.take(np.maximum(middles * block - 1, start), mode="clip")
        if block > 1:  # The points before the first whole block, and those after the last.
            for blocks in (first - 1, last):
                self._add_within_blocks(moments, blocks, start, stop, pivots)
        scale = self._unit / h
        for power in range(1, self._degree + 1):
            moments[power:] *= scale
        return _shifted(moments, (pivots - at) / h)

    def _add_within_blocks(
        self, moments: Floats, blocks: Indices, start: Indices, stop: Indices, pivots: Floats
    ) -> None:
        """Add the powers of distances from a pivot, but not Σ1, for the part of each run in its one of `blocks`."""
        before = blocks * self._block
        earlier, reached = (self._first_few.take(end - before, axis=0, mode="clip") for end in (start, stop))
        term = (reached > earlier).astype(np.float64)
        distances = self._rows(self._x, blocks)
        distances -= pivots[:, None]
        distances *= 1 / self._unit
        y = None if self._y is None else self._rows(self._y, blocks)
        ones = np.ones(self._block)  # A product with them is the quickest way to add up short rows.
        for power in range(self._degree + 1):
            if power:
                term *= distances
                moments[power, 0] += term @ ones
            if y is not None:
                moments[power, 1] += (term * y) @ ones

    def _rows(self, values: Floats, blocks: Indices) -> Floats:
        """A row for each of these blocks. Places past the end hold other values of the sample."""
        whole, rest = divmod(len(values), self._block)
        rows = values[: len(values) - rest].reshape(whole, -1).take(blocks, axis=0, mode="clip")
        rows[blocks == whole, :rest] = values[len(values) - rest :]
        return rows


def _shifted(moments: Floats, offset: Floats) -> Floats:
    """Turn Σ zᵖ into Σ (z + offset)ᵖ in place, by Pascal's triangle."""
    for done in range(1, len(moments)):
        for power in range(len(moments) - 1, done - 1, -1):
            moments[power] += offset * moments[power - 1]
    return moments


def _running_sums(terms: Floats, triangle: Floats) -> Floats:
    """Along the last axis, a stretch at a time. That beats cumsum, and the errors of equal terms do not pile up."""
    length = terms.shape[-1]
    if length <= _STRETCH:
        return terms @ triangle[:length, :length]
    stretches = terms.reshape(*terms.shape[:-1], length // _STRETCH, _STRETCH)
    sums = stretches @ triangle
    sums += _running_sums(stretches @ np.ones(_STRETCH), triangle * _OTHERS)[..., None]
    return sums.reshape(terms.shape)
