"""Curves over many decades, quantiles beside the median, and y with bounds or a sorted order."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from practilab.core.median import fit_quantile
from practilab.core.regression import fit_regression

SEEDS = st.integers(0, 1000)


@settings(max_examples=8)
@given(SEEDS)
def test_a_power_law_is_followed_over_six_decades(seed):
    dice, at = np.random.default_rng(seed), np.geomspace(0.01, 100, 9)
    x = 10 ** dice.uniform(-3, 3, 600)
    y, median = 3 * x**0.75 * dice.lognormal(0, 0.6, 600), 3 * at**0.75
    assert fit_quantile(x, y).predict(at) == pytest.approx(median, rel=0.2)
    assert fit_quantile(x, y, 0.9).predict(at) == pytest.approx(median * np.exp(0.6 * norm.ppf(0.9)), rel=0.3)
    mean = fit_regression(x, y)
    assert np.mean(mean.predict(at) / median) == pytest.approx(np.exp(0.6**2 / 2), rel=0.1)
    assert (mean.band(at)[0] > 0).all()


def test_even_noise_on_a_steep_curve_is_not_taken_for_proportional():
    x = np.linspace(0, 1, 200)
    assert "ln y" not in str(fit_regression(x, np.exp(7 * x) + np.random.default_rng(1).normal(0, 0.2, 200)))


@settings(max_examples=8)
@given(SEEDS, st.sampled_from([0.05, 0.4, 0.6, 0.9]))
def test_a_quantile_never_crosses_the_median(seed, q):
    x = np.arange(300.0)
    y = np.sin(x / 3) ** 2 * np.random.default_rng(seed).gamma(6, 10, 300)
    assert ((fit_quantile(x, y, q).fitted - fit_quantile(x, y).fitted) * (q - 0.5) >= 0).all()


def test_the_order_of_tied_rows_does_not_matter():
    dice = np.random.default_rng(3)
    x, y = dice.integers(0, 5, 6000), (dice.random(6000) < 0.3) * dice.exponential(size=6000)
    order = np.argsort(-y)
    curve = fit_quantile(x[order], y[order], 0.9)
    assert curve.predict(range(5)) == pytest.approx(np.log(3), abs=0.2)
    assert curve.fitted == pytest.approx(fit_quantile(x, y, 0.9).fitted[order])


@pytest.mark.parametrize("fit", [fit_regression, fit_quantile])
def test_a_probability_and_its_band_stay_between_0_and_1(fit):
    dice = np.random.default_rng(1)
    x = dice.normal(size=500)
    curve, at = fit(x, dice.random(500) < norm.cdf(3 * x)), np.linspace(-4, 4, 99)
    values = np.array([curve.predict(at), *curve.band(at)])
    assert (values.min(), values.max()) == pytest.approx((0, 1), abs=1e-12)


def test_a_quantile_with_few_points_beyond_it_says_so():
    assert "Too few points" in str(fit_quantile(range(50), np.arange(50) % 7, 0.99))


@pytest.mark.parametrize("fit", [fit_regression, fit_quantile])
def test_a_few_levels_with_many_replicates_keep_their_own_values(fit):
    levels, heights = np.array([0.5, 2.5, 6, 9, 13, 16.5, 23]), np.array([0, 5, 2, 2.2, 1, 3, 1])
    y = heights.repeat(300) + np.random.default_rng(1).normal(size=2100)
    assert fit(levels.repeat(300), y).predict(levels) == pytest.approx(heights, abs=0.25)


def test_a_quantile_does_not_stick_to_a_common_value():
    dice, lumps = np.random.default_rng(0), np.array([0, 0.4, 1.1, 2.04, 3.27, 4.8, 7.8])
    x = np.arange(6).repeat(1000)
    y = lumps[dice.binomial(6, np.array([0.1, 0.7, 0.25, 0.6, 0.3, 0.1])[x])]
    exact = [np.quantile(y[x == level], 0.9) for level in range(6)]
    assert fit_quantile(x, y, 0.9).predict(range(6)) == pytest.approx(exact, abs=0.6)
