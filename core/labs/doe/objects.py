"""The simulated object that the controls describe."""

from functools import lru_cache

from practilab.core.base.text import blaming
from practilab.core.formula.evaluation import Formula
from practilab.core.framework.parameters import Settings
from practilab.core.labs.doe.parameters import FORMULA, HIGHS, LOWS, OBJECT
from practilab.core.labs.doe.presets import PRESETS
from practilab.core.simulation.objects import Box, Object


@lru_cache(maxsize=8)
def _object(text: str, box: Box) -> Object:
    with blaming(FORMULA.name):
        formula = Formula(text, tuple(f"u{j + 1}" for j in range(len(box))))
    return Object(formula, box)


def factor_ranges(settings: Settings) -> Box:
    return tuple((settings[LOWS[j]], settings[HIGHS[j]]) for j in range(settings.inputs))


def object_of(settings: Settings) -> Object:
    text = settings[FORMULA]
    if preset := PRESETS.get(settings[OBJECT]):
        text = " ".join([preset.formula, *map(preset.further, range(3, settings.inputs + 1))])
    return _object(text, factor_ranges(settings))
