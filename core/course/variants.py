"""Assignment variants. While its truth is hidden a variant is plain data, so nothing can let the truth out."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from practilab.core.base.text import InputError, _
from practilab.core.data.dataset import Dataset
from practilab.core.framework import edits
from practilab.core.framework.document import Document
from practilab.core.framework.lab import Assignment, Lab
from practilab.core.framework.model import Model
from practilab.core.framework.parameters import SEED, Line, Option, Values
from practilab.core.framework.scene import Cell
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS
from practilab.core.simulation.streams import Stream, uniforms

MOST_VARIANTS = 999


def _assignment(lab: Lab[Any]) -> Assignment[Any]:
    if lab.assignment is None:
        raise InputError(_("This lab has no variants."))
    return lab.assignment


def variant_in(document: Document, lab: Lab[Any]) -> int:
    """The student's variant, or 0 if they or the lab have none."""
    return document.variant if lab.assignment else 0


def object_values(lab: Lab[Any], number: int) -> Values:
    if not 1 <= number <= MOST_VARIANTS:
        raise InputError(_("A variant is a number from 1 to {limit}.", limit=MOST_VARIANTS))
    seed = 1000 * lab.number + number
    return _assignment(lab).draw(uniforms(seed, Stream.VARIANT, 16)) | SEED.to(seed)


def revealed_state(lab: Lab[Any], state: LabState, number: int) -> LabState:
    """The variant as a simulation. The estimates' own settings stay as they are."""
    defaults = lab.initial_state()
    with_data = replace(defaults, data=sample_of(lab, number)).settings
    # Whatever does not apply to data describes the simulation, and must be as the variant has it.
    usual = {name: each.default for name, each in lab.parameters().items() if not each.when(with_data)}
    values = state.values | usual | object_values(lab, number)
    changed = replace(defaults, values=values, pins=state.pins, study=state.study)
    return edits.set_values(lab, changed, object_values(lab, number))


@lru_cache(maxsize=8)
def sample_of(lab: Lab[Any], number: int) -> Dataset:
    model: Model = lab.model(edits.set_values(lab, lab.initial_state(), object_values(lab, number)))
    return replace(model.dataset(), variant=number)


def variant_state(lab: Lab[Any], state: LabState, number: int, *, revealed: bool) -> LabState:
    hidden = edits.with_data(lab, state, sample_of(lab, number))
    return revealed_state(lab, hidden, number) if revealed else hidden


def reset(document: Document, lab: Lab[Any]) -> LabState:
    """The lab's opening picture, on the student's variant if there is one."""
    now, number = document.labs[lab.id], variant_in(document, lab)
    # A typed formula goes out of use, but it is there again when it is chosen.
    formulas = {name: now[each] for name, each in lab.parameters().items() if isinstance(each, Line) and each.implies}
    state = edits.reset(lab, now).with_values({**formulas})
    return variant_state(lab, state, number, revealed=document.is_revealed(lab.id)) if number else state


def choose_variant(document: Document, number: int) -> Document:
    """Put a variant in every lab. 0 means none, and leaves the labs as they are."""
    document = replace(document, variant=number)
    for name, lab in LABS.items():
        if variant_in(document, lab):
            document = document.with_lab(name, reset(document, lab))
    return document


def reveal(document: Document, lab_id: str) -> Document:
    state = document.labs[lab_id]
    number = state.data.variant if state.data and state.data.variant else document.variant
    if not number:
        raise InputError(_("There is no variant to reveal."))
    seen = tuple(sorted({*document.revealed.get(lab_id, ()), number}))
    document = replace(document, revealed=document.revealed | {lab_id: seen})
    return document.with_lab(lab_id, revealed_state(LABS[lab_id], state, number))


def parse_variants(text: str) -> list[int]:
    """Numbers and ranges, such as 1-30 or 3,7,10-12."""
    numbers: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:[-–]\s*([0-9]{1,3})\s*)?", part)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            raise InputError(
                _(
                    "“{text}” is not a list of variants from 1 to {limit}, such as 1-30 or 3,7.",
                    text=text,
                    limit=MOST_VARIANTS,
                )
            )
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
    return numbers


def answer_key(lab: Lab[Any], number: int) -> dict[str, Cell]:
    """The truth, then the sums of the hand calculation, then the results at the default settings."""
    values = object_values(lab, number)
    model = lab.model(edits.set_values(lab, lab.initial_state(), values))
    readings = lab.readings(model, map(lab.readout, _assignment(lab).readouts))
    results = {each.name: each.value.id if isinstance(each.value, Option) else each.value for each in readings}
    return {"variant": number, **values, **_assignment(lab).key(model), **results}
