"""Both smoothers against their definitions."""

from concurrent.futures import ThreadPoolExecutor

import direct_formulas as direct
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError
from practilab.core.kernel.kernels import KERNELS, TRUNCATED
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression

AVERAGES = {KernelRegression: direct.weighted_mean, MedianRegression: direct.weighted_median}
LOSSES = {KernelRegression: np.square, MedianRegression: np.abs}

each_smoother = pytest.mark.parametrize("smoother", AVERAGES)
each_kernel = pytest.mark.parametrize("kernel", TRUNCATED)


def assert_same(found, expected, y):
    assert_allclose(found, expected, rtol=0, atol=1e-9 * np.ptp(y))


@each_smoother
@each_kernel
@pytest.mark.parametrize("sample", direct.AWKWARD)
@pytest.mark.parametrize("n", [301, 40_001])
def test_prediction_equals_the_definition(smoother, kernel, sample, n):
    rng = np.random.default_rng(1)
    x = direct.AWKWARD[sample](rng, n)
    y = 1e4 + np.sin(x) + rng.normal(size=n)
    fitted = smoother(x, y)
    for h in (0.002, 0.1, 2.0, np.inf) if n < 1000 else (0.002, 0.3):
        some = rng.choice(x, 3)
        at = np.concatenate([some, some + min(h, 1) * rng.normal(size=3), [x.min() - min(h, 1) * 0.99999]])
        expected = direct.smooth(AVERAGES[smoother], x, y, at, h, kernel)
        assert_same(fitted.predict(at, h=h, kernel=kernel), expected, y)


@each_smoother
@each_kernel
@pytest.mark.parametrize("sample", direct.AWKWARD)
@pytest.mark.parametrize("criterion", ["loo", "split"])
def test_exam_equals_the_definition(smoother, kernel, sample, criterion):
    rng = np.random.default_rng(2)
    x = direct.AWKWARD[sample](rng, 51)
    y = np.sin(x) + rng.normal(size=51)
    fitted = smoother(x, y)
    hs, scores = [0.01, 0.4, 3.0, np.inf], []
    for h in hs:
        examined, expected = direct.exam(AVERAGES[smoother], x, y, h, kernel, criterion)
        scores.append(LOSSES[smoother](examined - expected).mean())
    assert_allclose(fitted.scores(hs, kernel=kernel, criterion=criterion), scores, rtol=1e-9)


@each_smoother
@pytest.mark.parametrize("kernel", ["parabolic", "cubic"])
@pytest.mark.parametrize("sample", ["heavy tails", "ties", "regular grid"])
def test_sliding_exam_of_a_large_monotone_sample(smoother, kernel, sample):
    # On the grid, every window's weight splits exactly in half.
    x = direct.AWKWARD[sample](np.random.default_rng(3), 33_000)
    y = np.arctan(x)
    examined, expected = direct.exam(AVERAGES[smoother], x, y, 0.02, kernel, "loo", every=1500)
    # These residuals are so small that a score would hide a wrong one.
    residuals = smoother(x, y)._residuals(np.arange(len(x)), np.array([0.02]), KERNELS[kernel], "loo")
    assert_same(residuals[0, ::1500], examined - expected, y)


@each_smoother
@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    points=st.lists(st.tuples(st.integers(-12, 12), st.integers(-5, 5)), min_size=2, max_size=40),
    unit=st.sampled_from([0.1, 1e-120, 3e120]),
    steps=st.sampled_from([0.3, 1, 2, 2.5, 7, 30]),
    kernel=st.sampled_from(TRUNCATED),
)
def test_lattice_samples_in_any_units(smoother, points, unit, steps, kernel):
    x, y = np.array(points, dtype=float).T
    at = np.arange(-14, 14, 0.5)
    fitted = smoother(x * unit, y)
    for fill in (False, True):
        expected = direct.smooth(AVERAGES[smoother], x, y, at, steps, kernel, fill)
        found = fitted.predict(at * unit, h=steps * unit, kernel=kernel, fill=fill)
        assert_allclose(found, expected, atol=1e-9)
        assert not ((found < y.min()) | (found > y.max())).any()


@each_smoother
@each_kernel
@pytest.mark.parametrize("n", [2, 30, 40_000])
@pytest.mark.parametrize("margin", [1e-8, 1e-5, 0.01])
def test_windows_whose_points_are_all_near_the_edge(smoother, kernel, n, margin):
    rng = np.random.default_rng(4)
    x = np.resize([-1, 1], n) * (1 - margin * rng.uniform(1, 2, n))
    y = x + rng.normal(size=n)
    at = [0, -2 + 3 * margin]
    expected = direct.smooth(AVERAGES[smoother], x, y, at, 1, kernel)
    assert_same(smoother(x, y).predict(at, h=1, kernel=kernel), expected, y)


@each_smoother
@each_kernel
def test_a_point_absurdly_far_away_changes_nothing(smoother, kernel):
    x, y = np.random.default_rng(5).normal(size=(2, 60))
    found = smoother([*(x * 1e-100), 1e140], [*y, 0]).predict(x * 1e-100, h=1e-100, kernel=kernel)
    assert_same(found, direct.smooth(AVERAGES[smoother], x, y, x, 1, kernel), y)


@pytest.mark.parametrize("case", direct.REFERENCE["regression"], ids=lambda case: case["data"])
def test_agreement_with_r(case):
    table = direct.example(case["data"])
    x, y, h = table[case["x"]], table[case["y"]], case["h"]
    for kernel, expected in case["mean"].items():
        assert_same(KernelRegression(x, y).predict(case["at"], h=h, kernel=kernel), expected, y)
    for kernel, expected in case["loo"].items():
        assert KernelRegression(x, y).score(h=h, kernel=kernel) == pytest.approx(expected, rel=1e-9)
    for kernel, expected in case["median"].items():
        assert_same(MedianRegression(x, y).predict(case["at"], h=h, kernel=kernel), expected, y)


@each_kernel
@pytest.mark.parametrize("n", [1, 6, 7, 64, 65])
def test_infinite_h_gives_the_mean_and_the_median(kernel, n):
    x, y = np.random.default_rng(n).normal(size=(2, n))
    assert KernelRegression(x, y).predict(50, h=np.inf, kernel=kernel) == pytest.approx(y.mean())
    assert MedianRegression(x, y).predict(50, h=np.inf, kernel=kernel) == np.median(y)


def test_the_sample_is_sorted_stably_and_not_shared():
    x, y = np.array([3.0, 1, 3, 2, 1000]), np.array([0.0, 1, 2, 3, 4])
    fitted = KernelRegression(x, y)
    y[:] = 0
    assert_array_equal(fitted.order, [1, 3, 0, 2, 4])
    assert_array_equal(fitted.y, [1, 3, 0, 2, 4])
    assert fitted.step == 1


def test_weights_are_the_shares_of_the_kernel():
    fitted = KernelRegression([0, 1, 2, 3, 4], [5, 1, 4, 2, 3])
    inside, weights = fitted.weights(2, h=2, kernel="triangular")
    assert inside == slice(1, 4)
    assert_allclose(weights, [0.25, 0.5, 0.25])
    inside, weights = fitted.weights(40, h=2)
    assert fitted.x[inside].size == weights.size == 0


@pytest.mark.parametrize(("low", "high", "h"), [(0, 10, 3), (0, 5, 1), (-4, 10, 4), (8, 9, 2)])
def test_closing_h_is_the_distance_from_the_loneliest_place(low, high, h):
    fitted = KernelRegression([0, 2, 4, 10], [1, 2, 3, 4])
    at = np.linspace(low, high, 141)
    assert fitted.closing_h(low, high) == pytest.approx(h)
    assert np.isnan(fitted.predict(at, h=h)).any()
    assert np.isfinite(fitted.predict(at, h=fitted.closing_h(low, high) * (1 + 1e-12))).all()


def test_most_thins_the_examined_points_but_not_the_training_ones():
    fitted = KernelRegression(*np.random.default_rng(6).normal(size=(2, 90)))
    losses = (fitted.y - direct.exam(direct.weighted_mean, fitted.x, fitted.y, 0.5, "parabolic", "loo")[1]) ** 2
    assert fitted.scores([0.5], most=30) == pytest.approx([losses[1::3].mean()])
    assert fitted.scores([0.5], most=500) == pytest.approx([losses.mean()])


@each_smoother
def test_the_result_has_the_shape_of_the_argument(smoother):
    fitted = smoother([0, 1], [2, 3])
    for at in (0.5, [], np.zeros((2, 3))):
        assert fitted.predict(at, h=1, fill=True).shape == np.shape(at)
    assert fitted.scores([]).shape == (0,)


@each_smoother
@pytest.mark.parametrize("inputs", [1, 2, 7])
def test_one_interface_serves_any_number_of_inputs(smoother, inputs):
    rng = np.random.default_rng(9)
    rows = rng.normal(size=(40, inputs))
    y = rows[:, 0] + rng.exponential(size=40)
    fitted = smoother(rows[:, 0], y) if rows.shape[1] == 1 else smoother.of_several_inputs(rows, y)
    average = np.mean if smoother is KernelRegression else np.median
    assert_allclose(fitted.predict_rows(rows[:3], h=np.inf), np.full(3, average(y)), strict=True)
    assert_allclose(fitted.fitted(h=1e-6), y)
    others = np.array([average(np.delete(y, i)) for i in range(40)])
    assert fitted.score(h=np.inf) == pytest.approx(LOSSES[smoother](y - others).mean())
    for criterion in fitted.criteria:
        tuned = fitted.tune(criterion=criterion)
        assert fitted.scores([tuned.h], criterion=criterion) == pytest.approx([tuned.score])


@each_smoother
def test_threads_can_share_an_estimator(smoother):
    x, y = np.random.default_rng(7).normal(size=(2, 3000))
    shared = smoother(x, y)
    jobs = [{"h": h, "kernel": kernel} for kernel in TRUNCATED for h in (0.01, 1)]
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda job: shared.score(**job), jobs))
    assert found == [smoother(x, y).score(**job) for job in jobs]


@each_smoother
def test_tuning_can_be_cancelled_and_started_again(smoother):
    x, y = np.random.default_rng(8).normal(size=(2, 100))
    fitted, answers = smoother(x, y), iter([False] * 4)
    with cancelled_when(lambda: next(answers, True)), pytest.raises(Cancelled):
        fitted.tune()
    assert fitted.tune() == smoother(x, y).tune()


@each_smoother
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda new: new([], []), "x is empty"),
        (lambda new: new([1, 2], [1]), "differ in length"),
        (lambda new: new([1, 2], [1, np.nan]), "y holds NaN"),
        (lambda new: new([1, 2], [1, 1e200]), "change its units"),
        (lambda new: new([1, 2], [1, 2]).predict([1], h=0), "h must be a positive"),
        (lambda new: new([1, 2], [1, 2]).predict([1], h=np.nan), "h must be a positive"),
        (lambda new: new([1, 2], [1, 2]).predict([1], h="wide"), "h must be a positive"),
        (lambda new: new([1, 2], [1, 2]).predict([1], h=1, kernel="gaussian"), "kernel must be one of"),
        (lambda new: new([1, 2], [1, 2]).score(h=1, criterion="aic"), "criterion must be one of"),
        (lambda new: new([1, 2], [1, 2]).scores([1], most=0), "most must be"),
        (lambda new: new([1], [1]).score(h=1), "at least two points"),
        (lambda new: new([1, 1], [1, 2]).tune(), "x are equal"),
    ],
)
def test_bad_input_names_its_cause(smoother, call, cause):
    with pytest.raises(InputError, match=cause):
        call(smoother)
