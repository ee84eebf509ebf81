"""The median lesson's keys, each against a separate calculation from the sample's numbers."""

from functools import cache

import numpy as np
import pytest
from scipy.optimize import linprog
from smoothing_keys import Keys, means, sample, weights

from practilab.core.course.lessons.marking import judge_blank
from practilab.core.median import MedianRegression
from practilab.core.regression import KernelRegression

KEYS = Keys("median")


def medians(w, y):
    order = np.argsort(y)
    shares = w[:, order].cumsum(axis=1) / w.sum(axis=1, keepdims=True)
    return (y[order][(shares >= 0.5 - 1e-9).argmax(axis=1)] + y[order][(shares > 0.5 + 1e-9).argmax(axis=1)]) / 2


def tuned_h(x, y, average):
    """The median's criterion is a rough staircase. So the library finds h, and a scan confirms that none is better."""
    kind, power = (MedianRegression, 1) if average is medians else (KernelRegression, 2)
    h = kind(x, y).tune(kernel="parabolic", criterion="loo").h

    def score(h):
        return np.mean(np.abs(y - average(weights(x, x, h) * ~np.eye(len(x), dtype=bool), y)) ** power)

    assert score(h) <= 1.005 * min(map(score, np.geomspace(1.5 * (x[1] - x[0]), np.ptp(x) / 3, 24)))
    return h


def fitted(x, y, average):
    return average(weights(x, x, tuned_h(x, y, average)), y)


def deviations(scene):
    x, y = sample(scene)
    curve, middle = fitted(x, y, medians), np.median(y)
    return [np.mean(np.abs(each)) for each in (y - middle, y - curve, curve - middle)]


def least_moduli(x, y, degree):
    """The polynomial, from the dual linear programme."""
    scale = np.abs(x).max()
    basis = np.vander(x / scale, degree + 1)
    coefficients = -linprog(-y, A_eq=basis.T, b_eq=np.zeros(degree + 1), bounds=(-1, 1)).eqlin.marginals
    return lambda at: np.polyval(coefficients, at / scale)


def model_deviation(x, y, degree):
    return np.mean(np.abs(y - least_moduli(x, y, degree)(x)))


def held_out_excess(scene):
    """The folds are a convention: each run of ten neighbours is dealt out at random."""
    x, y = sample(scene)
    runs = np.tile(np.arange(10), (-(-len(x) // 10), 1))
    folds = np.random.default_rng(0).permuted(runs, axis=1).ravel()[: len(x)]
    misses = [y[out] - least_moduli(x[~out], y[~out], 5)(x[out]) for out in folds == np.arange(10)[:, None]]
    return 100 * (np.abs(np.concatenate(misses)).mean() / model_deviation(x, y, 5) - 1)


def unexplained_variance(x, y):
    return np.mean((y - fitted(x, y, means)) ** 2)


def identity(whole, first, second):
    return (first**2 + second**2) / whole**2


def papers_whole(_scene):
    """For two uniform terms on [−6, 6], by a sum over a fine grid."""
    u = np.linspace(-6, 6, 1201)
    part, whole = np.abs(u).mean(), np.abs(u[:, None] + u).mean()
    assert (part, whole) == pytest.approx((3, 4), abs=0.01)
    return np.hypot(part, part)


def two_lines(scene):
    x, y = sample(scene)
    middle = (x[0] + x[-1]) / 2
    return np.polyval(np.polyfit(x, y, 1), middle) - least_moduli(x, y, 1)(middle)


@cache
def errors_by_shift():
    """The median's and the regression's."""
    return KEYS.repeats("robustness", 20)[1].mean(axis=0)[0, :, :, 0].T


ANSWERS = {
    "two-windows": lambda scene: tuned_h(*sample(scene), means) / tuned_h(*sample(scene), medians),
    "outliers": lambda scene: 0.1 * 8 * 0.25 * 0.5**0.5,  # A sine's standard deviation is √½.
    "robustness": lambda scene: ("The median", "The regression")[errors_by_shift()[:, 0].argmin()],
    "modular-ratio": lambda scene: np.divide(*deviations(scene)[::-2]),
    "triangle": papers_whole,
    "own-identity": lambda scene: identity(*deviations(scene)),
    "contamination": lambda scene: unexplained_variance(*sample(scene)) / unexplained_variance(*sample(scene, share=0)),
    "two-lines": two_lines,
    "closeness": lambda scene: model_deviation(*sample(scene), 1) / deviations(scene)[1],
    "held-out": held_out_excess,
    "report": lambda scene: 100 * (1 - model_deviation(*sample(scene), 5) / model_deviation(*sample(scene), 1)),
}


def window_of(scene, sheet):
    middle = np.abs(sample(scene)[0] - sheet.rows[2][0]).argmin()
    return np.arange(middle - 2, middle + 3)


def median_cells(scene, sheet, rounding):
    rounded = rounding or (lambda value: round(value, 2))
    x, y = (each[window_of(scene, sheet)] for each in sample(scene))
    y, k = y.round(2), weights(x, x[2], (x[1] - x[0]) / 0.4)[0]
    assert [row[:3] for row in sheet.rows] == list(zip(x.round(2), y, k.round(2), strict=True))
    cells = {f"ordered_{i}": value for i, value in enumerate(sorted(y), 1)}
    cells |= {f"running_{i}": rounded(k[y <= value].sum()) for i, value in enumerate(sorted(y), 1)}
    weighted = sum(map(rounded, k * y))
    median = min(y, key=lambda level: k @ np.abs(y - level))
    return cells | {
        "half": rounded(k.sum() / 2),
        "median": median,
        "sum_ky": weighted,
        "mean": rounded(weighted / 2.55),
    }


CELLS = {"weighted-median": median_cells}


@pytest.mark.parametrize("name", KEYS.marked)
def test_a_key_agrees_with_a_separate_calculation(name):
    KEYS.check_key(name, ANSWERS[name])


@pytest.mark.parametrize("name", KEYS.sheets)
def test_every_cell_agrees_with_a_separate_calculation(name):
    KEYS.check_sheet(name, CELLS[name])


def test_the_window_holds_an_outlier_if_the_sample_has_one():
    for variant in range(200):
        scene, sheet = KEYS.scene("weighted-median", variant), KEYS.sheet("weighted-median", variant)
        is_outlier = sample(scene)[1] != sample(scene, share=0)[1]
        assert is_outlier[window_of(scene, sheet)].any() == is_outlier.any()
        assert len({row[1] for row in sheet.rows}) == 5


def test_a_forgotten_divisor_gets_advice():
    *_others, weighted, mean = KEYS.sheet("weighted-median", 7).blanks
    verdict = judge_blank(mean, weighted.value)
    assert not verdict.right
    assert verdict.advice


def test_most_answers_depend_on_the_variant():
    assert KEYS.varying_share() >= 0.6


def test_the_median_pays_for_its_robustness():
    median, regression = errors_by_shift()
    assert median[0] / regression[0] == pytest.approx(1.7, abs=0.3)
    assert regression[-1] - regression[0] > 5 * (median[-1] - median[0])


def test_the_estimates_approach_the_exact_values():
    outcomes = KEYS.repeats("convergence", 4)[1][:, 0, :, :, 0]
    misses = np.abs(outcomes[..., :4] / outcomes[..., 4:] - 1).mean(axis=0)
    assert (misses[-1] < misses[0] / 2).all()


@pytest.mark.parametrize("name", ["modular-ratio", "own-identity"])
def test_nothing_on_view_answers_a_covered_question(name):
    assert not KEYS.leaks(name, lambda variant: KEYS.key(name, variant))


@pytest.mark.parametrize("place", [-3, -1])
def test_nothing_on_view_gives_the_worksheet_away(place):
    def sheet(variant):
        return KEYS.sheet("weighted-median", variant)

    leaks = KEYS.leaks(
        "weighted-median", lambda v: sheet(v).blanks[place].value, lambda v: {"at": str(sheet(v).rows[2][0])}
    )
    assert not leaks
    assert "probe" in KEYS.steps["weighted-median"].covers


@pytest.mark.parametrize("variant", [0, 23])
def test_the_report_is_whole(variant):
    KEYS.check_report(variant)
