"""A sample of one variable, with everything that depends on it alone, cached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.memo import memo
from practilab.core.base.text import InputError, _
from practilab.core.data.dataset import Dataset
from practilab.core.data.taking import excluded_rows
from practilab.core.density import DensityEstimator, fit_density
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import fenced, padded, stretched
from practilab.core.framework.scene import Range
from practilab.core.kernel.adaptive.fit import DensityFit
from practilab.core.kernel.bandwidth import h_from_c
from practilab.core.kernel.kernels import KERNELS
from practilab.core.labs.common import lowest
from practilab.core.labs.density.parameters import RULE
from practilab.core.simulation.laws import Law
from practilab.core.simulation.streams import Stream, uniforms

_TAIL = 0.005
_IDEAL_POINTS = 100_000


@dataclass(frozen=True, eq=False)
class ErrorGrid:
    """The midpoint rule between the law's 0.5% and 99.5% quantiles."""

    x: Floats
    widths: Floats
    truth: Floats

    def squared_distance(self, estimate: Floats) -> float:
        return float(((estimate - self.truth) ** 2 * self.widths).sum())


@lru_cache(maxsize=16)
def error_grid(law: Law, cells: int = 1024) -> ErrorGrid:
    if not law.square_integrable:
        raise Undefined(_("This density is not square-integrable, so the error is undefined."))
    # Cells of equal probability resolve a sharp peak, and cells of equal width the tails.
    by_probability = law.quantile(np.linspace(_TAIL, 1 - _TAIL, min(cells // 2, 2048)))
    edges = np.union1d(by_probability, np.linspace(by_probability[0], by_probability[-1], cells))
    if len(edges) < cells:
        raise Undefined(_("The law is too narrow for its distance from zero: the error is lost in rounding."))
    x = (edges[1:] + edges[:-1]) / 2
    return ErrorGrid(x, np.diff(edges), law.density(x))


@lru_cache(maxsize=4)
def _peak(law: Law) -> float:
    return float(law.density(law.quantile(np.linspace(0.03, 0.97, 95))).max())


@lru_cache(maxsize=4)
def _law_view(law: Law) -> tuple[Range, float]:
    first, low, high, last = law.quantile(np.array([0.001, 0.1, 0.9, 0.999]))
    margin = 0.9 * (high - low)
    span = padded(max(first, low - margin), min(last, high + margin), 0.12)
    # A spike too thin to see would flatten the rest, so the height follows the fullest 25th of the view.
    width, x = (span[1] - span[0]) / 25, law.quantile((np.arange(500) + 0.5) / 500)
    fullest = float((x.searchsorted(x + width, "right") - np.arange(len(x))).max()) / len(x) / width
    return span, 1.5 * min(_peak(law), 1.3 * fullest)


@lru_cache(maxsize=64)
def _expected_estimate(law: Law, h: float, kernel: str) -> Floats:
    """Ef̂ on the error grid: the estimate from an ideal sample, with a point at each of many quantiles."""
    return _ideal_sample(law).parzen(error_grid(law).x, h=h, kernel=kernel)


@lru_cache(maxsize=1)
def _ideal_sample(law: Law) -> DensityEstimator:
    return DensityEstimator(law.quantile((np.arange(_IDEAL_POINTS) + 0.5) / _IDEAL_POINTS))


class Sample:
    def __init__(self, x: Floats, law: Law | None, excluded: Floats | None = None) -> None:
        self.excluded = np.empty(0) if excluded is None else excluded
        self.estimator = DensityEstimator(x)
        self.x, self.n, self.law = self.estimator.x, len(x), law

    @memo
    def bare(self) -> "Sample":
        """Without its law, so that not even the range of an axis can let a variant's truth out."""
        return Sample(self.x, None)

    @memo
    def moments(self) -> tuple[float, float]:
        """The mean and the standard deviation."""
        return float(self.x.mean()), float(self.x.std(ddof=1))

    @memo
    def view(self) -> tuple[Range, float]:
        """The least x range and top of the practicum's plot. Neither depends on h or k."""
        if self.law:
            return _law_view(self.law)
        span = stretched(padded(*fenced(self.x), 0.18), self.excluded, 1)
        grid = np.linspace(*span, 256)
        return span, 1.3 * float(self.estimator.parzen(grid, h=self.typical_h("parabolic") / 2).max() or 1)

    @memo
    def fit(self, every: int = 1) -> DensityFit:
        """The recommended estimate. A draft makes do with every so many points."""
        return fit_density(self.x[every // 2 :: every])

    @memo
    def typical_h(self, kernel: str) -> float:
        """Only a yardstick for sliders and views: it never stands in for a rule."""
        try:
            return self.estimator.reference_h(kernel=kernel)
        except InputError:
            return padded(self.x[0], self.x[-1])[1] - float(self.x[-1])

    def h_range(self, kernel: str) -> Range:
        typical = self.typical_h(kernel)
        low, high = typical / 40, typical * 5 * self.n**0.1
        if self.law and 0 < (peak := _peak(self.law)) < np.inf:
            # The best h follows the law's sharpest part, which can be far from the sample's spread.
            return min(low, h_from_c(0.02 / peak, self.n)), max(high, 2 / peak)
        return low, high

    @memo
    def cross_validated_h(self, kernel: str) -> float:
        return self.estimator.cross_validated_h(kernel=kernel)

    @memo
    def best_h(self, kernel: str) -> float:
        hs, errors = self.errors_by_h(kernel)
        return lowest(lambda h: self.parzen_error(h, kernel), hs, errors)

    def grid(self, cells: int = 1024) -> ErrorGrid:
        if self.law is None:
            raise Undefined(_("The true density is unknown. Choose another rule for h."), RULE.name)
        return error_grid(self.law, cells)

    def parzen_error(self, h: float, kernel: str, most_cells: int = 2**15) -> float:
        span = self.grid().widths.sum()
        needed = np.clip(16 * span / (h * np.sqrt(5 * KERNELS[kernel].mu2)), 1024, most_cells)
        grid = self.grid(2 ** int(np.ceil(np.log2(needed))))
        return grid.squared_distance(self.estimator.parzen(grid.x, h=h, kernel=kernel))

    @memo
    def error_parts(self, h: float, kernel: str) -> tuple[float, float]:
        """∫(Ef̂ − f)² and ∫(f̂ − Ef̂)². Over many samples they add up to the mean error."""
        grid = self.grid()
        assert self.law is not None
        expected = _expected_estimate(self.law, h, kernel)
        scatter = self.estimator.parzen(grid.x, h=h, kernel=kernel) - expected
        return grid.squared_distance(expected), float((scatter**2 * grid.widths).sum())

    def knn_error(self, k: int, cells: int = 4096) -> float:
        grid = self.grid(cells)
        return grid.squared_distance(self.estimator.knn(grid.x, k=k))

    @memo
    def errors_by_h(self, kernel: str) -> tuple[Floats, Floats]:
        hs = np.geomspace(*self.h_range(kernel), 32)
        return hs, _each(lambda h: self.parzen_error(h, kernel, 1024), hs)

    @memo
    def cv_by_h(self, kernel: str) -> tuple[Floats, Floats]:
        hs = np.geomspace(*self.h_range(kernel), 48)
        return hs, self.estimator.cv_scores(hs, kernel=kernel)

    @memo
    def errors_by_k(self) -> tuple[Floats, Floats]:
        ks = np.unique(np.geomspace(2, self.n, 28).round())
        return ks, _each(lambda k: self.knn_error(int(k), 1024), ks)

    @memo
    def knn_mode(self, k: int) -> Floats:
        """The nearest-neighbour estimate is highest midway along the shortest run of k points."""
        first = np.argmin(self.x[k - 1 :] - self.x[: self.n - k + 1], keepdims=True)
        middle: Floats = (self.x[first] + self.x[first + k - 1]) / 2
        return middle

    @memo
    def knn_height(self, k: int) -> float:
        return float(self.estimator.knn(self.knn_mode(k), k=k)[0])

    @memo
    def spikes(self, k: int) -> Floats:
        """The values that k or more points share: the nearest-neighbour estimate is infinite there."""
        firsts = self.x[: self.n - k + 1]
        return np.unique(firsts[firsts == self.x[k - 1 :]])


def _each(error_at: Callable[[float], float], trials: Floats) -> Floats:
    errors = []
    for trial in trials.tolist():
        checkpoint()
        errors.append(error_at(trial))
    return np.array(errors)


def _draw(law: Law, n: int, seed: int) -> Sample:
    return Sample(law.quantile(uniforms(seed, Stream.INPUTS, n)), law)


simulated_sample = lru_cache(maxsize=2)(_draw)


@lru_cache(maxsize=1)
def simulated_samples(law: Law, n: int, seeds: tuple[int, ...]) -> list[Sample]:
    return [_draw(law, n, seed) for seed in seeds]


@lru_cache(maxsize=1)
def data_sample(data: Dataset) -> Sample:
    rows = excluded_rows(data)
    return Sample(data.x[:, 0], None, rows.x[:, 0] if rows else None)
