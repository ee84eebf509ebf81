"""Which exhibits a report has. Those of a lesson follow from its steps, in their order, however they were visited."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from practilab.core.base.text import Lowered, Text, _, join
from practilab.core.course.lessons import playing
from practilab.core.course.lessons.covering import covered_names, covering_steps
from practilab.core.course.lessons.format import Entry, Step, Words, in_language
from practilab.core.framework import edits
from practilab.core.framework.document import Amendment, Document, Report, ReportItem
from practilab.core.framework.lab import STUDY_PAGE, Lab, shown
from practilab.core.framework.state import LabState, Study

_OWN_SAMPLE = Step("data", "", "", own=True)


@dataclass(frozen=True)
class Part:
    """An item, with the student's own caption and comment, and what the lesson has for it."""

    item: ReportItem
    key: str | int
    """Where its amendment is filed or, if it was added by hand, its place among the report's items."""
    step: Step | None = None
    caption: Words = ""
    says: Words = ""
    removed: bool = False


def parts_of(document: Document, lab: Lab[Any]) -> tuple[Part, ...]:
    """With those that the student has removed, so that they can be put back."""
    report, steps = document.report(lab.id), playing.current_lesson(document, lab.id).steps
    added, parts = dict(enumerate(report.items)), list[Part]()
    by_hand = [subject_of(item) for item in report.items]
    for step in steps:
        parts += (part for part in _of_step(document, lab, step) if subject_of(part.item) not in by_hand)
        here = [place for place, item in added.items() if item.step == playing.key_of(document, lab.id, step)]
        parts += (Part(added.pop(place), place, step) for place in here)
    return *parts, *(Part(item, place) for place, item in added.items())


def of_view(document: Document, lab: Lab[Any]) -> tuple[Part, ...]:
    """Everything that the lab shows now, for a report that follows no lesson."""
    state, covered = document.labs[lab.id], covered_names(document, lab)
    exhibits = (each for each in shown(lab.exhibits().values(), state) if each.in_report(state.settings))
    return tuple(Part(ReportItem(each.id, state), "") for each in exhibits if each.id not in covered)


def initial_data(document: Document, lab: Lab[Any]) -> tuple[LabState, tuple[Part, ...]]:
    """The student's own sample, and what the lesson shows of it."""
    scene, entries = playing.scene_for(document, lab, _OWN_SAMPLE), playing.current_lesson(document, lab.id).data
    report = document.report(lab.id)
    return scene, tuple(
        _amended(report, f"initial {place} {entry.exhibit}", None, entry, edits.set_values(lab, scene, entry.set))
        for place, entry in enumerate(entries)
    )


def _amended(report: Report, key: str, step: Step | None, entry: Entry, state: LabState) -> Part:
    amendment = report.amendments.get(key, Amendment())
    item = ReportItem(entry.exhibit, state, amendment.caption, comment=amendment.comment)
    return Part(item, key, step, entry.caption, entry.says, amendment.removed)


def _of_step(document: Document, lab: Lab[Any], step: Step) -> Iterator[Part]:
    if (left := playing.state_on(document, lab.id, step)) is None:
        return
    key = playing.key_of(document, lab.id, step)
    studies, own_study = playing.work_on(document, lab.id, step).studies, playing.study_of(document, lab.id, step)
    covered = {name for _number, each in covering_steps(document, lab, step, step.own) for name in each.covers}

    def part(name: str, entry: Entry, state: LabState) -> Part:
        return _amended(document.report(lab.id), f"{key} {name}", step, entry, state)

    for place, entry in enumerate(step.entries):
        if entry.exhibit.startswith(STUDY_PAGE):
            if result := own_study or (None if step.has_study else left.study):
                yield part(f"{place} {entry.exhibit}", entry, replace(lab.initial_state(), study=result))
        elif entry.exhibit not in covered:
            state = left if entry.as_left else playing.scene_for(document, lab, step)
            state = replace(edits.set_values(lab, state, entry.set) if entry.set else state, study=None)
            if lab.exhibits()[entry.exhibit].when(state.settings):
                yield part(f"{place} {entry.exhibit}", entry, state)
    for result in studies:
        if result is not own_study:
            yield part(result.study.name, Entry(STUDY_PAGE), replace(lab.initial_state(), study=result))


def subject_of(item: ReportItem) -> object:
    """What an item shows. A study's exhibits depend only on the study, and the others on all but the study."""
    result = item.state.study
    if item.exhibit.startswith(STUDY_PAGE):
        return item.exhibit, result and (result.study, len(result.outcomes))
    return item.exhibit, replace(item.state, study=None)


def title_of(lab: Lab[Any], part: Part, language: str) -> Text:
    item, result = part.item, part.item.state.study
    given = item.caption or in_language(part.caption, language)
    if item.caption or not (item.exhibit.startswith(STUDY_PAGE) and result):
        return given or lab.exhibits()[item.exhibit].title_for(item.state.settings)
    study = result.study
    is_ready_made = study.name in lab.studies
    title = lab.studies[study.name][0] if is_ready_made else _what_was_swept(lab, study)
    if given:  # A lesson cannot know what the student will study.
        return given if is_ready_made else join(given, ": ", Lowered(title))
    return title if item.exhibit == STUDY_PAGE else _("{title}, in numbers", title=title)


def _what_was_swept(lab: Lab[Any], study: Study) -> Text:
    first, *others = (lab.readout(name).label for name in study.readouts)
    for label in others:
        first = _("{first} and {second}", first=first, second=Lowered(label))
    title = _("{readout} against “{parameter}”", readout=first, parameter=lab.parameter(study.sweep).label)
    if not study.compare:
        return title
    return _("{title}, for several values of “{parameter}”", title=title, parameter=lab.parameter(study.compare).label)


def add_item(document: Document, lab_id: str, item: ReportItem) -> Document:
    """It joins the present step's part of the report, unless it is there already."""
    step, report = playing.current_step(document, lab_id), document.report(lab_id)
    if any((subject_of(each), each.view) == (subject_of(item), item.view) for each in report.items):
        return document
    item = replace(item, step=playing.key_of(document, lab_id, step) if step else "")
    return document.with_report(lab_id, replace(report, items=(*report.items, item)))


def add_all(document: Document, lab: Lab[Any]) -> Document:
    """Whatever is on view and not in the report yet."""
    present = [subject_of(part.item) for part in parts_of(document, lab)]
    for part in of_view(document, lab):
        if subject_of(part.item) not in present:
            document = add_item(document, lab.id, part.item)
    return document


def with_report(document: Document, lab_id: str, **changes: Any) -> Document:
    """An empty report is dropped, so text that is typed and erased again leaves no step to undo."""
    reports = document.reports | {lab_id: replace(document.report(lab_id), **changes)}
    return replace(document, reports={name: each for name, each in reports.items() if each != Report()})


def amend(document: Document, lab_id: str, part: Part, **changes: Any) -> Document:
    """Change a part's `caption` or `comment`, or whether it is `removed`. One added by hand is removed for good."""
    report = document.report(lab_id)
    if isinstance(part.key, int):
        changed = () if changes.pop("removed", False) else (replace(report.items[part.key], **changes),)
        return with_report(document, lab_id, items=(*report.items[: part.key], *changed, *report.items[part.key + 1 :]))
    amendments = report.amendments | {part.key: replace(report.amendments.get(part.key, Amendment()), **changes)}
    kept = {key: each for key, each in amendments.items() if each != Amendment()}
    return with_report(document, lab_id, amendments=kept)


def can_swap(first: Part, second: Part) -> bool:
    """The lesson fixes the order of its own parts, and one added by hand stays with its step."""
    return isinstance(first.key, int) and isinstance(second.key, int) and first.step == second.step


def swap(document: Document, lab_id: str, first: Part, second: Part) -> Document:
    items = list(document.report(lab_id).items)
    items[int(first.key)], items[int(second.key)] = second.item, first.item
    return with_report(document, lab_id, items=tuple(items))
