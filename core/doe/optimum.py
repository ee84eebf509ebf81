"""Where a fitted surface leads: its gradient and its stationary point, in coded units."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.doe.terms import Term

StationaryKind = Literal["maximum", "minimum", "saddle", "ridge"]


def derivatives(factors: int, terms: Sequence[Term], beta: Floats) -> tuple[Floats, Floats]:
    """The gradient and the matrix of second derivatives at the centre."""
    gradient, hessian = np.zeros(factors), np.zeros((factors, factors))
    for term, coefficient in zip(terms, beta, strict=True):
        if len(term) == 1:
            gradient[term] = coefficient
        elif len(term) == 2:
            hessian[term] += coefficient
            hessian[term[::-1]] += coefficient
    return gradient, hessian


def stationary(gradient: Floats, hessian: Floats, rounding: float) -> tuple[Floats | None, StationaryKind | None]:
    """The point of zero gradient. A level ridge gives its point nearest the centre; a rising one has none."""
    curvatures, axes = np.linalg.eigh(hessian)
    curved = np.abs(curvatures) > rounding
    if not curved.any():
        return None, None
    slopes = gradient @ axes
    point = axes[:, curved] @ (-slopes[curved] / curvatures[curved])
    if not curved.all():
        return (None if np.abs(slopes[~curved]).max() > rounding else point), "ridge"
    if curvatures.max() < 0:
        return point, "maximum"
    return point, "minimum" if curvatures.min() > 0 else "saddle"


def within_plan(point: Floats, plan: Floats) -> bool:
    """Within each factor's range and no farther out than the farthest run.

    The second condition cuts off the corners beyond a star's arms, where nothing was measured.
    """
    slack = 1e-9
    if (point < plan.min(axis=0) - slack).any() or (point > plan.max(axis=0) + slack).any():
        return False
    middle = plan.mean(axis=0)
    return bool(np.linalg.norm(point - middle) <= np.linalg.norm(plan - middle, axis=1).max() + slack)
