import numpy as np
import pytest
from direct_formulas import example, parzen
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_states import Case, any_table, any_values, assert_readable, english, table_of
from scipy import stats

from practilab.core.base.text import InputError
from practilab.core.framework.scene import Absent, Gesture
from practilab.core.labs.density.parameters import H, K

LAWS = {
    "normal": ({"location": 2, "scale": 3}, stats.norm(2, 3)),
    "uniform": ({"lower": -1, "upper": 4}, stats.uniform(-1, 5)),
    "exponential": ({"rate": 4}, stats.expon(scale=0.25)),
    "laplace": ({"scale": 2}, stats.laplace(0, 2)),
    "lognormal": ({"median": 2, "log_sigma": 1}, stats.lognorm(1, scale=2)),
    "cauchy": ({"location": -1}, stats.cauchy(-1)),
    "student": ({"freedom": 2}, stats.t(2)),
    "gamma": ({"shape": 3, "scale": 2}, stats.gamma(3, scale=2)),
    "beta": ({"a": 2, "b": 3}, stats.beta(2, 3)),
    "mixture": ({"weight": 1, "mean_2": 1, "sigma_2": 2}, stats.norm(1, 2)),
}


@pytest.mark.parametrize("name", LAWS)
def test_each_law_is_drawn_readably_and_its_error_is_the_integral(name):
    values, law = LAWS[name]
    case = Case("density", law=name, n=60, **values)
    figure, truth = case.exhibit("estimates"), case.layer("truth")
    assert truth.y == pytest.approx(law.pdf(truth.x))
    low, high = figure.x.range
    assert law.cdf(high) - law.cdf(low) > 0.9
    assert law.ppf(0.75) - law.ppf(0.25) > 0.05 * (high - low)
    x = np.linspace(*law.ppf([0.005, 0.995]), 2001)
    squares = (parzen(case.layer("sample").x, x, case["h"], "parabolic") - law.pdf(x)) ** 2
    assert case["parzen_error"] == pytest.approx(np.trapezoid(squares, x), rel=0.01)


@pytest.mark.parametrize("kernel", ["rectangular", "triangular", "parabolic", "cubic", "gaussian"])
def test_each_single_kernel_holds_its_share_of_the_area(kernel):
    bumps = Case("density", n=5, kernel=kernel, show_kernels=True).layer("kernels")
    x, y = bumps.x.reshape(5, -1)[:, :-1], bumps.y.reshape(5, -1)[:, :-1]
    assert np.trapezoid(y, x) == pytest.approx([1 / 5] * 5, rel=0.01)


@pytest.mark.parametrize("x", [example("faithful.csv")["waiting"], [0, 1], [2, 2, 2], [0, 0, 0, 0, 0, 1]])
def test_the_histogram_has_unit_area(x):
    bars = Case("density", table_of(x), h=1, show_histogram=True).layer("histogram")
    assert ((bars.right - bars.left) * bars.top).sum() == pytest.approx(1)


def test_the_best_h_is_no_worse_than_any_rule():
    cases = {rule: Case("density", law="mixture", rule=rule) for rule in ("reference", "cv", "best")}
    assert min(cases, key=lambda rule: cases[rule]["parzen_error"]) == "best"
    assert [case["rule"].id for case in cases.values()] == list(cases)


@pytest.mark.parametrize("values", [{"law": "lognormal", "log_sigma": 3}, {"law": "student", "freedom": 0.5, "n": 2}])
def test_the_best_h_is_found_far_from_the_reference_rule(values):
    best = Case("density", rule="best", **values)
    for factor in (1 / 4, 1 / 2, 2, 4):
        assert Case("density", h=factor * best["h"], **values)["parzen_error"] > 0.99 * best["parzen_error"]


@pytest.mark.parametrize("values", [{"law": "beta", "a": 0.3, "b": 0.3}, {"law": "gamma", "shape": 0.2}])
def test_an_infinite_peak_does_not_flatten_the_picture(values):
    figure = Case("density", **values).exhibit("estimates")
    assert figure.layer("estimate").y.max() > 0.08 * figure.y.range[1]


def test_a_cluster_among_a_handful_of_points_does_not_flatten_the_picture():
    points = table_of([-1.8, 1.3, 1.4, 1.45, 1.5, 1.55, 1.6, 2.5])
    figure = Case("density", points, h=1.5, show_knn=False).exhibit("estimates")
    assert 0.7 < figure.layer("estimate").y.max() / figure.y.range[1] < 1


def test_the_probe_puts_its_numbers_in_the_formulas():
    text = english(Case("density", table_of([0, 1, 4]), h=2, k=2).probe(0.0).text)
    assert "1.312/(3·2) = 0.2188; points in the window: 2" in text
    assert "1/(2·3·1) = 0.1667" in text


@pytest.mark.parametrize("rule", ["reference", "cv"])
@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e9, 0), (60, 1e9)])
def test_results_do_not_depend_on_the_units(rule, unit, origin):
    x = example("faithful.csv")["eruptions"]
    plain, scaled = (Case("density", table_of(each), rule=rule) for each in (x, origin + unit * x))
    assert scaled["h"] / unit == pytest.approx(plain["h"], rel=1e-3)
    for name in ("estimate", "rival"):
        assert scaled.layer(name).y * unit == pytest.approx(plain.layer(name).y, rel=1e-3, abs=1e-3)


def test_a_constant_sample_needs_h_by_hand():
    with pytest.raises(InputError, match="are equal"):
        Case("density", table_of([3, 3, 3])).exhibit("estimates")
    case = Case("density", table_of([3, 3, 3]), h=0.5, k=2)
    assert case.layer("estimate").y.max() == pytest.approx(0.75 / 0.5, rel=1e-4)
    assert np.isinf(case.layer("rival").y).any()
    assert "coincide" in case.notices


def test_a_density_that_is_not_square_integrable_has_no_error():
    case = Case("density", law="gamma", shape=0.4)
    assert case["parzen_error"] is None
    assert isinstance(case.exhibit("error-by-h"), Absent)
    assert "not square-integrable" in case.notices


def test_a_click_on_a_companion_sets_its_value():
    case = Case("density").after(H, Gesture(0.3)).after(K, Gesture(12.2))
    assert (case["h"], case["rule"].id, case["k"]) == (0.3, "manual", 12)


@settings(max_examples=60)
@given(st.none() | any_table(output=False), any_values("density", n=st.integers(2, 30)))
def test_every_state_is_readable(data, values):
    assert_readable("density", data, values)
