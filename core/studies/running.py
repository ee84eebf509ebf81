"""Runs a study's repeats in other processes. Each repeat depends only on its seed."""

import math
import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from practilab.core.base.arrays import Floats
from practilab.core.base.processes import in_order, workers
from practilab.core.base.text import InputError, _
from practilab.core.framework.lab import Lab
from practilab.core.framework.model import Model
from practilab.core.framework.parameters import SEED, Number
from practilab.core.framework.state import LabState, Study, StudyResult
from practilab.core.simulation.streams import derived_seeds
from practilab.core.studies.design import cells, check, shape

_PILOT_REPEATS = 10
_PILOT_TRIALS = 14
_SPREAD = 1.7 ** np.linspace(-1, 1, 6)
"""The trials of a tuned parameter, around the best value that the pilot repeats found."""
_REPORT_EVERY = 0.25
_MOST_PROCESSES = 4


def _read(lab: Lab[Any], state: LabState, seed: int, name: str, tuned: str, trials: Floats) -> list[float]:
    """The readout at each trial value of the tuned parameter."""
    parameter = lab.parameter(tuned)
    held, kind = state.with_values({**SEED.to(seed), **parameter.implies}), type(parameter.default)
    return [_number(lab, lab.model(held.with_values(parameter.to(kind(trial)))), name) for trial in trials]


def _number(lab: Lab[Any], model: Model, name: str) -> float:
    readings = lab.readings(model, [lab.readout(name)])
    value = readings[0].value if readings else None
    return float(value) if isinstance(value, int | float) else math.nan


def choose_trials(lab: Lab[Any], study: Study) -> Floats:
    """Where to try each tuned parameter. All repeats must use the same values, so a few choose for all."""
    if not study.tuned:
        return np.full((*shape(lab, study), 1), np.nan)
    trials = np.full((*shape(lab, study), len(_SPREAD)), np.nan)
    seeds = derived_seeds(study.seed, _PILOT_REPEATS)
    for place, state in cells(lab, study):
        slider_ranges = lab.model(state.with_values(SEED.to(seeds[0]))).slider_ranges()
        for index, (name, tuned) in enumerate(zip(study.readouts, study.tuned, strict=True)):
            parameter, span = lab.parameter(tuned), slider_ranges[tuned]
            assert isinstance(parameter, Number)
            wide = np.geomspace(span.low, span.high, _PILOT_TRIALS)
            errors = np.median([_read(lab, state, seed, name, tuned, wide) for seed in seeds], axis=0)
            # The lowest few trials vote, which places the minimum between them.
            votes = np.nan_to_num(np.nanmin(errors, initial=np.inf) / errors) ** 8 + 1e-300
            near = np.exp(np.average(np.log(wide), weights=votes)) * _SPREAD
            if parameter.whole:
                near = np.clip((near * min(1, span.high / near[-1])).round(), span.low, span.high)
            trials[(*place, index)] = near
    return trials


def run_repeats(lab: Lab[Any], study: Study, trials: Floats, seeds: tuple[int, ...]) -> Floats:
    outcomes = np.full((len(seeds), *trials.shape), np.nan)
    states = list(cells(lab, study))
    for repeat, seed in enumerate(seeds):
        for place, state in states:
            try:
                _fill_cell(outcomes[(repeat, *place)], lab, study, state, seed, trials[place])
            except InputError as error:
                cell = lab.describe({name: state.values[name] for name in (study.sweep, study.compare) if name})
                raise InputError(_("The study stopped at “{cell}”. {why}", cell=cell, why=error.message)) from None
    return outcomes


def _fill_cell(outcomes: Floats, lab: Lab[Any], study: Study, state: LabState, seed: int, trials: Floats) -> None:
    model = lab.model(state.with_values(SEED.to(seed)))
    for index, name in enumerate((*study.readouts, *study.theory)):
        if index < len(study.tuned):
            outcomes[index] = _read(lab, state, seed, name, study.tuned[index], trials[index])
        else:
            outcomes[index] = _number(lab, model, name)


def run_study(lab: Lab[Any], study: Study) -> Iterator[StudyResult]:
    """Ever fuller results, the last one complete. Leaving early, or a cancellation, ends the processes."""
    check(lab, study)
    seeds, batch = derived_seeds(study.seed, study.repeats), max(1, study.repeats // 100)
    batches = [seeds[first : first + batch] for first in range(0, len(seeds), batch)]
    with workers(min(os.cpu_count() or 1, _MOST_PROCESSES)) as processes:
        (trials,) = in_order(processes, partial(choose_trials, lab), [study])
        done: list[Floats] = []
        reported = 0.0
        for outcomes in in_order(processes, partial(run_repeats, lab, study, trials), batches):
            done.append(outcomes)
            if len(done) == len(batches) or time.monotonic() > reported + _REPORT_EVERY:
                reported = time.monotonic()
                yield StudyResult(study, trials, np.concatenate(done))
