"""The polynomials of a given total degree, in a form that keeps its digits wherever x lies."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from numbers import Integral
from typing import Self

import numpy as np

from practilab.core.base.arrays import Floats, ranked
from practilab.core.base.text import InputError, _, subscript, superscript

MAX_DEGREE = 8
MAX_TERMS = 60
_MOST_CELLS = 15_000_000
"""Rows times terms. A fit holds several copies of that matrix, and has to stay within a gigabyte."""


@dataclass(frozen=True, eq=False)
class PolynomialBasis:
    """Newton's form: with knots t₁, t₂, … on each input, (x − t₁)…(x − tₖ)/spanᵏ stands in for xᵏ.

    Plain powers are nearly dependent when x is far from zero, or when one point is far from the rest.
    """

    knots: Floats
    """Indexed [input, knot]."""
    spans: Floats
    powers: tuple[tuple[int, ...], ...]
    """For each term, the power of each input."""

    @classmethod
    def over(cls, x: Floats, degree: int) -> Self:
        if not isinstance(degree, Integral) or not 0 <= degree <= MAX_DEGREE:
            raise InputError(_("The degree must be a whole number from 0 to {limit}.", limit=MAX_DEGREE), "degree")
        rows, inputs = x.shape
        terms, limit = math.comb(inputs + degree, degree), min(MAX_TERMS, max(1, _MOST_CELLS // rows))
        if terms > limit:
            raise InputError(
                _(
                    "The polynomial has too many terms: {terms}, with a limit of {limit}. Lower the degree.",
                    terms=terms,
                    limit=limit,
                ),
                "degree",
            )
        powers = tuple(
            tuple(factors.count(j) for j in range(inputs))
            for total in range(degree + 1)
            for factors in combinations_with_replacement(range(inputs), total)
        )
        spans = np.array([np.ptp(column) or 1.0 for column in x.T])
        knots = [_spread_knots(column, span, degree) for column, span in zip(x.T, spans, strict=True)]
        return cls(np.array(knots), spans, powers)

    def columns(self, x: Floats) -> Floats:
        """Indexed [term, row of x]."""
        columns = np.ones((len(self.powers), len(x)))
        for j, (knots, span) in enumerate(zip(self.knots, self.spans, strict=True)):
            for k, knot in enumerate(knots):
                factor = (x[:, j] - knot) / span
                for column, powers in zip(columns, self.powers, strict=True):
                    if powers[j] > k:
                        column *= factor
        return columns

    @np.errstate(all="ignore")
    def expansion(self, origin: Floats) -> Floats:
        """Turns coefficients of these terms into those of the powers of x − origin: for reading, not for computing."""
        powers = np.array(self.powers)
        expansion = np.ones((len(powers), len(powers)))  # indexed [term here, power]
        for knots, span, of_input in zip(self.knots - origin[:, None], self.spans, powers.T, strict=True):
            table = np.zeros((len(knots) + 1, len(knots) + 1))
            table[0, 0] = 1
            for k, knot in enumerate(knots):
                table[k + 1] = (np.roll(table[k], 1) - knot * table[k]) / span
            expansion *= table[np.ix_(of_input, of_input)]
        return expansion


@dataclass(frozen=True, eq=False)
class Polynomial:
    basis: PolynomialBasis
    coefficients: Floats

    @np.errstate(over="ignore", invalid="ignore")
    def __call__(self, x: Floats) -> Floats:
        return self.coefficients @ self.basis.columns(x)

    @np.errstate(all="ignore")
    def about(self, origin: Floats) -> Floats:
        """The coefficients of the powers of x − origin."""
        return self.coefficients @ self.basis.expansion(origin)

    @property
    def parameters(self) -> dict[str, float]:
        """The coefficients of 1, x, x², …."""
        plain = self.about(np.zeros_like(self.basis.spans))
        return dict(zip(map(_term_name, self.basis.powers), plain.tolist(), strict=True))


def _spread_knots(x: Floats, span: float, count: int) -> Floats:
    """Leja's points: each new knot is where the product of the distances to the earlier ones is largest."""
    knots = np.empty(count)
    product = np.ones(len(x))
    for k in range(count):
        knots[k] = x[product.argmax()] if k else ranked(x, len(x) // 2)
        product *= np.abs(x - knots[k]) / span
    return knots


def _term_name(powers: tuple[int, ...]) -> str:
    factors = (
        "x" + (subscript(j) if len(powers) > 1 else "") + (superscript(power) if power > 1 else "")
        for j, power in enumerate(powers, start=1)
        if power
    )
    return "".join(factors) or "1"
