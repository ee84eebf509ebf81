"""Finds what a lesson names that its lab does not have."""

import re
from collections.abc import Collection
from typing import Any

from practilab.core.base.text import InputError, _, located
from practilab.core.course.lessons.format import (
    Lesson,
    Question,
    Step,
    entries_of,
    in_each_language,
    place_of,
    placeholders,
    plain_texts,
    rich_texts,
)
from practilab.core.course.lessons.scenes import THEN, expression
from practilab.core.framework import edits
from practilab.core.framework.lab import Lab
from practilab.core.labs import LABS


def check_lesson(lesson: Lesson) -> None:
    _one_of("lab", lesson.lab, LABS)
    _check_texts(lesson)
    with located("data"):
        _check_entries(LABS[lesson.lab], lesson)
    if len(set(lesson.tables)) > len({table.name for table in lesson.tables}):
        raise InputError(_("Two different tables have the same name."))
    for number, step in enumerate(lesson.steps, 1):
        with located(place_of(number, step)):
            if any(step.id == earlier.id for earlier in lesson.steps[: number - 1]):
                raise InputError(_("An earlier step has the same id."))
            _check_step(LABS[lesson.lab], lesson, step)


def _one_of(key: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        with located(key):
            raise InputError(_("“{value}” is not one of {names}.", value=name, names=tuple(known)))


def _check_texts(part: Lesson | Step) -> None:
    for key, text in rich_texts(part):
        if any(paragraph.count("$") % 2 or "$$" in paragraph for paragraph in re.split(r"\n\s*\n", text)):
            with located(key):
                raise InputError(_("A formula must stand between two single $ signs, within one paragraph."))
        if any(re.search(r"[\b\f\t\r]", formula) for formula in text.split("$")[1::2]):
            with located(key):  # Within double quotes, TOML reads \beta as a backspace and “eta”.
                raise InputError(_("Put a text with LaTeX commands in single quotes, not double ones."))
    for key, text in plain_texts(part):
        if text.count("$") > 1:
            with located(key):
                raise InputError(_("This text is not typeset. Write symbols such as β₁ as they are."))


def _check_step(lab: Lab[Any], lesson: Lesson, step: Step) -> None:
    _check_texts(step)
    if step.own + bool(step.example) + bool(step.table) > 1 or (step.own and step.keep):
        raise InputError(_("A step can have only one of “own”, “example” and “table”, and not “own” with “keep”."))
    if (step.x or step.y or step.block) and not step.table:
        raise InputError(_("“x”, “y” and “block” are columns of a table, so the step needs “table”."))
    names: dict[str, Collection[str]] = {
        "page": [page.id for page in lab.pages],
        "example": [example.id for example in lab.examples],
        "table": [table.name for table in lesson.tables],
        "point": [control.name for control in lab.controls],
        "study": lab.studies,
        "worksheet": lab.worksheets,
    }
    for key, known in names.items():
        if getattr(step, key):
            _one_of(key, getattr(step, key), known)
    for name in step.covers:
        _one_of("covers", name, [*lab.exhibits(), *(readout.name for readout in lab.readouts), "notices", "probe"])
    if step.covers and not (step.question or step.worksheet):
        raise InputError(_("A step with “covers” needs a question or a worksheet."))
    _check_entries(lab, step)
    for key, values in (("set", step.set), ("change", step.change)):
        with located(key):
            edits.set_values(lab, lab.initial_state(), values)
    for claim in step.claims:
        with located("claims"):
            edits.set_values(lab, lab.initial_state(), claim.then)
            _check_expression(lab, claim.holds)
    if step.question:
        with located("question"):
            _check_question(lab, step.question)


def _check_entries(lab: Lab[Any], part: Lesson | Step) -> None:
    for entry in entries_of(part):
        _one_of("report", entry.exhibit, lab.exhibits())
        with located("report"):
            edits.set_values(lab, lab.initial_state(), entry.set)
            for _key, text in in_each_language("says", entry.says):
                for formula in placeholders(text):
                    _check_expression(lab, formula)


def _check_question(lab: Lab[Any], question: Question) -> None:
    if bool(question.value) + bool(question.choices) + question.written != 1:
        raise InputError(_("Give either a value, or choices, or written = true."))
    if question.choices and not any(choice.right for choice in question.choices):
        raise InputError(_("None of the choices is right."))
    edits.set_values(lab, lab.initial_state(), question.then)
    conditions = [choice.right for choice in question.choices]
    for text in (question.value, *conditions, *(slip.value for slip in question.slips)):
        if text and isinstance(text, str):
            _check_expression(lab, text)


def _check_expression(lab: Lab[Any], text: str) -> None:
    known = {readout.name for readout in lab.readouts if readout.numeric}
    known |= {name for name, parameter in lab.parameters().items() if not isinstance(parameter.default, str)}
    for name in expression(text).parameters:
        if name.removeprefix(THEN) not in known:
            raise InputError(_("“{name}” is not a readout or a numeric parameter of this lab.", name=name))
