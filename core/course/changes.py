"""What differs between two documents: its name, for Undo and Redo, and where it can be seen."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import Enum, auto
from typing import Any

from practilab.core.base.text import InputError, Text, _, join
from practilab.core.framework import edits
from practilab.core.framework.document import Document, Progress, Report
from practilab.core.framework.lab import STUDY_PAGE, Lab
from practilab.core.framework.sources import own_sources
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS

_MOST_LABELS = 2


class Place(Enum):
    PAGE = auto()
    GUIDE = auto()
    REPORT = auto()
    BOOKMARKS = auto()
    NOWHERE = auto()


@dataclass(frozen=True)
class Change:
    name: Text
    place: Place
    lab: str = ""
    """Empty for what all the labs share."""
    pages: tuple[str, ...] = ()
    """Those that can show it."""
    field: str = ""
    """The parameter, or the field of the report."""
    row: int = -1
    """The first entry that differs, in a list."""


def changes_between(old: Document, new: Document) -> list[Change]:
    """At least one. What only followed from a change, as a lab's settings follow a lesson's step, is left out."""
    found = []
    if old.variant != new.variant:
        found.append(Change(_("choice of the variant"), Place.NOWHERE))
        old = replace(old, labs=new.labs, set_aside=new.set_aside, progress=new.progress)
    for lab in LABS.values():
        found += _in_lab(lab, old, new)
    if old.tables != new.tables:  # Every lab that shows the table follows, so this is said once.
        name = _("excluded rows") if old.tables.keys() == new.tables.keys() else _("source of the data")
        found = [each for each in found if each.name != _("source of the data")]
        found.append(Change(name, Place.NOWHERE))
    if old.title_page != new.title_page:
        field = next(name for name, text in asdict(old.title_page).items() if text != getattr(new.title_page, name))
        found.append(Change(_("title page of the report"), Place.REPORT, field=field))
    if old.bookmarks != new.bookmarks:
        found.append(Change(_("scenes"), Place.BOOKMARKS, row=_first_difference(old.bookmarks, new.bookmarks)))
    return found or [Change(_("last change"), Place.NOWHERE)]


def _in_lab(lab: Lab[Any], old: Document, new: Document) -> Iterator[Change]:
    was, now = old.progress_in(lab.id), new.progress_in(lab.id)
    if was.answers != now.answers:
        yield Change(_("answer in the lesson"), Place.GUIDE, lab.id)
    if step := _step_name(was, now):
        yield Change(step, Place.GUIDE, lab.id)
    elif was.works != now.works and old.labs[lab.id].study is new.labs[lab.id].study:
        yield Change(_("work on the lesson's step"), Place.GUIDE, lab.id)
    elif old.revealed.get(lab.id) != new.revealed.get(lab.id):
        yield Change(_("revealing the truth"), Place.PAGE, lab.id, _sample_pages(lab))
    elif _sources_differ(lab.id, old, new):
        yield Change(_("source of the data"), Place.PAGE, lab.id, _sample_pages(lab))
    elif old.labs[lab.id] != new.labs[lab.id]:
        yield _in_state(lab, old.labs[lab.id], new.labs[lab.id])
    yield from _in_report(lab, old.report(lab.id), new.report(lab.id))


def _sources_differ(lab_id: str, old: Document, new: Document) -> bool:
    """Whether one of the user's own was set aside, brought back or removed."""
    if old.set_aside.get(lab_id) != new.set_aside.get(lab_id):
        return True
    return len(own_sources(old, lab_id)) > len(own_sources(new, lab_id))


def _step_name(old: Progress, new: Progress) -> Text:
    if old.lesson != new.lesson:
        return _("choice of the lesson")
    return _("step of the lesson") if (old.step, old.seed) != (new.step, new.seed) else ""


def _in_report(lab: Lab[Any], old: Report, new: Report) -> Iterator[Change]:
    if old.conclusions != new.conclusions:
        yield Change(_("conclusions of the report"), Place.REPORT, lab.id, field="conclusions")
    if (old.items, old.amendments) != (new.items, new.amendments):
        row = _first_difference(old.items, new.items)
        keys = (key for key in old.amendments | new.amendments if old.amendments.get(key) != new.amendments.get(key))
        yield Change(_("figures and tables of the report"), Place.REPORT, lab.id, field=next(keys, ""), row=row)


def _in_state(lab: Lab[Any], old: LabState, new: LabState) -> Change:
    pages = _sample_pages(lab)
    if old.data is not new.data or old.variant != new.variant:
        name = _("edit of the points") if new.data and new.data.edited else _("source of the data")
    elif old.values != new.values:
        return _in_settings(lab, old, new)
    elif old.pins != new.pins:
        name, pages = _("pinned curves"), tuple(page.id for page in lab.pages if lab.main_figure in page.main)
    elif old.study is not new.study:
        name, pages = _("result of the study"), (STUDY_PAGE,)
    else:  # What remains is the lab's own part of its state.
        name = _("typed measurements") if new.is_real else _("runs of the experiment")
    return Change(name, Place.PAGE, lab.id, pages)


def _in_settings(lab: Lab[Any], old: LabState, new: LabState) -> Change:
    names = [name for name in lab.parameters() if old.values[name] != new.values[name]]
    if len(names) > 1:
        names = next(([name] for name in names if _explains(lab, name, old, new)), names)
    labels = [lab.parameter(name).label for name in names]
    pages = next((each.pages for each in lab.groups if any(control.name == names[0] for control in each.controls)), ())
    title = join(*labels, separator=", ") if len(labels) <= _MOST_LABELS else _("settings of the lab")
    return Change(title, Place.PAGE, lab.id, tuple(page.id for page in pages) or _sample_pages(lab), names[0])


def _explains(lab: Lab[Any], name: str, old: LabState, new: LabState) -> bool:
    """Whether the other values follow from setting this one, as the rule follows from typing h."""
    with suppress(InputError):
        return edits.set_values(lab, old, {name: new.values[name]}).values == new.values
    return False


def _sample_pages(lab: Lab[Any]) -> tuple[str, ...]:
    return tuple(page.id for page in lab.pages if page.id != STUDY_PAGE)


def _first_difference(old: tuple[object, ...], new: tuple[object, ...]) -> int:
    return next((row for row, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
