import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from practilab.core.base.text import InputError
from practilab.core.fitting.parametric import fit_polynomial, fit_typed

LOSSES = ["absolute", "squared"]


def least_deviation(matrix, y):
    """By the dual linear programme."""
    return -linprog(-y, A_eq=matrix.T, b_eq=np.zeros(matrix.shape[1]), bounds=(-1, 1)).fun / len(y)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(0, 8), st.sampled_from([(0, 1), (1e9, 1), (0, 1e-12), (-2e3, 64)]))
def test_optimum_with_ties_in_any_units(seed, degree, units):
    random = np.random.default_rng(seed)
    x, y = random.integers(0, random.integers(1, 20), 40), random.integers(0, 4, 40).astype(float)
    matrix = np.polynomial.chebyshev.chebvander(2 * x / max(x.max(), 1) - 1, degree)
    moved = units[0] + units[1] * x
    fit = fit_polynomial(moved, y, degree)
    assert np.abs(y - fit.predict(moved)).mean() == pytest.approx(least_deviation(matrix, y), abs=1e-7)
    squares = fit_polynomial(moved, y, degree, "squared")
    assert squares.predict(moved) == pytest.approx(matrix @ np.linalg.lstsq(matrix, y)[0], abs=1e-7)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_far_point_costs_only_one_coefficient(loss):
    x = np.linspace(-1, 1, 50)
    y = np.sin(5 * x)
    far = fit_polynomial(np.append(x, 1e7), np.append(y, 3), 8, loss)
    power = 1 if loss == "absolute" else 2
    found, best = (np.sum(np.abs(y - fit.predict(x)) ** power) for fit in (far, fit_polynomial(x, y, 7, loss)))
    assert found == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("loss", LOSSES)
def test_parameters_are_the_coefficients_of_plain_powers(loss):
    x = np.random.default_rng(0).uniform(3, 9, (30, 2))
    u, v = x.T
    assert fit_polynomial(u, 2 - u + u**3, 3, loss).parameters == pytest.approx(
        {"1": 2, "x": -1, "x²": 0, "x³": 1}, abs=1e-8
    )
    assert fit_polynomial(x, 1 + 2 * u - v + 4 * u * v + v**2, 2, loss).parameters == pytest.approx(
        {"1": 1, "x₁": 2, "x₂": -1, "x₁²": 0, "x₁x₂": 4, "x₂²": 1}, abs=1e-8
    )


def test_a_constant_is_the_median_or_the_mean():
    assert fit_polynomial([1, 2, 3, 4], [0, 1, 2, 9], 0).parameters == {"1": 1.5}
    assert fit_polynomial([1, 2, 3, 4], [0, 1, 2, 9], 0, "squared").parameters == pytest.approx({"1": 3})


def test_two_distinct_inputs_give_a_line():
    fit = fit_polynomial([0, 0, 2, 2], [1, 1, 5, 5], 3)
    assert fit.parameters == pytest.approx({"1": 1, "x": 2, "x²": 0, "x³": 0})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1, 2], [1, 2], 9), "from 0 to 8"),
        (([1, 2], [1, 2], 1.5), "whole number"),
        ((np.ones((5, 3)), np.ones(5), 6), "too many terms: 84"),
        (([1, 2], [1], 1), "differ in length"),
        (([], [], 1), "empty"),
        (([1, np.nan], [1, 2], 1), "NaN"),
    ],
)
def test_bad_polynomials(arguments, cause):
    with pytest.raises(InputError, match=cause):
        fit_polynomial(*arguments)


def test_prediction_needs_the_same_inputs():
    with pytest.raises(InputError, match="2 instead of 1"):
        fit_polynomial([1, 2], [1, 2], 1).predict([[1, 2]])


@pytest.mark.parametrize("start", ["a2 = 400; a1 = 0,5", "a1=0,5, a2=400,", "а₂ = 4e2\na1 = −pi/6"])
def test_a_start_leads_to_a_frequency_beyond_the_search(start):
    x = np.random.default_rng(1).uniform(0, 1, 200)
    fit = fit_typed("a0 + a1*sin(a2*x)", x, 1 + 2 * np.sin(401 * x), start)
    assert fit.converged
    assert fit.parameters == pytest.approx({"a0": 1, "a1": 2, "a2": 401})
    assert fit.predict([[2.0]]) == pytest.approx([1 + 2 * np.sin(802)])


def test_a_typed_plane_is_the_polynomial():
    random = np.random.default_rng(2)
    x, y = random.normal(size=(31, 2)), random.normal(size=31)
    assert fit_typed("a + b*x1 + c*x₂", x, y).predict(x) == pytest.approx(fit_polynomial(x, y, 1).predict(x))


@pytest.mark.parametrize(
    ("text", "start", "parameter", "cause"),
    [
        ("a*x", "b = 1", "start", "no parameter b"),
        ("a*x", "3", "start", "like this"),
        ("a*x", "a = ", "start", "must be a number"),
        ("a*x", "a = 1/0", "start", "must be a number"),
        ("a*x", "a = 1; a = 2", "start", "twice"),
        ("a*x +", "", "model_formula", "incomplete"),
        ("a*x2", "", "model_formula", "no input x2"),
        ("a*ln(-x)", "", "model_formula", "undefined"),
    ],
)
def test_errors_blame_the_field_that_holds_them(text, start, parameter, cause):
    with pytest.raises(InputError, match=cause) as caught:
        fit_typed(text, [1, 2, 3], [1, 2, 4], start)
    assert caught.value.parameter == parameter
