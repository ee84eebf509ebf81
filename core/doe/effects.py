"""All the effects that a two-level plan can estimate, in the model or not, and Lenth's estimate of their error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Mask
from practilab.core.doe.checks import NO_VARIANCE, Variance
from practilab.core.doe.least_squares import LeastSquares, remainders
from practilab.core.doe.terms import Term, factorial_terms, model_matrix

_FEWEST_EFFECTS = 3


@dataclass(frozen=True, eq=False)
class Effects:
    """The model's terms but the constant, then those that could join it. An effect, as textbooks have it, is 2β."""

    terms: tuple[Term, ...]
    beta: Floats
    unit_errors: Floats
    """The standard errors if σ were 1."""
    in_model: Mask

    @property
    def standardised(self) -> Floats:
        """Where there is no effect, these scatter about zero as a single y does."""
        return self.beta / self.unit_errors


def effects_of(solution: LeastSquares, terms: Sequence[Term], levels: Floats | None) -> Effects:
    """`levels` are those of a two-level plan. Any other plan has only the effects in its model."""
    inside = [place for place, term in enumerate(terms) if term]
    beta, unit_errors = solution.coefficients[inside], np.linalg.norm(solution.weights[inside], axis=1)
    others: list[Term] = []
    if levels is not None:
        others = [term for term in factorial_terms(levels.shape[1]) if term not in terms]
        # Without orthogonality, each takes what the model and the shorter terms have left.
        columns = remainders(np.hstack([solution.matrix, model_matrix(levels, others)]))[:, solution.matrix.shape[1] :]
        lengths = np.linalg.norm(columns, axis=0)
        # Where a setting was slightly missed, an alias leaves a sliver that estimates nothing.
        kept = lengths > 0.15 * len(levels) ** 0.5
        others = [term for term, is_kept in zip(others, kept, strict=True) if is_kept]
        beta = np.append(beta, solution.residuals @ columns[:, kept] / lengths[kept] ** 2)
        unit_errors = np.append(unit_errors, 1 / lengths[kept])
    return Effects((*filter(None, terms), *others), beta, unit_errors, np.arange(len(beta)) < len(inside))


def lenth_variance(effects: Effects, rounding: float) -> Variance:
    """Lenth (1989): most effects are mere noise, so the median of the small ones measures it."""
    sizes = np.abs(effects.standardised)
    if len(sizes) < _FEWEST_EFFECTS or (first_guess := 1.5 * np.median(sizes)) <= rounding:
        return NO_VARIANCE
    sigma = 1.5 * float(np.median(sizes[sizes < 2.5 * first_guess]))
    return Variance(sigma**2, len(sizes) / 3) if sigma > rounding else NO_VARIANCE
