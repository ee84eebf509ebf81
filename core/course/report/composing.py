"""A whole report, from its title page to its conclusions."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import count
from typing import Any

from practilab.core.base.text import Text, _, join, show
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.format import Lesson, in_language, prose_of
from practilab.core.course.report.answers import answer_blocks, follows_lesson, worksheet_blocks
from practilab.core.course.report.blocks import Anchor, Block, Cover, Diagram, Heading
from practilab.core.course.report.notes import source_of
from practilab.core.course.report.parts import Part, initial_data, parts_of
from practilab.core.course.report.results import Models, Results, students_prose
from practilab.core.course.variants import variant_in
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.scene import Prose, Strong

DEFAULT_COURSE = _("Methods of data analysis")
COVER, CONCLUSIONS = "cover", "conclusions"
"""The names of their anchors."""


def _is_assignment(document: Document, lab: Lab[Any]) -> bool:
    return follows_lesson(document, lab) or bool(variant_in(document, lab))


def editable_parts(document: Document, lab: Lab[Any]) -> tuple[Part, ...]:
    """In the report's order, from those of the initial data on."""
    return *(initial_data(document, lab)[1] if _is_assignment(document, lab) else ()), *parts_of(document, lab)


def this_year() -> str:
    return str(date.today().year)


def compose(
    document: Document, lab: Lab[Any], parts: Sequence[Part], language: str, models: Models | None = None
) -> Iterator[Block]:
    """A report on the user's own data, with no lesson begun, has only the results and the conclusions."""
    lesson, is_assignment = playing.current_lesson(document, lab.id), _is_assignment(document, lab)
    scene, shown = initial_data(document, lab) if is_assignment else (None, ())
    shown, parts = (tuple(part for part in each if not part.removed) for each in (shown, parts))
    results, numbers = Results(lab, (*shown, *parts), language, models or Models(lab)), count(1)

    def heading(title: Text) -> Heading:
        return Heading(join(next(numbers), " ", title))

    yield Anchor(COVER)
    yield _cover(document, lab, in_language(lesson.title, language) or lab.title)
    for title, words in ((_("Goal of the work"), lesson.goal), (_("Task"), lesson.task)):
        if words and is_assignment:
            yield from (heading(title), prose_of(words, language))
    if scene:
        yield from (heading(_("Initial data")), Prose(((source_of(lab, scene),),)))
        results.has_told(scene)
        for part in shown:
            yield from results.of_part(part)
    if is_assignment and (lesson.procedure or lesson.formulas):
        yield heading(_("Procedure"))
        if stages := tuple(in_language(stage, language) for stage in lesson.procedure):
            says = show(_("The work goes through the stages of the block diagram"), language)
            yield from results.numbered(Diagram(stages), _("Block diagram of the work"), says)
        yield prose_of(lesson.formulas, language)
    if sections := [each for each in _sections(document, lab, lesson, parts, results, language) if each[1]]:
        number = next(numbers)
        yield Heading(join(number, " ", _("Results")))
    for place, (name, blocks) in enumerate(sections, 1):
        if len(sections) > 1:
            yield Heading(join(number, ".", place, " ", name), 2)
        yield from blocks
    if follows_lesson(document, lab) and (answers := list(answer_blocks(document, lab, language))):
        yield heading(_("Answers to the questions"))
        yield from answers
    conclusions = students_prose(document.report(lab.id).conclusions)
    yield from (Anchor(CONCLUSIONS), heading(_("Conclusions")))
    yield conclusions if conclusions.paragraphs else Prose(((Strong(_("Not written.")),),))


def _sections(
    document: Document, lab: Lab[Any], lesson: Lesson, parts: Sequence[Part], results: Results, language: str
) -> list[tuple[Text, list[Block]]]:
    """A step starts a section if it names one. In a lesson that names none, every step does."""
    sections: list[tuple[Text, list[Block]]] = []
    has_names = any(step.section for step in lesson.steps)
    for step in lesson.steps:
        if step.section or not (has_names and sections):
            sections.append((in_language(step.section or step.title, language), []))
        if step.worksheet and playing.state_on(document, lab.id, step):
            sections[-1][1].extend(worksheet_blocks(document, lab, step, results, language))
        sections[-1][1].extend(block for part in parts if part.step == step for block in results.of_part(part))
    others = [block for part in parts if part.step is None for block in results.of_part(part)]
    return [*sections, (_("Further results"), others)]


def _cover(document: Document, lab: Lab[Any], title: Text) -> Cover:
    page, blank = document.title_page, "_" * 20
    people: list[Text] = [
        _("Student: {name}", name=page.student or blank),
        _("Group: {name}", name=page.group or blank),
        _("Instructor: {name}", name=page.instructor or blank),
    ]
    middle: list[Text] = [_("Course: {name}", name=page.course or DEFAULT_COURSE)]
    if variant_in(document, lab):
        middle.append(_("Variant {number}", number=document.variant))
        if document.is_revealed(lab.id):
            people.append(_("The variant's true object was revealed."))
    top = tuple(filter(None, (page.university, page.department)))
    bottom = join(*filter(None, (page.city, page.year or this_year())), separator=" ")
    return Cover(top, (_("Report on lab {number}", number=lab.number), title), tuple(middle), tuple(people), bottom)
