"""The slow checks of a lesson: it is typeset and played through, as a student would meet it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from practilab.core.base.text import InputError, _, located
from practilab.core.course.lessons.format import (
    Lesson,
    Step,
    in_each_language,
    place_of,
    placeholders,
    prose_of,
    rich_texts,
)
from practilab.core.course.lessons.latex import check_formulas
from practilab.core.course.lessons.marking import expected_number, right_choices
from practilab.core.course.lessons.scenes import evaluate, scene_of
from practilab.core.framework import edits
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS, new_document


def proofread(lesson: Lesson, start: LabState | None = None) -> None:
    lab = LABS[lesson.lab]
    first = new_document().with_lab(lab.id, start or lab.initial_state())
    _typeset(lesson)
    for number, step, document in walk(lesson, first):
        with located(place_of(number, step)):
            _typeset(step)
            try_step(lab, document, step)
    for number, step, document in walk(lesson, replace(first, variant=1)):
        if step.own:
            with located(place_of(number, step)), located(_("with a hidden variant")):
                try_step(lab, document, step)


def walk(lesson: Lesson, document: Document) -> Iterator[tuple[int, Step, Document]]:
    """Each step with its number, and the document once its scene is set."""
    for number, step in enumerate(lesson.steps, 1):
        with located(place_of(number, step)):
            document = document.with_lab(lesson.lab, scene_of(LABS[lesson.lab], lesson, document, step))
        yield number, step, document


def try_step(lab: Lab[Any], document: Document, step: Step) -> None:
    """The step's claims must hold, and its question must have an answer."""
    state = document.labs[lab.id]
    for claim in step.claims:
        with located("claims"):
            if evaluate(lab, state.revealed(), claim.holds, claim.then) != 1:
                raise InputError(_("“{claim}” is not true of this scene.", claim=claim.holds))
    if step.worksheet:
        with located("worksheet"):
            lab.worksheets[step.worksheet](lab.model(state))
    for entry in step.entries:
        with located("report"):
            shown = edits.set_values(lab, state, entry.set)
            for formula in {each for _key, text in in_each_language("", entry.says) for each in placeholders(text)}:
                evaluate(lab, shown, formula, {})
    if question := step.question:
        with located("question"):
            if question.choices and not right_choices(lab, state, question):
                raise InputError(_("None of the choices is right."))
            if question.value and not math.isfinite(expected_number(lab, state, question)):
                raise InputError(_("“{name}” has no value in this scene.", name=question.value))


def _typeset(part: Lesson | Step) -> None:
    for key, text in rich_texts(part):
        with located(key):
            check_formulas(prose_of(text, ""))
