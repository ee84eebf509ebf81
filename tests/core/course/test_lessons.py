import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from lesson_answers import EXAMPLE, answers
from tables import CASES

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.checking import check_lesson
from practilab.core.course.lessons.format import plain_texts, prose_of, rich_texts
from practilab.core.course.lessons.loading import lesson_of, read_lesson_text
from practilab.core.course.lessons.marking import expected_number, is_right
from practilab.core.course.lessons.proofreading import proofread, try_step, walk
from practilab.core.course.lessons.trail import Trail
from practilab.core.course.report import compose
from practilab.core.framework import edits
from practilab.core.framework.document import Answer, Report
from practilab.core.framework.scene import Absent, Gesture, Math, Prose, Strong
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.tables import type_in_plan
from practilab.core.storage.saving import document_bytes, document_from_bytes

every_lab = pytest.mark.parametrize("lab", LABS.values(), ids=LABS)


def at(lab_id, step_id, document=None):
    number = [step.id for step in lesson_of(lab_id).steps].index(step_id) + 1
    document = playing.go_to_step(LABS[lab_id], document or new_document(), number)
    return document, playing.current_step(document, lab_id)


def changed(document, lab_id, **values):
    return document.with_lab(lab_id, edits.set_values(LABS[lab_id], document.labs[lab_id], values))


def play(lab, document, step):
    try_step(lab, document, step)
    state = document.labs[lab.id]
    if step.question:
        right, wrong = answers(lab, state, step.question)
        assert is_right(lab, document, step, right), step.id
        assert not any(is_right(lab, document, step, each) for each in wrong), step.id
    if step.point:
        ((group, control),) = [(g, c) for g in lab.groups for c in g.controls if c.name == step.point]
        assert control.when(state.settings), step.id
        assert not group.pages or step.page in [each.id for each in group.pages], step.id


@every_lab
def test_a_built_in_lesson_is_sound_and_ends_in_a_report(lab):
    lesson = lesson_of(lab.id)
    check_lesson(lesson)
    proofread(lesson)
    assert 10 <= len(lesson.steps) <= 13
    assert lesson.steps[-1].own
    assert lesson.steps[-1].report


@every_lab
def test_every_step_plays(lab):
    for _number, step, document in walk(lesson_of(lab.id), new_document()):
        play(lab, document, step)
        if not step.study:
            items = playing.collect(lab, document, step).report(lab.id).items
            assert bool(items) == bool(step.report)
            assert not any(
                isinstance(lab.make(lab.model(each.state), lab.exhibits()[each.exhibit]), Absent) for each in items
            )


@every_lab
@pytest.mark.parametrize("seed", [0, 7, 41, 2**31])
def test_own_steps_play_with_any_seed(lab, seed):
    for step in filter(lambda step: step.own, lesson_of(lab.id).steps):
        document, _step = at(lab.id, step.id, changed(new_document(), lab.id, seed=seed))
        assert document.labs[lab.id].values["seed"] == seed
        play(lab, document, step)


@every_lab
@pytest.mark.parametrize("variant", [2, 17, 999])
def test_own_steps_have_the_same_answers_with_the_variant_hidden_and_revealed(lab, variant):
    start = replace(new_document(), variant=variant)
    for step in filter(lambda step: step.own, lesson_of(lab.id).steps):
        hidden, revealed = (at(lab.id, step.id, each)[0] for each in (start, variants.reveal(start, lab.id)))
        assert not hidden.labs[lab.id].settings.knows_truth
        assert revealed.labs[lab.id].settings.knows_truth
        play(lab, hidden, step)
        play(lab, revealed, step)
        if step.question:
            assert is_right(lab, revealed, step, answers(lab, hidden.labs[lab.id], step.question)[0])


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


@pytest.mark.parametrize("variant", range(101))
def test_the_hand_calculation_from_the_rounded_table_is_accepted(variant):
    lab, start = LABS["doe"], replace(new_document(), variant=variant)
    table = lab.make(lab.model(at("doe", "slope", start)[0].labs["doe"]), lab.exhibits()["matrix"])
    u1, y, variances = (np.array([float(f"{row[i]:.4g}") for row in table.rows]) for i in (1, -2, -1))
    x1, x2 = np.array([[1, -1, 1, -1, 1, -1, 0, 0, 0], [1, 1, -1, -1, 0, 0, 1, -1, 0]])
    columns = np.array([np.ones(9), x1, x2, x1 * x2, x1**2 - 2 / 3, x2**2 - 2 / 3])
    beta = (columns @ y / [9, 6, 6, 4, 2, 2]).round(3)
    manual = {
        "slope": beta[1],
        "squares": 2 / 3 * (beta[4] + beta[5]),
        "natural": beta[4] / (u1.max() - u1[-1]) ** 2,
        "cochran": variances.max() / variances.sum(),
        "student": np.sqrt(variances.mean() / (3 * 4)),
        "fisher": 3 * ((y - beta @ columns) ** 2).sum() / (9 - 6) / variances.mean(),
    }
    for name, number in manual.items():
        assert is_right(lab, *at("doe", name, start), number), name


@pytest.mark.parametrize("name", ["slope", "squares", "natural", "cochran", "student", "fisher"])
def test_no_number_on_view_answers_the_hand_calculation_but_by_chance(name):
    lab, passes = LABS["doe"], Counter()
    for variant in range(1, 101):
        document, step = at("doe", name, replace(new_document(), variant=variant))
        state, question = document.labs["doe"], step.question
        model, right = lab.model(state), expected_number(lab, state, question)
        (page,) = [each for each in lab.pages if each.id == step.page]
        printed = {each.name: each.value for each in lab.readings(model, page.readouts)}
        printed |= {
            (i, j): cell
            for i, row in enumerate(lab.make(model, lab.exhibits()["matrix"]).rows)
            for j, cell in enumerate(row)
        }
        allowed = max(question.tolerance * abs(right), question.margin)
        passes.update(key for key, cell in printed.items() if isinstance(cell, float) and abs(cell - right) <= allowed)
    assert max(passes.values(), default=0) < 10


def test_the_lesson_and_its_formulas_have_the_same_t():
    for code in ("en", "ru"):
        assert r"t=\frac{\beta}{s_\beta}" in lesson_of("doe").formulas[code]
        assert r"t=\beta/s_\beta" in at("doe", "student")[1].text[code]


def test_the_search_as_the_lesson_tells_it_reaches_the_answer():
    lab, (document, step) = LABS["doe"], at("doe", "search")
    state, actions = document.labs["doe"], {each.name: each for group in lab.groups for each in group.controls}
    for _climb in range(4):
        with suppress(InputError):  # The edge of the range, or the centre is already the best point.
            while "behind" not in str(lab.make(lab.model(state), lab.exhibits()["profile"]).hint):
                state = actions["step"].apply(lab.model(state))
        with suppress(InputError):
            state = actions["recentre"].apply(lab.model(state))
    for name in ("add-stars", "go-to-optimum"):
        state = actions[name].apply(lab.model(state))
    assert is_right(lab, document, step, state.values["centre_1"])


def test_a_number_may_come_from_the_scene_or_from_the_view():
    lab, (document, step) = LABS["density"], at("density", "bumps")
    strayed = changed(document, "density", n=30, h=0.5)
    assert is_right(lab, strayed, step, 0.75 / (10 * 0.8))
    assert is_right(lab, strayed, step, 0.75 / (30 * 0.5))
    document, step = at("doe", "squares")
    right, _wrong = answers(LABS["doe"], document.labs["doe"], step.question)
    assert is_right(LABS["doe"], changed(document, "doe", object="real"), step, right)


@every_lab
def test_trying_out_a_question_does_not_change_its_answer(lab):
    for _number, step, document in walk(lesson_of(lab.id), new_document()):
        if step.question and step.question.then:
            right, _wrong = answers(lab, document.labs[lab.id], step.question)
            tried = changed(document, lab.id, **step.question.then)
            assert is_right(lab, tried, step, right), step.id
            assert not any(is_right(lab, tried, step, each) for each in {0, 1} - {right}), step.id


def test_no_step_loses_typed_measurements():
    lab, document = LABS["doe"], changed(new_document(), "doe", object="real")
    typed = edits.apply_gesture(lab, document.labs["doe"], type_in_plan, Gesture(index=0, column=0, cells=(("5",),)))
    for variant in (0, 3):
        for _number, _step, now in walk(lesson_of("doe"), replace(document.with_edit("doe", typed), variant=variant)):
            assert now.set_aside == {"doe": (typed,)}


def test_answers_are_saved_and_reported():
    document, step = at("doe", "slope")
    for given, right in ((1.0, False), (1.0, False), (3.32, True)):
        document = playing.record_answer(document, "doe", step, given, right)
    document = document_from_bytes(document_bytes(document), "work")
    assert playing.current_step(document, "doe") == step
    assert playing.answer_to(document, "doe", step) == Answer(3.32, True, 2)
    blocks = compose(document, LABS["doe"], (), "ru")
    (line,) = [each.paragraphs[0] for each in blocks if isinstance(each, Prose) and "Чему равен β₁?" in str(each)]
    assert "3.32" in repr(line[-1])


def test_collecting_twice_adds_once():
    lab, (document, step) = LABS["doe"], at("doe", "report")
    once = playing.collect(lab, document, step)
    assert playing.collect(lab, once, step) == once


def test_a_step_comes_back_as_it_was_left_but_not_on_another_sample():
    lab, trail = LABS["doe"], Trail()
    left = changed(trail.go(lab, new_document(), 3), "doe", noise=0.7)
    away = trail.go(lab, left, 4)
    assert trail.go(lab, away, 3).labs == left.labs
    for other in (changed(away, "doe", seed=9), variants.choose_variant(away, 14)):
        assert trail.go(lab, other, 3).labs["doe"] == at("doe", "slope", other)[0].labs["doe"]


def test_looking_back_keeps_later_measurements():
    lab, trail = LABS["doe"], Trail()
    document = changed(trail.go(lab, trail.go(lab, new_document(), 1), 2), "doe", object="real")
    typed = edits.apply_gesture(lab, document.labs["doe"], type_in_plan, Gesture(index=0, column=0, cells=(("5",),)))
    back = trail.go(lab, document.with_edit("doe", typed), 1)
    assert back.set_aside == {"doe": (typed,)}
    forth = trail.go(lab, back, 2)
    assert (forth.labs["doe"], forth.set_aside) == (typed, {})


def test_gathering_replaces_its_own_items_and_respects_the_students():
    lab, trail = LABS["regression"], Trail()

    def criteria(document):
        return [item.state.values["n"] for item in document.report(lab.id).items if item.exhibit == "criteria"]

    document = trail.gather(lab, changed(at(lab.id, "report")[0], lab.id, n=40))
    document = trail.gather(lab, changed(document, lab.id, n=50))
    assert criteria(document) == [50]
    document = trail.gather(lab, changed(trail.collect(lab, document), lab.id, n=60))
    assert criteria(document) == [50, 60]
    assert not criteria(trail.gather(lab, document.with_report(lab.id, Report())))


@every_lab
def test_pressing_only_next_fills_the_report_once(lab):
    trail, document, steps = Trail(), variants.choose_variant(new_document(), 14), lesson_of(lab.id).steps
    rounds = []
    for _round in range(2):
        for number in range(1, len(steps) + 1):
            document = trail.gather(lab, trail.go(lab, document, number))
        rounds.append(document.report(lab.id).items)
        trail.offer_again()
    assert rounds[0] == rounds[1]
    wanted = {name for step in steps if not step.study for name in step.report} - {"journal"}
    assert {item.exhibit for item in rounds[0]} == wanted
    if lab.id == "doe":
        matrices = [item.state for item in rounds[0] if item.exhibit == "matrix"]
        assert [(each.values["units"], each.data.variant) for each in matrices] == [("natural", 14), ("coded", 14)]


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
        assert (playing.whose_sample(lab, there) == variant) == step.own
        assert playing.whose_sample(lab, playing.go_to_step(lab, there, 0)) == variant


def test_answers_belong_to_one_lesson_and_outlive_its_correction():
    document, lab_id = playing.open_lesson(new_document(), EXAMPLE)
    step = lesson_of(lab_id, EXAMPLE).steps[0]
    document = playing.record_answer(document, lab_id, step, 1, True)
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
        ('"h*n^(1/5)"', '"parzen_error"', "Step 2.*hidden variant.*parzen_error"),
        ('value = "h*n^(1/5)"', "", "Step 2.*value or choices"),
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


def test_the_students_seed_comes_back_after_a_step_with_a_fixed_sample():
    lab = LABS["doe"]
    steps = lesson_of("doe").steps
    fixed, own = (next(n for n, step in enumerate(steps, 1) if step.own == wanted) for wanted in (False, True))
    document = new_document().with_lab("doe", edits.set_values(lab, lab.initial_state(), {"seed": 77}))
    seeds = []
    for number in (own, fixed, fixed, own):
        document = playing.go_to_step(lab, document, number)
        seeds.append(document.labs["doe"].values["seed"])
    assert seeds == [77, 2, 2, 77]


def test_a_formula_nested_beyond_reason_is_refused_before_it_is_typeset():
    with pytest.raises(InputError, match="cannot be typeset"):
        playing.open_lesson(new_document(), (CASES / "nested-fractions.toml").read_text(encoding="utf-8"))
