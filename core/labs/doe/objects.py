"""The objects that an experiment can be run on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from practilab.core.base.text import Text, _, blaming
from practilab.core.formula.evaluation import Formula
from practilab.core.framework.parameters import Settings
from practilab.core.simulation.objects import Box, Object


@dataclass(frozen=True)
class Preset:
    """A formula in the first two factors, and what each further factor adds to it."""

    title: Text
    formula: str
    further: Callable[[int], str]
    goal: str = "maximum"


PRESETS = {
    "bowl": Preset(_("Bowl u₁² + u₂²"), "u1^2 + u2^2", lambda j: f"+ u{j}^2", "minimum"),
    "plane": Preset(_("Plane"), "10 + 3*u1 - 2*u2", lambda j: f"+ {(-1) ** j * 6}/{j}^2*u{j}"),
    "peak": Preset(
        _("Tilted peak"),
        "90 - 1.4*(u1 - 2)^2 - 1.1*(u2 - 1.5)^2 + 1.2*(u1 - 2)*(u2 - 1.5)",
        lambda j: f"- 3/{j}*(u{j} - 0.5)^2",
    ),
    "saddle": Preset(_("Saddle"), "20 + u1^2 - u2^2 + 0.5*u1*u2", lambda j: f"+ {(-1) ** j}*u{j}^2/2"),
    "ridge": Preset(_("Ridge"), "50 - 0.5*(u1 - u2)^2 + 1.5*(u1 + u2)", lambda j: f"- u{j}^2/2"),
    "waves": Preset(_("Waves: no quadratic fits"), "10*sin(0.9*u1)*cos(0.8*u2) + u1", lambda j: f"+ 3*sin(u{j})"),
}


@lru_cache(maxsize=8)
def _object(text: str, box: Box) -> Object:
    with blaming("formula"):
        formula = Formula(text, tuple(f"u{j + 1}" for j in range(len(box))))
    return Object(formula, box)


def factor_ranges(settings: Settings) -> Box:
    numbers = range(1, settings.inputs + 1)
    return tuple((settings.number(f"low_{j}"), settings.number(f"high_{j}")) for j in numbers)


def object_of(settings: Settings) -> Object:
    text = settings.word("formula")
    if preset := PRESETS.get(settings.word("object")):
        text = " ".join([preset.formula, *map(preset.further, range(3, settings.inputs + 1))])
    return _object(text, factor_ranges(settings))
