"""The student's worksheets and answers as a report has them. They are marked afresh."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec

from practilab.core.base.text import Lowered, Text, _, join, show
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import Question, Step, in_language, prose_of
from practilab.core.course.lessons.marking import is_right, right_cells
from practilab.core.course.report.blocks import Block
from practilab.core.course.report.results import Results, students_prose, unbroken
from practilab.core.framework.document import Answer, Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.scene import Cell, Math, Prose, Strong, Table
from practilab.core.framework.worksheet import Blank
from practilab.resources import FOLDER

_UNCOVERED = _("The program's result was uncovered before this was done.")


def worksheet_blocks(document: Document, lab: Lab[Any], step: Step, results: Results, language: str) -> Iterator[Block]:
    """The table with the student's own numbers, and then the substitutions."""
    sheet, work = playing.worksheet_of(document, lab, step), playing.work_on(document, lab.id, step)
    right = right_cells(sheet, work.cells)
    wrong = [each for each in sheet.blanks if each.name in work.cells and each.name not in right]

    def written(cell: Cell | Blank) -> Cell:
        if not isinstance(cell, Blank):
            return cell
        return join(work.cells.get(cell.name, "?"), " ✗" if cell in wrong else "")

    tally = _("Right entries: {right} of {count}.", right=len(right), count=len(sheet.blanks))
    note = join(*filter(None, (sheet.given, tally, _UNCOVERED if work.uncovered else "")), separator=" ")
    table = Table(sheet.columns, [tuple(map(written, row)) for row in sheet.rows], digits=sheet.digits)
    found = tuple(_equality(label, written(blank), language) for label, blank in sheet.results)
    outcome = (
        _("The calculation by hand gives: {results}", results=found) if found else _("The calculation is done by hand")
    )
    says = show(join(*filter(None, (sheet.method, outcome)), separator=" "), language)
    yield from results.numbered(table, sheet.title, says, note)
    yield Prose(tuple((_substituted(blank, work.cells),) for blank in sheet.blanks if blank.working))


def _equality(label: Text, value: Cell, language: str) -> Text:
    """A label is a name, or a formula that ends in “=”. The formula itself is among the substitutions."""
    name = show(Lowered(label), language).partition("=")[0].strip()
    return join(name, "\u00a0=\u00a0", show(value, language, 6))


def _substituted(blank: Blank, cells: Mapping[str, float]) -> Math:
    parts: list[str | float] = []
    for part in (*blank.working, "=", blank):
        value = cells.get(part.name, r"\;?\;") if isinstance(part, Blank) else part
        if isinstance(value, float) and value < 0:
            signed = "{", value, "}"  # In a group of its own, a minus is typeset as a sign and not as a subtraction.
            follows_operator = str(parts[-1]).endswith(("+", "-", r"\cdot"))
            parts += ("(", *signed, ")") if follows_operator else signed
        else:
            parts.append(value)
    return Math(tuple(parts))


def answer_blocks(document: Document, lab: Lab[Any], language: str) -> Iterator[Prose]:
    """Every question with its last answer, and then the answers to questions that the lesson no longer has."""
    steps, progress = playing.current_lesson(document, lab.id).steps, document.progress_in(lab.id)
    for number, step in enumerate(steps, 1):
        if question := step.question:
            answer = playing.answer_to(document, lab.id, step)
            right = answer is not None and is_right(lab, playing.scene_for(document, lab, step), question, answer.given)
            uncovered = playing.work_on(document, lab.id, step).uncovered and not step.worksheet
            title = in_language(step.title, language)  # A question may say “here”, and mean its step.
            stop = "" if title.endswith(("?", "!", ".")) else "."
            lead = join(_("Step {number}", number=number), ". ", title, stop, " ")  # Some steps ask nothing.
            yield _answered(lead, question, answer, right, language, _UNCOVERED if uncovered else "")
    present = {step.id for step in steps if step.question}
    for name, question in _earlier_questions().get(lab.id, {}).items():
        answer = progress.answers.get(name) or progress.answers.get(f"{name}@{document.variant}")
        if answer and name not in present and not progress.lesson:
            yield _answered(_("From an earlier edition of the lesson. "), question, answer, answer.right, language)


def _answered(
    lead: Text, question: Question, answer: Answer | None, right: bool, language: str, remark: Text = ""
) -> Prose:
    asked = lead, *(piece for paragraph in prose_of(question.ask, language).paragraphs for piece in (*paragraph, " "))
    if answer is None or answer.given == "":
        return Prose(((*asked, Strong(_("No answer."))),))
    if isinstance(answer.given, str):
        return Prose((asked, *students_prose(answer.given).paragraphs))
    choice = dict(enumerate(question.choices)).get(int(answer.given))
    result = _(
        "Answer: {given:6} ({verdict}; attempts: {attempts}).",
        given=in_language(choice.text, language) if choice else answer.given,
        verdict=_("right") if right else _("wrong"),
        attempts=answer.attempts,
    )
    return Prose(((*asked, Strong(unbroken(result, language)), " ", remark),))


@cache
def _earlier_questions() -> dict[str, dict[str, Question]]:
    text = (FOLDER / "lessons" / "earlier" / "questions.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, dict[str, Question]])


def omissions(document: Document, lab: Lab[Any]) -> list[Text]:
    """What a student should know of before handing the report in."""
    steps = list(enumerate(playing.current_lesson(document, lab.id).steps, 1)) if follows_lesson(document, lab) else []
    answers = {number: playing.answer_to(document, lab.id, step) for number, step in steps if step.question}
    unanswered = [number for number, answer in answers.items() if answer is None or answer.given == ""]
    unfinished = [
        number
        for number, step in steps
        if step.worksheet
        and len(playing.work_on(document, lab.id, step).cells) < len(playing.worksheet_of(document, lab, step).blanks)
    ]
    not_run = [number for number, step in steps if step.has_study and not playing.study_of(document, lab.id, step)]
    found = (
        (unanswered, _("Steps with no answer: {steps}.", steps=tuple(unanswered))),
        (unfinished, _("Steps with an unfinished worksheet: {steps}.", steps=tuple(unfinished))),
        (not_run, _("Steps whose study has not been run to its end: {steps}.", steps=tuple(not_run))),
        (not document.report(lab.id).conclusions.strip(), _("The conclusions are empty.")),
        (not document.title_page.student.strip(), _("The title page has no name.")),
    )
    return [text for holds, text in found if holds]


def follows_lesson(document: Document, lab: Lab[Any]) -> bool:
    progress = document.progress_in(lab.id)
    return bool(progress.step or progress.works or progress.answers)
