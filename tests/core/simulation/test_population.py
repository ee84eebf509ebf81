import math
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from practilab.core.base.text import InputError
from practilab.core.characteristics import characterise, estimate_characteristics
from practilab.core.fitting.parametric import fit_polynomial
from practilab.core.formula.evaluation import Formula
from practilab.core.simulation.objects import Channel, Object
from practilab.core.simulation.population import (
    conditional_density,
    exact_characteristics,
    true_deviation,
    true_mean,
    true_median,
    true_variance,
)
from practilab.core.simulation.quadrature import Quadrature

SQUARE = ((0, 1), (0, 1))


def channel(text, box=((-1, 1),), sigma=None, **options):
    simulated = Object(Formula(text, ("x",) if len(box) == 1 else ("x1", "x2")), box)
    if sigma is not None:
        options["level"] = sigma / simulated.noise_sigma(1)
    return Channel(simulated, **options)


def numbers(characteristics):
    return {name: value for name, value in asdict(characteristics).items() if name != "reasons"}


def test_the_identity_holds_for_the_normal_law():
    x = np.linspace(-8, 8, 4000)
    truth = Quadrature(channel("x", sigma=1), x[:, None], stats.norm.pdf(x))
    assert characterise(truth, x, x, x, x).identity_ratio == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "law", "ratio"), [("x", "uniform", 9 / 8), ("-sign(x)*ln(1 - abs(x))/sqrt(2)", "laplace", 8 / 9)]
)
def test_the_identity_fails_for_other_laws(text, law, ratio):
    same_law = channel(text, noise_law=law, sigma=1 if law == "laplace" else 3**-0.5)
    assert exact_characteristics(same_law, 1).identity_ratio == pytest.approx(ratio, abs=1e-4)


def test_closeness_passes_one_and_proves_nothing():
    assert exact_characteristics(channel("x^3", sigma=0.5), 1).closeness == pytest.approx(1.19, abs=0.005)
    quiet = exact_characteristics(channel("x^3", sigma=0.05), 1)
    assert (quiet.closeness, quiet.fit_ratio) == pytest.approx((1.02, 0.31), abs=0.005)


@pytest.mark.parametrize("level", [0, 1e-6])
@pytest.mark.parametrize(
    ("text", "box", "structure"), [("x^2", ((0, 1),), 1), ("x^2", ((0, 1),), "a + b*x"), ("x2^2", SQUARE, 1)]
)
def test_the_parametric_ratio_passes_one(text, box, structure, level):
    exact = exact_characteristics(channel(text, box, level=level), structure)
    # Without noise the loss is nearly flat around the best line, so quadrature places that line less sharply.
    assert exact.parametric_ratio == pytest.approx(65 / 64, abs=5e-4)
    assert exact.delta_1p == pytest.approx(1 / 16, abs=1e-6)
    assert exact.dispersion_closeness == pytest.approx(math.sqrt(15 / 16))


@pytest.mark.parametrize("shift", [8, 1000, -50])
def test_outliers_drag_the_regression_but_barely_the_median(shift):
    spoiled = channel("x", sigma=2, share=0.1, shift=shift)
    assert true_mean(spoiled, [0.5]) == pytest.approx([0.5 + 0.1 * shift * 2])
    moved = (true_median(spoiled, [0.5])[0] - 0.5) / 2 * np.sign(shift)
    assert moved == pytest.approx(stats.norm.ppf(0.5 / 0.9))
    assert round(moved, 2) == 0.14


def test_a_median_in_a_gap_is_its_middle():
    assert true_median(channel("0", level=1, noise_law="uniform", share=0.5, shift=10), [0]) == pytest.approx([5])
    assert exact_characteristics(channel("sign(x)", level=0.01), 0).delta_2 == pytest.approx(1)


@pytest.mark.parametrize("law", ["normal", "uniform", "laplace"])
@pytest.mark.parametrize("both_sides", [False, True])
def test_true_curves_are_integrals_of_the_density(law, both_sides):
    spoiled = channel("x", sigma=1, noise_law=law, growing=True, share=0.3, shift=3, both_sides=both_sides)
    y = np.linspace(-25, 25, 200_001)
    main, outlying = conditional_density(spoiled, [0.5], y)
    median, mean, deviation, variance = (
        curve(spoiled, [-1, 0.5])[1] for curve in (true_median, true_mean, true_deviation, true_variance)
    )
    factors = [y < median, y, np.abs(y - median), (y - mean) ** 2]
    found = integrate.trapezoid([outlying, *(factors * (main + outlying))], y)
    assert found == pytest.approx([0.3, 0.5, mean, deviation, variance], rel=1e-3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.builds(
        channel,
        st.sampled_from(["sin(4*x)", "sqrt(x)", "x > 0.3", "1e9 + x^2", "3"]),
        inputs=st.sampled_from(["grid", "normal"]),
        noise_law=st.sampled_from(["normal", "uniform", "laplace"]),
        level=st.sampled_from([0, 0.001, 0.3, 5]),
        growing=st.booleans(),
        share=st.sampled_from([0, 0.1, 0.5, 1]),
        shift=st.sampled_from([0, 3, -100]),
        both_sides=st.booleans(),
    ),
    st.integers(0, 3),
)
def test_what_holds_for_the_true_curves(any_channel, degree):
    exact, richer = (exact_characteristics(any_channel, k) for k in (degree, degree + 1))
    assert exact.d_y == pytest.approx(exact.d_1 + exact.d_2, rel=1e-5)
    assert exact.d_y == pytest.approx(exact.d_1p + exact.d_2p, rel=1e-5)
    chain = np.array([exact.delta_1, richer.delta_1p, exact.delta_1p, exact.delta_y])
    assert (np.diff(chain) >= -1e-6 * exact.delta_y).all()
    assert set(exact.reasons) == {name for name, value in numbers(exact).items() if not math.isfinite(value)}


@pytest.mark.parametrize(
    "simulated",
    [
        channel("sqrt(x) + x^4", ((-1, 2),), inputs="normal", growing=True, share=0.1, shift=4),
        channel("x1^2 + x1*x2", SQUARE, inputs="normal", noise_law="laplace", share=0.1, shift=3, both_sides=True),
    ],
)
def test_a_large_sample_converges(simulated):
    x, y, _outliers = simulated.draw(400_000, seed=1)
    models = [fit_polynomial(x, y, 1, loss).predict(x) for loss in ("absolute", "squared")]
    found = estimate_characteristics(y, true_median(simulated, x), true_mean(simulated, x), *models)
    assert numbers(found) == pytest.approx(numbers(exact_characteristics(simulated, 1)), rel=0.025)


@pytest.mark.parametrize(
    ("text", "delta_2", "d_2"),
    [("ln(x)", math.log(2), 1), ("x > 1.1", 0.3, 0.21), ("sqrt(x/2)", (2 - 2**0.5) / 3, 1 / 18)],
)
def test_jumps_and_edges_of_the_domain_keep_the_accuracy(text, delta_2, d_2):
    exact = exact_characteristics(channel(text, ((-1, 2),), level=0), 1)
    assert (exact.delta_2, exact.d_2) == pytest.approx((delta_2, d_2), rel=1e-4)


def test_a_typed_formula_finds_the_true_shape():
    exact = exact_characteristics(channel("1 + 2*sin(3*x)", share=0.1, shift=5), "a0 + a1*sin(a2*x)", "a2 = 2")
    assert (exact.closeness, exact.fit_ratio, exact.dispersion_correlation) == pytest.approx((1, 1, 1))


def test_a_typed_line_is_the_polynomial():
    spoiled = channel("exp(2*x)", inputs="normal", growing=True, share=0.2, shift=5)
    line = numbers(exact_characteristics(spoiled, 1))
    assert numbers(exact_characteristics(spoiled, "a*(x - b)")) == pytest.approx(line, rel=1e-5)


@pytest.mark.parametrize("level", [0, 0.3])
def test_a_line_through_an_even_signal_is_constant(level):
    exact = exact_characteristics(channel("x^2", level=level), 1)
    assert exact.closeness == 0
    assert set(exact.reasons) == {"correlation", "dispersion_correlation"}


def test_a_constant_signal_has_no_closeness():
    exact = exact_characteristics(channel("2", share=0.1, shift=5), 1)
    assert "Δ₂ is zero" in str(exact.reasons["closeness"])
    assert "D₂ is zero" in str(exact.reasons["dispersion_closeness"])


def test_cauchy_noise_leaves_only_what_needs_no_mean():
    heavy = channel("x^3", sigma=0.5, noise_law="cauchy")
    exact = exact_characteristics(heavy, 1)
    assert set(numbers(exact)) - set(exact.reasons) == {"delta_2", "delta_2p", "closeness", "correlation"}
    assert all("Cauchy" in str(reason) for reason in exact.reasons.values())
    assert exact.delta_y == exact.delta_1 == exact.delta_1p == math.inf
    # Δ₂ᵖ/Δ₂ is twice the slope, at which the residuals' signs are uncorrelated with x.
    assert integrate.quad(lambda x: x * math.atan(exact.closeness * x - 2 * x**3), 0, 1)[0] == pytest.approx(
        0, abs=1e-6
    )
    assert np.isnan(true_mean(heavy, [0])).all()
    assert true_deviation(heavy, [0]) == true_variance(heavy, [0]) == math.inf
    assert exact_characteristics(channel("x^3", level=0, noise_law="cauchy"), 1).reasons == {}


@pytest.mark.parametrize("law", ["normal", "uniform", "cauchy"])
def test_nothing_is_true_where_the_signal_is_undefined(law):
    partial = channel("sqrt(x)", noise_law=law, share=0.1, shift=3)
    for curve in (true_median, true_mean, true_deviation, true_variance):
        assert np.isnan(curve(partial, [-0.5])).all()
    assert np.isnan(conditional_density(partial, [-0.5], [0, 1])).all()


def test_no_density_without_noise():
    assert np.isnan(conditional_density(channel("x", level=0), [0], [0, 1])).all()


def test_a_model_must_cover_the_range():
    with pytest.raises(InputError, match="undefined") as caught:
        exact_characteristics(channel("x"), "a*ln(x)")
    assert caught.value.parameter == "model_formula"
