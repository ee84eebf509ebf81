"""Assignment variants. A variant is a student's own simulation, whose object stays hidden."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from practilab.core.base.text import InputError, Text, _
from practilab.core.data.dataset import Dataset
from practilab.core.framework import edits
from practilab.core.framework.document import Document
from practilab.core.framework.lab import MOST_VARIANTS, Lab
from practilab.core.framework.model import Model
from practilab.core.framework.parameters import Choice, Line, Option, Values
from practilab.core.framework.scene import Cell, Table
from practilab.core.framework.state import LabState
from practilab.core.labs import LABS


def variant_in(document: Document, lab: Lab[Any]) -> int:
    """The student's variant, or 0 if they or the lab have none."""
    return document.variant if lab.assignment else 0


@lru_cache(maxsize=256)
def start_of(lab: Lab[Any], number: int) -> LabState:
    """The variant's first sample, hidden."""
    state, variant = edits.set_values(lab, lab.initial_state(), lab.variant_values(number)), lab.variant(number)
    return replace(state.with_values({name: lab.parameter(name).default for name in variant.secret}), variant=variant)


@lru_cache(maxsize=8)
def sample_of(lab: Lab[Any], number: int) -> Dataset:
    model: Model = lab.model(start_of(lab, number))
    return model.dataset()


def reset(document: Document, lab: Lab[Any]) -> LabState:
    """The lab's opening picture, on the student's variant if there is one."""
    now, number = document.labs[lab.id], variant_in(document, lab)
    # A typed formula goes out of use, but it is there again when it is chosen.
    formulas: Values = {
        name: now.values[name] for name, each in lab.parameters().items() if isinstance(each, Line) and each.implies
    }
    state = replace(start_of(lab, number) if number else lab.initial_state(), study=now.study).with_values(formulas)
    return state.revealed() if document.is_revealed(lab.id) else state


def is_on_view(document: Document, lab: Lab[Any]) -> bool:
    """Whether the lab shows the student's object, hidden or revealed."""
    number, settings = variant_in(document, lab), document.labs[lab.id].controlled
    return bool(number) and settings.simulated and lab.variant(number).secret.items() <= settings.values.items()


def choose_variant(document: Document, number: int) -> Document:
    """Put a variant in every lab. 0 means none, and leaves the labs as they are."""
    document = replace(document, variant=number)
    for name, lab in LABS.items():
        if variant_in(document, lab):
            document = document.with_lab(name, reset(document, lab))
    return document


def reveal(document: Document, lab_id: str) -> Document:
    state = document.labs[lab_id]
    number = state.variant.number if state.variant else document.variant
    if not number:
        raise InputError(_("There is no variant to reveal."))
    if not document.rules.shows_truth:
        raise InputError(_("This assignment does not allow the variant's truth to be shown."))
    seen = tuple(sorted({*document.revealed.get(lab_id, ()), number}))
    document = replace(document, revealed=document.revealed | {lab_id: seen})
    return document.with_lab(lab_id, state.revealed() if state.variant else reset(document, LABS[lab_id]))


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


class _Entry(NamedTuple):
    """One column of a variant's key: for programs, and for a reader."""

    value: Cell
    label: Text
    shown: Cell


def _entries(lab: Lab[Any], number: int) -> dict[str, _Entry]:
    """The truth, then the sums of the hand calculation, then the results at the default settings."""
    values, model = lab.variant_values(number), lab.model(start_of(lab, number).revealed())
    assert lab.assignment is not None
    entries = {"variant": _Entry(number, _("Variant"), number)}
    for name, value in values.items():
        parameter = lab.parameter(name)
        shown = parameter.describe(value) if isinstance(parameter, Choice) else value
        entries[name] = _Entry(value, parameter.label, shown)
    for each in (*lab.assignment.key(model), *lab.readings(model, map(lab.readout, lab.assignment.readouts))):
        if isinstance(each.value, Option):
            entries[each.name] = _Entry(each.value.id, each.label, each.value.label)
        else:
            entries[each.name] = _Entry(each.value, each.label, each.value)
    return entries


def key_table(lab: Lab[Any], numbers: Sequence[int], language: str) -> Table:
    """In English it has the names of columns and options that programs rely on, and otherwise their labels."""
    keys = [_entries(lab, number) for number in numbers]
    if language == "en":
        return Table(tuple(keys[0]), [tuple(entry.value for entry in key.values()) for key in keys])
    labels = tuple(entry.label for entry in keys[0].values())
    return Table(labels, [tuple(entry.shown for entry in key.values()) for key in keys])
