"""The kernel regression and the conditional median of several inputs, with a product kernel."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import LARGEST, MOST_INPUTS, Floats, Indices, checked_observations, checked_rows
from practilab.core.base.text import InputError, _
from practilab.core.kernel.bandwidth import checked_widths, robust_spread
from practilab.core.kernel.criteria import examined_points, thinned
from practilab.core.kernel.kernels import EDGE, TRUNCATED, Kernel, kernel_named
from practilab.core.kernel.losses import Losses
from practilab.core.kernel.medians import HALF_TOLERANCE
from practilab.core.kernel.smoother import Smoother
from practilab.core.kernel.tuning import Tuning, first_lowest
from practilab.core.kernel.windows import batches

MOST_ROWS = 10_000
"""Every point is compared with every other, so the work grows as the square of the rows."""

_PAIRS_AT_ONCE = 1 << 15
_PAIRS_SCANNED = 2_000_000
"""Tuning examines as many points as give about this many pairs."""


@dataclass(frozen=True)
class _Weighted:
    """Several windows laid end to end, none empty: the y in each, rising, and their shares of its weight."""

    y: Floats
    shares: Floats
    starts: Indices


class ProductSmoother(Smoother):
    """An estimate of y with the weights Π K((xⱼ − xᵢⱼ)/(h·sⱼ)), so that h is measured in the spreads sⱼ.

    Nearness is the Euclidean distance, also in spreads. `predict` takes rows of inputs.
    """

    criteria = ("loo",)

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = checked_observations(x, y)
        n, inputs = x.shape
        if n > MOST_ROWS:
            raise InputError(
                _(
                    "With several inputs the number of rows is limited to {limit}, and here it is {n}.",
                    limit=MOST_ROWS,
                    n=n,
                )
            )
        if not 2 <= inputs <= MOST_INPUTS:
            raise InputError(_("The number of inputs must be from 2 to {limit}.", limit=MOST_INPUTS))
        self.spreads: Floats = np.array([robust_spread(column) for column in x.T])
        if not self.spreads.all():
            number = int(self.spreads.argmin()) + 1
            raise InputError(
                _("All values of input {number} are equal, so it has no spread. Leave it out.", number=number)
            )
        self._centre = np.median(x, axis=0)
        # With the sample in the order of y, every window comes out ready for a median.
        super().__init__(x, y, np.argsort(y, kind="stable"))
        self._in_spreads = self._scaled(self.x)

    @abstractmethod
    def _estimate(self, windows: _Weighted) -> Floats: ...

    def predict(self, at: ArrayLike, *, h: float, kernel: str = "parabolic", fill: bool = False) -> Floats:
        points = self._scaled(checked_rows(at, "at", len(self.spreads)))
        return self._estimates(points, checked_widths(h).reshape(1), kernel_named(kernel, TRUNCATED), fill=fill).ravel()

    def tune(self, *, kernel: str = "parabolic", criterion: str = "loo") -> Tuning:
        """Scan log h, then look closer around the best."""
        points = thinned(examined_points(self.n, criterion, self.criteria), _PAIRS_SCANNED // self.n)
        shape = kernel_named(kernel, TRUNCATED)
        # Well below the distance between neighbouring points, every h gives the nearest-point rule.
        smallest = self.n ** (-1 / len(self.spreads)) / 2
        hs = np.concatenate([[np.inf, 8], np.exp2(np.arange(2, np.log2(smallest), -2 / 3))])
        table = self._left_out(points, hs, shape)
        losses = Losses.judging(self.y[points], self.loss, table)
        scores = losses.of(table).mean(axis=1)
        for octaves in ([-4 / 9, -2 / 9, 2 / 9, 4 / 9], [-2 / 27, 2 / 27]):
            if np.isinf(best := hs[first_lowest(scores)]):
                break
            trials = best * np.exp2(octaves)
            more = losses.of(self._left_out(points, trials, shape)).mean(axis=1)
            hs, scores = np.append(hs, trials), np.append(scores, more)
            falling = np.argsort(-hs)
            hs, scores = hs[falling], scores[falling]
        h, score = (float(values[first_lowest(scores)]) for values in (hs, scores))
        exact = len(points) == self.n and not losses.wild.size
        return Tuning(h, score if exact else self.score(h=h, kernel=kernel))

    @np.errstate(over="ignore")
    def _scaled(self, x: Floats) -> Floats:
        """In spreads, indexed [input, row]. The limit keeps squared distances finite."""
        return np.ascontiguousarray(((x - self._centre) / self.spreads).T.clip(-LARGEST, LARGEST))

    def _residuals(self, points: Indices, hs: Floats, kernel: Kernel, criterion: str) -> Floats:
        return self.y[points] - self._left_out(points, hs, kernel)

    def _left_out(self, points: Indices, hs: Floats, kernel: Kernel) -> Floats:
        """Each of these points predicted from all the others, indexed [h, point]."""
        return self._estimates(self._in_spreads[:, points], hs, kernel, fill=True, left_out=points)

    def _estimates(
        self, at: Floats, hs: Floats, kernel: Kernel, *, fill: bool, left_out: Indices | None = None
    ) -> Floats:
        """Indexed [h, point]."""
        estimates = np.empty((len(hs), at.shape[1]))
        for batch, gaps in self._gaps(at, left_out):
            largest_gap = gaps.max(axis=0)
            for row, h in zip(estimates, hs, strict=True):
                row[batch] = self._in_windows(gaps, largest_gap, h, kernel)
            found = estimates[:, batch]
            if fill and (empty := np.isnan(found).any(axis=0)).any():
                nearest = self._nearest_mean(gaps[:, empty])
                found[:, empty] = np.where(np.isnan(found[:, empty]), nearest, found[:, empty])
        return estimates

    def _gaps(self, at: Floats, left_out: Indices | None) -> Iterator[tuple[slice, Floats]]:
        """|xⱼ − xᵢⱼ| for a few points at a time, indexed [input, point, sample point]; NaN if left out."""
        size = max(1, _PAIRS_AT_ONCE // self.n)
        room = np.empty((len(at), size, self.n))
        for batch in batches(at.shape[1], size):
            points = at[:, batch, None]
            gaps = np.subtract(points, self._in_spreads[:, None], out=room[:, : points.shape[1]])
            np.abs(gaps, out=gaps)
            if left_out is not None:
                gaps[0, np.arange(points.shape[1]), left_out[batch]] = np.nan
            yield batch, gaps

    def _in_windows(self, gaps: Floats, largest_gap: Floats, h: float, kernel: Kernel) -> Floats:
        """A window is a box. The kernel is worked out only for the pairs that fall inside it."""
        pairs = np.flatnonzero(largest_gap <= h * kernel.support)
        row_starts = np.arange(len(largest_gap) + 1) * self.n
        ends = pairs.searchsorted(row_starts)
        sizes = np.diff(ends)
        estimates = np.full(len(sizes), np.nan)
        if pairs.size:
            weights = kernel.formula(gaps[0].take(pairs) / h)
            for gap in gaps[1:]:
                weights *= kernel.formula(gap.take(pairs) / h)
            y = self.y.take(pairs - row_starts[:-1].repeat(sizes))
            occupied = sizes > 0
            starts = ends[:-1][occupied]
            weights /= np.add.reduceat(weights, starts).repeat(sizes[occupied])
            estimates[occupied] = self._estimate(_Weighted(y, weights, starts))
        return estimates

    def _nearest_mean(self, gaps: Floats) -> Floats:
        squares = np.einsum("jps,jps->ps", gaps, gaps)
        nearest = squares <= np.fmin.reduce(squares, axis=1, keepdims=True) * (1 + EDGE) ** 2
        rows, points = np.divmod(np.flatnonzero(nearest), self.n)
        return np.bincount(rows, self.y[points]) / np.bincount(rows)


class ProductRegression(ProductSmoother):
    """η(x), the weighted mean of the yᵢ, scored by the mean squared residual."""

    loss = np.square

    def _estimate(self, windows: _Weighted) -> Floats:
        # Sums of y − level keep their digits when y is far from zero.
        level = self.y[self.n // 2]
        means: Floats = level + np.add.reduceat(windows.shares * (windows.y - level), windows.starts)
        return means.clip(self.y[0], self.y[-1])


class ProductMedian(ProductSmoother):
    """μ(x), the weighted median of the yᵢ, scored by the mean absolute residual."""

    loss = np.absolute

    def _estimate(self, windows: _Weighted) -> Floats:
        # Each window's shares add up to 1, so in one running sum the k-th window's half is at k + ½.
        cumulative = windows.shares.cumsum()
        halves = np.arange(len(windows.starts)) + 0.5
        lower = cumulative.searchsorted(halves - HALF_TOLERANCE, "left")
        upper = cumulative.searchsorted(halves + HALF_TOLERANCE, "right")
        return np.asarray((windows.y[lower] + windows.y[upper]) / 2)
