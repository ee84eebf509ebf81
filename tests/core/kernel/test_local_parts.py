"""Detail that is narrow beside the whole range survives in the recommended curves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core.kernel.local.parts import CurveInParts
from practilab.core.median import fit_quantile
from practilab.core.regression import fit_regression

FITS = pytest.mark.parametrize("fit", [fit_regression, fit_quantile])


def spectrum(n, place, width):
    dice = np.random.default_rng(n)
    x = dice.permutation(np.linspace(0, 1, n))
    signal = 100 * np.exp(-(((x - place) / width) ** 2))
    return x, signal, signal + dice.normal(0, 0.3, n)


@FITS
@settings(max_examples=4)
@given(st.sampled_from([1000, 6000]), st.floats(0.02, 0.98))
def test_a_narrow_line_keeps_its_height_wherever_it_lies(fit, n, place):
    x, _signal, y = spectrum(n, place, 20 / n)
    assert fit(x, y).predict([place]) == pytest.approx(100, abs=6)


@FITS
def test_many_waves_are_all_followed_and_the_band_holds_them(fit):
    dice = np.random.default_rng(4)
    x = dice.random(4000)
    curve, signal = fit(x, np.sin(400 * x) + dice.normal(0, 0.2, 4000)), np.sin(400 * x)
    low, high = curve.band(x)
    assert np.mean((curve.fitted - signal) ** 2) < 0.2**2 / 5
    assert 0.88 < np.mean((low <= signal) & (signal <= high)) < 0.99
    noise = 0.2**2 if fit is fit_regression else 0.2 * np.sqrt(2 / np.pi)
    assert noise < curve.leave_one_out < 1.25 * noise


def test_the_parts_act_as_one_curve():
    x, signal, y = spectrum(3000, 0.3, 0.005)
    curve = fit_regression(x, y)
    assert isinstance(curve, CurveInParts)
    assert "overlapping parts" in str(curve)
    assert curve.residuals == pytest.approx(y - curve.predict(x))
    assert curve.predict([[-5, 5]]) == pytest.approx(np.zeros((1, 2)), abs=0.5)
    assert np.abs(np.diff(curve.predict(np.linspace(0.4, 1, 60_001)))).max() < 0.005
    assert curve.local(0.3).span == pytest.approx((0.3, 0.3), abs=0.01)
    assert curve.refitted(x, 2 * signal).predict([0.3]) == pytest.approx(200, abs=3)
    assert curve.refitted([0, 1], [7, 7]).predict([0.3]) == pytest.approx(7)


@pytest.mark.parametrize("q", [0.5, 0.9])
def test_skewed_noise_that_grows_is_not_taken_for_detail(q):
    dice = np.random.default_rng(1)
    x = dice.random(3000)
    assert not isinstance(fit_quantile(x, np.sin(6 * x) + (0.05 + x) * dice.exponential(size=3000), q), CurveInParts)
