"""The scene that a step sets up, and the formulas that a lesson evaluates on it."""

from dataclasses import replace
from typing import Any

from practilab.core.base.text import InputError, _
from practilab.core.course.lessons.format import Step
from practilab.core.course.variants import sample_of, variant_in, variant_state
from practilab.core.data.examples import EXAMPLES
from practilab.core.formula.evaluation import Formula
from practilab.core.framework import edits, sources
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Lab
from practilab.core.framework.parameters import SEED, Value
from practilab.core.framework.state import LabState

THEN = "then_"
"""Before a name, it means the value once the `then` settings are applied."""


def expression(text: str) -> Formula:
    return Formula(text, (), free=True)


def scene_of(lab: Lab[Any], document: Document, step: Step) -> LabState:
    """A step that is the student's `own` uses their variant, or else the seed that they have chosen."""
    state = document.labs[lab.id]
    if not step.keep:
        state = edits.reset(lab, state).with_values(SEED.to(state[SEED]) if step.own and lab.has_seed else {})
    if step.example:
        state = edits.with_data(lab, state, EXAMPLES[step.example].load())
    state = sources.set_values(document, lab, state, step.set)
    if step.own and variant_in(document, lab):
        state = variant_state(lab, state, document.variant, revealed=document.is_revealed(lab.id))
        settings = replace(state, data=sample_of(lab, document.variant)).settings
        state = edits.set_values(lab, state, {n: v for n, v in step.set.items() if lab.parameter(n).when(settings)})
    return state


def evaluate(lab: Lab[Any], state: LabState, text: str, then: dict[str, Value]) -> float:
    """A formula of the lab's readouts and parameters. A condition gives 1 or 0."""
    formula = expression(text)
    now, later = lab.model(state), lab.model(edits.set_values(lab, state, then))
    numbers = {}
    for name in formula.parameters:
        model, plain = (later, name.removeprefix(THEN)) if name.startswith(THEN) else (now, name)
        readouts = [readout for readout in lab.readouts if readout.name == plain]
        values = [each.value for each in lab.readings(model, readouts)] if readouts else [model.settings.values[plain]]
        if not values or not isinstance(values[0], int | float):
            raise InputError(_("“{name}” has no value in this scene.", name=name))
        numbers[name] = values[0]
    return float(formula(**numbers))
