"""What following a lesson does to the document: its step, the work left on each, and the answers."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from practilab.core.base.text import InputError, Text, _
from practilab.core.course import variants
from practilab.core.course.lessons.format import Lesson, Step, in_language
from practilab.core.course.lessons.loading import lesson_of, parse_lesson
from practilab.core.course.lessons.marking import Verdict, is_right, right_cells
from practilab.core.course.lessons.proofreading import proofread
from practilab.core.course.lessons.scenes import scene_of, set_scene
from practilab.core.framework import sources
from practilab.core.framework.document import Answer, Document, StepWork
from practilab.core.framework.lab import MOST_VARIANTS, STUDY_PAGE, Lab
from practilab.core.framework.parameters import SEED
from practilab.core.framework.state import LabState, StudyResult
from practilab.core.framework.worksheet import Blank, Worksheet
from practilab.core.labs import LABS

START = Step("", "", "")
"""Holds what was on view when a lesson began, if its first step keeps that."""


def current_lesson(document: Document, lab_id: str) -> Lesson:
    return lesson_of(lab_id, document.progress_in(lab_id).lesson)


def current_step(document: Document, lab_id: str) -> Step | None:
    number = document.progress_in(lab_id).step
    return current_lesson(document, lab_id).steps[number - 1] if number else None


def current_page(lab: Lab[Any], document: Document) -> str:
    """The page that the present step speaks of. The goal has none."""
    if (step := current_step(document, lab.id)) is None:
        return ""
    return STUDY_PAGE if step.has_study else step.page or lab.pages[0].id


def key_of(document: Document, lab_id: str, step: Step) -> str:
    """What a step's work and answer are filed under. Those on one variant are not those on another.

    Lessons are told apart by title, so that a corrected file keeps its answers.
    """
    text = document.progress_in(lab_id).lesson
    name = f"{in_language(parse_lesson(text).title, 'en')}/{step.id}" if text else step.id
    return f"{name}@{document.variant}" if step.own and document.variant else name


def answer_to(document: Document, lab_id: str, step: Step) -> Answer | None:
    """A text is no answer to a question that has since come to take a number, nor the other way round."""
    answer = document.progress_in(lab_id).answers.get(key_of(document, lab_id, step))
    return answer if answer and step.question and step.question.written == isinstance(answer.given, str) else None


def work_on(document: Document, lab_id: str, step: Step) -> StepWork:
    return document.progress_in(lab_id).works.get(key_of(document, lab_id, step), StepWork())


def with_work(document: Document, lab_id: str, step: Step, **changes: Any) -> Document:
    progress, work = document.progress_in(lab_id), replace(work_on(document, lab_id, step), **changes)
    works = progress.works | {key_of(document, lab_id, step): work}
    return document.with_progress(lab_id, replace(progress, works=works))


def state_on(document: Document, lab_id: str, step: Step) -> LabState | None:
    """As the student has it or has left it, if they have been there."""
    return document.labs[lab_id] if step == current_step(document, lab_id) else work_on(document, lab_id, step).state


def start_of(document: Document, lab_id: str) -> LabState | None:
    """The state that the lesson goes on from, if its first step keeps what is on view."""
    if any(step.keep for step in current_lesson(document, lab_id).steps[:1]):
        return work_on(document, lab_id, START).state or document.labs[lab_id]
    return None


def scene_for(document: Document, lab: Lab[Any], step: Step) -> LabState:
    """The scene that this student's answers are marked on."""
    lesson, seed = current_lesson(document, lab.id), document.progress_in(lab.id).seed
    return set_scene(lab, lesson, step, variants.variant_in(document, lab), seed, start_of(document, lab.id))


def worksheet_of(document: Document, lab: Lab[Any], step: Step) -> Worksheet:
    return lab.worksheets[step.worksheet](lab.model(scene_for(document, lab, step)))


def is_done(document: Document, lab: Lab[Any], step: Step) -> bool | None:
    """Whether the step's question and worksheet are right, or None before the first try."""
    answer, cells = answer_to(document, lab.id, step), work_on(document, lab.id, step).cells
    if answer is None and not cells:
        return None
    sheet = worksheet_of(document, lab, step) if step.worksheet else None
    is_filled = sheet is None or len(right_cells(sheet, cells)) == len(sheet.blanks)
    return is_filled and (step.question is None or (answer is not None and answer.right))


def has_attempts(document: Document, lab_id: str, step: Step) -> bool:
    answer, limit = answer_to(document, lab_id, step), document.rules.attempts
    return not (limit and answer and answer.attempts >= limit and not isinstance(answer.given, str))


def study_of(document: Document, lab_id: str, step: Step) -> StudyResult | None:
    """The finished study that the step asks for. One that the student has set up has no name."""
    studies = work_on(document, lab_id, step).studies if step.has_study else ()
    return next((each for each in studies if each.study.name == step.study), None)


def whose_sample(lab: Lab[Any], document: Document) -> Text:
    """Tells a student who has a variant whether it is on view."""
    step = current_step(document, lab.id)
    if variants.is_on_view(document, lab) and not (step and step.study):
        return _("Variant {number}", number=document.variant)
    return _("Shared example") if variants.variant_in(document, lab) and step and (step.study or not step.own) else ""


def open_lesson(document: Document, text: str, *, is_same_file: bool = False) -> tuple[Document, str]:
    """Start an instructor's lesson, and tell which lab it is for. A corrected one goes on from the present step."""
    lesson = parse_lesson(text)
    lab, before = LABS[lesson.lab], current_lesson(document, lesson.lab)
    present, document = current_step(document, lab.id), switch_lesson(document, lab.id, text)
    proofread(lesson, start_of(document, lab.id))
    if before.title != lesson.title and not is_same_file:
        return document, lab.id
    document = _corrected(document, lab, before)
    for number, step in enumerate(lesson.steps, 1):
        if present and present.id == step.id:
            document = go_to_step(lab, document, number)
    return document, lab.id


def _corrected(document: Document, lab: Lab[Any], before: Lesson) -> Document:
    """On every variant that has been tried, changed scenes are forgotten and their answers are judged again."""
    lesson, progress, chosen = current_lesson(document, lab.id), document.progress_in(lab.id), document.variant
    recipes = {step.id: _recipe(before, step) for step in before.steps}
    questions = {step.id: step.question for step in before.steps}
    keys = progress.works.keys() | progress.answers.keys()
    for step in lesson.steps:
        is_new_scene = recipes.get(step.id) != _recipe(lesson, step)
        if not is_new_scene and questions[step.id] == step.question:
            continue
        for number in range(MOST_VARIANTS + 1) if step.own else (chosen,):
            document = replace(document, variant=number)
            if (key := key_of(document, lab.id, step)) not in keys:
                continue
            if is_new_scene:
                document = with_work(document, lab.id, step, state=None)
            if step.question and (answer := answer_to(document, lab.id, step)):
                with suppress(InputError):  # The question may have no answer on this variant.
                    right = is_right(lab, scene_for(document, lab, step), step.question, answer.given)
                    document = with_answer(document, lab.id, key, replace(answer, right=right))
    return replace(document, variant=chosen)


def _recipe(lesson: Lesson, step: Step) -> object:
    """All that the step's scene is made from."""
    place = lesson.steps.index(step)
    kept = _recipe(lesson, lesson.steps[place - 1]) if step.keep and place else None
    table = {each for each in lesson.tables if each.name == step.table}
    return step.set, step.change, step.own, step.example, table, step.x, step.y, step.block, kept


def leave_step(document: Document, lab_id: str) -> Document:
    """Keep the present step's work, and go back to the goal."""
    if step := current_step(document, lab_id):
        document = with_work(document, lab_id, step, state=replace(document.labs[lab_id], study=None))
        return document.with_progress(lab_id, replace(document.progress_in(lab_id), step=0))
    return document


def switch_lesson(document: Document, lab_id: str, text: str) -> Document:
    document = leave_step(document, lab_id)
    return document.with_progress(lab_id, replace(document.progress_in(lab_id), lesson=text))


def choose_variant(document: Document, number: int) -> Document:
    """Each lesson stays on its step, and shows it for the new variant."""
    steps = {lab_id: progress.step for lab_id, progress in document.progress.items() if progress.step}
    for lab_id in steps:
        document = leave_step(document, lab_id)
    document = variants.choose_variant(document, number)
    for lab_id, step in steps.items():
        document = go_to_step(LABS[lab_id], document, step)
    return document


def go_to_step(lab: Lab[Any], document: Document, number: int, *, afresh: bool = False) -> Document:
    """Show a step as it was left or, the first time and when asked, as the lesson sets it."""
    if start := start_of(document, lab.id):
        first_step = current_lesson(document, lab.id).steps[0]
        is_begun = document.progress_in(lab.id).step or work_on(document, lab.id, first_step).state
        start = start if is_begun else document.labs[lab.id]
        document = with_work(document, lab.id, START, state=replace(start, study=None))
    document = leave_step(document, lab.id)
    progress, now, variant = document.progress_in(lab.id), document.labs[lab.id], variants.variant_in(document, lab)
    seed = now[SEED] if progress.seed is None and lab.has_seed and not variant else progress.seed
    document = document.with_progress(lab.id, replace(progress, step=number, seed=seed))
    if (step := current_step(document, lab.id)) is None:
        return document.with_lab(lab.id, variants.reset(document, lab)) if variant else document
    left = None if afresh else work_on(document, lab.id, step).state
    state = left or _scene_at_first_visit(lab, document, number)
    state = state.revealed() if document.is_revealed(lab.id) and step.own else state
    document = sources.show(document, lab.id, state) if left or step.keep else document.with_lab(lab.id, state)
    # On a step of studies, another step's result would pass for its own.
    study = study_of(document, lab.id, step) if step.has_study else now.study
    return document.with_lab(lab.id, replace(document.labs[lab.id], study=study))


def _scene_at_first_visit(lab: Lab[Any], document: Document, number: int) -> LabState:
    """A step that keeps a scene takes it from the step before, wherever the student has been since."""
    lesson = current_lesson(document, lab.id)
    previous, step = (START, *lesson.steps)[number - 1 : number + 1]
    if step.keep:
        kept = work_on(document, lab.id, previous).state or scene_for(document, lab, previous)
        document = sources.show(document, lab.id, kept)
    return scene_of(lab, lesson, document, step)


def record_study(document: Document, lab_id: str, result: StudyResult) -> Document:
    """A study that has run to its end on a step of studies stays with that step, beside the others run there."""
    step = current_step(document, lab_id)
    if not (step and step.has_study) or len(result.outcomes) < result.study.repeats:
        return document
    others = (each for each in work_on(document, lab_id, step).studies if each.study.name != result.study.name)
    return with_work(document, lab_id, step, studies=(*others, result))


def record_answer(document: Document, lab_id: str, step: Step, verdict: Verdict) -> Document:
    """Checking the same answer twice is one attempt, and so is rewriting a text."""
    earlier = answer_to(document, lab_id, step)
    is_new = earlier is None or (earlier.given != verdict.given and not isinstance(verdict.given, str))
    answer = Answer(verdict.given, verdict.right, (earlier.attempts if earlier else 0) + is_new)
    return with_answer(document, lab_id, key_of(document, lab_id, step), answer)


def with_answer(document: Document, lab_id: str, key: str, answer: Answer) -> Document:
    progress = document.progress_in(lab_id)
    return document.with_progress(lab_id, replace(progress, answers=progress.answers | {key: answer}))


def record_cell(document: Document, lab_id: str, step: Step, blank: Blank, verdict: Verdict | None) -> Document:
    """No verdict empties the cell."""
    work = work_on(document, lab_id, step)
    cells = {name: value for name, value in work.cells.items() if name != blank.name}
    if verdict:
        cells[blank.name] = float(verdict.given)
    return with_work(document, lab_id, step, cells=cells)
