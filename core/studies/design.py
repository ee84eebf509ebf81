"""What a study can vary and read, and the settings of each of its cells."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from practilab.core.document import LabState, Study
from practilab.core.edits import set_values
from practilab.core.lab import Lab
from practilab.core.parameters import Choice, Number, Parameter, Settings, Value
from practilab.core.text import InputError, _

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
    if varied := tuple(changes.keys() & {study.sweep, study.compare, *study.also, *study.tuned}):
        raise InputError(_("The study varies {names} itself, so --set cannot fix it.", names=varied))
    values = set_values(lab, LabState(study.values), changes).values
    return replace(
        study,
        values=values,
        seed=int(values["seed"]) if "seed" in changes else study.seed,
        repeats=study.repeats if repeats is None else int(REPEATS.check(repeats)),
        slope=None if changes.keys() - {"seed"} else study.slope,
    )


def base_settings(lab: Lab[Any], study: Study) -> Settings:
    return lab.settings(LabState(study.values))


def all_options(lab: Lab[Any], study: Study, parameter: Parameter) -> tuple[Value, ...]:
    """A choice's options, or three values of a number."""
    if isinstance(parameter, Choice):
        settings = base_settings(lab, study)
        options = (option.id for option in parameter.options if option.when(settings))
        return tuple(options)[:MOST_OPTIONS]
    assert isinstance(parameter, Number)
    return tuple(dict.fromkeys(parameter.at(position) for position in (0.2, 0.4, 0.6)))


def swept_values(lab: Lab[Any], study: Study) -> list[Value]:
    parameter = lab.parameter(study.sweep)
    if isinstance(parameter, Choice):
        return [option.id for option in parameter.options if option.when(base_settings(lab, study))]
    assert isinstance(parameter, Number)
    values = (np.geomspace if study.log_x else np.linspace)(study.low, study.high, study.points).tolist()
    return list(dict.fromkeys(round(value) if parameter.whole else float(f"{value:.10g}") for value in values))


def cells(lab: Lab[Any], study: Study) -> Iterator[tuple[tuple[int, int], LabState]]:
    """The lab's state for each option and each point of the sweep."""
    base, swept = LabState(study.values), swept_values(lab, study)
    for option_index, option in enumerate(study.options if study.compare else [""]):
        compared = {study.compare: option} if study.compare else {}
        for point, value in enumerate(swept):
            yield (
                (option_index, point),
                set_values(lab, base, compared | dict.fromkeys((study.sweep, *study.also), value)),
            )


def shape(lab: Lab[Any], study: Study) -> tuple[int, int, int]:
    """Options, points, and readouts with their theoretical twins."""
    options = len(study.options) if study.compare else 1
    return options, len(swept_values(lab, study)), len(study.readouts) + len(study.theory)


def check(lab: Lab[Any], study: Study) -> None:
    """Raise an InputError if the study cannot be run."""
    if not base_settings(lab, study).simulated:
        raise InputError(_("A study needs a simulated object."))
    names = {readout.name for readout in lab.readouts}
    well_formed = (
        0 < len(study.readouts) <= MOST_READOUTS
        and names.issuperset((*study.readouts, *study.theory))
        and {len(study.theory), len(study.tuned)} <= {0, len(study.readouts)}
        and all(isinstance(lab.parameter(name), Number) for name in study.tuned)
        and isinstance(lab.parameter(study.sweep), Number | Choice)
        and 2 <= study.points <= MOST_POINTS
        and 2 <= study.repeats <= MOST_REPEATS
        and 0 <= study.seed <= 2**31
    )
    if not well_formed:
        raise InputError(_("The study's description is not valid."))
    if study.compare and not 0 < len(study.options) <= MOST_OPTIONS:
        raise InputError(_("Give from 1 to {limit} values to compare.", limit=MOST_OPTIONS), "options")
    if len({study.sweep, study.compare, *set(study.tuned)}) < 2 + len(set(study.tuned)):
        raise InputError(_("One parameter cannot be swept, compared and tuned at once."), "compare")
    if isinstance(lab.parameter(study.sweep), Number):
        if not study.low < study.high:
            raise InputError(_("The upper end of a range must be above its lower end."), "high")
        if study.log_x and study.low <= 0:
            raise InputError(_("A log scale must start above zero."), "low")
    list(cells(lab, study))  # Making each state checks its values.
