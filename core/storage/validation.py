"""Checks that a document read from a file makes sense, so that nothing later has to doubt it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import InputError, _
from practilab.core.course.lessons.format import lesson_of
from practilab.core.course.variants import MOST_VARIANTS
from practilab.core.framework.document import NO_RUNS, Document, LabState, Progress, ReportItem, Runs, StudyResult
from practilab.core.framework.edits import MOST_PINS
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import SEED, Number, Value
from practilab.core.labs import LABS
from practilab.core.studies import design


def _require(holds: object, part: str) -> None:
    if not holds:
        raise InputError(_("Its part “{part}” is not valid.", part=part))


def checked_document(document: Document) -> Document:
    """The document with every value in its proper type, and defaults for the values that it lacks."""
    _require({*document.labs, *document.reports, *document.progress, *document.revealed} <= LABS.keys(), "labs")
    _require(0 <= document.variant <= MOST_VARIANTS, "variant")
    for mark in document.bookmarks:
        _require(mark.lab in LABS and any(page.id == mark.page for page in LABS[mark.lab].pages), "bookmarks")
    return replace(
        document,
        labs={name: _state(lab, document.labs.get(name, lab.initial_state())) for name, lab in LABS.items()},
        reports={
            name: replace(report, items=tuple(_items(LABS[name], report.items)))
            for name, report in document.reports.items()
        },
        progress={name: _progress(LABS[name], progress) for name, progress in document.progress.items()},
        bookmarks=tuple(replace(mark, state=_state(LABS[mark.lab], mark.state)) for mark in document.bookmarks),
    )


def _values(lab: Lab[Any], values: dict[str, Value]) -> dict[str, Value]:
    return lab.initial_state().values | {name: lab.parameter(name).check(value) for name, value in values.items()}


def _state(lab: Lab[Any], state: LabState) -> LabState:
    if data := state.data:
        fewest, most = lab.needs.inputs
        _require(fewest <= len(data.x_names) <= most and len(data.x) <= lab.needs.most_rows + 10_000, "data")
        _require((data.y is not None) == lab.needs.output and (not data.keeps_truth or len(data.x_names) == 1), "data")
    _require(len(state.pins) <= MOST_PINS, "pins")
    for pin in state.pins:
        _require(pin.x.ndim == 1 and pin.x.shape == pin.y.shape, "pins")
        for name, value in pin.settings.items():
            if not isinstance(parameter := lab.parameter(name), Number):
                _require(parameter.check(value) == value, "pins")
    return replace(
        state,
        values=_values(lab, state.values),
        journal=_runs(state.journal),
        measured=_runs(state.measured),
        study=state.study and _study(lab, state.study),
    )


def _runs(runs: Runs) -> Runs:
    _require(runs.y.ndim == 1 and runs.u.size == MOST_INPUTS * len(runs.y), "runs")
    _require(not len(runs.y) or runs.u.shape == (len(runs.y), MOST_INPUTS), "runs")
    _require(not (np.abs(runs.y) > 1e50).any() and not (np.abs(runs.u) > 1e50).any(), "runs")
    return runs if runs.u.shape != NO_RUNS.u.shape else NO_RUNS  # An untouched lab then equals a new one.


def _study(lab: Lab[Any], result: StudyResult) -> StudyResult:
    study = replace(result.study, values=_values(lab, result.study.values))
    design.check(lab, study)
    trials, outcomes = result.trials, result.outcomes
    _require(trials.ndim == 4 and trials.shape[:3] == design.shape(lab, study) and trials.size, "study")
    _require(outcomes.shape[1:] == trials.shape and len(outcomes), "study")
    tuned = trials[:, :, : len(study.tuned)]
    _require(((tuned > 0) & np.isfinite(tuned)).all(), "study")
    return replace(result, study=study)


def _items(lab: Lab[Any], items: tuple[ReportItem, ...]) -> Iterator[ReportItem]:
    for item in items:
        _require(any(exhibit.id == item.exhibit for exhibit in lab.exhibits), "reports")
        state = _state(lab, item.state)
        # An item that its own state cannot draw shows nothing, and must not cost the user the whole file.
        if lab.exhibit(item.exhibit).when(lab.settings(state)):
            yield replace(item, state=state)


def _progress(lab: Lab[Any], progress: Progress) -> Progress:
    SEED.check(progress.seed or 0)
    # A later release may have shortened the built-in lesson.
    return replace(progress, step=min(max(progress.step, 0), len(lesson_of(lab.id, progress.lesson).steps)))
