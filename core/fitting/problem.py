"""A typed formula and a sample to fit it to.

Most formulas are linear in some of their parameters: a0 + a1*sin(a2*x) is, in a0 and a1. Those are
always solved exactly, so a search runs only over the rest, which are here called the shape.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from practilab.core.base.arrays import Floats, Indices
from practilab.core.base.text import InputError, _
from practilab.core.fitting.lad import binary_scale
from practilab.core.fitting.linear import Loss, fit_linear
from practilab.core.formula.evaluation import Formula

MAX_PARAMETERS = 30
SLOPE_PRECISION = 1e-8
"""The relative error that a numerical derivative may have."""


@dataclass(frozen=True)
class Estimate:
    shape: Floats
    linear: Floats
    loss: float
    converged: bool = False


@dataclass(frozen=True)
class Problem:
    """Parameters run along the last axis, so a stack of them is evaluated in one call."""

    formula: Formula
    inputs: dict[str, Floats]
    y: Floats
    loss: Loss
    shape_names: tuple[str, ...]
    linear_names: tuple[str, ...]

    def named(self, shape: Floats, linear: Floats) -> dict[str, Floats]:
        groups = ((self.shape_names, shape), (self.linear_names, linear))
        return {name: values[..., j, None] for names, values in groups for j, name in enumerate(names)}

    def predict(self, shape: Floats, linear: Floats) -> Floats:
        return self.formula(**self.inputs, **self.named(shape, linear))

    def mean_loss(self, residuals: Floats) -> Floats:
        mean = np.mean(np.abs(residuals) if self.loss == "absolute" else residuals**2, axis=-1)
        return np.where(np.isnan(mean), np.inf, mean)

    def linear_problem(self, shape: Floats) -> tuple[Floats, Floats]:
        """What each linear parameter multiplies, and the part of y that is left for them to fit."""
        size = len(self.linear_names)
        rest = self.predict(shape, np.zeros(size))
        # A probe as large as the rest of the formula is not lost in rounding beside it.
        probe = np.maximum(binary_scale(rest), 1)
        columns = np.empty((*rest.shape[:-1], size, len(self.y)))
        for j, unit in enumerate(np.eye(size)):
            columns[..., j, :] = (self.predict(shape, probe * unit) - rest) / probe
        return columns, self.y - rest

    def solve(self, columns: Floats, target: Floats) -> tuple[Floats, float]:
        """The best coefficients of the columns, and their loss."""
        if not (len(columns) and np.isfinite(columns).all() and np.isfinite(target).all()):
            return np.zeros(len(columns)), math.inf if len(columns) else float(self.mean_loss(target))
        coefficients = fit_linear(columns, target, self.loss)
        return coefficients, float(self.mean_loss(target - coefficients @ columns))

    def complete(self, shape: Floats) -> Estimate:
        return Estimate(shape, *self.solve(*self.linear_problem(shape)))

    def slopes(self, shape: Floats, linear: Floats) -> Floats:
        """The derivative by each shape parameter, from central differences."""

        def over(widths: Floats) -> Floats:
            above, below = (self.predict(shape + sign * np.diag(widths), linear) for sign in (1, -1))
            # A point at the very edge of the domain has no say.
            return np.nan_to_num((above - below) / (2 * widths[:, None]), nan=0.0)

        slopes = over(widths := 1e-6 * np.where(shape == 0, 1, np.abs(shape)))
        # A step in proportion to a parameter that happens to be near zero is lost in rounding.
        enough = np.fmin(1e-7 * np.ptp(self.predict(shape, linear)) / np.abs(slopes).max(axis=1), 1e-6)
        return over(np.maximum(widths, enough)) if (widths < enough).any() else slopes

    def thinned(self, count: int) -> "Problem":
        if len(self.y) <= count:
            return self
        # Keep the ends of each input: that is where a logarithm or a root becomes undefined.
        ends = [end for x in self.inputs.values() for end in (x.argmin(), x.argmax())]
        kept: Indices = np.append(np.random.default_rng(0).choice(len(self.y), count, replace=False), ends)
        return replace(self, inputs={name: x[kept] for name, x in self.inputs.items()}, y=self.y[kept])


def problem_of(formula: Formula, inputs: dict[str, Floats], y: Floats, loss: Loss) -> Problem:
    if len(formula.parameters) > MAX_PARAMETERS:
        raise InputError(_("The formula has too many parameters: the limit is {limit}.", limit=MAX_PARAMETERS))
    linear: tuple[str, ...] = ()
    for name in formula.parameters:
        if formula.is_linear_in((*linear, name)):
            linear += (name,)
    shape = tuple(name for name in formula.parameters if name not in linear)
    return Problem(formula, inputs, y, loss, shape, linear)
