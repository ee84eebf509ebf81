"""The verdicts on terms, curvature and single runs: against direct refits, and how often they err."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from practilab.core import doe
from practilab.core.doe import fit_surface, full_factorial, model_matrix, model_terms


def with_centre(k, runs):
    return np.vstack([full_factorial(k), np.zeros((runs, k))])


def fits(plan, model, blocks=None, signal=0, repeats=600):
    terms, random = model_terms(plan.shape[1], model), np.random.default_rng(5)
    return [fit_surface(plan, signal + y, blocks=blocks, terms=terms) for y in random.normal(size=(repeats, len(plan)))]


def residual_squares(matrix, y):
    return ((y - matrix @ np.linalg.lstsq(matrix, y)[0]) ** 2).sum()


@pytest.mark.parametrize(
    ("plan", "blocks", "source", "rate"),
    [
        (np.repeat(full_factorial(4), 2, axis=0)[3:], None, "pure", 0.05),
        (with_centre(4, 2), None, "residual", 0.05),
        (np.tile(full_factorial(3), (2, 1)), np.repeat([0, 1], 8), "residual", 0.05),
        (doe.box_behnken(3, 3), None, "residual", 0.05),
        # On m/3 degrees of freedom, Lenth's margin is known to be cautious.
        (full_factorial(4), None, "lenth", 0.03),
        (full_factorial(4)[1:], None, "lenth", 0.03),
        (with_centre(5, 1), None, "lenth", 0.04),
    ],
)
def test_idle_terms_are_marked_about_as_often_as_q_allows(plan, blocks, source, rate):
    found = fits(plan, "interactions", blocks)
    assert {fit.error_source for fit in found} == {source}
    assert np.mean([fit.student.significant[1:] for fit in found]) == pytest.approx(rate, abs=0.012)


@pytest.mark.parametrize(("rise", "found"), [(0, 0.05), (3, 0.95)])
def test_curvature_is_found_when_it_is_there(rise, found):
    plan = with_centre(5, 4)
    tests = [fit.curvature for fit in fits(plan, "linear", signal=rise * ~plan.any(axis=1))]
    assert np.mean([not test.passed for test in tests]) == pytest.approx(found, abs=0.025)


def test_curvature_is_the_textbooks_f_and_does_not_hide_the_terms():
    plan = with_centre(3, 4)
    y = np.random.default_rng(2).normal(size=12) + 3 * plan[:, 0] + 40 * ~plan.any(axis=1)
    fit = fit_surface(plan, y, order=1)
    assert fit.curvature.f == pytest.approx(8 * 4 * (y[:8].mean() - y[8:].mean()) ** 2 / 12 / y[8:].var(ddof=1))
    assert (fit.adequate, fit.is_significant((0,)), fit.student.freedom) == (False, True, (7,))


def test_two_centre_runs_find_a_coefficient_the_size_of_the_noise():
    plan = with_centre(4, 2)
    power = stats.nct.sf(stats.t.ppf(0.975, 7), 7, 4)
    found = [fit.is_significant((0,)) for fit in fits(plan, "interactions", signal=plan[:, 0])]
    assert np.mean(found) == pytest.approx(power, abs=0.03)


def test_slightly_missed_settings_tell_no_aliases_apart():
    plan = doe.fractional_factorial(4, "x4 = x1x2x3")
    missed = plan + np.random.default_rng(3).uniform(-0.02, 0.02, plan.shape)
    fit = fit_surface(missed, plan @ [5, 1, 2, 3], terms=model_terms(4, "interactions"))
    assert {alias.term: alias.others for alias in fit.aliased} == {
        (1, 2): ((0, 3),),
        (1, 3): ((0, 2),),
        (2, 3): ((0, 1),),
    }


def uneven_experiment(k, seed):
    random = np.random.default_rng(seed)
    plan = doe.rotatable_composite(k, 3)
    coded = np.repeat(plan, random.integers(1, 3, len(plan)), axis=0)
    coded = np.vstack([coded, random.uniform(-1, 1, (4, k))])
    blocks, terms = random.permutation(len(coded)) % 2, model_terms(k, "quadratic")
    y = model_matrix(coded, terms) @ random.normal(size=len(terms)) + blocks + 0.3 * random.normal(size=len(coded))
    fit = fit_surface(coded, y, blocks=blocks, centre=np.zeros(k), step=np.ones(k))
    return fit, np.column_stack([model_matrix(coded, terms), blocks - 0.5]), y


EXPERIMENTS = st.builds(uneven_experiment, st.integers(2, 4), st.integers(0, 10_000))


@settings(max_examples=15)
@given(EXPERIMENTS)
def test_the_analysis_of_variance_equals_refits(experiment):
    fit, matrix, y = experiment
    anova, whole, total = doe.analysis_of_variance(fit), residual_squares(matrix, y), ((y - y.mean()) ** 2).sum()
    dropped = [residual_squares(np.delete(matrix, j, axis=1), y) - whole for j in range(1, matrix.shape[1])]
    assert [test.variance for test in (*anova.terms.values(), anova.blocks)] == pytest.approx(dropped, abs=1e-8)
    assert [test.p for test in anova.terms.values()] == pytest.approx(fit.p[1:])
    misses = [y[i] - matrix[i] @ np.linalg.lstsq(np.delete(matrix, i, 0), np.delete(y, i))[0] for i in range(len(y))]
    adjusted = 1 - whole / (len(y) - matrix.shape[1]) / y.var(ddof=1)
    expected = 1 - whole / total, adjusted, 1 - np.square(misses).sum() / total
    assert (anova.r_squared, anova.adjusted_r_squared, anova.predicted_r_squared) == pytest.approx(expected)


@settings(max_examples=15)
@given(EXPERIMENTS)
def test_eigenvalues_and_their_errors_equal_a_refit_in_the_rotated_axes(experiment):
    fit, matrix, y = experiment
    form, k = fit.canonical, len(fit.centre)
    rotated = np.column_stack([model_matrix(fit.coded @ form.axes, fit.terms), matrix[:, -1]])
    variances = fit.errors.standard.variance * np.diag(np.linalg.inv(rotated.T @ rotated))
    assert form.eigenvalues == pytest.approx(np.linalg.lstsq(rotated, y)[0][-k - 1 : -1])
    assert form.errors**2 == pytest.approx(variances[-k - 1 : -1])


@settings(max_examples=30)
@given(EXPERIMENTS, st.sampled_from(["maximum", "minimum"]))
def test_no_point_of_the_region_beats_the_best_one(experiment, goal):
    fit, sign = experiment[0], 1 if goal == "maximum" else -1
    low, high, middle = fit.coded.min(axis=0), fit.coded.max(axis=0), np.unique(fit.coded, axis=0).mean(axis=0)
    radius, best = np.linalg.norm(fit.coded - middle, axis=1).max(), fit.best_point(goal)
    trials = np.random.default_rng(0).uniform(low, high, (20_000, len(low)))
    trials = trials[np.linalg.norm(trials - middle, axis=1) <= radius]
    assert np.linalg.norm(best - middle) <= radius + 1e-5
    assert sign * fit.predict(best) >= (sign * fit.predict(trials)).max() - 1e-6


def test_the_interval_covers_the_true_value():
    plan, point = doe.rotatable_composite(2, 5), [0.5, -1.2]
    bands = np.array([fit.band(point) for fit in fits(plan, "quadratic", signal=plan[:, 0] ** 2)])
    assert ((bands[:, 0] < 0.25) & (bands[:, 1] > 0.25)).mean() == pytest.approx(0.95, abs=0.025)


def test_a_spoilt_run_is_pointed_out_and_sound_ones_rarely_are():
    plan = np.repeat(doe.orthogonal_composite(2), 2, axis=0)
    sound, spoilt = (
        [doe.studentised(fit) for fit in fits(plan, "quadratic", signal=shift * (np.arange(18) == 5))]
        for shift in (0, 12)
    )
    assert np.mean([each.suspect is not None for each in sound]) == pytest.approx(0.05, abs=0.025)
    assert np.mean([each.suspect == 5 for each in spoilt]) > 0.99
    assert np.mean([each.miss for each in spoilt]) == pytest.approx(12, abs=0.2)
