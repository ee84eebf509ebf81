"""Finds what a lesson names that its lab does not have."""

from collections.abc import Collection
from typing import Any

from practilab.core import edits
from practilab.core.examples import EXAMPLES
from practilab.core.lab import Lab
from practilab.core.labs import LABS
from practilab.core.lessons.format import Lesson, Question, Step, Words, located
from practilab.core.lessons.playing import THEN, expression
from practilab.core.text import InputError, _


def check_lesson(lesson: Lesson) -> None:
    _one_of("lab", lesson.lab, LABS)
    for key in ("goal", "formulas"):
        _check_words(key, getattr(lesson, key))
    for number, step in enumerate(lesson.steps, 1):
        with located(_("Step {number} ({name})", number=number, name=step.id)):
            if any(step.id == earlier.id for earlier in lesson.steps[: number - 1]):
                raise InputError(_("An earlier step has the same id."))
            _check_step(LABS[lesson.lab], step)


def _one_of(key: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        with located(key):
            raise InputError(_("“{value}” is not one of {names}.", value=name, names=tuple(known)))


def _check_words(key: str, words: Words) -> None:
    if any(text.count("$") % 2 for text in ([words] if isinstance(words, str) else words.values())):
        with located(key):
            raise InputError(_("A formula lacks its closing $."))


def _check_step(lab: Lab[Any], step: Step) -> None:
    _check_words("text", step.text)
    names: dict[str, Collection[str]] = {
        "page": [page.id for page in lab.pages],
        "example": [name for name, example in EXAMPLES.items() if lab.id in example.labs],
        "point": [control.name for group in lab.groups for control in group.controls],
        "study": lab.studies,
    }
    for key, known in names.items():
        if getattr(step, key):
            _one_of(key, getattr(step, key), known)
    for exhibit in step.report:
        _one_of("report", exhibit, [each.id for each in lab.exhibits])
    with located("set"):
        edits.set_values(lab, lab.initial_state(), step.set)
    for claim in step.claims:
        with located("claims"):
            edits.set_values(lab, lab.initial_state(), claim.then)
            _check_expression(lab, claim.holds)
    if step.question:
        with located("question"):
            _check_question(lab, step.question)


def _check_question(lab: Lab[Any], question: Question) -> None:
    _check_words("ask", question.ask)
    _check_words("hint", question.hint)
    if bool(question.value) == bool(question.choices):
        raise InputError(_("Give either a value or choices."))
    if question.choices and not any(choice.right for choice in question.choices):
        raise InputError(_("None of the choices is right."))
    edits.set_values(lab, lab.initial_state(), question.then)
    for text in (question.value, *(choice.right for choice in question.choices)):
        if text and isinstance(text, str):
            _check_expression(lab, text)


def _check_expression(lab: Lab[Any], text: str) -> None:
    known = {readout.name for readout in lab.readouts if readout.numeric}
    known |= {name for name, parameter in lab.parameters().items() if not isinstance(parameter.default, str)}
    for name in expression(text).parameters:
        if name.removeprefix(THEN) not in known:
            raise InputError(_("“{name}” is not a readout or a numeric parameter of this lab.", name=name))
