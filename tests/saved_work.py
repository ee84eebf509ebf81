"""Makes work of every kind with no window, and compares it by content."""

import random
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import cache

import numpy as np
from tables import CASES, load

from practilab.core.base.text import InputError
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.course.lessons.marking import Verdict
from practilab.core.course.report.parts import add_item
from practilab.core.data.examples import EXAMPLES
from practilab.core.data.selection import Selection
from practilab.core.data.taking import with_exclusions
from practilab.core.framework import edits
from practilab.core.framework.document import Bookmark, ReportItem, TitlePage
from practilab.core.framework.lab import shown
from practilab.core.framework.model import Action
from practilab.core.framework.parameters import Choice, Number, Switch
from practilab.core.framework.scene import Figure, Gesture
from practilab.core.framework.state import StudyResult
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.journal import Runs
from practilab.core.labs.doe.search import move_plan
from practilab.core.labs.doe.tables import type_in_plan
from practilab.core.labs.smoothing.editing import add_point, move_point, remove_point
from practilab.core.storage.saving import document_bytes, document_from_bytes
from practilab.core.studies import design


def plain(value):
    """Something that == compares by content, and in which NaN equals NaN."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value) if field.compare}
    if isinstance(value, dict):
        return {str(getattr(key, "name", key)): plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    if isinstance(value, np.ndarray):
        return value.shape, value.astype(float).tobytes()
    return "NaN" if value != value else value


def reopened(document):
    return document_from_bytes(document_bytes(document), "work")


def first_page(lab, state):
    try:
        model = lab.model(state)
        return lab.first_scene(model, lab.pages[0], {}), lab.readings(model, lab.pages[0].readouts)
    except InputError as error:
        return error.message


def set_a_value(lab, state, dice):
    applying = [each for each in lab.parameters().values() if each.when(state.settings) and each.name != "n"]
    match parameter := dice.choice(applying):
        case Number():
            value = parameter.at(dice.choice([0, 1, dice.random()]))
        case Choice():
            value = dice.choice(parameter.options).id
        case Switch():
            value = not state.values[parameter.name]
        case _:
            value = dice.choice(["Выход, %", "x", ""])
    return edits.set_values(lab, state, {parameter.name: value})


def press_a_button(lab, state, dice):
    controls = (control for group in lab.groups for control in group.controls)
    actions = [each for each in controls if isinstance(each, Action) and each.when(state.settings)]
    return dice.choice(actions).apply(lab.model(state)) if actions else state


def use_the_mouse(lab, state, dice):
    settings = state.settings
    if lab.id == "doe" and not settings.has_data:
        name = move_plan if settings.simulated else type_in_plan
    elif lab.id in ("regression", "median") and settings.inputs == 1:
        name = dice.choice([move_point, add_point, remove_point])
    else:
        return state
    cells = tuple((f"{dice.random():.3f}",) for _row in range(4))
    gesture = Gesture(dice.uniform(-9, 9), dice.uniform(-9, 9), (0.5, 0.5), 0, 0, cells)
    return edits.apply_gesture(lab, state, name, gesture)


def pin_the_curve(lab, state, dice):
    model = lab.model(state)
    figure = lab.make(model, lab.main_figure)
    return edits.pin(lab, state) if isinstance(figure, Figure) else state


def change_the_source(lab, state, dice):
    if lab.id == "doe" and dice.random() < 0.5:
        return edits.set_values(lab, edits.with_data(lab, state, None), {"object": "real"})
    names = [example.id for example in lab.examples]
    return edits.with_data(lab, state, EXAMPLES[dice.choice(names)].load() if dice.random() < 0.6 else None)


def finish_a_study(lab, state, dice):
    study = design.ready_made(lab, dice.choice(list(lab.studies)))
    shape = (*design.shape(lab, study), 6 if study.tuned else 1)
    trials = np.ones(shape) * np.arange(1, shape[-1] + 1) if study.tuned else np.full(shape, np.nan)
    outcomes = np.random.default_rng(dice.randrange(99)).random((3, *shape))
    return replace(state, study=StudyResult(study, trials, outcomes))


def any_work(seed):
    """What a student might make of every lab in a few minutes."""
    dice = random.Random(seed)
    document = variants.choose_variant(new_document(), dice.choice([0, 0, 7]))
    steps = [*[set_a_value] * 6, *[press_a_button, use_the_mouse, pin_the_curve] * 2, change_the_source, finish_a_study]
    for name, lab in LABS.items():
        if document.variant and dice.random() < 0.5:
            document = variants.reveal(document, name)
        document = playing.go_to_step(lab, document, dice.randrange(len(lesson_of(name).steps) + 1))
        if step := playing.current_step(document, name):
            document = playing.record_answer(document, name, step, Verdict(0, dice.random() < 0.5))
        state = edits.set_values(lab, document.labs[name], {"n": 30} if "n" in lab.parameters() else {})
        for step in dice.sample(steps, len(steps)):
            with suppress(InputError), np.errstate(all="ignore"):
                state = step(lab, state, dice)
            exhibit = dice.choice(shown(lab.exhibits().values(), state)).id
            document = add_item(
                document.with_edit(name, state), name, ReportItem(exhibit, state, dice.choice(["", "Рис. «β»"]))
            )
        bookmark = Bookmark(name, dice.choice(lab.pages).id, state, "Сцена")
        document = replace(document.with_lab(name, state), bookmarks=(*document.bookmarks, bookmark))
    return replace(document, title_page=TitlePage(student="Имя студента"))


@cache
def table_state(lab_id, name):
    lab = LABS[lab_id]
    return edits.with_table(lab, lab.initial_state(), load(CASES / name, lab.needs))


def work_with_tables():
    document = new_document()
    for lab_id, name in (
        *(("density", each) for each in ("totals.csv", "frequency.csv")),
        *(("doe", each) for each in ("text-factor.csv", "filtration-blocks.csv")),
        ("regression", "dates.csv"),
        ("median", "logger.csv"),
    ):
        state, lab = table_state(lab_id, name), LABS[lab_id]
        rows = state.data.selection.rows.excluding([3], state.data.table)
        state = replace(state, data=with_exclusions(state.data, rows))
        state = state.with_runs(Runs(np.ones((2, 7)), np.array([1, np.nan]))) if lab_id == "doe" else state
        document = document.with_lab(lab_id, state)
    zoom, figure = ((0.0, 1.0), (0.0, 1.0)), lab.main_figure.id
    edited = replace(state, data=replace(state.data, edited=True, table=None, lines=None, selection=Selection()))
    scene = Bookmark(lab_id, lab.pages[0].id, edited, "Title", "$x$", (figure,), ("h",), ("n",), {figure: zoom})
    report = replace(document.report(lab_id), items=(ReportItem(figure, state, "Caption", zoom, "Comment"),))
    return replace(document, bookmarks=(scene,)).with_report(lab_id, report)
