"""Typed formulas, such as a0 + a1*sin(a2*x), evaluated on arrays."""

import ast
import math
import re
from collections.abc import Callable, Collection
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from simpleeval import SimpleEval

from practilab.core.base.arrays import Floats
from practilab.core.base.text import InputError, _
from practilab.core.formula.syntax import missing_multiplication, parse, plain_spelling

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "sin": np.sin,
    "cos": np.cos,
    **dict.fromkeys(("tan", "tg"), np.tan),
    **dict.fromkeys(("cot", "ctg"), lambda x: 1 / np.tan(x)),
    **dict.fromkeys(("asin", "arcsin"), np.arcsin),
    **dict.fromkeys(("acos", "arccos"), np.arccos),
    **dict.fromkeys(("atan", "arctan", "arctg"), np.arctan),
    **dict.fromkeys(("sinh", "sh"), np.sinh),
    **dict.fromkeys(("cosh", "ch"), np.cosh),
    **dict.fromkeys(("tanh", "th"), np.tanh),
    "exp": np.exp,
    **dict.fromkeys(("ln", "log"), np.log),
    **dict.fromkeys(("lg", "log10"), np.log10),
    "log2": np.log2,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "ceil": np.ceil,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}
_OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}


@dataclass(frozen=True)
class Formula:
    """A function of the variables. With `free`, every other name in it is a parameter.

    >>> Formula("a·x² − 0,5", ("x",), free=True)(x=[1, 2], a=3).tolist()
    [2.5, 11.5]
    """

    text: str
    variables: tuple[str, ...]
    free: bool = False
    parameters: tuple[str, ...] = field(init=False, compare=False)
    _tree: ast.expr = field(init=False, compare=False, repr=False)
    _needed: frozenset[str] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        variables = {plain_spelling(name): name for name in self.variables}
        functions = [name for name in FUNCTIONS if name not in variables]
        tree = parse(self.text, functions)
        names = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id not in functions:
                node.id = variables.get(node.id, node.id)
                names.add(node.id)
        parameters = sorted(names - {*self.variables, *CONSTANTS}, key=_natural_order)
        for name in parameters:
            self._check_parameter(name)
        object.__setattr__(self, "parameters", tuple(parameters))
        object.__setattr__(self, "_tree", tree)
        object.__setattr__(self, "_needed", frozenset(names & {*self.variables, *parameters}))

    def __call__(self, /, **arrays: ArrayLike) -> Floats:
        """The values, in the shape that the arguments broadcast to, with NaN where undefined."""
        if missing := sorted(self._needed - arrays.keys()):
            raise InputError(_("The formula needs a value for {names}.", names=tuple(missing)))
        try:
            values = {name: np.asarray(array, dtype=np.float64) for name, array in arrays.items()}
            shape = np.broadcast(0, *values.values()).shape
        except (TypeError, ValueError, OverflowError):
            raise InputError(_("The formula's inputs must be arrays of numbers of one shape.")) from None
        token = _values.set({**CONSTANTS, **values})
        try:
            with np.errstate(all="ignore"):
                result = np.full(shape, _evaluate(self._tree), dtype=np.float64)
        finally:
            _values.reset(token)
        result[np.isinf(result)] = np.nan
        return result

    def is_linear_in(self, names: Collection[str]) -> bool:
        """Whether the formula is a sum of these names, each times something free of them, and a rest."""
        return _degree(self._tree, names) <= 1

    def _check_parameter(self, name: str) -> None:
        for variable in self.variables:
            # Taken for one parameter, a1x would quietly give a wrong model.
            if glued := re.fullmatch(rf"([^\W\d]\d*){re.escape(plain_spelling(variable))}", name):
                raise missing_multiplication(glued[1], variable)
        if not self.free:
            raise InputError(
                _(
                    "The formula has an unknown name, {name}. It may use: {allowed}.",
                    name=name,
                    allowed=(*self.variables, *CONSTANTS),
                )
            )


def _natural_order(name: str) -> list[str | int]:
    """A sort key that puts a2 before a10."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _degree(node: ast.AST, names: Collection[str]) -> float:
    """The degree as a polynomial in the names, or infinity if they pass through a function or power."""
    match node:
        case ast.Name():
            return int(node.id in names)
        case ast.UnaryOp():
            return _degree(node.operand, names)
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return max(_degree(node.left, names), _degree(node.right, names))
        case ast.BinOp(op=ast.Mult()):
            return _degree(node.left, names) + _degree(node.right, names)
        case ast.BinOp(op=ast.Div()):
            return math.inf if _degree(node.right, names) else _degree(node.left, names)
    return math.inf if any(_degree(child, names) for child in ast.iter_child_nodes(node)) else 0


def _evaluate(node: ast.expr) -> Floats:
    result: Floats = _evaluator.eval("", previously_parsed=node)
    return result


def _compare(node: ast.Compare) -> Floats:
    """1 or 0 at each point. simpleeval's own version cannot take 0 < x < 1 on an array."""
    sides = [_evaluate(side) for side in (node.left, *node.comparators)]
    result = np.ones(())
    for operator, (left, right) in zip(node.ops, pairwise(sides), strict=True):
        holds = _OPERATORS[type(operator)](left, right)
        result = result * np.where(np.isnan(left) | np.isnan(right), np.nan, holds)
    return result


# One evaluator serves all threads, so the values of the names are kept outside it.
_values: ContextVar[dict[str, Floats | float]] = ContextVar("values")
_evaluator = SimpleEval(_OPERATORS, FUNCTIONS, names=lambda node: _values.get()[node.id])
_evaluator.nodes[ast.Compare] = _compare
