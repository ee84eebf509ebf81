"""The terms of a polynomial model: their order, their names and their columns."""

from collections.abc import Sequence
from itertools import combinations, groupby

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, finite_array
from practilab.core.base.text import InputError, _, subscript, superscript

Term = tuple[int, ...]
"""The factors multiplied, counted from 0: () is the intercept, (0, 1) is x₁x₂ and (0, 0) is x₁²."""


def model_terms(factors: int, model: str) -> tuple[Term, ...]:
    """The terms of a "linear", "interactions" or "quadratic" model, in the order 0, 1, 2, 12, 11, 22."""
    linear: tuple[Term, ...] = ((), *((j,) for j in range(factors)))
    pairs = tuple(combinations(range(factors), 2))
    squares = tuple((j, j) for j in range(factors))
    models = {"linear": linear, "interactions": linear + pairs, "quadratic": linear + pairs + squares}
    if model not in models:
        raise InputError(_("There is no model {name}. Choose from: {known}.", name=model, known=(*models,)))
    return models[model]


def factorial_terms(factors: int) -> tuple[Term, ...]:
    """Every main effect and every interaction of any number of factors, the shorter ones first."""
    return tuple(term for size in range(1, factors + 1) for term in combinations(range(factors), size))


def is_square(term: Term) -> bool:
    return len(term) == 2 and term[0] == term[1]


def term_symbol(term: Term, letter: str = "β") -> str:
    """The coefficient's name, such as β₁₂."""
    separator = "," if any(j >= 9 for j in term) else ""
    return letter + (separator.join(subscript(j + 1) for j in term) or subscript(0))


def term_column(term: Term) -> str:
    """The column's name, such as x₀, x₁x₂ or x₁²."""
    powers = [(j, len(list(repeats))) for j, repeats in groupby(term)]
    names = (f"x{subscript(j + 1)}{superscript(power) if power > 1 else ''}" for j, power in powers)
    return "".join(names) or "x₀"


def model_matrix(coded: ArrayLike, terms: Sequence[Term]) -> Floats:
    """A column for each term. The last axis of `coded` runs over the factors, so a grid works too."""
    levels = np.atleast_1d(finite_array(coded, "coded"))
    matrix = np.ones((*levels.shape[:-1], len(terms)))
    for column, term in enumerate(terms):
        for j in term:
            if not 0 <= j < levels.shape[-1]:
                raise InputError(_("The model uses factor {number}, which the plan lacks.", number=j + 1))
            matrix[..., column] *= levels[..., j]
    return matrix
