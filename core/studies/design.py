"""What a study can vary and read, and the settings of each of its cells."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from practilab.core.base.text import InputError, _
from practilab.core.framework.edits import set_values
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import SEED, Choice, Number, Parameter, Settings, Value, Values
from practilab.core.framework.state import LabState, Study

MOST_POINTS = 40
MOST_REPEATS = 10_000
MOST_OPTIONS = 8
MOST_READOUTS = 4
REPEATS = Number("repeats", _("Repeats"), _("More repeats give narrower bands."), 100, 2, MOST_REPEATS, "log")


def ready_made(lab: Lab[Any], name: str) -> Study:
    if name not in lab.studies:
        raise InputError(_("There is no study “{name}”. This lab has: {names}.", name=name, names=tuple(lab.studies)))
    study = lab.studies[name][1]
    return replace(study, values=set_values(lab, lab.initial_state(), study.values).values, name=name)


def adjusted(lab: Lab[Any], study: Study, changes: Mapping[str, Value], repeats: int | None) -> Study:
    """The study with other settings held. The seed among them is the study's own."""
    if varied := tuple(sorted(changes.keys() & varied_names(lab, study))):
        raise InputError(_("The study varies {names} itself, so --set cannot fix it.", names=varied))
    values = set_values(lab, lab.state_type(study.values), changes).values
    return replace(
        study,
        values=values,
        seed=int(values[SEED.name]) if SEED.name in changes else study.seed,
        repeats=study.repeats if repeats is None else REPEATS.check(repeats),
        slope=None if changes.keys() - {SEED.name} else study.slope,
    )


def _moved_by(lab: Lab[Any], name: str) -> set[str]:
    """Setting h also sets the rule for h, so it overrides β and c, which set that rule otherwise."""
    if not name:
        return set()
    implied, others = lab.parameter(name).implies, lab.parameters().values()
    rivals = (each.name for each in others if any(implied.get(key, own) != own for key, own in each.implies.items()))
    return {name, *implied, *rivals}


def clash(lab: Lab[Any], first: str, second: str) -> bool:
    """Whether varying one of these parameters would undo the other."""
    return first in _moved_by(lab, second) or second in _moved_by(lab, first)


def varied_names(lab: Lab[Any], study: Study) -> set[str]:
    """The parameters whose values in `study.values` do not count."""
    return {moved for name in (study.sweep, study.compare, *study.also, *study.tuned) for moved in _moved_by(lab, name)}


def secret_of(lab: Lab[Any], study: Study) -> Values:
    return lab.variant(study.variant).secret if study.variant else {}


def _base_state(lab: Lab[Any], study: Study) -> LabState:
    """A variant's truth is known here, as the errors are measured from it. Only their averages come out."""
    return lab.state_type(study.values | secret_of(lab, study))


def base_settings(lab: Lab[Any], study: Study) -> Settings:
    return _base_state(lab, study).settings


def around(parameter: Number[Any], value: Value, factor: float) -> tuple[float, float]:
    """Values on both sides of the present one, or the slider's ends if its scale is linear."""
    if parameter.scale == "linear" or not parameter.low <= float(value) <= parameter.high:
        return parameter.at(0 if parameter.scale == "linear" else 0.2), parameter.at(1)
    low, high = (parameter.at(parameter.position(end)) for end in (float(value) / factor, float(value) * factor))
    return low or parameter.low, high


def all_options(lab: Lab[Any], study: Study, parameter: Parameter[Any]) -> tuple[Value, ...]:
    """The options of a choice that can be simulated, or three values of a number."""
    if isinstance(parameter, Choice):
        settings = base_settings(lab, study)
        return tuple(
            option.id
            for option in parameter.options
            if option.when(settings) and not lab.state_type(study.values | parameter.to(option.id)).is_real
        )
    assert isinstance(parameter, Number)
    value = study.values[parameter.name]
    low, high = around(parameter, value, 3)
    return tuple(sorted({low, parameter.check(value), high}))


def swept_values(lab: Lab[Any], study: Study) -> list[Value]:
    """A swept choice runs over all its options, unless the study compares nothing and lists some."""
    parameter = lab.parameter(study.sweep)
    if isinstance(parameter, Choice):
        return list(study.options if study.options and not study.compare else all_options(lab, study, parameter))
    assert isinstance(parameter, Number)
    values = (np.geomspace if study.log_x else np.linspace)(study.low, study.high, study.points).tolist()
    return list(dict.fromkeys(round(value) if parameter.whole else float(f"{value:.10g}") for value in values))


def cells(lab: Lab[Any], study: Study) -> Iterator[tuple[tuple[int, int], LabState]]:
    """The lab's state for each option and each point of the sweep."""
    base, swept = _base_state(lab, study), swept_values(lab, study)
    for option_index, option in enumerate(study.options if study.compare else [""]):
        compared = {study.compare: option} if study.compare else {}
        for point, value in enumerate(swept):
            changes = compared | dict.fromkeys((study.sweep, *study.also), value)
            yield (option_index, point), set_values(lab, base, changes)


def shape(lab: Lab[Any], study: Study) -> tuple[int, int, int]:
    """Options, points, and readouts with their theoretical twins."""
    options = len(study.options) if study.compare else 1
    return options, len(swept_values(lab, study)), len(study.readouts) + len(study.theory)


def check(lab: Lab[Any], study: Study) -> None:
    """Raise an InputError if the study cannot be run."""
    if not base_settings(lab, study).simulated:
        raise InputError(_("A study needs a simulated object."))
    if not study.sweep:
        raise InputError(_("Choose what to sweep."), "sweep")
    if not study.readouts:
        raise InputError(_("Choose a readout."), "readout")
    names = {readout.name for readout in lab.readouts if readout.numeric}
    well_formed = (
        0 < len(study.readouts) <= MOST_READOUTS
        and names.issuperset((*study.readouts, *study.theory))
        and {len(study.theory), len(study.tuned)} <= {0, len(study.readouts)}
        and all(isinstance(lab.parameter(name), Number) for name in study.tuned)
        and isinstance(lab.parameter(study.sweep), Number | Choice)
        and not {study.sweep, study.compare, *study.also} & secret_of(lab, study).keys()
        and 2 <= study.points <= MOST_POINTS
        and 2 <= study.repeats <= MOST_REPEATS
        and 0 <= study.seed <= 2**31
    )
    if not well_formed:
        raise InputError(_("The study's description is not valid."))
    if study.compare and not 0 < len(study.options) <= MOST_OPTIONS:
        raise InputError(_("Give from 1 to {limit} values to compare.", limit=MOST_OPTIONS), "options")
    for first, second in combinations((study.sweep, study.compare, *dict.fromkeys(study.tuned)), 2):
        if clash(lab, first, second):
            labels = lab.parameter(first).label, lab.parameter(second).label
            raise InputError(_("“{first}” and “{second}” set the same thing.", first=labels[0], second=labels[1]))
    if isinstance(lab.parameter(study.sweep), Number):
        if not study.low < study.high:
            raise InputError(_("The upper end of a range must be above its lower end."), "high")
        if study.log_x and study.low <= 0:
            raise InputError(_("A log scale must start above zero."), "low")
    settings = [state.settings for _place, state in cells(lab, study)]  # Making a state checks its values.
    for readout in map(lab.readout, study.readouts):
        if not any(map(readout.when, settings)):
            raise InputError(_("“{label}” does not apply to these settings.", label=readout.label))
