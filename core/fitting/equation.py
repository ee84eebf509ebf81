"""A fitted model written down, with as many digits as it takes for the text to give the curve."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.fitting.parametric import ParametricFit, TypedCurve
from practilab.core.fitting.polynomials import Polynomial
from practilab.core.formula.evaluation import FUNCTIONS
from practilab.core.formula.syntax import parse

_LEAST_DIGITS, _READABLE_DIGITS, _ALL_DIGITS = 6, 8, 17
_TOLERANCE = 2e-5  # of the curve's spread, which is far below a pixel
_CHECKED_POINTS = 500


@dataclass(frozen=True, eq=False)
class Equation:
    text: str
    """The right-hand side, as a formula that can be typed."""
    names: tuple[str, ...]
    """A formula's parameters, or a polynomial's terms."""
    values: Floats
    digits: int
    faithful: bool
    """False if even all the digits of the values do not give the curve."""
    combinations: Floats
    """The values are the coefficients that the curve holds, times this matrix."""


def equation(fit: ParametricFit, x: Floats, origin: Floats | None = None) -> Equation:
    """Good wherever the rows of x lie. A polynomial is written in powers of x − origin, by default of x.

    >>> from practilab.core.fitting.parametric import fit_typed
    >>> x = np.array([[0.0], [1.0], [3.0]])
    >>> equation(fit_typed("a + b*x^2", x, [1, -1, -17]), x).text
    '1 - 2*x^2'
    """
    x = np.vstack([x[:: len(x) // _CHECKED_POINTS + 1], x[x.argmin(axis=0)], x[x.argmax(axis=0)]])
    with np.errstate(all="ignore"):
        if isinstance(fit.curve, TypedCurve):
            return _of_formula(fit.curve, x)
        return _of_polynomial(fit.curve, x, np.zeros(fit.inputs) if origin is None else origin)


def handy_origin(fit: ParametricFit, x: Floats) -> Floats:
    """Zero, unless plain powers need many digits, as with years. Then round numbers amid the inputs."""
    zero = np.zeros(fit.inputs)
    if isinstance(fit.curve, TypedCurve) or (plain := equation(fit, x).digits) <= _READABLE_DIGITS:
        return zero
    places = -np.floor(np.log10(fit.curve.basis.spans / 4))
    middle = np.array([round(float(at), int(place)) for at, place in zip(np.median(x, axis=0), places, strict=True)])
    return middle if equation(fit, x, middle).digits < plain else zero


def _of_polynomial(curve: Polynomial, x: Floats, origin: Floats) -> Equation:
    powers, values = curve.basis.powers, curve.about(origin)
    columns = np.array([((x - origin) ** term).prod(axis=1) for term in powers])
    digits, faithful = _digits(values, lambda rounded: rounded @ columns, curve(x))
    inputs = ["x"] if len(origin) == 1 else [f"x{j + 1}" for j in range(len(origin))]
    factors = [f"({name} - {_number(at)})" if at else name for name, at in zip(inputs, origin, strict=True)]
    names = tuple(
        _tidy("*".join(f"{name}^{k}" if k > 1 else name for name, k in zip(factors, term, strict=True) if k)) or "1"
        for term in powers
    )
    terms = zip(_rounded(values, digits), names, strict=True)
    text = " + ".join(_number(value) + ("" if name == "1" else f"*{name}") for value, name in terms)
    return Equation(_tidy(text), names, values, digits, faithful, curve.basis.expansion(origin))


def _of_formula(curve: TypedCurve, x: Floats) -> Equation:
    names, values = tuple(curve.parameters), np.array([*curve.parameters.values()])

    def with_values(rounded: Floats) -> TypedCurve:
        return replace(curve, parameters=dict(zip(names, rounded.tolist(), strict=True)))

    digits, faithful = _digits(values, lambda rounded: with_values(rounded)(x), curve(x))
    tree = _Substitution(with_values(_rounded(values, digits)).parameters).visit(parse(curve.formula.text, FUNCTIONS))
    text = ast.unparse(tree).replace(" ** ", "^").replace(" * ", "*").replace(" / ", "/").replace(",", ";")
    return Equation(_tidy(re.sub(r"\.0\b", "", text)), names, values, digits, faithful, np.eye(len(names)))


@dataclass
class _Substitution(ast.NodeTransformer):
    values: dict[str, float]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.values:
            return node
        # As an operator, the minus gets its brackets where they are needed: (-2)^x.
        size = ast.Constant(abs(self.values[node.id]))
        return ast.UnaryOp(ast.USub(), size) if self.values[node.id] < 0 else size


def _digits(values: Floats, curve_of: Callable[[Floats], Floats], wanted: Floats) -> tuple[int, bool]:
    """The fewest significant digits with which the values give the wanted curve, and whether any do."""
    deviations = np.abs(wanted - np.median(wanted))
    allowed = _TOLERANCE * (deviations + (np.median(deviations) or deviations.max() or abs(wanted[0]) / 4))
    for digits in range(_LEAST_DIGITS, _ALL_DIGITS + 1):
        if (np.abs(curve_of(_rounded(values, digits)) - wanted) <= allowed + 1e-14 * np.abs(wanted)).all():
            return digits, True
    return _ALL_DIGITS, False


def _rounded(values: Floats, digits: int) -> Floats:
    return np.array([float(f"{value:.{digits}g}") for value in values])


def _number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def _tidy(text: str) -> str:
    """Merge signs that meet. Not so with a remainder, as a + (−b) % c is not a − b % c."""
    return text if "%" in text else text.replace("+ -", "- ").replace("- -", "+ ")
