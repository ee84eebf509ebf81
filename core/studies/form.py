"""A study as a form to fill in. Its fields are declared like any lab's, so the same panel shows them."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from practilab.core.document import Study
from practilab.core.lab import Group, Lab
from practilab.core.parameters import (
    HUGE,
    SEED,
    Choice,
    Condition,
    Dial,
    Line,
    Number,
    Option,
    Parameter,
    Settings,
    Switch,
    Value,
    always,
)
from practilab.core.studies import design
from practilab.core.text import _, blaming

_NOTHING = Option("none", _("Nothing"))


class StudyForm:
    """Holds the study being set up. Its conditions look at that study, so the fields follow it."""

    def __init__(self, lab: Lab[Any], study: Study) -> None:
        self.lab, self.study = lab, study
        variables = tuple(
            Option(name, parameter.label, partial(self._is_variable, name))
            for name, parameter in lab.parameters().items()
        )
        readouts = tuple(
            Option(readout.name, readout.label, partial(self._applies, readout.when))
            for readout in lab.readouts
            if readout.numeric
        )
        ends = _("The swept parameter runs between these two values.")
        self.group = Group(
            _("Set up the study"),
            (
                Choice("sweep", _("Sweep"), _("The parameter along the horizontal axis."), "", variables),
                Number("low", _("From"), ends, 0.0, 0, 1, limits=(-HUGE, HUGE), when=self._sweeps_number),
                Number("high", _("To"), ends, 0.0, 0, 1, limits=(-HUGE, HUGE), when=self._sweeps_number),
                Number(
                    "points",
                    _("Points"),
                    _("How many values are tried."),
                    8,
                    2,
                    design.MOST_POINTS,
                    when=self._sweeps_number,
                ),
                Choice("readout", _("Readout"), _("The number along the vertical axis."), "", readouts),
                Choice(
                    "second",
                    _("Second readout"),
                    _("Another number, drawn beside the first."),
                    "",
                    (_NOTHING, *readouts),
                ),
                Choice(
                    "compare", _("Compare"), _("A curve is drawn for each value of this."), "", (_NOTHING, *variables)
                ),
                Line(
                    "options",
                    _("Values"),
                    _("Separate them with semicolons."),
                    "",
                    when=lambda _s: bool(self.study.compare),
                ),
                design.REPEATS,
                replace(SEED, when=always),
                Switch(
                    "log_x",
                    _("Log scale across"),
                    _("Spreads the points evenly on a log axis."),
                    False,
                    when=self._sweeps_number,
                ),
                Switch("log_y", _("Log scale up"), _("With both scales logarithmic, a slope is fitted."), False),
            ),
        )

    def settings(self) -> Settings:
        study = self.study
        plain = {
            name: getattr(study, name)
            for name in ("sweep", "low", "high", "points", "repeats", "seed", "log_x", "log_y")
        }
        chosen = {
            "readout": study.readouts[0],
            "second": (*study.readouts, "none")[1],
            "compare": study.compare or "none",
        }
        return Settings(plain | chosen | {"options": "; ".join(map(str, study.options))})

    def dials(self) -> dict[str, Dial]:
        parameter, study = self.lab.parameter(self.study.sweep), self.study
        if not isinstance(parameter, Number):
            return {}
        high = min(parameter.high, 10_000) if parameter.whole else parameter.high
        low = 0 if parameter.scale == "log0" else parameter.low
        return dict.fromkeys(("low", "high"), Dial(min(low, study.low), max(high, study.high)))

    def change(self, name: str, typed: Value) -> None:
        field = next(each for each in self.group.controls if each.name == name)
        assert isinstance(field, Parameter)
        value, study = field.check(typed), self.study
        changes: dict[str, Any] = {name: value}
        if name == "sweep":
            changes |= self._sweep(str(value))
        elif name in ("readout", "second"):
            pair = {**self.settings().values, name: value}
            readouts = tuple(dict.fromkeys(str(pair[key]) for key in ("readout", "second") if pair[key] != "none"))
            changes = {"readouts": readouts, "theory": (), "tuned": (), "show_tuned": False, "variance": False}
        elif name == "compare":
            options = () if value == "none" else design.all_options(self.lab, study, self.lab.parameter(str(value)))
            changes = {"compare": "" if value == "none" else value, "options": options}
        elif name == "options":
            with blaming("options"):
                words = re.split(r";|,?\s+|(?<=\D),", str(value))
                changes[name] = tuple(self.lab.parameter(study.compare).check(word) for word in words if word)
        if name in ("sweep", "readout", "second", "compare"):
            changes |= {"slope": None, "name": ""}
        study = replace(study, **changes)
        self.study = (
            replace(study, tuned=(), show_tuned=False) if {study.sweep, study.compare} & {*study.tuned} else study
        )

    def start_from(self, values: dict[str, Value]) -> None:
        """Hold the lab's other settings at these values."""
        self.study = replace(self.study, values=values, slope=None, name="")

    def _sweep(self, name: str) -> dict[str, Any]:
        parameter = self.lab.parameter(name)
        if not isinstance(parameter, Number):
            return {"also": ()}
        log = parameter.scale != "linear"
        ends = (0.2, 0.6 if parameter.whole else 0.9) if log else (0, 1)
        return {"low": parameter.at(ends[0]), "high": parameter.at(ends[1]), "log_x": log, "also": ()}

    def _is_variable(self, name: str, _form: Settings) -> bool:
        parameter = self.lab.parameter(name)
        return (
            isinstance(parameter, Number | Choice)
            and parameter.affects_numbers
            and name != "seed"
            and self._applies(parameter.when, _form)
        )

    def _applies(self, when: Condition, _form: Settings) -> bool:
        return when(design.base_settings(self.lab, self.study))

    def _sweeps_number(self, _form: Settings) -> bool:
        return isinstance(self.lab.parameter(self.study.sweep), Number)
