"""What following a lesson does to the document: its step, its answers and its report."""

from dataclasses import replace
from typing import Any

from practilab.core.base.text import Text, _
from practilab.core.course import variants
from practilab.core.course.lessons.format import Lesson, Step, in_language
from practilab.core.course.lessons.loading import lesson_of, parse_lesson
from practilab.core.course.lessons.proofreading import proofread
from practilab.core.course.lessons.scenes import scene_of
from practilab.core.framework.document import Answer, Document, Progress, ReportItem
from practilab.core.framework.lab import STUDY_PAGE, Lab, shown
from practilab.core.framework.parameters import SEED
from practilab.core.framework.scene import Absent
from practilab.core.framework.state import LabState


def current_lesson(document: Document, lab_id: str) -> Lesson:
    return lesson_of(lab_id, document.progress_in(lab_id).lesson)


def current_step(document: Document, lab_id: str) -> Step | None:
    progress = document.progress_in(lab_id)
    return lesson_of(lab_id, progress.lesson).steps[progress.step - 1] if progress.step else None


def current_page(lab: Lab[Any], document: Document) -> str:
    """The page that the present step speaks of. The goal has none."""
    step = current_step(document, lab.id)
    return "" if step is None else STUDY_PAGE if step.study else step.page or lab.pages[0].id


def awaits_study(document: Document, lab_id: str) -> bool:
    """Whether the step needs a study, and the result on view is missing, cut short or left from another step."""
    step, result = current_step(document, lab_id), document.labs[lab_id].study
    if not (step and step.study):
        return False
    others = {each.study for each in current_lesson(document, lab_id).steps} - {step.study, ""}
    return result is None or len(result.outcomes) < result.study.repeats or result.study.name in others


def whose_sample(lab: Lab[Any], document: Document) -> Text:
    """Tells a student who has a variant whether it is on view."""
    if not variants.variant_in(document, lab):
        return ""
    step, state = current_step(document, lab.id), document.labs[lab.id]
    if state.data:
        on_view = state.data.variant == document.variant
    else:
        on_view = variants.object_values(lab, document.variant).items() <= state.values.items()
    if on_view and not (step and step.study):
        return _("Variant {number}", number=document.variant)
    return _("Shared example") if step and (step.study or not step.own) else ""


def open_lesson(document: Document, text: str) -> tuple[Document, str]:
    """Start an instructor's lesson, and tell which lab it is for. Answers to other lessons are kept."""
    lesson = parse_lesson(text)
    proofread(lesson)
    return switch_lesson(document, lesson.lab, text), lesson.lab


def switch_lesson(document: Document, lab_id: str, text: str) -> Document:
    return document.with_progress(lab_id, replace(document.progress_in(lab_id), step=0, lesson=text))


def own_seed(lab: Lab[Any], document: Document) -> int | None:
    kept = document.progress_in(lab.id).seed
    return document.labs[lab.id][SEED] if kept is None and lab.has_seed else kept


def go_to_step(lab: Lab[Any], document: Document, number: int) -> Document:
    progress = document.progress_in(lab.id)
    seed = own_seed(lab, document)
    document = document.with_progress(lab.id, replace(progress, step=number, seed=seed))
    step = current_step(document, lab.id)
    if seed is not None and (step is None or step.own):
        document = document.with_edit(lab.id, document.labs[lab.id].with_values(SEED.to(seed)))
        document = document.with_progress(lab.id, replace(progress, step=number, seed=None))
    if step:
        return document.with_lab(lab.id, scene_of(lab, document, step))
    return document.with_lab(lab.id, variants.reset(document, lab)) if variants.variant_in(document, lab) else document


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


def subject(item: ReportItem) -> object:
    """What an item shows. A study's exhibits depend only on the study, and the others on all but the study."""
    result = item.state.study
    if item.exhibit.startswith(STUDY_PAGE):
        return item.exhibit, result and (result.study, len(result.outcomes))
    return item.exhibit, replace(item.state, study=None)


def subjects(state: LabState, step: Step) -> list[object]:
    return [subject(ReportItem(name, state)) for name in step.report]


def collect(lab: Lab[Any], document: Document, step: Step) -> Document:
    """Add the step's exhibits to the report as they are now, unless they are there already or have nothing to show."""
    state = document.labs[lab.id]
    model = lab.model(state)
    for exhibit in shown((lab.exhibits()[name] for name in step.report), state):
        item = ReportItem(exhibit.id, state)
        is_new = subject(item) not in map(subject, document.report(lab.id).items)
        if is_new and not isinstance(lab.make_or_explain(model, exhibit), Absent):
            document = document.with_report_item(lab.id, item)
    return document
