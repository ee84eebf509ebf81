"""Checks that a document read from a file makes sense, so that nothing later has to doubt it."""

from dataclasses import replace
from typing import Any

import numpy as np

from practilab.core.base.text import InputError, _
from practilab.core.course.lecture import LONGEST_REMARK, MOST
from practilab.core.data.selection import Needs
from practilab.core.framework.document import Bookmark, Document, Report
from practilab.core.framework.edits import MOST_PINS
from practilab.core.framework.lab import MOST_VARIANTS, Lab
from practilab.core.framework.parameters import SEED, Number, Values
from practilab.core.framework.state import LabState, StudyResult
from practilab.core.labs import LABS
from practilab.core.studies import design


def require(holds: object, part: str) -> None:
    if not holds:
        raise InputError(_("Its part “{part}” is not valid.", part=part))


def checked_document(document: Document) -> Document:
    """For a document whose states are checked already."""
    require({*document.reports, *document.progress, *document.revealed, *document.rules.labs} <= LABS.keys(), "labs")
    require(0 <= document.variant <= MOST_VARIANTS, "variant")
    for mark in document.bookmarks:
        _check_scene(LABS[mark.lab], mark)
    for progress in document.progress.values():
        SEED.check(progress.seed or 0)
    return replace(document, reports={name: _report(LABS[name], report) for name, report in document.reports.items()})


def _check_scene(lab: Lab[Any], scene: Bookmark) -> None:
    require(any(page.id == scene.page for page in lab.pages) and len(scene.remark) <= LONGEST_REMARK, "bookmarks")
    for field, known in (
        ("exhibits", set(lab.exhibits())),
        ("controls", {control.name for group in lab.groups for control in group.controls}),
        ("readouts", {readout.name for readout in lab.readouts}),
    ):
        names = getattr(scene, field) or ()
        require(len(known.intersection(names)) == len(names) <= MOST[field], "bookmarks")
    require(scene.zooms.keys() <= lab.exhibits().keys(), "bookmarks")
    require(all(-1e150 <= low <= high <= 1e150 for zoom in scene.zooms.values() for low, high in zoom), "bookmarks")


def _values(lab: Lab[Any], values: Values) -> Values:
    return lab.initial_state().values | {name: lab.parameter(name).check(value) for name, value in values.items()}


def checked_state(lab: Lab[Any], state: LabState) -> LabState:
    """The state with every value in its proper type, and defaults for the values that it lacks."""
    if data := state.data:
        needs, inputs = lab.needs or Needs(inputs=(0, 0)), len(data.x_names)
        require(needs.inputs[0] <= inputs <= needs.inputs[1] and len(data.x) <= needs.most_rows + 10_000, "data")
        require((data.y is not None) == needs.output and (not data.keeps_truth or inputs == 1), "data")
    require(len(state.pins) <= MOST_PINS, "pins")
    for pin in state.pins:
        require(pin.x.ndim == 1 and pin.x.shape == pin.y.shape, "pins")
        for name, value in pin.settings.items():
            if not isinstance(parameter := lab.parameter(name), Number):
                require(parameter.check(value) == value, "pins")
    return replace(state, values=_values(lab, state.values), study=state.study and checked_study(lab, state.study))


def checked_study(lab: Lab[Any], result: StudyResult) -> StudyResult:
    study = replace(result.study, values=_values(lab, result.study.values))
    design.check(lab, study)
    trials, outcomes = result.trials, result.outcomes
    require(trials.ndim == 4 and trials.shape[:3] == design.shape(lab, study) and trials.size, "study")
    require(outcomes.shape[1:] == trials.shape and len(outcomes), "study")
    tuned = trials[:, :, : len(study.tuned)]
    require(((tuned > 0) & np.isfinite(tuned)).all(), "study")
    return replace(result, study=study)


def _report(lab: Lab[Any], report: Report) -> Report:
    require(all(item.exhibit in lab.exhibits() for item in report.items), "reports")
    # An item that its own state cannot draw shows nothing, and must not cost the user the whole file.
    items = (item for item in report.items if lab.exhibits()[item.exhibit].when(item.state.settings))
    return replace(report, items=tuple(items))
