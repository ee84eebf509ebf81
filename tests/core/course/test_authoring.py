"""Writing a lesson on one's own data."""

import random
import tomllib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hand_ins import HEIGHTS, answered
from saved_work import reopened
from tables import CASES

from practilab.core.base.text import InputError
from practilab.core.course.grading.assignment import assignment_from, enrol
from practilab.core.course.grading.hand_in import Marker
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.drafting import step_text
from practilab.core.course.lessons.format import prose_of
from practilab.core.data.roles import dataset_from
from practilab.core.data.selection import Selection
from practilab.core.data.tables.reader import read_table
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Rules, TitlePage
from practilab.core.framework.parameters import Choice, Number
from practilab.core.framework.scene import Math
from practilab.core.labs import LABS, new_document

DENSITY = LABS["density"]
KEEPING = """
lab = "density"
title = "On what is open"
goal = "Written for the first release."
steps = [
  { id = "a", title = "A", text = "A", keep = true, question = { ask = "Mean?", value = "mean" } },
  { id = "b", title = "B", text = "B" },
]
"""


def with_table(lab, source):
    return sources.show_data(new_document(), lab, dataset_from(read_table(source), lab.table_needs(), Selection())[0])


def pasted(document, lab, page=0):
    """The document on the step that copying its scene gives."""
    text = document.progress_in(lab.id).lesson + "\n" + step_text(document, lab, lab.pages[page], "en")
    opened = playing.open_lesson(replace(new_document(), variant=document.variant), text)[0]
    return playing.go_to_step(lab, opened, len(playing.current_lesson(opened, lab.id).steps))


def test_a_lessons_table_is_there_after_a_simulated_step_and_a_reopening():
    document = playing.go_to_step(DENSITY, playing.open_lesson(new_document(), HEIGHTS)[0], 3)
    for number in (2, 1):
        document = playing.go_to_step(DENSITY, reopened(document), number)
        assert document.labs["density"].data.x[:, 0].tolist() == [150.5, 160, 165, 170, 179.5]
    assert not document.tables
    assert not document.set_aside


def test_a_lesson_that_keeps_the_opened_data_is_shown_and_marked_on_them():
    start = playing.open_lesson(with_table(DENSITY, "x\n1\n2\n9\n"), KEEPING)[0]
    assignment = reopened(assignment_from(start, TitlePage(), Rules(("density",))))
    for document in (start, enrol(assignment, "A", "", 4)):
        document = reopened(playing.go_to_step(DENSITY, playing.go_to_step(DENSITY, document, 1), 2))
        document = answered(playing.go_to_step(DENSITY, document, 1, afresh=True), "density", 1, "4")
        assert document.labs["density"].data.x[:, 0].tolist() == [1, 2, 9]
        assert Marker(assignment, "en").rows(document, "a")[0].marks[0].share == 1
        assert document.progress["density"].answers["On what is open/a"].right


@pytest.mark.parametrize(
    ("good", "bad", "told"),
    [
        ('table = "Class"', 'table = "Klass"', "Step 1.*table.*Klass.*Class"),
        ('x = ["height, cm"]', 'x = ["weight"]', "Step 1.*table.*no column 'weight'"),
        ('table = "Class"\n', "", "Step 1.*needs “table”"),
        ('table = "Class"', 'table = "Class"\nown = true', "Step 1.*only one of"),
        ("[[tables]]", '[[tables]]\nname = "Class"\ntext = "1"\n[[tables]]', "same name"),
    ],
)
def test_a_mistake_about_a_table_is_told_with_its_place(good, bad, told):
    with pytest.raises(InputError, match=told):
        playing.open_lesson(new_document(), HEIGHTS.replace(good, bad))


def test_a_corrected_lesson_stays_on_its_step_and_resets_only_the_scenes_that_changed():
    document = answered(playing.open_lesson(new_document(), HEIGHTS)[0], "density", 1, "165")
    document = document.with_lab("density", edits.set_values(DENSITY, document.labs["density"], {"h": 3}))
    document = playing.open_lesson(playing.go_to_step(DENSITY, document, 2), HEIGHTS.replace("h = 8", "h = 9"))[0]
    assert (document.progress["density"].step, document.labs["density"].values["h"]) == (2, 9)
    assert playing.go_to_step(DENSITY, document, 1).labs["density"].values["h"] == 3
    assert document.progress["density"].answers["Heights/mean"].right


def test_lists():
    bullets, numbers = prose_of("Do:\n- one\n  more\n- $a\n- b$", "en"), prose_of("1. a\n2. b", "en")
    assert bullets.paragraphs == (("Do:",), ("•\u2002", "one more"), ("•\u2002", Math(("a - b",))))
    assert numbers.paragraphs == (("1.\u2002", "a"), ("2.\u2002", "b"))
    assert prose_of("It is near\n2. Now look.", "en").paragraphs == (("It is near 2. Now look.",),)


@pytest.mark.parametrize("lab", LABS.values(), ids=LABS)
@pytest.mark.parametrize("seed", range(6))
def test_a_copied_scene_gives_the_same_readouts(lab, seed):
    dice, document = random.Random(seed), playing.choose_variant(new_document(), 9 * (seed % 3 == 1))
    state = (
        edits.with_table(lab, document.labs[lab.id], lab.examples[-1].load())
        if seed % 3 == 2
        else document.labs[lab.id]
    )
    for _change in range(4):
        known = [each for each in lab.parameters().values() if each.when(state.settings) and each.name != "n"]
        parameter = dice.choice([each for each in known if isinstance(each, Number | Choice)])
        value = parameter.at(dice.uniform(0.2, 0.6)) if isinstance(parameter, Number) else parameter.options[0].id
        with suppress(InputError):
            state = edits.set_values(lab, state, {parameter.name: value})
    after = pasted(document.with_lab(lab.id, state), lab).labs[lab.id]
    assert lab.readings(lab.model(after), lab.pages[0].readouts) == lab.readings(
        lab.model(state), lab.pages[0].readouts
    )


@pytest.mark.parametrize(
    ("lab_id", "source"),
    [
        ("regression", CASES / "dates.csv"),
        ("density", 'a """b\\\n1.5\n2\n4\n'),
        ("doe", "A,B,block,y\n-1,-1,I,3\n1,-1,II,4\n-1,1,II,5.5\n1,1,I,9\n-1,-1,I,3.2\n1,1,I,8\n"),
    ],
)
def test_a_copied_scene_carries_its_table_once(lab_id, source):
    lab = LABS[lab_id]
    document = with_table(lab, source)
    before, once = document.labs[lab_id].data, pasted(document, lab)
    twice = pasted(once, lab)
    for name in ("x", "y", "blocks"):
        np.testing.assert_equal(getattr(twice.labs[lab_id].data, name), getattr(before, name))
    lesson = tomllib.loads(twice.progress[lab_id].lesson)
    assert (len(lesson["tables"]), [step["id"] for step in lesson["steps"]]) == (1, ["scene", "scene-2"])


def test_a_corrected_lesson_is_corrected_on_every_variant_that_was_tried():
    document = playing.choose_variant(playing.open_lesson(new_document(), HEIGHTS)[0], 3)
    document = playing.choose_variant(answered(document, "density", 3, "1000"), 4)
    text = HEIGHTS.replace('covers = ["mean", "estimates"]', "change = { h = 0.77 }")
    document = playing.open_lesson(document, text.replace('"mean", tolerance = 0,', '"1000", tolerance = 0,'))[0]
    assert document.variant == 4
    document = playing.choose_variant(document, 3)
    assert document.labs["density"].values["h"] == 0.77
    assert document.progress["density"].answers["Heights/yours@3"].right


def test_a_table_that_is_opened_again_is_not_carried_twice():
    table = read_table("height\n150\n160\n165\n181\n")
    state = edits.with_data(
        DENSITY, DENSITY.initial_state(), dataset_from(table, DENSITY.table_needs(), Selection())[0]
    )
    document = new_document().with_lab("density", state)
    document = playing.open_lesson(document, step_text(document, DENSITY, DENSITY.pages[0], "en"))[0]
    assert "[[tables]]" not in step_text(document, DENSITY, DENSITY.pages[0], "en")
