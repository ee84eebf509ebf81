"""The recommended estimate in the regression and median labs: when it is used, how it is drawn, what it predicts."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab_states import Case, english, table_of
from scipy import stats
from tables import CASES

from practilab.app.cli import main
from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.report.composing import compose
from practilab.core.course.report.parts import of_view
from practilab.core.data.examples import PAIRS
from practilab.core.framework import edits
from practilab.core.framework.scene import Gesture
from practilab.core.kernel.local_spread import residual_spread
from practilab.core.labs import LABS, new_document
from practilab.core.labs.smoothing.editing import move_point

CURVE_LABS = pytest.mark.parametrize("lab_id", ["regression", "median"])
LINE = table_of(np.arange(21), 3 + 2 * np.arange(21))


def opened(lab_id, data, **values):
    lab = LABS[lab_id]
    return Case(lab_id, state=edits.with_table(lab, lab.initial_state(), data), **values)


def predicted(capsys, *arguments):
    assert main(["predict", *map(str, arguments), "--lang", "en"]) == 0
    printed = capsys.readouterr()
    return list(csv.DictReader(io.StringIO(printed.out))), printed.err


@CURVE_LABS
def test_only_tables_start_with_the_recommended_estimate(lab_id):
    lab, table = LABS[lab_id], opened(lab_id, LINE)
    assert table["estimator"].id == "recommended"
    assert "close to one line" in table.notices
    for state in (
        lab.initial_state(),
        edits.with_table(lab, table.state, None),
        variants.choose_variant(new_document().with_lab(lab.id, table.state), 3).labs[lab.id],
    ):
        assert state.values["estimator"] == "practicum"


@pytest.mark.parametrize(
    "values", [{"h": 2}, {"beta": 0.5}, {"rule": "auto"}, {"kernel": "cubic"}, {"criterion": "loo"}]
)
def test_a_setting_of_the_practicums_estimate_chooses_it(values):
    assert opened("regression", LINE, **values)["estimator"].id == "practicum"


def test_several_inputs_keep_the_practicums_estimate():
    data = table_of(np.random.default_rng(1).random((30, 2)), np.arange(30))
    assert opened("median", data)["estimator"].id == "practicum"
    with pytest.raises(InputError, match="does not apply"):
        opened("median", data, estimator="recommended")


@CURVE_LABS
@pytest.mark.parametrize("example", PAIRS, ids=lambda example: example.id)
def test_an_example_has_one_whole_curve_inside_its_band_and_the_view(lab_id, example):
    figure = (case := opened(lab_id, example.load())).exhibit(case.lab.main_figure.id)
    curve, band = figure.layer("estimate"), figure.layer("confidence")
    assert (curve.x[0], curve.x[-1]) == (case.model.sample.x.min(), case.model.sample.x.max())
    assert figure.y.range[0] < curve.y.min() <= curve.y.max() < figure.y.range[1]
    assert (band.low < np.interp(band.x, curve.x, curve.y)).all()
    assert (band.high > np.interp(band.x, curve.x, curve.y)).all()


@CURVE_LABS
@pytest.mark.parametrize("estimator", ["practicum", "recommended"])
def test_a_narrow_peak_stays_in_view(lab_id, estimator):
    x = np.linspace(0, 1, 1000)
    y = 100 * np.exp(-(((x - 0.3) / 0.008) ** 2)) + np.random.default_rng(1).normal(0, 0.3, 1000)
    case = opened(lab_id, table_of(x, y), estimator=estimator)
    assert 80 < np.nanmax(case.layer("estimate").y) < case.exhibit(case.lab.main_figure.id).y.range[1]


def test_the_two_bands_look_different():
    case = Case("median", estimator="recommended", show_spread=True)
    assert case.layer("spread").outlined
    assert not case.layer("confidence").outlined
    assert Case("median", estimator="recommended", level=0).layer("confidence") is None


@CURVE_LABS
def test_the_probe_draws_the_local_line(lab_id):
    local = next(layer for layer in opened(lab_id, LINE).probe(7.3).layers if layer.id == "probe-local")
    assert local.y == pytest.approx(3 + 2 * local.x)
    assert local.x[0] < 7.3 < local.x[-1]


def test_a_quantile_has_its_share_of_the_points_below_it():
    case = Case("median", n=3000, share=0, quantile=0.9)
    curve, sample = case.layer("estimate"), case.model.sample
    assert np.mean(sample.y < np.interp(sample.x, curve.x, curve.y)) == pytest.approx(0.9, abs=0.015)
    assert case["delta_1"] == Case("median", n=3000, share=0, estimator="recommended")["delta_1"]


@pytest.mark.parametrize("power", [1, 2])
def test_the_spread_of_residuals_follows_their_law(power):
    dice = np.random.default_rng(3)
    x, at = dice.exponential(size=40_000), np.array([0.3, 1, 2])
    moment = stats.halfnorm.moment(power) * (1 + at) ** power
    assert residual_spread(x, dice.normal(0, 1 + x), at, power=power) == pytest.approx(moment, rel=0.08)


def test_data_over_decades_start_on_logarithmic_axes():
    x = np.geomspace(1e-3, 1e3, 40)
    for y, log_y in ((x**0.8, True), (np.log(x), False)):
        figure = opened("regression", table_of(x, y)).exhibit("estimate")
        assert (figure.x.log, figure.y.log) == (True, log_y)
        assert np.diff(np.log(figure.layer("estimate").x)).max() < 0.02
    assert not opened("regression", table_of(np.arange(1, 10_001), np.zeros(10_000))).exhibit("estimate").x.log


def test_points_that_a_log_axis_cannot_show_are_counted():
    assert "outside the fitted view: 1" in opened("regression", LINE, log_x=True).notices


def test_a_point_dragged_along_a_log_axis_stays_positive():
    case = opened("regression", table_of([0.01, 0.1, 1, 10, 100], [1, 2, 3, 4, 5]), log_x=True)
    moved = case.after(move_point, Gesture(0.0105, 5, (105, 5), 4))
    assert moved.model.sample.x[4] == pytest.approx(0.01)


def test_the_conditional_density_is_the_papers_mixture():
    case = Case("median", object="line", share=0.2, shift=6, section=50)
    figure, sigma = case.exhibit("conditional"), case["sigma"]
    curve, law = figure.layer("density"), stats.norm(2, sigma)
    assert curve.y == pytest.approx(0.8 * law.pdf(curve.x) + 0.2 * law.pdf(curve.x - 6 * sigma))
    assert figure.layer("mean").at == pytest.approx(2 + 0.2 * 6 * sigma)
    assert figure.layer("median").at == pytest.approx(law.ppf(0.5 / 0.8), rel=1e-6)


def test_an_estimated_conditional_density_is_not_widened_by_the_slope():
    x = np.linspace(0, 1, 4000)
    data = table_of(x, 30 * x + np.random.default_rng(2).normal(size=4000))
    curve = opened("median", data).exhibit("conditional").layer("density")
    assert curve.y == pytest.approx(stats.norm(15).pdf(curve.x), abs=0.05)


@given(st.lists(st.integers(0, 200), min_size=1, max_size=6), st.sampled_from(["; ", " ", ", "]))
def test_typed_points_are_predicted_in_their_order(tenths, separator):
    rows = opened("regression", LINE, at=separator.join(str(each / 10) for each in tenths)).exhibit("predictions").rows
    assert np.array(rows[:])[:, :2] == pytest.approx(np.array([(each / 10, 3 + each / 5) for each in tenths]))


@pytest.mark.parametrize(("text", "cause"), [("1..2..3", "two ends"), ("abc", "not a number"), ("1e200", "limits")])
def test_bad_points_are_refused_by_name(text, cause):
    with pytest.raises(InputError) as refusal:
        opened("regression", LINE, at=text).exhibit("predictions")
    assert cause in english(refusal.value.message)
    assert refusal.value.parameter == "at"


@CURVE_LABS
def test_predict_prints_the_estimate_and_its_band(lab_id, capsys, tmp_path):
    x = np.linspace(-5, 5, 200)
    np.savetxt(table := tmp_path / "line.txt", np.c_[x, 1 + 2 * x + np.random.default_rng(5).normal(0, 0.1, 200)])
    rows, notices = predicted(capsys, lab_id, "--data", table, "--at", "-1e0", "-4..4", "--set", "grid_points=3")
    assert [list(row) for row in rows] == [["x", "estimate", "low", "high"]] * 4
    for row, at in zip(rows, (-1, -4, 0, 4), strict=True):
        assert float(row["low"]) < float(row["estimate"]) < float(row["high"])
        assert [float(value) for value in row.values()] == pytest.approx([at, *[1 + 2 * at] * 3], abs=0.15)
    assert "beyond" not in notices
    assert "beyond the sample" in predicted(capsys, lab_id, "--data", table, "--at", 9)[1]


def test_predict_gives_residuals_in_the_order_of_the_rows(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text("x,y\n3,9\n0,0\n1,3\n")
    rows, _notices = predicted(capsys, "regression", "--data", table, "--residuals", "--set", "beta=0")
    assert [[float(value) for value in row.values()] for row in rows] == [[3, 9, 4, 5], [0, 0, 4, -4], [1, 3, 4, -1]]


def test_predict_takes_and_gives_dates(capsys, tmp_path):
    (table := tmp_path / "t.csv").write_text("day,y\n" + "".join(f"2025-03-{d:02},{2 * d}.5\n" for d in range(1, 29)))
    (row,), _notices = predicted(capsys, "regression", "--data", table, "--at", "2025-03-10 12:00")
    assert (row["x"], float(row["estimate"])) == ("2025-03-10 12:00", pytest.approx(21.5))


def test_predict_takes_a_number_for_each_input(capsys):
    options = "median", "--data", CASES / "five-inputs.csv", "--x", 1, 2, 3, 4, 5, "--y", "y", "--at"
    rows, notices = predicted(capsys, *options, *[0.5] * 10)
    assert [row["low"] for row in rows] == ["", ""]
    assert "Only the recommended" in notices
    assert main(["predict", *map(str, options), "1", "2"]) == 2


def test_a_setting_that_a_later_one_undoes_is_named(capsys):
    assert main(["run", "regression", "--lang", "en", "--set", "estimator=recommended", "h=1"]) == 0
    assert "no effect: estimator" in capsys.readouterr().err


def test_each_notice_is_given_once():
    notices = opened("regression", replace(LINE, left_out=2, example="engel")).notices.splitlines()
    assert len(notices) == len(set(notices)) == 3


def test_a_report_names_the_method_and_holds_typed_predictions():
    lab, case = LABS["regression"], opened("regression", LINE, at="4")
    document = new_document().with_lab(lab.id, case.state)
    parts = of_view(document, lab)
    assert [part.item.exhibit for part in parts][:2] == ["estimate", "predictions"]
    assert any(
        "close to one line" in english(getattr(block, "note", "")) for block in compose(document, lab, parts, "en")
    )


def test_the_conditional_density_does_not_follow_the_chosen_quantile():
    median, upper = (opened("median", PAIRS[1].load(), quantile=q).exhibit("conditional") for q in (0.5, 0.9))
    own, other = median.layer("density"), upper.layer("density")
    assert np.interp(own.x, other.x, other.y) == pytest.approx(own.y, abs=0.02 * own.y.max())
