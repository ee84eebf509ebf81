"""A study as a form to fill in. Its fields are declared like any lab's, so the same panel shows them."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from practilab.core.base.arrays import HUGE
from practilab.core.base.numbers import parse_number, parse_numbers
from practilab.core.base.text import InputError, _, blaming, show
from practilab.core.framework.lab import Group, Lab
from practilab.core.framework.parameters import (
    SEED,
    Choice,
    Condition,
    Line,
    Number,
    Option,
    Parameter,
    Settings,
    SliderRange,
    Switch,
    Value,
    always,
)
from practilab.core.framework.state import LabState, Study
from practilab.core.studies import design

_NOTHING = Option("none", _("Nothing"))
_OWN_REPEATS = 50


class StudyForm:
    """Holds the study being set up. Its conditions look at that study, so the fields follow it."""

    def __init__(self, lab: Lab[Any], study: Study, language: str = "en") -> None:
        self.lab, self.study, self.language = lab, study, language
        swept, compared = (
            tuple(Option(name, each.label, partial(applies, name)) for name, each in lab.parameters().items())
            for applies in (self._is_variable, self._can_compare)
        )
        # The ready-made studies show which of a lab's parameters have a best value.
        tunable = tuple(
            Option(name, lab.parameter(name).label, partial(self._can_tune, name))
            for name in dict.fromkeys(name for _title, each in lab.studies.values() for name in each.tuned)
        )
        readouts = tuple(
            Option(readout.name, readout.label, partial(self._applies, readout.when))
            for readout in lab.readouts
            if readout.numeric
        )
        no_sweep = Option("none", _("Choose…"), lambda _form: not self.study.sweep)
        no_readout = replace(no_sweep, when=lambda _form: not self.study.readouts)
        ends = _("The swept parameter runs between these two values.")
        self.group = Group(
            _("Set up the study"),
            (
                Choice("sweep", _("Sweep"), _("The parameter along the horizontal axis."), "", (no_sweep, *swept)),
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
                Choice("readout", _("Readout"), _("The number along the vertical axis."), "", (no_readout, *readouts)),
                Choice(
                    "second",
                    _("Second readout"),
                    _("Another number, drawn beside the first."),
                    "",
                    (_NOTHING, *readouts),
                    when=lambda _form: bool(self.study.readouts),
                ),
                Choice(
                    "compare", _("Compare"), _("A curve is drawn for each value of this."), "", (_NOTHING, *compared)
                ),
                Line(
                    "options",
                    _("Values"),
                    _("Separate them with semicolons."),
                    "",
                    when=lambda _form: bool(self.study.options or self.study.compare),
                ),
                Choice(
                    "tune",
                    _("Tune"),
                    _("At each point, this is set to the value that gives the lowest mean readout."),
                    "",
                    (_NOTHING, *tunable),
                    when=lambda form: bool(self.study.readouts) and any(option.when(form) for option in tunable),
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
                Switch(
                    "log_y", _("Log scale up"), _("With both scales logarithmic, straight curves get a slope."), False
                ),
            ),
        )

    def settings(self) -> Settings:
        study = self.study
        plain = {name: getattr(study, name) for name in ("low", "high", "points", "repeats", "seed", "log_x", "log_y")}
        chosen = {
            "sweep": study.sweep or "none",
            "readout": (*study.readouts, "none")[0],
            "second": (*study.readouts, "none", "none")[1],
            "compare": study.compare or "none",
            "tune": (*study.tuned, "none")[0],
        }
        options = (self.lab.parameter(study.compare or study.sweep).describe(option) for option in study.options)
        return Settings(plain | chosen | {"options": "; ".join(show(each, self.language, 10) for each in options)})

    def slider_ranges(self) -> dict[str, SliderRange]:
        parameter, study = self._swept, self.study
        if not isinstance(parameter, Number):
            return {}
        high = min(parameter.high, 10_000) if parameter.whole else parameter.high
        low = 0 if parameter.scale == "log0" else parameter.low
        return dict.fromkeys(("low", "high"), SliderRange(min(low, study.low), max(high, study.high)))

    def change(self, name: str, typed: Value) -> None:
        field = next(each for each in self.group.controls if each.name == name)
        assert isinstance(field, Parameter)
        varied = self._swept
        if name in ("low", "high") and isinstance(typed, str) and isinstance(varied, Number):
            with blaming(name):  # The ends are values of the swept parameter, so 10,000 means what it means there.
                typed = parse_number(typed, whole=varied.whole)
        value = field.check(typed)
        if value == self.settings().values[name]:
            return
        study = self.study
        match name:
            case "sweep":
                study = self._sweeping(study, str(value))
            case "readout" | "second":
                pair = {**self.settings().values, name: value}
                study = self._reading(study, tuple(str(pair[key]) for key in ("readout", "second")))
            case "compare":
                study = self._comparing(study, "" if value == "none" else str(value))
            case "tune":
                tuned = () if value == "none" else (str(value),) * len(study.readouts)
                study = replace(study, tuned=tuned, show_tuned=False, slope=None)
            case "options":
                study = replace(study, options=self._parsed_options(str(value)))
            case _:
                changes: dict[str, Any] = {name: value}
                study = replace(study, **changes)
        if any(design.clash(self.lab, tuned, other) for tuned in study.tuned for other in (study.sweep, study.compare)):
            study = replace(study, tuned=(), show_tuned=False)
        # Only more repeats or another seed leave a ready-made study what it was.
        self.study = study if name in ("repeats", "seed") else replace(study, name="")

    def start_afresh(self, state: LabState) -> None:
        """An empty form on this state. It cannot be run until the student has chosen what to sweep and to read."""
        self.study = Study(self.lab.initial_state().values, "", (), repeats=_OWN_REPEATS)
        self.start_from(state)

    def start_from(self, state: LabState) -> None:
        """Hold the lab's other settings as they are in this state, and replace whatever does not apply to them."""
        if not state.controlled.simulated:
            raise InputError(_("A study needs a simulated object."))
        variant = state.variant.number if state.variant else 0
        self.study = study = replace(self.study, values=state.values, slope=None, name="", variant=variant)
        form = self.settings()
        if study.sweep and not self._is_variable(study.sweep, form):
            study = self._sweeping(study, next(name for name in self.lab.parameters() if self._is_variable(name, form)))
        if study.compare and not self._is_variable(study.compare, form):
            study = self._comparing(study, "")
        usable = [each.name for each in self.lab.readouts if each.numeric and self._applies(each.when, form)]
        if not set(study.readouts) <= set(usable):
            study = self._reading(study, tuple(name for name in study.readouts if name in usable) or (usable[0],))
        self.study = study

    @property
    def _swept(self) -> Parameter[Any] | None:
        return self.lab.parameters().get(self.study.sweep)

    def _sweeping(self, study: Study, name: str) -> Study:
        parameter = self.lab.parameter(name)
        if not study.compare or design.clash(self.lab, name, study.compare):
            study = replace(study, compare="", options=())
        study = replace(study, sweep=name, also=(), slope=None)
        if not isinstance(parameter, Number):
            return study
        low, high = design.around(parameter, study.values[name], 5)
        return replace(study, low=low, high=high, log_x=parameter.scale != "linear")

    def _comparing(self, study: Study, name: str) -> Study:
        options = design.all_options(self.lab, study, self.lab.parameter(name)) if name else ()
        return replace(study, compare=name, options=options[: design.MOST_OPTIONS], slope=None)

    @staticmethod
    def _reading(study: Study, names: tuple[str, ...]) -> Study:
        readouts = tuple(dict.fromkeys(name for name in names if name != "none"))
        return replace(study, readouts=readouts, theory=(), tuned=(), show_tuned=False, variance=False, slope=None)

    def _parsed_options(self, text: str) -> tuple[Value, ...]:
        parameter = self.lab.parameter(self.study.compare or self.study.sweep)
        for option in parameter.options if isinstance(parameter, Choice) else ():
            name = re.escape(show(option.label, self.language))
            text = re.sub(rf"(^|[;,])\s*{name}\s*(?=$|[;,])", rf"\g<1>{option.id}", text, flags=re.IGNORECASE)
        with blaming("options"):
            words = (
                parse_numbers(text, whole=parameter.whole)
                if isinstance(parameter, Number)
                else re.findall(r"[^;,\s]+", text)
            )
            return tuple(dict.fromkeys(map(parameter.check, words)))

    def _can_compare(self, name: str, form: Settings) -> bool:
        return self._is_variable(name, form) and not design.clash(self.lab, name, self.study.sweep)

    def _can_tune(self, name: str, form: Settings) -> bool:
        return self._can_compare(name, form) and not design.clash(self.lab, name, self.study.compare)

    def _is_variable(self, name: str, _form: Settings) -> bool:
        parameter = self.lab.parameter(name)
        return (
            isinstance(parameter, Number | Choice)
            and parameter.affects_numbers
            and name not in (SEED.name, *design.secret_of(self.lab, self.study))
            and self._applies(parameter.when, _form)
        )

    def _applies(self, when: Condition, _form: Settings) -> bool:
        return when(design.base_settings(self.lab, self.study))

    def _sweeps_number(self, _form: Settings) -> bool:
        return isinstance(self._swept, Number)
