"""The density lab's figures."""

from typing import Any

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import _, join
from practilab.core.framework.model import View
from practilab.core.framework.parameters import Number
from practilab.core.framework.ranges import CURVE_POINTS, extent, log_extent, padded
from practilab.core.framework.scene import Axis, Bars, Curve, Figure, Gesture, Layer, Points, Role, Rug, Rule, floats
from practilab.core.framework.state import LabState
from practilab.core.kernel.kernels import KERNELS
from practilab.core.labs.common import exclude_point, excluded_layers, fan_layers, fan_seeds, has_rows, input_axis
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
    law_of,
)
from practilab.core.labs.density.sample import Sample, simulated_samples


def estimates(model: DensityModel, view: View) -> Figure:
    sample, settings = model.sample, model.settings
    span, top = sample.view()
    x = np.linspace(*(view or span), CURVE_POINTS)
    layers: list[Layer] = []
    if settings[SHOW_HISTOGRAM]:
        layers.append(_histogram(sample))
    if settings[SHOW_SAMPLE]:
        layers.append(
            Rug(
                "sample",
                Role.SAMPLE,
                sample.x,
                label=_("Sample"),
                double_click=_exclude_tick if has_rows(model.state) else None,
            )
        )
        layers += excluded_layers(model.state, lambda rows: (rows.x[:, 0], np.full(len(rows.x), 0.025 * top)))
    if settings[SHOW_KERNELS] and sample.n <= MOST_SINGLE_KERNELS:
        layers.append(_single_kernels(model))
    if seeds := fan_seeds(model):
        others = simulated_samples(law_of(settings), sample.n, seeds)
        layers += fan_layers(
            x[::4], [other.estimator.parzen(x[::4], h=model.h, kernel=model.kernel) for other in others]
        )
    if sample.law and settings[SHOW_TRUTH]:
        layers.append(Curve("truth", Role.TRUTH, x, sample.law.density(x), label=_("True density")))
    if settings[SHOW_KNN]:
        at = np.union1d(x, sample.spikes(model.k)[:CURVE_POINTS])
        layers.append(Curve("rival", Role.RIVAL, at, model.knn(at), label=_("Nearest neighbours")))
    if settings[SHOW_PARZEN]:
        at = _with_corners(x, model)
        layers.append(Curve("estimate", Role.ESTIMATE, at, model.parzen(at), label=_("Rosenblatt–Parzen")))
    return Figure(
        input_axis(model.state, span),
        Axis(_("Density f(x)"), (0, top)),
        tuple(layers),
        hint=join(
            _("Point at the plot to see how each estimate is made there. The wheel zooms, and a drag pans."),
            *[_(" Double-click a tick to exclude its row, or a cross to restore it.")] * has_rows(model.state),
        ),
    )


def _exclude_tick(model: DensityModel, gesture: Gesture) -> LabState:
    """The ticks are sorted, and the data are not."""
    index = np.flatnonzero(model.dataset().x[:, 0] == model.sample.x[gesture.index])[0]
    return exclude_point(model, Gesture(index=int(index)))


def _with_corners(x: Floats, model: DensityModel) -> Floats:
    """A narrow kernel could slip between the grid's points, so each one's top and feet are added."""
    reach = model.h * KERNELS[model.kernel].reach
    if model.h > 4 * (x[1] - x[0]):
        return x
    first, last = model.sample.x.searchsorted([x[0], x[-1]])
    if last - first > 2 * CURVE_POINTS:
        return x
    return np.union1d(x, model.sample.x[first:last, None] + reach * np.array([-1.001, 0, 1.001]))


@memo
def _histogram(sample: Sample) -> Bars:
    low, high = sample.view()[0]
    first, lower, upper = np.quantile(sample.x, [0, 0.25, 0.75])
    width = float(np.clip(2 * (upper - lower) / sample.n ** (1 / 3), (high - low) / 200, (high - low) / 4))
    start = max(first, low)
    edges = start + width * np.arange(int((high - start) / width) + 2)
    heights = np.diff(sample.x.searchsorted(edges)) / (sample.n * width)
    filled = heights > 0
    left, right, top = edges[:-1][filled], edges[1:][filled], heights[filled]
    return Bars("histogram", Role.SAMPLE, left, right, np.zeros_like(top), top, label=_("Histogram"))


def _single_kernels(model: DensityModel) -> Curve:
    kernel, sample = KERNELS[model.kernel], model.sample
    z = floats(kernel.reach * floats(-1.0001, np.linspace(-1, 1, 31), 1.0001), np.nan)
    x = (sample.x[:, None] + model.h * z).ravel()
    y = np.tile(floats(kernel(z[:-1]), np.nan) / (sample.n * model.h), sample.n)
    return Curve("kernels", Role.ESTIMATE, x, y, faint=True, label=_("Single kernels"))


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
            Rule("now", Role.GUIDE, now[0]),
            Curve("error", role, trials, errors),
            Points("current", Role.MARK, floats(now[0]), floats(now[1]), "diamond"),
        ),
        click=parameter,
        hint=_("The diamond is the present value. Click to set another."),
    )
