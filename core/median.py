"""The kernel estimate of a conditional median."""

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats
from practilab.core.fitting.lad import fit_lad
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.medians import KernelMedians
from practilab.core.kernel.product_smoother import ProductMedian
from practilab.core.kernel.windows import Windows

__all__ = ["MedianRegression", "fit_lad"]


class MedianRegression(CurveSmoother):
    """μ(x), the median of the yᵢ weighted by K((x − xᵢ)/h), scored by the mean absolute residual.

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
