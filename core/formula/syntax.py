"""Reads a formula as a student types it, and gives a syntax tree of plain arithmetic."""

import ast
import math
import re
import unicodedata
from collections.abc import Collection
from itertools import pairwise

from practilab.core.base.text import InputError, _

MAX_LENGTH = 1000
MAX_DEPTH = 100
SEVERAL_ARGUMENTS = ("min", "max")

_SIGNS = str.maketrans(
    dict.fromkeys("−–—", "-")
    | dict.fromkeys("·⋅∙×", "*")
    | {"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "π": " pi ", "√": " sqrt "}
)
_CYRILLIC_TWINS = str.maketrans("хаесу", "xaecy")
_NUMBER = re.compile(r"(?:[0-9]+,[0-9]+(?![0-9.])|[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_OPERATOR = re.compile(r"\*\*|[<>=!]=|[-+*/^%<>(),;]")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{_OPERATOR.pattern}|\w+|\S")
_PYTHON_OPERATORS = {"^": "**", ";": ","}


def plain_spelling(text: str) -> str:
    """The text without typography: u₁² becomes u1^2, and a lone Cyrillic х becomes x."""
    text = re.sub("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0> ", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return re.sub(r"(?<![^\W\d])\w(?![^\W\d])", lambda letter: letter[0].translate(_CYRILLIC_TWINS), text)


def parse(text: str, functions: Collection[str]) -> ast.expr:
    """A tree of floats, names, operators and calls of the given functions, and nothing else."""
    if len(text) > MAX_LENGTH:
        raise InputError(_("The formula is too long: the limit in characters is {limit}.", limit=MAX_LENGTH))
    tokens = _TOKEN.findall(plain_spelling(text))
    if not tokens:
        raise InputError(_("The formula is empty."))
    source = " ".join(_as_python(token) for token in _settle_commas(tokens))
    _check_neighbours(tokens, functions)
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        raise (_too_deep() if "nested" in error.msg else _unreadable()) from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    _check_tree(tree, depth=0)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = node.id.removeprefix("_")
    return tree


def missing_multiplication(left: str, right: str) -> InputError:
    return InputError(_("A multiplication sign is missing: write {fixed}.", fixed=f"{left}*{right}"))


def _as_python(token: str) -> str:
    if _OPERATOR.fullmatch(token):
        return _PYTHON_OPERATORS.get(token, token)
    if _NUMBER.fullmatch(token):
        # Only floats: Python would spend hours on the integer 9^9^9.
        number = float(token.replace(",", "."))
        if math.isinf(number):
            raise InputError(_("The number {number} is too large.", number=token))
        return repr(number)
    if token.isidentifier():
        return "_" + token  # so that a name such as lambda is not taken for a keyword
    if token == "=":
        raise InputError(_("Type only the right-hand side of the formula, without “=”."))
    raise InputError(_("A formula cannot contain “{symbol}”.", symbol=token))


def _settle_commas(tokens: list[str]) -> list[str]:
    """Keep 2,5 as one number, except where its comma has to separate the arguments of min or max."""
    separating: set[int] = set()
    open_brackets: list[tuple[str, list[int]]] = []  # the token before each, and the places directly inside
    for place, token in enumerate(tokens):
        if token == "(":
            open_brackets.append((tokens[place - 1] if place else "", []))
        elif token == ")":
            if not open_brackets:
                raise InputError(_("The formula closes a bracket that was not opened."))
            function, inside = open_brackets.pop()
            if function in SEVERAL_ARGUMENTS and all(tokens[i] != ";" for i in inside):
                commas = [i for i in inside if "," in tokens[i]]
                if len(commas) > 1 and any(tokens[i] != "," for i in commas):
                    raise InputError(
                        _("The commas in {name} are ambiguous: put “;” between its arguments.", name=function)
                    )
                separating.update(commas)
        elif open_brackets:
            open_brackets[-1][1].append(place)
    if open_brackets:
        raise InputError(_("The formula opens a bracket that is not closed."))
    pieces = (token.partition(",") if i in separating else (token,) for i, token in enumerate(tokens))
    return [piece for group in pieces for piece in group if piece]


def _check_neighbours(tokens: list[str], functions: Collection[str]) -> None:
    """Catch the habits of handwriting, 2x and sin x, which Python would only call bad syntax."""
    for left, right in pairwise([*tokens, "+"]):
        if left in functions:
            if right != "(":
                raise InputError(_("Put the argument of {name} in brackets: {name}(…).", name=left))
        elif right == "(" and left.isalpha() and len(left) > 1 and left != "pi":
            raise InputError(
                _("There is no function {name}. The functions are: {allowed}.", name=left, allowed=", ".join(functions))
            )
        elif (left == ")" or not _OPERATOR.fullmatch(left)) and (right == "(" or not _OPERATOR.fullmatch(right)):
            raise missing_multiplication("(…)" if left == ")" else left, "(…)" if right == "(" else right)


def _check_tree(node: ast.expr, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise _too_deep()
    match node:
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            name = name.removeprefix("_")
            if name in SEVERAL_ARGUMENTS and len(node.args) < 2:
                raise InputError(_("The function {name} needs at least two arguments.", name=name))
            if name not in SEVERAL_ARGUMENTS and len(node.args) != 1:
                raise InputError(_("The function {name} takes exactly one argument.", name=name))
        case ast.Tuple(elts=[_first, *_others]):
            raise InputError(_("“,” and “;” can only separate the arguments of min and max."))
        case ast.Constant() | ast.Name() | ast.UnaryOp() | ast.BinOp() | ast.Compare():
            pass
        case _:
            raise _unreadable()
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            _check_tree(child, depth + 1)


def _unreadable() -> InputError:
    return InputError(_("The formula is incomplete: a number or a name is missing beside a sign or bracket."))


def _too_deep() -> InputError:
    return InputError(_("The formula nests too many operations: the limit is {limit}.", limit=MAX_DEPTH))
