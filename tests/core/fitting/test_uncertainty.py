import numpy as np
import pytest
from scipy.optimize import curve_fit

from practilab.core.fitting.equation import equation
from practilab.core.fitting.parametric import fit_polynomial, fit_typed
from practilab.core.fitting.uncertainty import uncertainty

LOSSES = ["absolute", "squared"]


def errors(fit, x, y):
    rows = np.array(x, dtype=float)[:, None]
    return uncertainty(fit, rows, np.array(y, dtype=float)).errors(equation(fit, rows).combinations)


def test_least_squares_agree_with_the_jackknife():
    """HC3 is the sum of the squared changes of a coefficient as each point is left out."""
    random = np.random.default_rng(0)
    x = random.uniform(1, 5, 30)
    y = x * random.normal(size=30)
    changes = [np.polyfit(np.delete(x, i), np.delete(y, i), 2) - np.polyfit(x, y, 2) for i in range(30)]
    expected = np.linalg.norm(changes, axis=0)[::-1]
    assert errors(fit_polynomial(x, y, 2, "squared"), x, y) == pytest.approx(expected)
    assert errors(fit_typed("a + b*x + c*x^2", x, y, loss="squared"), x, y) == pytest.approx(expected)


@pytest.mark.parametrize(("loss", "factor"), [("squared", 1), ("absolute", np.sqrt(np.pi / 2))])
def test_a_nonlinear_model_with_normal_noise_agrees_with_scipy(loss, factor):
    x = np.linspace(0, 5, 10_000)
    y = 3 * np.exp(-0.7 * x) + np.random.default_rng(0).normal(0, 0.1, len(x))
    covariance = curve_fit(lambda x, a, b: b * np.exp(-a * x), x, y)[1]
    found = errors(fit_typed("b*exp(-a*x)", x, y, loss=loss), x, y)
    assert found == pytest.approx(factor * np.sqrt(np.diag(covariance)), rel=0.1)


@pytest.mark.parametrize("loss", LOSSES)
def test_intervals_cover_the_truth_when_the_noise_grows(loss):
    x = np.linspace(0, 1, 100)
    samples = 1 + 2 * x + (0.1 + 2 * x) * np.random.default_rng(0).normal(size=(200, 100))
    fits = [fit_polynomial(x, y, 1, loss) for y in samples]
    misses = np.array([[*fit.parameters.values()] for fit in fits]) - (1, 2)
    found = np.array([errors(fit, x, y) for fit, y in zip(fits, samples, strict=True)])
    assert (np.abs(misses) < 1.96 * found).mean(axis=0) == pytest.approx([0.95, 0.95], abs=0.04)
    assert np.median(found, axis=0) == pytest.approx(misses.std(axis=0), rel=0.2)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("text", "known"), [("a + b*x + c*x", "a"), ("a*b*x + c", "c"), ("a*exp(b*x + c)", "b"), ("a + b*x + 0*c", "ab")]
)
def test_a_parameter_that_the_data_do_not_determine_gets_no_number(text, known, loss):
    x = np.linspace(0, 2, 40)
    y = np.exp(x) + np.random.default_rng(0).normal(0, 0.1, 40)
    assert np.isfinite(errors(fit_typed(text, x, y, loss=loss), x, y)).tolist() == [name in known for name in "abc"]


@pytest.mark.parametrize("loss", LOSSES)
def test_too_few_points(loss):
    x, y = [0, 0, 0, 2, 2, 2], [1, 2, 4, 5, 7, 8]
    assert np.isfinite(errors(fit_polynomial(x, y, 2, loss), x, y)).tolist() == [True, False, False]
    assert np.isnan(errors(fit_polynomial([0, 1], [1, 5], 1, loss), [0, 1], [1, 5])).all()
