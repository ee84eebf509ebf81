"""The density lab's state, turned into a sample and its estimates."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import Text, _
from practilab.core.data.dataset import Dataset
from practilab.core.framework.model import Model, Undefined
from practilab.core.framework.parameters import SEED, SliderRange, Values
from practilab.core.framework.ranges import CURVE_POINTS, outside
from practilab.core.framework.scene import Notice, Range, floats
from practilab.core.framework.state import LabState
from practilab.core.kernel.adaptive.fit import DensityFit
from practilab.core.kernel.kernels import KERNELS
from practilab.core.labs.common import ESTIMATOR, KERNEL, LOG_X, N, fan_notices, fan_seeds, recommended
from practilab.core.labs.density.parameters import (
    K_RULE,
    MOST_SINGLE_KERNELS,
    RULE,
    SHOW_HISTOGRAM,
    SHOW_KERNELS,
    SHOW_KNN,
    SHOW_PARZEN,
    H,
    K,
    law_of,
)
from practilab.core.labs.density.sample import Sample, data_sample, simulated_sample, simulated_samples
from practilab.core.labs.density.view import Shape, XScale, fitted_view, knn_curve

_DRAFT_POINTS = 2000
_DRAFT_FAN = 4
_TALLEST = 6
"""A nearest-neighbour spike over this many times the plot's usual height is left to run off it."""
_HANDFUL = 12
"""The view leaves room for a smaller h. Among so few points, a chance cluster would make that room most of the plot."""
_MOST_HEADROOM = 1.3


class DensityModel(Model):
    _is_draft = False

    def draft(self, state: LabState) -> Self | None:
        model = type(self)(state)
        model._is_draft = True
        is_slow = state.data is None and (state[N] > _DRAFT_POINTS or fan_seeds(model))
        return model if model.is_recommended and is_slow else None

    @property
    def is_recommended(self) -> bool:
        return recommended(self.settings)

    @property
    @memo
    def sample(self) -> Sample:
        if self.state.data:
            return data_sample(self.state.data)
        drawn = simulated_sample(law_of(self.settings), self.settings[N], self.settings[SEED])
        return drawn if self.settings.knows_truth else drawn.bare()

    @property
    def kernel(self) -> str:
        return self.settings[KERNEL]

    @property
    def k(self) -> int:
        n = self.sample.n
        # The best k goes as n^⅘, like the number of points in a window of the best h.
        k = self.settings[K] if self.settings[K_RULE] == "manual" else round(K.default * (n / 200) ** 0.8)
        return int(min(max(k, 2), n))

    @property
    def fit(self) -> DensityFit:
        return self._fit_of(self.sample)

    @property
    def atoms(self) -> dict[float, float]:
        """The values that the estimate in use sets aside, with their shares."""
        return self.fit.atoms if self.is_recommended else {}

    @property
    def h(self) -> float:
        if self.is_recommended:
            return self.fit.h
        match self.settings[RULE]:
            case "reference":
                return self.sample.estimator.reference_h(kernel=self.kernel)
            case "cv":
                return self.sample.cross_validated_h(self.kernel)
            case "best":
                return self.sample.best_h(self.kernel)
        return self.settings[H]

    def predict(self, at: Floats) -> Floats:
        """The estimate in use. Of the practicum's two, that is Rosenblatt–Parzen."""
        return self.fit.predict(at) if self.is_recommended else self.parzen(at)

    def band(self, at: Floats) -> None:
        """A density has no confidence band."""

    def error(self) -> float:
        if not self.is_recommended:
            return self.sample.parzen_error(self.h, self.kernel)
        grid = self.sample.grid(4096)
        return grid.squared_distance(self.fit.predict(grid.x))

    def fan(self, at: Floats) -> list[Floats]:
        """The same estimate from other samples, if they are wanted."""
        seeds = fan_seeds(self)[: _DRAFT_FAN if self._is_draft else None]
        others = simulated_samples(law_of(self.settings), self.sample.n, seeds) if seeds else []
        if self.is_recommended:
            return [self._fit_of(other).predict(at) for other in others]
        return [other.estimator.parzen(at, h=self.h, kernel=self.kernel) for other in others]

    @property
    def x_scale(self) -> XScale:
        return XScale(self.settings[LOG_X])

    @memo
    def curve(self, span: Range) -> tuple[Floats, Floats]:
        """The estimate in use, as it is drawn over this span."""
        x = self.x_scale.grid(span, self._corners(span))
        return x, self.x_scale.height(x, self.predict(x))

    def knn_curve(self, span: Range) -> tuple[Floats, Floats]:
        return knn_curve(self.sample, self.x_scale, self.k, span)

    def _corners(self, span: Range) -> Floats:
        """Where the estimate in use may turn so sharply that an even grid over this span would miss it."""
        if self.is_recommended:
            return self.fit.knots
        x = self.sample.x[slice(*self.sample.x.searchsorted(span))]
        if self.h > 4 * (span[1] - span[0]) / CURVE_POINTS or len(x) > 2 * CURVE_POINTS:
            return np.empty(0)
        return floats(x[:, None] + self.h * KERNELS[self.kernel].reach * np.array([-1.001, 0, 1.001]))

    @memo
    def view(self) -> tuple[Range, float]:
        """The fitted x range and the top of the plot."""
        sample, settings = self.sample, self.settings
        shapes = []
        if self.is_recommended:
            shapes.append(Shape(self.predict, self.curve, (self.fit.knots[0], self.fit.knots[-1])))
        elif settings[SHOW_PARZEN]:
            reach = self.h * KERNELS[self.kernel].reach
            shapes.append(Shape(self.predict, self.curve, (sample.x[0] - reach, sample.x[-1] + reach)))
        if not self.is_recommended and settings[SHOW_KNN] and not self._knn_is_too_tall():
            shapes.append(Shape(self.knn, self.knn_curve))
        span, top = fitted_view(sample, self.x_scale, shapes, snug=self.is_recommended, atoms=tuple(self.atoms))
        if shapes and sample.law is None and sample.n <= _HANDFUL and not settings[SHOW_HISTOGRAM]:
            top = min(top, _MOST_HEADROOM * max(shape.peak(span) for shape in shapes)) or top
        return span, top

    def _knn_is_too_tall(self) -> bool:
        """It has no upper limit as k points draw together, and such a spike would flatten everything else."""
        return self.sample.knn_height(self.k) > _TALLEST * self.sample.view()[1]

    def _fit_of(self, sample: Sample) -> DensityFit:
        return sample.fit(max(sample.n // _DRAFT_POINTS, 1) if self._is_draft else 1)

    def parzen(self, at: Floats) -> Floats:
        return self.sample.estimator.parzen(at, h=self.h, kernel=self.kernel)

    def knn(self, at: Floats) -> Floats:
        return self.sample.estimator.knn(at, k=self.k)

    def parzen_peak(self) -> float:
        """The greatest height of the estimate, looked for on a fine grid and at the sample's quantiles."""
        x = self.sample.x
        return float(self.parzen(np.union1d(np.linspace(x[0], x[-1], 1024), x[:: max(len(x) // 512, 1)])).max())

    def knn_peak(self) -> float:
        if len(self.sample.spikes(self.k)):
            raise Undefined(_("Where k points coincide, the estimate is infinite."))
        return self.sample.knn_height(self.k)

    def slider_ranges(self) -> dict[str, SliderRange]:
        return {
            H.name: SliderRange(*self.sample.h_range(self.kernel), self.h),
            K.name: SliderRange(2, self.sample.n, self.k),
        }

    def method(self) -> Text:
        return self.fit.description if self.is_recommended else ""

    def pinned_settings(self) -> Values:
        if self.is_recommended:
            return ESTIMATOR.to("recommended") | N.to(self.sample.n)
        if not self.settings[SHOW_PARZEN]:
            return K.to(self.k) | N.to(self.sample.n)
        return H.to(self.h) | N.to(self.sample.n) | KERNEL.to(self.kernel)

    def dataset(self) -> Dataset:
        return self.state.data or Dataset("", ("x",), self.sample.x[:, None])

    def notices(self) -> Iterator[Notice]:
        sample = self.sample
        yield from () if self.is_recommended else self._practicum_notices()
        if hidden := outside(sample.x, self.view()[0]):
            yield Notice(_("Points outside the fitted view: {count}. They still count.", count=hidden))
        if sample.law:
            try:
                sample.grid()
            except Undefined as error:
                yield Notice(error.message)
        yield from fan_notices(self)

    def _practicum_notices(self) -> Iterator[Notice]:
        sample, settings = self.sample, self.settings
        if settings[K_RULE] == "manual" and settings[K] > sample.n and settings[SHOW_KNN]:
            yield Notice(_("k cannot exceed the sample size, so k = {n} is used.", n=sample.n))
        if settings[SHOW_KNN] and len(sample.spikes(self.k)):
            yield Notice(
                _(
                    "Where k points coincide, ρ = 0 and the nearest-neighbour estimate is infinite: "
                    "the curve has a gap there. A larger k closes it."
                ),
                warning=True,
            )
        elif settings[SHOW_KNN] and self._knn_is_too_tall():
            peak = sample.knn_height(self.k)
            yield Notice(_("The nearest-neighbour estimate has a spike of {peak}, far above the view.", peak=peak))
        if settings[SHOW_KERNELS] and sample.n > MOST_SINGLE_KERNELS:
            yield Notice(_("Single kernels are drawn only for n up to {limit}.", limit=MOST_SINGLE_KERNELS), True)
