"""The climb to the optimum: the path of steepest ascent, recentring, and star points."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _
from practilab.core.data.dataset import Dataset
from practilab.core.framework.model import Action, Undefined
from practilab.core.framework.parameters import Values
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import Axis, Curve, Figure, Gesture, Layer, Points, Role, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.doe import journal
from practilab.core.labs.doe.journal import NO_RUNS, Results
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.objects import object_of
from practilab.core.labs.doe.opening import in_words, like_plan
from practilab.core.labs.doe.optimum import best_point, goal_sign, uphill
from practilab.core.labs.doe.parameters import (
    ADDED,
    CENTRES,
    CUBE,
    DESCRIPTION,
    DROPPED,
    FACTORS,
    GOAL,
    MODEL,
    NAMES,
    PLAN,
    REPLICATES,
    STARS,
    STEPS,
    STRIDE,
    can_go_on,
    is_two_level,
    measured,
    planned,
)
from practilab.core.labs.doe.ranges import outside
from practilab.core.labs.doe.state import DoeState
from practilab.core.labs.maps import map_axes

_STEPS_AHEAD = 3


def _path_point(model: DoeModel, step: int) -> Floats:
    # The direction comes from the plan alone: runs on the path must not bend it.
    fit, start = model.fit_to(False)[0], model.coding[0].copy()
    gradient = fit.gradient(start)
    for j in in_words(model.state.data) if model.state.data else ():
        start[j] = 1 if goal_sign(model) * gradient[j] >= 0 else -1
    if (ascent := uphill(model, fit.gradient(start))) is None:
        raise Undefined(_("The model is flat at the centre, so there is no direction to go in."))
    return start + step * model.settings[STRIDE] * ascent


def path(model: DoeModel) -> tuple[Floats, int]:
    """Points from the centre onwards, and how many steps along them have been run."""
    taken = 0
    while journal.runs_at(model.state.runs, _path_point(model, taken + 1)):
        taken += 1
    return np.array([_path_point(model, step) for step in range(taken + _STEPS_AHEAD + 1)]), taken


def profile(model: DoeModel) -> Figure:
    points, taken = path(model)
    steps, along = np.arange(len(points), dtype=float), np.linspace(0, len(points) - 1, 60)
    predicted = model.fit_to(False)[0].predict(np.linspace(points[0], points[-1], len(along)))
    layers: list[Layer] = [Curve("predicted", Role.ESTIMATE, along, predicted, label=_("The model predicts"))]
    y, hint = floats([]), _("Step along the path while y improves.")
    if taken:
        first = 0 if journal.runs_at(model.state.runs, points[0]) else 1
        made = points[first : taken + 1]
        y = model.outputs(made[:, None], journal.locate(model.state.runs, made, model.replicates))
        across = np.repeat(steps[first : taken + 1], model.replicates)
        layers.append(Points("measured", Role.SAMPLE, across, y.ravel(), label=_("Measured")))
        means = goal_sign(model) * Results(made, y).means
        if (means[:-1] > means[-1]).any():
            hint = _("The best point is behind you: recentre on it.")
    names = tuple(str(step) for step in range(len(steps)))
    x_axis = Axis(_("Step along the path"), (-0.2, steps[-1] + 0.2), names=names)
    return Figure(x_axis, Axis(model.output_label, padded(*extent(predicted, y), 0.08)), tuple(layers), hint=hint)


def _centred_on(model: DoeModel, point: Floats) -> LabState:
    centre: Values = {each.name: value for each, value in zip(CENTRES, point.tolist(), strict=False)}
    if model.state.data:
        return _new_experiment(model, model.state.data, centre)
    return model.state.with_runs(model.journal_with_plan()).with_values(centre)


def _new_experiment(model: DoeModel, data: Dataset, centre: Values) -> LabState:
    """A two-level plan for the table's object, with its names and steps. The table stays in the list of sources."""
    if data.scales:
        raise InputError(_("A new plan takes only factors in numbers. Choose the others' levels, and leave them out."))
    values = centre | DoeState.REAL | FACTORS.to(model.factors) | REPLICATES.to(model.replicates)
    for j, step in enumerate(model.coding[1].tolist()):
        values |= STEPS[j].to(STEPS[j].check(step)) | NAMES[j].to(model.factor_name(j)[: NAMES[j].longest])
    blank = DoeState(model.state.values | {each.name: each.default for each in DESCRIPTION}, study=model.state.study)
    state = blank.with_values(values).following(blank)
    return state.with_values(
        like_plan(data) | MODEL.to("linear") | GOAL.to(model.settings[GOAL]) | DROPPED.to("") | ADDED.to("")
    )


def _step_along_path(model: DoeModel) -> LabState:
    points, taken = path(model)
    point = points[taken + 1][None]
    if planned(model.settings) and outside(model, point).any():
        raise InputError(_("The next step would leave the factors' ranges. Recentre on the best point."))
    return model.state.with_runs(journal.recorded(model.journal_with_plan(), point, model.replicates))


def _recentre(model: DoeModel) -> LabState:
    points = np.vstack([model.results.points, model.earlier.points])
    with np.errstate(invalid="ignore"):
        means = goal_sign(model) * floats(model.results.means, model.earlier.means)
    if np.isnan(means).all():
        raise InputError(_("There are no measurements to choose the best point from."))
    best = points[np.nanargmax(means)]
    if np.allclose(model.coded(best), 0):
        if not is_two_level(model.settings):
            raise InputError(_("The centre is already the best point. The quadratic model can place it better."))
        raise InputError(_("The centre is already the best point. Add star points to describe the optimum."))
    return _centred_on(model, best)


def _add_star_points(model: DoeModel) -> LabState:
    quadratic = MODEL.to("quadratic") | DROPPED.to("") | ADDED.to("")
    if data := model.state.data:
        if len(in_words(data)) == model.factors:
            raise InputError(_("Factors in words have no levels between or beyond the two."))
        return model.state.with_values(quadratic | STARS.to("rotatable"))
    composite = PLAN.to("orthogonal") | CUBE.to(model.settings[PLAN])
    return model.state.with_runs(model.journal_with_plan()).with_values(quadratic | composite)


def _go_to_optimum(model: DoeModel) -> LabState:
    return _centred_on(model, best_point(model))


def _clear_journal(model: DoeModel) -> LabState:
    return model.state.with_runs(NO_RUNS)


def move_plan(model: DoeModel, gesture: Gesture) -> LabState:
    """Drag the plan across the map, keeping its runs within the factors' ranges."""
    values, (centre, step), box = Values(), model.coding, object_of(model.settings).box
    moves = gesture.x - gesture.start[0], gesture.y - gesture.start[1]
    for j, move in zip(map_axes(model.settings), moves, strict=True):
        low, high = box[j]
        reach = min(step[j] * np.abs(model.coded_plan[:, j]).max(), (high - low) / 3)
        digits = 4 - int(np.ceil(np.log10(high - low) + 1e-9))
        values |= CENTRES[j].to(float(np.clip(round(centre[j] + move, digits), low + reach, high - reach)))
    return model.state.with_values(values)


STEP = Action(
    "step",
    _("Step along the path"),
    _("Make the next run on the path of steepest ascent or descent"),
    _step_along_path,
    can_go_on,
)
RECENTRE = Action(
    "recentre", _("Recentre on the best point"), _("Move the plan to the best run made so far"), _recentre, can_go_on
)
ADD_STARS = Action(
    "add-stars",
    _("Add star points"),
    _("Complete a composite plan for the quadratic model, keeping the runs already made"),
    _add_star_points,
    lambda settings: can_go_on(settings) and is_two_level(settings),
)
GO_TO_OPTIMUM = Action(
    "go-to-optimum",
    _("Centre on the optimum"),
    _("Move the plan to the model's best point within its region, to check it"),
    _go_to_optimum,
    lambda settings: planned(settings) and settings[MODEL] == "quadratic",
)
CLEAR_JOURNAL = Action(
    "clear-journal",
    _("Clear the journal"),
    _("Forget the earlier simulated runs"),
    _clear_journal,
    lambda settings: planned(settings) and not measured(settings),
)
ERASE_MEASUREMENTS = Action(
    "erase-measurements",
    _("Erase all measurements"),
    _("Forget every y that you typed. Undo brings them back"),
    _clear_journal,
    lambda settings: can_go_on(settings) and not settings.simulated,
)
