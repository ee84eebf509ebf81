"""The kernel estimate of a median and the recommended one of any quantile: each as a lecture defines it, then fast."""

import math
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_pairs
from practilab.core.fitting.lad import fit_lad
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.kernels import CUBIC, PARABOLIC, Kernel
from practilab.core.kernel.local.cells import Cells
from practilab.core.kernel.local.curve import LocalCurve
from practilab.core.kernel.local.fit import Choice, Responses
from practilab.core.kernel.local.parts import fit_in_parts
from practilab.core.kernel.local.quantile import QuantileSearch
from practilab.core.kernel.local.recommended import RecommendedCurve, checked_share, quantile_loss
from practilab.core.kernel.local.stages import StagedCurve, has_proportional_noise
from practilab.core.kernel.medians import HALF_TOLERANCE, KernelMedians
from practilab.core.kernel.product_smoother import ProductMedian
from practilab.core.kernel.windows import Windows

__all__ = [
    "LocalQuantile",
    "MedianRegression",
    "conditional_median",
    "fit_lad",
    "fit_quantile",
    "local_quantile",
    "quantile_loss",
    "weighted_median",
]


def weighted_median(y: Floats, weights: Floats) -> float:
    """The y at which the cumulative weight passes half. If it stops at exactly half, the midpoint of two.

    >>> y = np.array([10, 20, 90])
    >>> weighted_median(y, np.array([1, 1, 1])), weighted_median(y, np.array([2, 1, 1]))
    (20.0, 15.0)
    """
    order = np.argsort(y)
    share = weights[order].cumsum() / weights.sum()
    lower = y[order][share >= 0.5 - HALF_TOLERANCE][0]
    upper = y[order][share > 0.5 + HALF_TOLERANCE][0]
    return float((lower + upper) / 2)


def conditional_median(x: Floats, y: Floats, at: float, h: float, kernel: Kernel = PARABOLIC) -> float:
    """μ(x), the median of the yᵢ weighted by K((x − xᵢ)/h), at one point, or NaN if its window is empty.

    >>> conditional_median(np.array([0, 1, 2]), np.array([1, 1000, 3]), at=1, h=2)  # The weights are as 3 : 4 : 3.
    3.0
    """
    weights = kernel((at - x) / h)
    return weighted_median(y, weights) if weights.any() else math.nan


class MedianRegression(CurveSmoother):
    """The same, fast: `predict` is `conditional_median` at many points. `score` is the mean absolute residual.

    >>> MedianRegression([0, 1, 2], [1, 1000, 3]).predict([1], h=5).tolist()
    [3.0]
    """

    loss = np.absolute
    of_several_inputs = ProductMedian

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        super().__init__(x, y)
        self._medians = KernelMedians(self.x, self.y)

    def _estimate(self, windows: Windows) -> Floats:
        return self._medians.over(windows)


def local_quantile(x: Floats, y: Floats, at: float, h: float, q: float = 0.5, kernel: Kernel = CUBIC) -> float:
    """The height at one point of the line that minimises Σ K((x − xᵢ)/h)·loss(yᵢ − line(xᵢ)).

    The best line passes through two of the points, so it is enough to try every pair.

    >>> local_quantile(np.array([0, 1, 2, 3, 4]), np.array([10, 20, 1000, 40, 50]), at=2, h=5)
    30.0
    """
    weights = kernel((at - x) / h)
    pairs = [(i, j) for i, j in combinations(np.flatnonzero(weights), 2) if x[i] != x[j]]
    lines = [(x[i], y[i], (y[j] - y[i]) / (x[j] - x[i])) for i, j in pairs]
    x1, y1, slope = min(lines, key=lambda line: weights @ quantile_loss(y - line[1] - line[2] * (x - line[0]), q))
    return float(y1 + slope * (at - x1))


class LocalQuantile(LocalCurve):
    """A smooth form of `local_quantile` at every x, with the degree and windows chosen as for the regression."""

    q: float

    def __init__(self, x: ArrayLike, y: ArrayLike, q: float = 0.5) -> None:
        self.q = checked_share(q, "q")
        super().__init__(x, y)

    def _choose(self, candidates: list[Cells], y: Floats) -> Choice:
        return QuantileSearch(candidates[-1], y, self.q).choice(candidates)

    def _responses(self, cells: Cells, y: Floats, choice: Choice) -> Responses:
        return QuantileSearch(cells, y, self.q).settled(choice)


def fit_quantile(x: ArrayLike, y: ArrayLike, q: float = 0.5) -> RecommendedCurve:
    """The recommended estimate of the quantile q of y given x: by default, the median. Print it to see what it chose.

    If y is rounded, the quantile is interpolated within the step, as a grouped median is.

    >>> fit_quantile(range(9), [0, 1, 2, 3, 1000, 5, 6, 7, 8]).predict([4]).round(6).tolist()
    [4.0]
    """
    x, y = checked_pairs(x, y)
    median, in_logarithms = partial(fit_in_parts, LocalQuantile), has_proportional_noise(x, y)
    second = None if checked_share(q, "q") == 0.5 else partial(fit_in_parts, partial(LocalQuantile, q=q))
    return StagedCurve(x, y, median, second, in_logarithms=in_logarithms) if second or in_logarithms else median(x, y)
