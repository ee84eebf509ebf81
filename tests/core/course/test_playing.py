"""Following a lesson: true marks, advice on slips, covered results, and work that is kept."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lesson_answers import SMALL
from saved_work import reopened

from practilab.core.base.text import InputError, show
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.covering import covered_names, uncover
from practilab.core.course.lessons.marking import judge, judge_blank, readings_of
from practilab.core.framework import edits
from practilab.core.framework.document import Answer
from practilab.core.framework.scene import Gesture
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.search import STEP
from practilab.core.labs.doe.tables import type_in_plan

LAB = LABS["doe"]
SHARED, HAND, SLOPE, CLIMB = 1, 2, 3, 4


def at(number, variant=7, start=None):
    document = playing.switch_lesson(variants.choose_variant(start or new_document(), variant), "doe", SMALL)
    return playing.go_to_step(LAB, document, number)


def changed(document, **values):
    return document.with_lab("doe", edits.set_values(LAB, document.labs["doe"], values))


def verdict(document, typed):
    step = playing.current_step(document, "doe")
    return judge(LAB, playing.scene_for(document, LAB, step), document.labs["doe"], step.question, str(typed))


def answered(document, typed):
    return playing.record_answer(document, "doe", playing.current_step(document, "doe"), verdict(document, typed))


def slope(document):
    """β₁ and α₁ of the runs on view, by the practicum's sum."""
    means = LAB.model(document.labs["doe"]).results.means
    beta = (means[[0, 2, 4]].sum() - means[[1, 3, 5]].sum()) / 6
    return beta, beta / document.labs["doe"].values["step_1"]


@pytest.mark.parametrize("typed", ["1/9", "0,111", "11,1%", "11.1 %", " 2 / 18 "])
def test_fractions_and_percentages_are_numbers(typed):
    assert verdict(at(SHARED), typed).right


@given(st.text("0123456789/%,.-e ", max_size=12))
def test_any_typed_answer_is_a_finite_number_or_is_refused_in_words(typed):
    try:
        assert all(abs(each) < float("inf") for each in readings_of(typed))
    except InputError as error:
        assert str(error)  # noqa: PT017


def test_the_usual_slips_get_their_own_advice():
    document = at(SLOPE)
    beta, alpha = slope(document)
    advice = [show(verdict(document, typed).advice, "en") for typed in (beta, -alpha, 10 * alpha, 77)]
    assert [text[:14] for text in advice] == ["That is still ", "Check the sign", "The digits are", ""]


def test_a_control_that_was_moved_makes_no_answer_right():
    document = at(SLOPE)
    strayed = changed(document, centre_1=-2.5)
    assert verdict(strayed, slope(document)[1]).right
    wrong = verdict(strayed, slope(strayed)[1])
    assert (wrong.right, "↺" in show(wrong.advice, "en")) == (False, True)


def test_an_answer_stays_with_its_variant_and_a_shared_one_with_all():
    document = at(SLOPE)
    document = answered(answered(answered(document, 77), 77), slope(document)[1])
    document = playing.go_to_step(LAB, answered(playing.go_to_step(LAB, document, SHARED), "1/9"), SLOPE)
    shared, _hand, own, *_rest = playing.current_lesson(document, "doe").steps
    other = playing.choose_variant(document, 8)
    assert (playing.answer_to(other, "doe", own), playing.answer_to(other, "doe", shared).right) == (None, True)
    assert other.labs["doe"].variant.number == 8
    back = reopened(playing.choose_variant(other, 7))
    assert playing.answer_to(back, "doe", own) == Answer(pytest.approx(slope(document)[1]), True, 2)


def test_without_a_variant_the_own_sample_is_that_of_the_seed_at_the_start():
    document = at(SLOPE, 0, changed(new_document(), seed=77))
    assert verdict(changed(document, seed=5), slope(document)[1]).right
    seeds = [playing.go_to_step(LAB, document, number).labs["doe"].values["seed"] for number in (SHARED, HAND)]
    assert seeds == [2, 77]


def test_results_are_covered_from_the_start_until_the_sheet_is_right():
    assert covered_names(at(0), LAB).keys() == {"matrix", "brief", "lack_of_fit_f"}
    assert not covered_names(at(SHARED), LAB)
    document = at(HAND)
    step = playing.current_step(document, "doe")
    blanks = playing.worksheet_of(document, LAB, step).blanks
    for blank, value in ((blanks[0], 0.0), *((each, round(each.value, 2)) for each in blanks)):
        assert covered_names(document, LAB)
        document = playing.record_cell(document, "doe", step, blank, judge_blank(blank, value))
    work = playing.work_on(reopened(document), "doe", step)
    assert (covered_names(document, LAB), len(work.cells), work.uncovered) == ({}, len(blanks), False)


def test_asking_to_see_is_recorded():
    document = uncover(at(SLOPE), LAB, {"brief"})
    step = playing.current_lesson(document, "doe").steps[HAND - 1]
    assert (covered_names(document, LAB), playing.work_on(reopened(document), "doe", step).uncovered) == ({}, True)


def test_a_steps_journal_outlives_other_steps_and_reopening():
    document = at(CLIMB)
    document = document.with_lab("doe", STEP.apply(LAB.model(document.labs["doe"])))
    back = playing.go_to_step(LAB, reopened(playing.go_to_step(LAB, document, SHARED)), CLIMB)
    assert LAB.model(back.labs["doe"]).earlier.y.tolist() == LAB.model(document.labs["doe"]).earlier.y.tolist() != []
    assert not len(playing.go_to_step(LAB, back, CLIMB, afresh=True).labs["doe"].journal.y)


def test_looking_back_keeps_later_measurements():
    document = changed(at(HAND, 0), object="real")
    typed = edits.apply_gesture(LAB, document.labs["doe"], type_in_plan, Gesture(index=0, column=0, cells=(("5",),)))
    back = playing.go_to_step(LAB, document.with_edit("doe", typed), SHARED)
    assert back.set_aside == {"doe": (typed,)}
    forth = playing.go_to_step(LAB, back, HAND)
    assert (forth.labs["doe"], forth.set_aside) == (replace(typed), {})
