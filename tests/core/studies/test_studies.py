import math
import multiprocessing
import os
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from practilab.core.base.processes import in_order, workers
from practilab.core.base.text import InputError, show
from practilab.core.framework.edits import set_values
from practilab.core.framework.state import Study, StudyResult
from practilab.core.labs import LABS
from practilab.core.simulation.streams import derived_seeds
from practilab.core.studies import design, exhibits
from practilab.core.studies.form import StudyForm
from practilab.core.studies.running import choose_trials, run_repeats, run_study
from practilab.core.studies.summary import mean_estimate, median_estimate, ratio_estimate, share_estimate, summarise

DENSITY = LABS["density"]
READY_MADE = [(lab.id, name) for lab in LABS.values() for name in lab.studies]


def run_here(lab_id, study):
    design.check(LABS[lab_id], study)
    trials = choose_trials(LABS[lab_id], study)
    return StudyResult(
        study, trials, run_repeats(LABS[lab_id], study, trials, derived_seeds(study.seed, study.repeats))
    )


def preset(lab_id, name, **changes):
    return replace(design.ready_made(LABS[lab_id], name), **changes)


def summary_of(lab_id, name, **changes):
    return summarise(run_here(lab_id, preset(lab_id, name, **changes)), LABS[lab_id])


def invented(outcomes, trials=None, **fields):
    """A result of the density lab, from outcomes indexed [repeat, option, point, readout, trial]."""
    repeats, _options, points, readouts, _trials = outcomes.shape
    names = ("parzen_error", "knn_error")[:readouts]
    study = Study(DENSITY.initial_state().values, "scale", names, 1, 100, points, repeats=repeats, **fields)
    return StudyResult(study, np.full(outcomes.shape[1:], np.nan) if trials is None else trials, outcomes)


def notices(result):
    return " ".join(show(notice.text, "en") for notice in exhibits.study_notices(DENSITY, result))


def test_the_band_of_a_mean_is_students_interval_over_the_defined_repeats():
    repeats = np.random.default_rng(1).exponential(size=(12, 2))
    repeats[:5, 1] = np.nan
    found = mean_estimate(repeats)
    for point, defined in enumerate((repeats[:, 0], repeats[5:, 1])):
        expected = stats.ttest_1samp(defined, 0).confidence_interval()
        assert (found.low[point], found.high[point]) == pytest.approx(expected)


@pytest.mark.parametrize("count", [2, 5, 6, 17, 100, 151])
def test_the_band_of_a_median_runs_between_the_right_order_statistics(count):
    repeats = np.random.default_rng(count).standard_cauchy((count, 1))
    found, expected = median_estimate(repeats), stats.quantile_test(repeats[:, 0]).confidence_interval()
    assert (found.low[0], found.high[0]) == pytest.approx(tuple(expected), nan_ok=True)


@pytest.mark.parametrize("yes", [0, 1, 13, 40])
def test_the_band_of_a_share_is_wilsons(yes):
    found = share_estimate((np.arange(40) < yes).astype(float)[:, None])
    expected = stats.binomtest(yes, 40).proportion_ci(method="wilson")
    assert (found.low[0], found.high[0]) == pytest.approx(tuple(expected))


def test_differences_are_judged_in_pairs():
    rng = np.random.default_rng(2)
    first = rng.normal(10, 3, (50, 3))
    second = first + rng.normal(0, 0.1, (50, 3)) + [0.2, 0, -0.2]
    rival = summarise(invented(np.stack([first, second], axis=2)[:, None, ..., None]), DENSITY).series[1]
    expected = stats.ttest_rel(second, first).confidence_interval()
    assert rival.difference.low == pytest.approx(expected.low)
    assert rival.difference.high == pytest.approx(expected.high)
    assert [rival.verdict(point) for point in range(3)] == ["higher", "within the noise", "lower"]
    assert (stats.ttest_ind(second, first).pvalue > 0.5).all()


def test_the_interval_of_a_ratio_covers_the_true_one_95_times_in_100():
    rng = np.random.default_rng(3)
    reference = rng.exponential(size=(200, 2000))
    found = ratio_estimate(reference + rng.normal(0.1, 0.02, reference.shape), reference, mean_estimate)
    assert np.mean((found.low < 1.1) & (found.high > 1.1)) == pytest.approx(0.95, abs=0.02)


def test_each_readout_is_compared_with_itself_under_the_first_option():
    outcomes = np.ones((3, 2, 2, 2, 1)) * np.array([1, 2])[:, None, None, None] * np.array([1, 50])[:, None]
    series = summarise(invented(outcomes, compare="n", options=(10, 20)), DENSITY).series
    assert [each.ratio.value[0] for each in series] == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("curve", "slope"),
    [(lambda x: 3 * x**-0.8, -0.8), (lambda x: x / 100 + 1 / x, math.nan), (lambda x: 300 + x**2, math.nan)],
)
def test_only_a_straight_curve_gets_a_slope(curve, slope):
    outcomes = np.ones((2, 1, 7, 1, 1)) * curve(np.geomspace(1, 100, 7))[:, None, None]
    found = summarise(invented(outcomes, log_x=True, log_y=True), DENSITY).series[0].slope
    assert found == pytest.approx(slope, nan_ok=True)


@pytest.mark.parametrize(("first_trial", "is_inside"), [(0.5, True), (0.1, False)])
def test_the_best_value_is_found_between_the_trials_or_reported_as_beyond_them(first_trial, is_inside):
    trials = np.tile(np.geomspace(first_trial, 3 * first_trial, 6), (1, 2, 1, 1))
    result = invented(np.stack([trials**4 / 4 + 1 / trials] * 3), trials, tuned=("h",))  # The least is 5/4, at 1.
    series = summarise(result, DENSITY).series[0]
    assert ("perhaps beyond" not in notices(result)) == is_inside
    if is_inside:
        assert series.tuned.value == pytest.approx(1, rel=0.02)
        assert series.estimate.value == pytest.approx(1.25, rel=0.005)


def test_undefined_outcomes_are_left_out_and_counted():
    outcomes = np.ones((4, 1, 2, 1, 1))
    outcomes[0, 0, 0], outcomes[:, 0, 1] = np.inf, np.nan
    result = invented(outcomes)
    assert summarise(result, DENSITY).series[0].estimate.value == pytest.approx([1, np.nan], nan_ok=True)
    assert "left out: 5" in notices(result)


def test_compared_settings_see_the_same_samples():
    result = run_here("density", preset("density", "error-by-k", readouts=("mean",), repeats=5))
    assert (result.outcomes == result.outcomes[:, :, :1]).all()
    assert len(np.unique(result.outcomes)) == 5


def test_a_seed_reproduces_a_study_however_it_is_shared_out():
    study = preset("density", "error-by-k", points=2, repeats=205)
    *_partial, shared = run_study(LABS["density"], study)
    assert np.array_equal(shared.outcomes, run_here("density", study).outcomes)
    assert np.array_equal(shared.outcomes[:3], run_here("density", replace(study, repeats=3)).outcomes)
    assert not np.isin(run_here("density", replace(study, repeats=3, seed=2)).outcomes, shared.outcomes).any()
    assert not multiprocessing.active_children()


def test_workers_pass_on_errors_and_a_dead_one_is_noticed():
    with workers(1) as processes:
        with pytest.raises(InputError, match="from 2 to"):
            list(in_order(processes, design.REPEATS.check, [1]))
        with pytest.raises(InputError, match="ended without a result"):
            list(in_order(processes, os._exit, [1]))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("lab_id", "name"), READY_MADE)
def test_every_ready_made_study_runs_and_can_be_shown(lab_id, name):
    lab = LABS[lab_id]
    design.check(lab, preset(lab_id, name))
    result = run_here(lab_id, preset(lab_id, name, repeats=2, points=2))
    assert np.isfinite(result.outcomes).all()
    for shown in (result, replace(result, outcomes=result.outcomes[:1])):
        figure = exhibits.study_figure(lab, shown)
        assert np.isfinite([*figure.x.range, *figure.y.range]).all()
        assert exhibits.study_table(lab, shown).rows
        assert list(exhibits.study_notices(lab, shown))


def test_the_best_h_and_its_error_fall_as_theory_says():
    # The exact slopes from n = 30 to 10,000. With 80 repeats the standard errors are about 0.01 and 0.02.
    series = summary_of("density", "best-h-by-n", points=2, repeats=80).series[0]
    assert series.slope == pytest.approx(-0.21, abs=0.03)
    first, last = series.estimate.value
    assert math.log(last / first) / math.log(10_000 / 30) == pytest.approx(-0.73, abs=0.06)


def test_kernels_rank_as_their_exact_errors_do():
    summary = summary_of("density", "kernels", repeats=150)
    ratios = dict(zip(summary.x, summary.series[0].ratio.value, strict=True))
    assert ratios.pop("rectangular") == pytest.approx(1.098, abs=0.025)
    assert ratios == pytest.approx({"triangular": 1.011, "parabolic": 1, "cubic": 1.007}, abs=0.008)


def test_the_coefficients_scatter_as_the_plans_divisors_say():
    summary = summary_of("doe", "coefficient-scatter", high=4, points=2, repeats=300)
    sigma = LABS["doe"].model(LABS["doe"].initial_state()).sigma
    for series, divisor in zip(summary.series, (6, 4, 2), strict=True):
        assert series.theory == pytest.approx(sigma**2 / divisor / np.array([1, 4]))
        assert series.estimate.value == pytest.approx(series.theory, rel=3 * math.sqrt(2 / 299))
    assert not summary.paired


def test_cauchy_noise_is_summarised_by_medians():
    result = run_here("median", preset("median", "noise-laws", repeats=3))
    found = summarise(result, LABS["median"]).series[0].estimate.value
    assert found == pytest.approx(np.median(result.outcomes[:, 0, :, 0, 0], axis=0))


def test_a_ratio_is_not_drawn_against_a_base_near_zero():
    study = preset("density", "kernels", sweep="law", options=(), tuned=(), readouts=("mean",), repeats=10)
    assert show(exhibits.study_figure(DENSITY, run_here("density", study)).y.label, "en") == "Mean"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"low": 0}, "above zero"),
        ({"high": 0.001}, "upper end"),
        ({"high": 1e200}, "from 0 to"),
        ({"compare": "h", "options": (1.0, 2.0)}, "same thing"),
        ({"compare": "rule", "options": ("auto",)}, "same thing"),
        ({"tuned": ("h",)}, "same thing"),
        ({"compare": "n"}, "values to compare"),
        ({"readouts": ("rule",)}, "not valid"),
    ],
)
def test_a_study_that_makes_no_sense_is_refused(changes, words):
    with pytest.raises(InputError, match=words):
        design.check(LABS["regression"], preset("regression", "error-by-beta", **changes))


def test_a_point_that_cannot_be_computed_is_named():
    study = preset("doe", "plans", sweep="low_1", low=0, high=6, points=2, log_x=False, repeats=2)
    with pytest.raises(InputError, match="from = 6; Plan: Orthogonal"):
        run_here("doe", study)


def test_a_setting_that_follows_a_varied_one_is_not_called_held():
    result = run_here("doe", preset("doe", "plans", points=2, repeats=2))
    *_others, following, held = (show(notice.text, "en") for notice in exhibits.study_notices(LABS["doe"], result))
    assert "Model" in following
    assert "Model" not in held


@pytest.mark.parametrize("name", ["n", "h", "rule"])
def test_what_a_study_varies_cannot_be_held(name):
    with pytest.raises(InputError, match="varies"):
        design.adjusted(DENSITY, preset("density", "error-by-n"), {name: "5"}, None)


@pytest.mark.parametrize("field", ["sweep", "compare"])
@pytest.mark.parametrize("lab_id", LABS)
def test_whatever_the_form_offers_makes_a_valid_study(lab_id, field):
    lab = LABS[lab_id]
    start = preset(lab_id, next(iter(lab.studies)), points=2)
    form = StudyForm(lab, start)
    (choice,) = [each for each in form.group.controls if each.name == field]
    for option in [each for each in choice.options if each.when(form.settings())]:
        form.study = start
        form.change(field, option.id)
        design.check(lab, form.study)


def test_the_form_replaces_what_does_not_apply_to_the_labs_settings():
    lab = LABS["doe"]
    form = StudyForm(lab, preset("doe", "coefficient-scatter"))
    form.start_from(set_values(lab, lab.initial_state(), {"model": "linear"}))
    assert (form.study.readouts, form.study.theory) == (("beta_1",), ())
    form = StudyForm(DENSITY, preset("density", "error-by-k", sweep="scale"))
    form.start_from(set_values(DENSITY, DENSITY.initial_state(), {"law": "uniform"}))
    assert form.study.sweep != "scale"


@pytest.mark.parametrize("typed", ["0,5; 2", "0.5, 2", "0,5 2", "0.5;2;2"])
def test_values_to_compare_may_have_either_decimal_mark(typed):
    form = StudyForm(DENSITY, preset("density", "error-by-k"))
    form.change("compare", "scale")
    form.change("options", typed)
    assert form.study.options == (0.5, 2)


def test_choices_to_compare_are_shown_and_typed_in_the_users_language():
    form = StudyForm(DENSITY, preset("density", "error-by-k"), "ru")
    form.change("compare", "law")
    form.change("options", "коши; gamma;Нормальный")
    assert form.study.options == ("cauchy", "gamma", "normal")
    assert form.settings().values["options"].startswith("Коши; ")


def test_with_equal_runs_the_rotatable_plan_is_no_worse_than_the_orthogonal():
    errors = run_here("doe", preset("doe", "plans", points=2, repeats=150)).outcomes[:, :2, -1].mean(axis=0).ravel()
    assert errors[1] / errors[0] == pytest.approx(1, abs=0.12)
