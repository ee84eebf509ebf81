"""Runs a study's repeats in other processes. Each repeat depends only on its seed."""

import math
import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from practilab.core.arrays import Floats
from practilab.core.cancelling import checkpoint
from practilab.core.document import LabState, Study, StudyResult
from practilab.core.lab import Lab
from practilab.core.labs import LABS
from practilab.core.parameters import Number, Option
from practilab.core.streams import derived_seeds
from practilab.core.studies.design import cells, check, shape
from practilab.core.text import InputError, _

_PILOT_REPEATS = 10
_PILOT_TRIALS = 14
_SPREAD = 1.7 ** np.linspace(-1, 1, 6)
"""The trials of a tuned parameter, around the best value that the pilot repeats found."""
_REPORT_EVERY = 0.15
_MOST_PROCESSES = 4


def _read(lab: Lab[Any], state: LabState, seed: int, name: str, tuned: str, trials: Floats) -> list[float]:
    """The readout at each trial value of the tuned parameter, or just once if nothing is tuned."""
    found = []
    for trial in trials.tolist():
        values = state.values | {"seed": seed}
        if tuned:
            values |= {**lab.parameter(tuned).implies, tuned: trial}
        found.append(_number(lab, lab.model(replace(state, values=values)), name))
    return found


def _number(lab: Lab[Any], model: Any, name: str) -> float:
    readings = lab.readings(model, [name])
    value = readings[0].value if readings else None
    if isinstance(value, Option):
        raise InputError(_("“{label}” is not a number, so it cannot be studied.", label=readings[0].label))
    return math.nan if value is None else float(value)


def choose_trials(lab_id: str, study: Study) -> Floats:
    """Where to try each tuned parameter. All repeats must use the same values, so a few choose for all."""
    lab = LABS[lab_id]
    if not study.tuned:
        return np.full((*shape(lab, study), 1), np.nan)
    trials = np.full((*shape(lab, study), len(_SPREAD)), np.nan)
    seeds = derived_seeds(study.seed, _PILOT_REPEATS)
    for place, state in cells(lab, study):
        dials = lab.model(replace(state, values=state.values | {"seed": seeds[0]})).dials()
        for index, (name, tuned) in enumerate(zip(study.readouts, study.tuned, strict=True)):
            parameter, dial = lab.parameter(tuned), dials[tuned]
            assert isinstance(parameter, Number)
            wide = np.geomspace(dial.low, dial.high, _PILOT_TRIALS)
            errors = np.median([_read(lab, state, seed, name, tuned, wide) for seed in seeds], axis=0)
            # The lowest few trials vote, which places the minimum between them.
            votes = np.nan_to_num(np.nanmin(errors, initial=np.inf) / errors) ** 8 + 1e-300
            near = np.exp(np.average(np.log(wide), weights=votes)) * _SPREAD
            if parameter.whole:
                near = np.clip((near * min(1, dial.high / near[-1])).round(), dial.low, dial.high)
            trials[(*place, index)] = near
    return trials


def run_repeats(lab_id: str, study: Study, trials: Floats, seeds: tuple[int, ...]) -> Floats:
    lab, names = LABS[lab_id], (*study.readouts, *study.theory)
    outcomes = np.full((len(seeds), *trials.shape), np.nan)
    states = list(cells(lab, study))
    for repeat, seed in enumerate(seeds):
        for place, state in states:
            model = lab.model(replace(state, values=state.values | {"seed": seed}))
            for index, name in enumerate(names):
                if index < len(study.tuned):
                    found = _read(lab, state, seed, name, study.tuned[index], trials[(*place, index)])
                else:
                    found = [_number(lab, model, name)]
                outcomes[(repeat, *place, index)] = found
    return outcomes


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl+C too, and ends the pool.


def run_study(lab_id: str, study: Study) -> Iterator[StudyResult]:
    """Ever fuller results, the last one complete. Leaving early, or a cancellation, ends the processes."""
    check(LABS[lab_id], study)
    seeds, batch = derived_seeds(study.seed, study.repeats), max(1, study.repeats // 100)
    batches = [seeds[first : first + batch] for first in range(0, len(seeds), batch)]
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    with multiprocessing.get_context("spawn").Pool(processes, _ignore_interrupts) as pool:
        trials = _next(pool.imap(partial(choose_trials, lab_id), [study]))
        results = pool.imap(partial(run_repeats, lab_id, study, trials), batches)
        done: list[Floats] = []
        reported = 0.0
        while len(done) < len(batches):
            done.append(_next(results))
            if len(done) == len(batches) or time.monotonic() > reported + _REPORT_EVERY:
                reported = time.monotonic()
                yield StudyResult(study, trials, np.concatenate(done))


def _next(results: Any) -> Floats:
    while True:
        checkpoint()
        try:
            return np.asarray(results.next(timeout=0.02))
        except multiprocessing.TimeoutError:
            continue
