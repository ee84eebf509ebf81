"""The shape of the fitted surface, its best point within the plan, and where to go from there."""

import math
from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.text import Text, _, join, subscript
from practilab.core.doe.least_squares import without_rounding
from practilab.core.doe.optimum import Canonical
from practilab.core.doe.terms import is_square
from practilab.core.framework.model import Undefined
from practilab.core.framework.parameters import Option
from practilab.core.framework.scene import Prose, Table
from practilab.core.labs.doe.model import DoeModel
from practilab.core.labs.doe.opening import in_words
from practilab.core.labs.doe.parameters import GOAL, planned
from practilab.core.labs.doe.ranges import outside

_KINDS = {"maximum": _("Maximum"), "minimum": _("Minimum"), "saddle": _("Saddle"), "ridge": _("Ridge")}


def goal_of(model: DoeModel) -> Literal["maximum", "minimum"]:
    return "maximum" if model.settings[GOAL] == "maximum" else "minimum"


def goal_sign(model: DoeModel) -> int:
    """Times y, it gives what is to be made as large as possible."""
    return 1 if goal_of(model) == "maximum" else -1


def best_point(model: DoeModel) -> Floats:
    return model.fit.best_point(goal_of(model))


def is_at_optimum(model: DoeModel) -> bool:
    return model.fit.stationary_kind == goal_of(model) and model.fit.stationary_inside


def uphill(model: DoeModel, gradient: Floats) -> Floats | None:
    """A step towards the goal in natural units, with 1 as its largest coded part. A factor in words cannot move."""
    gradient = gradient * goal_sign(model)
    gradient[in_words(model.state.data) if model.state.data else []] = 0
    return gradient / np.abs(gradient).max() * model.coding[1] if gradient.any() else None


def why_unnamed(model: DoeModel) -> Text:
    fit = model.fit
    if fit.canonical:
        if fit.stationary_kind:
            return _("The model is a rising ridge, with no stationary point.")
        return _("No stationary point is named: the surface bends no more than the noise explains.")
    if max(map(len, fit.terms)) > 2 and any(map(is_square, fit.terms)):
        return _("No stationary point is named: the model has a term of more than two factors.")
    return _("No stationary point is named: that takes a model with all its squares.")


def stationary_kind(model: DoeModel) -> Option:
    fit = model.fit
    if fit.stationary_kind is None:
        raise Undefined(why_unnamed(model))
    label = _KINDS[fit.stationary_kind]
    outside = fit.stationary_kind != "ridge" and not fit.stationary_inside
    return Option(fit.stationary_kind, _("{kind}, extrapolated", kind=label) if outside else label)


def _value_at(model: DoeModel, point: Floats) -> float:
    return float(without_rounding(model.fit.predict(point), np.abs(model.fit.beta).sum()))


def _shape(model: DoeModel) -> Text:
    fit, point = model.fit, model.fit.stationary_point
    if fit.stationary_kind == "ridge":
        return _("A ridge: along some direction the surface bends no more than the noise explains.")
    if point is None or fit.stationary_kind is None:
        return why_unnamed(model)
    kind, where = _KINDS[fit.stationary_kind], model.shown_point(point)
    if not fit.stationary_inside:
        return _("{kind} at ({point}): outside the plan's region, so it is an extrapolation.", kind=kind, point=where)
    return _("{kind} at ({point}), where the model gives {y}.", kind=kind, point=where, y=_value_at(model, point))


def _advice(model: DoeModel) -> list[Text]:
    fit, best = model.fit, best_point(model)
    if is_at_optimum(model):
        return []
    where, y = model.shown_point(best), _value_at(model, best)
    if goal_of(model) == "maximum":
        advice: list[Text] = [_("Within the plan, the model is highest at ({point}): {y}.", point=where, y=y)]
    else:
        advice = [_("Within the plan, the model is lowest at ({point}): {y}.", point=where, y=y)]
    if (ridge := _crest(model)) and ridge.is_level_ridge:
        along = ridge.axes[:, np.where(ridge.curved, np.inf, np.abs(ridge.eigenvalues)).argmin()]
        move = _rounded(model, along / np.abs(along).max() * fit.step)
        advice.append(_("It does about as well anywhere in the direction ±({move:3}).", move=move))
    elif (move_on := way_on(model)) is not None:
        advice.append(_("From there, go on in the direction ({move:3}).", move=_rounded(model, move_on)))
    return advice


def _crest(model: DoeModel) -> Canonical | None:
    """A ridge that bends away from the goal on every side, so that the best points lie along it."""
    form, sign = model.fit.canonical, goal_sign(model)
    return form if form and form.kind == "ridge" and (sign * form.eigenvalues[form.curved] < 0).all() else None


def way_on(model: DoeModel) -> Floats | None:
    """The step to take from the best point: along a ridge, or else where the model improves fastest."""
    if ridge := _crest(model):
        flat = ridge.axes[:, ~ridge.curved]
        gradient = flat @ (model.fit.gradient(model.fit.centre) @ flat)
    else:
        gradient = model.fit.gradient(best_point(model))
    gradient = gradient * (np.abs(gradient) > 1e-5 * np.abs(model.fit.beta[1:]).sum())
    if planned(model.settings) and (move := uphill(model, gradient)) is not None:
        gradient = gradient * ~outside(model, best_point(model) + 1e-3 * move)  # A factor at its limit stays there.
    return uphill(model, gradient)


def _rounded(model: DoeModel, move: Floats) -> tuple[float, ...]:
    return tuple(((move / model.fit.step).round(2) * model.fit.step).tolist())


def summary(model: DoeModel) -> Text:
    """For a model with squares: what its stationary point is and, unless that is the optimum, what to do."""
    if not any(map(is_square, model.fit.terms)):
        return ""
    return join(_shape(model), *_advice(model), separator=" ")


def description(model: DoeModel) -> Prose:
    fit, lines = model.fit, [_shape(model), *_advice(model)]
    if fit.error_source != "none":
        low, high = map(float, fit.band(best_point(model)))
        level = 100 * (1 - fit.significance)
        interval = _(
            "At the best point, the mean of y lies between {low} and {high} ({level:3}%).",
            low=low,
            high=high,
            level=level,
        )
        lines.append(interval)
    if fit.adequate is False:
        lines.append(_("The model is not adequate, so confirm this by a run."))
    return Prose(tuple((line,) for line in lines))


def eigenvalues(model: DoeModel) -> Table:
    if (canonical := model.fit.canonical) is None:
        raise Undefined(why_unnamed(model))
    errors = [None if math.isnan(error) else error for error in canonical.errors.tolist()]
    axes = zip(canonical.eigenvalues.tolist(), errors, canonical.axes.T.round(3).tolist(), strict=True)
    return Table(
        ("", "λ", "s(λ)", *("x" + subscript(j + 1) for j in range(model.factors))),
        tuple(("z" + subscript(i), value, error, *axis) for i, (value, error, axis) in enumerate(axes, 1)),
        strong_rows=frozenset(np.flatnonzero(canonical.curved).tolist()),
        footnote=_("Along its axis z, the model bends as λz². Bold λ differ significantly from zero."),
    )
