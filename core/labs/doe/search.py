"""The climb to the optimum: the path of steepest ascent, recentring, and star points."""

from dataclasses import replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _
from practilab.core.framework.document import NO_RUNS, LabState, Runs
from practilab.core.framework.lab import Action, Gesture, Undefined
from practilab.core.framework.parameters import Value
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import Axis, Curve, Figure, Layer, Points, Role, floats
from practilab.core.labs.doe import journal
from practilab.core.labs.doe.journal import Results
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.objects import factor_ranges, object_of
from practilab.core.labs.doe.parameters import COMPOSITE, measured, planned
from practilab.core.labs.maps import map_axes

_STEPS_AHEAD = 3


def _sign(model: DoeModel) -> int:
    return 1 if model.settings.word("goal") == "maximum" else -1


def _path_point(model: DoeModel, step: int) -> Floats:
    # The direction comes from the plan alone: runs on the path must not bend it.
    ascent = model.fit_to(False).ascent
    if ascent is None:
        raise Undefined(_("The model is flat at the centre, so there is no direction to go in."))
    return model.coding[0] + step * _sign(model) * model.settings.number("stride") * ascent


def path(model: DoeModel) -> tuple[Floats, int]:
    """Points from the centre onwards, and how many steps along them have been run."""
    taken = 0
    while not model.state.data and journal.runs_at(model.runs, _path_point(model, taken + 1)):
        taken += 1
    return np.array([_path_point(model, step) for step in range(taken + _STEPS_AHEAD + 1)]), taken


def profile(model: DoeModel) -> Figure:
    points, taken = path(model)
    steps, along = np.arange(len(points), dtype=float), np.linspace(0, len(points) - 1, 60)
    predicted = model.fit_to(False).predict(np.linspace(points[0], points[-1], len(along)))
    layers: list[Layer] = [Curve("predicted", Role.ESTIMATE, along, predicted, label=_("The model predicts"))]
    y, hint = floats([]), _("Step along the path while y improves.")
    if taken:
        first = 0 if journal.runs_at(model.runs, points[0]) else 1
        made = points[first : taken + 1]
        y = model.outputs(made[:, None], journal.locate(model.runs, made, model.replicates))
        across = np.repeat(steps[first : taken + 1], model.replicates)
        layers.append(Points("measured", Role.SAMPLE, across, y.ravel(), label=_("Measured")))
        means = _sign(model) * Results(made, y).means
        if (means[:-1] > means[-1]).any():
            hint = _("The best point is behind you: recentre on it.")
    names = tuple(str(step) for step in range(len(steps)))
    x_axis = Axis(_("Step along the path"), (-0.2, steps[-1] + 0.2), names=names)
    return Figure(x_axis, Axis(model.output_name, padded(*extent(predicted, y), 0.08)), tuple(layers), hint=hint)


def _leaving_plan(model: DoeModel) -> Runs:
    return journal.recorded(model.runs, model.results.points, model.replicates)


def _changed(model: DoeModel, runs: Runs, values: dict[str, Value]) -> LabState:
    return replace(model.with_runs(runs), values=model.state.values | values)


def _centred_on(model: DoeModel, point: Floats) -> LabState:
    centre: dict[str, Value] = {f"centre_{j}": value for j, value in enumerate(point.tolist(), 1)}
    return _changed(model, _leaving_plan(model), centre)


def _step_along_path(model: DoeModel) -> LabState:
    points, taken = path(model)
    point, (low, high) = points[taken + 1], np.array(factor_ranges(model.settings)).T
    if model.settings.simulated and ((point < low) | (point > high)).any():
        raise InputError(_("The next step would leave the factors' ranges. Recentre on the best point."))
    return model.with_runs(journal.recorded(_leaving_plan(model), point[None], model.replicates))


def _recentre(model: DoeModel) -> LabState:
    points = np.vstack([model.results.points, model.earlier.points])
    with np.errstate(invalid="ignore"):
        means = _sign(model) * floats(model.results.means, model.earlier.means)
    if np.isnan(means).all():
        raise InputError(_("There are no measurements to choose the best point from."))
    best = points[np.nanargmax(means)]
    if np.allclose(model.coded(best), 0):
        if model.settings.word("plan") in COMPOSITE:
            raise InputError(_("The centre is already the best point. The quadratic model can place it better."))
        raise InputError(_("The centre is already the best point. Add star points to describe the optimum."))
    return _centred_on(model, best)


def _add_star_points(model: DoeModel) -> LabState:
    composite: dict[str, Value] = {
        "plan": "orthogonal",
        "cube": model.settings.word("plan"),
        "model": "quadratic",
    }
    return _changed(model, _leaving_plan(model), composite | {"dropped": ""})


def _go_to_optimum(model: DoeModel) -> LabState:
    fit = model.fit
    if fit.stationary_point is None or fit.stationary_kind != model.settings.word("goal"):
        raise InputError(_("The model has no optimum of the kind that you look for. Follow the path instead."))
    if not fit.stationary_inside:
        raise InputError(_("The stationary point is an extrapolation. Follow the path and recentre first."))
    return _centred_on(model, fit.stationary_point)


def move_plan(model: DoeModel, gesture: Gesture) -> LabState:
    """Drag the plan across the map, keeping its runs within the factors' ranges."""
    values, (centre, step), box = dict(model.state.values), model.coding, object_of(model.settings).box
    moves = gesture.x - gesture.start[0], gesture.y - gesture.start[1]
    for j, move in zip(map_axes(model.settings), moves, strict=True):
        low, high = box[j]
        reach = min(step[j] * np.abs(model.coded_plan[:, j]).max(), (high - low) / 3)
        digits = 4 - int(np.ceil(np.log10(high - low) + 1e-9))
        values[f"centre_{j + 1}"] = float(np.clip(round(centre[j] + move, digits), low + reach, high - reach))
    return replace(model.state, values=values)


ACTIONS: tuple[Action[DoeModel], ...] = (
    Action(
        "step",
        _("Step along the path"),
        _("Make the next run on the path of steepest ascent or descent"),
        _step_along_path,
        planned,
    ),
    Action(
        "recentre",
        _("Recentre on the best point"),
        _("Move the plan to the best run made so far"),
        _recentre,
        planned,
    ),
    Action(
        "add-stars",
        _("Add star points"),
        _("Complete a composite plan for the quadratic model, keeping the runs already made"),
        _add_star_points,
        lambda settings: planned(settings) and settings.word("plan") not in COMPOSITE,
    ),
    Action(
        "go-to-optimum",
        _("Centre on the optimum"),
        _("Move the plan to the model's stationary point, to check it"),
        _go_to_optimum,
        lambda settings: planned(settings) and settings.word("model") == "quadratic",
    ),
    Action(
        "clear-journal",
        _("Clear the journal"),
        _("Forget the earlier simulated runs"),
        lambda model: model.with_runs(NO_RUNS),
        lambda settings: planned(settings) and not measured(settings),
    ),
    Action(
        "erase-measurements",
        _("Erase all measurements"),
        _("Forget every y that you typed. Undo brings them back"),
        lambda model: model.with_runs(NO_RUNS),
        measured,
    ),
)
