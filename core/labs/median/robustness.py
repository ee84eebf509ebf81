"""The conditional median beside the regression, and how widely y scatters round each."""

from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import _
from practilab.core.data.examples import output_label
from practilab.core.framework.model import View
from practilab.core.framework.ranges import fenced, padded
from practilab.core.framework.scene import Axis, Band, Curve, Figure, Gesture, Role, floats
from practilab.core.framework.state import LabState
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.kernel.local_spread import local_spread, residual_spread
from practilab.core.labs.common import fan_layers
from practilab.core.labs.maps import map_axes
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.median.parameters import SECTION, SHOW_MODEL, SHOW_REGRESSION, SHOW_SHIFTED, SHOW_SPREAD
from practilab.core.labs.median.several import SeveralInputsModel
from practilab.core.labs.smoothing.figures import confidence_band, estimate_curve, scatter
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression
from practilab.core.simulation import population

MEDIAN, REGRESSION = _("Median μ"), _("Regression η")
_SPREAD_POINTS = 96
_TRUE_MEDIAN, _TRUE_MEAN = 4, 5
"""The series whose inks mark what is exactly known of each."""


def median_curve(model: MedianModel, view: View) -> Curve:
    return estimate_curve(model, view, MedianRegression, "estimate", Role.ESTIMATE, MEDIAN)


def estimates(model: MedianModel, view: View) -> Figure:
    if isinstance(model, SeveralInputsModel):
        return model.map_of(lambda at: model.estimate(MedianRegression, at), Role.ESTIMATE, MEDIAN)
    settings, channel, x, coarse = model.settings, model.sample.channel, model.grid(view), model.grid(view, 256)
    median = median_curve(model, view)
    under = confidence_band(model, view)
    over = fan_layers(coarse, model.fan(MedianRegression, coarse), Role.ESTIMATE, _("medians"))
    if settings[SHOW_SPREAD]:
        spread = np.interp(coarse, model.grid(view, _SPREAD_POINTS), _spread(model, view, MedianRegression))
        middle = model.estimate(model.kind, coarse)
        edges = middle - spread, middle + spread
        under.append(Band("spread", Role.ESTIMATE, coarse, *edges, outlined=True, label="μ ± Δ₁(x)"))
    if channel and settings[SHOW_SHIFTED]:
        for name, series, label, curve in (
            ("true-median", _TRUE_MEDIAN, _("True median"), population.true_median),
            ("true-mean", _TRUE_MEAN, _("True mean"), population.true_mean),
        ):
            over.append(Curve(name, Role.SERIES, coarse, curve(channel, coarse[:, None]), series=series, label=label))
    if settings[SHOW_MODEL]:
        over.append(
            Curve("model", Role.MODEL, x, model.fit(model.structure).predict(x[:, None]), label=_("Model Ŷ"), thin=True)
        )
    if settings[SHOW_REGRESSION]:
        over += fan_layers(coarse, model.fan(KernelRegression, coarse), Role.RIVAL, _("regressions"))
        over.append(estimate_curve(model, view, KernelRegression, "rival", Role.RIVAL, REGRESSION))
    if model.is_recommended and model.quantile != 0.5:
        over.append(replace(median, id="median", faint=True))
        median = Curve("estimate", Role.ESTIMATE, x, model.predict(x), label=_("Quantile {q}", q=model.quantile))
    return replace(scatter(model, view, under, [*over, median]), click=_move_section)


def _move_section(model: MedianModel, gesture: Gesture) -> LabState:
    return model.state.with_values(SECTION.to(SECTION.at(model.x_axis.share(gesture.x))))


def regression_map(model: MedianModel) -> Figure:
    assert isinstance(model, SeveralInputsModel)
    return model.map_of(lambda at: model.estimate(KernelRegression, at), Role.RIVAL, REGRESSION)


def signal_map(model: MedianModel) -> Figure:
    assert isinstance(model, SeveralInputsModel)
    return model.map_of(model.sample.known_channel().object.signal, Role.TRUTH, _("Signal φ"))


def section(model: MedianModel) -> Figure:
    """A cut across the maps, where a shift is easier to see than in their colours."""
    assert isinstance(model, SeveralInputsModel)
    sample, data, across = model.sample, model.state.data, map_axes(model.settings)[0]
    axis = model.input_axis(across)
    x = np.linspace(*axis.range, _SPREAD_POINTS)
    at = np.tile(np.median(sample.inputs, axis=0), (len(x), 1))
    at[:, across] = x
    curves = [
        Curve("rival", Role.RIVAL, x, model.estimate(KernelRegression, at), label=REGRESSION),
        Curve("estimate", Role.ESTIMATE, x, model.estimate(MedianRegression, at), label=MEDIAN),
    ]
    if sample.channel:
        curves.insert(0, Curve("truth", Role.TRUTH, x, sample.channel.object.signal(at), label=_("Signal φ")))
    span = padded(*fenced(floats(*(curve.y for curve in curves))))
    hint = _("The other inputs are held at their medians.")
    return Figure(axis, Axis(output_label(data), span), tuple(curves), hint=hint)


def _spread(model: MedianModel, view: View, kind: type[CurveSmoother]) -> Floats:
    """Δ₁(x) round the median, or √D₁(x) round the regression."""
    x, power = model.grid(view, _SPREAD_POINTS), 1 if kind is MedianRegression else 2
    if model.is_recommended:
        mean = residual_spread(model.sample.x, model.sample.y - model.fitted(kind), x, power=power)
    else:
        mean = local_spread(model.sample.smoother(kind), x, h=model.bandwidth(kind), kernel=model.kernel, power=power)
    return mean ** (1 / power)


def spreads(model: MedianModel, view: View) -> Figure:
    x, sample = model.grid(view, _SPREAD_POINTS), model.sample
    curves = [
        Curve("root-variance", Role.RIVAL, x, _spread(model, view, KernelRegression), label="√D₁(x)"),
        Curve("deviation", Role.ESTIMATE, x, _spread(model, view, MedianRegression), label="Δ₁(x)"),
    ]
    if sample.channel and sample.channel.noise_law != "cauchy":
        exact = population.true_deviation(sample.channel, x[:, None])
        exact_root = np.sqrt(population.true_variance(sample.channel, x[:, None]))
        for name, series, symbol, values in (
            ("true-root-variance", _TRUE_MEAN, "√D₁", exact_root),
            ("true-deviation", _TRUE_MEDIAN, "Δ₁", exact),
        ):
            curves.append(Curve(name, Role.SERIES, x, values, series=series, label=_("{name} exact", name=symbol)))
    top = 1.1 * fenced(floats(*(curve.y for curve in curves)), 10)[1]
    return Figure(model.x_axis, Axis(_("Spread of y"), (0, top or 1)), tuple(curves))
