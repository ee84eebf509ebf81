"""The residuals against the model's value and the order of the runs, and on a normal plot."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, Text, _
from practilab.core.data.taking import Gathered
from practilab.core.framework.model import Undefined
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import Axis, Curve, Figure, Gesture, Layer, Points, Role, Rule, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.common import exclude_point, excluded_layers, has_rows
from practilab.core.labs.doe.model import DoeModel

_EXCLUDE = _("A double click excludes or restores a run.")


def _exclude_run(model: DoeModel, gesture: Gesture) -> LabState:
    if model.state.data is None or gesture.index >= len(model.state.data.x):
        raise InputError(_("This run was typed on the page “Runs”. Clear its cell there to leave it out."))
    return exclude_point(model, gesture)


def _runs(model: DoeModel, x: Floats, y: Floats) -> list[Layer]:
    """A point for each run, with a ring around the suspect one."""
    layers: list[Layer] = [
        Points("residuals", Role.SAMPLE, x, y, double_click=_exclude_run if has_rows(model.state) else None)
    ]
    if model.studentised and (run := model.studentised.suspect) is not None:
        label = _("Suspect: run {number}", number=int(model.observed.order[run]))
        layers.append(Points("suspect", Role.MARK, x[[run]], y[[run]], "ring", 2.2, label=label))
    return layers


def _about_zero(model: DoeModel, x_axis: Axis, layers: list[Layer], hint: Text) -> Figure:
    y = floats(*(layer.y for layer in layers if isinstance(layer, Points)))
    # Without a floor, an exact fit would show its rounding errors as if they meant something.
    reach = max(1.15 * float(np.abs(y).max()), 1e-6 * float(np.ptp(model.fit.fitted))) or 1.0
    zero = Rule("zero", Role.GUIDE, 0, vertical=False)
    return Figure(x_axis, Axis("y − ŷ", (-reach, reach)), (zero, *layers), hint=hint)


def against_model(model: DoeModel) -> Figure:
    fit = model.fit

    def missed(rows: Gathered) -> tuple[Floats, Floats]:
        predicted = fit.predict(rows.x) + model.block_shifts(rows.blocks)
        return predicted, rows.y - predicted

    layers = [*_runs(model, fit.fitted, fit.residuals), *excluded_layers(model.state, missed)]
    x = floats(*(layer.x for layer in layers if isinstance(layer, Points)))
    return _about_zero(model, Axis(_("Model ŷ"), padded(*extent(x))), layers, _EXCLUDE if has_rows(model.state) else "")


def against_order(model: DoeModel) -> Figure:
    order, residuals = model.observed.order.astype(float), model.fit.residuals
    in_turn = np.argsort(order)
    trace = Curve("trace", Role.SAMPLE, order[in_turn], residuals[in_turn], thin=True, faint=True)
    x_axis = Axis(_("Order of the runs"), (0, order.max() + 1))
    return _about_zero(model, x_axis, [trace, *_runs(model, order, residuals)], _("A trend here is a drift in time."))


def normal_plot(model: DoeModel) -> Figure:
    from scipy.special import ndtri

    if model.studentised is None:
        raise Undefined(_("The residuals hold no noise to plot. Add runs, or drop a term."))
    residuals = model.studentised.residuals
    ranks, count = residuals.argsort(kind="stable").argsort() + 1, np.isfinite(residuals).sum()
    scores = np.where(ranks <= count, ndtri((ranks - 0.375) / (count + 0.25)), np.nan)  # Blom's positions
    reach = 1.15 * float(np.nanmax(np.abs(floats(scores, residuals))))
    ends = floats(-reach, reach)
    return Figure(
        Axis(_("Normal score"), (-reach, reach)),
        Axis(_("Studentised residual"), (-reach, reach)),
        (Curve("normal", Role.GUIDE, ends, ends, label=_("Normal noise")), *_runs(model, scores, residuals)),
        hint=_("Normal noise lies along the line."),
    )


def suspect_run(model: DoeModel) -> Text:
    """A sentence on the run that the others contradict, or nothing."""
    if model.studentised is None or (run := model.studentised.suspect) is None:
        return ""
    runs = model.observed
    return _(
        "Check run {number}, at ({point}): its y is {y}, where the other runs predict {expected}.",
        number=int(runs.order[run]),
        point=model.shown_point(runs.u[run]),
        y=float(runs.y[run]),
        expected=float(runs.y[run] - model.studentised.miss),
    )
