"""A state of the regression or median lab, turned into a sample and a bandwidth."""

import math
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import _
from practilab.core.framework.lab import Model
from practilab.core.framework.parameters import SliderRange, Value
from practilab.core.framework.ranges import CURVE_POINTS
from practilab.core.framework.scene import Notice
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.labs.common import fan_notices, fan_seeds
from practilab.core.labs.smoothing import sample as samples
from practilab.core.labs.smoothing.parameters import channel_of
from practilab.core.labs.smoothing.sample import Sample, truth_grid

_PLACES = {
    "zero": _("The best β is at the end, β = 0: the input does not help to predict the output."),
    "one": _("The best β is at the end, β = 1: the criterion asks for no smoothing."),
    "plateau": _("The best β lies on the plateau, where the criterion is flat. Its smallest β is taken."),
}


class SmoothingModel(Model):
    kind: ClassVar[type[CurveSmoother]]
    """The lab's own estimator. A method that takes a `kind` can serve its rival too."""

    @property
    @memo
    def sample(self) -> Sample:
        data, settings = self.state.data, self.settings
        if data and not data.keeps_truth:
            return samples.data_sample(data, None)
        drawn = samples.simulated_sample(channel_of(settings), settings.integer("n"), settings.integer("seed"))
        return samples.data_sample(data, drawn) if data else drawn

    @property
    def smoother(self) -> CurveSmoother:
        return self.sample.smoother(self.kind)

    @property
    def kernel(self) -> str:
        return self.settings.word("kernel")

    @property
    def criterion(self) -> str:
        return self.settings.word("criterion")

    @property
    def h(self) -> float:
        return self.bandwidth(self.kind)

    @property
    def beta(self) -> float:
        return self.settings.number("beta") if self.settings.word("rule") == "beta" else self.smoother.step / self.h

    @property
    def c(self) -> float:
        return self.h * math.pow(self.sample.n, 1 / 5)

    @memo
    def bandwidth(self, kind: type[CurveSmoother]) -> float:
        growth = math.pow(self.sample.n, 1 / 5)
        if self.settings.word("rule") not in ("auto", "best"):
            return self.bandwidth_by_rule(kind)
        if kind in self.borrowed:
            self.is_draft = True
            return self.borrowed[kind] / growth
        h = self.bandwidth_by_rule(kind)
        self.tuned[kind] = h * growth
        return h

    def bandwidth_by_rule(self, kind: type[CurveSmoother]) -> float:
        settings, sample = self.settings, self.sample
        match settings.word("rule"):
            case "h":
                return settings.number("h")
            case "c":
                return settings.number("c") * math.pow(sample.n, -1 / 5)
            case "pilot":
                pilot = samples.pilot_sample(
                    sample.known_channel(), settings.integer("pilot_n"), settings.integer("seed")
                )
                return pilot.tuning(kind, self.kernel, self.criterion).c * math.pow(sample.n, -1 / 5)
            case "beta":
                beta = settings.number("beta")
            case "best":
                beta = sample.best_beta(kind, self.kernel)
            case _:
                return sample.tuning(kind, self.kernel, self.criterion).h
        return sample.smoother(kind).h_for(beta)

    def estimate(self, kind: type[CurveSmoother], at: Floats) -> Floats:
        return self.sample.smoother(kind).predict(at, h=self.bandwidth(kind), kernel=self.kernel)

    @memo
    def fitted(self, kind: type[CurveSmoother]) -> Floats:
        """The estimate at each sample point, in the sample's own order."""
        smoother, values = self.sample.smoother(kind), np.empty(self.sample.n)
        values[smoother.order] = self.estimate(kind, smoother.x)
        return values

    def error(self, kind: type[CurveSmoother]) -> float:
        return self.sample.error(kind, self.bandwidth(kind), self.kernel)

    def score(self, criterion: str) -> float:
        return self.smoother.score(h=self.h, kernel=self.kernel, criterion=criterion)

    def fan(self, kind: type[CurveSmoother], at: Floats) -> list[Floats]:
        if not (seeds := fan_seeds(self)):
            return []
        others = samples.simulated_samples(self.sample.known_channel(), self.settings.integer("n"), seeds)
        return [other.smoother(kind).predict(at, h=self.bandwidth(kind), kernel=self.kernel) for other in others]

    def grid(self, points: int = CURVE_POINTS) -> Floats:
        """Where curves are computed: the part of the range that is on view."""
        (low, high), (left, right) = self.sample.x_range(), self.view or self.sample.x_view()
        return np.linspace(min(max(left, low), high), min(max(right, low), high), points)

    def slider_ranges(self) -> dict[str, SliderRange]:
        least, step = self.sample.least_beta(self.kind), self.smoother.step
        growth = math.pow(self.sample.n, 1 / 5)
        return {
            "beta": SliderRange(least, 1, self.beta),
            "h": SliderRange(step, step / least, self.h),
            "c": SliderRange(step * growth, step / least * growth, self.c),
        }

    def pinned_settings(self) -> dict[str, Value]:
        return {"beta": self.beta, "n": self.sample.n, "kernel": self.kernel}

    def notices(self) -> Iterator[Notice]:
        if self.settings.word("rule") == "auto":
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
                _(
                    "h is below the step Δ = {step}, so β is beyond its range of 0 to 1.",
                    step=self.smoother.step,
                )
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
                "The formula is undefined on {share:2}% of the range. No points are drawn there.",
                share=100 * undefined,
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
