"""The kernel regression and the conditional median of several inputs, with a product kernel."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import LARGEST, MOST_INPUTS, Floats, Indices, checked_observations, checked_rows
from practilab.core.base.text import InputError, _
from practilab.core.kernel.bandwidth import checked_widths, robust_spread
from practilab.core.kernel.kernels import EDGE, TRUNCATED, Kernel, kernel_named
from practilab.core.kernel.medians import HALF_TOLERANCE
from practilab.core.kernel.tuning import first_lowest
from practilab.core.kernel.windows import batches

MOST_ROWS = 10_000
"""Every point is compared with every other, so the work grows as the square of the rows."""

_PAIRS_AT_ONCE = 1 << 15
_PAIRS_SCANNED = 2_000_000
"""Tuning examines as many points as give about this many pairs."""


@dataclass(frozen=True)
class ProductTuning:
    h: float
    score: float


@dataclass(frozen=True)
class _Weighted:
    """Several windows laid end to end, none empty: the y in each, rising, and their shares of its weight."""

    y: Floats
    shares: Floats
    starts: Indices


class ProductSmoother(ABC):
    """An estimate of y with the weights Π K((xⱼ − xᵢⱼ)/(h·sⱼ)), so that h is measured in the spreads sⱼ.

    The criterion is the sliding exam. Nearness is the Euclidean distance, also in spreads.
    """

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = checked_observations(x, y)
        self.n, inputs = x.shape
        if self.n > MOST_ROWS:
            raise InputError(
                _(
                    "With several inputs the number of rows is limited to {limit}, and here it is {n}.",
                    limit=MOST_ROWS,
                    n=self.n,
                )
            )
        if not 2 <= inputs <= MOST_INPUTS:
            raise InputError(_("The number of inputs must be from 2 to {limit}.", limit=MOST_INPUTS))
        self.spreads: Floats = np.array([robust_spread(column) for column in x.T])
        if not self.spreads.all():
            number = int(self.spreads.argmin()) + 1
            text = _("All values of input {number} are equal, so it has no spread. Leave it out.", number=number)
            raise InputError(text)
        self._centre = np.median(x, axis=0)
        # With the sample in the order of y, every window comes out ready for a median.
        self._order = np.argsort(y, kind="stable")
        self._x, self._y = self._scaled(x[self._order]), y[self._order]

    @abstractmethod
    def _estimate(self, windows: _Weighted) -> Floats: ...

    @abstractmethod
    def _loss(self, residuals: Floats) -> Floats: ...

    def predict(self, at: ArrayLike, *, h: float, kernel: str = "parabolic", fill: bool = False) -> Floats:
        """One value a row. An empty window gives NaN, or with `fill` the mean of the nearest points."""
        points = self._scaled(checked_rows(at, "at", len(self.spreads)))
        return self._estimates(points, _checked_h(h), kernel, fill=fill).ravel()

    def examine(self, *, h: float, kernel: str = "parabolic") -> Floats:
        """Each point predicted from all the others, in the order in which they were given."""
        predictions = np.empty(self.n)
        predictions[self._order] = self._exam(np.arange(self.n), _checked_h(h), kernel).ravel()
        return predictions

    def score(self, *, h: float, kernel: str = "parabolic") -> float:
        """The mean loss of the sliding exam."""
        return float(self.scores(_checked_h(h), kernel=kernel)[0])

    def scores(self, hs: ArrayLike, *, kernel: str = "parabolic", most: int | None = None) -> Floats:
        """The score of each h. `most` limits the examined points to that many, evenly spread by y."""
        widths = checked_widths(hs, dimensions=1, infinite=True)
        if most is not None and (not isinstance(most, Integral) or most < 1):
            raise InputError(_("most must be a positive whole number."))
        count = min(most or self.n, self.n)
        points = ((np.arange(count) + 0.5) * (self.n / count)).astype(np.intp)
        return np.asarray(self._loss(self._y[points] - self._exam(points, widths, kernel)).mean(axis=1))

    def tune(self, *, kernel: str = "parabolic") -> ProductTuning:
        """Scan log h, then look closer around the best. Of two tied scores, the larger h wins."""
        most = _PAIRS_SCANNED // self.n
        # Well below the distance between neighbouring points, every h gives the nearest-point rule.
        smallest = self.n ** (-1 / len(self.spreads)) / 2
        hs = np.concatenate([[np.inf, 8], np.exp2(np.arange(2, np.log2(smallest), -2 / 3))])
        scores = self.scores(hs, kernel=kernel, most=most)
        for octaves in ([-4 / 9, -2 / 9, 2 / 9, 4 / 9], [-2 / 27, 2 / 27]):
            if np.isinf(best := hs[first_lowest(scores)]):
                break
            trials = best * np.exp2(octaves)
            hs, scores = (
                np.append(hs, trials),
                np.append(scores, self.scores(trials, kernel=kernel, most=most)),
            )
            falling = np.argsort(-hs)
            hs, scores = hs[falling], scores[falling]
        h, score = (float(values[first_lowest(scores)]) for values in (hs, scores))
        return ProductTuning(h, score if most >= self.n else self.score(h=h, kernel=kernel))

    @np.errstate(over="ignore")
    def _scaled(self, x: Floats) -> Floats:
        """In spreads, indexed [input, row]. The limit keeps squared distances finite."""
        return np.ascontiguousarray(((x - self._centre) / self.spreads).T.clip(-LARGEST, LARGEST))

    def _exam(self, points: Indices, hs: Floats, kernel: str) -> Floats:
        return self._estimates(self._x[:, points], hs, kernel, fill=True, left_out=points)

    def _estimates(self, at: Floats, hs: Floats, kernel: str, *, fill: bool, left_out: Indices | None = None) -> Floats:
        """Indexed [h, point]."""
        shape = kernel_named(kernel, TRUNCATED)
        estimates = np.empty((len(hs), at.shape[1]))
        for batch, gaps in self._gaps(at, left_out):
            largest_gap = gaps.max(axis=0)
            for row, h in zip(estimates, hs, strict=True):
                row[batch] = self._in_windows(gaps, largest_gap, h, shape)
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
            gaps = np.subtract(points, self._x[:, None], out=room[:, : points.shape[1]])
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
            y = self._y.take(pairs - row_starts[:-1].repeat(sizes))
            occupied = sizes > 0
            starts = ends[:-1][occupied]
            weights /= np.add.reduceat(weights, starts).repeat(sizes[occupied])
            estimates[occupied] = self._estimate(_Weighted(y, weights, starts))
        return estimates

    def _nearest_mean(self, gaps: Floats) -> Floats:
        squares = np.einsum("jps,jps->ps", gaps, gaps)
        nearest = squares <= np.fmin.reduce(squares, axis=1, keepdims=True) * (1 + EDGE) ** 2
        rows, points = np.divmod(np.flatnonzero(nearest), self.n)
        return np.bincount(rows, self._y[points]) / np.bincount(rows)


class ProductRegression(ProductSmoother):
    """η(x), the weighted mean of the yᵢ, scored by the mean squared residual."""

    def _estimate(self, windows: _Weighted) -> Floats:
        # Sums of y − level keep their digits when y is far from zero.
        level = self._y[self.n // 2]
        means: Floats = level + np.add.reduceat(windows.shares * (windows.y - level), windows.starts)
        return means.clip(self._y[0], self._y[-1])

    def _loss(self, residuals: Floats) -> Floats:
        return residuals**2


class ProductMedian(ProductSmoother):
    """μ(x), the weighted median of the yᵢ, scored by the mean absolute residual."""

    def _estimate(self, windows: _Weighted) -> Floats:
        # Each window's shares add up to 1, so in one running sum the k-th window's half is at k + ½.
        cumulative = windows.shares.cumsum()
        halves = np.arange(len(windows.starts)) + 0.5
        lower = cumulative.searchsorted(halves - HALF_TOLERANCE, "left")
        upper = cumulative.searchsorted(halves + HALF_TOLERANCE, "right")
        return np.asarray((windows.y[lower] + windows.y[upper]) / 2)

    def _loss(self, residuals: Floats) -> Floats:
        return np.abs(residuals)


def _checked_h(h: float) -> Floats:
    return checked_widths(h, dimensions=0, infinite=True).reshape(1)
