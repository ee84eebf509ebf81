"""A curve with detail too fine for one set of cells, such as a line in a spectrum, fitted in overlapping parts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, finite_array
from practilab.core.base.memo import memo
from practilab.core.base.text import Text, _, join
from practilab.core.kernel.local.curve import LocalCurve
from practilab.core.kernel.local.recommended import LocalWindow, RecommendedCurve

Fit = Callable[[ArrayLike, ArrayLike], LocalCurve]
PATTERN = 2.5
"""Residuals show a pattern when neighbours are correlated by this many standard errors."""
PARTS_AT_ONCE = 4
MOST_PARTS = 40
OVERLAP = 0.15
"""A part borrows this share of its length from each neighbour, so that it has no bias of an end where they meet."""


@dataclass(frozen=True, eq=False)
class Part:
    start: float
    stop: float
    """What it answers for, as shares of the sample's distinct inputs."""
    knots: Floats
    """Its first input, the ends of what it answers for, and its last input."""
    curve: LocalCurve

    def weight(self, at: Floats) -> Floats:
        """It fades out over each overlap."""
        return np.interp(at, self.knots, [self.start == 0, 1, 1, self.stop == 1])


@memo
def pattern(curve: LocalCurve) -> float:
    """How clearly neighbouring residuals go together, in standard errors. It is 0 if finer cells cannot be had."""
    starts = np.flatnonzero(np.diff(curve.x, prepend=-np.inf))
    if len(starts) <= curve.resolution:
        return 0.0
    residuals = np.add.reduceat(curve.y - curve.heights, starts) / np.diff(starts, append=curve.n)
    size = np.abs(residuals).max()
    if size <= 1e-9 * np.abs(curve.y - curve.y[0]).max():
        return 0.0
    # The sizes show a tall narrow feature, and the signs a broad one among outliers. Where many y are equal, as
    # zeros often are, the signs only tell on which side of them the curve happens to pass.
    has_ties = np.unique(curve.y, return_counts=True)[1].max() > curve.n / 20
    return max(_fine_correlation(residuals / size), 0 if has_ties else _fine_correlation(np.sign(residuals)))


def _fine_correlation(values: Floats) -> float:
    """A slow drift does not count: skewed noise that changes along x leaves one round the best of curves."""
    blocks = np.array_split(values, min(len(values) // 40 + 1, 30))
    fine = np.concatenate([block - block.mean() for block in blocks])
    products = fine[1:] * fine[:-1]
    return float(products.sum() / (np.linalg.norm(products) or 1))


class CurveInParts(RecommendedCurve):
    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        self._take(x, y)
        self._inputs = np.unique(self.x)
        self.parts: list[Part] = []

    def finished(self) -> Self:
        self.q, self.degree = self._narrowest.q, self._narrowest.degree
        return self

    def part(self, start: float, stop: float, fit: Fit) -> Part:
        overlap = OVERLAP * (stop - start)
        shares = np.clip([start - overlap, start, stop, stop + overlap], 0, 1)
        knots = self._inputs[np.round(shares * (len(self._inputs) - 1)).astype(int)]
        inside = slice(self.x.searchsorted(knots[0]), self.x.searchsorted(knots[-1], "right"))
        return Part(start, stop, knots, fit(self.x[inside], self.y[inside]))

    def refitted(self, x: ArrayLike, y: ArrayLike, **aim: float) -> "CurveInParts":
        other = CurveInParts(x, y)
        other.parts = [other.part(each.start, each.stop, partial(each.curve.refitted, **aim)) for each in self.parts]
        return other.finished()

    def predict(self, at: ArrayLike) -> Floats:
        return self._blend(at, lambda curve, x: (curve.predict(x),), 1)[0]

    def band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        low, high = self._blend(at, lambda curve, x: curve.band(x, level), 2)
        return low, high

    def exam(self) -> Floats:
        predictions = np.empty(self.n)
        for part in self.parts:
            places = self.x.searchsorted(part.knots[0]) + np.arange(part.curve.n)
            own = (part.knots[1] <= part.curve.x) & (part.curve.x <= part.knots[2])
            predictions[places[own]] = part.curve._as_given(part.curve.exam())[own]
        return predictions

    def local(self, x0: float) -> LocalWindow:
        at = finite_array(x0, "x0", dimensions=(0,))
        return max(self.parts, key=lambda part: float(part.weight(at))).curve.local(x0)

    @property
    def _narrowest(self) -> LocalCurve:
        return min(self.parts, key=lambda part: (part.stop - part.start, part.curve.h)).curve

    @property
    def description(self) -> Text:
        ending = _("That is the narrowest of {count} overlapping parts, which keep fine detail.", count=len(self.parts))
        return join(self._narrowest.description, ending, separator=" ")

    def _blend(
        self, at: ArrayLike, values: Callable[[LocalCurve, Floats], tuple[Floats, ...]], count: int
    ) -> list[Floats]:
        """The weighted mean over the parts of each of so many values."""
        points = finite_array(at, "at")
        x = points.ravel()
        total, weights = np.zeros((count, len(x))), np.zeros(len(x))
        for part in self.parts:
            first, last = part.knots[0] if part.start else -np.inf, part.knots[-1] if part.stop < 1 else np.inf
            if (near := np.flatnonzero((first <= x) & (x <= last))).size:
                weight = part.weight(x[near])
                total[:, near] += weight * np.array(values(part.curve, x[near]))
                weights[near] += weight
        return [row.reshape(points.shape) for row in total / weights]


def fit_in_parts(fit: Fit, x: ArrayLike, y: ArrayLike) -> RecommendedCurve:
    """One fit, if it leaves no pattern in its residuals. Otherwise the part with the clearest pattern is cut up."""
    whole = fit(x, y)
    if pattern(whole) <= PATTERN:
        return whole
    found = CurveInParts(x, y)
    found.parts = [found.part(0, 1, lambda _x, _y: whole)]
    while len(found.parts) < MOST_PARTS:
        worst = max(found.parts, key=lambda part: pattern(part.curve))
        if pattern(worst.curve) <= PATTERN:
            break
        found.parts.remove(worst)
        cuts = np.linspace(worst.start, worst.stop, PARTS_AT_ONCE + 1).tolist()
        found.parts += [found.part(start, stop, fit) for start, stop in pairwise(cuts)]
    return found.finished()
