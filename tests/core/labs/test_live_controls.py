"""No control on view is dead: each one changes something on the page that shows it."""

import pickle
from contextlib import suppress
from dataclasses import fields, is_dataclass

import pytest

from practilab.core.base.text import InputError
from practilab.core.framework import edits
from practilab.core.framework.lab import STUDY_PAGE, shown
from practilab.core.framework.parameters import Choice, Number, Switch
from practilab.core.labs import LABS


def plain(part):
    if is_dataclass(part) and not hasattr(part, "length"):
        return [plain(getattr(part, field.name)) for field in fields(part)]
    if isinstance(part, tuple | list) or hasattr(part, "length"):
        return [plain(each) for each in part]
    return None if callable(part) else pickle.dumps(part.tolist() if hasattr(part, "tolist") else part)


def picture(lab, state, page):
    model = lab.model(state)
    first, second = lab.first_scene(model, page, {}), lab.second_scene(model, page, {})
    return plain([*first.exhibits.values(), *second.exhibits.values(), second.readings, second.notices])


def other_values(parameter, state):
    if isinstance(parameter, Switch):
        return [not state[parameter]]
    if isinstance(parameter, Choice):
        return [option.id for option in parameter.options if option.when(state.settings)][::-1]
    return [parameter.at(0.31), parameter.at(0.12)] if isinstance(parameter, Number) else []


def is_live(lab, state, page, parameter, before):
    for value in other_values(parameter, state):
        with suppress(InputError):
            if picture(lab, edits.set_values(lab, state, {parameter.name: value}), page) != before:
                return True
    return False


@pytest.mark.parametrize("on_table", [False, True])
@pytest.mark.parametrize("lab", LABS.values(), ids=list(LABS))
def test_every_open_control_changes_its_page(lab, on_table):
    state, dead = edits.with_table(lab, lab.initial_state(), lab.examples[0].load() if on_table else None), []
    settings = state.settings
    for page in (page for page in lab.pages if page.when(settings) and page.id != STUDY_PAGE):
        groups = (group for group in lab.groups if not group.pages or page in group.pages)
        controls = [
            each for group in groups if not (group.folded or page in group.folded_on) for each in group.controls
        ]
        controls += [each for exhibit in shown((*page.main, *page.companions), state) for each in exhibit.switches]
        before = picture(lab, state, page)
        dead += [
            (page.id, each.name)
            for each in controls
            if isinstance(each, Switch | Choice | Number) and each.when(settings) and each.offered(settings)
            if not is_live(lab, state, page, each, before)
        ]
    assert dead == []
