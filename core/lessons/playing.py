"""Going to a lesson's step, and checking an answer against the engine."""

import math
from dataclasses import replace
from typing import Any

from practilab.core import edits
from practilab.core.document import Answer, Document, LabState, Progress, ReportItem
from practilab.core.examples import load_example
from practilab.core.formula import Formula
from practilab.core.lab import Lab
from practilab.core.lessons.format import Question, Step, lesson_of, parse_lesson
from practilab.core.parameters import Value
from practilab.core.text import InputError, _
from practilab.core.variants import sample_of, variant_state

THEN = "then_"
"""Before a name, it means the value once the `then` settings are applied."""


def expression(text: str) -> Formula:
    return Formula(text, (), free=True)


def current_step(document: Document, lab_id: str) -> Step | None:
    progress = document.progress_in(lab_id)
    return lesson_of(lab_id, progress.lesson).steps[progress.step - 1] if progress.step else None


def open_lesson(document: Document, text: str) -> tuple[Document, str]:
    """Start an instructor's lesson, and tell which lab it is for. Answers to other lessons are kept."""
    lab_id = parse_lesson(text).lab
    return switch_lesson(document, lab_id, text), lab_id


def switch_lesson(document: Document, lab_id: str, text: str) -> Document:
    return document.with_progress(lab_id, replace(document.progress_in(lab_id), step=0, lesson=text))


def answer_name(progress: Progress, step: Step) -> str:
    return f"own/{step.id}" if progress.lesson else step.id


def scene_of(lab: Lab[Any], document: Document, step: Step) -> LabState:
    """A step that is the student's `own` uses their variant, or else the seed that they have chosen."""
    state = document.labs[lab.id]
    if not step.keep:
        seed = state.values["seed"]
        state = edits.set_values(lab, edits.reset(lab, state), {"seed": seed} if step.own else {})
    if step.example:
        state = edits.with_data(lab, state, load_example(step.example, lab.needs))
    state = edits.set_values(lab, state, step.set)
    if step.own and document.variant and not step.keep:
        state = variant_state(lab, state, document.variant, revealed=document.is_revealed(lab.id))
        settings = lab.settings(replace(state, data=sample_of(lab, document.variant)))
        state = edits.set_values(lab, state, {n: v for n, v in step.set.items() if lab.parameter(n).when(settings)})
    return state


def go_to_step(lab: Lab[Any], document: Document, number: int) -> Document:
    document = document.with_progress(lab.id, replace(document.progress_in(lab.id), step=number))
    step = current_step(document, lab.id)
    return document.with_lab(lab.id, scene_of(lab, document, step)) if step else document


def evaluate(lab: Lab[Any], state: LabState, text: str, then: dict[str, Value]) -> float:
    """A formula of the lab's readouts and parameters."""
    formula = expression(text)
    now, later = lab.model(state), lab.model(edits.set_values(lab, state, then))
    numbers = {}
    for name in formula.parameters:
        model, plain = (later, name.removeprefix(THEN)) if name.startswith(THEN) else (now, name)
        is_readout = any(readout.name == plain for readout in lab.readouts)
        values = [each.value for each in lab.readings(model, [plain])] if is_readout else [model.settings.values[plain]]
        if not values or not isinstance(values[0], int | float):
            raise InputError(_("The scene no longer fits the question. Press “Set up the scene” and answer again."))
        numbers[name] = values[0]
    return float(formula(**numbers))


def is_right(lab: Lab[Any], document: Document, step: Step, given: float) -> bool:
    """A number is checked against the sample on view. A prediction is judged from the step's own scene."""
    question = step.question
    assert question is not None
    if question.choices:
        right = question.choices[int(given)].right
        return (
            right
            if isinstance(right, bool)
            else evaluate(lab, scene_of(lab, document, step), right, question.then) == 1
        )
    return _is_close(given, evaluate(lab, document.labs[lab.id], question.value, question.then), question)


def _is_close(given: float, expected: float, question: Question) -> bool:
    return math.isfinite(expected) and abs(given - expected) <= max(
        question.tolerance * abs(expected), question.margin, 1e-12
    )


def record_answer(document: Document, lab_id: str, step: Step, given: float, right: bool) -> Document:
    progress = document.progress_in(lab_id)
    name = answer_name(progress, step)
    attempts = progress.answers[name].attempts + 1 if name in progress.answers else 1
    answers = progress.answers | {name: Answer(given, right, attempts)}
    return document.with_progress(lab_id, replace(progress, answers=answers))


def collect(lab: Lab[Any], document: Document, step: Step) -> Document:
    """Add the step's exhibits to the report, as they are now."""
    state = document.labs[lab.id]
    for name in lab.shown(lab.model(state), step.report):
        document = document.with_report_item(lab.id, ReportItem(name, state))
    return document
