"""Where a fitted surface leads: its gradient, its stationary point and its best point, in coded units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

import numpy as np

from practilab.core.base.arrays import Floats, Mask
from practilab.core.base.memo import memo
from practilab.core.doe.terms import Term, is_square, model_matrix

StationaryKind = Literal["maximum", "minimum", "saddle", "ridge"]
_CLIMBS = 3


def derivatives(terms: Sequence[Term], beta: Floats, point: Floats) -> tuple[Floats, Floats]:
    """The gradient and the matrix of second derivatives at a point."""
    gradient, hessian, x = np.zeros(len(point)), np.zeros((len(point), len(point))), point.tolist()
    for term, coefficient in zip(terms, beta.tolist(), strict=True):
        for first, i in enumerate(term):
            rest = term[:first] + term[first + 1 :]
            gradient[i] += coefficient * math.prod(x[j] for j in rest)
            for second, j in enumerate(rest):
                hessian[i, j] += coefficient * math.prod(x[m] for m in rest[:second] + rest[second + 1 :])
    return gradient, hessian


@dataclass(frozen=True, eq=False)
class Canonical:
    """A quadratic in its own axes z, where it is β₀ + Σ slope·z + Σ λ·z². The axes are the columns of `axes`."""

    eigenvalues: Floats
    errors: Floats
    axes: Floats
    curved: Mask
    """Which eigenvalues differ from zero by more than the noise explains."""
    sloping: Mask
    """Likewise for the slopes at the centre."""
    point: Floats | None
    """Where the gradient is zero. An exactly level ridge gives its point nearest the centre."""

    @property
    def kind(self) -> StationaryKind | None:
        """Bending both ways makes a saddle, whatever the other axes do."""
        signs = set(np.sign(self.eigenvalues[self.curved]).tolist())
        if len(signs) != 1:
            return "saddle" if signs else None
        if not self.curved.all():
            return "ridge"
        return "maximum" if signs == {-1} else "minimum"

    @property
    def is_level_ridge(self) -> bool:
        return self.kind == "ridge" and not self.sloping[~self.curved].any()


def canonical_form(
    terms: Sequence[Term], beta: Floats, spread: Floats, free: Mask, critical: float, rounding: float
) -> Canonical:
    """The covariance of β is spread·spreadᵀ, and `critical` is Student's t. Both are NaN where there is no noise.

    The factors that are not `free` have two levels, and take the one where the peak is higher, or the pit lower.
    Each λ is a weighted sum of the β of second order. Its error is that of Bisgaard and Ankenman's refit in the axes.
    """
    gradient, hessian = derivatives(terms, beta, np.zeros(len(free)))
    eigenvalues, axes = np.linalg.eigh(hessian[free][:, free] / 2)
    axes = np.eye(len(free))[:, free] @ axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(len(axes))])
    slopes, along_axes, orders = gradient @ axes, model_matrix(axes.T, terms), np.array([len(term) for term in terms])
    slope_errors, errors = (np.linalg.norm(along_axes * (orders == order) @ spread, axis=1) for order in (1, 2))
    curved = np.abs(eigenvalues) > np.fmax(critical * errors, rounding)
    sloping = np.abs(slopes) > np.fmax(critical * slope_errors, rounding)
    bent = np.abs(eigenvalues) > rounding
    held = np.array(list(product(*((0.0,) if is_free else (-1.0, 1.0) for is_free in free))))
    points = held - (gradient + held @ hessian) @ axes[:, bent] / (2 * eigenvalues[bent]) @ axes[:, bent].T
    point = points[(model_matrix(points, terms) @ beta * eigenvalues.sum()).argmin()]
    exists = curved.any() and not (np.abs(slopes[~bent]) > rounding).any()
    return Canonical(eigenvalues * bent, errors, axes.round(12), curved, sloping, point if exists else None)


@dataclass(frozen=True, eq=False)
class Region:
    """Within each factor's range and no farther out than the farthest run.

    The second condition cuts off the corners beyond a star's arms, where nothing was measured.
    """

    plan: Floats

    @property
    @memo
    def ball(self) -> tuple[Floats, float]:
        middle = np.unique(self.plan, axis=0).mean(axis=0)
        return middle, float(np.linalg.norm(self.plan - middle, axis=1).max())

    def holds(self, point: Floats, slack: float = 1e-9) -> bool:
        (middle, radius), low, high = self.ball, self.plan.min(axis=0), self.plan.max(axis=0)
        in_ranges = ((low - slack <= point) & (point <= high + slack)).all()
        return bool(in_ranges and np.linalg.norm(point - middle) <= radius + slack)

    def highest(self, terms: Sequence[Term], beta: Floats) -> Floats:
        """Where the polynomial is largest. A saddle has several peaks on the boundary, so there are several climbs."""
        starts = self._spread_points()
        heights = model_matrix(starts, terms) @ beta
        ends = [starts[heights.argmax()]]
        # Without a square, the polynomial is largest at a corner, and each corner that counts is a start.
        if any(map(is_square, terms)) and np.ptp(heights):
            scaled = beta / np.ptp(heights) * [bool(term) for term in terms]
            ends += [self._climb(terms, scaled, starts[i]) for i in np.argsort(-heights)[:_CLIMBS]]
        inside = np.array([end for end in ends if self.holds(end, 1e-6)])
        return np.asarray(inside[(model_matrix(inside, terms) @ beta).argmax()].round(9))

    @property
    @memo
    def two_level(self) -> Mask:
        """A factor that was tried at two levels, perhaps in words, is kept at one of them."""
        return np.array([len(set(column)) <= 2 for column in self.plan.T.tolist()])

    def _spread_points(self) -> Floats:
        """The runs, and the corners and the middles of the edges of the ranges, drawn in to the region."""
        (middle, radius), low, high = self.ball, self.plan.min(axis=0), self.plan.max(axis=0)
        held = self.two_level
        levels = ((a, b) if is_held else (a, m, b) for a, m, b, is_held in zip(low, middle, high, held, strict=True))
        offsets = np.array(list(product(*levels))) - middle
        room = np.sqrt(np.maximum(radius**2 - (offsets[:, held] ** 2).sum(axis=1), 0))
        lengths = np.maximum(np.linalg.norm(offsets[:, ~held], axis=1), 1e-300)
        offsets[:, ~held] *= np.minimum(1, room / lengths)[:, None]
        inside = np.linalg.norm(offsets, axis=1) <= radius + 1e-9
        return np.unique(np.vstack([self.plan, middle + offsets[inside]]).round(12), axis=0)

    def _climb(self, terms: Sequence[Term], beta: Floats, start: Floats) -> Floats:
        from scipy.optimize import Bounds, NonlinearConstraint, minimize

        middle, radius = self.ball
        low, high = (np.where(self.two_level, start, end) for end in (self.plan.min(axis=0), self.plan.max(axis=0)))

        def depth(x: Any) -> tuple[float, Floats]:
            return -float(model_matrix(x, terms) @ beta), -derivatives(terms, beta, x)[0]

        found = minimize(
            depth,
            start,
            method="SLSQP",
            jac=True,
            bounds=Bounds(low, high),
            constraints=NonlinearConstraint(
                lambda x: (x - middle) @ (x - middle), -np.inf, radius**2, lambda x: 2 * (x - middle)
            ),
            options={"ftol": 1e-14},
        )
        return np.asarray(found.x)
