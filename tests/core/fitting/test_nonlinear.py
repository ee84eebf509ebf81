import numpy as np
import pytest
from scipy.optimize import curve_fit, minimize

from practilab.core.base.cancelling import Cancelled, cancelled_when
from practilab.core.base.text import InputError
from practilab.core.fitting.nonlinear import fit_formula
from practilab.core.formula.evaluation import Formula

SINE, EXPONENT = "a0 + a1*sin(a2*x)", "a0 + a1*exp(a2*x)"
X = np.linspace(0, 10, 200)
CURVES = [
    (SINE, X, (1, 2, 1.7)),
    (SINE, X * 500, (1, 2, 0.02)),
    (SINE, X + 100, (1, 2, 1.7)),
    (EXPONENT, X, (1, 2, 0.3)),
    (EXPONENT, X * 100, (1, 2, -0.005)),
    ("a0 + a1*sin(a2*x + a3)", X, (1, 2, 2.7, 1)),
    ("a0 / (1 + exp(-a1*(x - a2)))", X * 10, (5, 0.2, 40)),
    ("a0 + a1*ln(x + a2)", X, (1, 2, 0.5)),
    ("a0 + a1/(1 + ((x - a2)/a3)^2) + a4/(1 + ((x - a5)/a6)^2)", X, (1, 5, 4, 0.3, 3, 5.2, 0.6)),
    ("a0*exp(-a1*x)*sin(a2*x + a3)", X, (3, 0.3, 5, 1)),
]


def model(text):
    return Formula(text, ("x",), free=True)


def curve(text, x, values):
    return model(text)(x=x, **dict(zip(model(text).parameters, values, strict=True)))


def spoiled(clean):
    random = np.random.default_rng(0)
    outliers = random.random(len(clean)) < 0.1
    return clean + 0.2 * clean.std() * (random.normal(size=len(clean)) + 10 * outliers)


@pytest.mark.parametrize(("text", "x", "truth"), CURVES)
def test_finds_unaided_what_scipy_finds_from_the_truth(text, x, truth):
    y = spoiled(curve(text, x, truth))
    formula = model(text)

    def loss(values):
        return np.abs(y - formula(x=x, **dict(zip(formula.parameters, values, strict=True)))).mean()

    fit = fit_formula(formula, {"x": x}, y)
    assert fit.converged
    assert fit.loss == pytest.approx(loss(fit.parameters.values()))
    assert fit.loss <= minimize(loss, truth, method="Nelder-Mead").fun * (1 + 1e-5)


@pytest.mark.parametrize("loss", ["absolute", "squared"])
@pytest.mark.parametrize(("text", "truth"), [(SINE, (1, 2, 1.7)), (EXPONENT, (1, 2, 0.3)), ("x^a", (0.7,))])
def test_recovers_a_noise_free_curve(text, truth, loss):
    x = X[::5]  # coarse, so that higher frequencies pass through the same points
    fit = fit_formula(model(text), {"x": x}, curve(text, x, truth), loss=loss)
    assert fit.converged
    assert tuple(fit.parameters.values()) == pytest.approx(truth)


def test_finds_two_overlapping_peaks_on_a_falling_background():
    text = "b1*exp(-b2*x) + b3*exp(-(x - b4)^2/b5^2) + b6*exp(-(x - b7)^2/b8^2)"
    x, truth = np.arange(1.0, 251, 2), (99, 0.011, 100, 110, 23, 73, 150, 20)
    y = curve(text, x, truth) + np.random.default_rng(0).normal(0, 1, len(x))
    found = list(fit_formula(model(text), {"x": x}, y).parameters.values())
    first, second = sorted([found[2:5], found[5:]], key=lambda peak: peak[1])
    assert [*found[:2], *first, *second] == pytest.approx(truth, rel=0.05)


def test_the_start_says_which_term_is_the_first():
    text = "a1*exp(-a2*x) + a3*exp(-a4*x)"
    y = curve(text, X, (5, 2, 2, 0.2)) + np.random.default_rng(0).normal(0, 0.01, len(X))
    for rates in ({"a2": 2, "a4": 0.2}, {"a2": 0.2, "a4": 2}):
        found = fit_formula(model(text), {"x": X}, y, rates, "squared").parameters
        assert {name: found[name] for name in rates} == pytest.approx(rates, rel=0.02)


def test_least_squares_on_a_large_sample_matches_scipy():
    x = np.linspace(0, 10, 8000)
    y = spoiled(curve(SINE, x, (1, 2, 1.7)))
    expected = curve_fit(lambda x, a0, a1, a2: a0 + a1 * np.sin(a2 * x), x, y, (1, 2, 1.7))[0]
    fit = fit_formula(model(SINE), {"x": x}, y, loss="squared")
    assert list(fit.parameters.values()) == pytest.approx(expected, rel=1e-4)


def test_a_linear_formula_is_solved_exactly():
    y = X**2 + 3 - 2 * np.cos(X) * X[::-1]
    y[::10] += 50
    fit = fit_formula(Formula("u1^2 + a - b*u2", ("u1", "u2"), True), {"u1": X, "u2": np.cos(X) * X[::-1]}, y)
    assert fit.converged
    assert fit.parameters == pytest.approx({"a": 3, "b": 2}, rel=1e-12)
    assert fit.loss == pytest.approx(5)


def test_a_formula_without_parameters_is_only_scored():
    assert fit_formula(model("x + 2"), {"x": X}, X, loss="squared").loss == pytest.approx(4)


def test_the_users_start_reaches_what_the_search_cannot():
    x = np.random.default_rng(0).uniform(0, 10, 200)
    fit = fit_formula(model(SINE), {"x": x}, np.sin(300 * x), start={"a2": 300.05})
    assert fit.parameters["a2"] == pytest.approx(300)


@pytest.mark.parametrize(("text", "y"), [(EXPONENT, X), ("a0 + a1*(x > a2)", spoiled(np.sign(X - 3)))])
def test_says_when_it_did_not_converge(text, y):
    # An exponent becomes a line only in the limit, and a jump has no slope to follow.
    assert not fit_formula(model(text), {"x": X}, y).converged


@pytest.mark.parametrize(("x", "y"), [([1], [2]), ([0, 0, 0], [0, 0, 0]), ([1, 1, 1], [1, 2, 3])])
@pytest.mark.parametrize("text", [SINE, EXPONENT, "a*b*x"])
def test_degenerate_samples_are_fitted(text, x, y):
    x, y = np.array([x, y], dtype=float)
    assert fit_formula(model(text), {"x": x}, y).loss == pytest.approx(np.abs(y - np.median(y)).mean())


@pytest.mark.parametrize("text", ["a*ln(x)", "a*sqrt(-1 - b^2*x)", "1/x"])
def test_an_undefined_formula_is_refused(text):
    with pytest.raises(InputError, match="undefined"):
        fit_formula(model(text), {"x": X}, X)


@pytest.mark.parametrize("text", [SINE, "a0*sin(a1*x + a2)"])
def test_can_be_cancelled(text):
    with cancelled_when(lambda: True), pytest.raises(Cancelled):
        fit_formula(model(text), {"x": X}, X, loss="squared")
