"""The scene that a step sets up, and the formulas that a lesson evaluates on it."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from practilab.core.base.text import InputError, _, located
from practilab.core.course import variants
from practilab.core.course.lessons.format import CarriedTable, Lesson, Step
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import EXAMPLES, FROM_LESSON
from practilab.core.data.roles import dataset_from
from practilab.core.data.selection import Selection
from practilab.core.formula.evaluation import Formula
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document, Progress
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import SEED, Value
from practilab.core.framework.state import LabState

THEN = "then_"
"""Before a name, it means the value once the `then` settings are applied."""


@lru_cache(maxsize=512)
def expression(text: str) -> Formula:
    return Formula(text, (), free=True)


@lru_cache(maxsize=32)
def carried_data(lab: Lab[Any], table: CarriedTable, chosen: Selection) -> Dataset:
    from practilab.core.data.tables.reader import read_table

    read = replace(read_table(table.text), name=table.name, example=FROM_LESSON)
    return dataset_from(read, lab.table_needs(), chosen)[0]


def scene_of(lab: Lab[Any], lesson: Lesson, document: Document, step: Step) -> LabState:
    """A step that is the student's `own` uses their variant, or else their seed."""
    state, values = document.labs[lab.id], step.set
    if step.own and (number := variants.variant_in(document, lab)):
        state = replace(variants.start_of(lab, number), study=state.study)
        as_data = replace(state, data=variants.sample_of(lab, number)).settings
        values = {name: value for name, value in values.items() if lab.parameter(name).when(as_data)}
    elif not step.keep:
        state = edits.reset(lab, state)
        if step.own and (seed := document.progress_in(lab.id).seed) is not None:
            state = state.with_values(SEED.to(seed))
    if step.example:
        state = edits.with_data(lab, state, EXAMPLES[step.example].load())
    if table := next((each for each in lesson.tables if each.name == step.table), None):
        with located("table"):
            state = edits.with_data(lab, state, carried_data(lab, table, Selection(step.x, step.y, step.block)))
    for changes in filter(None, (values, step.change)):
        state = sources.set_values(document, lab, state, changes)
    return state.revealed() if document.is_revealed(lab.id) else state


def set_scene(
    lab: Lab[Any], lesson: Lesson, step: Step, variant: int, seed: int | None, start: LabState | None = None
) -> LabState:
    """The scene as it follows from the lesson and the variant alone, whatever the student has done.

    A lesson whose first step keeps what is on view goes on from `start`.
    """
    document = Document({lab.id: lab.initial_state()}, progress={lab.id: Progress(seed=seed)}, variant=variant)
    place = first = lesson.steps.index(step) if step.keep else 0
    while first and lesson.steps[first].keep:
        first -= 1
    if start and step.keep and lesson.steps[first].keep:
        document = document.with_lab(lab.id, start)
    for earlier in lesson.steps[first:place]:
        document = document.with_lab(lab.id, scene_of(lab, lesson, document, earlier))
    return scene_of(lab, lesson, document, step)


def evaluate(lab: Lab[Any], state: LabState, text: str, then: dict[str, Value]) -> float:
    """A formula of the lab's readouts and parameters. A condition gives 1 or 0."""
    formula = expression(text)
    now, later = lab.model(state), lab.model(edits.set_values(lab, state, then) if then else state)
    numbers = {}
    for name in formula.parameters:
        model, plain = (later, name.removeprefix(THEN)) if name.startswith(THEN) else (now, name)
        readouts = [readout for readout in lab.readouts if readout.name == plain]
        values = [each.value for each in lab.readings(model, readouts)] if readouts else [model.settings.values[plain]]
        if not values or not isinstance(values[0], int | float):
            raise InputError(_("“{name}” has no value in this scene.", name=name))
        numbers[name] = values[0]
    return float(formula(**numbers))
