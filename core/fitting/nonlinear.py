"""Fits the parameters of a typed formula, by least absolute deviations or by least squares."""

import math
from dataclasses import dataclass, replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _
from practilab.core.fitting.lad import binary_scale
from practilab.core.fitting.linear import Loss
from practilab.core.fitting.problem import SLOPE_PRECISION, Estimate, Problem, problem_of
from practilab.core.fitting.search import promising_shapes
from practilab.core.formula.evaluation import Formula

_SEARCH_POINTS = 300
_POLISH_POINTS = 5000
_MAX_STEPS = 40
_SETTLED = 1e-8  # a step that promises a smaller share of the loss is not worth taking
_NEARLY_SETTLED = 1e-4  # enough at a kink of the absolute loss, where the steps zigzag
_AS_GOOD = 1 + 1e-6


@dataclass(frozen=True)
class FormulaFit:
    parameters: dict[str, float]
    loss: float
    """The mean absolute or mean squared residual."""
    converged: bool
    """For a nonlinear formula, this means a local minimum: the best of those that were found."""


def fit_formula(
    formula: Formula,
    inputs: dict[str, Floats],
    y: Floats,
    start: dict[str, float] | None = None,
    loss: Loss = "absolute",
    *,
    search: bool = True,
) -> FormulaFit:
    """The parameters of least loss. `start` adds a starting point, and may give only some of them.

    Without a `search` the fit only descends from `start`, which must then give them all.
    """
    problem = problem_of(formula, inputs, y, loss)
    with np.errstate(all="ignore"):  # wild trial values overflow, and simply lose
        if not problem.shape_names:
            best = problem.complete(np.empty(0))
        elif start and not search:
            best = _descend(problem, np.array([start[name] for name in problem.shape_names]), steps=6)
        else:
            best = _search(problem, start or {})
    if not math.isfinite(best.loss):
        raise InputError(_("The formula is undefined or too large at some points. Change it, or its starting values."))
    values = problem.named(best.shape, best.linear)
    parameters = {name: float(values[name][0]) for name in formula.parameters}
    return FormulaFit(parameters, best.loss, converged=best.converged or not problem.shape_names)


def _search(problem: Problem, start: dict[str, float]) -> Estimate:
    """A rough global search on a few points, then fewer and fewer descents on more and more points."""
    few, more = problem.thinned(_SEARCH_POINTS), problem.thinned(_POLISH_POINTS)
    steps = 2 * len(problem.shape_names)
    rivals = _ranked([_descend(few, shape, steps) for shape in promising_shapes(few)])[:2]
    best = _without_needless_signs(more, _ranked([_descend(more, rival.shape) for rival in rivals])[0])
    if any(name in start for name in problem.shape_names):
        shape = [start.get(name, found) for name, found in zip(problem.shape_names, best.shape, strict=True)]
        own = _descend(more, np.array(shape, dtype=np.float64))
        # Several parameters can trade places, as two peaks do. Then the start wins a tie, and so sets their order.
        best = own if len(shape) > 1 and own.loss <= best.loss * _AS_GOOD else _ranked([own, best])[0]
    return best if more is problem else _descend(problem, best.shape, steps=6)


def _ranked(estimates: list[Estimate]) -> list[Estimate]:
    """Best first. On a regular grid many frequencies fit equally well: prefer the smallest."""
    least = min(estimate.loss for estimate in estimates) * _AS_GOOD
    return sorted(estimates, key=lambda estimate: (max(estimate.loss, least), np.abs(estimate.shape).sum()))


def _without_needless_signs(problem: Problem, estimate: Estimate) -> Estimate:
    """A width that is only ever squared fits as well with either sign, and reads better as a positive number."""
    for j in np.flatnonzero(estimate.shape < 0):
        shape = estimate.shape.copy()
        shape[j] *= -1
        if (mirrored := problem.complete(shape)).loss <= estimate.loss * (1 + _SETTLED):
            estimate = replace(mirrored, converged=estimate.converged)
    return estimate


def _descend(problem: Problem, shape: Floats, steps: int = _MAX_STEPS) -> Estimate:
    """Gauss–Newton: fit the linearised formula, and halve the step towards that fit until it helps."""
    estimate = problem.complete(shape)
    rounding = problem.mean_loss(1e-13 * problem.y)
    promised, length = math.inf, 1.0
    for _step in range(steps):
        checkpoint()
        if estimate.loss <= rounding:
            return replace(estimate, converged=True)
        slopes = problem.slopes(estimate.shape, estimate.linear)
        columns, target = problem.linear_problem(estimate.shape)
        change, linearised_loss = problem.solve(np.vstack([_without_repeats(slopes, columns), columns]), target)
        # A parameter with no slope, such as the place of a jump, cannot be tuned in this way.
        if math.isinf(linearised_loss) or not slopes.any():
            return estimate
        # A promise below zero means that rounding has taken over, as when parameters run off to infinity.
        promised = abs(1 - linearised_loss / estimate.loss) if slopes.any(axis=1).all() else math.inf
        if promised < _SETTLED:
            break
        while (trial := problem.complete(estimate.shape + length * change[: len(shape)])).loss >= estimate.loss:
            length /= 2
            if length < 1e-4:
                return replace(estimate, converged=promised < _NEARLY_SETTLED)
        gained, estimate, length = 1 - trial.loss / estimate.loss, trial, min(1, 2 * length)
        if gained < _SETTLED:
            break
    return replace(estimate, converged=promised < _NEARLY_SETTLED)


def _without_repeats(slopes: Floats, columns: Floats) -> Floats:
    """Zero for a slope that others already give, as b's in a·b·x. Its rounding errors would pass for a way down."""
    rows = np.vstack([columns, slopes])
    if len(rows) > rows.shape[1] or not np.isfinite(rows).all():
        return slopes
    triangle = np.asarray(np.linalg.qr((rows / binary_scale(rows)).T, mode="r"))
    is_new = np.abs(triangle.diagonal()) > SLOPE_PRECISION * np.linalg.norm(triangle, axis=0)
    return np.where(is_new[len(columns) :, None], slopes, 0)
