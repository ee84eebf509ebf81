import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practilab.core import doe
from practilab.core.base.text import InputError
from practilab.core.doe import fit_surface
from practilab.resources import FOLDER

NINE_RUNS, CHEMREACT = json.loads((Path(__file__).parents[2] / "data/reference.json").read_bytes())["surface"]
PLAN = doe.orthogonal_composite(2)
TWICE = np.repeat(PLAN, 2, axis=0)


def experiment(reference):
    table = np.genfromtxt(FOLDER / "data" / reference["data"], delimiter=",", names=True, dtype=None)
    u = np.column_stack([table[name] for name in reference["factors"]])
    return u, table[reference["y"]], table[reference["block"]] if reference["block"] else None


def noise(size):
    return np.random.default_rng(1).normal(size=size)


@pytest.mark.parametrize("reference", [NINE_RUNS, CHEMREACT], ids=["nine runs", "chemreact"])
def test_adequacy_and_optimum_match_r(reference):
    u, y, blocks = experiment(reference)
    fit = fit_surface(u, y, 2, blocks)
    assert {"f": fit.lack_of_fit.f, "p": fit.lack_of_fit.p} == pytest.approx(reference["lack_of_fit"])
    assert fit.stationary_point == pytest.approx(reference["stationary_point"])
    assert (fit.stationary_kind, fit.stationary_inside, fit.lack_of_fit.passed) == ("maximum", True, True)


def test_nine_runs_match_r_and_the_practicums_variances():
    u, y, _ = experiment(NINE_RUNS)
    fit = fit_surface(u, y)
    for name in ("centre", "step", "beta", "alpha", "fitted"):
        assert getattr(fit, name) == pytest.approx(NINE_RUNS[name])
    assert fit.predict(u) == pytest.approx(NINE_RUNS["fitted"])
    assert fit.centred_intercept == pytest.approx(NINE_RUNS["beta_with_centred_squares"][0])
    centred_t = fit.centred_intercept / fit.centred_intercept_error
    assert [centred_t, *fit.t[1:]] == pytest.approx(NINE_RUNS["t_from_pure_error"])
    errors = np.array([fit.centred_intercept_error, *fit.beta_errors[1:]])
    assert errors**2 == pytest.approx(NINE_RUNS["pure_error_variance"] / 3 / np.array([9, 6, 6, 4, 2, 2]))
    assert fit.alpha / fit.alpha_errors == pytest.approx(fit.t)
    assert fit.cochran.statistic == pytest.approx(NINE_RUNS["cochran"]["g"])
    # Critical values from printed tables.
    critical = [fit.cochran.critical, fit.student.critical, fit.lack_of_fit.critical]
    assert critical == pytest.approx([0.4775, 2.1009, 3.1599], abs=1e-4)
    assert fit.student.critical == pytest.approx(2.1009, rel=1e-4)
    assert (fit.cochran.freedom, fit.student.freedom, fit.lack_of_fit.freedom) == ((2, 9), (18,), (3, 18))
    assert fit.cochran.passed
    assert fit.student.significant.all()


def test_p_is_the_level_at_which_a_verdict_turns():
    u, y, _ = experiment(NINE_RUNS)
    cochran = fit_surface(u, y).cochran
    assert fit_surface(u, y, significance=cochran.p).cochran.critical == pytest.approx(cochran.statistic)
    fit = fit_surface(TWICE, noise(18))
    assert fit_surface(TWICE, noise(18), significance=fit.p[1]).student.critical == pytest.approx(abs(fit.t[1]))


def test_blocks():
    u, y, blocks = experiment(CHEMREACT)
    fit = fit_surface(u, y, blocks=blocks)
    assert fit.block_labels == ("B1", "B2")
    assert fit.block_effects == pytest.approx([4.4575 / 2, -4.4575 / 2], abs=1e-3)
    assert fit.fitted - fit.predict(u) == pytest.approx(np.repeat(fit.block_effects, 7))
    assert fit.lack_of_fit.freedom == (3, 4)
    assert "same number" in str(fit.cochran.obstacle)


@pytest.mark.parametrize("missing", [[], *range(14)])
def test_coding_survives_a_missing_run(missing):
    u = np.delete(experiment(CHEMREACT)[0], missing, axis=0)
    assert np.array(doe.infer_coding(u)).tolist() == [[85, 175], [5, 5]]


def test_a_true_model_is_rejected_one_time_in_twenty():
    signal = (TWICE**2).sum(axis=1)
    fits = [fit_surface(TWICE, signal + errors) for errors in noise((2000, 18))]
    verdicts = [(fit.lack_of_fit.passed, fit.cochran.passed, not fit.student.significant[1]) for fit in fits]
    assert 1 - np.mean(verdicts, axis=0) == pytest.approx([0.05] * 3, abs=0.015)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(2, 5), st.integers(0, 1000), st.sampled_from([(0, 1), (1e9, 64), (2**-10, 2**-30)]))
def test_missing_runs_and_bad_scales_give_the_least_squares_fit(k, seed, coding):
    random = np.random.default_rng(seed)
    plan = doe.rotatable_composite(k)
    coded = np.repeat(plan, random.integers(1, 4, len(plan)), axis=0)[1:]
    y = random.normal(size=len(coded))
    matrix = doe.model_matrix(coded, doe.model_terms(k, "quadratic"))
    fit = fit_surface(coding[0] + coding[1] * coded, y)
    assert fit.beta == pytest.approx(np.linalg.lstsq(matrix, y)[0], abs=1e-6)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("plan", [PLAN, TWICE, np.repeat(doe.rotatable_composite(2), 3, axis=0)])
def test_noise_free_runs_give_no_verdict(plan, offset):
    fit = fit_surface(plan, offset + ((plan - 0.1) ** 2).sum(axis=1))
    assert fit.error_source == "none"
    assert np.isnan([fit.beta_errors, fit.t, fit.p]).all()
    for check in (fit.cochran, fit.student, fit.lack_of_fit):
        assert check.passed is None
        assert "Cannot be tested" in str(check.obstacle)


def test_without_replicates_terms_are_judged_against_the_residuals():
    fit = fit_surface(PLAN, noise(9))
    assert fit.error_source == "residual"
    assert fit.beta_errors[1] ** 2 == pytest.approx(fit.residuals @ fit.residuals / 3 / 6)
    assert (fit.student.critical, fit.lack_of_fit.passed) == (pytest.approx(3.1824, abs=1e-4), None)


def test_a_saturated_plan_has_no_test_of_adequacy():
    fit = fit_surface(TWICE[:8], noise(8), terms=doe.model_terms(2, "interactions"))
    assert "as many coefficients" in str(fit.lack_of_fit.obstacle)
    assert fit.student.passed is not None


def test_curvature_needs_a_centre_run():
    for plan, tested in ((TWICE[:8], False), (np.vstack([TWICE[:8], [0, 0]]), True)):
        fit = fit_surface(plan, (plan**2).sum(axis=1) + 0.01 * noise(len(plan)), order=1)
        assert (fit.curvature_tested, fit.lack_of_fit.passed) == (tested, not tested)


@pytest.mark.parametrize("rows", [[0, 1, 2, 3], [0, 1, 2, 3, 8, 8, 8]])
def test_terms_that_cannot_be_estimated_are_named(rows):
    fit = fit_surface(PLAN[rows], noise(len(rows)))
    assert [alias.term for alias in fit.aliased] == [(0, 0), (1, 1)]
    assert (fit.terms, fit.stationary_kind) == (doe.model_terms(2, "interactions"), None)


@pytest.mark.parametrize(
    ("surface", "kind", "point", "inside"),
    [
        (lambda a, b: (a - 3) ** 2 + b**2, "minimum", [3, 0], False),
        (lambda a, b: -((a - 1.3) ** 2) - (b - 1.3) ** 2, "maximum", [1.3, 1.3], False),
        (lambda a, b: (a - 0.5) * b, "saddle", [0.5, 0], True),
        (lambda a, b: (a + b - 1) ** 2, "ridge", [0.5, 0.5], True),
        (lambda a, b: a**2 + b, "ridge", None, False),
        (lambda a, b: a + b, None, None, False),
    ],
)
def test_stationary_points(surface, kind, point, inside):
    plan = doe.rotatable_composite(2)
    fit = fit_surface(plan, surface(*plan.T))
    assert (fit.stationary_kind, fit.stationary_inside) == (kind, inside)
    assert fit.stationary_point == (point and pytest.approx(point))


@pytest.mark.parametrize(
    "bad",
    [
        {"y": [1, 2]},
        {"y": [np.nan] * 9},
        {"y": [1e300] * 9},
        {"u": [], "y": []},
        {"u": np.ones((9, 2))},
        {"order": 3},
        {"blocks": ["a"]},
        {"blocks": range(9)},
        {"terms": []},
        {"terms": [(), (2,)]},
        {"step": [1, 0]},
        {"centre": [0]},
        {"significance": 0},
    ],
)
def test_bad_input(bad):
    with pytest.raises(InputError):
        fit_surface(**{"u": PLAN, "y": noise(9), **bad})
