"""The Nadaraya–Watson estimate of a regression."""

from practilab.core.base.arrays import Floats
from practilab.core.kernel.smoother import Smoother
from practilab.core.kernel.windows import Windows


class KernelRegression(Smoother):
    """η(x) = Σ K((x − xᵢ)/h)·yᵢ / Σ K((x − xᵢ)/h), scored by the mean squared residual.

    >>> KernelRegression([0, 1, 2], [0, 10, 40]).predict([0.5, 9], h=1).tolist()
    [5.0, nan]
    """

    def _estimate(self, windows: Windows) -> Floats:
        return self._weighted_mean(windows)

    def _loss(self, residuals: Floats) -> Floats:
        return residuals**2
