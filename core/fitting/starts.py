"""Where to look for a nonlinear parameter, judging by its place in the formula and the range of the data."""

import ast

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.fitting.problem import Problem
from practilab.core.formula.evaluation import FUNCTIONS
from practilab.core.formula.syntax import parse

_PERIODIC = ("sin", "cos", "tan", "tg", "cot", "ctg")
_OF_EVIDENT_ROLE = 800


def likely_values(problem: Problem, name: str) -> Floats:
    """Sorted values: a few for each meaning that a parameter may have, and many for the one that is evident."""
    tree = parse(problem.formula.text, FUNCTIONS)
    roles = [
        _signed(np.arange(0.25, 4.1, 0.25)),  # a power or a phase
        _signed(np.append(np.geomspace(1e-3, 1e3, 13), np.quantile(problem.y, [0.1, 0.5, 0.9]))),  # a level of y
    ]
    for variable, x in problem.inputs.items():
        span = np.ptp(x) or 1.0
        widths, positions = np.geomspace(0.003, 3, 20) * span, x.min() + np.linspace(-0.2, 1.2, 30) * span
        roles += [*map(_signed, (widths, 1 / widths, positions)), _evident_values(tree, name, variable, x)]
    values = np.concatenate(roles)
    return np.sort(values[np.isfinite(values)])


def _evident_values(tree: ast.expr, name: str, variable: str, x: Floats) -> Floats:
    span = np.ptp(x) or 1.0
    waves = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func) in _PERIODIC]
    for node in ast.walk(tree):
        match node:
            case ast.BinOp(ast.Name(left), ast.Add() | ast.Sub(), ast.Name(right)) if {left, right} == {variable, name}:
                positions = np.linspace(x.min(), x.max(), _OF_EVIDENT_ROLE)
                return positions if isinstance(node.op, ast.Sub) else -positions
        # A product such as x/a or a·(x − b)² has no unit, which tells what power of a length the parameter is.
        if (own := _power(node, name)) and (of_input := _power(node, variable, through_sums=True)):
            if wave := next((wave for wave in waves if node in ast.walk(wave)), None):
                frequencies = np.arange(1, 200, 0.75) / span  # up to some 30 periods
                has_pi = any(isinstance(part, ast.Name) and part.id == "pi" for part in ast.walk(wave))
                return np.power(frequencies / (2 * np.pi if has_pi else 1), of_input / own)
            values = np.power(np.geomspace(0.01, 1, _OF_EVIDENT_ROLE) * span, -of_input / own)
            return _signed(values[::2]) if own % 2 else values
    if any(isinstance(part, ast.Name) and part.id == name for wave in waves for part in ast.walk(wave)):
        return np.linspace(-np.pi, np.pi, _OF_EVIDENT_ROLE // 4)  # a phase
    return np.empty(0)


def _power(node: ast.AST, name: str, *, through_sums: bool = False) -> float:
    """The power to which a product holds the name."""

    def of(part: ast.AST) -> float:
        return _power(part, name, through_sums=through_sums)

    match node:
        case ast.Name():
            return node.id == name
        case ast.UnaryOp():
            return of(node.operand)
        case ast.BinOp(left, ast.Mult(), right):
            return of(left) + of(right)
        case ast.BinOp(left, ast.Div(), right):
            return of(left) - of(right)
        case ast.BinOp(left, ast.Pow(), ast.Constant(float(exponent))):
            return of(left) * exponent
        case ast.BinOp(left, ast.Add() | ast.Sub(), right) if through_sums:
            return max(of(left), of(right))
    return 0


def _signed(values: Floats) -> Floats:
    return np.concatenate([values, -values])
