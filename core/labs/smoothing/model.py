"""A state of the regression or median lab, turned into a sample and a bandwidth."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import _
from practilab.core.data.dataset import Dataset
from practilab.core.data.selection import Selection
from practilab.core.framework.model import Model, View
from practilab.core.framework.parameters import SEED, SliderRange, Values
from practilab.core.framework.ranges import CURVE_POINTS
from practilab.core.framework.scene import Notice
from practilab.core.framework.state import LabState
from practilab.core.kernel.bandwidth import c_from_h, h_from_c
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.labs.common import KERNEL, N, fan_notices, fan_seeds
from practilab.core.labs.smoothing import sample as samples
from practilab.core.labs.smoothing.parameters import BETA, CRITERION, PILOT_N, RULE, C, H, SmoothingState
from practilab.core.labs.smoothing.sample import Sample, truth_grid

_PLACES = {
    "zero": _("The best β is at the end, β = 0: the input does not help to predict the output."),
    "one": _("The best β is at the end, β = 1: the criterion asks for no smoothing."),
    "plateau": _("The best β lies on the plateau, where the criterion is flat. Its smallest β is taken."),
}


class SmoothingModel(Model):
    kind: ClassVar[type[CurveSmoother]]
    """The lab's own estimator. A method that takes a `kind` can serve its rival too."""

    state: SmoothingState

    def __init__(self, state: SmoothingState, tuned_as: "SmoothingModel | None" = None) -> None:
        """A draft is `tuned_as` an exact model: it takes over that one's c, and searches for none of its own."""
        super().__init__(state)
        self._tuned_as = tuned_as

    def draft(self, state: LabState) -> Self | None:
        is_searched = state[RULE] in ("auto", "best") and state[RULE] == self.state[RULE]
        return type(self)(state, self) if is_searched and isinstance(state, SmoothingState) else None

    @property
    @memo
    def sample(self) -> Sample:
        data, settings = self.state.data, self.settings
        if data and not data.keeps_truth:
            return samples.data_sample(data, None)
        drawn = samples.simulated_sample(self.state.channel(), settings[N], settings[SEED])
        return samples.data_sample(data, drawn) if data else drawn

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
    def bandwidth(self, kind: type[CurveSmoother]) -> float:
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
                pilot = samples.pilot_sample(sample.known_channel(), settings[PILOT_N], settings[SEED])
                return h_from_c(pilot.tuning(kind, self.kernel, self.criterion).c, sample.n)
            case "beta":
                beta = settings[BETA]
            case "best":
                beta = sample.best_beta(kind, self.kernel)
            case _:
                return sample.tuning(kind, self.kernel, self.criterion).h
        return sample.smoother(kind).h_for(beta)

    def estimate(self, kind: type[CurveSmoother], at: Floats) -> Floats:
        return self.sample.estimator(kind).predict_rows(at, h=self.bandwidth(kind), kernel=self.kernel)

    @memo
    def fitted(self, kind: type[CurveSmoother]) -> Floats:
        """The estimate at each sample point, in the sample's own order."""
        return self.sample.estimator(kind).fitted(h=self.bandwidth(kind), kernel=self.kernel)

    def error(self, kind: type[CurveSmoother]) -> float:
        return self.sample.error(kind, self.bandwidth(kind), self.kernel)

    def score(self, criterion: str) -> float:
        return self.sample.estimator(self.kind).score(h=self.h, kernel=self.kernel, criterion=criterion)

    def fan(self, kind: type[CurveSmoother], at: Floats) -> list[Floats]:
        if not (seeds := fan_seeds(self)):
            return []
        others = samples.simulated_samples(self.sample.known_channel(), self.settings[N], seeds)
        return [other.smoother(kind).predict(at, h=self.bandwidth(kind), kernel=self.kernel) for other in others]

    def grid(self, view: View, points: int = CURVE_POINTS) -> Floats:
        """Where curves are computed: the part of the range that is on view."""
        (low, high), (left, right) = self.sample.x_range(), view or self.sample.x_view()
        return np.linspace(min(max(left, low), high), min(max(right, low), high), points)

    def slider_ranges(self) -> dict[str, SliderRange]:
        least, step = self.sample.least_beta(self.kind), self.smoother.step
        return {
            BETA.name: SliderRange(least, 1, self.beta),
            H.name: SliderRange(step, step / least, self.h),
            C.name: SliderRange(c_from_h(step, self.sample.n), c_from_h(step / least, self.sample.n), self.c),
        }

    def pinned_settings(self) -> Values:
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

    def notices(self) -> Iterator[Notice]:
        if self.settings[RULE] == "auto":
            place = self.sample.tuning(self.kind, self.kernel, self.criterion).place
            if place in _PLACES:
                yield Notice(_PLACES[place])
        if self.h < (closing := self.sample.closing_h(self.kind)) and (share := self._uncovered()) > 1e-6:
            text = _(
                "The window is empty on {share:2}% of the range, so the estimate has gaps. An h above {h} closes them.",
                share=100 * share,
                h=closing,
            )
            yield Notice(text, warning=True)
        if self.beta > 1 + 1e-9:
            yield Notice(
                _("h is below the step Δ = {step}, so β is beyond its range of 0 to 1.", step=self.smoother.step)
            )
        if hidden := self.sample.outside_view():
            yield Notice(_("Points outside the fitted view: {count}. They still count.", count=hidden))
        yield from self.object_notices()
        yield from fan_notices(self)

    def object_notices(self) -> Iterator[Notice]:
        channel = self.sample.channel
        if channel is None:
            return
        if self.state.data:
            yield Notice(_("You have edited this sample. “New sample” returns to the simulation."))
        if (undefined := 1 - len(truth_grid(channel.object)[1]) / 1024) > 0:
            text = _(
                "The formula is undefined on {share:2}% of the range. No points are drawn there.", share=100 * undefined
            )
            yield Notice(text, warning=True)
        if channel.noise_law == "cauchy" and channel.level:
            yield Notice(
                _("Cauchy noise has no mean, so the regression does not exist and its estimate never settles.")
            )

    def _uncovered(self) -> float:
        low, high = self.sample.x_range()
        x = self.smoother.x
        starts, ends = np.append(low, x + self.h).clip(low, high), np.append(x - self.h, high).clip(low, high)
        return float(np.maximum(ends - starts, 0).sum() / (high - low))
