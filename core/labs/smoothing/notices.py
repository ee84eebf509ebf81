"""What a lab says of its curve, and of the simulated object behind it."""

from collections.abc import Iterator

import numpy as np

from practilab.core.base.text import _
from practilab.core.framework.scene import Notice
from practilab.core.labs.common import fan_notices
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.parameters import RULE
from practilab.core.labs.smoothing.sample import TRUTH_CELLS, truth_grid
from practilab.core.labs.smoothing.view import y_axis

_PLACES = {
    "zero": _("The best β is at the end, β = 0: the input does not help to predict the output."),
    "one": _("The best β is at the end of its range: the criterion asks for no smoothing."),
    "plateau": _("The best β lies on the plateau, where the criterion is flat. Its smallest β is taken."),
}


def curve_notices(model: SmoothingModel) -> Iterator[Notice]:
    if not model.is_recommended:
        yield from _bandwidth_notices(model)
    if hidden := model.sample.outside(model.x_axis.range, y_axis(model).range):
        yield Notice(_("Points outside the fitted view: {count}. They still count.", count=hidden))
    yield from object_notices(model)
    yield from fan_notices(model)


def _bandwidth_notices(model: SmoothingModel) -> Iterator[Notice]:
    if model.settings[RULE] == "auto":
        place = model.sample.tuning(model.kind, model.kernel, model.criterion).place
        if place in _PLACES:
            yield Notice(_PLACES[place])
    if model.h < (closing := model.sample.closing_h(model.kind)) and (share := _uncovered(model)) > 1e-6:
        text = _(
            "The window is empty on {share:2}% of the range, so the estimate has gaps. An h above {h} closes them.",
            share=100 * share,
            h=closing,
        )
        yield Notice(text, warning=True)
    if model.beta > model.smoother.most_beta * (1 + 1e-9):
        smallest = model.smoother.h_for(model.smoother.most_beta)
        yield Notice(_("h is below the smallest step between inputs, {step}, so nothing is smoothed.", step=smallest))


def _uncovered(model: SmoothingModel) -> float:
    low, high = model.sample.x_range()
    x = model.smoother.x
    starts, ends = np.append(low, x + model.h).clip(low, high), np.append(x - model.h, high).clip(low, high)
    return float(np.maximum(ends - starts, 0).sum() / (high - low))


def object_notices(model: SmoothingModel) -> Iterator[Notice]:
    channel = model.sample.channel
    if channel is None:
        return
    if model.state.data:
        yield Notice(_("You have edited this sample. “New sample” returns to the simulation."))
    if (undefined := 1 - len(truth_grid(channel.object)[1]) / TRUTH_CELLS) > 0:
        text = _(
            "The formula is undefined on {share:2}% of the range. No points are drawn there.", share=100 * undefined
        )
        yield Notice(text, warning=True)
    if channel.noise_law == "cauchy" and channel.level:
        yield Notice(_("Cauchy noise has no mean, so the regression does not exist and its estimate never settles."))
