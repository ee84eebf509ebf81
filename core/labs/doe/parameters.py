"""The controls of the design-of-experiments lab."""

from dataclasses import replace
from itertools import chain
from typing import Any

from practilab.core.base.arrays import MOST_INPUTS
from practilab.core.base.text import _, subscript
from practilab.core.framework.parameters import (
    SEED,
    Choice,
    Condition,
    Line,
    Number,
    Option,
    Parameter,
    Settings,
    Switch,
    simulated,
    view_only,
)
from practilab.core.labs.doe.presets import PRESETS
from practilab.core.labs.doe.traits import Trait
from practilab.core.labs.maps import ACROSS, UP

COMPOSITE = ("orthogonal", "rotatable", "face")
SECOND_ORDER = (*COMPOSITE, "behnken")
MOST_REPLICATES = 10
_ANYWHERE = (-1e12, 1e12)


def planned(settings: Settings) -> bool:
    """The runs come from the lab's own plan, not from a file."""
    return not settings.has_data


def measured(settings: Settings) -> bool:
    return planned(settings) and settings[OBJECT] == "real"


def can_go_on(settings: Settings) -> bool:
    """More runs can be made."""
    return planned(settings) or Trait.TABLE in settings.traits


def is_two_level(settings: Settings) -> bool:
    if planned(settings):
        return settings[PLAN] not in SECOND_ORDER
    return Trait.TWO_LEVEL in settings.traits and settings[STARS] == "none"


def is_unreplicated(settings: Settings) -> bool:
    """A two-level plan whose corners were run once."""
    once = settings[REPLICATES] == 1 if planned(settings) else Trait.CORNERS_ONCE in settings.traits
    return once and is_two_level(settings)


def suits_lenth(settings: Settings) -> bool:
    once = settings[CENTRE_RUNS] <= 1 if planned(settings) else Trait.NO_REPEATS in settings.traits
    return once and is_unreplicated(settings)


def has_aliases(settings: Settings) -> bool:
    if planned(settings):
        return cube_of(settings) in ("fractional", "plackett")
    return Trait.ALIASED in settings.traits


def cube_of(settings: Settings) -> str:
    return settings[CUBE if settings[PLAN] in COMPOSITE else PLAN]


def is_fractional(settings: Settings) -> bool:
    return planned(settings) and cube_of(settings) == "fractional"


def _factor(j: int) -> Condition:
    return lambda settings: j <= settings.inputs and planned(settings)


def _off_the_map(j: int) -> Condition:
    return lambda s: s.inputs >= max(j, 3) and str(j) not in (s[ACROSS], s[UP])


_CUBES = (
    Option("factorial", _("Full factorial")),
    Option("fractional", _("Fractional factorial"), lambda settings: settings.inputs > 2),
    Option("plackett", _("Plackett–Burman")),
)

OBJECT = Choice(
    "object",
    _("Object"),
    _("What the experiment is run on: a simulated signal with noise, or your own apparatus."),
    "bowl",
    (
        *(Option(name, preset.title) for name, preset in PRESETS.items()),
        Option("formula", _("Typed formula")),
        Option("real", _("Real: I will type y")),
    ),
    when=planned,
)
FORMULA = Line(
    "formula",
    "φ(u)",
    _("The factors are u1, u2 and so on. For example: 5 + u1*u2 - u2^2"),
    "5 + 2*u1 + u1*u2 - u2^2",
    when=OBJECT.among("formula", given=simulated),
    implies=OBJECT.to("formula"),
)
FACTORS = Number("factors", _("Factors"), _("The number of inputs that are varied."), 2, 2, MOST_INPUTS, when=planned)
ORDER_SEED = replace(SEED, when=lambda settings: simulated(settings) or measured(settings))
"""A real object has a seed too, for the order of its runs."""
PLAN = Choice(
    "plan",
    _("Plan"),
    _("Two-level plans fit planes and interactions. The others have more levels, for the squares."),
    "orthogonal",
    (
        *_CUBES,
        Option("orthogonal", _("Orthogonal composite")),
        Option("rotatable", _("Rotatable composite")),
        Option("face", _("Face-centred composite")),
        Option("behnken", _("Box–Behnken"), lambda settings: settings.inputs > 2),
    ),
    when=planned,
)
CUBE = Choice(
    "cube",
    _("Core"),
    _("The two-level plan that the star points are added to."),
    "factorial",
    _CUBES,
    when=PLAN.among(*COMPOSITE, given=lambda settings: planned(settings) and settings.inputs > 2),
)
GENERATORS = Line("generators", _("Generators"), _("For example: x4 = x1*x2; x5 = -x1*x3"), "", when=is_fractional)
PLACKETT_RUNS = Choice(
    "plackett_runs",
    _("Runs"),
    _("More runs spread each interaction more thinly over the main effects."),
    "fewest",
    (Option("fewest", _("Fewest")), Option("12", "12"), Option("20", "20")),
    when=lambda settings: planned(settings) and cube_of(settings) == "plackett",
)
REPLICATES = Number(
    "replicates", _("Replicates"), _("How many times each run is made."), 3, 1, MOST_REPLICATES, when=planned
)
CENTRE_RUNS = Number(
    "centre_runs", _("Centre runs"), _("Runs at the centre show whether the surface curves."), 1, 0, 10, when=planned
)
STARS = Choice(
    "stars",
    _("Star points"),
    _("They join the run sheet as a new block, with centre runs. Those on the faces stay within the table's levels."),
    "none",
    (Option("none", _("None")), Option("rotatable", _("Rotatable")), Option("face", _("On the faces"))),
    when=lambda settings: {Trait.TABLE, Trait.TWO_LEVEL} <= settings.traits,
)
PLAN_CONTROLS = (PLAN, CUBE, GENERATORS, PLACKETT_RUNS, REPLICATES, CENTRE_RUNS)


MODEL = Choice(
    "model",
    _("Model"),
    _("Which terms the polynomial has."),
    "quadratic",
    (
        Option("linear", _("Linear")),
        Option("interactions", _("With interactions")),
        Option("quadratic", _("Quadratic")),
    ),
)
DROPPED = Line(
    "dropped",
    _("Terms switched off"),
    _("Indices of the coefficients, such as: 12, 22. Or click a term in the table."),
    "",
)
ADDED = Line(
    "added",
    _("Terms added"),
    _("Interactions beyond the model, such as: 124. Or click a term in the table, or an effect on its plot."),
    "",
)
SIGNIFICANCE = Number(
    "significance",
    _("Significance level q"),
    _("The chance that a test rejects what is in fact true."),
    0.05,
    0.001,
    0.3,
    "log",
)
USE_JOURNAL = Switch(
    "use_journal", _("Fit to earlier runs too"), _("Use the journal as well as the present plan."), False, when=planned
)
FITTING = (DROPPED, ADDED, SIGNIFICANCE, USE_JOURNAL)

UNITS = Choice(
    "units",
    _("Units"),
    _("Coded levels are x = (u − u⁰)/Δu."),
    "coded",
    (Option("coded", _("Coded")), Option("natural", _("Natural"))),
    affects_numbers=False,
)
AZIMUTH = Number("azimuth", _("Turn, degrees"), _("Or drag the surface."), 30.0, -180, 180)
ELEVATION = Number("elevation", _("Tilt, degrees"), _("Or drag the surface."), 25.0, 0, 90)
VIEWPOINT = view_only(AZIMUTH, ELEVATION)
GOAL = Choice(
    "goal",
    _("Look for"),
    _("Steepest ascent leads to a maximum, and steepest descent to a minimum."),
    "minimum",
    (Option("maximum", _("Maximum")), Option("minimum", _("Minimum"))),
    affects_numbers=False,
)
STRIDE = Number(
    "stride",
    _("Stride"),
    _("The length of a step along the path, in coded units."),
    0.5,
    0.1,
    3,
    "log",
    affects_numbers=False,
)


# Each factor has one of each of these.
_FACTORS = [(j, subscript(j)) for j in range(1, MOST_INPUTS + 1)]
_CENTRE = _("The factor's value at the centre of the plan.")
_STEP = _("How far the factor moves from the centre at the coded level 1.")
_SHOWN = _("Shown on axes and in tables.")
_ENDS = _("The factor's range. Runs beyond it are pointed out. In a simulation it sets the map and the noise.")
_HELD = _("A coded level: 0 is the plan's centre.")
CENTRES = [
    Number(f"centre_{j}", _("Centre u{j}⁰", j=i), _CENTRE, 1.0, -5, 5, limits=_ANYWHERE, when=_factor(j))
    for j, i in _FACTORS
]
STEPS = [
    Number(f"step_{j}", _("Step Δu{j}", j=i), _STEP, 2.0, 0.05, 5, "log", (1e-12, 1e12), when=_factor(j))
    for j, i in _FACTORS
]
NAMES = [Line(f"name_{j}", _("Name of {u}", u=f"u{i}"), _SHOWN, "", 40, when=_factor(j)) for j, i in _FACTORS]
UNIT_NAMES = [Line(f"unit_{j}", _("Unit of {u}", u=f"u{i}"), _SHOWN, "", 20, when=_factor(j)) for j, i in _FACTORS]
LOWS = [
    Number(f"low_{j}", _("{u} from", u=f"u{i}"), _ENDS, -5.0, -20, 20, limits=_ANYWHERE, when=_factor(j))
    for j, i in _FACTORS
]
HIGHS = [
    Number(f"high_{j}", _("{u} to", u=f"u{i}"), _ENDS, 5.0, -20, 20, limits=_ANYWHERE, when=_factor(j))
    for j, i in _FACTORS
]
HELD = [Number(f"held_{j}", _("Hold x{j} at", j=i), _HELD, 0.0, -2, 2, when=_off_the_map(j)) for j, i in _FACTORS]
POSITION = tuple(chain(*zip(CENTRES, STEPS, strict=True)))
DESCRIPTION: tuple[Parameter[Any], ...] = tuple(chain(*zip(NAMES, UNIT_NAMES, LOWS, HIGHS, strict=True)))
