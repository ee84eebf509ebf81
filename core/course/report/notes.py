"""The small print under a figure or table: where its numbers come from, and what qualifies them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from practilab.core.base.text import InputError, Lowered, Text, _, join
from practilab.core.course import variants
from practilab.core.data.examples import credit, data_title, row_notices
from practilab.core.framework.lab import STUDY_PAGE, Lab
from practilab.core.framework.model import Model
from practilab.core.framework.parameters import SEED, Option, Values
from practilab.core.framework.scene import Reading
from practilab.core.framework.state import LabState, StudyResult
from practilab.core.studies.design import cells, secret_of, varied_names
from practilab.core.studies.exhibits import reference_of, study_notices, tuned_symbols
from practilab.core.studies.summary import summarise

_ALWAYS_TOLD = ("object", "formula", "law", "n", "noise", "share", "shift")
_MOST_NUMBERS = 4


def chosen_settings(lab: Lab[Any], state: LabState) -> Values:
    """Without a rule such as “by hand” or “fixed β”, which only says that the number beside it was typed.

    Nor does it have what nothing on view depends on, such as k while its curve is hidden.
    """
    settings = state.controlled
    values = lab.essential_settings(settings)
    return {
        name: value
        for name, value in values.items()
        if value != "manual" and value not in values and lab.parameter(name).offered(settings)
    }


def settings_that_matter(lab: Lab[Any], state: LabState) -> Values:
    """What describes a simulated sample, and whatever else is not as the lab or the variant has it at first."""
    start = variants.start_of(lab, state.variant.number) if state.variant else lab.initial_state()
    values = chosen_settings(lab, state)
    # A setting that has no effect at first, such as a typed h, is told even at its default.
    newly_effective = {name for name in values if not lab.parameter(name).takes_effect(start.settings)}
    told = {*_ALWAYS_TOLD, *newly_effective}
    return {name: value for name, value in values.items() if name in told or value != start.values[name]}


def source_of(lab: Lab[Any], state: LabState) -> Text:
    """A sentence on where the numbers come from and how they were treated."""
    source: Text
    if state.data or state.is_real:
        name, author = (data_title(state.data), credit(state.data)) if state.data else (state.title(), "")
        source = join(_("The data are from “{name}”", name=name), *([" (", author, ")"] if author else []))
    elif state.variant:
        source = _("The data are those of variant {number}", number=state.variant.number)
    else:
        source = _("The data are simulated")
    if settings := settings_that_matter(lab, state):
        return _("{source}, with {settings}.", source=source, settings=lab.in_words(settings))
    return join(source, ".")


def sample_note(lab: Lab[Any], model: Model) -> Iterator[Text]:
    state = model.state
    yield source_of(lab, state)
    if state.data:
        yield from row_notices(state.data)
    with suppress(InputError):
        if method := model.method():
            yield method
        yield from (notice.text for notice in lab.notices(model) if notice.warning)


def study_note(lab: Lab[Any], result: StudyResult, exhibit: str) -> Iterator[Text]:
    study, summary = result.study, summarise(result, lab)
    yield _("Repeats of the simulation: {count}. The intervals are 95% confidence ones.", count=len(result.outcomes))
    if study.variant:
        yield _("The object is that of variant {number}.", number=study.variant)
    states = [state for _place, state in cells(lab, study)]
    untold = {SEED.name, *varied_names(lab, study), *secret_of(lab, study)}
    if held := {
        name: value
        for state in states
        for name, value in settings_that_matter(lab, state).items()
        if name not in untold and all(each.values[name] == value for each in states)
    }:
        yield _("All the runs have {settings}.", settings=lab.in_words(held))
    if study.tuned:
        yield _("Tuned at each point for the lowest mean: {names}.", names=tuned_symbols(lab, study))
    if summary.paired and exhibit != STUDY_PAGE:
        yield _("The rows are compared with “{name}” on the same samples.", name=reference_of(lab, study, summary))
    if summary.why_medians:
        yield summary.why_medians
    yield from (notice.text for notice in study_notices(lab, result) if notice.warning)


def numbers_note(lab: Lab[Any], model: Model, exhibit: str) -> Iterator[Text]:
    """The first of the numbers that the window shows over this exhibit, but for those given as settings."""
    page = next((page for page in lab.pages if exhibit == page.main[0].id), None)
    told = settings_that_matter(lab, model.state)
    with suppress(InputError):
        readings = lab.readings(model, page.readouts if page else ())
        if phrases := [_phrase(each) for each in readings if each.value is not None and each.name not in told]:
            yield _("The result: {numbers}.", numbers=tuple(phrases[:_MOST_NUMBERS]))


def _phrase(reading: Reading) -> Text:
    if isinstance(reading.value, Option | bool):
        return join(Lowered(reading.label), "\u00a0— ", Lowered(reading.shown))
    return join(Lowered(reading.label), "\u00a0=\u00a0", reading.shown)
