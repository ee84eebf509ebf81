"""Parametric models: one fit in detail, and several candidates side by side."""

import math
from dataclasses import replace

import numpy as np

from practilab.core.base.text import Text, _
from practilab.core.fitting.polynomials import MAX_TERMS
from practilab.core.framework.model import View
from practilab.core.framework.ranges import extent
from practilab.core.framework.scene import Axis, Cell, Curve, Figure, Gesture, Layer, Points, Role, Rule, Table, floats
from practilab.core.framework.state import LabState
from practilab.core.labs.median.model import MedianModel, Structure
from practilab.core.labs.median.parameters import DEGREE, MODEL, MOST_DEGREE
from practilab.core.labs.median.robustness import median_curve
from practilab.core.labs.median.several import SeveralInputsModel
from practilab.core.labs.smoothing.figures import scatter

ABSOLUTE, SQUARES = _("Least absolute deviations"), _("Least squares")
_MEASURES: tuple[tuple[str, Text], ...] = (
    ("closeness", _("Closeness")),
    ("correlation", "R"),
    ("fit_ratio", "Δ₁/Δ₁ᵖ"),
    ("delta_1p", "Δ₁ᵖ"),
)


def fits(model: MedianModel, view: View) -> Figure:
    absolute, squares = model.fit(model.structure), model.fit(model.structure, "squared")
    if isinstance(model, SeveralInputsModel):
        return model.map_of(absolute.predict, Role.MODEL, ABSOLUTE)
    x = model.grid(view)
    curves: list[Layer] = [
        replace(median_curve(model, view), thin=True),
        Curve("squares", Role.RIVAL_MODEL, x, squares.predict(x[:, None]), label=SQUARES),
        Curve("model", Role.MODEL, x, absolute.predict(x[:, None]), label=ABSOLUTE),
    ]
    return scatter(model, view, [], curves)


def squares_map(model: MedianModel) -> Figure:
    assert isinstance(model, SeveralInputsModel)
    return model.map_of(model.fit(model.structure, "squared").predict, Role.RIVAL_MODEL, SQUARES)


def coefficients(model: MedianModel) -> Table:
    both = model.fit(model.structure), model.fit(model.structure, "squared")
    residuals = [model.sample.y - fit.predict(model.sample.inputs) for fit in both]
    rows: list[tuple[Cell, ...]] = [(name, *(fit.parameters[name] for fit in both)) for name in both[0].parameters]
    rows.append((_("Mean absolute residual"), *(float(np.abs(each).mean()) for each in residuals)))
    rows.append((_("Mean squared residual"), *(float((each**2).mean()) for each in residuals)))
    heading = _("Coefficient of") if isinstance(model.structure, int) else _("Parameter")
    return Table((heading, ABSOLUTE, SQUARES), tuple(rows), digits=6)


def _candidates(model: MedianModel) -> list[Structure]:
    """The polynomials that the sample can determine, and the chosen model."""
    most_terms, chosen = min(MAX_TERMS, model.sample.n), model.structure
    degrees = range(1, model.settings[MOST_DEGREE] + 1)
    found = {degree for degree in degrees if math.comb(degree + model.settings.inputs, degree) <= most_terms}
    return [*sorted(found | {chosen})] if isinstance(chosen, int) else [*sorted(found), chosen]


def _measures(model: MedianModel, structure: Structure) -> list[float]:
    found = model.estimated(structure)
    return [getattr(found, name) for name, _label in _MEASURES]


def _name(structure: Structure) -> Text:
    return _("Degree {degree}", degree=structure) if isinstance(structure, int) else structure[0]


def candidate_curves(model: MedianModel, view: View) -> Figure:
    x = model.grid(view, 256)
    others = [model.fit(each).predict(x[:, None]) for each in _candidates(model) if each != model.structure]
    all_x, all_y = np.tile(floats(x, np.nan), len(others)), floats([], *(floats(y, np.nan) for y in others))
    curves: list[Layer] = [
        Curve("others", Role.MODEL, all_x, all_y, faint=True, label=_("Other candidates")),
        replace(median_curve(model, view), thin=True),
        Curve("model", Role.MODEL, x, model.fit(model.structure).predict(x[:, None]), label=_name(model.structure)),
    ]
    return scatter(model, view, [], curves)


def comparison_table(model: MedianModel) -> Table:
    candidates = _candidates(model)
    rows = []
    for structure in candidates:
        cells = (_("undefined") if math.isnan(value) else value for value in _measures(model, structure))
        rows.append((_name(structure), len(model.fit(structure).parameters), *cells))
    return Table(
        (_("Model"), _("Parameters"), *(label for _name, label in _MEASURES)),
        tuple(rows),
        strong_rows=frozenset({candidates.index(model.structure)}),
        click=choose_candidate,
        hint=_("Click a model's name to choose it."),
    )


def comparison_figure(model: MedianModel) -> Figure:
    candidates = _candidates(model)
    places = np.arange(len(candidates), dtype=float)
    layers: list[Layer] = [
        Rule("one", Role.GUIDE, 1, vertical=False),
        Rule("now", Role.MARK, candidates.index(model.structure)),
    ]
    measures = np.array([_measures(model, each) for each in candidates]).T
    measures[3] /= model.estimated(model.structure).delta_y
    labels = [*(label for _name, label in _MEASURES[:3]), "Δ₁ᵖ/Δᵧ"]
    for series, (values, label) in enumerate(zip(measures, labels, strict=True)):
        layers.append(Curve(f"line-{series}", Role.SERIES, places, values, series=series, label=label))
        layers.append(Points(f"points-{series}", Role.SERIES, places, values, series=series))
    low, high = extent(measures, floats(0, 1.1))
    names = tuple(str(each) if isinstance(each, int) else "Ŷ(x)" for each in candidates)
    return Figure(
        Axis(_("Degree"), (-0.4, len(places) - 0.6), names=names),
        Axis(_("Ratio"), (low, min(high * 1.03, 3))),
        tuple(layers),
        click=choose_candidate,
        hint=_("Where the curves level off, more terms no longer help."),
    )


def choose_candidate(model: MedianModel, gesture: Gesture) -> LabState:
    candidates = _candidates(model)
    structure = candidates[
        gesture.index if gesture.index >= 0 else int(np.clip(round(gesture.x), 0, len(candidates) - 1))
    ]
    if not isinstance(structure, int):
        return model.state
    return model.state.with_values(MODEL.to("polynomial") | DEGREE.to(structure))
