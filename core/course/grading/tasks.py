"""What earns points in a lab: its lesson's questions and worksheets, and the conclusions. And their key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from practilab.core.base.numbers import parse_number
from practilab.core.base.text import InputError, Text, _, join, show
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import Step, Words, in_language
from practilab.core.course.lessons.marking import expected_number, right_choices
from practilab.core.course.lessons.plain import plain_text
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.scene import Cell, Table
from practilab.core.framework.worksheet import Worksheet


class Kind(Enum):
    QUESTION = auto()
    WORKSHEET = auto()
    WRITTEN = auto()


@dataclass(frozen=True)
class Task:
    """The conclusions belong to no step."""

    name: str
    kind: Kind
    points: float
    step: Step | None = None
    number: int | None = None

    def title(self, language: str) -> Text:
        title = in_language(self.step.title, language) if self.step else _("Conclusions")
        return _("Worksheet: {title}", title=title) if self.kind is Kind.WORKSHEET else title

    def asked(self, language: str) -> Text:
        question = self.step.question if self.step and self.kind is not Kind.WORKSHEET else None
        return plain_text(question.ask, language) if question else self.title(language)


def tasks_of(document: Document, lab_id: str) -> Iterator[Task]:
    """Each is worth a point, and the conclusions none, unless the rules say otherwise."""

    def task(name: str, kind: Kind, step: Step | None = None, number: int | None = None) -> Task:
        return Task(name, kind, document.rules.points.get(name, 1.0 if step else 0.0), step, number)

    for number, step in enumerate(playing.current_lesson(document, lab_id).steps, 1):
        if step.worksheet:
            yield task(f"{lab_id}/worksheet/{step.id}", Kind.WORKSHEET, step, number)
        if question := step.question:
            kind = Kind.WRITTEN if question.written else Kind.QUESTION
            yield task(f"{lab_id}/question/{step.id}", kind, step, number)
    yield task(f"{lab_id}/conclusions", Kind.WRITTEN)


def points_from(typed: str, most: float = 1000) -> float | None:
    """None for an empty text."""
    if not typed.strip():
        return None
    if not 0 <= (points := parse_number(typed)) <= most:
        raise InputError(_("Give from 0 to {most} points.", most=most))
    return points


def right_answer(document: Document, lab: Lab[Any], step: Step, language: str) -> Cell:
    """For a written answer, it is what the lesson gives the instructor to look for."""
    question = step.question
    assert question is not None
    if question.written:
        return plain_text(question.why, language)
    scene = playing.scene_for(document, lab, step)
    if question.choices:
        chosen = (in_language(question.choices[index].text, language) for index in right_choices(lab, scene, question))
        return " / ".join(chosen)
    return expected_number(lab, scene, question)


def key_to(document: Document, lab: Lab[Any], task: Task, language: str) -> Cell:
    if task.step and task.kind is Kind.WORKSHEET:
        sheet = playing.worksheet_of(document, lab, task.step)
        return worksheet_text(sheet, {blank.name: blank.value for blank in sheet.blanks}, language)
    return right_answer(document, lab, task.step, language) if task.step else ""


def given_to(document: Document, lab: Lab[Any], task: Task, language: str) -> Cell:
    """The student's answer, in the same form as the key."""
    if (step := task.step) is None:
        return document.report(lab.id).conclusions
    if task.kind is Kind.WORKSHEET:
        cells = playing.work_on(document, lab.id, step).cells
        return worksheet_text(playing.worksheet_of(document, lab, step), cells, language) if cells else ""
    if not (step.question and (answer := playing.answer_to(document, lab.id, step))):
        return ""
    choices: dict[float | str, Words] = {index: each.text for index, each in enumerate(step.question.choices)}
    return in_language(choices[answer.given], language) if answer.given in choices else answer.given


def worksheet_text(sheet: Worksheet, cells: dict[str, float], language: str) -> str:
    """The entries in each column, and then the results."""
    columns = zip(sheet.columns, zip(*sheet.rows, strict=True), strict=False)
    groups = [(title, [cell for cell in column if cell in sheet.blanks]) for title, column in columns]
    groups += [(show(label, language).rstrip(" ="), [blank]) for label, blank in sheet.results]
    lines = (
        join(label, ": ", join(*(cells.get(each.name, "?") for each in blanks), separator="; "))
        for label, blanks in groups
        if blanks
    )
    return show(join(*lines, separator=". "), language, 5)


def key_table(assignment: Document, lab: Lab[Any], variants: Iterable[int], language: str) -> Table:
    tasks = [task for task in tasks_of(assignment, lab.id) if task.step]
    asked = [task.asked(language) for task in tasks]
    rows = [
        (number, task.number, question, key_to(replace(assignment, variant=number), lab, task, language))
        for number in variants
        for task, question in zip(tasks, asked, strict=True)
    ]
    return Table((_("variant"), _("step"), _("question"), _("answer")), rows, digits=6, text_columns=frozenset({2, 3}))
