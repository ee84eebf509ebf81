"""The kernel estimate of a conditional median: first as the lecture defines it, then made fast."""

import math

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats
from practilab.core.fitting.lad import fit_lad
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.kernels import PARABOLIC, Kernel
from practilab.core.kernel.medians import HALF_TOLERANCE, KernelMedians
from practilab.core.kernel.product_smoother import ProductMedian
from practilab.core.kernel.windows import Windows

__all__ = ["MedianRegression", "conditional_median", "fit_lad", "weighted_median"]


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
