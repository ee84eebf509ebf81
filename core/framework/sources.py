"""The user's own tables and experiments, on view or set aside. They stay until the user removes them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from practilab.core.data.dataset import Dataset
from practilab.core.data.selection import Selection
from practilab.core.data.table import DataTable
from practilab.core.framework import edits
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import Value
from practilab.core.framework.state import LabState


def own_sources(document: Document, lab_id: str) -> list[LabState]:
    """The most recently seen comes first."""
    states = (document.labs[lab_id], *reversed(document.set_aside.get(lab_id, ())))
    return [state for state in states if state.own_work() is not None]


def show(document: Document, lab_id: str, state: LabState) -> Document:
    """Go back to an earlier state, such as a bookmark's. What was measured or studied since then stays."""
    for later in own_sources(document, lab_id):
        if state.is_real and later.is_real and later.serial == state.serial:
            state = state.with_work_of(later)
            break
    return document.with_lab(lab_id, replace(state, study=state.study or document.labs[lab_id].study))


def set_values(document: Document, lab: Lab[Any], state: LabState, changes: Mapping[str, Value]) -> LabState:
    """As edits.set_values, but turning to the real object takes up the latest experiment where it was left."""
    changed = edits.set_values(lab, state, changes)
    if changed.is_real and not state.is_real:
        latest = next((each for each in own_sources(document, lab.id) if each.is_real), None)
        if latest and state.gives_way_to(latest):
            return edits.set_values(lab, replace(latest, study=state.study), changes)
    return changed


def selection_in(document: Document, lab_id: str, table: DataTable) -> Selection:
    """The columns that the lab last took from a table, if any, with the table's present exclusions."""
    states = (document.labs[lab_id], *document.set_aside.get(lab_id, ()))
    last = next((each.data.selection for each in states if each.data and each.data.table is table), Selection())
    return replace(last, rows=document.tables.get(table, last.rows))


def show_data(document: Document, lab: Lab[Any], data: Dataset) -> Document:
    """A table comes back with the settings that it had, unless other columns are chosen."""
    state = edits.with_table(lab, document.labs[lab.id], data)
    for last in (document.labs[lab.id], *document.set_aside.get(lab.id, ())):
        if last.data and data.table and last.data.table is data.table:
            same_columns = last.data.selection.names == data.selection.names
            state = replace(last, data=data, study=state.study) if same_columns else state.with_work_of(last)
    return document.with_edit(lab.id, state)


def remove(document: Document, labs: Iterable[Lab[Any]], work: Hashable) -> Document:
    """Take own work out of these labs, and a table out of the list."""
    for lab in labs:
        if (state := document.labs[lab.id]).own_work() == work:
            document = document.with_lab(lab.id, edits.with_data(lab, state, None), discard=True)
    aside = {
        name: tuple(each for each in states if each.own_work() != work) for name, states in document.set_aside.items()
    }
    tables = {table: rows for table, rows in document.tables.items() if table is not work}
    return replace(document, set_aside={name: states for name, states in aside.items() if states}, tables=tables)


def newly_set_aside(before: Document, after: Document) -> Iterator[LabState]:
    for lab_id, states in after.set_aside.items():
        if states[-1].own_work() == before.labs[lab_id].own_work():
            yield states[-1]
