import math
import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.base.text import InputError
from practilab.core.formula.evaluation import Formula


@pytest.mark.parametrize(
    ("text", "at_two"),
    [
        ("1 + 3*x^2", 13),
        ("-x^2", -4),
        ("x^3^2", 512),
        ("x**-1", 0.5),
        ("3·x² − x³ × x⁻¹", 8),
        ("2,5*х", 5),
        ("1,5e2 + .5 + 007", 157.5),
        ("sin(0,5*x)", math.sin(1)),
        ("max(0,5)", 5),
        ("max(0,1-x)", 0),
        ("max(1,2.5)", 2.5),
        ("min(x; 0,5)", 0.5),
        ("min(x, 3, abs(0,5))", 0.5),
        ("tg(x)*ctg(x) + arctg(1)", 1 + math.pi / 4),
        ("ln(e) + log(e) + lg(100) + cos(π)", 3),
        ("(x > 1) + (x ≥ 2) - (x != 2)", 2),
        ("(0 < x < 3) + (0 < x < 1)", 1),
        ("floor(x/3) + sign(-x) + sqrt(8*x)", 3),
    ],
)
def test_values(text, at_two):
    assert Formula(text, ("x",))(x=[2, 2]) == pytest.approx([at_two, at_two])


@pytest.mark.parametrize("text", ["1/x", "ln(x)", "sqrt(x - 1)", "(x - 8)^0.5", "9^9^9^9", "sqrt(x-1) > 0"])
def test_undefined_is_nan(text):
    assert np.isnan(Formula(text, ("x",))(x=0))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("2x", r"2\*x"),
        ("a1x", r"a1\*x"),
        ("(x+1)(x-1)", "multiplication"),
        ("x(x-1)", "multiplication"),
        ("sin x", "brackets"),
        ("sin", "brackets"),
        ("sine(x)", "no function sine"),
        ("z + 1", "z. It may use: x, pi, e"),
        ("y = x", "right-hand"),
        ("max(x, 2,5)", "ambiguous"),
        ("max(x)", "two arguments"),
        ("sin(x; 1)", "one argument"),
        ("x, 1", "separate"),
        ("(x", "not closed"),
        ("x)", "not opened"),
        ("x +", "incomplete"),
        ("sin(*x)", "incomplete"),
        ("1e999", "too large"),
        ("x.real", "cannot contain"),
        ("x[0]", "cannot contain"),
        ("'x'", "cannot contain"),
        pytest.param("x+" * 600 + "x", "too long", id="long"),
        pytest.param("-" * 999 + "x", "nests", id="signs"),
        pytest.param("(" * 400 + "x" + ")" * 400, "nests", id="brackets"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        Formula(text, ("x",))


def test_broadcasts_to_all_inputs_and_never_returns_one_of_them():
    u1, u2 = np.zeros((3, 1)), np.arange(4.0)
    assert Formula("5", ("u1", "u2"))(u1=u1, u2=u2).shape == (3, 4)
    assert not np.shares_memory(Formula("u₂", ("u1", "u2"))(u2=u2), u2)
    assert Formula("u1", ("u₁",))(**{"u₁": 3}) == 3


def test_bad_arguments():
    formula = Formula("a*x", ("x",), free=True)
    with pytest.raises(InputError, match="value for a"):
        formula(x=1)
    with pytest.raises(InputError, match="one shape"):
        formula(x=[1, 2], a=[1, 2, 3])


def test_parameters_are_in_natural_order():
    formula = Formula("b + a10*x + a₂*e + lambda + a0*pi", ("x",), free=True)
    assert formula.parameters == ("a0", "a2", "a10", "b", "lambda")


@pytest.mark.parametrize(
    ("text", "linear"),
    [("a - (b*sin(x) + 1)/x", True), ("a*b*x", False), ("a + x/b", False), ("a + (x > b)", False)],
)
def test_linearity(text, linear):
    assert Formula(text, ("x",), free=True).is_linear_in(("a", "b")) is linear


def test_is_a_value():
    formula = Formula("x + 1", ("x",))
    copy = pickle.loads(pickle.dumps(formula))
    assert {formula} == {copy, Formula("x + 1", ("x",))}
    assert copy(x=1) == 2


PIECES = [*"x a 2 0,5 1e3 . , ; ( ( ) ) + - * / ^ < == ² ₁ sin max if _ х".split(), " "]  # noqa: SIM905


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=8).map("".join))
def test_any_text_gives_a_formula_or_a_message(text):
    formula = None
    with suppress(InputError):
        formula = Formula(text, ("x",), free=True)
    if formula:
        assert formula(x=[0, 1], **dict.fromkeys(formula.parameters, 1)).shape == (2,)
