"""The scene on view as the TOML of a step, for an instructor to paste into a lesson."""

from collections.abc import Container
from itertools import count
from typing import Any

import tomlkit

from practilab.core.base.text import _, show
from practilab.core.course import variants
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.loading import check_length
from practilab.core.data.dataset import Dataset
from practilab.core.data.examples import EXAMPLES, FROM_LESSON, data_title, is_own
from practilab.core.framework import edits
from practilab.core.framework.document import Document
from practilab.core.framework.lab import STUDY_PAGE, Lab, Page
from practilab.core.framework.parameters import Values
from practilab.core.framework.state import LabState
from practilab.core.framework.table_text import dataset_rows, separated


def step_text(document: Document, lab: Lab[Any], page: Page[Any], language: str) -> str:
    """While the built-in lesson is open, the text is a whole new lesson of one step."""
    state, has_lesson = document.labs[lab.id], bool(document.progress_in(lab.id).lesson)
    lesson = playing.current_lesson(document, lab.id)
    parts: dict[str, Any] = {} if has_lesson else {"lab": lab.id, "title": show(_("My lesson"), language), "goal": "…"}
    name = _unused("scene", {step.id for step in lesson.steps} if has_lesson else ())
    step: dict[str, Any] = {"id": name, "title": show(page.title, language), "text": "…"}
    parts["steps"] = [step]
    if page.id == STUDY_PAGE:
        ready_made = state.study.study.name if state.study else ""
        step |= ({"study": ready_made} if ready_made else {"own_study": True}) | {"report": [STUDY_PAGE]}
        return tomlkit.dumps(parts)
    start, key = edits.with_data(lab, lab.initial_state(), state.data), "set"
    if variants.is_on_view(document, lab):
        step["own"], start, key = True, variants.start_of(lab, document.variant), "change"
        start = start if state.variant else start.revealed()
    elif (data := state.data) and data.example in EXAMPLES and not is_own(data):
        step["example"] = data.example
    elif data:
        known = {table.name: table.text for table in lesson.tables}
        if data.example == FROM_LESSON and not data.edited and data.name in known and not data.excluded:
            step["table"] = data.name
        else:
            text, title = _as_csv(data), show(data_title(data), language) or "table"
            step["table"] = next((name for name in known if known[name].strip() == text.strip()), _unused(title, known))
            if step["table"] not in known:
                parts["tables"] = [{"name": step["table"], "text": tomlkit.string(f"\n{text}", multiline=True)}]
        step |= _columns(data, as_read="tables" not in parts and data.example == FROM_LESSON)
    if values := _changes(lab, start, state):
        step[key] = tomlkit.inline_table()
        step[key].update(values)
    step |= {"page": page.id, "report": [exhibit.id for exhibit in page.main if exhibit.when(state.settings)][:1]}
    return tomlkit.dumps(parts)


def _unused(name: str, taken: Container[str]) -> str:
    return next(each for number in count(1) if (each := f"{name}-{number}" if number > 1 else name) not in taken)


def _as_csv(data: Dataset) -> str:
    check_length(2 * data.x.size)  # The least that it can take, so that a huge table is not written out first.
    text = separated(dataset_rows(data), "en").replace("\r", "")
    check_length(len(text))
    return text


def _columns(data: Dataset, *, as_read: bool) -> dict[str, object]:
    if as_read:
        y, block = data.selection.y, data.selection.block
    else:
        y = () if data.y is None else (data.y_name,)
        block = "" if data.blocks is None else "block"
    return {key: value for key, value in (("x", list(data.x_names)), ("y", list(y)), ("block", block)) if value}


def _changes(lab: Lab[Any], start: LabState, state: LabState) -> Values:
    """Only those that take effect and do not follow from the others, as the rule follows from h."""

    def effect(each: LabState) -> Values:
        settings = each.settings
        return {name: each.values[name] for name, known in lab.parameters().items() if known.takes_effect(settings)}

    wanted = effect(state)
    values = {name: value for name, value in wanted.items() if value != start.values[name]}
    for name in list(values):
        others = {each: value for each, value in values.items() if each != name}
        if effect(edits.set_values(lab, start, others)) == wanted:
            values = others
    return values
