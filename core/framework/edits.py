"""The changes that apply to any lab, as pure functions from state to state."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from practilab.core.base.text import InputError, _
from practilab.core.data.dataset import Dataset
from practilab.core.framework.document import LabState, Pin
from practilab.core.framework.lab import Action, Gesture, Lab
from practilab.core.framework.parameters import Choice, Number, Value
from practilab.core.framework.scene import Curve, Figure

MOST_PINS = 6


def set_values(lab: Lab[Any], state: LabState, changes: Mapping[str, Value]) -> LabState:
    """Check and set parameters. Others may follow, but those that were named keep what they were given."""
    given: dict[str, Value] = {}
    for name, value in changes.items():
        parameter = lab.parameter(name)
        given |= {**parameter.implies, name: parameter.check(value)}
    changed = _settled(lab, state, replace(state, values=state.values | given))
    changed = replace(changed, values=changed.values | given)
    for name in _lost_options(lab, changed, given):
        parameter = lab.parameter(name)
        raise parameter.refuse(_("“{value}” does not apply to these data.", value=parameter.describe(given[name])))
    return changed


def with_data(lab: Lab[Any], state: LabState, data: Dataset | None) -> LabState:
    """Change the source. A bandwidth set by hand was in the old data's units, so it goes back to its rule."""
    numbers = (parameter for parameter in lab.parameters().values() if isinstance(parameter, Number))
    rules = {name: lab.parameter(name).default for number in numbers for name in number.implies}
    return _settled(lab, state, replace(state, values=state.values | rules, data=data, pins=()))


def _settled(lab: Lab[Any], before: LabState, after: LabState) -> LabState:
    after = lab.follow_up(before, after)
    return replace(after, values=after.values | _lost_options(lab, after, lab.parameters()))


def _lost_options(lab: Lab[Any], state: LabState, names: Iterable[str]) -> dict[str, Value]:
    """For each of these choices whose option no longer applies, the first one that does."""
    settings = lab.settings(state)
    return {
        name: next(option.id for option in parameter.options if option.when(settings))
        for name in names
        if isinstance(parameter := lab.parameter(name), Choice)
        and not parameter.option(state.values[name]).when(settings)
    }


def new_sample(lab: Lab[Any], state: LabState) -> LabState:
    if state.data and state.data.keeps_truth:
        state = replace(state, data=None)
    return set_values(lab, state, {"seed": (int(state.values["seed"]) + 1) % 2**31})


def reset(lab: Lab[Any], state: LabState) -> LabState:
    """Back to the opening picture. Typed measurements and a study's results are the user's work, so they stay."""
    return replace(lab.initial_state(), measured=state.measured, study=state.study)


def pin(lab: Lab[Any], state: LabState) -> LabState:
    """Keep the main figure's estimate, over the whole range however it is zoomed."""
    model = lab.model(state)
    figure = lab.make(model, lab.exhibits[0].id)
    curve = isinstance(figure, Figure) and (figure.layer("estimate") or figure.layer("rival"))
    if not isinstance(curve, Curve):
        raise InputError(_("There is no estimate on the figure to pin."))
    if len(state.pins) >= MOST_PINS:
        raise InputError(_("At most {limit} curves can be pinned. Clear them first.", limit=MOST_PINS))
    storable = {name: "∞" if value == math.inf else value for name, value in model.pinned_settings().items()}
    return replace(state, pins=(*state.pins, Pin(curve.x, curve.y, storable)))


def unpin(state: LabState) -> LabState:
    return replace(state, pins=())


def apply_action(lab: Lab[Any], state: LabState, action: Action[Any]) -> LabState:
    return action.apply(lab.model(state))


def apply_gesture(lab: Lab[Any], state: LabState, name: str, gesture: Gesture) -> LabState:
    """Apply the edit that a layer or cell names. The name of a number sets that number to the x pointed at."""
    if name in lab.gestures:
        return lab.gestures[name](lab.model(state), gesture)
    parameter = lab.parameter(name)
    assert isinstance(parameter, Number)
    span = lab.model(state).slider_ranges().get(name)
    return set_values(lab, state, {name: parameter.at(parameter.position(gesture.x, span), span)})


def sets_aside_own_data(lab: Lab[Any], before: LabState, after: LabState) -> bool:
    """Whether a table that the user opened or edited, or an experiment that they typed in, has left the view."""
    if data := before.data:
        return after.data is not data and (data.edited or not (data.example or data.variant))
    return lab.is_real(before.values) and not lab.is_real(after.values) and len(before.measured.y) > 0
