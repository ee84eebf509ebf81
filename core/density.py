"""Estimates of a density: the practicum's two, as the lecture writes them and then fast, and the recommended one."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_sample, finite_array
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.kernel.adaptive.fit import DensityFit
from practilab.core.kernel.adaptive.tally import Tally
from practilab.core.kernel.bandwidth import TOO_CLOSE, checked_widths, h_from_c, robust_spread
from practilab.core.kernel.density_cv import CrossValidation
from practilab.core.kernel.kernels import PARABOLIC, Kernel, kernel_named
from practilab.core.kernel.sums import KernelSums
from practilab.core.kernel.windows import Windows


def rosenblatt_parzen(x: Floats, at: float, h: float, kernel: Kernel = PARABOLIC) -> float:
    """f(x) = Σ K((x − xᵢ)/h) / (nh) at one point.

    >>> rosenblatt_parzen(np.array([0, 1, 2, 3]), at=0.5, h=1)  # Two points are in the window, each with K = 9/16.
    0.28125
    """
    return float(kernel((at - x) / h).sum() / (len(x) * h))


def nearest_neighbours(x: Floats, at: float, k: int) -> float:
    """f(x) = (k − 1)/(2nρ) at one point, where ρ is the distance to the k-th nearest sample point.

    >>> nearest_neighbours(np.array([0, 1, 2, 3]), at=0, k=3)  # ρ = 2
    0.125
    """
    rho = np.sort(np.abs(at - x))[k - 1]
    return float((k - 1) / (2 * len(x) * rho)) if rho else math.inf


def fit_density(x: ArrayLike, weights: ArrayLike | None = None) -> DensityFit:
    """The recommended estimate. Printed, it says what it chose.

    It tries Gaussian kernels of many widths, with the usual refinements for peaks, skew, tails and bounds, and
    averages those that best predict each point from the others. A value that is much repeated among continuous data
    is set aside in `atoms`, and the density's area is the share of the rest.

    Whole weights are frequencies: the same as repeating the values. If any is fractional, only their ratios count,
    and the sample is worth (Σw)²/Σw² observations.

    >>> fit = fit_density([1, 2, 3, 4, 5], weights=[10, 40, 60, 40, 10])
    >>> fit.predict([-1, 3]).round(1).tolist()
    [0.0, 0.4]
    """
    return DensityFit(Tally.of(x, weights))


class DensityEstimator:
    """The practicum's estimates at many points, fast. It sorts the sample once, so that each later call is cheap.

    >>> DensityEstimator([0, 1, 2, 3]).parzen([0.5, 9], h=1, kernel="rectangular").tolist()
    [0.25, 0.0]
    """

    def __init__(self, x: ArrayLike) -> None:
        self.x: Floats = np.sort(checked_sample(x, "x"))
        self.x.flags.writeable = False
        self.n = len(self.x)
        self._sums = KernelSums(self.x)

    @np.errstate(over="ignore")
    def parzen(self, at: ArrayLike, *, h: float, kernel: str = "parabolic") -> Floats:
        """`rosenblatt_parzen` at each point."""
        points = finite_array(at, "at")
        width = checked_widths(h, infinite=False)
        sums = self._sums.over(Windows.around(points.ravel(), width, self.x, kernel_named(kernel)))
        return (sums / self.n / width).reshape(points.shape)

    @np.errstate(divide="ignore", over="ignore")
    def knn(self, at: ArrayLike, *, k: int) -> Floats:
        """`nearest_neighbours` at each point. It is infinite where k points coincide with x."""
        rho = self.radius(at, k=k)
        return (k - 1) / (2 * self.n * rho)

    def radius(self, at: ArrayLike, *, k: int) -> Floats:
        """ρ, the distance to the k-th nearest sample point."""
        points = finite_array(at, "at")
        k = self._checked_k(k)
        # The k nearest are a run x[first : first + k]. Move it right while that gains a nearer point than it
        # loses, by steps that halve.
        after = self.x.searchsorted(points)
        first, limit = np.maximum(after - k, 0), np.minimum(after, self.n - k)
        for bit in reversed(range(k.bit_length())):
            trial = np.minimum(first + (1 << bit), limit)
            first = np.where(self.x[trial + k - 1] - points < points - self.x[trial - 1], trial, first)
        rho: Floats = np.maximum(points - self.x[first], self.x[first + k - 1] - points)
        return rho

    def reference_h(self, *, kernel: str = "parabolic") -> float:
        """The h that would be best if the law were normal: (8√π·R/(3μ₂²))^⅕ · s · n^(−⅕)."""
        return h_from_c(kernel_named(kernel).reference_factor * self._robust_spread(), self.n)

    def cross_validated_h(self, *, kernel: str = "parabolic") -> float:
        """The h with the lowest `cv_scores`, no finer than the data's rounding."""
        return self._cross_validation().best_h(kernel_named(kernel))

    def cv_scores(self, hs: ArrayLike, *, kernel: str = "parabolic") -> Floats:
        """For each h, an estimate of the integrated squared error less ∫f² of the true density."""
        widths = checked_widths(hs, dimensions=1, infinite=False)
        return self._cross_validation().scores(widths, kernel_named(kernel))

    def _checked_k(self, k: float) -> int:
        if self.n < 2:
            raise InputError(_("The nearest-neighbour estimate needs at least two points."), "k")
        if not isinstance(k, Real) or not 2 <= k <= self.n or k != int(k):
            raise InputError(_("k must be a whole number from 2 to n = {n}.", n=self.n), "k")
        return int(k)

    @memo
    def _robust_spread(self) -> float:
        if not (spread := robust_spread(self.x)):
            raise InputError(_("All values of the sample are equal, so no rule can choose h."), "h")
        if spread < 1e-300:
            raise InputError(TOO_CLOSE, "h")
        return spread

    @memo
    def _cross_validation(self) -> CrossValidation:
        return CrossValidation(self.x, self.reference_h())
