"""The user's own tables and experiments, on view or set aside. They stay until the user removes them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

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
    """A study's result belongs to no source, so it stays unless the state has its own."""
    return document.with_lab(lab_id, replace(state, study=state.study or document.labs[lab_id].study))


def revisit(document: Document, lab_id: str, state: LabState) -> Document:
    """Show an earlier state, such as a bookmark's, with the measurements that were typed since."""
    updated = (state.updated_from(later) for later in own_sources(document, lab_id))
    return show(document, lab_id, next(filter(None, updated), state))


def set_values(document: Document, lab: Lab[Any], state: LabState, changes: Mapping[str, Value]) -> LabState:
    """As edits.set_values, but turning to the real object takes up the latest experiment where it was left."""
    changed = edits.set_values(lab, state, changes)
    if changed.is_real and not state.is_real:
        for source in own_sources(document, lab.id):
            if source.is_real:
                return edits.set_values(lab, replace(source, study=state.study), changes)
    return changed


def newly_set_aside(before: Document, after: Document) -> Iterator[LabState]:
    for lab_id, states in after.set_aside.items():
        if states[-1].own_work() == before.labs[lab_id].own_work():
            yield states[-1]
