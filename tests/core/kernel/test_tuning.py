"""What holds for β, and the searches for its best value."""

from itertools import pairwise
from pathlib import Path

import direct_formulas as direct
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from practilab.core.kernel.kernels import TRUNCATED
from practilab.core.kernel.tuning import golden_section, halving
from practilab.core.median import MedianRegression, weighted_median
from practilab.core.regression import KernelRegression, sliding_exam

each_smoother = pytest.mark.parametrize("smoother", [KernelRegression, MedianRegression])
each_kernel = pytest.mark.parametrize("kernel", TRUNCATED)
each_criterion = pytest.mark.parametrize("criterion", ["loo", "split"])
each_search = pytest.mark.parametrize("search", [golden_section, halving])


def sample(kind, n, noise=0.4, seed=1):
    rng = np.random.default_rng(seed)
    x = np.linspace(0, 6, n) if kind == "regular" else rng.uniform(0, 6, n)
    if kind == "tied":
        x = np.round(x * 4) / 4
    y = (kind != "pure noise") * np.sin(2 * x) + noise * rng.normal(size=n)
    if kind == "far point":
        x[0] = 1000 * x.std()
    return x, y


def smallest_gap(x):
    return np.diff(np.unique(x)).min()


def case(name):
    return np.loadtxt(Path(__file__).parents[2] / "data" / "cases" / name, delimiter=",", skiprows=1).T


@each_smoother
@each_criterion
@pytest.mark.parametrize("kernel", ["parabolic", "rectangular"])
@pytest.mark.parametrize("kind", ["regular", "uneven", "tied", "far point", "pure noise"])
def test_tuning_matches_a_dense_scan(smoother, criterion, kernel, kind):
    fitted = smoother(*sample(kind, 80))
    options = {"kernel": kernel, "criterion": criterion}
    tuned = fitted.tune(**options)
    dense = fitted.scores(np.geomspace(smallest_gap(fitted.x), 20 * np.ptp(fitted.x), 1000), **options)
    assert tuned.score <= 1.005 * dense.min()
    assert tuned.score == pytest.approx(fitted.score(h=tuned.h, **options), rel=1e-12)


@pytest.mark.parametrize(
    ("smoother", "kernel", "criterion", "kind", "n", "noise", "seed"),
    [
        (KernelRegression, "rectangular", "loo", "uneven", 40, 0.1, 500070),
        (KernelRegression, "rectangular", "loo", "far point", 40, 1, 502259),
        (KernelRegression, "rectangular", "split", "far point", 20, 1, 500732),
        (KernelRegression, "parabolic", "loo", "uneven", 10, 0.4, 501325),
        (KernelRegression, "parabolic", "loo", "uneven", 20, 0.1, 630),
        (MedianRegression, "parabolic", "split", "tied", 10, 0.4, 673),
        (MedianRegression, "parabolic", "split", "tied", 20, 1, 149),
        (MedianRegression, "parabolic", "loo", "uneven", 60, 0.1, 327),
        (MedianRegression, "cubic", "split", "uneven", 14, 1, 161),
        (MedianRegression, "cubic", "loo", "tied", 400, 1, 100067),
    ],
)
def test_tuning_finds_a_narrow_dip(smoother, kernel, criterion, kind, n, noise, seed):
    fitted = smoother(*sample(kind, n, noise, seed))
    options = {"kernel": kernel, "criterion": criterion}
    dense = fitted.scores(np.geomspace(fitted.step, 20 * np.ptp(fitted.x), 2500 if n < 100 else 200), **options)
    assert fitted.tune(**options).score <= 1.005 * dense.min()


@each_smoother
@each_criterion
@pytest.mark.parametrize("kind", ["regular", "uneven", "tied", "pure noise"])
@pytest.mark.parametrize("n", [3, 10, 25])
def test_rectangular_tuning_takes_the_widest_h_of_the_lowest_step(smoother, criterion, kind, n):
    fitted = smoother(*sample(kind, n))
    options = {"kernel": "rectangular", "criterion": criterion}
    edges = np.unique(np.abs(fitted.x[:, None] - fitted.x).clip(smallest_gap(fitted.x)))
    scores = fitted.scores(edges, **options)
    tuned = fitted.tune(**options)
    assert tuned.score == pytest.approx(scores.min(), rel=1e-9)
    assert (scores[edges > tuned.h] > tuned.score * (1 + 1e-9)).all()
    assert tuned.beta == 0 or fitted.score(h=tuned.h * 1.0001, **options) > tuned.score


@each_smoother
@pytest.mark.parametrize("seed", range(5))
def test_rounding_of_x_makes_no_steps_of_its_own(smoother, seed):
    x, y = sample("regular", 21, seed=seed)
    near, far = (smoother(x + shift, y).tune(kernel="rectangular") for shift in (0, 1e9))
    assert (far.beta, far.score) == pytest.approx((near.beta, near.score), rel=1e-5)


@pytest.mark.parametrize(("name", "most"), [("indometh.csv", 0.03975), ("doses.csv", 11.385)])
def test_on_uneven_inputs_h_falls_below_the_step(name, most):
    x, y = case(name)
    fitted = KernelRegression(x, y)
    tuned = fitted.tune()
    assert 1 < tuned.beta <= fitted.most_beta
    assert fitted.h_for(fitted.most_beta) == pytest.approx(smallest_gap(x))
    assert tuned.score == pytest.approx(sliding_exam(x, y, tuned.h))
    assert tuned.score <= most


@pytest.mark.parametrize("x", [np.arange(9), np.linspace(0, 1, 50) + 1e9, np.linspace(0, 10, 31).round(2).repeat(2)])
def test_on_a_regular_grid_the_search_ends_at_one(x):
    assert KernelRegression(x, x).most_beta == 1


@each_smoother
@each_criterion
@each_kernel
def test_tuning_resolves_a_dense_cluster_among_sparse_inputs(smoother, criterion, kernel):
    rng = np.random.default_rng(3)
    dense = rng.uniform(0, 6, 160)
    x, y = np.append(dense / 1e4, np.arange(1, 241)), np.append(5 * np.sin(2 * dense), np.zeros(240))
    fitted, options = smoother(x, y + 0.3 * rng.normal(size=400)), {"kernel": kernel, "criterion": criterion}
    tuned = fitted.tune(**options)
    assert tuned.beta > 1000
    assert tuned.place == "inside"
    assert tuned.score <= 1.005 * fitted.scores(np.geomspace(smallest_gap(x), 500, 200), **options).min()


def test_place_one_is_the_sharp_end_of_the_search():
    # Each x has its own y twice, so only a window that holds no other x predicts exactly.
    x = np.repeat([0, 1, 11, 21, 31], 2)
    tuned = KernelRegression(x, x).tune()
    assert (tuned.beta, tuned.h, tuned.score, tuned.place) == (10, 1, 0, "one")


@each_smoother
@settings(max_examples=40, deadline=None, derandomize=True)
@given(gaps=st.lists(st.sampled_from([0, 1, 2, 7, 30]), min_size=3, max_size=12), kernel=st.sampled_from(TRUNCATED))
def test_a_plateau_is_flat_down_to_the_smallest_gap(smoother, gaps, kernel):
    x = np.cumsum([0, 3, *gaps])
    fitted = smoother(x, np.sqrt(x))
    tuned = fitted.tune(kernel=kernel)
    assert (tuned.place == "one") == (tuned.h == pytest.approx(smallest_gap(x), rel=1e-9))
    if tuned.place == "plateau":
        below = fitted.scores(np.geomspace(smallest_gap(x), tuned.h, 50), kernel=kernel)
        assert_allclose(below, tuned.score, rtol=1e-8, atol=1e-20)


@each_smoother
@pytest.mark.parametrize(
    ("signal", "noise", "law", "kernel", "criterion", "n"),
    [
        (np.sin, 1, "uniform", "parabolic", "loo", 20_000),
        (np.sin, 0.01, "normal", "rectangular", "loo", 4200),
        (np.sign, 0, "uniform", "parabolic", "loo", 5000),
        (np.sign, 0.1, "laplace", "triangular", "split", 9000),
        (lambda x: np.exp(-((x / 0.01) ** 2)), 0.2, "normal", "cubic", "split", 9000),
    ],
)
def test_a_large_sample_is_tuned_to_the_lowest_score_of_all_its_points(
    smoother, signal, noise, law, kernel, criterion, n
):
    rng = np.random.default_rng(2)
    x = getattr(rng, law)(-1, 2, n)
    fitted, options = smoother(x, signal(x) + noise * rng.normal(size=n)), {"kernel": kernel, "criterion": criterion}
    tuned = fitted.tune(**options)
    hs = np.append(np.geomspace(fitted.step, 3, 15), tuned.h * np.geomspace(0.6, 1.6, 30))
    assert tuned.score <= (1 + 1e-4) * fitted.scores(hs, **options).min() + 1e-20
    assert tuned.score == fitted.score(h=tuned.h, **options)


@pytest.mark.parametrize("wild", [3, 1e4, 1e12, 1e37])
def test_the_wild_case_keeps_its_h(wild):
    x, y = case("wild-y.csv")
    fitted = MedianRegression(x, np.where(y == y.max(), wild, y))
    tuned = fitted.tune()
    # By the plain formula the lowest score is near h = 0.59. The dip near 0.87 is only the second lowest.
    hs = np.arange(0.5, 1, 0.02)
    exams = (direct.exam(weighted_median, x, np.minimum(y, 3), h, "parabolic", "loo") for h in hs)
    scores = [np.abs(examined - predictions).mean() for examined, predictions in exams]
    assert tuned.h == pytest.approx(hs[np.argmin(scores)], abs=0.02)
    assert tuned.score == fitted.score(h=tuned.h)


@each_kernel
@each_criterion
@pytest.mark.parametrize("kind", ["regular", "uneven", "tied"])
@pytest.mark.parametrize(
    "wild", [{31: 1}, {30: -1}, {0: 1}, {-1: -1}, {9: 1, 30: -1, 45: 0.5}, {30: 1, 31: -1}, {30: 1, 31: 0.1}], ids=str
)
def test_the_size_of_wild_y_does_not_change_the_h_of_the_median(kernel, criterion, kind, wild):
    x, y = sample(kind, 60)
    places, options = np.argsort(x, kind="stable")[list(wild)], {"kernel": kernel, "criterion": criterion}

    def with_size(size):
        y[places] = size * np.array(list(wild.values()))
        return MedianRegression(x, y)

    # At 10⁴ the plain scores still have the digits to judge by.
    judge = with_size(1e4)
    lowest = judge.scores(np.geomspace(smallest_gap(x), 100, 300), **options).min()
    hs = [with_size(size).tune(**options).h for size in (1e4, 1e12, 1e37)]
    assert hs == pytest.approx([hs[0]] * 3, rel=0.02)
    assert judge.scores(hs, **options).max() <= lowest + 0.005


@pytest.mark.parametrize("kernel", ["parabolic", "rectangular"])
def test_a_wild_y_does_not_change_the_h_of_a_large_sample(kernel):
    x, y = sample("uneven", 4500)
    mild, wild = (MedianRegression(x, np.append(y[:-1], size)).tune(kernel=kernel).h for size in (1e4, 1e37))
    assert wild == pytest.approx(mild)


@each_kernel
def test_beside_a_wild_y_ties_still_go_to_the_smaller_beta(kernel):
    y = np.full(30, 0.1)
    y[7] = 1e37
    assert MedianRegression(np.arange(30), y).tune(kernel=kernel).place == "zero"


def test_a_narrow_peak_is_not_taken_for_wild():
    x, noise = sample("pure noise", 300, noise=0.001)
    fitted = MedianRegression(x, np.exp(-(((x - 3) / 0.2) ** 2)) + noise)
    assert fitted.tune().score <= 1.005 * fitted.scores(np.geomspace(smallest_gap(x), 10, 300)).min()


@each_smoother
@pytest.mark.parametrize("kind", ["regular", "uneven", "tied"])
@pytest.mark.parametrize("unit", [1e-30, 0.3, 7e12])
@each_kernel
def test_beta_does_not_depend_on_the_units(smoother, kind, unit, kernel):
    x, y = sample(kind, 60)
    expected = smoother(x, y).tune(kernel=kernel).beta
    assert smoother((x + 5) * unit, y * unit).tune(kernel=kernel).beta == pytest.approx(expected)


def test_h_and_c_follow_from_beta_and_have_the_dimension_of_x():
    x, y = sample("regular", 61)
    tuned = KernelRegression(x, y).tune()
    assert tuned.place == "inside"
    assert tuned.h == pytest.approx(0.1 / tuned.beta)
    assert tuned.c == pytest.approx(0.1 * 61**0.2 / tuned.beta)
    assert KernelRegression(10 * x, y).tune().c == pytest.approx(10 * tuned.c)


def test_the_best_beta_falls_like_n_to_the_minus_four_fifths():
    small, large = (
        np.median([KernelRegression(*sample("regular", n, seed=seed)).tune().beta for seed in range(7)])
        for n in (100, 3200)
    )
    assert np.log(large / small) / np.log(32) == pytest.approx(-0.8, abs=0.1)


@each_kernel
def test_at_beta_one_the_estimate_passes_through_a_regular_sample(kernel):
    x, y = sample("regular", 41)
    fitted = KernelRegression(x, y)
    expected = (y[:-2] + y[1:-1] + y[2:]) / 3 if kernel == "rectangular" else y[1:-1]
    assert_allclose(fitted.predict(x[1:-1], h=fitted.step, kernel=kernel), expected)


@each_smoother
@each_kernel
@pytest.mark.parametrize(("criterion", "edge"), [("loo", 1 / 2), ("split", 1 / 3)])
def test_both_criteria_have_a_plateau_on_a_regular_grid(smoother, kernel, criterion, edge):
    fitted = smoother(*sample("regular", 41))
    betas = np.linspace(edge + 1e-4, 1, 30)
    scores = fitted.scores(fitted.step / betas, kernel=kernel, criterion=criterion)
    assert_allclose(scores, scores[0], rtol=1e-10)
    beyond = fitted.score(h=fitted.step / (edge - 0.05), kernel=kernel, criterion=criterion)
    assert beyond != pytest.approx(scores[0])


@each_kernel
@pytest.mark.parametrize(("criterion", "edge"), [("loo", 1 / 2), ("split", 1 / 3)])
def test_an_optimum_on_the_plateau_takes_its_smallest_beta(kernel, criterion, edge):
    tuned = KernelRegression(*sample("regular", 41, noise=0)).tune(kernel=kernel, criterion=criterion)
    assert tuned.place == "plateau"
    assert tuned.beta == pytest.approx(edge, abs=0.005)


def test_an_optimum_at_beta_one():
    x = np.repeat(np.arange(10.0), 2)
    assert KernelRegression([*x, 20, 21.01], [*(-1) ** x, 0, 0]).tune().place == "one"


@each_smoother
@each_criterion
@pytest.mark.parametrize(("x", "y"), [([0, 1], [0.1, 0.7]), (np.arange(50) ** 2, np.full(50, 0.1))])
@each_kernel
def test_when_every_score_ties_beta_is_zero(smoother, criterion, x, y, kernel):
    tuned = smoother(x, y).tune(kernel=kernel, criterion=criterion)
    assert (tuned.beta, tuned.h, tuned.c, tuned.place) == (0, np.inf, np.inf, "zero")
    assert tuned.score == pytest.approx(np.ptp(y) ** (2 if smoother is KernelRegression else 1))


@each_search
def test_plain_searches_can_miss_what_the_scan_finds(search):
    def lost(seed):
        fitted = KernelRegression(*sample("uneven", 30, noise=1, seed=seed))
        steps = search(lambda beta: fitted.score(h=fitted.step / beta))
        return steps[-1].scores[0] > 1.02 * fitted.tune().score

    assert any(lost(seed) for seed in range(20))


@pytest.mark.parametrize(
    ("search", "first_trials", "ratio"),
    [(golden_section, (0.381966, 0.618034), 0.618034), (halving, (0.25, 0.5, 0.75), 0.5)],
)
@pytest.mark.parametrize("optimum", [0, 0.3, 0.77, 1])
def test_plain_searches_close_in_on_a_single_minimum(search, first_trials, ratio, optimum):
    asked = []
    steps = search(lambda beta: asked.append(beta) or abs(beta - optimum))
    assert steps[0].trials == pytest.approx(first_trials)
    assert len(asked) == len(set(asked))
    for step, following in pairwise(steps):
        assert following.low <= optimum <= following.high
        assert following.high - following.low == pytest.approx(ratio * (step.high - step.low))
        assert step.scores == tuple(abs(beta - optimum) for beta in step.trials)
    last = steps[-1]
    assert 0.01 * ratio < last.high - last.low <= 0.01
    assert last.trials == ((last.low + last.high) / 2,)


@each_search
def test_in_a_tie_the_smaller_beta_wins(search):
    assert search(lambda beta: 1 - 1e-10 * beta)[-1].low == 0
