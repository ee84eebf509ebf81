"""Scores for comparing values of h, which one wild y cannot swamp.

A y of 10³⁷ adds the same 10³⁷/n to every score of the median, and rounding then wipes out their differences.
So such a point counts only by how much its loss exceeds that of a reference prediction. All the scores drop by
one constant, and the best h stays the best.

>>> y, predictions = np.array([1, 2, 3, 1e37]), np.array([[2, 2, 2, 2], [1, 2, 3, 2.5]])
>>> losses = Losses.judging(y, np.absolute, predictions)
>>> losses.of(predictions).round(9).tolist()
[[1.0, 0.0, 1.0, 0.5], [0.0, 0.0, 0.0, 0.0]]
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats, Indices

_WILD = 100
"""A residual is wild if it is this many times the typical residual of the widest window."""
_ROUNDING = 1e-12
"""Charged on each change of a wild loss, so that huge gains and losses which cancel cannot win by rounding."""


@dataclass(frozen=True)
class Losses:
    y: Floats
    loss: np.ufunc
    reference: Floats
    """A prediction of each y."""
    limit: float
    """A y farther than this from its reference is wild."""

    @classmethod
    def against_widest(cls, y: Floats, loss: np.ufunc, widest: Floats) -> Self:
        """With the predictions at h = ∞ for the reference."""
        # A wild y drags a mean along with it, so its squared loss is no constant, and must count in full.
        if loss is not np.absolute or np.array_equal(y, widest):
            return cls(y, loss, widest, np.inf)
        misses = np.sort(np.abs(y - widest)[y != widest])
        return cls(y, loss, widest, _WILD * float(misses[(misses.size - 1) // 2]))

    @classmethod
    def judging(cls, y: Floats, loss: np.ufunc, predictions: Floats, shares: Floats | float = 1) -> Self:
        """With the best row of predictions for the reference, since a narrow peak is wild only to a wide window.

        The first row is that of h = ∞.
        """
        first = cls.against_widest(y, loss, predictions[0])
        if not first.wild.size:
            return first
        return replace(first, reference=predictions[(first.of(predictions) * shares).sum(axis=1).argmin()])

    @cached_property
    def wild(self) -> Indices:
        return np.flatnonzero(np.abs(self.y - self.reference) > self.limit)

    def of(self, predictions: Floats) -> Floats:
        """What each point adds to the score. The last axis runs over the points."""
        losses: Floats = self.loss(self.y - predictions)
        if (wild := self.wild).size:
            # |y − prediction| − |y − reference|, without subtracting one huge number from another.
            misses = self.y[wild] - self.reference[wild]
            towards = (predictions[..., wild] - self.reference[wild]) * np.sign(misses)
            excess = np.maximum(-towards, towards - 2 * np.abs(misses))
            losses[..., wild] = excess + _ROUNDING * np.abs(excess)
        return losses

    def signed(self, predictions: Floats) -> Floats:
        """The losses with the signs of the residuals, up to a constant for each point: what moves as h changes."""
        if self.loss is np.absolute:
            return self.reference - predictions
        residuals = self.y - predictions
        return np.asarray(np.copysign(self.loss(residuals), residuals))
