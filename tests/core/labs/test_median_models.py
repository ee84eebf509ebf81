"""The median lab's parametric models: what is printed of them, and how they are ranked."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_states import Case, english, table_of

from practilab.app.cli import main
from practilab.core.base.text import show
from practilab.core.data.scales import Clock
from practilab.core.formula.evaluation import Formula
from practilab.core.framework.scene import Gesture
from practilab.core.labs.median.structure import choose_candidate

CASES = Path(__file__).parents[2] / "data" / "cases"
UNITS = st.sampled_from([(0, 1), (2010, 10), (-5e4, 3), (1.7e9, 1e5), (0, 1e-9), (1, 1e-4), (0, 1e12)])


def readings(case):
    return {reading.name: reading for reading in case.lab.readings(case.model)}


def assert_text_gives_curve(case, x):
    inputs = {"x": x[:, 0]} if x.shape[1] == 1 else {f"x{j + 1}": column for j, column in enumerate(x.T)}
    on_screen = [paragraph[-1] for paragraph in case.exhibit("equation").paragraphs[-2:]]
    for loss, shown, name in zip(("absolute", "squared"), on_screen, ("equation", "squares_equation"), strict=True):
        curve = case.model.fit(case.model.structure, loss).predict(x)
        (printed,) = (each.value for each in case.model.own_readings() if each.name == name)
        for text in (printed.id, english(printed.label), english(shown), show(shown, "ru")):
            found = Formula(text, tuple(inputs))(**inputs)
            assert found == pytest.approx(curve, rel=0, abs=1e-3 * (np.ptp(curve) or abs(curve[0]))), text


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.lists(UNITS, min_size=1, max_size=2), UNITS, st.integers(0, 8))
def test_a_printed_polynomial_gives_the_curve(seed, units, y_units, degree):
    random, (origins, spans) = np.random.default_rng(seed), np.array(units).T
    x, between = origins + spans * random.random((2, 60, len(units)))
    y = y_units[0] + y_units[1] * random.normal(size=60)
    assert_text_gives_curve(Case("median", table_of(x, y), degree=degree // len(units)), between)


@pytest.mark.parametrize(
    "text",
    ["a + b*x + c*x^2 + d*x^3", "a - b*sin(c*x)", "a*exp(b*x)", "a + x/b/1e-9", "max(a*x; 2,5) - b", "a + b*x % 7"],
)
def test_a_printed_formula_gives_the_curve(text):
    x = np.linspace(2010, 2020, 40)
    y = 5 + np.sin(x) - (x - 2010) / 5
    assert_text_gives_curve(Case("median", table_of(x, y), model_formula=text), x[:, None])


def test_the_cubic_through_years_is_printed_so_that_it_can_be_used(capsys):
    arguments = ["run", "median", "--data", str(CASES / "years.csv"), "--set", "degree=3"]
    main([*arguments, "--json"])
    found = json.loads(capsys.readouterr().out)
    main(arguments)
    lines = capsys.readouterr().out.splitlines()
    printed = next(line for line in lines if line.startswith("Ŷ(x) ")).removeprefix("Ŷ(x)")
    coefficients = [line.split()[-1] for line in lines if line.startswith("Coefficient of")][:4]
    for text in (found["equation"], printed, "{} + {}*x + {}*x^2 + {}*x^3".format(*coefficients)):
        assert Formula(text, ("x",))(x=2015) == pytest.approx(5.970, abs=5e-4)
    plain = [found[f"parameter_{name}"] for name in ("111", "11", "1", "0")]
    assert np.polyval(plain, 2015) == pytest.approx(5.970, abs=5e-4)


def test_the_table_of_coefficients_gives_the_curve():
    x = np.arange(2000.0, 2030)
    case = Case("median", table_of(x, np.sin(x / 4)), degree=6)
    table = case.exhibit("coefficients")
    text = " + ".join(f"{show(row[1], 'en', table.digits)}*{english(row[0])}" for row in table.rows[:-2])
    curve = case.layer("model", "fits")
    assert Formula(text, ("x",))(x=curve.x) == pytest.approx(curve.y, abs=1e-3)


def test_an_equation_in_dates_says_where_x_starts():
    data = replace(table_of([0, 1, 2, 3], [1, 2, 4, 5]), scales=(Clock(86400.0 * 18262, 86400),))
    assert readings(Case("median", data))["equation_inputs"].value.id == "x: u0, in days from 2020-01-01"


def test_no_name_of_a_parameter_hides_another_readout():
    case = Case("median", model_formula="h + n*x + n_error*x^2 + equation*x^3 + parameter_h*x^4")
    names = [reading.name for reading in case.lab.readings(case.model)]
    assert len(names) == len(set(names))
    assert {"n", "parameter_n", "standard_error_n", "squares_parameter_n_error"} <= set(names)


def test_an_undetermined_parameter_has_a_reason_in_place_of_its_error():
    case = Case("median", model_formula="a + b*x + c*x")
    assert readings(case)["standard_error_b"].value is None
    assert [row[2] == "*" for row in case.exhibit("coefficients").rows[:3]] == [False, True, True]


def test_the_held_out_score_prefers_the_true_model_of_five_inputs():
    random = np.random.default_rng(0)
    x = random.normal(size=(100, 5))
    case = Case("median", table_of(x, x.sum(axis=1) + random.normal(0, 0.3, 100)))
    line, *others = case.exhibit("comparison-table").rows
    assert english(line[2]) == "1, preferred"
    assert line[3] == case["held_out"] == pytest.approx(0.3 * np.sqrt(2 / np.pi), rel=0.2)
    assert all(row[3] > line[3] for row in others)
    assert english(others[-1][0]) == "Kernel estimate"
    assert choose_candidate(case.model, Gesture(0, index=len(others))) == case.state


def test_of_exact_fits_the_simplest_is_preferred():
    x = np.linspace(0, 1, 40)
    rows = Case("median", table_of(x, x**2)).exhibit("comparison-table").rows
    assert [english(row[2]) for row in rows[:3]] == ["6", "1, preferred", "2"]


def test_the_models_identity_fails_by_nine_eighths_for_the_uniform_law():
    case = Case("median", object="line", noise_law="uniform", noise=1, share=0, n=2000, h=0.1)
    assert case["exact_parametric_identity_ratio"] == pytest.approx(9 / 8, rel=1e-4)
    assert case["parametric_identity_ratio"] == pytest.approx(9 / 8, rel=0.03)
    # Least squares do obey Pythagoras' theorem.
    assert case.exhibit("characteristics").rows[-1][-2:] == pytest.approx((1, 1))
