"""The density lesson's keys, against calculations that use only the sample's numbers and theory."""

from functools import cache

import numpy as np
import pytest
from lesson_audit import Audit
from scipy import integrate, stats

from practilab.core.course.lessons.marking import judge_blank

AUDIT = Audit("density")
VARIANTS = (0, 1, 7, 412, 999)


def sample(step, variant):
    return AUDIT.model(step, variant).dataset().x[:, 0]


def kernel(z):
    return 0.75 * np.maximum(1 - z**2, 0)


def peak(x, h):
    return kernel((np.linspace(x.min(), x.max(), 1500)[:, None] - x) / h).sum(axis=1).max() / (len(x) * h)


def reference_h(x):
    spread = min(x.std(ddof=1), stats.iqr(x) / 1.349)
    return (8 * np.sqrt(np.pi) * 0.6 / (3 * 0.2**2)) ** 0.2 * spread * len(x) ** -0.2


@cache
def cross_validated_h(variant):
    """Least squares: ∫f̂² less twice the mean of f̂ at the points left out."""
    x = sample("exam", variant)
    n, gaps = len(x), np.abs(np.subtract.outer(x, x))[np.triu_indices(len(x), 1)]

    def score(h):
        z = gaps[gaps < 2 * h] / h
        overlaps = 3 / 160 * (2 - z) ** 3 * (z**2 + 6 * z + 4)
        return (0.6 * n + 2 * overlaps.sum()) / (n**2 * h) - 4 * kernel(z).sum() / (n * (n - 1) * h)

    return min(reference_h(x) * np.geomspace(0.1, 2, 400), key=score)


def asked_x(step, variant):
    return dict(AUDIT.sheet(step, variant).given.arguments)["x"]


def shown_points(step, variant):
    points = np.sort(sample(step, variant)).round(2)
    assert [row[1] for row in AUDIT.given(step, variant)] == pytest.approx(points)
    return points


def numbered(name, column):
    return {f"{name}_{number}": value for number, value in enumerate(column, 1)}


def parzen_by_hand(variant):
    z = (asked_x("parzen-by-hand", variant) - shown_points("parzen-by-hand", variant)) / 1.5
    totals = {"kernel_sum": kernel(z).sum(), "estimate": kernel(z).sum() / (8 * 1.5)}
    return pytest.approx(numbered("z", z) | numbered("kernel", kernel(z)) | totals)


def neighbours_by_hand(variant):
    distances = np.abs(asked_x("neighbours-by-hand", variant) - shown_points("neighbours-by-hand", variant))
    rho = sorted(distances)[3]
    return pytest.approx(numbered("distance", distances) | {"radius": rho, "estimate": 3 / (2 * 8 * rho)})


def normal_error_parts(h, n):
    """The integrated squared bias and variance for the standard normal law."""
    x, z = np.linspace(*stats.norm.ppf([0.005, 0.995]), 401), np.linspace(-1, 1, 201)
    near = stats.norm.pdf(x[:, None] - h * z)
    mean, square = (integrate.trapezoid(kernel(z) ** power * near, z) for power in (1, 2))
    return integrate.trapezoid((mean - stats.norm.pdf(x)) ** 2, x), integrate.trapezoid(square / h - mean**2, x) / n


def what_grows(_variant):
    (grown,) = np.flatnonzero(np.greater(normal_error_parts(0.1, 200), normal_error_parts(0.6, 200)))
    return ("The bias", "The variance")[grown]


def flattening(variant):
    x = sample("flattening", variant)
    return pytest.approx(peak(x, 0.5) / peak(x, 3), rel=0.002)


def radius(variant):
    x = sample("radius", variant)
    distances = np.abs(np.linspace(x.min(), x.max(), 5000)[:, None] - x)
    return pytest.approx(np.partition(distances, 59)[:, 59].min(), abs=0.002)


def constant(variant):
    x = sample("constant", variant)
    return pytest.approx(reference_h(x) * len(x) ** 0.2, rel=0.001)


def window(variant):
    x = sample("window", variant)
    return pytest.approx(2 * 2000 * reference_h(x) * peak(x, reference_h(x)), rel=0.002)


@cache
def study_of(step, repeats):
    return AUDIT.summary(AUDIT.steps[step].study, repeats)


def why_curves_merge(_variant):
    errors = np.array([series.estimate.value for series in study_of("h-and-n", 30).series])
    assert errors[:-1, 0] / errors[1:, 0] == pytest.approx(10, rel=0.25)
    assert errors[:, -1] == pytest.approx(normal_error_parts(4, 30)[0], rel=0.03)
    assert (np.diff(errors.argmin(axis=1)) < 0).all()
    assert (np.diff(errors.min(axis=1)) < 0).all()
    assert errors[1].max() > 10 * errors[1].min()
    return "The bias does not depend on n"


def best_kernel(_variant):
    summary = study_of("kernels", 300)
    errors = summary.series[0].estimate.value
    losses = dict(zip(summary.x, errors / errors.min() - 1, strict=True))
    assert losses["rectangular"] == pytest.approx(0.1, abs=0.04)
    assert max(losses["triangular"], losses["cubic"]) < 0.025
    return summary.x[errors.argmin()].capitalize()


def for_5000(variant):
    return pytest.approx(cross_validated_h(variant) * (len(sample("report", variant)) / 5000) ** 0.2, rel=0.01)


CHECKS = {
    "parzen-by-hand": parzen_by_hand,
    "neighbours-by-hand": neighbours_by_hand,
    "bandwidth": what_grows,
    "flattening": flattening,
    "radius": radius,
    "constant": constant,
    "exam": lambda v: pytest.approx(reference_h(sample("exam", v)) / cross_validated_h(v), rel=0.01),
    "window": window,
    "h-and-n": why_curves_merge,
    "kernels": best_kernel,
    "bound": lambda _v: pytest.approx(integrate.quad(lambda z: kernel(z) * np.exp(-1e-6 * z), 0, 1)[0]),
    "report": for_5000,
}


@pytest.mark.parametrize("step", AUDIT.marked)
def test_each_key_agrees_with_a_separate_calculation(step):
    for variant in VARIANTS:
        assert AUDIT.key(step, variant) == CHECKS[step](variant)


def test_most_answers_differ_between_variants():
    assert AUDIT.share_that_differs() >= 0.6


def test_the_neighbours_lose_by_two_to_four_times():
    parzen, neighbours = (series.estimate.value for series in study_of("contest", 25).series)
    assert set((neighbours / parzen).round()) <= {2, 3, 4}


def test_the_estimate_at_the_bound_is_about_half_of_the_density():
    x = sample("bound", 0)
    assert kernel(x / reference_h(x)).mean() / reference_h(x) == pytest.approx(0.45, abs=0.1)


@pytest.mark.parametrize("step", AUDIT.covering)
def test_no_page_gives_a_covered_answer_away(step):
    def probed_at(variant):
        return (asked_x(step, variant),)

    assert AUDIT.leaks(step, (), probed_at), "nothing needs covering"
    assert not AUDIT.leaks(step, AUDIT.steps[step].covers, probed_at)


@pytest.mark.parametrize("step", ["parzen-by-hand", "neighbours-by-hand"])
def test_three_decimals_are_enough_for_a_worksheet(step):
    for variant in range(1, 1000, 25):
        assert all(judge_blank(blank, f"{blank.value:.3f}").right for blank in AUDIT.sheet(step, variant).blanks)
