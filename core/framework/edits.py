"""The changes that apply to any lab, as pure functions from state to state."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from practilab.core.base.text import InputError, _
from practilab.core.data.dataset import Dataset
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import SEED, Choice, Number, Value, Values
from practilab.core.framework.scene import Curve, Edit, Figure, Gesture, Role
from practilab.core.framework.state import LabState, Pin

MOST_PINS = 6


def set_values(lab: Lab[Any], state: LabState, changes: Mapping[str, Value]) -> LabState:
    """Check and set parameters. Others may follow, but those that were named keep what they were given."""
    given: Values = {}
    for name, value in changes.items():
        parameter = lab.parameter(name)
        if state.variant and name in state.variant.secret:
            raise parameter.refuse(_("this belongs to the variant's hidden object."))
        given |= {**parameter.implies, name: parameter.check(value)}
    changed = _settled(lab, state, state.with_values(given)).with_values(given)
    for name in _lost_options(lab, changed, given):
        parameter = lab.parameter(name)
        raise parameter.refuse(_("“{value}” does not apply to these data.", value=parameter.describe(given[name])))
    return changed


def with_data(lab: Lab[Any], state: LabState, data: Dataset | None) -> LabState:
    """Turn to these data, or to a simulation. A number set by hand was in the old units, so its rule returns."""
    numbers = (parameter for parameter in lab.parameters().values() if isinstance(parameter, Number))
    names = [*(name for number in numbers for name in number.implies), *(state.REAL if state.is_real else ())]
    names += (name for name, parameter in lab.parameters().items() if parameter.for_table)
    usual = {name: lab.parameter(name).default for name in names}
    return _settled(lab, state, replace(state.with_values(usual), data=data, pins=(), serial=0, variant=None))


def with_table(lab: Lab[Any], state: LabState, data: Dataset | None) -> LabState:
    """Turn to a user's table or an example, with the settings that suit it. Lessons and variants take the defaults."""
    suited = {name: each.for_table(data) for name, each in lab.parameters().items() if data and each.for_table}
    plain = with_data(lab, state, data)
    return _settled(lab, plain, plain.with_values(suited))


def _settled(lab: Lab[Any], before: LabState, after: LabState) -> LabState:
    after = after.following(before)
    return after.with_values(_lost_options(lab, after, lab.parameters()))


def _lost_options(lab: Lab[Any], state: LabState, names: Iterable[str]) -> Values:
    """For each of these choices whose option no longer applies, the first one that does."""
    settings = state.settings
    return {
        name: next(option.id for option in parameter.options if option.when(settings))
        for name in names
        if isinstance(parameter := lab.parameter(name), Choice)
        and not parameter.option(settings.values[name]).when(settings)
    }


def new_sample(lab: Lab[Any], state: LabState) -> LabState:
    if state.data and state.data.keeps_truth:
        state = replace(state, data=None)
    return set_values(lab, state, SEED.to((state[SEED] + 1) % 2**31))


def reset(lab: Lab[Any], state: LabState) -> LabState:
    """Back to the opening picture. A study's results stay."""
    return replace(lab.initial_state(), study=state.study)


def pin(lab: Lab[Any], state: LabState) -> LabState:
    """Keep the main figure's estimate, over the whole range however it is zoomed."""
    model = lab.model(state)
    figure = lab.make(model, lab.main_figure)
    curves = [each for each in figure.layers if isinstance(each, Curve)] if isinstance(figure, Figure) else []
    estimates = (
        each for role in (Role.ESTIMATE, Role.RIVAL) for each in curves if each.role is role and not each.faint
    )
    if (curve := next(estimates, None)) is None:
        raise InputError(_("There is no estimate on the figure to pin."))
    if len(state.pins) >= MOST_PINS:
        raise InputError(_("At most {limit} curves can be pinned. Clear them first.", limit=MOST_PINS))
    storable = {name: "∞" if value == math.inf else value for name, value in model.pinned_settings().items()}
    return replace(state, pins=(*state.pins, Pin(curve.x, curve.y, storable)))


def unpin(state: LabState) -> LabState:
    return replace(state, pins=())


def apply_gesture(lab: Lab[Any], state: LabState, edit: Edit, gesture: Gesture) -> LabState:
    model = lab.model(state)
    if not isinstance(edit, Number):
        return edit(model, gesture)
    span = model.slider_ranges().get(edit.name)
    return set_values(lab, state, edit.to(edit.at(edit.position(gesture.x, span), span)))
