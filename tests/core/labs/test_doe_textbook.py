"""Textbook experiments get the textbook's verdict, and an opened experiment can be continued."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lab_states import Case, english
from tables import load

from practilab.app.cli import main
from practilab.core.base.text import InputError
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import EXAMPLES
from practilab.core.data.taking import take
from practilab.core.doe import fractional_factorial, full_factorial, plackett_burman, rotatable_composite
from practilab.core.framework import edits, sources
from practilab.core.framework.scene import Gesture
from practilab.core.framework.table_text import csv_bytes
from practilab.core.labs import LABS, new_document
from practilab.core.storage.saving import document_bytes, document_from_bytes

LAB, CASES = LABS["doe"], Path(__file__).parents[2] / "data/cases"


def opened(name, **values):
    return Case("doe", load(CASES / name, LAB.needs), **values)


def readings(case):
    return {each.name: getattr(each.value, "id", each.value) for each in LAB.readings(case.model)}


def active_effects(case):
    values = readings(case)
    names = (name.removesuffix("_significant") for name in values if name.endswith("_significant") and values[name])
    return {name.removeprefix("beta_"): 2 * values[name] for name in names if name != "beta_0"}


def row(table, name):
    (found,) = (cells for cells in table.rows if english(cells[0]).strip().endswith(name))
    return dict(zip(map(english, table.columns), found, strict=True))


def pressed(case, name):
    (action,) = (each for each in LAB.controls if each.name == name and each.when(case.state.settings))
    return Case("doe", state=action.apply(case.model))


def measured(case, y_at):
    """Fills in the empty cells of the run sheet."""
    sheet = case.exhibit("run-sheet")
    rows, (column,) = sheet.editable
    cells = tuple((str(y_at(*sheet.rows[i][column - case.model.factors : column])),) for i in rows)
    return case.after(sheet.edit, Gesture(index=rows[0], column=0, cells=cells))


def test_montgomerys_filtration():
    case = opened("filtration.csv")
    assert (case["lenth_pse"], case["lenth_margin"]) == pytest.approx((2.625, 6.748), abs=5e-4)
    assert active_effects(case) == pytest.approx({"1": 21.625, "3": 9.875, "4": 14.625, "13": -18.125, "14": 16.625})
    assert (case["error_source"].id, case["stationary_kind"]) == ("lenth", None)
    assert case.layer("active", "half-normal").x == pytest.approx([9.875, 14.625, 16.625, 18.125, 21.625])
    assert case.layer("critical", "ranked").at == pytest.approx(6.748, abs=5e-4)


def test_an_active_interaction_of_three_factors_starts_in_the_model_and_a_click_takes_it_out():
    case = opened("unreplicated.csv")
    assert (case["lenth_pse"], set(active_effects(case))) == (pytest.approx(0.6375), {"1", "3", "4", "13", "124"})
    points = case.layer("active", "half-normal")
    index = int(np.abs(points.x - abs(active_effects(case)["124"])).argmin())
    without = case.after(points.click, Gesture(index=index))
    assert "beta_124" not in readings(without)
    assert "Not in the model yet: A·B·D" in without.notices
    assert without["lenth_pse"] == pytest.approx(0.6375)


def test_a_term_confounded_with_blocks_costs_only_itself():
    case = opened("filtration-blocks.csv")
    table = case.exhibit("coefficients")
    assert [alias.term for alias in case.model.fit.aliased] == [(0, 1)]
    assert case["beta_13_error"] == pytest.approx(1.264, abs=5e-4)
    assert (row(table, "β₁₃")["p"], row(table, "β₁₄")["p"]) == pytest.approx((0.0008, 0.0012), abs=5e-5)
    assert "Confounded with the blocks: x₁x₂" in english(case.exhibit("aliases").paragraphs[0][0])


def test_a_curved_response_is_not_adequate():
    case = opened("curvature.csv")
    assert (case["curvature_f"], case["curvature_p"]) == pytest.approx((29.45, 0.0123), rel=2e-3)
    assert (case["verdict"].id, case["adequate"], case["lack_of_fit_p"] > 0.05) == ("inadequate", False, True)
    table = case.exhibit("anova")
    squares = {name: row(table, name)["Sum of squares"] for name in ("Model", "Curvature", "The rest", "Pure error")}
    assert sum(squares.values()) == pytest.approx(row(table, "Total")["Sum of squares"])


@pytest.mark.parametrize("model", ["interactions", "quadratic"])
def test_a_model_without_squares_names_no_stationary_point(model):
    case = opened("chemreact-block1.csv", model=model)
    assert (case["stationary_kind"], case["stationary_1"]) == (None, None)


def test_the_ridge_is_named_a_ridge_and_the_way_on_is_along_it():
    kinds = [Case("doe", object="ridge", seed=seed)["stationary_kind"].id for seed in range(200)]
    assert kinds.count("ridge") >= 180
    assert (
        "highest at (3, 3): 59. From there, go on in the direction (2, 2)"
        in Case("doe", object="ridge", noise=0).notices
    )


def test_a_factor_in_words_loses_only_its_own_square():
    plan = np.vstack([np.column_stack([rotatable_composite(2, 3), np.full(11, level)]) for level in (-1, 1)])
    y = 9 - (plan[:, 0] - 0.5) ** 2 - 2 * plan[:, 1] ** 2 + plan[:, 2]
    case = Case("doe", Dataset("words", ("a", "b", "c"), plan, "y", y))
    assert [case[f"optimum_{j}"] for j in (1, 2, 3)] == pytest.approx([0.5, 0, 1], abs=1e-6)
    assert (case["stationary_kind"].id, case["stationary_3"]) == ("maximum", 1)


def test_predictions_on_the_command_line(capsys):
    data = EXAMPLES["chemreact"].load()
    a, b = ((data.x - [85, 175]) / 5).T
    matrix, point = np.column_stack([a**0, a, b, a * b, a**2, b**2, data.blocks - 0.5]), np.array([1, 1, 0, 0, 1, 0, 0])
    beta, (squares,) = np.linalg.lstsq(matrix, data.y)[:2]
    half = 2.364624 * np.sqrt(squares / 7 * point @ np.linalg.inv(matrix.T @ matrix) @ point)
    assert main(["predict", "doe", "--data", "chemreact.csv", "--at", "90", "175"]) == 0
    printed = list(map(float, capsys.readouterr().out.splitlines()[1].split(",")))
    assert printed == pytest.approx([90, 175, point @ beta, point @ beta - half, point @ beta + half])


@pytest.mark.parametrize("name", ["minitab.csv", "rsm.csv"])
def test_residuals_follow_the_worksheets_run_order(tmp_path, name):
    header, *rows = (CASES / name).read_text().splitlines()
    (tmp_path / name).write_text("\n".join([header, *rows[6::-1], *rows[:6:-1]]))
    order = opened(tmp_path / name).layer("residuals", "run-order").x
    assert order.tolist() == [*range(7, 0, -1), *range(14, 7, -1)]


def test_a_mistyped_run_is_named_and_can_be_excluded():
    data = EXAMPLES["nine-runs"].load()
    case = Case("doe", replace(data, y=data.y + 5 * (np.arange(27) == 10)))
    assert "Check run 11," in case.notices
    points = case.layer("residuals", "normal-plot")
    assert case.after(
        points.double_click, Gesture(index=int(points.y.argmax()))
    ).state.data.selection.rows.excluded == {12}


def test_a_run_beyond_a_stated_range_is_marked_on_the_sheet_and_the_remedy_works(tmp_path):
    free = Case("doe", object="real", plan="rotatable", centre_1=10, step_1=10, replicates=1)
    assert "The plan takes" not in free.notices
    case = Case("doe", state=Case("doe", state=free.state, low_1=0).state, centre_1=10, step_2=40)
    sheet = case.exhibit("run-sheet")
    assert [sheet.rows[i][3] for i in sheet.strong_rows] == [pytest.approx(10 - 10 * 2**0.5)]
    assert "at most 7.07" in english(sheet.footnote)
    for remedy in ({"step_1": 7.07}, {"plan": "face"}):
        assert "The plan takes" not in Case("doe", state=case.state, **remedy).notices
    filled = measured(case, lambda a, b: a * a + b).exhibit("run-sheet")
    (tmp_path / "sheet.csv").write_bytes(csv_bytes((filled.columns, *filled.rows), "en"))
    assert opened(tmp_path / "sheet.csv")["alpha_11"] == pytest.approx(1)


def continued_chemreact():
    centre = iter([79.7, 79.8, 79.5])
    stars = {(92, 175): 78.4, (78, 175): 75.6, (85, 182): 78.5, (85, 168): 77.0}
    waiting = pressed(opened("chemreact-block1.csv"), "add-stars")
    assert "still to be measured: 7" in waiting.notices
    return measured(waiting, lambda time, temp: stars.get((round(time), round(temp))) or next(centre))


def test_star_points_continue_a_table_to_the_published_optimum(tmp_path):
    case = continued_chemreact()
    sheet = case.exhibit("run-sheet")
    (tmp_path / "sheet.csv").write_bytes(csv_bytes((sheet.columns, *sheet.rows), "en"))
    for each in (case, opened(tmp_path / "sheet.csv")):
        assert (each["stationary_1"], each["stationary_2"]) == pytest.approx((86.8615, 176.6719), abs=2e-3)
        assert each["lack_of_fit_f"] == pytest.approx(0.5307, abs=5e-3)
    with pytest.raises(InputError, match="shaded"):
        case.after(sheet.edit, Gesture(index=0, column=0, cells=(("1",),)))


def test_added_runs_outlive_other_columns_other_sources_and_saving():
    case = continued_chemreact()
    data, document = case.state.data, new_document().with_lab("doe", case.state)
    document = document.with_lab("doe", edits.with_table(LAB, case.state, None))
    document = sources.show_data(document, LAB, take(data.table, replace(data.selection, x=data.selection.x[::-1])))
    assert Case("doe", state=document.labs["doe"])["n"] == 7
    document = document_from_bytes(document_bytes(sources.show_data(document, LAB, data)), "work")
    assert Case("doe", state=document.labs["doe"], stars="rotatable")["n"] == 14


def test_steps_join_a_tables_sheet_and_the_best_one_centres_a_new_experiment():
    case = measured(pressed(pressed(opened("chemreact-block1.csv"), "step"), "step"), lambda time, temp: time)
    assert [cells[2] for cells in case.exhibit("run-sheet").rows[7:]] == pytest.approx([87.5, 90])
    assert case["n"] == 7
    values = pressed(case, "recentre").state.values
    assert [values[name] for name in ("object", "name_1", "centre_1", "step_1")] == ["real", "Time", 90, 5]


def test_a_factor_in_words_stays_at_its_better_level_on_the_path():
    sheet = pressed(opened("text-factor.csv"), "step").exhibit("run-sheet")
    assert sheet.rows[-1][4] == "B"


def with_table(tmp_path, plan, y, **values):
    rows = np.column_stack([plan, y]).tolist()
    (tmp_path / "runs.csv").write_bytes(csv_bytes([(*"ABCDEFG"[: plan.shape[1]], "y"), *rows], "en"))
    return opened(tmp_path / "runs.csv", **values)


def noise(size):
    return np.random.default_rng(4).normal(size=size)


@pytest.mark.parametrize("missing", [0, 5, 15])
def test_a_fraction_with_a_missing_run_still_names_the_right_interaction(tmp_path, missing):
    plan = np.delete(fractional_factorial(5, "x5 = x1x2x3x4"), missing, axis=0)
    case = with_table(tmp_path, plan, 10 * plan[:, 1] + 6 * plan[:, 3] * plan[:, 4] + noise(15))
    assert set(active_effects(case)) == {"2", "45"}


def test_slightly_missed_settings_are_still_a_two_level_plan():
    coded = np.vstack([full_factorial(2), np.zeros((5, 2))])
    u = 35 + 5 * coded + np.random.default_rng(1).uniform(-0.2, 0.2, coded.shape)
    case = Case("doe", Dataset("missed", ("a", "b"), u, "y", 40 + coded @ [0.8, 0.4] + 0.1 * noise(9)))
    assert case.model.coding[1] == pytest.approx([5, 5], abs=0.2)
    assert (case.state.values["model"], set(active_effects(case)), case["verdict"].id) == (
        "interactions",
        {"1", "2"},
        "adequate",
    )


def test_excluding_a_corner_leaves_the_measured_star_points_in_the_fit():
    case = continued_chemreact()
    assert case.after(case.layer("residuals", "residuals").double_click, Gesture(index=0))["n"] == 13


def test_a_sheet_with_steps_reopens_with_its_coding(tmp_path):
    case = opened("chemreact-block1.csv")
    for _step in range(5):
        case = pressed(case, "step")
    sheet = measured(case, lambda time, temp: time + temp / 7).exhibit("run-sheet")
    (tmp_path / "sheet.csv").write_bytes(csv_bytes((sheet.columns, *sheet.rows), "en"))
    assert np.array(opened(tmp_path / "sheet.csv").model.coding).tolist() == [[85, 175], [5, 5]]


def test_bending_both_ways_is_a_saddle_although_a_third_axis_is_flat():
    assert Case("doe", factors=3, formula="u1^2 - u2^2 + u3", noise=0)["stationary_kind"].id == "saddle"


def test_a_term_that_is_switched_off_takes_its_aliases_along(tmp_path):
    plan = fractional_factorial(4, "x4 = x1x2x3")
    assert (2, 3) not in with_table(tmp_path, plan, noise(8), dropped="12").model.fit.terms
    assert (2, 3) in with_table(tmp_path, plan, noise(8), dropped="12", added="34").model.fit.terms


@pytest.mark.parametrize("plan", [plackett_burman(7, 12), fractional_factorial(6, "x5 = x1x2x3; x6 = -x2x3x4")])
def test_recentring_keeps_the_tables_fraction(tmp_path, plan):
    new = pressed(with_table(tmp_path, plan, noise(len(plan))), "recentre")
    assert set(map(tuple, new.model.cube())) == set(map(tuple, plan))


def test_the_way_on_does_not_cross_a_factors_limit():
    case = Case("doe", formula="u2 - u1 - u1^2/50 - u2^2/50", noise=0, goal="maximum", low_1=-1)
    assert "go on in the direction (0, 2)" in case.notices
