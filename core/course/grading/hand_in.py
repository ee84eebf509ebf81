"""Marks one student's work afresh, from the instructor's lesson and the variant."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from practilab.core.base.text import InputError, Text, _, printable
from practilab.core.course.grading.assignment import under
from practilab.core.course.grading.tasks import Kind, Task, tasks_of
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import in_language
from practilab.core.course.lessons.marking import checker_for, right_cells
from practilab.core.course.report.answers import follows_lesson
from practilab.core.framework.document import Answer, Document
from practilab.core.framework.lab import Lab
from practilab.core.labs import LABS


@dataclass(frozen=True)
class Mark:
    """`share` is how much of the task is right. It is None with no answer, and for a `text`, which a person judges."""

    task: Task
    share: float | None = None
    text: str = ""

    @property
    def is_given(self) -> bool:
        return bool(self.text) or self.share is not None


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
        return any(mark.is_given for mark in self.marks)


class Marker:
    """It keeps each right answer that it works out, since a class shares many of them."""

    def __init__(self, assignment: Document, language: str) -> None:
        self._assignment, self._language = assignment, language
        self._checkers: dict[Hashable, Callable[[float | str], bool]] = {}

    def rows(self, work: Document, file: str) -> list[Row]:
        """One for each lab that was set or, with none set, for each that the student has begun."""
        begun = [name for name, lab in LABS.items() if follows_lesson(work, lab) or work.report(name).conclusions]
        who = Row(file, _clean(work.title_page.student), _clean(work.title_page.group), work.variant)
        rows = []
        for lab_id in self._assignment.rules.labs or begun:
            try:
                marked = under(self._assignment, work, lab_id)
                marks = tuple(self._mark(marked, LABS[lab_id], task) for task in tasks_of(marked, lab_id))
                rows.append(self._with_facts(replace(who, lab=lab_id, marks=marks), work, marked))
            except InputError as error:
                rows.append(replace(who, lab=lab_id, facts=(error.message,)))
        return rows or [replace(who, facts=(_("No lesson is begun in this file."),))]

    def _with_facts(self, row: Row, original: Document, work: Document) -> Row:
        lab = LABS[row.lab]
        theirs, ours = (playing.current_lesson(each, lab.id) for each in (original, work))
        if theirs.title != ours.title and not any(mark.is_given for mark in row.marks if mark.task.step):
            title = in_language(theirs.title, self._language)
            raise InputError(_("It follows another lesson, “{title}”. Mark it with that assignment.", title=title))
        facts = (
            (theirs != ours, _("Its copy of the lesson differs from yours.")),
            (original.rules != work.rules, _("Its rules differ from those that it is marked by.")),
            (not follows_lesson(original, lab), _("The lesson is not begun.")),
            (not work.variant, _("No variant is chosen.")),
            (work.is_revealed(lab.id), _("The variant's true object was revealed.")),
        )
        return replace(row, facts=(*(text for holds, text in facts if holds), *_about_steps(work, lab, row.marks)))

    def _mark(self, work: Document, lab: Lab[Any], task: Task) -> Mark:
        if (step := task.step) is None:
            return Mark(task, text=_clean(work.report(lab.id).conclusions))
        if task.kind is Kind.WORKSHEET:
            if not (cells := playing.work_on(work, lab.id, step).cells):
                return Mark(task)
            sheet = playing.worksheet_of(work, lab, step)
            return Mark(task, len(right_cells(sheet, cells)) / len(sheet.blanks))
        if not (step.question and (answer := playing.answer_to(work, lab.id, step))):
            return Mark(task)
        if task.kind is Kind.WRITTEN:
            return Mark(task, text=_clean(str(answer.given)))
        key = (task.name, work.variant, work.progress_in(lab.id).seed) if step.own or step.keep else task.name
        starts_from_own = step.keep and not self._assignment.rules.labs and playing.start_of(work, lab.id)
        if key not in self._checkers or starts_from_own:
            self._checkers[key] = checker_for(lab, playing.scene_for(work, lab, step), step.question)
        return Mark(task, float(self._checkers[key](answer.given) and not _took_too_many_attempts(work, answer)))


def _took_too_many_attempts(work: Document, answer: Answer) -> bool:
    return 0 < work.rules.attempts < answer.attempts


def _clean(text: str) -> str:
    return printable(text).strip()


def _about_steps(work: Document, lab: Lab[Any], marks: tuple[Mark, ...]) -> Iterator[Text]:
    uncovered, too_many, disputed = set(), set(), set()
    for mark in marks:
        if (step := mark.task.step) and playing.work_on(work, lab.id, step).uncovered:
            uncovered.add(mark.task.number or 0)
        if step and mark.task.kind is Kind.QUESTION and (answer := playing.answer_to(work, lab.id, step)):
            if _took_too_many_attempts(work, answer):
                too_many.add(mark.task.number or 0)
            elif answer.right and not mark.share:
                disputed.add(mark.task.number or 0)
    if uncovered:
        yield _("Steps whose result was uncovered: {steps}.", steps=tuple(sorted(uncovered)))
    if too_many:
        yield _("Steps with more attempts than allowed, which earn nothing: {steps}.", steps=tuple(sorted(too_many)))
    if disputed:
        yield _("Steps whose answer is saved as right but is wrong: {steps}.", steps=tuple(sorted(disputed)))
