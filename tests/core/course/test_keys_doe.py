"""The experiments lesson's keys, against calculations that use only the measured y, the formula and theory."""

from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from lesson_audit import Audit
from scipy import optimize, stats

from practilab.core.base.text import InputError
from practilab.core.course.lessons.marking import judge_blank
from practilab.core.labs.doe import optimum, search

AUDIT = Audit("doe")
VARIANTS = (0, 1, 7, 58, 412, 999)
X1, X2 = np.array([[1, -1, 1, -1, 1, -1, 0, 0, 0], [1, 1, -1, -1, 0, 0, 1, -1, 0]])
PLAIN = np.column_stack([X1**0, X1, X2, X1 * X2, X1**2, X2**2])
TERMS = ("0", "1", "2", "12", "11", "22")


def measured(variant, step="sums"):
    return AUDIT.model(step, variant).results.y


def values_of(variant):
    bowl = {"formula": "u1^2 + u2^2", "goal": "minimum", "centre_1": 1, "step_1": 2}
    return AUDIT.lab.variant_values(variant) if variant else bowl


def least_squares(means):
    return np.linalg.lstsq(PLAIN, means)[0]


def sums(variant):
    means = measured(variant).mean(axis=1).round(2)
    assert [row[-1] for row in AUDIT.given("sums", variant)[:9]] == pytest.approx(means)
    beta = least_squares(means)
    centred = dict(zip(TERMS, [means.mean(), *beta[1:]], strict=True))
    totals = {f"sum_{term}": centred[term] * size for term, size in zip(TERMS, (9, 6, 6, 4, 2, 2), strict=True)}
    return totals | {f"beta_{term}": value for term, value in centred.items()} | {"intercept": beta[0]}


def variances(variant):
    rows, y = AUDIT.given("variances", variant), measured(variant).round(2)
    assert np.array([row[1:4] for row in rows]) == pytest.approx(y)
    each = [np.var(y[0], ddof=1), *(row[-1] for row in rows[1:])]
    assert each == pytest.approx(y.var(axis=1, ddof=1), abs=0.00051)
    total = sum(each)
    return {"variance_1": each[0], "variance_sum": total, "cochran": max(each) / total, "pure_error": total / 9}


def misses(variant):
    y = measured(variant)
    means, pure = y.mean(axis=1), float(f"{y.var(axis=1, ddof=1).mean():.4g}")
    shown = np.column_stack([means, PLAIN @ least_squares(means)]).round(3)
    assert np.array([row[1:3] for row in AUDIT.given("misses", variant)]) == pytest.approx(shown)
    each = shown[:, 0] - shown[:, 1]
    squares = (each**2).sum()
    totals = {"miss_squares": squares, "lack_of_fit": 3 * squares / (9 - 6), "fisher": 3 * squares / (9 - 6) / pure}
    return {f"miss_{run}": miss for run, miss in enumerate(each, 1)} | totals


def student(variant):
    return np.sqrt(measured(variant).var(axis=1, ddof=1).mean() / 3 * np.linalg.inv(PLAIN.T @ PLAIN)[3, 3])


def path(variant):
    corners = measured(variant, "path").mean(axis=1)[:4]
    points = AUDIT.model("path", variant).results.points[:4]
    beta = np.sign(points + 3).T @ corners / 4
    return beta @ (0.5 * beta / np.abs(beta).max())


def true_optimum(variant):
    values = values_of(variant)
    sign, formula = 1 if values["goal"] == "minimum" else -1, values["formula"].replace("^", "**")
    found = optimize.minimize(lambda u: sign * eval(formula, {"u1": u[0], "u2": u[1]}), (0, 0), jac="3-point")
    return found.x[0]


@cache
def study_of(step, repeats):
    return AUDIT.summary(AUDIT.steps[step].study, repeats)


def why_waves_pass(_variant):
    bowl, waves = (series.estimate.value for series in study_of("adequacy-study", 100).series)
    assert bowl == pytest.approx(0.95, abs=0.05)
    assert waves[0] < 0.02
    assert waves[-1] > 0.8
    return "The noise hides the model's error"


def best_step(_variant):
    summary = study_of("step-study", 100)
    errors = summary.series[0].estimate.value
    assert min(errors[0], errors[-1]) > 3 * errors.min()
    return pytest.approx(summary.x[errors.argmin()], abs=0.05)


CHECKS = {
    "object": lambda _variant: (1 - 2) ** 2 + (1 + 2) ** 2,
    "orthogonality": lambda _variant: X1**2 @ X2**2,
    "coding": lambda variant: (4.5 - values_of(variant)["centre_1"]) / values_of(variant)["step_1"],
    "sums": sums,
    "variances": variances,
    "natural": lambda variant: least_squares(measured(variant).mean(axis=1))[4] / values_of(variant)["step_1"] ** 2,
    "student": student,
    "misses": misses,
    "adequacy-study": why_waves_pass,
    "step-study": best_step,
    "path": path,
    "climb": true_optimum,
}


@pytest.mark.parametrize("step", AUDIT.marked)
def test_each_key_agrees_with_a_separate_calculation(step):
    for variant in VARIANTS:
        expected = CHECKS[step](variant)
        is_exact = isinstance(expected, dict | int | float | np.number)
        assert AUDIT.key(step, variant) == (pytest.approx(expected, abs=1e-4) if is_exact else expected)


def test_most_answers_differ_between_variants():
    assert AUDIT.share_that_differs() >= 0.6


def test_the_quoted_critical_values():
    cochran = 1 / (1 + 8 / stats.f.ppf(1 - 0.05 / 9, 2, 16))
    quoted = {"variances": f"{cochran:.4f}", "student": f"{stats.t.ppf(0.975, 18):.2f}"}
    for step, number in (quoted | {"misses": f"{stats.f.ppf(0.95, 3, 18):.2f}"}).items():
        assert number in AUDIT.steps[step].text["en"]
        assert number.replace(".", ",") in AUDIT.steps[step].text["ru"]


@pytest.mark.parametrize("step", AUDIT.covering)
def test_no_page_gives_a_covered_answer_away(step):
    assert step == "path" or AUDIT.leaks(step, ()), "nothing needs covering"
    assert not AUDIT.leaks(step, AUDIT.steps[step].covers)


def test_the_nine_runs_do_not_name_the_optimum_before_the_search():
    for variant in (7, 23, 58):
        _, b1, b2, b12, b11, b22 = least_squares(measured(variant).mean(axis=1))
        x1 = np.linalg.solve([[2 * b11, b12], [b12, 2 * b22]], [-b1, -b2])[0]
        u1 = abs(values_of(variant)["centre_1"] + x1 * values_of(variant)["step_1"])
        assert np.isclose(AUDIT.on_view("coding", variant, ()), u1).any()
        assert not np.isclose(AUDIT.on_view("coding", variant, AUDIT.steps["path"].covers), u1).any()


@pytest.mark.parametrize("step", ["sums", "variances", "misses"])
def test_three_decimals_are_enough_for_a_worksheet(step):
    for variant in range(1, 1000, 25):
        assert all(judge_blank(blank, f"{blank.value:.3f}").right for blank in AUDIT.sheet(step, variant).blanks)


def climbed(variant):
    """The model after doing what the step's text says."""
    lab, state = AUDIT.lab, AUDIT.scene("climb", variant)
    sign = 1 if state.values["goal"] == "maximum" else -1
    for _round in range(2):
        with suppress(InputError):  # The path has come to the edge of the factors' ranges.
            while True:
                state = search.STEP.apply(lab.model(state))
                measured_y = search.profile(lab.model(state)).layers[-1].y
                before, now = sign * measured_y.reshape(-1, 3).mean(axis=1)[-2:]
                if now < before:
                    break
        with suppress(InputError):  # The centre is already the best point.
            state = search.RECENTRE.apply(lab.model(state))
    state = search.ADD_STARS.apply(lab.model(state))
    for _press in range(4):
        state = search.GO_TO_OPTIMUM.apply(lab.model(state))
        if optimum.is_at_optimum(lab.model(state)):
            return lab.model(state)
    raise AssertionError("the stationary point stays outside the plan")


@pytest.mark.parametrize("variant", [0, *range(1, 1000, 50)])
def test_following_the_text_reaches_the_optimum(variant):
    found = optimum.best_point(climbed(variant))[0]
    assert found == pytest.approx(AUDIT.key("climb", variant), abs=AUDIT.allowed("climb", variant))


def test_the_report_ends_with_the_quadratic_model_of_the_nine_runs():
    last = AUDIT.lesson.steps[-1]
    assert (last.id, last.entries[-1].exhibit, last.entries[-1].as_left) == ("report", "equations", False)
    assert AUDIT.model("report", 7).fit.beta == pytest.approx(least_squares(measured(7).mean(axis=1)))
