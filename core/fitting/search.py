"""The global search for a formula's shape: a scan for one parameter, and differential evolution for several."""

from functools import partial

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.fitting.lad import binary_scale
from practilab.core.fitting.problem import Problem
from practilab.core.fitting.starts import likely_values

_TRIALS_AT_ONCE = 100
_FIRST_TRIALS = 500
_MOST_SIZE = 8
"""The effort grows with the number of shape parameters, up to this many."""


def promising_shapes(problem: Problem) -> list[Floats]:
    """A few shapes to descend from, the same on every call."""
    values = [likely_values(problem, name) for name in problem.shape_names]
    if len(values) == 1:
        coarse = _best_first(problem, values[0][:, None])[:3]
        # Far from x = 0, a sine's local minima lie closer together than the values that were tried.
        return [*coarse, *_best_first(problem, np.linspace(0.8, 1.2, 150)[:, None] * coarse[0])[:2]]
    # One population can settle on a wrong peak, and several short runs risk that less than a long one.
    runs = 3 * min(len(values), _MOST_SIZE) // 2
    return [np.ones(len(values)), *(_evolved(problem, values, seed) for seed in range(runs))]


def _best_first(problem: Problem, shapes: Floats) -> Floats:
    # Equal losses are one curve written twice, as with a·sin(bx) and −a·sin(−bx). Keep the smaller, then the positive.
    shapes = shapes[np.lexsort((shapes[:, 0] < 0, np.abs(shapes[:, 0])))]
    _distinct, order = np.unique(np.log(_rough_losses(problem, shapes)).round(7), return_index=True)
    return shapes[order]


def _evolved(problem: Problem, values: list[Floats], seed: int) -> Floats:
    """The search runs in a unit cube, whose axes are the quantiles of each parameter's likely values."""
    from scipy.optimize import Bounds, differential_evolution  # slow, so kept off the way to the first picture

    shapes_at, size = partial(_quantiles, values), min(len(values), _MOST_SIZE)

    def cost(shares: Floats) -> Floats:
        # Two overlapping peaks are well mimicked by a huge one minus another, and that trap is wider than the
        # optimum. So two runs in three shun terms that cancel.
        losses = _rough_losses(problem, shapes_at(shares), shun_cancelling=seed % 3 > 0)
        return np.asarray(np.log(losses.clip(1e-300, 1e300)))

    random = np.random.default_rng(seed)
    trials = random.random((_FIRST_TRIALS, len(values)))
    found = differential_evolution(
        cost,  # type: ignore[arg-type]  # The stubs do not know of vectorised functions.
        Bounds(np.zeros(len(values)), np.ones(len(values))),
        strategy="randtobest1bin",
        maxiter=12 * size,
        init=trials[np.argsort(cost(trials.T))[: 8 * size]],
        recombination=0.7,
        tol=0,
        atol=1e-3,
        seed=random,
        polish=False,
        vectorized=True,
        updating="deferred",
    )
    return shapes_at(found.x)


def _quantiles(values: list[Floats], shares: Floats) -> Floats:
    """From shares indexed [parameter, trial] to shapes indexed [trial, parameter]."""
    pairs = zip(shares, values, strict=True)
    return np.array([np.interp(share, np.linspace(0, 1, len(each)), each) for share, each in pairs]).T


def _rough_losses(problem: Problem, shapes: Floats, *, shun_cancelling: bool = False) -> Floats:
    losses = []
    for first in range(0, len(shapes), _TRIALS_AT_ONCE):
        checkpoint()
        columns, targets = problem.linear_problem(shapes[first : first + _TRIALS_AT_ONCE])
        terms = _rough_terms(columns, targets, robust=problem.loss == "absolute")
        total = terms.sum(axis=1)
        excess = np.abs(terms).sum(axis=(1, 2)) / np.abs(total).sum(axis=1) if shun_cancelling else np.ones(1)
        losses.append(problem.mean_loss((targets - total) * np.fmax(excess, 1)[:, None] ** 2))
    return np.concatenate(losses)


def _rough_terms(columns: Floats, targets: Floats, *, robust: bool) -> Floats:
    """A stack of linear fits, indexed [trial, term, point]. Reweighting brings least squares near least deviations."""
    if not columns.size:
        return columns
    defined = np.isfinite(columns)
    columns = np.where(defined, columns, 0)
    columns /= binary_scale(columns)
    weights = np.ones_like(targets)
    for _pass in range(3 if robust else 1):
        weighted = columns * weights[:, None]
        normal = weighted @ columns.mT
        # A tiny ridge keeps the equations solvable when columns coincide.
        normal += 1e-11 * np.eye(normal.shape[-1]) * (normal + 1e-11)
        coefficients = np.linalg.solve(normal, weighted @ targets[..., None])
        sizes = np.abs(targets - (coefficients.mT @ columns)[:, 0])
        weights = np.fmin(1, 0.1 * sizes.mean(axis=1, keepdims=True) / sizes)
    return np.where(defined, coefficients * columns, np.nan)
