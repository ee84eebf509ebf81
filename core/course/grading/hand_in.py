"""Marks one student's work afresh, from the instructor's lesson and the variant."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from practilab.core.base.cancelling import checkpoint
from practilab.core.base.text import InputError, Text, _
from practilab.core.course.grading.assignment import under
from practilab.core.course.grading.tasks import Kind, Task, tasks_of
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import in_language
from practilab.core.course.lessons.marking import is_right, judge_blank
from practilab.core.course.report.answers import follows_lesson
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.labs import LABS


@dataclass(frozen=True)
class Mark:
    """`share` is how much of the task is right. It is None with no answer, and for a `text`, which a person judges."""

    task: Task
    share: float | None = None
    text: str = ""


@dataclass(frozen=True)
class Row:
    """One lab of one file. It has no marks if it could not be marked, and then its facts say why."""

    file: str
    student: str = ""
    group: str = ""
    variant: int = 0
    lab: str = ""
    marks: tuple[Mark, ...] = ()
    facts: tuple[Text, ...] = ()

    @property
    def has_answers(self) -> bool:
        return any(mark.text or mark.share is not None for mark in self.marks)


def mark_work(assignment: Document, work: Document, file: str, language: str) -> list[Row]:
    """A row for each lab that was set or, with none set, for each that the student has begun."""
    begun = [name for name, lab in LABS.items() if follows_lesson(work, lab) or work.report(name).conclusions.strip()]
    who = file, work.title_page.student.strip(), work.title_page.group.strip(), work.variant
    rows = []
    for lab_id in assignment.rules.labs or begun:
        try:
            rows.append(Row(*who, lab_id, *_mark_lab(assignment, work, LABS[lab_id], language)))
        except InputError as error:
            rows.append(Row(*who, lab_id, facts=(error.message,)))
    return rows or [Row(*who, facts=(_("No lesson is begun in this file."),))]


def _mark_lab(
    assignment: Document, original: Document, lab: Lab[Any], language: str
) -> tuple[tuple[Mark, ...], tuple[Text, ...]]:
    work = under(assignment, original, lab.id)
    marks = tuple(_mark(work, lab, task) for task in tasks_of(work, lab.id))
    theirs, ours = (playing.current_lesson(each, lab.id) for each in (original, work))
    if theirs.title != ours.title and not any(
        mark.task.step and (mark.text or mark.share is not None) for mark in marks
    ):
        title = in_language(theirs.title, language)
        raise InputError(_("It follows another lesson, “{title}”. Mark it with that assignment.", title=title))
    facts = (
        (theirs != ours, _("Its copy of the lesson differs from yours.")),
        (original.rules != assignment.rules, _("Its rules differ from those that it is marked by.")),
        (not follows_lesson(original, lab), _("The lesson is not begun.")),
        (not work.variant, _("No variant is chosen.")),
        (work.is_revealed(lab.id), _("The variant's true object was revealed.")),
    )
    return marks, (*(text for holds, text in facts if holds), *_about_steps(work, lab, marks))


def _mark(work: Document, lab: Lab[Any], task: Task) -> Mark:
    checkpoint()
    if (step := task.step) is None:
        return Mark(task, text=work.report(lab.id).conclusions.strip())
    if task.kind is Kind.WORKSHEET:
        if not (cells := playing.work_on(work, lab.id, step).cells):
            return Mark(task)
        blanks = playing.worksheet_of(work, lab, step).blanks
        right = sum(blank.name in cells and judge_blank(blank, cells[blank.name]).right for blank in blanks)
        return Mark(task, right / len(blanks))
    if not (step.question and (answer := playing.answer_to(work, lab.id, step))):
        return Mark(task)
    if task.kind is Kind.WRITTEN:
        return Mark(task, text=str(answer.given).strip())
    is_allowed = not 0 < work.rules.attempts < answer.attempts
    return Mark(
        task, float(is_allowed and is_right(lab, playing.scene_for(work, lab, step), step.question, answer.given))
    )


def _about_steps(work: Document, lab: Lab[Any], marks: tuple[Mark, ...]) -> Iterator[Text]:
    uncovered, too_many, disputed = set(), set(), set()
    for mark in marks:
        if (step := mark.task.step) and playing.work_on(work, lab.id, step).uncovered:
            uncovered.add(mark.task.number or 0)
        if step and mark.task.kind is Kind.QUESTION and (answer := playing.answer_to(work, lab.id, step)):
            if 0 < work.rules.attempts < answer.attempts:
                too_many.add(mark.task.number or 0)
            elif answer.right and not mark.share:
                disputed.add(mark.task.number or 0)
    if uncovered:
        yield _("Steps whose result was uncovered: {steps}.", steps=tuple(sorted(uncovered)))
    if too_many:
        yield _("Steps with more attempts than allowed, which earn nothing: {steps}.", steps=tuple(sorted(too_many)))
    if disputed:
        yield _("Steps whose answer is saved as right but is wrong: {steps}.", steps=tuple(sorted(disputed)))
