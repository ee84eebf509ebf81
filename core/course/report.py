"""A lab's report as a list of plain blocks, which the DOCX and PDF writers lay out."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from practilab.core.base.text import InputError, Text, _, join
from practilab.core.course.lessons.format import in_language, prose_of
from practilab.core.course.lessons.playing import answer_to, current_lesson
from practilab.core.course.variants import variant_in
from practilab.core.data.examples import credit, data_title, row_notices
from practilab.core.framework.document import Document, ReportItem
from practilab.core.framework.lab import STUDY_PAGE, Lab, shown
from practilab.core.framework.model import Exhibit, Model
from practilab.core.framework.scene import Absent, Cell, Figure, Prose, Reading, Strong, Table
from practilab.core.framework.state import LabState
from practilab.core.studies.exhibits import study_notices

MOST_ROWS = 200
MOST_COLUMNS = 13
DEFAULT_COURSE = _("Methods of data analysis")


@dataclass(frozen=True)
class Cover:
    top: tuple[Text, ...]
    middle: tuple[Text, ...]
    people: tuple[Text, ...]


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Captioned:
    """The caption goes below a figure and above a table. The note, in small print, stays on its page."""

    content: Figure | Table
    caption: Text
    note: Text = ""


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: Text


Block = Cover | Heading | Prose | Captioned | Note


def current_items(lab: Lab[Any], state: LabState) -> tuple[ReportItem, ...]:
    return tuple(
        ReportItem(each.id, state) for each in shown(lab.exhibits().values(), state) if each.in_report(state.settings)
    )


def item_title(lab: Lab[Any], item: ReportItem) -> Text:
    result = item.state.study
    if not item.caption and item.exhibit.startswith(STUDY_PAGE) and result and result.study.name in lab.studies:
        title = lab.studies[result.study.name][0]
        return title if item.exhibit == STUDY_PAGE else _("{title}, in numbers", title=title)
    return item.caption or lab.exhibits()[item.exhibit].title


def provenance(lab: Lab[Any], item: ReportItem) -> Text:
    state, data = item.state, item.state.data
    if item.exhibit.startswith(STUDY_PAGE) and state.study:
        return join(*(notice.text for notice in study_notices(lab, state.study)), separator=" ")
    parts: list[Text] = []
    if data:
        parts.append(_("Data: {credit}.", credit=join(*filter(None, (data_title(data), credit(data))), separator="; ")))
        parts += row_notices(data)
    with suppress(InputError):  # The item itself says why it cannot be made.
        parts += filter(None, [lab.model(state).method()])
    settings = (replace(state, data=None) if data and data.keeps_truth else state).settings
    return join(
        *parts, _("Settings: {settings}.", settings=lab.describe(lab.essential_settings(settings))), separator=" "
    )


def compose(document: Document, lab: Lab[Any], items: tuple[ReportItem, ...], language: str) -> Iterator[Block]:
    lesson = current_lesson(document, lab.id)
    yield _cover(document, lab, in_language(lesson.title, language) or lab.title)
    for heading, words in ((_("Goal"), lesson.goal), (_("Formulas"), lesson.formulas)):
        if words:
            yield from (Heading(heading), prose_of(words, language))
    yield Heading(_("Results"))
    yield from _results(document, lab, items)
    if answers := tuple(_answers(document, lab.id, language)):
        yield Heading(_("Answers to the lesson"))
        yield from answers
    yield Heading(_("Conclusions"))
    yield Prose(tuple((line,) for line in document.report(lab.id).conclusions.splitlines() if line.strip()))


def _results(document: Document, lab: Lab[Any], items: tuple[ReportItem, ...]) -> Iterator[Block]:
    """Settings and readouts are given once, under the first item that they belong to."""
    figures, tables = count(1), count(1)
    model, last_source = None, None
    quoted: set[str] = set()
    for item in items:
        if model is None or model.state != item.state:
            model, quoted = lab.model(item.state), set()
        exhibit, title = lab.exhibits()[item.exhibit], item_title(lab, item)
        content = lab.make_or_explain(model, exhibit, item.view[0] if item.view else None)
        if isinstance(content, Absent):
            if item in document.report(lab.id).items:
                yield Note(_("{label}: {problem}", label=title, problem=content.reason))
            continue
        source = provenance(lab, item)
        readings = [each for each in _readings_beside(lab, model, exhibit) if each.name not in quoted]
        quoted.update(each.name for each in readings)
        numbers = join(*(join(each.label, ": ", each.shown) for each in readings), separator="; ")
        parts = [source] * (source != last_source) + [_("Readouts: {numbers}.", numbers=numbers)] * bool(readings)
        note, last_source = join(*parts, separator=" "), source
        match content:
            case Figure():
                figure = content.within(*item.view) if item.view else content
                yield Captioned(figure, _("Figure {number} – {title}", number=next(figures), title=title), note)
            case Table():
                yield from _table_blocks(content, title, next(tables), note)
            case Prose():
                yield Prose(((Strong(title),), *content.paragraphs))
                yield from [Note(note)] if note else []


def _readings_beside(lab: Lab[Any], model: Model, exhibit: Exhibit[Any]) -> tuple[Reading, ...]:
    """The numbers that the window shows over this exhibit."""
    try:
        return lab.readings(model, next((page.readouts for page in lab.pages if exhibit in page.main), ()))
    except InputError:
        return ()  # The window showed none either.


def _cover(document: Document, lab: Lab[Any], title: Text) -> Cover:
    page, blank = document.title_page, "_" * 20
    variant: Text = _("Variant: {number}", number=blank)
    if variant_in(document, lab):
        truth = _("the truth was revealed") if document.is_revealed(lab.id) else _("the truth was not revealed")
        variant = _("Variant: {number} ({truth})", number=document.variant, truth=truth)
    return Cover(
        (_("Course: {name}", name=page.course or DEFAULT_COURSE),),
        (_("Report on lab {number}", number=lab.number), title),
        (
            _("Student: {name}", name=page.student or blank),
            _("Group: {name}", name=page.group or blank),
            _("Instructor: {name}", name=page.instructor or blank),
            variant,
        ),
    )


def _table_blocks(table: Table, title: Text, number: int, note: Text) -> Iterator[Block]:
    """A table too wide for the page continues below, with its first column repeated."""
    others = len(table.columns) - 1
    parts = -(-others // (MOST_COLUMNS - 1)) or 1
    width = -(-others // parts)
    cut = _("The first {shown} rows of {rows} are shown.", shown=MOST_ROWS, rows=len(table.rows))
    note = join(*filter(None, (cut if len(table.rows) > MOST_ROWS else "", table.footnote, note)), separator=" ")
    for part in range(parts):
        kept = (0, *range(1 + part * width, 1 + min((part + 1) * width, others)))
        rows = tuple(tuple(_printed(row[i]) for i in kept) for row in table.rows[:MOST_ROWS])
        caption = _("Table {number} – {title}", number=number, title=title)
        piece = replace(table, columns=tuple(table.columns[i] for i in kept), rows=rows)
        caption = _("Table {number}, continued", number=number) if part else caption
        yield Captioned(piece, caption, note if part == parts - 1 else "")


def _printed(cell: Cell) -> Cell:
    return cell.removeprefix("☑ ").removeprefix("☐ ") if isinstance(cell, str) else cell


def _answers(document: Document, lab_id: str, language: str) -> Iterator[Prose]:
    """Each question with its last answer, or nothing if the student answered none."""
    steps = current_lesson(document, lab_id).steps
    answers = [answer_to(document, lab_id, step) for step in steps]
    for number, (step, answer) in enumerate(zip(steps, answers, strict=True), 1):
        if step.question is None or not any(answers):
            continue
        result: Text = _("No answer.")
        if answer:
            choice = dict(enumerate(step.question.choices)).get(int(answer.given))
            result = _(
                "Answer: {given:6} ({verdict}; attempts: {attempts}).",
                given=in_language(choice.text, language) if choice else answer.given,
                verdict=_("right") if answer.right else _("wrong"),
                attempts=answer.attempts,
            )
        asked = (piece for paragraph in prose_of(step.question.ask, language).paragraphs for piece in (*paragraph, " "))
        yield Prose(((f"{number}. ", *asked, Strong(result)),))
