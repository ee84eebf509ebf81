"""The window around a point is a run of the sorted sample: two binary searches find it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.base.cancelling import checkpoint
from practilab.core.kernel.kernels import Kernel

BATCH = 8192
"""Windows handled at once: enough to hide Python's overhead, few enough to stay in the processor's cache."""
_WEIGHTS_AT_ONCE = 1 << 16


def batches(count: int, size: int = BATCH) -> Iterator[slice]:
    for first in range(0, count, size):
        checkpoint()
        yield slice(first, first + size)


@dataclass(frozen=True)
class Windows:
    """Window j has the centre at[j] and the half-width h[j], and gives weight to x[start[j]:stop[j]]."""

    x: Floats
    kernel: Kernel
    at: Floats
    h: Floats
    start: Indices
    stop: Indices
    left_out: Indices | None
    """For the sliding exam: the sample point at each centre, which gets no weight."""

    @classmethod
    @np.errstate(over="ignore")
    def around(cls, at: Floats, h: Floats | float, x: Floats, kernel: Kernel, left_out: Indices | None = None) -> Self:
        h = np.full(at.shape, h, dtype=np.float64)
        reach = h * kernel.support
        start = x.searchsorted(at - reach, "left")
        stop = x.searchsorted(at + reach, "right")
        # Far from zero, at ± reach may round outwards onto a point. Its distance is exact, so ask that.
        first, last = x.take(start, mode="clip"), x.take(stop - 1, mode="clip")
        if (outside := at - first > reach).any():
            start[outside] = x.searchsorted(first[outside], "right")
        if (outside := last - at > reach).any():
            stop[outside] = x.searchsorted(last[outside], "left")
        return cls(x, kernel, at, h, start, stop, left_out)

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, which: Indices | Mask | slice) -> Self:
        left_out = None if self.left_out is None else self.left_out[which]
        at, h, start, stop = self.at[which], self.h[which], self.start[which], self.stop[which]
        return type(self)(self.x, self.kernel, at, h, start, stop, left_out)

    @property
    def size(self) -> Indices:
        return self.stop - self.start

    @property
    def occupied(self) -> Mask:
        return self.size > (0 if self.left_out is None else 1)

    def cuts(self) -> list[Indices]:
        """The ends of the runs on each of which the kernel is a single polynomial in z."""
        if self.kernel.has_odd_powers:
            return [self.start, self.x.searchsorted(self.at), self.stop]
        return [self.start, self.stop]

    def rows(self) -> Iterator[tuple[Indices, Indices, Mask]]:
        """Spell out the occupied windows, those of like size together.

        Yields their numbers, a row of sample indices for each, and which of those count: short rows are
        padded by repeating their last point.
        """
        size = self.size
        waiting = np.flatnonzero(self.occupied)
        limit = 4
        while waiting.size:
            fits = size[waiting] <= limit
            group, waiting = waiting[fits], waiting[~fits]
            for batch in batches(len(group), max(1, _WEIGHTS_AT_ONCE // limit)):
                which = group[batch]
                points = self.start[which, None] + np.arange(size[which].max())
                last = self.stop[which, None] - 1
                counted = points <= last
                if self.left_out is not None:
                    counted &= points != self.left_out[which, None]
                yield which, np.minimum(points, last), counted
            limit *= 2 if limit >= 16 else 4

    @np.errstate(over="ignore")
    def weights(self, which: Indices, x: Floats) -> Floats:
        """K((at − x)/h), for a row of x in each of these windows."""
        return self.kernel((self.at[which, None] - x) / self.h[which, None])


def nearest_distance(at: Floats, x: Floats, left_out: Indices | None = None) -> Floats:
    """How far the nearest point of the sorted sample x is."""
    after = x.searchsorted(at) if left_out is None else left_out + 1
    before = after - (1 if left_out is None else 2)
    return np.minimum(
        np.where(before >= 0, at - x.take(before, mode="clip"), np.inf),
        np.where(after < len(x), x.take(after, mode="clip") - at, np.inf),
    )
