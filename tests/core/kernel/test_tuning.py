"""What holds for β, and the searches for its best value."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from practilab.core.base.text import InputError
from practilab.core.kernel.kernels import TRUNCATED
from practilab.core.kernel.tuning import golden_section, halving
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression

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


@each_smoother
@each_criterion
@pytest.mark.parametrize("kernel", ["parabolic", "rectangular"])
@pytest.mark.parametrize("kind", ["regular", "uneven", "tied", "far point", "pure noise"])
def test_tuning_matches_a_dense_scan(smoother, criterion, kernel, kind):
    fitted = smoother(*sample(kind, 80))
    options = {"kernel": kernel, "criterion": criterion}
    tuned = fitted.tune(**options)
    dense = fitted.scores(np.geomspace(fitted.step, 20 * np.ptp(fitted.x), 1000), **options)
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
    edges = np.unique(np.abs(fitted.x[:, None] - fitted.x).clip(fitted.step))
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


@each_smoother
@pytest.mark.parametrize("y_of", [np.sin, np.sign], ids=["noisy sine", "clean step"])
def test_tuning_on_a_part_of_a_large_sample(smoother, y_of):
    rng = np.random.default_rng(2)
    x = rng.uniform(-3, 3, 12_000)
    fitted = smoother(x, y_of(x) + (y_of is np.sin) * rng.normal(size=len(x)))
    tuned = fitted.tune()
    assert tuned.score <= 1.005 * fitted.scores(np.geomspace(fitted.step, 3, 15)).min() + 1e-20
    assert tuned.score == fitted.score(h=tuned.h)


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


@each_search
@pytest.mark.parametrize("tolerance", [0, -1, np.nan])
def test_a_search_refuses_a_tolerance_it_would_never_reach(search, tolerance):
    with pytest.raises(InputError, match="tolerance"):
        search(abs, tolerance)
