"""Parametric models Ŷ(x): a polynomial or a typed formula, by least absolute deviations or least squares."""

import math
import re
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from practilab.core.base.arrays import Floats, checked_observations, checked_rows, median
from practilab.core.base.text import InputError, _, blaming
from practilab.core.fitting.linear import Loss, fit_linear
from practilab.core.fitting.nonlinear import fit_formula
from practilab.core.fitting.polynomials import Polynomial, PolynomialBasis
from practilab.core.formula.evaluation import Formula
from practilab.core.formula.syntax import plain_spelling


@dataclass(frozen=True, eq=False)
class TypedCurve:
    formula: Formula
    parameters: dict[str, float]

    def __call__(self, x: Floats) -> Floats:
        return self.formula(**named_inputs(self.formula, x), **self.parameters)


@dataclass(frozen=True, eq=False)
class ParametricFit:
    curve: Polynomial | TypedCurve = field(repr=False)
    minimised: Loss
    converged: bool
    inputs: int

    @property
    def parameters(self) -> dict[str, float]:
        return self.curve.parameters

    def predict(self, x: ArrayLike) -> Floats:
        """Ŷ at each row of x; NaN where a typed formula is undefined."""
        return self.curve(checked_rows(x, "x", self.inputs))


def fit_polynomial(x: ArrayLike, y: ArrayLike, degree: int, loss: Loss = "absolute") -> ParametricFit:
    """The best polynomial of this total degree. With too few distinct x, the highest powers get zero.

    >>> fit = fit_polynomial([0, 1, 2, 3, 4], [1, 3, 100, 7, 9], degree=1)
    >>> {name: round(value, 9) for name, value in fit.parameters.items()}
    {'1': 1.0, 'x': 2.0}
    """
    x, y = checked_observations(x, y)
    basis = PolynomialBasis.over(x, degree)
    # Fitting y − level keeps the digits when y is far from zero.
    level = float(median(y))
    coefficients = fit_linear(basis.columns(x), y - level, loss)
    if degree == 0 and loss == "absolute":
        coefficients[0] = 0  # Any value between the two middle ones is as good; m is their midpoint.
    coefficients[0] += level
    return ParametricFit(Polynomial(basis, coefficients), loss, converged=True, inputs=x.shape[1])


def fit_typed(
    text: str, x: ArrayLike, y: ArrayLike, start: str | dict[str, float] = "", loss: Loss = "absolute"
) -> ParametricFit:
    """The best parameters of a formula in x, or in x1, x2, …. `start` reads like "a2 = 3; a1 = 0,5"."""
    x, y = checked_observations(x, y)
    formula = model_formula(text, x.shape[1])
    starting_values = _read_start(start, formula) if isinstance(start, str) else start
    with blaming("model_formula"):
        fit = fit_formula(formula, named_inputs(formula, x), y, starting_values, loss)
    return ParametricFit(TypedCurve(formula, fit.parameters), loss, fit.converged, x.shape[1])


def refitted(fit: ParametricFit, x: Floats, y: Floats) -> Polynomial | TypedCurve:
    """The same model on other data. A formula descends from its present parameters, with no new search."""
    if isinstance(fit.curve, Polynomial):
        return fit_polynomial(x, y, sum(fit.curve.basis.powers[-1]), fit.minimised).curve
    formula = fit.curve.formula
    moved = fit_formula(formula, named_inputs(formula, x), y, fit.parameters, fit.minimised, search=False)
    return TypedCurve(formula, moved.parameters)


def model_formula(text: str, inputs: int) -> Formula:
    variables = ("x",) if inputs == 1 else tuple(f"x{j + 1}" for j in range(inputs))
    with blaming("model_formula"):
        formula = Formula(text, variables, free=True)
        for name in formula.parameters:
            # Taken for a parameter, a misnamed input would quietly give a wrong model.
            if re.fullmatch(r"x|x[1-9]\d*", name):
                raise InputError(
                    _("There is no input {name}. The formula may use: {names}.", name=name, names=variables)
                )
    return formula


def named_inputs(formula: Formula, x: Floats) -> dict[str, Floats]:
    return dict(zip(formula.variables, x.T, strict=True))


def _read_start(text: str, formula: Formula) -> dict[str, float]:
    """Split at each “name =”, since a comma may be either a separator or a decimal mark."""
    before, *pieces = re.split(r"\b([^\W\d]\w*)\s*=", plain_spelling(text))
    values: dict[str, float] = {}
    with blaming("start"):
        if before.strip():
            raise InputError(_("Write the starting values like this: a1 = 2; a2 = 3."))
        for name, value in zip(pieces[::2], pieces[1::2], strict=True):
            if name not in formula.parameters:
                raise InputError(_("The formula has no parameter {name} to start from.", name=name))
            if name in values:
                raise InputError(_("The starting value of {name} is given twice.", name=name))
            try:
                values[name] = float(Formula(value.strip().rstrip(";,"), ())())
            except InputError:
                values[name] = math.nan
            if math.isnan(values[name]):
                raise InputError(_("The starting value of {name} must be a number.", name=name))
    return values
