"""The recommended regression and quantile, against plain formulas, outside implementations and theory."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.special import ndtri

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError, show
from practilab.core.kernel.local.fit import reach
from practilab.core.median import fit_quantile, local_quantile
from practilab.core.regression import fit_regression, local_polynomial

ROOT = Path(__file__).parents[3]
GRID = np.linspace(0.02, 0.98, 49)
both = pytest.mark.parametrize("fit", [fit_regression, fit_quantile])


def wave(x):
    return np.sin(7 * x)


def sample(n, seed=0, signal=wave, sigma=0.3):
    random = np.random.default_rng(seed)
    x = random.random(n)
    return x, signal(x) + sigma * random.normal(size=n)


def table(path):
    return np.loadtxt(ROOT / path, delimiter=",", skiprows=1).T


def half_width(curve, x0):
    return np.ptp(curve.local(x0).span) / 2


def cubic_kernel(z):
    return np.where(abs(z) < 1, (1 + 2 * abs(z)) * (1 - abs(z)) ** 2, 0)


@pytest.mark.parametrize(("signal", "degree"), [(wave, 2), (lambda x: 3 * x, 1)])
@pytest.mark.parametrize(("n", "tolerance"), [(150, 1e-9), (20_000, 1e-3)])
def test_the_regression_is_the_plain_local_polynomial(signal, degree, n, tolerance):
    x, y = sample(n, signal=signal)
    curve = fit_regression(x, y)
    points = [*x[:20], x.min(), x.max()]
    plain = [local_polynomial(x, y, x0, half_width(curve, x0), degree) for x0 in points]
    assert curve.degree == degree
    assert curve.predict(points) == pytest.approx(plain, abs=tolerance)


def test_the_probe_shows_the_window_and_its_least_squares_polynomial():
    x, y = sample(150)
    curve, x0 = fit_regression(x, y), np.sort(x)[75]
    window = curve.local(x0)
    low, high = window.span
    weights = cubic_kernel((window.x - x0) / (high - x0))
    expected = np.polyfit(window.x, window.y, curve.degree, w=np.sqrt(weights))
    assert window.x.tolist() == sorted(x[(low < x) & (x < high)])
    assert window.weights == pytest.approx(weights / weights.sum())
    assert window.curve(GRID) == pytest.approx(np.polyval(expected, GRID))


def test_leave_one_out_equals_refitting_without_each_point():
    x, y = sample(80)
    curve = fit_regression(x, y)
    others = [
        local_polynomial(np.delete(x, i), np.delete(y, i), x0, half_width(curve, x0), curve.degree)
        for i, x0 in enumerate(x)
    ]
    assert curve.leave_one_out == pytest.approx(np.mean((y - others) ** 2))


def test_leave_one_out_of_the_median_nears_the_mean_absolute_noise():
    assert fit_quantile(*sample(20_000)).leave_one_out == pytest.approx(0.3 * np.sqrt(2 / np.pi), rel=0.02)


@pytest.mark.parametrize("q", [0.2, 0.5, 0.9])
def test_the_plain_local_quantile_solves_the_linear_programme(q):
    x, y = sample(40)
    weights = cubic_kernel((x - 0.4) / 0.3)
    costs = np.r_[0, 0, q * weights, (1 - q) * weights]
    rows = np.c_[np.ones(40), x - 0.4, np.eye(40), -np.eye(40)]
    best = linprog(costs, A_eq=rows, b_eq=y, bounds=[(None, None)] * 2 + [(0, None)] * 80)
    assert local_quantile(x, y, 0.4, 0.3, q) == pytest.approx(best.x[0])


@pytest.mark.parametrize("q", [0.25, 0.5, 0.75])
def test_the_quantile_is_within_a_standard_error_of_the_plain_one(q):
    x, y = sample(200, signal=lambda x: 3 * x)
    curve = fit_quantile(x, y, q)
    plain = [local_quantile(x, y, x0, half_width(curve, x0), q) for x0 in (0.3, 0.7)]
    assert curve.predict([0.3, 0.7]) == pytest.approx(plain, abs=0.3 * 1.25 / np.sqrt(100))


@pytest.mark.parametrize("q", [0.1, 0.5, 0.9])
def test_a_large_sample_gives_the_quantile_of_skewed_noise_that_grows(q):
    random = np.random.default_rng(1)
    x = random.random(100_000)
    curve = fit_quantile(x, wave(x) + (0.2 + x) * random.exponential(size=len(x)), q)
    assert np.abs(curve.predict(GRID) - wave(GRID) + (0.2 + GRID) * np.log(1 - q)).mean() < 0.03 * q + 0.003


@both
def test_the_error_keeps_falling_with_n(fit):
    errors = [np.mean((fit(*sample(n)).predict(GRID) - wave(GRID)) ** 2) for n in (2_000, 200_000)]
    assert errors[1] < errors[0] / 15  # Theory gives 100^(4/5) = 40 or more.


@pytest.mark.parametrize(("q", "least"), [(None, 0.9), (0.5, 0.88), (0.1, 0.85), (0.9, 0.85)])
def test_the_band_covers_the_truth_when_the_noise_grows(q, least):
    held = []
    for seed in range(40):
        x, noise = sample(200, seed, signal=np.zeros_like)
        y, truth = wave(x) + (0.2 + 1.6 * x) * noise, wave(GRID) + (0.2 + 1.6 * GRID) * 0.3 * ndtri(q or 0.5)
        low, high = (fit_quantile(x, y, q) if q else fit_regression(x, y)).band(GRID)
        held.append((low <= truth) & (truth <= high))
    assert least <= np.mean(held) <= 0.98


@both
def test_the_band_grows_with_its_level_and_in_a_gap(fit):
    x, y = sample(200)
    curve = fit(x + 5 * (x > 0.5), y)
    narrow, wide = (np.ptp(curve.band([0.25, 3], level), axis=0) for level in (0.5, 0.99))
    assert (narrow < wide).all()
    assert wide[1] > 3 * wide[0]


@both
@pytest.mark.parametrize("n", [2, 3, 5, 50, 3000])
@pytest.mark.parametrize("slope", [0, -2])
def test_a_line_without_noise_is_kept(fit, n, slope):
    x = sample(n)[0]
    at = np.linspace(x.min(), x.max(), 30)
    assert fit(x, 7 + slope * x).predict(at) == pytest.approx(7 + slope * at)


@pytest.mark.parametrize(("fit", "centre"), [(fit_regression, np.mean), (fit_quantile, np.median)])
def test_one_or_two_distinct_inputs_give_the_centres_of_their_groups(fit, centre):
    y = sample(400, signal=np.zeros_like)[1] + np.repeat([0, 5], 200)
    groups = [centre(y[:200]), centre(y[200:])]
    assert fit(np.repeat([1, 3], 200), y).predict([1, 3]) == pytest.approx(groups, abs=0.02)
    constant = fit(np.ones(200), y[:200])
    assert constant.predict([-4, 1, 9]) == pytest.approx([groups[0]] * 3, abs=0.02)
    assert "constant" in str(constant)


@both
@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, -1e-80), (0, -1e90)])
def test_units_do_not_matter(fit, shift, scale):
    x, y = sample(120)
    moved = fit(shift + abs(scale) * x, shift + scale * y)
    assert (moved.fitted - shift) / scale == pytest.approx(fit(x, y).fitted, abs=1e-3)


@both
@pytest.mark.parametrize("far", [1e3, 1e9, 1e40])
def test_a_far_point_or_cluster_leaves_the_rest_alone(fit, far):
    x, y = sample(300)
    for extra in (np.array([-far]), -far * (1 + x[:100] / 1e3)):
        curve = fit(np.r_[x, extra], np.r_[y, y[: len(extra)]])
        assert np.mean((curve.predict(GRID) - wave(GRID)) ** 2) < 0.015
        assert np.abs(curve.predict(np.linspace(-2 * far, far, 999))).max() < 3


@pytest.mark.parametrize("wild", [1e12, 1e37, 1e100])
def test_the_size_of_a_wild_y_does_not_matter_to_the_median(wild):
    x, y = table("tests/data/cases/wild-y.csv")
    mild, curve = (fit_quantile(x, np.where(y > 100, value, y)) for value in (1e4, wild))
    assert (curve.degree, curve.h) == (mild.degree, pytest.approx(mild.h))
    assert curve.fitted == pytest.approx(mild.fitted)
    assert np.abs(curve.fitted - np.sin(x)).max() < 0.3


@pytest.mark.parametrize("place", [0, 1, 50, 99])
def test_the_median_ignores_a_wild_y_even_at_an_end(place):
    x = np.linspace(0, 1, 100)
    y = wave(x) + sample(100, signal=np.zeros_like, sigma=0.1)[1]
    y[place] = 1e37
    assert np.abs(fit_quantile(x, y).fitted - wave(x)).max() < 0.4


@pytest.mark.parametrize("q", [0.02, 0.5, 0.9, 0.98])
def test_quantiles_of_mostly_zeros_do_not_run_away(q):
    random = np.random.default_rng(2)
    y = (random.random(5000) < 0.3) * random.exponential(size=5000)
    truth = max(np.log(0.3 / (1 - q)), 0)
    assert fit_quantile(sample(5000)[0], y, q).predict(GRID) == pytest.approx(truth, abs=0.15 + 0.2 * truth)


@both
def test_the_window_narrows_at_a_sharp_peak(fit):
    curve = fit(*sample(1000, signal=lambda x: 3 * np.exp(-(((x - 0.3) / 0.03) ** 2))))
    assert half_width(curve, 0.3) < 0.7 * half_width(curve, 0.7)


def test_the_band_of_a_median_of_counts_holds_the_whole_number():
    y = np.random.default_rng(0).poisson(2.3, 5000)  # Its median is 2.
    low, high = fit_quantile(sample(5000)[0], y).band(GRID)
    assert ((low > 1) & (low <= 2) & (high >= 2) & (high < 3)).all()


def test_doses_are_smoothed_in_logarithms():
    curve = fit_regression(*table("tests/data/cases/doses.csv"))
    assert curve.logarithmic
    assert "ln x" in str(curve)
    assert curve.leave_one_out <= 11.38
    assert np.isfinite(curve.band([-1, 0, 1e300])).all()


def test_indomethacin_is_predicted_as_well_as_by_the_best_kernel_mean():
    assert fit_regression(*table("tests/data/cases/indometh.csv")).leave_one_out <= 0.0397


@both
def test_spending_on_food_rises_steadily_with_income(fit):
    x, y = table("resources/data/engel.csv")
    assert (np.diff(fit(x, y).predict(np.linspace(x.min(), x.max(), 500))) > 0).all()


@both
def test_a_refit_carries_the_choices_over(fit):
    x, y = sample(100)
    curve = fit(x, y)
    fitted, other = curve.fitted.copy(), curve.refitted(*sample(3200, seed=1))
    assert (type(other), other.n, other.degree, other.h) == (
        type(curve),
        3200,
        curve.degree,
        pytest.approx(curve.h / 2),
    )
    assert other.fitted == pytest.approx(wave(sample(3200, seed=1)[0]), abs=0.15)
    assert curve.fitted.tolist() == fitted.tolist()
    assert curve.refitted(x, y).fitted == pytest.approx(fitted)


def test_a_refit_gives_up_logarithms_if_it_must():
    x, y = sample(100)
    other = fit_regression(*table("tests/data/cases/doses.csv")).refitted(x - 0.5, y)
    assert not other.logarithmic
    assert np.isfinite(other.fitted).all()


@both
def test_results_take_the_shape_of_their_argument(fit):
    curve = fit(*sample(50))
    for at in (0.5, [], np.zeros((2, 3))):
        assert {np.shape(part) for part in (curve.predict(at), *curve.band(at))} == {np.shape(at)}


@both
def test_it_says_what_it_chose_in_either_language(fit):
    curve = fit(*sample(200))
    assert str(curve) == repr(curve) == show(curve.description, "en")
    assert "parabola" in str(curve)
    assert "параболой" in show(curve.description, "ru")


@pytest.mark.parametrize(
    "call",
    [
        lambda: fit_regression([], []),
        lambda: fit_regression([1, 2], [1]),
        lambda: fit_regression([[1, 2], [3, 4]], [1, 2]),
        lambda: fit_quantile([1, 2], [1, np.nan]),
        lambda: fit_regression([1, 2], [1, 2]).predict([np.inf]),
        lambda: fit_regression([1, 2], [1, 2]).local([1, 2]),
        lambda: fit_regression([1, 2], [1, 2]).band([1], level=95),
        *(partial(fit_quantile, [1, 2], [1, 2], q) for q in (0, 1, np.nan, "half", [0.1, 0.9], None)),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()


@both
def test_a_fit_can_be_cancelled(fit):
    with cancelled_when(lambda: True), pytest.raises(Cancelled):
        fit(*sample(50))


def test_the_slow_parts_of_scipy_wait_until_a_fit():
    code = "import sys, practilab.core.median, practilab.core.regression; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert not {"scipy.stats", "scipy.interpolate"} & set(loaded)


numbers = st.one_of(st.integers(-3, 3).map(float), st.floats(-1e3, 1e3), st.floats(-1e100, 1e100))


@given(st.lists(st.floats(-9, 9), min_size=1, max_size=30), st.floats(-12, 12), st.integers(1, 30))
def test_reach_is_the_distance_to_the_kth_nearest(t, at, k):
    expected = np.sort(np.abs(np.array(t) - at))[min(k, len(t)) - 1]
    assert reach(np.sort(t), np.array([at]), k) == pytest.approx([expected])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=40), st.sampled_from([None, 0.01, 0.5, 0.9]), numbers)
@example(
    [*[(0, 0)] * 5, (0, 533), (0, 1e12), (1, 0), (10, 6e11), (727, 0), (-212, 0), (-451, -1.2e12), (3.5e18, 0)], 0.01, 0
)
def test_any_sample_gives_a_finite_curve_inside_its_band(points, q, x0):
    x, y = np.transpose(points)
    curve = fit_quantile(x, y, q) if q else fit_regression(x, y)
    at = np.r_[x, x0, np.linspace(x.min(), x.max(), 20)]
    (low, high), estimate, window = curve.band(at), curve.predict(at), curve.local(x0)
    assert np.isfinite([*low, *high, curve.leave_one_out, *window.curve(window.x)]).all()
    assert ((low <= estimate) & (estimate <= high)).all()
    assert np.abs(estimate - np.median(y)).max() <= 10 * np.ptp(y)
    assert window.weights.sum() == pytest.approx(1)
    assert curve.fitted.tolist() == estimate[: len(x)].tolist()
