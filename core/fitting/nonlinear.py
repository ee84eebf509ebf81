"""Fits the parameters of a typed formula, by least absolute deviations or by least squares.

Most formulas are linear in some of their parameters: a0 + a1*sin(a2*x) is, in a0 and a1. Those are
always solved exactly, so the search runs only over the rest, which are here called the shape.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Indices, finite_array
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _
from practilab.core.fitting.lad import binary_scale, fit_lad
from practilab.core.fitting.starts import rough_residuals, shapes_around, trial_shapes
from practilab.core.formula.evaluation import Formula

Loss = Literal["absolute", "squared"]
MAX_PARAMETERS = 30
_SEARCH_POINTS = 500
_POLISH_POINTS = 5000
_TRIALS_AT_ONCE = 100
_MAX_STEPS = 40
_SETTLED = 1e-8  # a step that promises a smaller share of the loss is not worth taking
_NEARLY_SETTLED = 1e-4  # enough at a kink of the absolute loss, where the steps zigzag


@dataclass(frozen=True)
class FormulaFit:
    parameters: dict[str, float]
    loss: float
    """The mean absolute or mean squared residual."""
    converged: bool
    """For a nonlinear formula, this means a local minimum: the best of those that were found."""
    linear: bool


def fit_formula(
    formula: Formula,
    inputs: dict[str, Floats],
    y: ArrayLike,
    start: dict[str, float] | None = None,
    loss: Loss = "absolute",
) -> FormulaFit:
    """The parameters of least loss. `start` adds a starting point, and may give only some of them."""
    problem = _checked_problem(formula, inputs, y, loss)
    for name, value in (start or {}).items():
        finite_array(value, name, dimensions=(0,))
        if name not in formula.parameters:
            raise InputError(_("The formula has no parameter {name} to start from.", name=name))
    with np.errstate(all="ignore"):  # wild trial values overflow, and simply lose
        best = _search(problem, start or {}) if problem.shape_names else problem.complete(np.empty(0))
    if not math.isfinite(best.loss):
        raise InputError(_("The formula is undefined or too large at some points. Change it, or its starting values."))
    values = problem.named(best.shape, best.linear)
    return FormulaFit(
        {name: float(values[name][0]) for name in formula.parameters},
        best.loss,
        converged=best.converged or not problem.shape_names,
        linear=not problem.shape_names,
    )


@dataclass(frozen=True)
class _Estimate:
    shape: Floats
    linear: Floats
    loss: float
    converged: bool = False


@dataclass(frozen=True)
class _Problem:
    """Parameters run along the last axis, so a stack of them is evaluated in one call."""

    formula: Formula
    inputs: dict[str, Floats]
    y: Floats
    loss: Loss
    shape_names: tuple[str, ...]
    linear_names: tuple[str, ...]

    def named(self, shape: Floats, linear: Floats) -> dict[str, Floats]:
        groups = ((self.shape_names, shape), (self.linear_names, linear))
        return {name: values[..., j, None] for names, values in groups for j, name in enumerate(names)}

    def predict(self, shape: Floats, linear: Floats) -> Floats:
        return self.formula(**self.inputs, **self.named(shape, linear))

    def mean_loss(self, residuals: Floats) -> Floats:
        mean = np.mean(np.abs(residuals) if self.loss == "absolute" else residuals**2, axis=-1)
        return np.where(np.isnan(mean), np.inf, mean)

    def linear_problem(self, shape: Floats) -> tuple[Floats, Floats]:
        """What each linear parameter multiplies, and the part of y that is left for them to fit."""
        size = len(self.linear_names)
        rest = self.predict(shape, np.zeros(size))
        # A probe as large as the rest of the formula is not lost in rounding beside it.
        probe = np.maximum(binary_scale(rest), 1)
        columns = np.empty((*rest.shape[:-1], size, len(self.y)))
        for j, unit in enumerate(np.eye(size)):
            columns[..., j, :] = (self.predict(shape, probe * unit) - rest) / probe
        return columns, self.y - rest

    def solve(self, columns: Floats, target: Floats) -> tuple[Floats, float]:
        """The best coefficients of the columns, and their loss."""
        if not (len(columns) and np.isfinite(columns).all() and np.isfinite(target).all()):
            return np.zeros(len(columns)), math.inf if len(columns) else float(self.mean_loss(target))
        if self.loss == "absolute":
            coefficients = fit_lad(columns.T, target).coefficients
        else:
            scales = binary_scale(columns)
            coefficients = np.linalg.lstsq((columns / scales).T, target, rcond=1e-12)[0] / scales[:, 0]
        return coefficients, float(self.mean_loss(target - coefficients @ columns))

    def complete(self, shape: Floats) -> _Estimate:
        return _Estimate(shape, *self.solve(*self.linear_problem(shape)))

    def thinned(self, count: int) -> "_Problem":
        if len(self.y) <= count:
            return self
        # Keep the ends of each input: that is where a logarithm or a root becomes undefined.
        ends = [end for x in self.inputs.values() for end in (x.argmin(), x.argmax())]
        kept: Indices = np.append(np.random.default_rng(0).choice(len(self.y), count, replace=False), ends)
        return replace(self, inputs={name: x[kept] for name, x in self.inputs.items()}, y=self.y[kept])


def _checked_problem(formula: Formula, inputs: dict[str, Floats], y: ArrayLike, loss: Loss) -> _Problem:
    y = finite_array(y, "y", dimensions=(1,))
    inputs = {name: finite_array(x, name, dimensions=(1,)) for name, x in inputs.items() if name in formula.variables}
    if not len(y) or not inputs or any(len(x) != len(y) for x in inputs.values()):
        raise InputError(_("The fit needs at least one point, and a value of each input for every y."))
    if loss not in ("absolute", "squared"):
        raise InputError(_("The loss must be “absolute” or “squared”."))
    if len(formula.parameters) > MAX_PARAMETERS:
        raise InputError(_("The formula has too many parameters: the limit is {limit}.", limit=MAX_PARAMETERS))
    linear: tuple[str, ...] = ()
    for name in formula.parameters:
        if formula.is_linear_in((*linear, name)):
            linear += (name,)
    shape = tuple(name for name in formula.parameters if name not in linear)
    return _Problem(formula, inputs, y, loss, shape, linear)


def _search(problem: _Problem, start: dict[str, float]) -> _Estimate:
    """Many rough trials on a few points, then fewer and fewer descents on more and more points."""
    few, more = problem.thinned(_SEARCH_POINTS), problem.thinned(_POLISH_POINTS)
    trials = trial_shapes(list(few.inputs.values()), few.y, len(few.shape_names))
    coarse = _promising(few, trials)[:3]
    shapes = [*coarse, *_promising(few, shapes_around(coarse[0]))[:2]]
    rivals = _ranked([_descend(few, shape, steps=2) for shape in shapes])[:2]
    if any(name in start for name in problem.shape_names):
        own = [start.get(name, found) for name, found in zip(problem.shape_names, rivals[0].shape, strict=True)]
        rivals.insert(0, few.complete(np.array(own, dtype=np.float64)))
    best = _ranked([_descend(more, rival.shape) for rival in rivals])[0]
    return best if more is problem else _descend(problem, best.shape, steps=6)


def _promising(problem: _Problem, trials: Floats) -> Floats:
    """The trial shapes by their rough loss, best first."""
    losses = []
    for first in range(0, len(trials), _TRIALS_AT_ONCE):
        checkpoint()
        columns, targets = problem.linear_problem(trials[first : first + _TRIALS_AT_ONCE])
        losses.append(problem.mean_loss(rough_residuals(columns, targets, robust=problem.loss == "absolute")))
    # Equal losses are one curve written twice, as with a·sin(bx) and −a·sin(−bx). Keep the earlier.
    _distinct, order = np.unique(np.log(np.concatenate(losses)).round(7), return_index=True)
    return trials[order]


def _ranked(estimates: list[_Estimate]) -> list[_Estimate]:
    """Best first. On a regular grid many frequencies fit equally well: prefer the smallest."""
    least = min(estimate.loss for estimate in estimates) * (1 + 1e-6)
    return sorted(estimates, key=lambda estimate: (max(estimate.loss, least), np.abs(estimate.shape).sum()))


def _descend(problem: _Problem, shape: Floats, steps: int = _MAX_STEPS) -> _Estimate:
    """Gauss–Newton: fit the linearised formula, and halve the step towards that fit until it helps."""
    estimate = problem.complete(shape)
    rounding = problem.mean_loss(1e-13 * problem.y)
    promised, length = math.inf, 1.0
    for _step in range(steps):
        checkpoint()
        if estimate.loss <= rounding:
            return replace(estimate, converged=True)
        slopes = _slopes(problem, estimate)
        columns, target = problem.linear_problem(estimate.shape)
        change, linearised_loss = problem.solve(np.vstack([slopes, columns]), target)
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


def _slopes(problem: _Problem, estimate: _Estimate) -> Floats:
    """The derivative by each shape parameter, from central differences."""
    widths = 1e-6 * np.where(estimate.shape == 0, 1, np.abs(estimate.shape))
    above = problem.predict(estimate.shape + np.diag(widths), estimate.linear)
    below = problem.predict(estimate.shape - np.diag(widths), estimate.linear)
    slopes: Floats = (above - below) / (2 * widths[:, None])
    return np.nan_to_num(slopes, nan=0.0)  # a point at the very edge of the domain has no say
