"""Candidate parametric models side by side, ranked by how well they predict held-out points."""

import math
from dataclasses import replace

import numpy as np

from practilab.core.base.text import Text, _, join
from practilab.core.fitting.polynomials import MAX_TERMS
from practilab.core.framework.model import Undefined, View
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import (
    Axis,
    Cell,
    Curve,
    Figure,
    Gesture,
    Layer,
    Points,
    Role,
    Rule,
    Table,
    floats,
)
from practilab.core.framework.state import LabState
from practilab.core.labs.median.model import MedianModel, Structure
from practilab.core.labs.median.parameters import DEGREE, MODEL, MOST_DEGREE
from practilab.core.labs.median.robustness import median_curve
from practilab.core.labs.smoothing.figures import scatter

_KERNEL, _PREFERRED = _("Kernel estimate"), _("preferred")
_MEASURES: tuple[tuple[str, Text], ...] = (
    ("closeness", _("Closeness")),
    ("correlation", "R"),
    ("fit_ratio", "Δ₁/Δ₁ᵖ"),
    ("delta_1p", "Δ₁ᵖ"),
)


def _candidates(model: MedianModel) -> list[Structure]:
    """The polynomials that the sample can determine, and the chosen model."""
    most_terms, chosen = min(MAX_TERMS, model.sample.n), model.structure
    degrees = range(1, model.settings[MOST_DEGREE] + 1)
    found = {degree for degree in degrees if math.comb(degree + model.settings.inputs, degree) <= most_terms}
    return [*sorted(found | {chosen})] if isinstance(chosen, int) else [*sorted(found), chosen]


def _measures(model: MedianModel, structure: Structure) -> list[float]:
    found = model.estimated(structure)
    return [getattr(found, name) for name, _label in _MEASURES]


def _scores(model: MedianModel, candidates: list[Structure]) -> list[float]:
    """The held-out score of each candidate, or NaN, and last that of the kernel estimate."""

    def score(structure: Structure) -> float:
        try:
            return model.held_out(structure)
        except Undefined:
            return math.nan

    return [*map(score, candidates), model.score("loo")]


def _ranking(model: MedianModel, candidates: list[Structure]) -> list[int]:
    """The places of the candidates that have a score, best first. Of those within 1% of the best, the simplest."""
    scores, rounding = _scores(model, candidates)[:-1], 1e-9 * model.estimated(model.structure).delta_y
    scored = [place for place, score in enumerate(scores) if not math.isnan(score)]
    best = 1.01 * min((scores[place] for place in scored), default=0) + rounding
    return sorted(scored, key=lambda place: (max(scores[place], best), len(model.fit(candidates[place]).parameters)))


def _cell(value: float) -> Cell:
    return _("undefined") if math.isnan(value) else value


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
    *scores, kernel_score = _scores(model, candidates)
    ranks: dict[int, Cell] = {
        place: rank if rank > 1 else join("1, ", _PREFERRED)
        for rank, place in enumerate(_ranking(model, candidates), 1)
    }
    rows: list[tuple[Cell, ...]] = []
    for place, (structure, score) in enumerate(zip(candidates, scores, strict=True)):
        size, measures = len(model.fit(structure).parameters), _measures(model, structure)
        rows.append((_name(structure), size, ranks.get(place), *map(_cell, (score, *measures))))
    in_sample = model.estimated(model.structure).delta_1
    rows.append((_KERNEL, None, None, _cell(kernel_score), None, None, None, in_sample))
    return Table(
        (_("Model"), _("Parameters"), _("Rank"), _("Held-out Δ₁ᵖ"), *(label for _name, label in _MEASURES)),
        tuple(rows),
        strong_rows=frozenset({candidates.index(model.structure)}),
        click=choose_candidate,
        hint=_("Click a model's name to choose it."),
        footnote=_(
            "Held-out Δ₁ᵖ is the mean absolute error at points left out of the fit; within 1%, the simpler model wins. "
            "For the kernel estimate the row gives Δ₁."
        ),
    )


def comparison_figure(model: MedianModel) -> Figure:
    candidates = _candidates(model)
    places = np.arange(len(candidates), dtype=float)
    *scores, kernel_score = _scores(model, candidates)
    held_out, in_sample = floats(scores), floats([model.estimated(each).delta_1p for each in candidates])
    layers: list[Layer] = [Rule("now", Role.MARK, candidates.index(model.structure), label=_("Chosen"))]
    if math.isfinite(kernel_score):
        layers.append(Rule("kernel", Role.ESTIMATE, kernel_score, vertical=False, label=_KERNEL))
    layers += [
        Curve("in-sample", Role.SAMPLE, places, in_sample, label=_("On the sample")),
        Points("in-sample-points", Role.SAMPLE, places, in_sample),
        Curve("held-out", Role.MODEL, places, held_out, label=_("Held out")),
        Points("held-out-points", Role.MODEL, places, held_out, size=1.2),
    ]
    best = _ranking(model, candidates)[:1]
    layers.append(Points("preferred", Role.TRUTH, places[best], held_out[best], "ring", 2, label=_("Preferred")))
    # An overfitted model can miss by any amount, and must not flatten the rest.
    low, high = extent(in_sample, floats(kernel_score), held_out[best], held_out[held_out < 2 * in_sample.max()])
    names = tuple(str(each) if isinstance(each, int) else "Ŷ(x)" for each in candidates)
    return Figure(
        Axis(_("Degree"), (-0.4, len(places) - 0.6), names=names),
        Axis("Δ₁ᵖ", padded(low, high, 0.12)),
        tuple(layers),
        click=choose_candidate,
        hint=_("More terms always help on the sample. On held-out points they help only while they follow the signal."),
    )


def choose_candidate(model: MedianModel, gesture: Gesture) -> LabState:
    candidates = _candidates(model)
    place = gesture.index if gesture.index >= 0 else int(np.clip(round(gesture.x), 0, len(candidates) - 1))
    structure = candidates[place] if place < len(candidates) else None  # The last row is the kernel estimate.
    if not isinstance(structure, int):
        return model.state
    return model.state.with_values(MODEL.to("polynomial") | DEGREE.to(structure))
