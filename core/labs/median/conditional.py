"""The conditional density f(y|x) with its median and mean, as in the paper's figures 1 and 2, and as the probe."""

from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _, join
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import (
    Axis,
    Band,
    Curve,
    Figure,
    Layer,
    Overlay,
    Points,
    Polygons,
    Role,
    Rule,
    floats,
)
from practilab.core.kernel.bandwidth import h_from_c, robust_spread
from practilab.core.kernel.kernels import GAUSSIAN
from practilab.core.labs.common import input_at
from practilab.core.labs.median.model import MedianModel
from practilab.core.labs.median.parameters import SECTION
from practilab.core.labs.median.robustness import MEDIAN, REGRESSION
from practilab.core.labs.smoothing.figures import local_layers, local_text, weight_layers
from practilab.core.labs.smoothing.view import y_axis
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression
from practilab.core.simulation import population


@dataclass(frozen=True)
class _Law:
    """The density at each level of y, in two parts. An estimated one cannot tell the outliers from the rest."""

    levels: Floats
    main: Floats
    outlying: Floats
    median: float
    mean: float


def _law_at(model: MedianModel, x: float, levels: Floats) -> _Law:
    at, channel = floats(x), model.sample.channel
    if channel is None:
        if model.is_recommended:  # Each point slides along the local curve to x, or its slope would pass for spread.
            local = model.counterpart(MedianRegression).local(x)
            y, weights = local.y - local.curve(local.x) + local.curve(at), local.weights
        else:
            _layers, y, weights = weight_layers(model, x)
        if not len(y):
            raise Undefined(_("The window is empty here."))
        return _Law(levels, _estimated_density(levels, y, weights), np.zeros_like(levels), *_estimates(model, x))
    if not np.isfinite(channel.object.signal(at[:, None])[0]):
        raise Undefined(_("The formula is undefined here."))
    if not channel.sigma:
        raise Undefined(_("Without noise, y has no density here."))
    median, mean = (float(curve(channel, at[:, None])[0]) for curve in (population.true_median, population.true_mean))
    return _Law(levels, *population.conditional_density(channel, at, levels), median, mean)


def _estimates(model: MedianModel, x: float) -> tuple[float, float]:
    median, mean = (float(model.estimate(kind, floats(x))[0]) for kind in (MedianRegression, KernelRegression))
    return median, mean


def _estimated_density(levels: Floats, y: Floats, weights: Floats) -> Floats:
    """A weighted histogram on the levels, smoothed by a Gaussian kernel of the normal-reference width."""
    cells = np.gradient(levels)
    widths = np.maximum(h_from_c(GAUSSIAN.reference_factor * robust_spread(y), len(y)), 2 * cells)
    shares = np.histogram(y, floats(levels - cells / 2, levels[-1] + cells[-1] / 2), weights=weights)[0]
    return np.asarray(GAUSSIAN((levels[:, None] - levels) / widths) @ (shares / widths))


def figure(model: MedianModel) -> Figure:
    x, axis = float(model.x_axis.at(model.settings[SECTION] / 100)), y_axis(model)
    x = float(np.clip(x, *model.sample.x_range()))
    # A first look over the whole axis finds where the density lies, and the second is taken there.
    rough = _law_at(model, x, axis.at(np.linspace(0, 1, 200)))
    heights = rough.main + rough.outlying
    span = padded(*extent(rough.levels[heights >= 1e-3 * heights.max()], floats(rough.median, rough.mean)), 0.1)
    law = _law_at(model, x, np.linspace(*span, 300))
    total, zero = law.main + law.outlying, np.zeros_like(law.levels)
    layers: list[Layer] = [Band("main", Role.SAMPLE, law.levels, zero, law.main)]
    if law.outlying.any():
        layers.append(Band("outlying", Role.MARK, law.levels, law.main, total, label=_("Outliers")))
    layers.append(Curve("density", Role.TRUTH if model.sample.channel else Role.SAMPLE, law.levels, total))
    for name, role, level, label in (
        ("median", Role.ESTIMATE, law.median, MEDIAN),
        ("mean", Role.RIVAL, law.mean, REGRESSION),
    ):
        if np.isfinite(level):
            layers.append(Rule(name, role, level, label=label))
    place = input_at(model.state, x)
    return Figure(
        Axis(_("{y}, at {name} = {x:3}", y=axis.label, name=model.x_axis.label, x=place), span),
        Axis("f(y|x)" if model.sample.channel else _("Estimate of f(y|x)"), (0, 1.08 * extent(total)[1] or 1)),
        tuple(layers),
    )


def probe(model: MedianModel, x: float) -> Overlay | None:
    if model.settings.inputs > 1:
        return None
    layers, y, _weights = weight_layers(model, x)
    if model.is_recommended:
        return Overlay((*layers, *local_layers(model, x)), local_text(model, x, len(y)))
    shown = [_("none (empty window)") if np.isnan(value) else value for value in _estimates(model, x)]
    place = input_at(model.state, x)
    first = _("At x = {x} the estimates are: median {median}, mean {mean}.", x=place, median=shown[0], mean=shown[1])
    try:
        law = _law_at(model, x, y_axis(model).at(np.linspace(0, 1, 200)))
    except Undefined as error:
        return Overlay(tuple(layers), join(first, error.message, separator="\n"))
    return Overlay((layers[0], *_on_its_side(law, x, model.x_axis)), join(first, _in_words(model, law), separator="\n"))


def _on_its_side(law: _Law, x: float, axis: Axis) -> list[Layer]:
    start = axis.share(x)
    reach, peak = 0.16 if start < 0.8 else -0.16, extent(law.main, law.outlying)[1] or 1
    levels, tip = floats(law.levels[0], law.levels, law.levels[-1]), float(axis.at(start + 1.1 * reach))
    layers: list[Layer] = []
    for name, role, part in (("main", Role.SAMPLE, law.main), ("outlying", Role.MARK, law.outlying)):
        outline = np.column_stack([axis.at(start + reach * floats(0, part, 0) / peak), levels])
        layers.append(Polygons(f"probe-{name}", role, outline[None]))
    for name, role, level in (("mean", Role.RIVAL, law.mean), ("median", Role.ESTIMATE, law.median)):
        if not np.isnan(level):
            layers.append(Curve(f"probe-{name}-line", role, floats(x, tip), floats(level, level), thin=True))
            layers.append(Points(f"probe-{name}", role, floats(tip), floats(level), "diamond"))
    return layers


def _in_words(model: MedianModel, law: _Law) -> Text:
    if model.sample.channel is None:
        return _("The shape is f(y|x), estimated from the points in the window.")
    if not np.isfinite(law.mean):
        return _("The true f(y|x), main part and outliers, has median {median} and no mean.", median=law.median)
    return _(
        "The true f(y|x), main part and outliers, has median {median} and mean {mean}.",
        median=law.median,
        mean=law.mean,
    )
