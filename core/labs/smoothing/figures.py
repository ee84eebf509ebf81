"""The scatter plot that the estimates are drawn on, and the criteria against β."""

from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.memo import memo
from practilab.core.base.text import Text, _, join
from practilab.core.framework.model import View
from practilab.core.framework.ranges import extent, log_extent
from practilab.core.framework.scene import Axis, Band, Curve, Edit, Figure, Labels, Layer, Points, Role, Rule, floats
from practilab.core.kernel.estimate import CurveSmoother
from practilab.core.labs.common import exclude_point, excluded_layers, has_rows, input_at, stems, window_shade
from practilab.core.labs.smoothing.editing import MOST_EDITABLE, add_point, move_point, remove_point
from practilab.core.labs.smoothing.model import SmoothingModel
from practilab.core.labs.smoothing.parameters import BETA, LEVEL, LOG_AXIS
from practilab.core.labs.smoothing.sample import LARGE, MOST_EXAMINED, Sample
from practilab.core.labs.smoothing.view import drawn_points, y_axis
from practilab.core.median import MedianRegression

CRITERION_NAMES = {"loo": "I₁", "split": "I₃"}
_GRADES = 4


def scatter(
    model: SmoothingModel, view: View, under: list[Layer], over: list[Layer], *, click: Edit | None = None
) -> Figure:
    """The sample and the true signal, between the given layers."""
    sample = model.sample
    editable = sample.n <= MOST_EDITABLE
    points = Points("sample", Role.SAMPLE, sample.x, sample.y, label=_("Sample"))
    if has_rows(model.state):
        points = replace(points, double_click=exclude_point)
    if editable:
        points = replace(points, drag=move_point, double_click=points.double_click or remove_point, click=click)
    layers = [*under, points, *excluded_layers(model.state, lambda rows: (rows.x[:, 0], rows.y))]
    if editable and sample.outliers is not None and sample.channel and sample.channel.share:
        marked = sample.outliers
        layers.append(
            Points("outliers", Role.MARK, sample.x[marked], sample.y[marked], "ring", 1.4, label=_("Outliers"))
        )
    if sample.channel:
        x = model.grid(view)
        layers.append(Curve("truth", Role.TRUTH, x, sample.channel.object.signal(x[:, None]), label=_("Signal φ")))
    if has_rows(model.state):
        hint = _("Double-click a point to exclude its row, or a cross to restore it. The wheel zooms.")
    elif editable:
        hint = _("Drag a point to move it. Double-click to add or remove one. The wheel zooms, and a drag pans.")
    else:
        hint = _("The wheel zooms, and a drag pans. Points can be edited for n up to {limit}.", limit=MOST_EDITABLE)
    return Figure(
        model.x_axis, y_axis(model), (*layers, *over), double_click=add_point if editable else None, hint=hint
    )


def estimate_curve(
    model: SmoothingModel, view: View, kind: type[CurveSmoother], layer_id: str, role: Role, label: Text
) -> Curve:
    return Curve(layer_id, role, *drawn_points(model, kind, view or model.x_axis.range), label=label)


def confidence_band(model: SmoothingModel, view: View) -> list[Layer]:
    x, label = model.grid(view, 256), _("{level:4}% confidence band", level=100 * model.settings[LEVEL])
    return [Band("confidence", Role.ESTIMATE, x, *band, label=label)] if (band := model.band(x)) else []


def weight_layers(model: SmoothingModel, x: float) -> tuple[list[Layer], Floats, Floats]:
    """The probe's window and stems, with the y and normalised weight of each point inside."""
    if model.is_recommended:
        local = model.curve(model.quantile).local(x)
        span, near, y, weights = local.span, local.x, local.y, local.weights
    else:
        inside, weights = model.smoother.weights(x, h=model.h, kernel=model.kernel)
        span, near, y = (x - model.h, x + model.h), model.smoother.x[inside], model.smoother.y[inside]
    layers: list[Layer] = [window_shade(*span)]
    if len(y):
        axis = y_axis(model)
        layers += stems(near, axis.at(0.16 * weights / weights.max()) - axis.range[0], axis.range[0])
    if 0 < len(y) <= 300:
        # Heavier points are larger, which still shows when a zoom has left the stems out of view.
        grades = np.ceil(weights / weights.max() * _GRADES)
        layers += [
            Points(f"probe-points-{grade}", Role.MARK, near[mask], y[mask], size=0.8 + 0.7 * grade / _GRADES)
            for grade in range(1, _GRADES + 1)
            if (mask := grades == grade).any()
        ]
    return layers, y, weights


def local_layers(model: SmoothingModel, x: float) -> list[Layer]:
    """The line or parabola that the recommended estimate fits at x, across its window."""
    local = model.curve(model.quantile).local(x)
    at = model.grid(local.span, 128)
    return [
        Curve("probe-local", Role.MARK, at, local.curve(at)),
        Points("probe-estimate", Role.ESTIMATE, floats(x), model.predict(floats(x)), size=1.6),
    ]


def local_text(model: SmoothingModel, x: float, count: int) -> Text:
    at = floats(x)
    value = _("At x = {x} the estimate is {value}", x=input_at(model.state, x), value=float(model.predict(at)[0]))
    if band := model.band(at):
        value = _("{value}, within a band from {low} to {high}", value=value, low=band[0].item(), high=band[1].item())
    text = _(
        "It is read off the orange curve, which is fitted to the weighted points in the window: {count}.", count=count
    )
    return join(value, ".\n", text)


@memo
def criterion_curve(
    sample: Sample, kind: type[CurveSmoother], kernel: str, criterion: str, log: bool
) -> tuple[Floats, Floats, int]:
    """β, the score, and the place of the tuned β among them."""
    smoother, tuned = sample.smoother(kind), sample.tuning(kind, kernel, criterion).beta
    most = sample.plotted_beta(kind, kernel, criterion)
    scan = np.geomspace(sample.least_beta(kind), most, 48) if log else np.linspace(0, most, 101)
    betas = np.union1d(scan, [1 / 3, 1 / 2, tuned])
    scores = smoother.scores(smoother.step / betas, kernel=kernel, criterion=criterion, most=MOST_EXAMINED)
    return betas, scores, int(betas.searchsorted(tuned))


@memo
def _error_curve(sample: Sample, kind: type[CurveSmoother], kernel: str, log: bool) -> tuple[Floats, Floats, int]:
    betas, errors = sample.errors_by_beta(kind, kernel)
    best = sample.best_beta(kind, kernel)
    more = floats(best) if log else floats(best, np.linspace(0, 1, 21))
    betas, order = np.unique(floats(betas, more), return_index=True)
    return betas, floats(errors, sample.errors(kind, more, kernel))[order], int(betas.searchsorted(best))


def criteria(model: SmoothingModel) -> Figure:
    """A large sample's median gets only the criterion in use: the other would need its own tables."""
    sample, kind, log = model.sample, model.kind, model.settings[LOG_AXIS]
    curves: list[tuple[str, Role, Text, tuple[Floats, Floats, int]]] = [
        (name, role, CRITERION_NAMES[name], criterion_curve(sample, kind, model.kernel, name, log))
        for name, role in (("loo", Role.ESTIMATE), ("split", Role.RIVAL))
        if name == model.criterion or sample.n <= LARGE or kind is not MedianRegression
    ]
    if sample.channel:
        betas, errors, best = _error_curve(sample, kind, model.kernel, log)
        if kind is MedianRegression:  # Its criteria are in the units of y, not of y².
            curves.append(("error", Role.TRUTH, _("√(true error)"), (betas, np.sqrt(errors), best)))
        else:
            curves.append(("error", Role.TRUTH, _("True error"), (betas, errors, best)))
    # A log axis has no zero, so its left end, where the estimate is all but flat, stands for it.
    left = sample.least_beta(kind) if log else 0.0
    layers: list[Layer] = [Rule("now", Role.MARK, max(model.beta, left), label=_("Present {symbol}", symbol="β"))]
    for name, role, label, (betas, scores, best) in curves:
        layers.append(Curve(name, role, betas, scores, label=label))
        lowest = floats(max(betas[best], left)), floats(scores[best])
        layers.append(Points(f"{name}-minimum", role, *lowest, "diamond"))
        if name == model.criterion:  # One word explains all the diamonds.
            layers.append(Labels(f"{name}-minimum-name", role, *lowest, ("min",), movable=True))
    all_scores = [scores for *_rest, (_betas, scores, _best) in curves]
    log_y = log and min(scores.min() for scores in all_scores) > 0
    # The steep climb towards β = 0 would flatten the minima and the plateau.
    past_minima = extent(*(scores[best:] for *_rest, (_betas, scores, best) in curves))[1]
    top = min(1.05 * extent(*all_scores)[1], 3 * past_minima or np.inf) or 1
    return Figure(
        Axis("β", (left, sample.plotted_beta(kind, model.kernel, model.criterion)), log),
        Axis(_("Criterion"), log_extent(*all_scores, decades=6) if log_y else (0, top), log_y),
        tuple(layers),
        click=BETA,
        hint=_("Diamonds mark the minima. Click to set β."),
    )
