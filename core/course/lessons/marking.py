"""Checks an answer against the engine."""

import math
from contextlib import suppress
from typing import Any

from practilab.core.base.text import InputError
from practilab.core.course.lessons.format import Question, Step
from practilab.core.course.lessons.scenes import evaluate, scene_of
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState


def expected_number(lab: Lab[Any], state: LabState, question: Question) -> float:
    return evaluate(lab, state, question.value, question.then)


def right_choices(lab: Lab[Any], state: LabState, question: Question) -> list[int]:
    return [
        index
        for index, choice in enumerate(question.choices)
        if (choice.right if isinstance(choice.right, bool) else evaluate(lab, state, choice.right, question.then) == 1)
    ]


def is_right(lab: Lab[Any], document: Document, step: Step, given: float) -> bool:
    """A choice is judged from the step's scene. A number may also come from what is now on view.

    So a student may explore before working a number out, or after.
    """
    question, scene = step.question, scene_of(lab, document, step)
    assert question is not None
    if question.choices:
        return given in right_choices(lab, scene, question)
    # Trying out the `then` settings must not turn “after against before” into “after against after”.
    tried = {name for each in question.then for name in (each, *lab.parameter(each).implies)}
    view = document.labs[lab.id]
    view = view.with_values({name: scene.values[name] for name in tried})
    with suppress(InputError):  # The view may have strayed so far that the question has no meaning there.
        if _is_close(given, expected_number(lab, view, question), question):
            return True
    return _is_close(given, expected_number(lab, scene, question), question)


def _is_close(given: float, expected: float, question: Question) -> bool:
    allowed = max(question.tolerance * abs(expected), question.margin, 1e-12)
    return math.isfinite(expected) and abs(given - expected) <= allowed
