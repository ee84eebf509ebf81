"""Captions that name the method and tell a report's figures apart."""

from collections.abc import Sequence
from typing import Any

from practilab.core.base.text import Lowered, Text, join
from practilab.core.course.report.parts import Part, title_of
from practilab.core.framework.lab import STUDY_PAGE, Lab
from practilab.core.framework.parameters import SEED, Value, Values

_METHODS = ("estimator", "plan")
_MOST_SETTINGS = 3


def captions_of(lab: Lab[Any], parts: Sequence[Part], language: str) -> list[Text]:
    """The student's own caption is left as it is."""
    titles = [title_of(lab, part, language) for part in parts]
    settings = [lab.essential_settings(part.item.state.controlled) for part in parts]
    captions = []
    for part, title, own in zip(parts, titles, settings, strict=True):
        twins = [place for place, each in enumerate(parts) if titles[place] == title and not each.removed]
        methods = [name for name in _METHODS if name in own and not part.caption and _shows_method(lab, part)]
        words: list[Text] = [Lowered(lab.parameter(name).describe(own[name])) for name in methods]
        if any(parts[place].item.state.title() != part.item.state.title() for place in twins):
            words.append(Lowered(part.item.state.title()))
        others = [settings[place] for place in twins if parts[place].item.state.title() == part.item.state.title()]
        if apart := _telling(own, others, methods):
            words.append(lab.in_words(apart))
        is_whole = part.item.caption or part.item.exhibit.startswith(STUDY_PAGE) or not words
        captions.append(title if is_whole else join(title, " (", tuple(words), ")"))
    return captions


def _shows_method(lab: Lab[Any], part: Part) -> bool:
    return part.item.exhibit == lab.main_figure.id or "plan" in lab.parameters()


def _telling(own: Values, others: list[Values], told: list[str]) -> dict[str, Value]:
    """As few settings as set this part apart from its namesakes. The seed is the last resort."""
    apart: dict[str, Value] = {}
    for name in (*told, *sorted(own, key=SEED.name.__eq__)):
        alike = [each for each in others if each.get(name) == own[name]]
        if len(alike) < len(others) and name not in told and len(apart) < _MOST_SETTINGS:
            apart[name] = own[name]
        others = alike
    return apart
