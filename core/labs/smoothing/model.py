"""A state of the regression or median lab, turned into a sample and a bandwidth."""

from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import Text
from practilab.core.data.dataset import Dataset
from practilab.core.data.selection import Selection
from practilab.core.framework.model import Model, View
from practilab.core.framework.parameters import SEED, SliderRange, Values
from practilab.core.framework.ranges import CURVE_POINTS
from practilab.core.framework.scene import Axis
from practilab.core.framework.state import LabState
from practilab.core.kernel.bandwidth import c_from_h, h_from_c
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.local.recommended import RecommendedCurve
from practilab.core.labs.common import ESTIMATOR, KERNEL, LOG_X, N, fan_seeds, input_axis, recommended
from practilab.core.labs.smoothing import sample as samples
from practilab.core.labs.smoothing.parameters import BETA, CRITERION, LEVEL, PILOT_N, RULE, C, H, SmoothingState
from practilab.core.labs.smoothing.sample import Sample
from practilab.core.median import MedianRegression


class SmoothingModel(Model):
    kind: ClassVar[type[CurveSmoother]]
    """The lab's own estimator. A method that takes a `kind` can serve its rival too."""

    state: SmoothingState

    def __init__(self, state: SmoothingState, tuned_as: "SmoothingModel | None" = None) -> None:
        """A draft is `tuned_as` an exact model: it takes over that one's choices, and searches for none of its own."""
        super().__init__(state)
        self._tuned_as = tuned_as

    def draft(self, state: LabState) -> Self | None:
        is_searched = self.is_recommended or state[RULE] in ("auto", "best")
        is_alike = all(state[choice] == self.state[choice] for choice in (RULE, ESTIMATOR))
        return type(self)(state, self) if is_searched and is_alike and isinstance(state, SmoothingState) else None

    @property
    def is_recommended(self) -> bool:
        return recommended(self.settings)

    @property
    def quantile(self) -> float | None:
        """What the lab draws a band round and predicts. None is the mean."""
        return None

    @property
    @memo
    def sample(self) -> Sample:
        data, settings = self.state.data, self.settings
        if data and not data.keeps_truth:
            return samples.data_sample(data, None)
        drawn = samples.simulated_sample(self.state.channel(), settings[N], settings[SEED])
        if settings.knows_truth:
            return samples.data_sample(data, drawn) if data else drawn
        # A variant's sample is bare numbers, so that not even the range of an axis can let its truth out.
        return samples.data_sample(data, None) if data else drawn.bare()

    @property
    def smoother(self) -> CurveSmoother:
        return self.sample.smoother(self.kind)

    @property
    def kernel(self) -> str:
        return self.settings[KERNEL]

    @property
    def criterion(self) -> str:
        return self.settings[CRITERION]

    @property
    def h(self) -> float:
        return self.bandwidth(self.kind)

    @property
    def beta(self) -> float:
        return self.settings[BETA] if self.settings[RULE] == "beta" else self.smoother.step / self.h

    @property
    def c(self) -> float:
        return c_from_h(self.h, self.sample.n)

    @memo
    def curve(self, quantile: float | None) -> RecommendedCurve:
        """The recommended estimate."""
        exact, sample = self._tuned_as, self.sample
        if exact and quantile is not None and quantile not in (0.5, exact.quantile):
            return exact.curve(exact.quantile).refitted(sample.x, sample.y, q=quantile)
        if exact and exact.sample is not sample:
            return exact.curve(quantile).refitted(sample.x, sample.y)
        return sample.recommended(quantile)

    def counterpart(self, kind: type[CurveSmoother]) -> RecommendedCurve:
        """The recommended estimate of what this smoother estimates."""
        return self.curve(0.5 if kind is MedianRegression else None)

    @memo
    def bandwidth(self, kind: type[CurveSmoother]) -> float:
        if self.is_recommended:
            # Windows vary along x, so this is the one in the middle, as far as it lies over the sample.
            window = self.counterpart(kind).local(float(np.median(self.sample.x)))
            return float(np.ptp(np.clip(window.span, *self.sample.x_range()))) / 2
        if exact := self._tuned_as:
            return h_from_c(c_from_h(exact.bandwidth(kind), exact.sample.n), self.sample.n)
        return self.bandwidth_by_rule(kind)

    def bandwidth_by_rule(self, kind: type[CurveSmoother]) -> float:
        settings, sample = self.settings, self.sample
        match settings[RULE]:
            case "h":
                return settings[H]
            case "c":
                return h_from_c(settings[C], sample.n)
            case "pilot":
                pilot = samples.pilot_sample(self.state.channel(), settings[PILOT_N], settings[SEED])
                return h_from_c(pilot.tuning(kind, self.kernel, self.criterion).c, sample.n)
            case "beta":
                beta = settings[BETA]
            case "best":
                beta = sample.best_beta(kind, self.kernel)
            case _:
                return sample.tuning(kind, self.kernel, self.criterion).h
        return sample.smoother(kind).h_for(beta)

    def estimate(self, kind: type[CurveSmoother], at: Floats) -> Floats:
        if self.is_recommended:
            return self.counterpart(kind).predict(at.ravel())
        return self.sample.estimator(kind).predict_rows(at, h=self.bandwidth(kind), kernel=self.kernel)

    def predict(self, at: Floats) -> Floats:
        return self.curve(self.quantile).predict(at.ravel()) if self.is_recommended else self.estimate(self.kind, at)

    def band(self, at: Floats) -> tuple[Floats, Floats] | None:
        level = self.settings[LEVEL]
        return self.curve(self.quantile).band(at.ravel(), level) if self.is_recommended and level else None

    def fitted(self, kind: type[CurveSmoother]) -> Floats:
        """The estimate at each sample point, in the sample's own order."""
        if self.is_recommended:
            return self.counterpart(kind).fitted
        return self.sample.fitted(kind, self.bandwidth(kind), self.kernel)

    def error(self, kind: type[CurveSmoother]) -> float:
        if self.is_recommended:
            return self.sample.error_of(self.counterpart(kind).predict)
        return self.sample.error(kind, self.bandwidth(kind), self.kernel)

    def score(self, criterion: str) -> float:
        if self.is_recommended:
            return self.counterpart(self.kind).leave_one_out
        return self.sample.estimator(self.kind).score(h=self.h, kernel=self.kernel, criterion=criterion)

    def fan(self, kind: type[CurveSmoother], at: Floats) -> list[Floats]:
        if not (seeds := fan_seeds(self)):
            return []
        others = samples.simulated_samples(self.state.channel(), self.settings[N], seeds)
        if self.is_recommended:
            return [self.counterpart(kind).refitted(other.x, other.y).predict(at) for other in others]
        return [other.smoother(kind).predict(at, h=self.bandwidth(kind), kernel=self.kernel) for other in others]

    @property
    @memo
    def x_axis(self) -> Axis:
        decades = self.sample.log_views()[0] if self.settings[LOG_X] else None
        return replace(input_axis(self.state, decades or self.sample.x_view()), log=decades is not None)

    @memo
    def grid(self, view: View, points: int = CURVE_POINTS) -> Floats:
        """Where curves are computed: the part of the range that is on view."""
        ends = np.clip(view or self.x_axis.range, *self.sample.x_range())
        return (np.geomspace if self.x_axis.log and ends[0] > 0 else np.linspace)(ends[0], ends[1], points)

    def slider_ranges(self) -> dict[str, SliderRange]:
        if self.is_recommended:
            return {}
        least, step = self.sample.least_beta(self.kind), self.smoother.step
        # A simulation's slider must not wait for tuning, and its inputs are even enough.
        most = self.sample.plotted_beta(self.kind, self.kernel, self.criterion) if self.state.data else 1.0
        return {
            BETA.name: SliderRange(least, most, self.beta),
            H.name: SliderRange(step / most, step / least, self.h),
            C.name: SliderRange(c_from_h(step / most, self.sample.n), c_from_h(step / least, self.sample.n), self.c),
        }

    def method(self) -> Text:
        return self.curve(self.quantile).description if self.is_recommended else ""

    def pinned_settings(self) -> Values:
        if self.is_recommended:
            return ESTIMATOR.to("recommended") | N.to(self.sample.n)
        return BETA.to(self.beta) | N.to(self.sample.n) | KERNEL.to(self.kernel)

    def dataset(self) -> Dataset:
        inputs = self.sample.inputs
        return self.state.data or Dataset(
            "", ("x",) if inputs.shape[1] == 1 else ("x1", "x2"), inputs, "y", self.sample.y
        )

    def with_points(self, x: Floats, y: Floats) -> LabState:
        """The first edit freezes a simulated sample into data."""
        data = self.state.data or replace(self.dataset(), keeps_truth=True)
        return self.with_data(
            replace(data, x=x[:, None], y=y, edited=True, table=None, selection=Selection(), lines=None)
        )
