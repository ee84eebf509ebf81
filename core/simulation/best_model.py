"""The parametric model that an endless sample would give: it minimises E|Y − Ŷ|, or E(Y − Ŷ)²."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, _
from practilab.core.fitting.linear import Loss, fit_linear
from practilab.core.fitting.parametric import TypedCurve, fit_typed, model_formula
from practilab.core.fitting.polynomials import PolynomialBasis
from practilab.core.simulation.quadrature import Quadrature

_SEARCH_NODES = 400
_MAX_STEPS = 40
_SETTLED = 1e-12


def best_model(truth: Quadrature, structure: int | str, start: str, loss: Loss) -> Floats:
    """Ŷ at the nodes, for a polynomial's degree or a formula's text."""
    risk = _Risk(truth, loss, with_noise=loss == "absolute" and truth.law.noisy)
    model = _best_typed(risk, structure, start) if isinstance(structure, str) else _best_polynomial(risk, structure)
    # A line through an even φ is the constant m. What rounding leaves of it must not pass for a slope.
    constant = np.full_like(model, truth.median if loss == "absolute" else truth.mean)
    return constant if math.isclose(risk(model), risk(constant), rel_tol=_SETTLED) else model


@dataclass(frozen=True)
class _Risk:
    """The expected loss of a curve, up to a constant. Without noise, it is the loss against the target."""

    truth: Quadrature
    loss: Loss
    with_noise: bool = False

    @property
    def target(self) -> Floats:
        return self.truth.medians if self.loss == "absolute" else self.truth.means

    @np.errstate(all="ignore")
    def __call__(self, curve: Floats) -> float:
        if self.with_noise:
            losses = self.truth.law.added_distance(curve)
        else:
            losses = np.abs(self.target - curve) if self.loss == "absolute" else (self.target - curve) ** 2
        return self.truth.average(losses) if np.isfinite(losses).all() else math.inf

    def step(self, curve: Floats, columns: Floats) -> Floats:
        """How much of each column to add to the curve: exactly without noise, else by Newton's method."""
        weights, law = self.truth.weights, self.truth.law
        if not self.with_noise:
            scales = weights if self.loss == "absolute" else np.sqrt(weights)
            return fit_linear(columns * scales, (self.target - curve) * scales, self.loss)
        # E|Y − y| has the slope 2F(y) − 1 and the curvature 2f(y), which must not be quite zero.
        slopes, curvatures = 2 * law.cdf(curve) - 1, 2 * law.density(curve) + 1e-9 / law.sigmas
        scales = np.sqrt(weights * curvatures)
        return fit_linear(columns * scales, -slopes / curvatures * scales, "squared")


def _best_polynomial(risk: _Risk, degree: int) -> Floats:
    columns = PolynomialBasis.over(risk.truth.x, degree).columns(risk.truth.x)
    level = np.full_like(risk.target, risk.truth.median)

    def curve(coefficients: Floats) -> Floats:
        return level + coefficients @ columns

    coefficients = _Risk(risk.truth, risk.loss).step(level, columns)
    if risk.with_noise:
        coefficients = _descend(risk, curve, lambda _at: columns, coefficients)
    return curve(coefficients)


def _best_typed(risk: _Risk, text: str, start: str) -> Floats:
    """Search on a few nodes as if they were a sample, then descend on all of them."""
    x = risk.truth.x
    formula = model_formula(text, x.shape[1])

    def curve(values: Floats) -> Floats:
        return TypedCurve(formula, dict(zip(formula.parameters, values, strict=True)))(x)

    def slopes(values: Floats) -> Floats:
        moves = np.diag(1e-6 * np.maximum(np.abs(values), 1e-3 * (np.abs(values).max() or 1)))
        return np.nan_to_num([(curve(values + move) - curve(values - move)) / (2 * move.sum()) for move in moves])

    # The ends of each input are where a logarithm or a root becomes undefined.
    typical = risk.truth.weights.cumsum().searchsorted((np.arange(_SEARCH_NODES) + 0.5) / _SEARCH_NODES)
    few = np.concatenate([typical, x.argmin(axis=0), x.argmax(axis=0)])
    # Weak noise leaves the absolute loss as it is, and strong noise rounds it into a square.
    losses: tuple[Loss, ...] = ("absolute", "squared") if risk.with_noise else (risk.loss,)
    rivals = []
    for loss in losses:
        values = np.array([*fit_typed(text, x[few], risk.target[few], start, loss).parameters.values()])
        if len(values) and loss == risk.loss:
            values = _descend(_Risk(risk.truth, loss), curve, slopes, values)
        if len(values) and risk.with_noise:
            values = _descend(risk, curve, slopes, values)
        rivals.append(curve(values))
    if math.isinf(risk(best := min(rivals, key=risk))):
        raise InputError(_("The model is undefined on part of the object's range."), "model_formula")
    return best


def _descend(
    risk: _Risk, curve: Callable[[Floats], Floats], slopes: Callable[[Floats], Floats], values: Floats
) -> Floats:
    """Take the step that is best for the linearised model, and halve it until it helps."""
    lowest = risk(curve(values))
    for _step in range(_MAX_STEPS if math.isfinite(lowest) else 0):
        checkpoint()
        change = risk.step(curve(values), slopes(values))
        for _halving in range(60):
            if (trial := risk(curve(values + change))) <= lowest * (1 + _SETTLED):
                break
            change /= 2
        else:
            break
        values, gain, lowest = values + change, lowest - trial, trial
        if gain <= _SETTLED * lowest:
            break
    return values
