"""The true curves and characteristics of a simulated object. A curve is NaN where φ is undefined."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_rows, finite_array
from practilab.core.characteristics import Characteristics, characterise
from practilab.core.simulation.best_model import best_model
from practilab.core.simulation.conditional import ConditionalLaw
from practilab.core.simulation.objects import Channel
from practilab.core.simulation.quadrature import Quadrature


def true_median(channel: Channel, x: ArrayLike) -> Floats:
    """μ(x). Outliers on one side push it a bounded distance from φ."""
    return _law_at(channel, x).median()


def true_mean(channel: Channel, x: ArrayLike) -> Floats:
    """η(x), which is φ + a·δ with outliers on one side; NaN with Cauchy noise."""
    return _law_at(channel, x).mean()


def true_deviation(channel: Channel, x: ArrayLike) -> Floats:
    """Δ₁(x) = E(|Y − μ(x)| given x); infinite with Cauchy noise."""
    law = _law_at(channel, x)
    return law.mean_distance(law.median())


def true_variance(channel: Channel, x: ArrayLike) -> Floats:
    """D₁(x); infinite with Cauchy noise."""
    return _law_at(channel, x).variance()


def conditional_density(channel: Channel, x_row: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """(1 − a)·f₁ and a·f₂, which add up to f(y|x). Without noise there is no density, and both are NaN."""
    law, y = _law_at(channel, finite_array(x_row, "x_row").reshape(1, -1)), finite_array(y, "y")
    main, outlying = law.density_parts(y.ravel()) if law.noisy else np.full((2, y.size), np.nan)
    return main.reshape(y.shape), outlying.reshape(y.shape)


@lru_cache(maxsize=64)
def exact_characteristics(channel: Channel, structure: int | str, start: str = "") -> Characteristics:
    """For the best model of a structure: a polynomial's degree, or a formula with its starting values."""
    truth = _quadrature(channel)
    model = best_model(truth, structure, start, "absolute")
    squares_model = best_model(truth, structure, start, "squared") if truth.law.has_mean else None
    return characterise(truth, truth.medians, truth.means, model, squares_model)


@lru_cache(maxsize=4)
def _quadrature(channel: Channel) -> Quadrature:
    return Quadrature.over(channel)


def _law_at(channel: Channel, x: ArrayLike) -> ConditionalLaw:
    return ConditionalLaw(channel, checked_rows(x, "x", len(channel.object.box)))
