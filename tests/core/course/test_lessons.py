import random
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from lesson_answers import EXAMPLE, answers
from tables import CASES

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.checking import check_lesson
from practilab.core.course.lessons.format import plain_texts, prose_of, rich_texts
from practilab.core.course.lessons.loading import lesson_of, read_lesson_text
from practilab.core.course.lessons.marking import Verdict, is_right
from practilab.core.course.lessons.proofreading import proofread, try_step, walk
from practilab.core.course.report.parts import parts_of
from practilab.core.framework import edits
from practilab.core.framework.scene import Absent, Gesture, Math, Strong
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.tables import type_in_plan

every_lab = pytest.mark.parametrize("lab", LABS.values(), ids=LABS)


def changed(document, lab_id, **values):
    return document.with_lab(lab_id, edits.set_values(LABS[lab_id], document.labs[lab_id], values))


def play(lab, document, step):
    try_step(lab, document, step)
    state, question = document.labs[lab.id], step.question
    if question:
        right, wrong = answers(lab, state, question)
        scene = playing.scene_for(document, lab, step)
        assert is_right(lab, scene, question, right), step.id
        assert not any(is_right(lab, scene, question, each) for each in wrong), step.id
    if step.point:
        (control,) = [each for each in lab.controls if each.name == step.point]
        pages = [page.id for group in lab.groups if control in group.controls for page in group.pages]
        assert control.when(state.settings), step.id
        assert step.point not in state.settings.secret, step.id
        assert not pages or (step.page or lab.pages[0].id) in pages, step.id


@every_lab
def test_a_built_in_lesson_is_sound_and_ends_in_a_report(lab):
    lesson = lesson_of(lab.id)
    check_lesson(lesson)
    proofread(lesson)
    assert 10 <= len(lesson.steps) <= 15
    assert lesson.steps[-1].own
    assert lesson.steps[-1].report


@every_lab
@pytest.mark.parametrize(("variant", "seed"), [(0, 2), (0, 41), (17, 2), (999, 2)])
def test_every_step_plays_and_has_something_for_each_entry_of_the_report(lab, variant, seed):
    document = variants.choose_variant(changed(new_document(), lab.id, seed=seed), variant)
    for number, step in enumerate(lesson_of(lab.id).steps, 1):
        document = playing.go_to_step(lab, document, number)
        if step.own or (variant, seed) == (0, 2):
            play(lab, document, step)
        assert (document.labs[lab.id].variant is not None) == bool(step.own and variant)
    for part in parts_of(document, lab):
        content = lab.make(lab.model(part.item.state), lab.exhibits()[part.item.exhibit])
        assert not isinstance(content, Absent) or part.item.exhibit == "journal", part.key


@every_lab
def test_every_text_has_both_languages(lab):
    lesson = lesson_of(lab.id)
    for part in (lesson, *lesson.steps):
        texts = dict(rich_texts(part) + plain_texts(part))
        for key, text in texts.items():
            name, _dot, code = key.rpartition(".")
            if code in ("en", "ru"):
                assert re.search("[а-яА-Я]", texts[f"{name}.ru"]), key
                assert not re.search("[а-я]", texts[f"{name}.en"]), key
                assert not re.search(r"\d\.\d", texts[f"{name}.ru"]), f"a decimal point in {text}"
            else:
                assert not re.search(r"[a-z]{2}", text), f"{text} has words in one language only"


def test_no_step_loses_typed_measurements():
    lab, document = LABS["doe"], changed(new_document(), "doe", object="real")
    typed = edits.apply_gesture(lab, document.labs["doe"], type_in_plan, Gesture(index=0, column=0, cells=(("5",),)))
    for variant in (0, 3):
        for _number, _step, now in walk(lesson_of("doe"), replace(document.with_edit("doe", typed), variant=variant)):
            assert now.set_aside == {"doe": (typed,)}


@every_lab
@pytest.mark.parametrize("revealed", [False, True])
def test_the_guide_tells_a_variant_from_a_shared_example(lab, revealed):
    document = variants.choose_variant(new_document(), 14)
    document = variants.reveal(document, lab.id) if revealed else document
    variant = playing.whose_sample(lab, document)
    assert variant
    for number, step in enumerate(lesson_of(lab.id).steps, 1):
        there = playing.go_to_step(lab, document, number)
        assert playing.whose_sample(lab, there)
        assert (playing.whose_sample(lab, there) == variant) == (step.own and not step.study)
        assert playing.whose_sample(lab, playing.go_to_step(lab, there, 0)) == variant


def test_answers_belong_to_one_lesson_and_outlive_its_correction():
    document, lab_id = playing.open_lesson(new_document(), EXAMPLE)
    step = lesson_of(lab_id, EXAMPLE).steps[0]
    document = playing.record_answer(document, lab_id, step, Verdict(1, True))
    for text, kept in ((EXAMPLE.replace("ragged", "rough"), True), (EXAMPLE.replace("Narrow and", "Other"), False)):
        assert bool(playing.answer_to(playing.open_lesson(document, text)[0], lab_id, step)) == kept


def test_markup():
    prose = prose_of({"ru": "a\n**b** $x = 1$\n\n n = 2 "}, "en")
    assert prose.paragraphs == (("a ", Strong("b"), " ", Math(("x = 1",))), ("n\u00a0=\u00a02",))
    assert prose_of("a |t| b", "en").paragraphs == (("a |\u2060t| b",),)


@pytest.mark.parametrize(
    ("good", "bad", "told"),
    [
        ('lab = "density"', "lab = density", "line 1"),
        ('lab = "density"', 'lab = "dense"', "lab: “dense”"),
        ("own = true", "onw = true", "onw.*steps 2"),
        ("own = true", 'own = "yes"', r"steps 2\.own"),
        ("text.ru", "text.russian", r"steps 2\.text"),
        ('id = "yours"', 'id = "narrow"', "Step 2.*same id"),
        ("own = true", "own = true\nkeep = true", "Step 2.*“keep”"),
        ("own = true", 'page = "plan"', "Step 2.*page.*estimates"),
        ("own = true", 'study = "none"', "Step 2.*study.*kernels"),
        ("own = true", 'example = "mcycle"', "Step 2.*example.*eruptions"),
        ('point = "h"', 'point = "q"', "Step 1.*point"),
        ('["estimates"]', '["plot"]', "Step 2.*report"),
        ("h = 0.1, ", "h = -1, ", "Step 1.*set: Bandwidth h"),
        ("then = { h = 0.6 }", "then = { hh = 0.6 }", "Step 1.*question.*hh"),
        ("variance > 10", "variance < 10", "Step 1.*claims.*not true"),
        ("variance > 10", "varience > 10", "Step 1.*claims.*varience"),
        ("then_parzen_error < ", "then_parzen_error > ", "Step 1.*None of the choices"),
        ('"h*n^(1/5)"', '"h*(n"', "Step 2.*question"),
        ('"h*n^(1/5)"', '"h/0"', "Step 2.*question.*no value"),
        ('value = "h*n^(1/5)"', "", "Step 2.*value, or choices"),
        ('"Rise"', '"$h$"', r"Step 1.*choices 1.*not typeset"),
        ("$h=0.1$", "$h=0.1", r"Step 1.*text.*\$ signs"),
        ("$h=0.1$", "$$h=0.1$$", r"Step 1.*text.*\$ signs"),
        ("$h=0.1$", r"$\frac{h$", "Step 1.*text.*typeset"),
        ("$h=0.1$", r"$\frac{h}$", "Step 1.*text.*typeset"),
        ("$h=0.1$", r"$\left(h$", "Step 1.*text.*typeset"),
        ("$h=0.1$", "$h^$", "Step 1.*text.*typeset"),
        ("таково: $h", r"таково: $\betta h", r"Step 2.*text\.ru.*typeset"),
        ("$n^{1/5}$", "$n^{1/5$", r"Step 2.*question\.hint.*typeset"),
        ("does to an", r"does to $\beta$ in an", "goal.*single quotes"),
        ("does to an", r"does to $\frac{1}{2}$ in an", "goal.*single quotes"),
        ("does to an", r"does to $\theta$ in an", "goal.*single quotes"),
    ],
)
def test_a_mistake_is_reported_with_its_place(good, bad, told):
    assert good in EXAMPLE
    with pytest.raises(InputError, match=told):
        playing.open_lesson(new_document(), EXAMPLE.replace(good, bad, 1))


def test_a_file_that_is_no_lesson_is_refused(tmp_path):
    path = tmp_path / "lesson.toml"
    with pytest.raises(InputError, match="cannot be read"):
        read_lesson_text(path)
    for content, told in ((EXAMPLE.split("$")[0].encode() + "урок".encode("cp1251"), "UTF-8"), (b"#" * 600_000, "kB")):
        path.write_bytes(content)
        with pytest.raises(InputError, match=told):
            playing.open_lesson(new_document(), read_lesson_text(path))


def test_a_damaged_lesson_opens_or_is_refused_in_words():
    chance = random.Random(1)
    scraps = [*"$\\{}[]\"'=,.*^\n0-", "nan", "inf", "1e999", "true", "[[steps]]", "**", "then_"]
    values = ["nan", "-1", "1e300", "true", '""', "[]", "{}", "[{}]", "{ h = nan }", '{ en = "" }', "1979-05-27"]
    for _trial in range(400):
        lines = EXAMPLE.splitlines()
        index = chance.randrange(len(lines))
        line = lines[index]
        cut = chance.randrange(len(line) + 1)
        lines[index] = chance.choice(
            [
                line[:cut] + chance.choice(scraps) + line[cut + chance.randrange(3) :],
                f"{line.partition('=')[0]}= {chance.choice(values)}",
                chance.choice(lines),
            ]
        )
        with suppress(InputError):
            playing.open_lesson(new_document(), "\n".join(lines))


def test_a_formula_nested_beyond_reason_is_refused_before_it_is_typeset():
    with pytest.raises(InputError, match="cannot be typeset"):
        playing.open_lesson(new_document(), (CASES / "nested-fractions.toml").read_text(encoding="utf-8"))
