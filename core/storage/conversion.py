"""Between the document and the present format. Either can change, and then only this module follows."""

from dataclasses import fields, replace
from functools import cache, partial
from typing import Any

import numpy as np
from msgspec.structs import asdict

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.course.lessons.loading import lesson_of
from practilab.core.course.lessons.playing import current_step
from practilab.core.framework.document import (
    Amendment,
    Answer,
    Bookmark,
    Document,
    Progress,
    Report,
    ReportItem,
    Rules,
    StepWork,
    TitlePage,
)
from practilab.core.framework.sources import own_sources
from practilab.core.framework.state import LabState, Pin, Study, StudyResult
from practilab.core.labs import LABS, new_document
from practilab.core.labs.doe.journal import NO_RUNS, Runs
from practilab.core.labs.doe.state import DoeState
from practilab.core.storage import version_2 as saved
from practilab.core.storage.data_conversion import (
    Fetch,
    Store,
    live_data,
    live_rows,
    live_table,
    saved_data,
    saved_selection,
    saved_table,
    selected_data,
)
from practilab.core.storage.migrations import Json
from practilab.core.storage.validation import checked_document, checked_state, checked_study, require


def to_saved(document: Document, store: Store) -> saved.Work:
    # A state that shows an unlisted table adds it to these.
    tables = {table: place for place, table in enumerate(document.tables)}

    def study(live: StudyResult) -> saved.StudyResult:
        return saved.StudyResult(saved.Study(**_fields(live.study)), store(live.trials), store(live.outcomes))

    def runs(live: Runs) -> saved.Runs:
        return saved.Runs(store(live.u), store(live.y))

    def experiment(live: DoeState) -> Json:
        return {
            "journal": runs(live.journal) if len(live.journal.y) else None,
            "continued": tuple((columns, runs(added)) for columns, added in live.continued.items()),
            "stated": tuple(sorted(live.stated)),
        }

    def state(live: LabState) -> saved.State:
        data, selection = None, None
        if live.data and live.data.table:
            selection = saved_selection(live.data.selection, tables.setdefault(live.data.table, len(tables)))
        elif live.data:
            data = saved_data(live.data, store)
        return saved.State(
            live.values,
            data,
            selection,
            tuple(saved.Pin(store(pin.x), store(pin.y), pin.settings) for pin in live.pins),
            study(live.study) if live.study else None,
            live.serial,
            live.variant.number if live.variant else 0,
            **(experiment(live) if isinstance(live, DoeState) else {}),
        )

    def report(live: Report) -> saved.Report:
        items = (saved.ReportItem(**_fields(item, state=state(item.state))) for item in live.items)
        amendments = {key: saved.Amendment(**_fields(each)) for key, each in live.amendments.items()}
        return saved.Report(tuple(items), live.conclusions, amendments)

    def step_work(live: StepWork) -> saved.StepWork:
        left = state(live.state) if live.state else None
        return saved.StepWork(**_fields(live, state=left, studies=tuple(map(study, live.studies))))

    def progress(lab_id: str, live: Progress) -> saved.Progress:
        step = current_step(document, lab_id)
        answers = {key: saved.Answer(**_fields(each)) for key, each in live.answers.items()}
        works = {key: step_work(each) for key, each in live.works.items()}
        return saved.Progress(step.id if step else "", answers, live.lesson, live.seed, works)

    return saved.Work(
        {name: state(each) for name, each in document.labs.items()},
        {name: report(each) for name, each in document.reports.items()},
        saved.TitlePage(**_fields(document.title_page)),
        {name: progress(name, each) for name, each in document.progress.items()},
        document.variant,
        document.revealed,
        tuple(saved.Bookmark(**_fields(mark, state=state(mark.state))) for mark in document.bookmarks),
        {name: tuple(map(state, states)) for name, states in document.set_aside.items()},
        tuple(saved_table(table, document.tables.get(table), store) for table in tables),
        saved.Rules(**_fields(document.rules)),
    )


def from_saved(work: saved.Work, fetch: Fetch) -> Document:
    tables = [live_table(part, fetch) for part in work.tables]
    listed = {table: live_rows(part.listed) for table, part in zip(tables, work.tables, strict=True) if part.listed}
    # Scenes that shared their data share them again.
    plain, selected = cache(partial(live_data, fetch=fetch)), cache(partial(selected_data, tables=tables))

    def study(part: saved.StudyResult) -> StudyResult:
        return StudyResult(Study(**asdict(part.study)), fetch(part.trials), fetch(part.outcomes))

    def journal(part: saved.Runs) -> Runs:
        runs = Runs(fetch(part.u), fetch(part.y))
        require(runs.y.ndim == 1 and runs.u.shape == (len(runs.y), MOST_INPUTS), "journal")
        require(not (np.abs(runs.y) > 1e50).any() and not (np.abs(runs.u) > 1e50).any(), "journal")
        return runs

    def state(lab_id: str, part: saved.State) -> LabState:
        require(lab_id in LABS, "labs")
        lab, data = LABS[lab_id], None
        if part.selection:
            data = selected(part.selection)
        elif part.data:
            data = plain(part.data)
        live = lab.state_type(
            part.values,
            data,
            tuple(Pin(fetch(pin.x), fetch(pin.y), pin.settings) for pin in part.pins),
            study(part.study) if part.study else None,
            part.serial,
            lab.variant(part.variant) if part.variant else None,
        )
        if isinstance(live, DoeState):
            live = replace(
                live,
                journal=journal(part.journal) if part.journal else NO_RUNS,
                continued={columns: journal(added) for columns, added in part.continued},
                stated=frozenset(part.stated),
            )
        return checked_state(lab, live)

    def report(lab_id: str, part: saved.Report) -> Report:
        items = (
            ReportItem(item.exhibit, state(lab_id, item.state), item.caption, item.view, item.comment, item.step)
            for item in part.items
        )
        amendments = {key: Amendment(**asdict(each)) for key, each in part.amendments.items()}
        return Report(tuple(items), part.conclusions, amendments)

    def step_work(lab_id: str, part: saved.StepWork) -> StepWork:
        studies = tuple(checked_study(LABS[lab_id], study(each)) for each in part.studies)
        return StepWork(state(lab_id, part.state) if part.state else None, studies, part.cells, part.uncovered)

    def progress(lab_id: str, part: saved.Progress) -> Progress:
        require(lab_id in LABS, "labs")
        # If a later release has dropped the step, the lesson opens at its goal.
        numbers = {step.id: number for number, step in enumerate(lesson_of(lab_id, part.lesson).steps, 1)}
        answers = {key: Answer(**asdict(each)) for key, each in part.answers.items()}
        works = {key: step_work(lab_id, each) for key, each in part.works.items()}
        return Progress(numbers.get(part.step, 0), answers, part.lesson, part.seed, works)

    def bookmark(part: saved.Bookmark) -> Bookmark:
        converted: Json = {"state": state(part.lab, part.state)}
        return Bookmark(**asdict(part) | converted)

    document = Document(
        new_document().labs | {name: state(name, each) for name, each in work.labs.items()},
        {name: report(name, each) for name, each in work.reports.items()},
        TitlePage(**asdict(work.title_page)),
        {name: progress(name, each) for name, each in work.progress.items()},
        work.variant,
        work.revealed,
        tuple(map(bookmark, work.bookmarks)),
        {name: tuple(state(name, each) for each in states) for name, states in work.set_aside.items() if states},
        rules=Rules(**asdict(work.rules)),
    )
    for lab_id in document.labs:  # Version 1 has no list of tables.
        for each in own_sources(document, lab_id):
            if each.data and each.data.table:
                listed.setdefault(each.data.table, each.data.selection.rows)
    return checked_document(replace(document, tables=listed))


def _fields(live: Any, **converted: object) -> Json:
    """Passed as keywords, a field that the format lacks raises an error. It is never dropped in silence."""
    return {field.name: getattr(live, field.name) for field in fields(live)} | converted
