"""Figures and tables as a report has them: numbered, each with a sentence that refers to it, and a note."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from practilab.core.base.text import InputError, Text, _, join, on_paper, show
from practilab.core.course.lessons.format import filled, in_language, prose_of
from practilab.core.course.lessons.latex import drawing
from practilab.core.course.lessons.scenes import evaluate
from practilab.core.course.report.blocks import Anchor, Block, Captioned, Diagram, Note
from practilab.core.course.report.captions import captions_of
from practilab.core.course.report.notes import numbers_note, sample_note, source_of, study_note
from practilab.core.course.report.parts import Part, subject_of, title_of
from practilab.core.framework.lab import STUDY_PAGE, Lab
from practilab.core.framework.model import Model
from practilab.core.framework.scene import Absent, Cell, Figure, Math, Prose, Strong, Table
from practilab.core.framework.state import LabState, StudyResult

MOST_ROWS = 200
MOST_COLUMNS = 13


def students_prose(text: str) -> Prose:
    """A line is a paragraph, and $…$ is a formula. One that cannot be typeset stays as it was typed."""

    def checked(piece: Math) -> Text | Math:
        try:
            drawing(str(piece.parts[0]))
        except InputError:
            return f"${piece.parts[0]}$"
        return piece

    paragraphs = prose_of("\n\n".join(text.splitlines()), "").paragraphs
    return Prose(
        tuple(tuple(checked(each) if isinstance(each, Math) else each for each in pieces) for pieces in paragraphs)
    )


def unbroken(text: Text, language: str) -> str:
    """So that no line starts with the number that ends a bracket, as in “(see Figure 3)”."""
    return re.sub(r" (?=\d+\))", "\u00a0", show(text, language))


class Models:
    """One model for each state, so that neither the next figure nor the next preview fits it again."""

    def __init__(self, lab: Lab[Any]) -> None:
        self._lab, self._known = lab, list[Model]()

    def of(self, state: LabState) -> Model:
        if (model := next((each for each in self._known if each.state == state), None)) is None:
            self._known.append(model := self._lab.model(state))
        return model


class Results:
    """Turns parts into blocks. It numbers them, and says of each state only once what it has to."""

    def __init__(self, lab: Lab[Any], parts: Sequence[Part], language: str, models: Models) -> None:
        self._lab, self._language, self._models = lab, language, models
        self._captions = dict(zip(map(id, parts), captions_of(lab, parts, language), strict=True))
        self._last_note: tuple[Text, ...] = ()
        self._last_study: StudyResult | None = None
        self._printed: list[tuple[object, bool, int]] = []
        """What each figure or table shows, whether it is a table, and its number."""

    def has_told(self, state: LabState) -> None:
        """The report has just said where this state's data come from, so the next note need not."""
        self._last_note = (source_of(self._lab, state),)

    def of_part(self, part: Part) -> Iterator[Block]:
        lab, item, caption = self._lab, part.item, self._captions[id(part)]
        model = self._models.of(item.state)
        content = lab.make_or_explain(model, lab.exhibits()[item.exhibit], item.view[0] if item.view else None)
        if isinstance(content, Absent):
            if isinstance(part.key, int):  # The student added it, and should learn where it has gone.
                yield from (Anchor(part.key), Note(_("{label}: {problem}", label=caption, problem=content.reason)))
            return
        yield Anchor(part.key)
        says, subject = self._says(part), (subject_of(item), item.view, item.caption)
        if isinstance(content, Prose):
            body = (
                tuple(each if isinstance(each, Math | Strong) else on_paper(each) for each in pieces)
                for pieces in content.paragraphs
            )
            yield Prose((*(prose_of(says, "").paragraphs or [(Strong(join(caption, ".")),)]), *body))
            if note := self._note(part, model):
                yield Note(note)
        elif earlier := next((each for each in self._printed if each[0] == subject), None):
            yield _referring(says, *earlier[1:], title_of(lab, part, self._language), self._language)
        else:
            zoomed = content.within(*item.view) if item.view and isinstance(content, Figure) else content
            title = title_of(lab, part, self._language)
            yield from self.numbered(zoomed, caption, says, self._note(part, model), title, subject)
        if item.comment.strip():
            yield students_prose(item.comment)

    def numbered(
        self,
        content: Figure | Diagram | Table,
        caption: Text,
        says: str = "",
        note: Text = "",
        title: Text = "",
        subject: object = None,
    ) -> Iterator[Block]:
        """First comes the sentence that refers to it. A later part on the same `subject` will only refer to it."""
        is_table = isinstance(content, Table)
        number = 1 + sum(each[1] == is_table for each in self._printed)
        self._printed.append((subject, is_table, number))
        yield _referring(says, is_table, number, title, self._language)
        if isinstance(content, Table):
            yield from _table_blocks(content, _("Table {number} – {title}", number=number, title=caption), number, note)
        else:
            yield Captioned(content, _("Figure {number} – {title}", number=number, title=caption), note)

    def _says(self, part: Part) -> str:
        def value_of(formula: str) -> str:
            try:
                return show(evaluate(self._lab, part.item.state, formula, {}), self._language, 3)
            except InputError:  # The student has left the step with other settings.
                return "—"

        return filled(in_language(part.says, self._language), value_of)

    def _note(self, part: Part, model: Model) -> Text:
        """What the note before it has said is not said again."""
        lab, item = self._lab, part.item
        study = item.state.study if item.exhibit.startswith(STUDY_PAGE) else None
        sentences = tuple(map(on_paper, study_note(lab, study, item.exhibit) if study else sample_note(lab, model)))
        goes_on = study is self._last_study and all(each in sentences for each in self._last_note)
        told = self._last_note if goes_on else ()
        fresh = [each for each in sentences if each not in told]
        self._last_note, self._last_study = sentences, study
        return join(*fresh, *(() if part.says else numbers_note(lab, model, item.exhibit)), separator=" ")


def _referring(says: str, is_table: bool, number: int, title: Text, language: str) -> Prose:
    if paragraphs := prose_of(says.strip().removesuffix("."), "").paragraphs:
        end = _(" (see Table {number}).", number=number) if is_table else _(" (see Figure {number}).", number=number)
        return Prose((*paragraphs[:-1], (*paragraphs[-1], unbroken(end, language))))
    if is_table:
        return Prose(((_("Table {number} gives the numbers for “{title}”.", number=number, title=title),),))
    return Prose(((_("Figure {number} shows the plot “{title}”.", number=number, title=title),),))


def _table_blocks(table: Table, caption: Text, number: int, note: Text) -> Iterator[Block]:
    """A table too wide for the page continues below, with its first column repeated."""
    others = len(table.columns) - 1
    parts = math.ceil(others / (MOST_COLUMNS - 1)) or 1
    width = math.ceil(others / parts)
    cut = _("The first {shown} rows of {rows} are shown.", shown=MOST_ROWS, rows=len(table.rows))
    sentences = cut if len(table.rows) > MOST_ROWS else "", on_paper(table.footnote), note
    note = join(*filter(None, sentences), separator=" ")
    order = range(len(table.rows))[:: -1 if table.newest_first else 1][:MOST_ROWS]
    printed = [table.rows[index] for index in order]
    strong = frozenset(place for place, index in enumerate(order) if index in table.strong_rows)
    for part in range(parts):
        kept = (0, *range(1 + part * width, 1 + min((part + 1) * width, others)))
        rows = tuple(tuple(_printed(row[i]) for i in kept) for row in printed)
        piece = replace(table, columns=tuple(table.columns[i] for i in kept), rows=rows, strong_rows=strong)
        caption = _("Table {number}, continued", number=number) if part else caption
        yield Captioned(piece, caption, note if part == parts - 1 else "")


def _printed(cell: Cell) -> Cell:
    return cell.removeprefix("☑ ").removeprefix("☐ ") if isinstance(cell, str) else cell
