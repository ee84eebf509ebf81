"""What the user opened or typed stays until they remove it, whatever takes it off view."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab_states import table_of

from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.framework import edits, sources
from practilab.core.framework.scene import Gesture
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.state import DoeState
from practilab.core.labs.doe.tables import type_in_plan
from practilab.core.labs.smoothing.editing import add_point
from practilab.core.storage.saving import document_bytes, document_from_bytes

DOE, REGRESSION = LABS["doe"], LABS["regression"]


def typed(state, *y):
    return edits.apply_gesture(DOE, state, type_in_plan, Gesture(index=0, column=0, cells=tuple((str(v),) for v in y)))


def experiment():
    state = edits.set_values(DOE, DOE.initial_state(), {"object": "real", "centre_1": 85, "step_1": 5})
    return replace(typed(state, 3, 4, 5), serial=1)


OWN = {
    "experiment": lambda: (DOE, experiment()),
    "plan not yet run": lambda: (DOE, edits.set_values(DOE, DOE.initial_state(), {"object": "real", "name_1": "pH"})),
    "table": lambda: (REGRESSION, edits.with_data(REGRESSION, REGRESSION.initial_state(), table_of([1, 2], [3, 5]))),
    "edited points": lambda: (
        REGRESSION,
        edits.apply_gesture(REGRESSION, REGRESSION.initial_state(), add_point, Gesture(1, 2)),
    ),
}


def edited(change):
    return lambda lab, document: document.with_edit(lab.id, change(lab, document.labs[lab.id]))


WAYS_OUT = {
    "reset": lambda lab, document: document.with_lab(lab.id, variants.reset(document, lab)),
    "lesson": lambda lab, document: playing.go_to_step(lab, document, 1),
    "variant": lambda lab, document: variants.choose_variant(document, 7),
    "bookmark": lambda lab, document: sources.show(document, lab.id, lab.initial_state()),
    "example": edited(lambda lab, state: edits.with_data(lab, state, lab.examples[0].load())),
    "simulation": edited(lambda lab, state: edits.with_data(lab, state, None)),
    "saving": lambda lab, document: document_from_bytes(document_bytes(document), "work"),
}


def numbers(lab, state):
    y = state.data.y if state.data else state.journal.y
    return state.values, y[np.isfinite(y)].tolist()


@settings(max_examples=60)
@given(st.sampled_from(list(OWN)), st.lists(st.sampled_from(list(WAYS_OUT)), min_size=1, max_size=4))
def test_own_work_outlives_anything_once_and_with_its_settings(kind, ways):
    lab, state = OWN[kind]()
    document = new_document().with_lab(lab.id, state)
    for way in ways:
        document = WAYS_OUT[way](lab, document)
    (kept,) = sources.own_sources(document, lab.id)
    assert numbers(lab, kept) == numbers(lab, state)
    assert sources.show(document, lab.id, kept).set_aside == {}


def test_an_edit_replaces_own_work_but_other_own_work_sets_it_aside():
    first = experiment()
    document = new_document().with_lab("doe", first).with_edit("doe", second := typed(first, 9))
    assert sources.own_sources(document, "doe") == [second]
    other = typed(edits.set_values(DOE, DOE.initial_state(), DoeState.REAL), 1)
    assert sources.own_sources(document.with_lab("doe", other), "doe") == [replace(other, serial=2), second]


def test_the_real_object_comes_back_with_its_own_plan():
    state = experiment()
    document = new_document().with_lab("doe", state)
    away = document.with_edit("doe", edits.set_values(DOE, state, {"object": "peak"}))
    assert list(sources.newly_set_aside(document, away)) == [state]
    assert sources.set_values(away, DOE, away.labs["doe"], {"object": "real"}) == state
    prepared = edits.set_values(DOE, away.labs["doe"], {"name_1": "Pressure"})
    begun = away.with_edit("doe", sources.set_values(away, DOE, prepared, {"object": "real"}))
    assert (begun.labs["doe"].values["name_1"], begun.set_aside) == ("Pressure", {"doe": (state,)})


def test_a_bookmark_of_an_experiment_shows_what_was_measured_since():
    earlier = experiment()
    later = typed(edits.set_values(DOE, earlier, {"unit_1": "min"}), 3, 4, 5, 6)
    document = new_document().with_lab("doe", later).with_lab("doe", DOE.initial_state())
    shown = sources.show(document, "doe", earlier)
    assert (shown.labs["doe"], shown.set_aside) == (later, {})


@pytest.mark.parametrize("lab", LABS.values(), ids=LABS)
def test_examples_and_variants_are_not_set_aside(lab):
    document = new_document()
    for way in ("example", "variant", "simulation"):
        document = WAYS_OUT[way](lab, document)
    assert document.set_aside == {}


def test_a_bookmark_never_shows_another_experiments_measurements():
    first = experiment()
    document = new_document().with_lab("doe", first).with_lab("doe", replace(typed(first, 99), serial=0))
    assert numbers(DOE, sources.show(document, "doe", first).labs["doe"])[1] == [3, 4, 5]


def test_an_earlier_plan_shares_the_measurements_and_leaves_the_later_plan_in_the_list():
    earlier = experiment()
    document = new_document().with_lab("doe", typed(edits.set_values(DOE, earlier, {"centre_1": 200}), 7))
    for _visit in range(2):
        document = sources.show(document, "doe", earlier)
    document = document.with_edit("doe", typed(document.labs["doe"], 3, 4, 5, 6))
    (later,) = document.set_aside["doe"]
    values, y = numbers(DOE, sources.show(document, "doe", later).labs["doe"])
    assert (values["centre_1"], sorted(y)) == (200, [3, 4, 5, 6, 7])


def test_editing_a_point_leaves_the_table_as_it_was_opened():
    _lab, state = OWN["table"]()
    document = new_document().with_lab("regression", state)
    for x in (5, 6):
        document = document.with_edit(
            "regression", edits.apply_gesture(REGRESSION, document.labs["regression"], add_point, Gesture(x, 2))
        )
    assert [len(each.data.x) for each in sources.own_sources(document, "regression")] == [4, 2]


def test_reset_keeps_a_typed_formula_for_when_it_is_chosen_again():
    document = new_document().with_lab("doe", edits.set_values(DOE, DOE.initial_state(), {"formula": "u1*u2"}))
    values = variants.reset(document, DOE).values
    assert (values["object"], values["formula"]) == ("bowl", "u1*u2")
