"""A sample as its distinct values with their weights, so that frequencies and repeats are one thing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Mask, checked_sample, median
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.kernel.bandwidth import ONE_STEP, TOO_CLOSE, rounding_step


@dataclass(frozen=True, eq=False)
class Groups:
    """Few enough points to stand for a sample of any size in sums over all pairs."""

    places: Floats
    weights: Floats
    own: Floats
    extents: Floats
    """The length of the axis that each stands for."""

    @property
    @memo
    def n(self) -> float:
        return float(self.weights.sum())

    @property
    @memo
    def deviation(self) -> float:
        offsets = self.places - self.weights @ self.places / self.n
        return float(np.sqrt(self.weights * offsets @ offsets / self.n))


@dataclass(frozen=True, eq=False)
class Tally:
    values: Floats
    """In rising order."""
    weights: Floats
    counts: Floats
    """The number of observations behind each value."""
    own: Floats
    """How much of a value's weight goes when one observation of it is left out."""
    step: float
    """What the values are rounded to, or 0 if none is repeated."""

    @classmethod
    def of(cls, x: ArrayLike, weights: ArrayLike | None = None) -> Self:
        sample = checked_sample(x, "x")
        if weights is None:
            values, repeats = np.unique(sample, return_counts=True)
            totals = counts = repeats.astype(np.float64)
        else:
            values, totals, counts = _weighted(sample, checked_sample(weights, "weights"))
        if len(values) < 2:
            problem = _("All values of the sample are equal. Choose the practicum's estimate, and set h by hand.")
            raise InputError(problem, "estimator")
        tally = cls._counted(values, totals, counts)
        if 0 < np.ptp(tally.quantile([0.25, 0.75])) < 1e-250 * max(np.ptp(values), 1):
            raise InputError(TOO_CLOSE)
        return tally

    def only(self, kept: Mask) -> Self:
        """The tally of some of the values, whose rounding and copies are judged without the others."""
        return self._counted(self.values[kept], self.weights[kept], self.counts[kept])

    @classmethod
    def _counted(cls, values: Floats, totals: Floats, counts: Floats) -> Self:
        step = rounding_step(values) if counts.max() > 1 else 0.0
        # Rounding explains a value's repeats only if the values one step away are about as common. Other repeats
        # are copies, which would vouch for their original and so must be left out with it.
        close = np.diff(values) < ONE_STEP * step
        beside = np.maximum(np.append(counts[1:] * close, 0), np.append(0, counts[:-1] * close))
        return cls(values, totals, counts, totals / counts * np.maximum(counts - 2 * beside, 1), step)

    @property
    @memo
    def n(self) -> float:
        return float(self.weights.sum())

    @property
    @memo
    def independent(self) -> float:
        """The number of observations, with copies counted once."""
        return self.n**2 / float(self.weights @ self.own)

    def quantile(self, shares: ArrayLike) -> Floats:
        """Interpolated, so that different shares give different values even if most of the sample is tied."""
        found: Floats = np.interp(np.asarray(shares, dtype=np.float64), self._ranks(), self.values)
        return found

    def grouped(self, places: Floats, steps: Floats, most: int) -> Groups:
        """About `most` groups of near neighbours, on an axis where the values have these places and rounding steps."""
        if len(places) <= most:
            return Groups(places, self.weights, self.own, steps)
        # Groups of equal Σ√(gap × weight) are narrow in the crowd, yet not too wide in a tail. One gap counts for
        # one group at most, or a far point would take them all.
        lengths = np.sqrt(np.diff(places) * (self.weights[1:] + self.weights[:-1]))
        size = float(median(lengths[lengths > 0])) * len(places) / most
        for _round in range(3):
            size = float(np.minimum(lengths, size).sum()) / most
        progress = np.minimum(lengths / size, 1).cumsum()
        firsts = np.union1d(0, 1 + progress.searchsorted(np.arange(1, np.nan_to_num(progress[-1]) // 1 + 1)))
        weights, moments, own = (np.add.reduceat(self.weights * each, firsts) for each in (1, places, self.own))
        extents = np.maximum.reduceat(places + steps, firsts) - places[firsts]
        return Groups(moments / weights, weights, own / weights, extents)

    @memo
    def _ranks(self) -> Floats:
        middles = self.weights.cumsum() - self.weights / 2
        ranks: Floats = (middles - middles[0]) / (middles[-1] - middles[0])
        return ranks


def _weighted(x: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The distinct values, the weight of each, and the number of observations behind it."""
    if len(weights) != len(x) or weights.min() < 0 or not weights.any():
        raise InputError(_("Give one weight for each value. None may be negative, and not all may be zero."))
    x, weights = x[weights > 0], weights[weights > 0]
    values, which, rows = np.unique(x, return_inverse=True, return_counts=True)
    totals = np.bincount(which, weights).astype(np.float64)
    if (weights == weights.round()).all():
        return values, totals, totals
    # Fractions say only how much each row matters. Kish's effective size says how much they are worth together.
    shares = weights / weights.sum()
    return values, totals / weights.sum() / (shares @ shares), rows.astype(np.float64)
