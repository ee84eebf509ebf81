"""Estimates of a regression, Nadaraya–Watson's and the recommended one: each as a lecture writes it, then made fast."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_pairs
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.kernels import CUBIC, EDGE, PARABOLIC, Kernel
from practilab.core.kernel.local.cells import Cells
from practilab.core.kernel.local.choice import choose
from practilab.core.kernel.local.curve import LocalCurve
from practilab.core.kernel.local.fit import Choice, Responses
from practilab.core.kernel.local.parts import fit_in_parts
from practilab.core.kernel.local.recommended import RecommendedCurve
from practilab.core.kernel.local.stages import StagedCurve, has_proportional_noise
from practilab.core.kernel.product_smoother import ProductRegression
from practilab.core.kernel.windows import Windows


def nadaraya_watson(x: Floats, y: Floats, at: float, h: float, kernel: Kernel = PARABOLIC) -> float:
    """η(x) = Σ K((x − xᵢ)/h)·yᵢ / Σ K((x − xᵢ)/h) at one point, or NaN if its window is empty.

    >>> nadaraya_watson(np.array([0, 1, 2]), np.array([0, 10, 40]), at=1, h=2)  # The weights are as 3 : 4 : 3.
    16.0
    """
    weights = kernel((at - x) / h)
    return float((weights * y).sum() / weights.sum()) if weights.any() else math.nan


def sliding_exam(x: Floats, y: Floats, h: float, kernel: Kernel = PARABOLIC) -> float:
    """I₁, the mean squared residual when each point is predicted from all the others.

    >>> sliding_exam(np.array([0, 1, 2]), np.array([0, 6, 18]), h=2)  # The predictions are 6, 9 and 6.
    63.0
    """
    residuals = np.empty(len(x))
    for i in range(len(x)):
        other_x, other_y = np.delete(x, i), np.delete(y, i)
        prediction = nadaraya_watson(other_x, other_y, x[i], h, kernel)
        if math.isnan(prediction):  # To drop the point would reward a tiny h, so its nearest neighbours stand in.
            distances = np.abs(x[i] - other_x)
            prediction = other_y[distances <= distances.min() * (1 + EDGE)].mean()
        residuals[i] = y[i] - prediction
    return float(np.mean(residuals**2))


class KernelRegression(CurveSmoother):
    """The same, fast: `predict` is `nadaraya_watson` at many points, and `score` is `sliding_exam`.

    >>> KernelRegression([0, 1, 2], [0, 10, 40]).predict([0.5, 9], h=1).tolist()
    [5.0, nan]
    """

    loss = np.square
    of_several_inputs = ProductRegression

    def _estimate(self, windows: Windows) -> Floats:
        return self._weighted_mean(windows)


def local_polynomial(x: Floats, y: Floats, at: float, h: float, degree: int = 1, kernel: Kernel = CUBIC) -> float:
    """The height at one point of the polynomial that minimises Σ K((x − xᵢ)/h)·(yᵢ − polynomial(xᵢ))².

    Degree 0 is `nadaraya_watson`, which flattens a slope at the end of the range. A line does not:

    >>> x, y = np.array([0, 1, 2]), np.array([10, 20, 30])
    >>> [round(local_polynomial(x, y, at=0, h=2, degree=degree), 1) for degree in (0, 1)]
    [13.3, 10.0]
    """
    weights = kernel((at - x) / h)
    return float(np.polyfit(x - at, y, degree, w=np.sqrt(weights))[-1])


class LocalRegression(LocalCurve):
    """`local_polynomial` at every x, with the degree and the width of each window chosen from the sample."""

    def _choose(self, candidates: list[Cells], y: Floats) -> Choice:
        return choose(candidates, y)

    def _responses(self, cells: Cells, y: Floats, choice: Choice) -> Responses:
        return Responses(y)


def fit_regression(x: ArrayLike, y: ArrayLike) -> RecommendedCurve:
    """The recommended estimate of the regression of y on x. Print it to see what it chose.

    >>> fit_regression([0, 1, 2, 3, 4], [1, 3, 5, 7, 9]).predict([0.5, 4]).round(6).tolist()
    [2.0, 9.0]
    """
    x, y = checked_pairs(x, y)
    fit = partial(fit_in_parts, LocalRegression)
    if has_proportional_noise(x, y):
        return StagedCurve(x, y, fit, LocalRegression, in_logarithms=True)
    return fit(x, y)
