"""The Nadaraya–Watson estimate of a regression."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.product_smoother import ProductRegression
from practilab.core.kernel.windows import Windows


class KernelRegression(CurveSmoother):
    """η(x) = Σ K((x − xᵢ)/h)·yᵢ / Σ K((x − xᵢ)/h), scored by the mean squared residual.

    >>> KernelRegression([0, 1, 2], [0, 10, 40]).predict([0.5, 9], h=1).tolist()
    [5.0, nan]
    """

    loss = np.square
    of_several_inputs = ProductRegression

    def _estimate(self, windows: Windows) -> Floats:
        return self._weighted_mean(windows)
