"""General least squares, which needs no orthogonality and so survives missing or shifted runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, Mask, finite_array
from practilab.core.doe.terms import Term, model_matrix

_RANK_TOLERANCE = 1e-9


def without_rounding(values: ArrayLike, scale: ArrayLike) -> Floats:
    """Exact zeros in place of what rounding left of sums with parts of this size."""
    return np.where(np.abs(values) <= 1e-14 * np.asarray(scale), 0.0, np.asarray(values, dtype=float))


def remainders(matrix: Floats) -> Floats:
    """Each column less what the columns before it explain (Gram–Schmidt). One that adds nothing becomes zero."""
    columns, found = matrix.T.copy(), 0
    basis = np.empty_like(columns)
    # Levels are coded, so a column of mere rounding errors must not pass for a real one.
    least = _RANK_TOLERANCE * np.maximum(np.linalg.norm(matrix, axis=0), 1e-4)
    for column, shortest in zip(columns, least.tolist(), strict=True):
        for _pass in range(2):  # The second takes out the rounding errors of the first.
            column -= basis[:found] @ column @ basis[:found]
        if (length := (column @ column) ** 0.5) > shortest:
            basis[found] = column / length
            found += 1
        else:
            column[:] = 0
    return columns.T


def estimator(matrix: Floats) -> Floats:
    """(XᵀX)⁻¹Xᵀ, which turns y into the coefficients. The columns must be independent."""
    lengths = np.linalg.norm(matrix, axis=0)
    left, singular, right = np.linalg.svd(matrix / lengths, full_matrices=False)
    return np.asarray((right.T / singular / lengths[:, None]) @ left.T)


@dataclass(frozen=True, eq=False)
class LeastSquares:
    matrix: Floats
    y: Floats
    weights: Floats
    """A row for each coefficient: it is this weighted sum of y, and its variance is σ² times the row's square."""
    coefficients: Floats
    residuals: Floats

    @classmethod
    def of(cls, matrix: Floats, y: Floats) -> Self:
        weights = estimator(matrix)
        coefficients = weights @ y
        coefficients += weights @ (y - matrix @ coefficients)  # wins back the digits that a large mean costs
        return cls(matrix, y, weights, coefficients, y - matrix @ coefficients)

    @property
    def freedom(self) -> int:
        return len(self.y) - len(self.coefficients)

    @property
    def leverages(self) -> Floats:
        """The weight of each y in its own fitted value."""
        return np.asarray((self.matrix * self.weights.T).sum(axis=1))

    def unexplained(self, columns: Floats) -> Floats:
        return columns - self.matrix @ (self.weights @ columns)

    def squares_due_to(self, chosen: Mask) -> float:
        """How much the residual sum of squares would grow without these columns."""
        weights, coefficients = self.weights[chosen], self.coefficients[chosen]
        return float(coefficients @ np.linalg.solve(weights @ weights.T, coefficients))


def prediction_variance(coded_plan: ArrayLike, terms: Sequence[Term], coded_points: ArrayLike) -> Floats:
    """The variance of the fitted value at each point, fᵀ(XᵀX)⁻¹f, in units of σ². Aliased terms are left out."""
    matrix = model_matrix(finite_array(coded_plan, "coded_plan", dimensions=(2,)), terms)
    kept = remainders(matrix).any(axis=0)
    weights, rows = estimator(matrix[:, kept]), model_matrix(coded_points, terms)[..., kept]
    return np.asarray((rows @ (weights @ weights.T) * rows).sum(axis=-1))
