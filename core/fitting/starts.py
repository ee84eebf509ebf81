"""Starting values for a nonlinear fit: what to try, and a quick way to judge many trials at once."""

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.fitting.lad import binary_scale

_RANDOM_TRIALS = 1200


def trial_shapes(inputs: list[Floats], y: Floats, size: int) -> Floats:
    """Rows of values for `size` parameters, the same on every call."""
    roles = _values_by_role(inputs, y)
    if size == 1:
        trials = np.concatenate(roles)[:, None]
    else:
        random = np.random.default_rng(0)
        pool = np.concatenate(roles)
        chances = np.concatenate([np.full(len(role), 1 / len(role) / len(roles)) for role in roles])
        trials = random.choice(pool, (_RANDOM_TRIALS, size), p=chances)
    trials = np.vstack([np.ones(size), trials])
    # Of two trials that give one curve the earlier is kept, so put small and positive values first.
    return trials[np.lexsort(((trials < 0).sum(axis=1), np.abs(trials).sum(axis=1)))]


def shapes_around(shape: Floats) -> Floats:
    """Small moves of each parameter in turn: far from x = 0, a sine's local minima lie close together."""
    changes = np.linspace(-0.2, 0.2, 150 // len(shape))
    return np.vstack([shape + np.outer(changes, along) for along in np.diag(shape)])


def _values_by_role(inputs: list[Floats], y: Floats) -> list[Floats]:
    """A parameter's meaning is unknown, so offer values for each meaning that it commonly has."""

    def signed(values: Floats) -> Floats:
        return np.concatenate([values, -values])

    roles = [
        signed(np.arange(0.25, 4.1, 0.25)),  # a power or a phase
        signed(np.append(np.geomspace(1e-3, 1e3, 13), np.quantile(y, [0.1, 0.5, 0.9]))),  # a level of y
    ]
    for x in inputs:
        span = np.ptp(x) or 1.0
        roles += [
            np.arange(1, 200, 0.75) / span,  # a frequency, up to some 30 periods
            signed(np.geomspace(0.05, 50, 25) / span),  # a rate
            signed(np.geomspace(0.003, 3, 50) * span),  # a width or a period
            signed(x.min() + np.linspace(-0.2, 1.2, 30) * span),  # a position
        ]
    return roles


def rough_residuals(columns: Floats, targets: Floats, *, robust: bool) -> Floats:
    """Residuals of a stack of linear fits. Reweighting brings least squares near to least deviations."""
    if not columns.size:
        return targets
    defined = np.isfinite(columns).all(axis=1)
    columns = np.where(np.isfinite(columns), columns, 0)
    columns /= binary_scale(columns)
    weights = np.ones_like(targets)
    for _pass in range(3 if robust else 1):
        weighted = columns * weights[:, None]
        normal = weighted @ columns.mT
        # A tiny ridge keeps the equations solvable when columns coincide.
        normal += 1e-11 * np.eye(normal.shape[-1]) * (normal + 1e-11)
        coefficients = np.linalg.solve(normal, weighted @ targets[..., None])
        residuals = targets - (coefficients.mT @ columns)[:, 0]
        sizes = np.abs(residuals)
        weights = np.fmin(1, 0.1 * sizes.mean(axis=1, keepdims=True) / sizes)
    return np.where(defined, residuals, np.nan)
