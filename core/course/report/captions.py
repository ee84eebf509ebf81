"""Captions that name the method and tell a report's figures apart."""

from collections.abc import Iterator, Sequence
from typing import Any

from practilab.core.base.text import Lowered, Text, _, join
from practilab.core.course.report.notes import chosen_settings
from practilab.core.course.report.parts import Part, title_of
from practilab.core.framework.lab import STUDY_PAGE, Lab
from practilab.core.framework.parameters import SEED, Values
from practilab.core.framework.state import LabState

_DENSITY_METHODS = {"show_parzen": _("Rosenblatt–Parzen estimate"), "show_knn": _("k-nearest-neighbour estimate")}
_MOST_SETTINGS = 3


def captions_of(lab: Lab[Any], parts: Sequence[Part], language: str) -> list[Text]:
    """The student's own caption is left as it is, and a lesson's is taken to name the method already."""
    titles = [title_of(lab, part, language) for part in parts]
    names = [(title, *_method(lab, part)) for title, part in zip(titles, parts, strict=True)]
    captions = []
    for part, name in zip(parts, names, strict=True):
        twins = [each for each, its in zip(parts, names, strict=True) if its == name and not each.removed]
        title, words = name[0], (*name[1:], *_differences(lab, part.item.state, [each.item.state for each in twins]))
        is_whole = part.item.caption or part.item.exhibit.startswith(STUDY_PAGE) or not words
        captions.append(title if is_whole else join(title, " (", words, ")"))
    return captions


def _method(lab: Lab[Any], part: Part) -> Iterator[Text]:
    if part.caption:
        return
    values = chosen_settings(lab, part.item.state)
    if "plan" in values:
        yield Lowered(lab.parameter("plan").describe(values["plan"]))
    elif "estimator" in values and part.item.exhibit == lab.main_figure.id:
        drawn = [label for name, label in _DENSITY_METHODS.items() if part.item.state.values.get(name)]
        if values["estimator"] == "recommended":
            yield _("recommended estimate")
        else:
            yield from drawn or [_("kernel estimate")]


def _differences(lab: Lab[Any], state: LabState, twins: list[LabState]) -> Iterator[Text]:
    """As little as sets this state apart from the others. Numbers say the most, and the seed the least."""
    if any(each.title() != state.title() for each in twins):
        yield Lowered(state.title())
    own, apart = _settings(lab, state), dict[str, Any]()
    others = [_settings(lab, each) for each in twins if each.title() == state.title()]
    for name in sorted(own, key=lambda name: (name == SEED.name, isinstance(own[name], str))):
        alike = [each for each in others if each.get(name) == own[name]]
        if len(alike) < len(others) and len(apart) < _MOST_SETTINGS:
            apart[name], others = own[name], alike
    if apart:
        yield lab.in_words(apart)


def _settings(lab: Lab[Any], state: LabState) -> Values:
    """The units change no result, but they do change what a table shows."""
    return chosen_settings(lab, state) | {name: value for name, value in state.values.items() if name == "units"}
