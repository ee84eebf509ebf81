"""Golden section and interval halving, one iteration at a time."""

import numpy as np

from practilab.core.base.text import Text, _
from practilab.core.framework.model import Action
from practilab.core.framework.ranges import extent, padded
from practilab.core.framework.scene import Axis, Bars, Curve, Figure, Points, Role, Table, floats, strokes
from practilab.core.framework.state import LabState
from practilab.core.kernel.tuning import first_lowest
from practilab.core.labs.regression.model import RegressionModel
from practilab.core.labs.regression.parameters import ITERATION
from practilab.core.labs.smoothing.figures import CRITERION_NAMES, criterion_curve
from practilab.core.labs.smoothing.parameters import BETA, RULE

_CLOSE_ENOUGH = 1.005


def found_beta(model: RegressionModel) -> float:
    """The best trial of the present iteration."""
    step = model.search_so_far[-1]
    return step.trials[first_lowest(step.scores)]


def middle(model: RegressionModel) -> float:
    step = model.search_so_far[-1]
    return (step.low + step.high) / 2


def _next_iteration(model: RegressionModel) -> LabState:
    iteration = min(model.settings[ITERATION] + 1, model.last_iteration)
    return model.state.with_values(ITERATION.to(iteration))


def _take_beta(model: RegressionModel) -> LabState:
    return model.state.with_values(RULE.to("beta") | BETA.to(found_beta(model)))


ACTIONS = (
    Action("next-iteration", _("Next iteration"), _("Narrow the bracket once more"), _next_iteration),
    Action("take-beta", _("Use this β"), _("Set β to the best point of this iteration"), _take_beta),
)


def bracket(model: RegressionModel) -> Figure:
    betas, scores, best = criterion_curve(model.sample, model.kind, model.kernel, model.criterion, False)
    steps = model.search_so_far
    now, name = steps[-1], CRITERION_NAMES[model.criterion]
    # The steep climb towards β = 0 would flatten the part where the search goes on.
    low, high = extent(scores[best:], *(floats(step.scores) for step in model.search))
    high = max(high, min(float(scores.max()), high + 0.3 * (high - low) + 0.3 * low))
    bottom, top = padded(low - 0.35 * (high - low), high)
    levels = bottom + (low - bottom) * (0.9 - 0.8 * np.arange(len(steps)) / model.last_iteration)
    starts, ends, cap = [step.low for step in steps], [step.high for step in steps], 0.012 * (top - bottom)
    ladder = (
        floats(strokes(starts, ends), strokes(starts, starts), strokes(ends, ends)),
        floats(strokes(levels, levels), *[strokes(levels - cap, levels + cap)] * 2),
    )
    sides = floats(now.low), floats(now.high), floats(-np.inf), floats(np.inf)
    return Figure(
        Axis("β", (0, float(betas[-1]))),
        Axis(name, (bottom, top)),
        (
            Bars("bracket", Role.MARK, *sides, faint=True, label=_("Present bracket")),
            Curve("ladder", Role.MARK, *ladder, label=_("Brackets so far")),
            Curve("criterion", Role.ESTIMATE, betas, scores, label=name),
            Points("minimum", Role.TRUTH, floats(betas[best]), floats(scores[best]), "star", label=_("Lowest of all")),
            Points(
                "trials", Role.RIVAL, floats(now.trials), floats(now.scores), "diamond", 1.3, label=_("Points compared")
            ),
        ),
        hint=_progress(model),
    )


def _progress(model: RegressionModel) -> Text:
    if len(model.search_so_far) < model.last_iteration:
        return _("The bars under the curve are the brackets so far, the first on top.")
    lowest = model.sample.tuning(model.kind, model.kernel, model.criterion)
    found = model.smoother.score(
        h=model.smoother.h_for(found_beta(model)), kernel=model.kernel, criterion=model.criterion
    )
    if found <= _CLOSE_ENOUGH * lowest.score:
        return _("The search has ended at β = {beta:3}, within 0.5% of the lowest score.", beta=found_beta(model))
    return _(
        "The search has ended at β = {beta:3} and missed the lowest score, at β = {best:3}.",
        beta=found_beta(model),
        best=lowest.beta,
    )


def iterations(model: RegressionModel) -> Table:
    steps, name = model.search_so_far, CRITERION_NAMES[model.criterion]
    trials = len(steps[0].trials)
    rows = []
    for number, step in enumerate(steps, 1):
        pairs = [value for pair in zip(step.trials, step.scores, strict=True) for value in pair]
        rows.append((number, step.low, step.high, *pairs, *[None] * (2 * trials - len(pairs))))
    return Table(("№", _("From"), _("To"), *("β", name) * trials), tuple(rows), strong_rows=frozenset({len(rows) - 1}))
