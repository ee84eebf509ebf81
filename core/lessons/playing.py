"""What following a lesson does to the document: its step, its answers and its report."""

from dataclasses import replace
from typing import Any

from practilab.core.document import Answer, Document, Progress, ReportItem
from practilab.core.lab import Lab
from practilab.core.lessons.format import Step, in_language, lesson_of, parse_lesson
from practilab.core.lessons.proofreading import proofread
from practilab.core.lessons.scenes import scene_of


def current_step(document: Document, lab_id: str) -> Step | None:
    progress = document.progress_in(lab_id)
    return lesson_of(lab_id, progress.lesson).steps[progress.step - 1] if progress.step else None


def open_lesson(document: Document, text: str) -> tuple[Document, str]:
    """Start an instructor's lesson, and tell which lab it is for. Answers to other lessons are kept."""
    lesson = parse_lesson(text)
    proofread(lesson)
    return switch_lesson(document, lesson.lab, text), lesson.lab


def switch_lesson(document: Document, lab_id: str, text: str) -> Document:
    return document.with_progress(lab_id, replace(document.progress_in(lab_id), step=0, lesson=text))


def own_seed(lab: Lab[Any], document: Document) -> int:
    kept = document.progress_in(lab.id).seed
    return int(document.labs[lab.id].values["seed"]) if kept is None else kept


def go_to_step(lab: Lab[Any], document: Document, number: int) -> Document:
    progress = document.progress_in(lab.id)
    seed = own_seed(lab, document)
    document = document.with_progress(lab.id, replace(progress, step=number, seed=seed))
    step = current_step(document, lab.id)
    if step is None or step.own:
        state = document.labs[lab.id]
        document = document.with_lab(lab.id, replace(state, values=state.values | {"seed": seed}))
        document = document.with_progress(lab.id, replace(progress, step=number, seed=None))
    return document.with_lab(lab.id, scene_of(lab, document, step)) if step else document


def answer_name(progress: Progress, step: Step) -> str:
    """Lessons are told apart by title, so that a corrected file keeps its answers."""
    return f"{in_language(parse_lesson(progress.lesson).title, 'en')}/{step.id}" if progress.lesson else step.id


def answer_to(document: Document, lab_id: str, step: Step) -> Answer | None:
    progress = document.progress_in(lab_id)
    return progress.answers.get(answer_name(progress, step))


def record_answer(document: Document, lab_id: str, step: Step, given: float, right: bool) -> Document:
    """Checking the same answer twice is one attempt."""
    progress, earlier = document.progress_in(lab_id), answer_to(document, lab_id, step)
    attempts = earlier.attempts + ((earlier.given, earlier.right) != (given, right)) if earlier else 1
    answers = progress.answers | {answer_name(progress, step): Answer(given, right, attempts)}
    return document.with_progress(lab_id, replace(progress, answers=answers))


def collect(lab: Lab[Any], document: Document, step: Step) -> Document:
    """Add the step's exhibits to the report as they are now, unless they are there already."""
    state = document.labs[lab.id]
    for name in lab.shown(lab.model(state), step.report):
        if not any((item.exhibit, item.state) == (name, state) for item in document.report(lab.id).items):
            document = document.with_report_item(lab.id, ReportItem(name, state))
    return document
