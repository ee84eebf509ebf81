"""The design-of-experiments lab, through its scenes, readouts and edits."""

import json
import math
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats
from tables import load

from practilab.app.cli import main
from practilab.core.base.text import InputError, show
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import EXAMPLES
from practilab.core.framework import edits
from practilab.core.framework.lab import shown
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Choice, Number, Option, Switch
from practilab.core.framework.scene import Absent, Figure, Gesture, Math, Prose, Table
from practilab.core.framework.table_text import csv_bytes
from practilab.core.labs import LABS
from practilab.core.labs.doe.run_sheet import type_in_sheet
from practilab.core.labs.doe.search import move_plan
from practilab.core.labs.doe.surfaces import turn
from practilab.core.labs.doe.tables import type_in_journal, type_in_plan

LAB = LABS["doe"]
ACTIONS = [each for group in LAB.groups for each in group.controls if isinstance(each, Action)]
NINE, CHEMICAL = json.loads((Path(__file__).parents[2] / "data/reference.json").read_text("utf-8"))["surface"]
CASES = Path(__file__).parents[2] / "data/cases"
TERMS = NINE["terms"]


def state_of(start=None, **values):
    return edits.set_values(LAB, start or LAB.initial_state(), values)


def opened(data):
    return edits.with_data(LAB, LAB.initial_state(), data)


def opened_file(path):
    return opened(load(path, LAB.needs))


def read(state, *names):
    values = {
        reading.name: reading.value
        for reading in LAB.readings(LAB.model(state), map(LAB.readout, names) if names else None)
    }
    return {name: value.id if isinstance(value, Option) else value for name, value in values.items()}


def exhibit(state, name):
    return LAB.make(LAB.model(state), LAB.exhibits()[name])


def notices(state):
    return " ".join(show(notice.text, "en") for notice in LAB.notices(LAB.model(state)))


def row_of(table, name):
    (row,) = [row for row in table.rows if show(row[0], "en").endswith(name)]
    return [cell for cell in row[1:] if cell is not None]


def act(state, *names):
    for name in names:
        state = next(action for action in ACTIONS if action.name == name).apply(LAB.model(state))
    return state


def typed(state, rows, edit=type_in_plan, row=0):
    cells = tuple(tuple(map(str, cells)) for cells in rows)
    return edits.apply_gesture(LAB, state, edit, Gesture(index=row, column=0, cells=cells))


def switch_term(model, gesture):
    return LAB.exhibits()["coefficients"].make(model).click(model, gesture)


def nine_runs_typed():
    real = state_of(object="real", centre_1=50, centre_2=2, step_1=10, step_2=0.5)
    return typed(real, EXAMPLES["nine-runs"].load().y.reshape(9, 3))


def test_the_nine_run_plan_has_the_practicums_divisors_and_variances():
    state, divisors = state_of(), np.array([9, 6, 6, 4, 2, 2])
    matrix, values = exhibit(state, "matrix"), read(state)
    assert row_of(matrix, "(x, x)") == pytest.approx(divisors)
    assert [row[5] for row in matrix.rows[:9]] == pytest.approx([1 / 3] * 6 + [-2 / 3] * 3)
    assert row_of(matrix, "Ratio β") == pytest.approx(
        [values["centred_intercept"], *(values[f"beta_{name}"] for name in TERMS[1:])]
    )
    variances = [values[f"beta_{name}_variance"] for name in TERMS[1:]]
    assert variances == pytest.approx(values["sigma"] ** 2 / divisors[1:] / 3)
    assert np.nan_to_num(exhibit(state, "gram").layer("products").values[::-1]) == pytest.approx(np.diag(divisors))


@pytest.mark.parametrize("make", [nine_runs_typed, lambda: opened(EXAMPLES["nine-runs"].load())])
def test_nine_runs_match_r(make):
    state = make()
    values = read(state)
    assert [values[f"beta_{name}"] for name in TERMS] == pytest.approx(NINE["beta"])
    assert [values[f"alpha_{name}"] for name in TERMS] == pytest.approx(NINE["alpha"])
    assert values["lack_of_fit_p"] == pytest.approx(NINE["lack_of_fit"]["p"])
    assert values["cochran_g"] == pytest.approx(NINE["cochran"]["g"])
    beta, error, half, t, p = row_of(exhibit(state, "coefficients"), "β′₀")
    assert (beta, t) == pytest.approx((NINE["beta_with_centred_squares"][0], NINE["t_from_pure_error"][0]))
    assert (half / error, p) == pytest.approx((stats.t.ppf(0.975, 18), 2 * stats.t.sf(t, 18)), rel=1e-6, abs=0)
    *_coded, alpha_error, alpha_half = row_of(exhibit(state, "coefficients"), "β₂₂")
    assert alpha_error == pytest.approx(math.sqrt(NINE["pure_error_variance"] / 6) / 0.5**2)
    assert alpha_half == pytest.approx(stats.t.ppf(0.975, 18) * alpha_error)


def test_the_command_line_takes_repeated_x_and_a_block(capsys):
    arguments = "run doe --data chemreact.csv --x Time --x Temp --y Yield --block Block --json"
    assert main(arguments.split()) == 0
    values = json.loads(capsys.readouterr().out)
    assert values["lack_of_fit_f"] == pytest.approx(CHEMICAL["lack_of_fit"]["f"])
    assert [values["stationary_1"], values["stationary_2"]] == pytest.approx(CHEMICAL["stationary_point"])


def test_an_opened_experiment_shows_its_coding_and_sums_over_runs():
    state = opened(EXAMPLES["chemreact"].load())
    assert row_of(exhibit(state, "matrix"), "(x, x)")[0] == 14
    *_others, formula, name, _stop = exhibit(state, "equations").paragraphs[-1]
    assert [part for part in formula.parts if isinstance(part, float)] == [175, 5]
    assert "Temp" in show(name, "en")
    assert state.values["goal"] == "maximum"


def test_the_solid_shows_runs_without_their_blocks_shift():
    data = EXAMPLES["chemreact"].load()
    shifted = Dataset("shifted", data.x_names, data.x, "y", data.y + 50 * (2 * data.blocks - 1), data.blocks)
    first, second = (exhibit(opened(each), "solid").layer("runs").y for each in (data, shifted))
    assert first == pytest.approx(second)


def test_fishers_test_rejects_a_true_model_one_time_in_twenty():
    rejected = sum(not read(state_of(seed=seed), "adequate")["adequate"] for seed in range(1000))
    low, high = stats.binom.interval(0.99, 1000, 0.05)
    assert low <= rejected <= high


def test_several_centre_runs_leave_cochrans_test_possible():
    state = state_of(centre_runs=3)
    variances = LAB.model(state).results.y.var(axis=1, ddof=1)
    assert read(state)["cochran_g"] == pytest.approx(variances.max() / variances.sum())
    assert read(state)["cochran_critical"] == pytest.approx(1 / (1 + 10 / stats.f.ppf(1 - 0.05 / 11, 2, 20)))
    assert read(state_of(state, replicates=1))["cochran_g"] is None


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ({"noise": 0}, "untested"),
        ({"replicates": 1}, "untested"),
        ({"plan": "factorial", "model": "interactions", "centre_runs": 0}, "untested"),
        ({"plan": "factorial", "centre_runs": 0}, "curvature_untested"),
        ({"plan": "factorial"}, "inadequate"),
        ({"object": "waves", "noise": 0.01}, "inadequate"),
    ],
)
def test_verdicts(values, verdict):
    state = state_of(**values)
    assert read(state)["verdict"] == verdict
    assert ("Cannot be tested" in notices(state)) == (verdict == "untested")


@pytest.mark.parametrize("plan", ["orthogonal", "rotatable"])
@pytest.mark.parametrize("factors", [2, 3, 7])
def test_without_noise_no_rounding_error_is_shown(plan, factors):
    state = state_of(noise=0, plan=plan, factors=factors, centre_1=0.7, step_2=1.3)
    for name in ("matrix", "coefficients"):
        numbers = [cell for row in exhibit(state, name).rows for cell in row if isinstance(cell, float)]
        assert not [number for number in numbers if 0 < abs(number) < 1e-9]
    assert f"Minimum at ({', '.join('0' * factors)}), where the model gives 0." in notices(state)


def test_squares_beyond_the_plan_are_named_and_dropping_one_frees_the_other():
    state = state_of(plan="factorial", model="quadratic")
    assert "cannot estimate β₁₁, β₂₂ (too few levels)" in notices(state)
    assert (read(state)["beta_11"], read(state)["verdict"]) == (None, "inadequate")
    assert read(state_of(state, dropped="22"))["beta_11"] == pytest.approx(8, abs=2)


def test_aliases_of_a_quarter_fraction():
    state = state_of(factors=5, plan="fractional", generators="x4 = x1*x2; x5 = x1*x3")
    lines = [show(line, "en") for (line,) in exhibit(state, "aliases").paragraphs]
    assert lines[:2] == ["Resolution III", "1 = x₁x₂x₄ = x₁x₃x₅ = x₂x₃x₄x₅"]


def test_a_slice_holds_the_other_factors_and_its_axes_never_coincide():
    state = state_of(factors=3, formula="u1 + 10*u2 + 100*u3", noise=0, model="linear")
    state = state_of(state_of(state_of(state, up="3"), across="3"), held_2=1)
    assert (state.values["across"], state.values["up"]) == ("3", "1")
    for name in ("true-map", "fitted-map"):
        assert exhibit(state, name).layer("heat").values[0, -1] == pytest.approx(-5 + 10 * 3 + 100 * 5)
    assert isinstance(exhibit(state_of(state_of(state_of(state, factors=4), across="4"), factors=3), "solid"), Figure)


def test_star_points_keep_the_runs_already_made():
    before = state_of(object="peak", plan="factorial", factors=3)
    old, new = (LAB.model(state).results.y for state in (before, act(before, "add-stars")))
    assert np.array_equal(new[[*range(8), -1]], old)


def test_the_path_follows_the_coded_gradient():
    state = state_of(object="plane", plan="factorial", noise=0, step_1=1, step_2=0.5)
    path = exhibit(state, "search-map").layer("path")
    assert (path.x[1] - 1, path.y[1] - 1) == pytest.approx((0.5, 0.5 * (-2 * 0.5**2) / 3))


def test_a_dragged_plan_stays_on_the_map_and_needs_a_proper_range():
    far = Gesture(-20, 20, (0, 0))
    state = edits.apply_gesture(LAB, state_of(plan="rotatable"), move_plan, far)
    plan = exhibit(state, "true-map").layer("plan")
    assert (plan.x.min(), plan.y.max()) == pytest.approx((-5, 5))
    assert "The plan takes" not in notices(state)
    with pytest.raises(InputError, match="range"):
        edits.apply_gesture(LAB, state_of(low_1=6), move_plan, far)


def test_a_real_step_is_measured_in_the_top_row_of_the_journal():
    state = typed(act(nine_runs_typed(), "step"), [[30, 31, 32]], type_in_journal)
    assert exhibit(state, "profile").layer("measured").y[-3:].tolist() == [30, 31, 32]
    assert act(state, "recentre").values["centre_1"] == pytest.approx(55)


def test_a_stationary_point_outside_the_plan_gives_way_to_the_best_point_within():
    state = state_of(object="peak", noise=0, centre_1=-3, centre_2=-3, step_1=1, step_2=1)
    assert "extrapolation" in notices(state)
    assert exhibit(state, "fitted-map").layer("stationary").marker == "cross"
    assert "highest at (−2, −2)" in notices(state)
    assert [act(state, "go-to-optimum").values[name] for name in ("centre_1", "centre_2")] == pytest.approx([-2, -2])


def test_missing_runs_give_the_least_squares_fit_and_no_hand_ratio():
    state = typed(nine_runs_typed(), [["", "", ""], ["6,5", "NA", "7"]])
    u, y, _blocks = LAB.model(state).results.rows()
    a, b = ((u - [50, 2]) / [10, 0.5]).T
    expected = np.linalg.lstsq(np.column_stack([a**0, a, b, a * b, a**2, b**2]), y, rcond=None)[0]
    assert len(y) == 23
    assert [read(state)[f"beta_{name}"] for name in TERMS] == pytest.approx(expected)
    assert len(exhibit(state, "matrix").rows) == 9 + 2


@pytest.mark.parametrize("change", [{"plan": "factorial"}, {"replicates": 1}, {"factors": 3}, {"centre_1": 45}])
def test_typed_measurements_outlive_any_change_of_plan(change):
    state = nine_runs_typed()
    changed = state_of(state, **change)
    assert "are kept" in notices(changed)
    restored = state_of(changed, **{name: state.values[name] for name in change})
    assert read(restored) == read(state)


@pytest.mark.parametrize("rows", [[["1"], ["two"]], [["1"]] * 10, [["1"] * 4]])
def test_a_bad_paste_is_refused(rows):
    with pytest.raises(InputError):
        typed(state_of(object="real"), rows)


def test_a_real_factors_sliders_hold_still_under_the_hand():
    state = state_of(object="real", centre_1=170, step_1=5)
    slider_ranges = LAB.model(state).slider_ranges()
    assert slider_ranges["centre_1"].low < 170 < slider_ranges["centre_1"].high
    dragged = state_of(state, centre_1=slider_ranges["centre_1"].high, step_1=slider_ranges["step_1"].high)
    assert LAB.model(dragged).slider_ranges() == slider_ranges


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("factors", [2, 4])
def test_a_saved_run_sheet_opens_as_the_same_experiment(tmp_path, language, factors):
    state = state_of(object="peak", plan="rotatable", factors=factors, name_1="Время", unit_1="мин")
    sheet, path = exhibit(state, "run-sheet"), tmp_path / "sheet.csv"
    assert [row[1] for row in sheet.rows] != sorted(row[1] for row in sheet.rows)
    path.write_bytes(csv_bytes((sheet.columns, *sheet.rows), language))
    if language == "ru":  # As Russian Excel saves it again.
        path.write_text(path.read_text("utf-8-sig"), "cp1251", errors="replace")
    before, after = read(state), read(opened_file(path))
    assert after == pytest.approx({name: before[name] for name in after})


def test_replicates_may_come_as_columns(tmp_path):
    data, path = EXAMPLES["nine-runs"].load(), tmp_path / "wide.csv"
    rows = np.column_stack([data.x[::3], data.y.reshape(9, 3)]).tolist()
    path.write_bytes(csv_bytes([("u1", "u2", "y1", "y2", "y3"), *rows], "ru"))
    assert read(opened_file(path)) == pytest.approx(read(opened(data)))


def test_factors_in_tiny_units_stay_apart():
    data = EXAMPLES["nine-runs"].load()
    values = read(opened(Dataset("tiny", data.x_names, data.x * 1e-16, "y", data.y)))
    assert [values[f"beta_{name}"] for name in TERMS] == pytest.approx(NINE["beta"])


LINES = {
    "formula": ["sqrt(u1) + u2", "1/u1", "3", "exp(u1^4*u2)", "ln(u1 - 4.9)", "u1*u3", "1e9 + u1*1e-9", "u1 +"],
    "generators": ["", "x3 = x1*x2", "x4 = x1*x2; x5 = -x1*x3", "x9"],
    "added": ["", "12", "123", "11", "8", "x"],
    "at": ["", "1; 2", "1 2 3"],
    "dropped": ["", "12", "1, 2", "11 22", "1 2 12 11 22", "0", "x"],
}


def values_of(parameter):
    if isinstance(parameter, Choice):
        return st.sampled_from([option.id for option in parameter.options])
    if isinstance(parameter, Number):
        extremes = st.sampled_from(parameter.limits or (parameter.low, parameter.high))
        return st.integers(0, 20).map(lambda notch: parameter.at(notch / 20)) | extremes
    return st.booleans() if isinstance(parameter, Switch) else st.sampled_from(LINES.get(parameter.name, ["", "T"]))


def setting(names):
    return st.sampled_from(names).flatmap(lambda name: st.tuples(st.just(name), values_of(LAB.parameter(name))))


COMMON = ["object", "formula", "noise", "factors", "plan", "model", "replicates", "centre_runs", "use_journal"]
CELLS = st.lists(st.tuples(st.sampled_from(["", "1", "2,5", "-7", "1e40"])), max_size=9).map(tuple)
STEPS = st.one_of(
    setting(COMMON),
    setting(list(LAB.parameters())),
    st.sampled_from(ACTIONS),
    st.tuples(
        st.sampled_from([move_plan, turn, switch_term, type_in_plan, type_in_sheet, type_in_journal]),
        st.builds(Gesture, st.floats(-9, 9), st.floats(-9, 9), st.just((0, 0)), st.integers(0, 9), st.just(0), CELLS),
    ),
)
STARTS = [
    state_of,
    lambda: state_of(object="peak", plan="factorial", factors=3),
    lambda: state_of(object="real"),
    nine_runs_typed,
    lambda: opened(EXAMPLES["chemreact"].load()),
    lambda: opened_file(CASES / "filtration-blocks.csv"),
    lambda: state_of(opened_file(CASES / "text-factor.csv"), stars="face"),
    lambda: state_of(opened_file(CASES / "chemreact-block1.csv"), stars="rotatable"),
]


def after_step(state, step):
    if not isinstance(step, tuple):
        return step.apply(LAB.model(state)) if step.when(state.settings) else state
    name, value = step
    if not isinstance(value, Gesture):
        return state_of(state, **{name: value})
    now = state.settings
    offered = {move_plan: now.simulated, turn: True, switch_term: True}
    offered[type_in_plan] = not (now.simulated or state.data)
    return edits.apply_gesture(LAB, state, name, value) if offered.get(name, not now.simulated) else state


def check_content(content):
    match content:
        case Figure():
            for axis in filter(None, (content.x, content.y, content.colours)):
                assert -math.inf < axis.range[0] < axis.range[1] < math.inf
        case Table():
            assert {len(row) for row in content.rows} == {len(content.columns)}
        case Prose():
            for piece in (piece for paragraph in content.paragraphs for piece in paragraph):
                if isinstance(piece, Math):
                    assert all(isinstance(part, str) or math.isfinite(part) for part in piece.parts)
                else:
                    assert "—" not in show(getattr(piece, "text", piece), "en")
        case Absent():
            assert content.reason


@settings(max_examples=150)
@given(st.sampled_from(STARTS), st.lists(STEPS, min_size=2, max_size=10))
@example(nine_runs_typed, [("use_journal", True), ("step_1", 1e12)])
def test_every_state_gives_content_or_a_sentence(start, steps):
    state = start()
    for step in steps:
        with suppress(InputError):
            state = after_step(state, step)
    model = LAB.model(state)
    for each in shown(LAB.exhibits().values(), state):
        check_content(LAB.make_or_explain(model, each))
    for readout in (each for each in LAB.readouts if each.when(model.settings)):
        with suppress(InputError):
            reading = readout.reading(model)
            assert reading.reason if reading.value is None else reading.value == reading.value, readout.name
    with suppress(InputError):
        LAB.notices(model)
        assert all(span.low < span.high for span in model.slider_ranges().values())
