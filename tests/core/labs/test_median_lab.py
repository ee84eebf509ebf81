import math

import numpy as np
import pytest
from direct_formulas import AWKWARD, REFERENCE, example, kernel_weights, smooth, weighted_mean, weighted_median
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_states import Case, any_table, any_values, assert_readable, english, table_of

from practilab.core.base.text import InputError
from practilab.core.framework.scene import Absent, Gesture
from practilab.core.kernel.local_spread import local_spread
from practilab.core.labs.median.structure import choose_candidate
from practilab.core.labs.smoothing.editing import move_point
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression

CUBE = {"object": "cube", "share": 0, "inputs": "uniform"}


@pytest.mark.parametrize("sample", AWKWARD)
@pytest.mark.parametrize("kernel", ["rectangular", "parabolic"])
@pytest.mark.parametrize(
    ("kind", "average", "power"), [(MedianRegression, weighted_median, 1), (KernelRegression, weighted_mean, 2)]
)
def test_local_spread_equals_its_definition(sample, kernel, kind, average, power):
    rng = np.random.default_rng(1)
    x, y = AWKWARD[sample](rng, 80), rng.laplace(size=80)
    at = np.append(x[:15] + 0.1, x.max() + 5)
    centres = smooth(average, x, y, at, 0.7, kernel)
    direct = [
        weighted_mean(np.abs(y - centre) ** power, kernel_weights((point - x) / 0.7, kernel))
        for point, centre in zip(at[:-1], centres, strict=False)
    ]
    found = local_spread(kind(x, y), at, h=0.7, kernel=kernel, power=power)
    assert found == pytest.approx([*direct, np.nan], nan_ok=True, rel=1e-6, abs=1e-9)


def test_local_spread_of_a_crowded_window_is_near_the_law():
    rng = np.random.default_rng(1)
    smoother = MedianRegression(rng.uniform(size=20_000), rng.normal(size=20_000))
    found = local_spread(smoother, np.array([0.5]), h=math.inf, kernel="cubic", power=1)
    assert found == pytest.approx(math.sqrt(2 / math.pi), rel=0.05)


@pytest.mark.parametrize("shift", [10, 1000])
def test_outliers_move_the_regression_by_their_share_but_not_the_median(shift):
    case = Case("median", object="constant", noise=1, n=20_000, shift=shift, beta=0, show_model=False)
    assert case.layer("rival").y == pytest.approx(1 + 0.1 * shift, rel=0.06)
    assert case.layer("estimate").y == pytest.approx(1 + 0.14, abs=0.03)


def test_a_far_point_pulls_only_the_regression():
    before = Case("median", share=0)
    x, y = before.model.sample.x[100], before.model.sample.y[100]
    after = before.after(move_point, Gesture(x, y + 8, (x, y), 100))

    def rise(name):
        return np.subtract(*(np.interp(x, case.layer(name).x, case.layer(name).y) for case in (after, before)))

    assert rise("rival") > 0.3
    assert abs(rise("estimate")) < before["sigma"]


@pytest.mark.parametrize("reference", REFERENCE["regression"], ids=lambda reference: reference["data"])
@pytest.mark.parametrize("degree", [1, 3])
def test_the_fits_match_quantreg(reference, degree):
    rows = example(reference["data"])
    case = Case("median", table_of(rows[reference["x"]], rows[reference["y"]]), degree=degree, beta=0.1)
    assert case["delta_1p"] == pytest.approx(reference["lad"][f"degree {degree} mean absolute residual"])


def test_a_typed_model_finds_the_signal():
    table = Case("median", model_formula="a0 + a1*sin(a2*x)", noise=0.02).exhibit("coefficients")
    fitted = {row[0]: row[1] for row in table.rows}
    assert (fitted["a0"], abs(fitted["a1"]), abs(fitted["a2"])) == pytest.approx((0, 1, 1), abs=0.02)


def test_a_model_that_no_longer_suits_the_inputs_is_named():
    with pytest.raises(InputError, match="Parametric model: There is no input x"):
        Case("median", object="hill", model="formula")["closeness"]


def test_the_identity_fails_by_nine_eighths_for_the_uniform_law():
    case = Case("median", object="line", noise_law="uniform", noise=1, share=0, n=2000, h=0.1)
    assert case["exact_identity_ratio"] == pytest.approx(9 / 8, rel=1e-4)
    assert case.layer("second", "identity").top[[1, 3]] == pytest.approx([9 / 8, 1], rel=1e-4)
    sides = [case.layer(f"delta-{name}", "triangle") for name in "12y"]
    lengths = [math.dist(*zip(side.x, side.y, strict=True)) * case["delta_y"] for side in sides]
    assert lengths == pytest.approx([case["delta_1"], case["delta_2"], case["delta_y"]])


def test_a_closeness_above_one_is_explained():
    broken = Case("median", **CUBE, noise=0.5 * math.sqrt(7), n=1000)
    assert broken["exact_closeness"] == pytest.approx(1.19, abs=0.005)
    assert "the paper's bound fails here" in broken.notices
    assert "only through the estimate's error" in Case("median", beta=0.005).notices
    assert "has no exact value" in Case("median", object="constant", share=0, degree=8, beta=0.01).notices


def test_zero_denominators_are_undefined_with_the_reason():
    case = Case("median", object="constant", noise=0)
    table = case.exhibit("characteristics")
    assert case["closeness"] is None
    assert "Δ₂ is zero" in case.notices
    assert "undefined*" in english(table.rows[4][2])
    assert "* Δy is zero" in english(table.footnote)
    assert all(isinstance(case.exhibit(name), Absent) for name in ("triangle", "identity"))


def test_cauchy_noise_has_no_mean():
    case = Case("median", noise_law="cauchy")
    assert case["exact_delta_1"] == math.inf
    assert "no mean" in english(case.probe(1.0).text)
    assert len(case.layer("first", "identity").top) == 2


def test_the_probe_splits_the_density_by_the_share_of_outliers():
    parts = {layer.id: layer for layer in Case("median", share=0.2).probe(3.0).layers}
    main, outlying = (np.trapezoid(*(parts[f"probe-{name}"].corners[0] - (3, 0)).T) for name in ("main", "outlying"))
    assert outlying / (main + outlying) == pytest.approx(0.2, abs=0.002)


def test_candidates_come_in_order_and_stop_helping_at_the_true_degree():
    case = Case("median", **CUBE, degree=0, most_degree=5)
    rows = case.exhibit("comparison-table").rows[:-1]
    residuals = [row[-1] for row in rows]
    assert [row[1] for row in rows] == [1, 2, 3, 4, 5, 6]
    assert residuals == sorted(residuals, reverse=True)
    assert residuals[3] < 0.7 * residuals[2]
    assert residuals[5] > 0.97 * residuals[3]
    assert case.after(choose_candidate, Gesture(3.2)).state.values["degree"] == 3
    assert len(Case("median", n=3).exhibit("comparison-table").rows) == 3  # with the kernel estimate


@pytest.mark.parametrize("inputs", [1, 2])
def test_results_do_not_depend_on_the_units(inputs):
    rng = np.random.default_rng(3)
    x = rng.uniform(size=(70, inputs))
    y = np.sin(5 * x.sum(axis=1)) + rng.laplace(size=70) / 5
    plain, scaled = (Case("median", table_of(each, y), degree=3) for each in (x, (x + 1e3) * [1e6, 1e-9][:inputs]))
    for name in ("delta_1", "delta_2", "delta_1_loo", "delta_1p", "closeness", "correlation", "dispersion_ratio"):
        assert scaled[name] == pytest.approx(plain[name], rel=1e-6)


def test_five_thousand_rows_of_three_inputs():
    rng = np.random.default_rng(4)
    x = rng.uniform(size=(5000, 3)) * [1, 100, 0.01]
    case = Case("median", table_of(x, x[:, 0] + x[:, 1] / 50 + rng.standard_cauchy(5000) / 50), h=0.5)
    heat, cut = case.layer("heat").values, case.layer("estimate", "section")
    assert heat[20, 30] - heat[20, 10] == pytest.approx(20 / 39, abs=0.1)
    assert heat[30, 20] - heat[10, 20] == pytest.approx(40 / 39, abs=0.1)
    assert cut.y[20:-20] == pytest.approx(cut.x[20:-20] + 1, abs=0.1)
    with pytest.raises(InputError, match="limited to 10000"):
        Case("median", object="hill", n=10_001).exhibit("estimates")


@settings(max_examples=30)
@given(
    st.none() | any_table(inputs=(1, 2, 3)),
    any_values(
        "median",
        n=st.integers(2, 20),
        pilot_n=st.integers(5, 20),
        most_degree=st.integers(1, 3),
        formula=st.sampled_from(["sqrt(x)", "ln(sin(x))", "0", "1/x"]),
        model_formula=st.sampled_from(["a + b*x", "a*ln(x)", "a + b*x1*x2", "x", "a*exp(b*x)", "a +"]),
    ),
)
def test_every_state_is_readable(data, values):
    assert_readable("median", data, values)
