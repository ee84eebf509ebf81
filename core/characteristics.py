"""The modular characteristics and their dispersion counterparts, each from its own definition.

Δy² = Δ₁² + Δ₂² does not hold in general, so nothing is derived from it and nothing is clipped.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_sample
from practilab.core.base.text import InputError, Text, _


@dataclass(frozen=True)
class Characteristics:
    """m and m̄ are the median and the mean of Y, and μ and η the same given x. Ŷ is a parametric model."""

    delta_y: float
    """Δy = E|Y − m|"""
    delta_1: float
    """Δ₁ = E|Y − μ|"""
    delta_2: float
    """Δ₂ = E|μ − m|"""
    modular_ratio: float
    """Δ₂/Δy"""
    delta_1p: float
    """Δ₁ᵖ = E|Y − Ŷ|"""
    delta_2p: float
    """Δ₂ᵖ = E|Ŷ − m|"""
    parametric_ratio: float
    """Δ₂ᵖ/Δy"""
    closeness: float
    """Δ₂ᵖ/Δ₂"""
    correlation: float
    """R = E[(Ŷ − m)(μ − m)] / √(E(Ŷ − m)²·E(μ − m)²)"""
    fit_ratio: float
    """Δ₁/Δ₁ᵖ"""
    identity_ratio: float
    """(Δ₁² + Δ₂²)/Δy²"""
    parametric_identity_ratio: float
    """(Δ₁ᵖ² + Δ₂ᵖ²)/Δy²"""
    d_y: float
    """Dy = E(Y − m̄)²"""
    d_1: float
    """D₁ = E(Y − η)²"""
    d_2: float
    """D₂ = E(η − m̄)²"""
    dispersion_ratio: float
    """√(D₂/Dy)"""
    variance_ratio: float
    """(D₁ + D₂)/Dy"""
    d_1p: float
    """D₁ᵖ = E(Y − Ŷ)². From here on, Ŷ is the least-squares model."""
    d_2p: float
    """D₂ᵖ = E(Ŷ − m̄)²"""
    parametric_dispersion_ratio: float
    """√(D₂ᵖ/Dy)"""
    parametric_variance_ratio: float
    """(D₁ᵖ + D₂ᵖ)/Dy"""
    dispersion_closeness: float
    """√(D₂ᵖ/D₂)"""
    dispersion_correlation: float
    """R with η and m̄ in place of μ and m."""
    reasons: dict[str, Text]
    """Why, for each field that is NaN or infinite."""


class Population(Protocol):
    """What gives E its meaning: a sample, or the true law. A curve is its values at their points."""

    @property
    def median(self) -> float: ...

    @property
    def mean(self) -> float:
        """NaN if Y has none."""

    @property
    def rounding(self) -> float:
        """A deviation of y this small counts as zero."""

    def average(self, values: Floats) -> float: ...

    def mean_distance(self, curve: Floats | float) -> float:
        """E|Y − curve(X)|"""

    def mean_square(self, curve: Floats | float) -> float:
        """E(Y − curve(X))²"""


class _Sample:
    def __init__(self, y: Floats) -> None:
        self._y = y
        self.median = float(np.median(y))
        self.mean = self.median + self.average(y - self.median)
        self.rounding = 1e-14 * abs(self.median) + 1e-12 * self.mean_distance(self.median)

    def average(self, values: Floats) -> float:
        return float(values.mean())

    def mean_distance(self, curve: Floats | float) -> float:
        return self.average(np.abs(self._y - curve))

    def mean_square(self, curve: Floats | float) -> float:
        return self.average((self._y - curve) ** 2)


def estimate_characteristics(
    y: ArrayLike, median: ArrayLike, mean: ArrayLike, model: ArrayLike, squares_model: ArrayLike | None = None
) -> Characteristics:
    """From the values of μ, η, Ŷ and the least-squares Ŷ at the points of the sample."""
    sample = checked_sample(y, "y")

    def curve(values: ArrayLike, name: str) -> Floats:
        if len(values := checked_sample(values, name)) != len(sample):
            raise InputError(_("{name} must have one value for each value of y.", name=name))
        return values

    squares = None if squares_model is None else curve(squares_model, "squares_model")
    return characterise(_Sample(sample), curve(median, "median"), curve(mean, "mean"), curve(model, "model"), squares)


@dataclass(frozen=True)
class _Value:
    number: float
    reason: Text = ""
    """Why the number is not finite."""


def characterise(
    population: Population, median: Floats, mean: Floats, model: Floats, squares_model: Floats | None
) -> Characteristics:
    values = _modular(population, median, model) | _dispersion(population, mean, squares_model)
    return Characteristics(
        **{name: value.number for name, value in values.items()},
        reasons={name: value.reason for name, value in values.items() if not math.isfinite(value.number)},
    )


def _modular(population: Population, median: Floats, model: Floats) -> dict[str, _Value]:
    infinite = _("With Cauchy noise the mean deviations of y are infinite.")
    constant_y = _("Δy is zero, because y does not vary.")
    flat_median = _("Δ₂ is zero, because the conditional median does not depend on x.")
    exact_model = _("Δ₁ᵖ is zero, because the model fits y exactly.")
    m, zero = population.median, population.rounding

    delta_y, delta_1, delta_1p = (_Value(population.mean_distance(curve), infinite) for curve in (m, median, model))
    delta_2, delta_2p = (_Value(population.average(np.abs(curve - m))) for curve in (median, model))

    def identity(left: _Value, explained: _Value) -> _Value:
        parts, whole = left.number**2 + explained.number**2, delta_y.number**2
        return _ratio(_Value(parts, infinite), _Value(whole, infinite), zero**2, constant_y)

    return {
        "delta_y": delta_y,
        "delta_1": delta_1,
        "delta_2": delta_2,
        "modular_ratio": _ratio(delta_2, delta_y, zero, constant_y),
        "delta_1p": delta_1p,
        "delta_2p": delta_2p,
        "parametric_ratio": _ratio(delta_2p, delta_y, zero, constant_y),
        "closeness": _ratio(delta_2p, delta_2, zero, flat_median),
        "correlation": _correlation(population, model - m, median - m, flat_median),
        "fit_ratio": _ratio(delta_1, delta_1p, zero, exact_model),
        "identity_ratio": identity(delta_1, delta_2),
        "parametric_identity_ratio": identity(delta_1p, delta_2p),
    }


def _dispersion(population: Population, mean: Floats, model: Floats | None) -> dict[str, _Value]:
    no_mean = _("With Cauchy noise y has no mean and no regression, and its mean square is infinite.")
    constant_y = _("Dy is zero, because y does not vary.")
    flat_mean = _("D₂ is zero, because the regression does not depend on x.")
    m, zero = population.mean, population.rounding**2

    d_y, d_1 = (_Value(population.mean_square(curve), no_mean) for curve in (m, mean))
    d_2 = _Value(population.average((mean - m) ** 2), no_mean)
    if math.isnan(m):
        d_1p, d_2p, correlation = d_1, d_2, d_2
    elif model is None:
        d_1p = d_2p = correlation = _Value(math.nan, _("No least-squares model was fitted."))
    else:
        d_1p = _Value(population.mean_square(model))
        d_2p = _Value(population.average((model - m) ** 2))
        correlation = _correlation(population, model - m, mean - m, flat_mean)
    return {
        "d_y": d_y,
        "d_1": d_1,
        "d_2": d_2,
        "dispersion_ratio": _root(_ratio(d_2, d_y, zero, constant_y)),
        "variance_ratio": _ratio(_Value(d_1.number + d_2.number, no_mean), d_y, zero, constant_y),
        "d_1p": d_1p,
        "d_2p": d_2p,
        "parametric_dispersion_ratio": _root(_ratio(d_2p, d_y, zero, constant_y)),
        "parametric_variance_ratio": _ratio(_Value(d_1p.number + d_2p.number, d_1p.reason), d_y, zero, constant_y),
        "dispersion_closeness": _root(_ratio(d_2p, d_2, zero, flat_mean)),
        "dispersion_correlation": correlation,
    }


def _ratio(top: _Value, bottom: _Value, zero: float, why_zero: Text) -> _Value:
    for value in (top, bottom):
        if not math.isfinite(value.number):
            return _Value(math.nan, value.reason)
    if bottom.number <= zero:
        return _Value(math.nan, why_zero)
    return _Value(top.number / bottom.number, _("The ratio is too large to be written as a number."))


def _root(value: _Value) -> _Value:
    return _Value(math.sqrt(value.number), value.reason)


def _correlation(population: Population, model: Floats, curve: Floats, why_flat: Text) -> _Value:
    """Of two curves that are already measured from the centre of Y."""
    model_size, curve_size = (math.sqrt(population.average(values**2)) for values in (model, curve))
    if curve_size <= population.rounding:
        return _Value(math.nan, why_flat)
    if model_size <= population.rounding:
        return _Value(math.nan, _("The model is a constant, so it has no correlation with anything."))
    return _Value(population.average(model * curve) / model_size / curve_size)
