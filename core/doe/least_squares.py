"""General least squares, which needs no orthogonality and so survives missing or shifted runs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, finite_array
from practilab.core.base.text import InputError, _
from practilab.core.doe.terms import Term, model_matrix, term_symbol

_RANK_TOLERANCE = 1e-10


def without_rounding(values: ArrayLike, scale: ArrayLike) -> Floats:
    """Exact zeros in place of what rounding left of sums with parts of this size."""
    return np.where(np.abs(values) <= 1e-14 * np.asarray(scale), 0.0, np.asarray(values, dtype=float))


def estimator(matrix: Floats, terms: Sequence[Term]) -> Floats:
    """(XᵀX)⁻¹Xᵀ, which turns y into the coefficients. Columns after those of the terms are blocks."""
    runs, columns = matrix.shape
    # Levels are coded, so a column of mere rounding errors must not be scaled up into a real one.
    lengths = np.maximum(np.linalg.norm(matrix, axis=0), 1e-4)
    left, singular, right = np.linalg.svd(matrix / lengths, full_matrices=runs < columns)
    rank = np.count_nonzero(singular > _RANK_TOLERANCE)
    if rank < columns:
        # A coefficient is lost if it can change while every fitted value stays the same.
        lost = np.linalg.norm(right[rank:, : len(terms)], axis=0) > 1e-6
        names = tuple(term_symbol(term) for term, is_lost in zip(terms, lost, strict=True) if is_lost and term)
        raise InputError(
            _(
                "The plan cannot estimate {terms}. Add runs, or choose a model with fewer terms.",
                terms=names or term_symbol(()),
            )
        )
    inverse: Floats = (right.T / singular / lengths[:, None]) @ left.T
    return inverse


def prediction_variance(coded_plan: ArrayLike, terms: Sequence[Term], coded_points: ArrayLike) -> Floats:
    """The variance of the fitted value at each point, fᵀ(XᵀX)⁻¹f, in units of σ²."""
    plan = finite_array(coded_plan, "coded_plan", dimensions=(2,))
    weights = estimator(model_matrix(plan, terms), terms)
    rows = model_matrix(coded_points, terms)
    variance: Floats = (rows @ (weights @ weights.T) * rows).sum(axis=-1)
    return variance
