"""The conditional median beside the regression, and the conditional law that explains their difference."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _, join
from practilab.core.framework.model import View
from practilab.core.framework.ranges import extent, fenced, padded
from practilab.core.framework.scene import Axis, Band, Curve, Figure, Layer, Overlay, Points, Polygons, Role, floats
from practilab.core.kernel.bandwidth import h_from_c
from practilab.core.kernel.kernels import GAUSSIAN
from practilab.core.kernel.local_spread import local_spread
from practilab.core.labs.common import fan_layers, input_at, input_axis
from practilab.core.labs.maps import map_axes
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.median.parameters import SHOW_MODEL, SHOW_REGRESSION, SHOW_SHIFTED, SHOW_SPREAD
from practilab.core.labs.median.several import SeveralInputsModel
from practilab.core.labs.smoothing.figures import estimate_curve, scatter, weight_layers
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression
from practilab.core.simulation import population

MEDIAN, REGRESSION = _("Median μ"), _("Regression η")
_SPREAD_POINTS = 96


def median_curve(model: MedianModel, view: View) -> Curve:
    return estimate_curve(model, view, MedianRegression, "estimate", Role.ESTIMATE, MEDIAN)


def estimates(model: MedianModel, view: View) -> Figure:
    if isinstance(model, SeveralInputsModel):
        return model.map_of(lambda at: model.estimate(MedianRegression, at), Role.ESTIMATE, MEDIAN)
    settings, channel, x, coarse = model.settings, model.sample.channel, model.grid(view), model.grid(view, 256)
    median = median_curve(model, view)
    under: list[Layer] = []
    over = fan_layers(coarse, model.fan(MedianRegression, coarse), Role.ESTIMATE, _("medians"))
    if settings[SHOW_SPREAD]:
        spread = np.interp(coarse, model.grid(view, _SPREAD_POINTS), _deviation(model, view))
        middle = model.estimate(model.kind, coarse)
        under.append(Band("spread", Role.ESTIMATE, coarse, middle - spread, middle + spread, label="±Δ₁(x)"))
    if channel and settings[SHOW_SHIFTED]:
        for name, series, label, curve in (
            ("true-median", 4, _("True median"), population.true_median),
            ("true-mean", 5, _("True mean"), population.true_mean),
        ):
            over.append(Curve(name, Role.SERIES, coarse, curve(channel, coarse[:, None]), series=series, label=label))
    if settings[SHOW_MODEL]:
        over.append(
            Curve("model", Role.MODEL, x, model.fit(model.structure).predict(x[:, None]), label=_("Model Ŷ"), thin=True)
        )
    if settings[SHOW_REGRESSION]:
        over += fan_layers(coarse, model.fan(KernelRegression, coarse), Role.RIVAL, _("regressions"))
        over.append(estimate_curve(model, view, KernelRegression, "rival", Role.RIVAL, REGRESSION))
    return scatter(model, view, under, [*over, median])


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
    return Figure(axis, Axis(data.y_name if data else "y", span), tuple(curves), hint=hint)


def _deviation(model: MedianModel, view: View) -> Floats:
    return local_spread(model.smoother, model.grid(view, _SPREAD_POINTS), h=model.h, kernel=model.kernel, power=1)


def spreads(model: MedianModel, view: View) -> Figure:
    x, sample = model.grid(view, _SPREAD_POINTS), model.sample
    rival, h = sample.smoother(KernelRegression), model.bandwidth(KernelRegression)
    deviation = np.sqrt(local_spread(rival, x, h=h, kernel=model.kernel, power=2))
    curves = [
        Curve("root-variance", Role.RIVAL, x, deviation, label="√D₁(x)"),
        Curve("deviation", Role.ESTIMATE, x, _deviation(model, view), label="Δ₁(x)"),
    ]
    if sample.channel and sample.channel.noise_law != "cauchy":
        exact = population.true_deviation(sample.channel, x[:, None])
        exact_root = np.sqrt(population.true_variance(sample.channel, x[:, None]))
        curves.append(Curve("true-deviation", Role.TRUTH, x, exact, label=_("Exact")))
        curves.append(Curve("true-root-variance", Role.TRUTH, x, exact_root))
    top = 1.1 * fenced(floats(*(curve.y for curve in curves)), 10)[1]
    return Figure(input_axis(model.state, sample.x_view()), Axis(_("Spread of y"), (0, top or 1)), tuple(curves))


def probe(model: MedianModel, x: float) -> Overlay | None:
    if model.settings.inputs > 1:
        return None
    layers, y, weights = weight_layers(model, x)
    at, channel = floats(x), model.sample.channel
    levels = np.linspace(*model.sample.y_view(), 200)
    median, mean = (float(model.estimate(kind, at)[0]) for kind in (MedianRegression, KernelRegression))
    lines = [_estimates_in_words(input_at(model.state, x), median, mean)]
    if channel and not np.isfinite(channel.object.signal(at[:, None])[0]):
        return Overlay(tuple(layers), join(*lines, _("The formula is undefined here."), separator="\n"))
    if channel and not channel.sigma:
        return Overlay(tuple(layers), join(*lines, _("Without noise, y has no density here."), separator="\n"))
    if channel:
        main, outlying = population.conditional_density(channel, at, levels)
        median, mean = (
            float(curve(channel, at[:, None])[0]) for curve in (population.true_median, population.true_mean)
        )
        lines.append(
            _("The true f(y|x), main part and outliers, has median {median} and mean {mean}.", median=median, mean=mean)
            if np.isfinite(mean)
            else _("The true f(y|x), main part and outliers, has median {median} and no mean.", median=median)
        )
    elif not len(y):
        return Overlay(tuple(layers), lines[0])
    else:
        main, outlying = _estimated_density(levels, y, weights), np.zeros_like(levels)
        lines.append(_("The shape is f(y|x), estimated from the points in the window."))
    left, right = model.sample.x_view()
    reach = 0.16 * (right - left) * (1 if x < right - 0.2 * (right - left) else -1)
    peak = extent(main, outlying)[1] or 1
    layers = layers[:1]
    for name, role, part in (("main", Role.SAMPLE, main), ("outlying", Role.MARK, outlying)):
        outline = np.column_stack([x + reach * floats(0, part, 0) / peak, floats(levels[0], levels, levels[-1])])
        layers.append(Polygons(f"probe-{name}", role, outline[None]))
    for name, role, level in (("mean", Role.RIVAL, mean), ("median", Role.ESTIMATE, median)):
        if np.isnan(level):
            continue
        layers.append(Curve(f"probe-{name}-line", role, floats(x, x + 1.1 * reach), floats(level, level), thin=True))
        layers.append(Points(f"probe-{name}", role, floats(x + 1.1 * reach), floats(level), "diamond"))
    return Overlay(tuple(layers), join(*lines, separator="\n"))


def _estimates_in_words(x: Text | float, median: float, mean: float) -> Text:
    gap = _("none (empty window)")
    shown = [gap if np.isnan(value) else value for value in (median, mean)]
    return _("At x = {x} the estimates are: median {median}, mean {mean}.", x=x, median=shown[0], mean=shown[1])


def _estimated_density(levels: Floats, y: Floats, weights: Floats) -> Floats:
    """A weighted histogram on the levels, smoothed by a Gaussian kernel of the normal-reference width."""
    cell = levels[1] - levels[0]
    width = max(h_from_c(GAUSSIAN.reference_factor * float(y.std()), len(y)) / 1.5, 2 * cell)
    heights = np.histogram(y, floats(levels - cell / 2, levels[-1] + cell / 2), weights=weights)[0]
    return np.asarray(GAUSSIAN((levels[:, None] - levels) / width) @ heights)
