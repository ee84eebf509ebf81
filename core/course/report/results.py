"""Figures and tables as a report has them: numbered, each with a sentence that refers to it, and a note."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from practilab.core.base.text import InputError, Lowered, Text, _, join, show
from practilab.core.course import variants
from practilab.core.course.lessons.format import filled, in_language, prose_of
from practilab.core.course.lessons.latex import drawing
from practilab.core.course.lessons.scenes import evaluate
from practilab.core.course.report.blocks import Anchor, Block, Captioned, Diagram, Note
from practilab.core.course.report.captions import captions_of
from practilab.core.course.report.parts import Part
from practilab.core.data.examples import credit, data_title, row_notices
from practilab.core.framework.lab import STUDY_PAGE, Lab
from practilab.core.framework.model import Model
from practilab.core.framework.parameters import Values
from practilab.core.framework.scene import Absent, Cell, Figure, Math, Prose, Strong, Table
from practilab.core.framework.state import LabState
from practilab.core.studies.exhibits import study_notices

MOST_ROWS = 200
MOST_COLUMNS = 13
_ALWAYS_TOLD = ("object", "formula", "law", "n", "noise")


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


def settings_that_matter(lab: Lab[Any], state: LabState) -> Values:
    """What describes a simulated sample, and whatever else is not as the lab or the variant has it at first."""
    start = variants.start_of(lab, state.variant.number) if state.variant else lab.initial_state()
    values = lab.essential_settings(state.controlled)
    return {name: value for name, value in values.items() if name in _ALWAYS_TOLD or value != start.values[name]}


def source_of(lab: Lab[Any], state: LabState) -> Text:
    """A sentence on where the numbers come from and how they were treated."""
    settings, data = settings_that_matter(lab, state), state.data
    source = join(*filter(None, (data_title(data), credit(data))), separator="; ") if data else Lowered(state.title())
    if not settings:
        return _("Data: {credit}.", credit=source)
    return _("Data: {source}, with {settings}.", source=source, settings=lab.in_words(settings))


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
        self._figures, self._tables = count(1), count(1)
        self._last_note: Text = ""

    def has_told(self, state: LabState) -> None:
        self._last_note = join(source_of(self._lab, state))

    def of_part(self, part: Part) -> Iterator[Block]:
        lab, item, title = self._lab, part.item, self._captions[id(part)]
        model = self._models.of(item.state)
        content = lab.make_or_explain(model, lab.exhibits()[item.exhibit], item.view[0] if item.view else None)
        if isinstance(content, Absent):
            if isinstance(part.key, int):  # The student added it, and should learn where it has gone.
                yield Note(_("{label}: {problem}", label=title, problem=content.reason))
            return
        yield Anchor(part.key)
        note, says = self._note(part, model), self._says(part)
        if isinstance(content, Prose):
            yield Prose((*(prose_of(says, "").paragraphs or [(Strong(join(title, ".")),)]), *content.paragraphs))
            yield from [Note(note)] if note else []
        else:
            zoomed = content.within(*item.view) if item.view and isinstance(content, Figure) else content
            yield from self.numbered(zoomed, title, says, note)
        if item.comment.strip():
            yield students_prose(item.comment)

    def numbered(
        self, content: Figure | Diagram | Table, title: Text, says: str = "", note: Text = ""
    ) -> Iterator[Block]:
        """First comes the sentence that refers to it."""
        is_table = isinstance(content, Table)
        number = next(self._tables if is_table else self._figures)
        *before, last = prose_of(says.strip().removesuffix("."), "").paragraphs or [(title,)]
        reference = (
            _(" (see Table {number}).", number=number) if is_table else _(" (see Figure {number}).", number=number)
        )
        yield Prose((*before, (*last, reference)))
        if isinstance(content, Table):
            yield from _table_blocks(content, _("Table {number} – {title}", number=number, title=title), number, note)
        else:
            yield Captioned(content, _("Figure {number} – {title}", number=number, title=title), note)

    def _says(self, part: Part) -> str:
        def value_of(formula: str) -> str:
            try:
                return show(evaluate(self._lab, part.item.state, formula, {}), self._language, 3)
            except InputError:  # The student has left the step with other settings.
                return "—"

        return filled(in_language(part.says, self._language), value_of)

    def _note(self, part: Part, model: Model) -> Text:
        lab, state = self._lab, part.item.state
        if part.item.exhibit.startswith(STUDY_PAGE) and state.study:
            sentences = [notice.text for notice in study_notices(lab, state.study)]
        else:
            sentences = [source_of(lab, state), *(row_notices(state.data) if state.data else ())]
            with suppress(InputError):
                sentences += filter(None, [model.method()])
                sentences += (notice.text for notice in lab.notices(model) if notice.warning)
        is_new, self._last_note = join(*sentences) != self._last_note, join(*sentences)
        return join(*sentences * is_new, *([] if part.says else self._numbers(part, model)), separator=" ")

    def _numbers(self, part: Part, model: Model) -> list[Text]:
        """Those that the window shows over this exhibit."""
        page = next((page for page in self._lab.pages if part.item.exhibit == page.main[0].id), None)
        with suppress(InputError):
            readings = [
                each for each in self._lab.readings(model, page.readouts if page else ()) if each.value is not None
            ]
            if readings:
                return [
                    _(
                        "Here {numbers}.",
                        numbers=tuple(join(Lowered(each.label), "\u00a0=\u00a0", each.shown) for each in readings),
                    )
                ]
        return []


def _table_blocks(table: Table, caption: Text, number: int, note: Text) -> Iterator[Block]:
    """A table too wide for the page continues below, with its first column repeated."""
    others = len(table.columns) - 1
    parts = -(-others // (MOST_COLUMNS - 1)) or 1
    width = -(-others // parts)
    cut = _("The first {shown} rows of {rows} are shown.", shown=MOST_ROWS, rows=len(table.rows))
    note = join(*filter(None, (cut if len(table.rows) > MOST_ROWS else "", table.footnote, note)), separator=" ")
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
