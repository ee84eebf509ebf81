"""All the effects that a two-level plan can estimate, in the model or not, and Lenth's estimate of their error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats, Indices, Mask
from practilab.core.doe.checks import NO_VARIANCE, Variance
from practilab.core.doe.least_squares import LeastSquares, remainders
from practilab.core.doe.terms import Term, factorial_terms, model_matrix

_FEWEST_EFFECTS = 3
_SLIVER = 0.3  # Where a setting was slightly missed, an alias leaves this share of a column, which estimates nothing.


@dataclass(frozen=True, eq=False)
class Effects:
    """The model's terms but the constant, then those that could join it. An effect, as textbooks have it, is 2β."""

    terms: tuple[Term, ...]
    beta: Floats
    unit_errors: Floats
    """The standard errors if σ were 1."""
    in_model: Mask
    independent: int
    """How many of them one model could hold. Where they are partly aliased, that is not all."""

    @property
    def standardised(self) -> Floats:
        """Where there is no effect, these scatter about zero as a single y does."""
        return self.beta / self.unit_errors


def effects_of(solution: LeastSquares, terms: Sequence[Term], levels: Floats | None) -> Effects:
    """`levels` are those of a two-level plan. Any other plan has only the effects in its model."""
    inside = [place for place, term in enumerate(terms) if term]
    beta, unit_errors = solution.coefficients[inside], np.linalg.norm(solution.weights[inside], axis=1)
    others, rank = [], 0
    if levels is not None:
        candidates = [term for term in factorial_terms(levels.shape[1]) if term not in terms]
        columns = solution.unexplained(model_matrix(levels, candidates))
        chosen, rank = _distinct(columns, np.array([len(term) for term in candidates]))
        others, lengths = [candidates[i] for i in chosen], np.linalg.norm(columns[:, chosen], axis=0)
        # Each is estimated as if it alone joined the model.
        beta = np.append(beta, solution.residuals @ columns[:, chosen] / lengths**2)
        unit_errors = np.append(unit_errors, 1 / lengths)
    in_model = np.arange(len(beta)) < len(inside)
    return Effects((*filter(None, terms), *others), beta, unit_errors, in_model, len(inside) + rank)


def _distinct(columns: Floats, sizes: Indices) -> tuple[list[int], int]:
    """The first of each set of aliases, up to the size of term at which the runs are used up; and their rank."""
    lengths, least = np.linalg.norm(columns, axis=0), _SLIVER * len(columns) ** 0.5
    adds = np.linalg.norm(remainders(columns * (lengths > least)), axis=0) > least
    usable = np.flatnonzero((lengths > least) & (sizes <= sizes[adds].max(initial=0)))
    directions = columns[:, usable] / lengths[usable]
    repeats = np.tril(np.abs(directions.T @ directions) > 1 - _SLIVER**2, -1).any(axis=1)
    return usable[~repeats].tolist(), int(adds.sum())


def lenth_variance(effects: Effects, rounding: float) -> Variance:
    """Lenth (1989): most effects are mere noise, so the median of the small ones measures it."""
    sizes = np.abs(effects.standardised)
    if effects.independent < _FEWEST_EFFECTS or (first_guess := 1.5 * np.median(sizes)) <= rounding:
        return NO_VARIANCE
    sigma = 1.5 * float(np.median(sizes[sizes < 2.5 * first_guess]))
    return Variance(sigma**2, effects.independent / 3) if sigma > rounding else NO_VARIANCE
