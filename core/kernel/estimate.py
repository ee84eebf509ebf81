"""The estimate of a curve, y against one input: what the kernel regression and the conditional median share."""

import math
from abc import abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import LARGEST, Floats, Indices, checked_pairs, finite_array, ranked, stable_order
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.kernel.bandwidth import c_from_h, checked_widths
from practilab.core.kernel.criteria import Exam, examined_points
from practilab.core.kernel.kernels import EDGE, RECTANGULAR, TRUNCATED, Kernel, kernel_named
from practilab.core.kernel.product_smoother import ProductSmoother
from practilab.core.kernel.search import BetaSearch
from practilab.core.kernel.smoother import Smoother
from practilab.core.kernel.sums import KernelSums
from practilab.core.kernel.tuning import BetaTuning
from practilab.core.kernel.windows import Windows, nearest_distance

_EVEN = 1.05
"""Steps that fall short of Δ by no more than this factor are those of a regular grid, written with few digits."""


class CurveSmoother(Smoother):
    """A smoother of one input. It sorts the sample by x once, so that each later call is cheap."""

    of_several_inputs: ClassVar[type[ProductSmoother]]
    """Its counterpart with a product kernel."""

    def __init__(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = checked_pairs(x, y)
        super().__init__(x, y, stable_order(x))
        self._band = float(y.min()), float(y.max())
        # Sums of y − level keep their digits when y is far from zero.
        self._level = float(ranked(y, self.n // 2))
        self._sums = KernelSums(self.x, self.y - self._level)

    @abstractmethod
    def _estimate(self, windows: Windows) -> Floats:
        """NaN where a window has no weight."""

    @property
    @memo
    def step(self) -> float:
        """Δ, the median gap between neighbouring distinct inputs."""
        gaps = np.diff(self.x)
        if not gaps.any():
            raise InputError(_("All values of x are equal, so there is no step Δ between them."))
        return float(np.median(gaps[gaps > 0]))

    @property
    @memo
    def most_beta(self) -> float:
        """Where tuning ends: 1 on a regular grid, and otherwise the β at which h is the smallest gap."""
        step, gaps = self.step, np.diff(self.x)
        ratio = step / float(gaps[gaps > 0].min())
        return min(ratio, LARGEST) if ratio > _EVEN else 1.0

    def h_for(self, beta: float) -> float:
        return self.step / beta if beta else math.inf

    def predict(self, at: ArrayLike, *, h: float, kernel: str = "parabolic", fill: bool = False) -> Floats:
        points = finite_array(at, "at")
        windows = Windows.around(points.ravel(), checked_widths(h), self.x, kernel_named(kernel, TRUNCATED))
        return (self._filled(windows) if fill else self._estimate(windows)).reshape(points.shape)

    def weights(self, x0: float, *, h: float, kernel: str = "parabolic") -> tuple[slice, Floats]:
        """The points of the sorted sample that have weight at x0, and their shares of it."""
        at = finite_array(x0, "x0", dimensions=(0,)).reshape(1)
        window = Windows.around(at, checked_widths(h), self.x, kernel_named(kernel, TRUNCATED))
        inside = slice(int(window.start[0]), int(window.stop[0]))
        weights = window.kernel((at - self.x[inside]) / h)
        return inside, weights / weights.sum()

    def closing_h(self, low: float, high: float) -> float:
        """The h above which the estimate has no gap in [low, high]."""
        ends = np.sort(finite_array([low, high], "low, high"))
        midpoints = (self.x[:-1] + self.x[1:]) / 2
        half_gaps = np.diff(self.x)[(ends[0] <= midpoints) & (midpoints <= ends[1])] / 2
        return float(max(half_gaps.max(initial=0), nearest_distance(ends, self.x).max())) / (1 - EDGE)

    def tune(self, *, kernel: str = "parabolic", criterion: str = "loo") -> BetaTuning:
        """The β from 0 to `most_beta` with the lowest score, and its h = Δ/β."""
        shape, points = kernel_named(kernel, TRUNCATED), examined_points(self.n, criterion)
        search = BetaSearch(self._exam(shape, criterion), points, self.loss, self.step, self.most_beta)
        beta, score, place = search.best()
        h = self.h_for(beta)
        if score is None:
            score = self.score(h=h, kernel=kernel, criterion=criterion)
        return BetaTuning(h=h, score=score, beta=beta, c=c_from_h(h, self.n), place=place)

    def _residuals(self, points: Indices, hs: Floats, kernel: Kernel, criterion: str) -> Floats:
        return self.y[points] - self._exam(kernel, criterion).table(points, hs)

    def _exam(self, kernel: Kernel, criterion: str) -> Exam:
        trained = self if criterion == "loo" else self._training_half()
        return Exam(self.x, self.y, kernel, criterion, trained.x, trained._filled)

    @memo
    def _training_half(self) -> Self:
        return type(self)(self.x[::2], self.y[::2])

    def _filled(self, windows: Windows) -> Floats:
        """The estimate, with the mean of the nearest points wherever a window is empty."""
        estimates = self._estimate(windows)
        if (empty := np.flatnonzero(~windows.occupied)).size:
            gaps = windows[empty]
            # A rectangular window that just reaches the nearest point also counts those tied with it.
            distance = nearest_distance(gaps.at, self.x, gaps.left_out)
            nearest = Windows.around(gaps.at, distance, self.x, RECTANGULAR, gaps.left_out)
            # The fast sums subtract the left-out y, and a wild one would take its neighbours' digits along.
            estimates[empty] = self._weighted_mean(nearest, direct=gaps.left_out is not None)
        return estimates

    @np.errstate(invalid="ignore")
    def _weighted_mean(self, windows: Windows, *, direct: bool = False) -> Floats:
        """Σ K((x − xᵢ)/h)·yᵢ / Σ K((x − xᵢ)/h)"""
        weight, weighted_y = self._sums.direct(windows) if direct else self._sums.over(windows)
        mean: Floats = self._level + weighted_y / weight
        return mean.clip(*self._band)
