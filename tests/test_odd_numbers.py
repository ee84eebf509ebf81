"""Inputs at the ends of what is allowed, which the fuzzer has found."""

import tracemalloc
from dataclasses import replace

import pytest
from hand_ins import hand_in
from lab_states import Case, assert_readable, table_of
from tables import EXPERIMENT, PAIRS, load

from practilab.core.base.text import InputError
from practilab.core.data.selection import Exclusions
from practilab.core.density import DensityEstimator
from practilab.core.framework.scene import Figure, Gesture
from practilab.core.labs import new_document
from practilab.core.labs.doe.tables import type_in_plan
from practilab.core.storage.saving import open_document


@pytest.mark.parametrize("lab_id", ["density", "regression", "median"])
def test_a_logarithmic_axis_holds_the_smallest_numbers(lab_id):
    values = [1e-320, 1e-320, 0.002]
    data = table_of(values) if lab_id == "density" else table_of([1, 2, 3], values)
    assert_readable(lab_id, data, {"log_x" if lab_id == "density" else "log_y": True})


def test_saved_work_with_the_smallest_numbers_still_opens(tmp_path):
    state = Case("regression", table_of([1, 2, 4], [1e-200, 3e-200, 0])).state
    path = hand_in(tmp_path / "tiny.practilab", new_document().with_lab("regression", state))
    assert open_document(path).labs["regression"].data.y.tolist() == [1e-200, 3e-200, 0]


def test_a_column_too_small_to_be_squared_is_refused():
    with pytest.raises(InputError, match="rescale"):
        load("x;y\n1;1e-200\n2;3e-200\n4;0\n", PAIRS)


@pytest.mark.parametrize("y", [["5e-324"] * 4, ["5e-323", "7e-323", "5.4e-323", "9e-323"]])
def test_a_surface_holds_the_smallest_measurements(y):
    case = Case("doe", object="real")
    case = case.after(type_in_plan, Gesture(index=0, column=0, cells=tuple((each,) for each in y)))
    figures = [each for each in case.lab.whole_scene(case.state).exhibits.values() if isinstance(each, Figure)]
    assert len(figures) > 2


def test_an_experiment_with_every_row_excluded_is_refused():
    with pytest.raises(InputError):
        load("a;b;c;d;y\n1;x;p;u;5\n2;z;q;v;6\n", EXPERIMENT, rows=Exclusions(frozenset({2, 3})))


def test_too_many_grids_are_refused_before_they_are_made():
    case = Case("density", at="0..1;" * 199 + "0..1", grid_points=100_000)
    tracemalloc.start()
    with pytest.raises(InputError, match="the limits are"):
        case.exhibit("predictions")
    _now, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6


def test_no_rule_chooses_h_among_the_smallest_numbers():
    with pytest.raises(InputError, match="too close together"):
        DensityEstimator([7.6e-322, 7.8e-322, 7.86e-322, 9e-322]).cross_validated_h()


def test_several_inputs_get_the_practicums_estimate_whatever_was_saved():
    case = Case("median", object="hill", n=40)
    edited = replace(case.state, values={**case.state.values, "estimator": "recommended"})
    usual, found = (case.lab.whole_scene(state).readings for state in (case.state, edited))
    assert [each.value for each in found if each.name == "h"] == [each.value for each in usual if each.name == "h"]
