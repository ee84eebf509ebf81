import numpy as np
import pytest
from direct_formulas import exam, example, smooth, weighted_mean
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_states import Case, any_table, any_values, assert_readable, english, table_of

from practilab.core.base.text import InputError
from practilab.core.framework.scene import Gesture
from practilab.core.labs.regression.figures import pick_point
from practilab.core.labs.smoothing.editing import add_point, remove_point


def pressed(name, **values):
    case = Case("regression", **values)
    action = next(control for group in case.lab.groups for control in group.controls if control.name == name)
    return Case("regression", state=action.apply(case.lab.model(case.state)))


@pytest.mark.parametrize("name", ["sine", "wave", "step", "peak", "constant", "line", "cube"])
def test_the_estimate_and_both_criteria_follow_their_definitions(name):
    case = Case("regression", object=name, inputs="uniform", n=30, beta=0.2)
    sample, curve = case.layer("sample"), case.layer("estimate")
    direct = smooth(weighted_mean, sample.x, sample.y, curve.x[::16], case["h"], "parabolic")
    assert curve.y[::16] == pytest.approx(direct, nan_ok=True)
    for criterion in ("loo", "split"):
        y, predicted = exam(weighted_mean, sample.x, sample.y, case["h"], "parabolic", criterion)
        assert case[criterion] == pytest.approx(np.mean((y - predicted) ** 2))


def test_beta_h_and_c_are_one_setting():
    step = 2 * np.pi / 31
    for values in ({"beta": step}, {"h": 1}, {"c": 2}):
        case = Case("regression", n=32, **values)
        assert (case["beta"], case["h"], case["c"]) == pytest.approx((step, 1, 2))
    assert Case("regression", n=243, c=2)["h"] == pytest.approx(2 / 3)


def test_the_ends_of_beta():
    flat, sharp = (Case("regression", n=20, beta=beta) for beta in (0, 1))
    sample, curve = sharp.layer("sample"), sharp.layer("estimate")
    assert flat["h"] == flat["c"] == np.inf
    assert flat.layer("estimate").y == pytest.approx(sample.y.mean())
    assert np.interp(sample.x, curve.x, curve.y) == pytest.approx(sample.y)
    assert flat.layer("now", "criteria").at == flat.exhibit("criteria").x.range[0]


@pytest.mark.parametrize(("preset", "hidden"), [("plateau", True), ("inside", False)])
def test_both_curves_of_figure_6_1(preset, hidden):
    case = pressed(preset, object="step", n=500, beta=0.3)
    figure = case.exhibit("criteria")
    criterion = figure.layer("loo")
    plateau = criterion.y[(criterion.x > 0.5) & (criterion.x < 1)]
    assert not figure.x.log
    assert plateau == pytest.approx(plateau[0])
    assert plateau[0] > 0.2 * figure.y.range[1], "the plateau must stand clear of the axis"
    assert (figure.layer("error-minimum").x[0] > 0.5) == hidden
    assert (criterion.y.min() < 0.9 * plateau[0]) != hidden
    assert ("plateau" in case.notices) == hidden


@pytest.mark.parametrize(("method", "ratio", "last"), [("golden", 0.618034, 11), ("halving", 0.5, 8)])
def test_a_search_narrows_its_bracket_and_says_how_it_ended(method, ratio, last):
    case = pressed("next-iteration", method=method, iteration=11)
    rows = case.exhibit("iterations").rows
    assert case.state.values["iteration"] == case.model.slider_ranges()["iteration"].high == last
    assert [row[2] - row[1] for row in rows] == pytest.approx(ratio ** np.arange(last), rel=1e-5)
    assert "within 0.5%" in english(case.exhibit("search").hint)


def test_a_search_lost_in_a_local_minimum_says_so():
    case = Case("regression", n=30, seed=1, inputs="uniform", iteration=11)
    assert Case("regression", state=case.state, beta=case["search_beta"])["loo"] > 1.005 * case["loo"]
    assert "missed the lowest score" in english(case.exhibit("search").hint)


def test_a_picked_point_is_predicted_from_the_others():
    case = Case("regression", table_of([0, 1, 2, 3], [1, 5, 2, 0]), h=1.5).after(pick_point, Gesture(index=1))
    assert case.layer("picked-residual").y == pytest.approx([5, 1.5])
    assert "the residual is 3.5" in case.notices


def test_the_probe_shows_weights_that_add_up_to_one():
    case = Case("regression", table_of([0, 1, 9], [3, 6, 0]), h=2, kernel="triangular")
    assert "0.67·(3) + 0.33·(6) = 4" in english(case.probe(0.0).text)
    assert "no estimate here" in english(case.probe(5.0).text)
    assert "empty on 44% of the range" in case.notices
    assert "above 4 closes" in case.notices


@pytest.mark.parametrize("place", [(3, 6), (3, -6), (9, 0), (-2, 0)])
def test_the_view_follows_a_point_placed_outside_it(place):
    figure = Case("regression", n=20).after(add_point, Gesture(*place)).exhibit("estimate")
    for axis, value in zip((figure.x, figure.y), place, strict=True):
        assert axis.range[0] < value < axis.range[1]


def test_an_absurdly_far_point_does_not_flatten_the_picture():
    plain = Case("regression", n=20)
    case = plain.after(add_point, Gesture(3, 1e6))
    assert case.exhibit("estimate").y == plain.exhibit("estimate").y
    assert "outside the fitted view: 1" in case.notices


def test_the_last_two_points_cannot_be_removed():
    with pytest.raises(InputError, match="two"):
        Case("regression", n=2).after(remove_point, Gesture(index=0))


def test_a_formula_undefined_in_places():
    case = Case("regression", formula="sqrt(x)", x_min=-1, x_max=3, n=41)
    assert case.layer("sample").x.min() >= 0
    assert "undefined on 25%" in case.notices
    assert np.isfinite(case["error"])


@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e9, 0), (1000, 1e9)])
def test_results_do_not_depend_on_the_units(unit, origin):
    rows = example("mcycle.csv")
    plain, scaled = (
        Case("regression", table_of(x, rows["accel"])) for x in (rows["times"], origin + unit * rows["times"])
    )
    for name in ("beta", "loo", "split", "search_beta"):
        assert scaled[name] == pytest.approx(plain[name], rel=1e-6)
    assert scaled["c"] / unit == pytest.approx(plain["c"], rel=1e-6)
    assert scaled.layer("estimate").y == pytest.approx(plain.layer("estimate").y, abs=1e-3, nan_ok=True)


@settings(max_examples=50)
@given(
    st.none() | any_table(),
    any_values(
        "regression",
        n=st.integers(2, 25),
        pilot_n=st.integers(5, 25),
        picked=st.integers(0, 5),
        formula=st.sampled_from(["sqrt(x)", "1/x", "ln(sin(x))", "0", "tan(x)", "exp(x^3)", "x +"]),
    ),
)
def test_every_state_is_readable(data, values):
    assert_readable("regression", data, values)
