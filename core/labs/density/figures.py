"""The density lab's figures."""

from dataclasses import replace
from typing import Any

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import _, join
from practilab.core.framework.model import View
from practilab.core.framework.parameters import Number
from practilab.core.framework.ranges import extent, log_extent, padded
from practilab.core.framework.scene import (
    Axis,
    Bars,
    Curve,
    Figure,
    Gesture,
    Layer,
    Points,
    Range,
    Role,
    Rug,
    Rule,
    floats,
)
from practilab.core.framework.state import LabState
from practilab.core.kernel.kernels import KERNELS
from practilab.core.labs.common import exclude_point, excluded_layers, fan_layers, has_rows, input_at, input_axis
from practilab.core.labs.density.model import DensityModel
from practilab.core.labs.density.parameters import (
    MOST_SINGLE_KERNELS,
    SHOW_HISTOGRAM,
    SHOW_KERNELS,
    SHOW_KNN,
    SHOW_PARZEN,
    SHOW_SAMPLE,
    SHOW_TRUTH,
    H,
    K,
)
from practilab.core.labs.density.sample import Sample
from practilab.core.labs.density.view import XScale, least_view


def estimates(model: DensityModel, view: View) -> Figure:
    sample, settings, x_scale = model.sample, model.settings, model.x_scale
    span, top = model.view()
    if view and x_scale.log and view[0] <= 0:  # The zoom is left from the linear axis.
        view = None
    layers: list[Layer] = []
    if settings[SHOW_HISTOGRAM]:
        layers.append(_histogram(sample, x_scale))
    if settings[SHOW_SAMPLE]:
        exclude = _exclude_tick if has_rows(model.state) else None
        layers.append(Rug("sample", Role.SAMPLE, sample.x, label=_("Sample"), double_click=exclude))
        layers += excluded_layers(model.state, lambda rows: (rows.x[:, 0], np.full(len(rows.x), 0.025 * top)))
    if settings[SHOW_KERNELS] and sample.n <= MOST_SINGLE_KERNELS and not model.is_recommended:
        layers.append(_single_kernels(model))
    return Figure(
        replace(input_axis(model.state, span), log=x_scale.log),
        Axis(_("Density of ln x, x·f(x)") if x_scale.log else _("Density f(x)"), (0, top)),
        (*layers, *_atoms(model), *_curves(model, view or span)),
        hint=join(
            _("Point at the plot to see how each estimate is made there. The wheel zooms, and a drag pans."),
            *[_(" Double-click a tick to exclude its row, or a cross to restore it.")] * has_rows(model.state),
        ),
    )


def _atoms(model: DensityModel) -> list[Layer]:
    """An atom has a probability and no density, so it gets a rule rather than a height."""
    return [
        Rule(
            f"atom-{index}",
            Role.MARK,
            value,
            label=_("{share:3}% of the sample at {value}", share=100 * share, value=input_at(model.state, value)),
        )
        for index, (value, share) in enumerate(model.atoms.items())
        if value > 0 or not model.x_scale.log
    ]


def _exclude_tick(model: DensityModel, gesture: Gesture) -> LabState:
    """The ticks are sorted, and the data are not."""
    index = np.flatnonzero(model.dataset().x[:, 0] == model.sample.x[gesture.index])[0]
    return exclude_point(model, Gesture(index=int(index)))


def _curves(model: DensityModel, span: Range) -> list[Layer]:
    sample, settings, x_scale = model.sample, model.settings, model.x_scale

    x = x_scale.grid(span)
    layers = fan_layers(x[::4], [x_scale.height(x[::4], each) for each in model.fan(x[::4])])
    if sample.law and settings[SHOW_TRUTH]:
        layers.append(Curve("truth", Role.TRUTH, x, x_scale.height(x, sample.law.density(x)), label=_("True density")))
    if settings[SHOW_KNN] and not model.is_recommended:
        layers.append(Curve("rival", Role.RIVAL, *model.knn_curve(span), label=_("Nearest neighbours")))
    if settings[SHOW_PARZEN] or model.is_recommended:
        label = _("Recommended estimate") if model.is_recommended else _("Rosenblatt–Parzen")
        layers.append(Curve("estimate", Role.ESTIMATE, *model.curve(span), label=label))
    return layers


@memo
def _histogram(sample: Sample, x_scale: XScale) -> Bars:
    places = x_scale.places(sample.x)
    low, high = x_scale.places(floats(least_view(sample, x_scale)[0]))
    first, lower, upper = np.quantile(places, [0, 0.25, 0.75])
    width = float(np.clip(2 * (upper - lower) / sample.n ** (1 / 3), (high - low) / 200, (high - low) / 4))
    start = max(first, low)
    edges = start + width * np.arange(int((high - start) / width) + 2)
    heights = np.diff(places.searchsorted(edges)) / (sample.n * width)
    filled, edges = heights > 0, x_scale.values(edges)
    left, right, top = edges[:-1][filled], edges[1:][filled], heights[filled]
    return Bars("histogram", Role.SAMPLE, left, right, np.zeros_like(top), top, label=_("Histogram"))


def _single_kernels(model: DensityModel) -> Curve:
    kernel, sample = KERNELS[model.kernel], model.sample
    z = floats(kernel.reach * floats(-1.0001, np.linspace(-1, 1, 31), 1.0001), np.nan)
    x = (sample.x[:, None] + model.h * z).ravel()
    y = np.tile(floats(kernel(z[:-1]), np.nan) / (sample.n * model.h), sample.n)
    return Curve("kernels", Role.ESTIMATE, x, model.x_scale.height(x, y), faint=True, label=_("Single kernels"))


def error_by_h(model: DensityModel) -> Figure:
    hs, errors = model.sample.errors_by_h(model.kernel)
    now = model.sample.parzen_error(model.h, model.kernel, 1024)
    y = Axis(_("Error"), log_extent(errors), log=True)
    return _companion(H, y, Role.ESTIMATE, hs, errors, (model.h, now))


def error_by_k(model: DensityModel) -> Figure:
    ks, errors = model.sample.errors_by_k()
    y = Axis(_("Error"), log_extent(errors), log=True)
    now = model.k, model.sample.knn_error(model.k, 1024)
    return _companion(K, y, Role.RIVAL, ks, errors, now)


def cv_by_h(model: DensityModel) -> Figure:
    hs, scores = model.sample.cv_by_h(model.kernel)
    now = float(model.sample.estimator.cv_scores([model.h], kernel=model.kernel)[0])
    y = Axis(_("Criterion"), padded(*extent(scores), 0.08))
    return _companion(H, y, Role.ESTIMATE, hs, scores, (model.h, now))


def _companion(
    parameter: Number[Any], y: Axis, role: Role, trials: Floats, errors: Floats, now: tuple[float, float]
) -> Figure:
    return Figure(
        Axis(parameter.label, (float(trials[0]), float(trials[-1])), log=True),
        y,
        (
            Rule("now", Role.MARK, now[0], label=_("Present {symbol}", symbol=parameter.symbol)),
            Curve("error", role, trials, errors),
            Points("now-point", Role.MARK, floats(now[0]), floats(now[1]), size=1.3),
        ),
        click=parameter,
        hint=_("Click to set {symbol}.", symbol=parameter.symbol),
    )
