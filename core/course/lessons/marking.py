"""Marks an answer. What is right follows from the step's scene, and never from where a control was left."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from practilab.core.base.numbers import parse_number
from practilab.core.base.text import InputError, Text, _
from practilab.core.course.lessons.format import Question, Words
from practilab.core.course.lessons.scenes import evaluate
from practilab.core.framework.lab import Lab
from practilab.core.framework.state import LabState
from practilab.core.framework.worksheet import Blank, Worksheet

_SIGN = _("Check the sign.")
_POINT = _("The digits are right, but not the place of the decimal point.")
_STRAYED = _("That fits the settings now on view, but the question is about this step's own. Press ↺ to get them back.")


@dataclass(frozen=True)
class Verdict:
    given: float | str
    right: bool
    advice: Text | Words = ""
    """On the slip that the answer points to, if it points to one."""


def readings_of(text: str) -> tuple[float, ...]:
    """What a typed answer may mean. 1/3 is a fraction, and 8,8% is a percentage or the share that it stands for."""
    is_percentage = text.strip().endswith("%")
    top, slash, bottom = text.strip().removesuffix("%").partition("/")
    value = parse_number(top)
    if slash:
        if not (divisor := parse_number(bottom)):
            raise InputError(_("A fraction cannot have 0 below."))
        value /= divisor
    if not math.isfinite(value):
        raise InputError(_("The number is too large."))
    return (value, value / 100) if is_percentage else (value,)


def expected_number(lab: Lab[Any], scene: LabState, question: Question) -> float:
    """A question may ask about a variant's truth, such as where its optimum lies."""
    return evaluate(lab, scene.revealed(), question.value, question.then)


def right_choices(lab: Lab[Any], scene: LabState, question: Question) -> list[int]:
    def holds(right: bool | str) -> bool:
        return right if isinstance(right, bool) else evaluate(lab, scene.revealed(), right, question.then) == 1

    return [index for index, choice in enumerate(question.choices) if holds(choice.right)]


def is_right(lab: Lab[Any], scene: LabState, question: Question, given: float | str) -> bool:
    return checker_for(lab, scene, question)(given)


def checker_for(lab: Lab[Any], scene: LabState, question: Question) -> Callable[[float | str], bool]:
    """Works the answer out once, to try any number of students' against it."""
    if question.written:
        return lambda given: bool(str(given).strip())
    if question.choices:
        right = right_choices(lab, scene, question)
        return lambda given: given in right
    expected = expected_number(lab, scene, question)
    return lambda given: not isinstance(given, str) and _is_close(given, expected, _allowed(question, expected))


def judge(lab: Lab[Any], scene: LabState, on_view: LabState, question: Question, typed: str | int) -> Verdict:
    """`typed` is the index of a choice, or a text. The state `on_view` only helps to explain a wrong answer."""
    if question.written or isinstance(typed, int):
        return Verdict(typed, is_right(lab, scene, question, typed))
    expected = expected_number(lab, scene, question)

    def slips() -> Iterator[tuple[float, Text | Words]]:
        for slip in question.slips:
            yield evaluate(lab, scene.revealed(), slip.value, question.then), slip.advice
        with suppress(InputError):  # The view may have strayed so far that the question has no meaning there.
            yield expected_number(lab, on_view, question), _STRAYED

    return _verdict(readings_of(typed), expected, _allowed(question, expected), slips())


def judge_blank(blank: Blank, typed: str | float) -> Verdict:
    return _verdict(readings_of(typed) if isinstance(typed, str) else (typed,), blank.value, blank.margin, blank.slips)


def right_cells(sheet: Worksheet, cells: Mapping[str, float]) -> set[str]:
    """The names of the blanks that are filled in rightly."""
    return {each.name for each in sheet.blanks if each.name in cells and judge_blank(each, cells[each.name]).right}


def _verdict(
    readings: tuple[float, ...], expected: float, allowed: float, slips: Iterable[tuple[float, Text | Words]]
) -> Verdict:
    for given in readings:
        if _is_close(given, expected, allowed):
            return Verdict(given, True)
    given, share = readings[0], min(allowed / abs(expected), 0.02) if expected else 0
    shifted = ((expected * 10**power, _POINT) for power in (-2, -1, 1, 2))
    for value, advice in chain(slips, [(-expected, _SIGN)], shifted):
        if _is_close(given, value, share * abs(value) if advice is _POINT else allowed):
            return Verdict(given, False, advice)
    return Verdict(given, False)


def _allowed(question: Question, expected: float) -> float:
    return max(question.tolerance * abs(expected), question.margin)


def _is_close(given: float, expected: float, allowed: float) -> bool:
    return math.isfinite(expected) and abs(given - expected) <= max(allowed, 1e-12)
