"""The controls of the design-of-experiments lab."""

from dataclasses import replace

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
    chosen,
    noise_level,
    simulated,
    view_only,
)
from practilab.core.labs.doe.objects import PRESETS
from practilab.core.labs.maps import AXIS_CHOICES

COMPOSITE = ("orthogonal", "rotatable")
MOST_REPLICATES = 10
_ANYWHERE = (-1e12, 1e12)


def planned(settings: Settings) -> bool:
    """The runs come from the lab's own plan, not from a file."""
    return not settings.has_data


def measured(settings: Settings) -> bool:
    return planned(settings) and settings.word("object") == "real"


def cube_of(settings: Settings) -> str:
    return settings.word("cube" if settings.word("plan") in COMPOSITE else "plan")


def is_fractional(settings: Settings) -> bool:
    return planned(settings) and cube_of(settings) == "fractional"


def _factor(j: int, given: Condition = planned) -> Condition:
    return lambda settings: j <= settings.inputs and given(settings)


def _off_the_map(j: int) -> Condition:
    return _factor(j, lambda s: s.inputs > 2 and j not in (s.integer("across"), s.integer("up")))


def _position(j: int) -> tuple[Parameter, ...]:
    index = subscript(j)
    centre_help = _("The factor's value at the centre of the plan.")
    step_help = _("How far the factor moves from the centre at the coded level 1.")
    return (
        Number(
            f"centre_{j}",
            _("Centre u{j}⁰", j=index),
            centre_help,
            1.0,
            -5,
            5,
            limits=_ANYWHERE,
            when=_factor(j),
        ),
        Number(
            f"step_{j}",
            _("Step Δu{j}", j=index),
            step_help,
            2.0,
            0.05,
            5,
            "log",
            (1e-12, 1e12),
            when=_factor(j),
        ),
    )


def _description(j: int) -> tuple[Parameter, ...]:
    name, ends = (
        "u" + subscript(j),
        _("The factor's range. It bounds the sliders and, in a simulation, sets the map and the noise."),
    )
    ranged = _factor(j)
    return (
        Line(f"name_{j}", _("Name of {u}", u=name), _("Shown on axes and in tables."), "", 40, when=_factor(j)),
        Line(f"unit_{j}", _("Unit of {u}", u=name), _("Shown on axes and in tables."), "", 20, when=_factor(j)),
        Number(f"low_{j}", _("{u} from", u=name), ends, -5.0, -20, 20, limits=_ANYWHERE, when=ranged),
        Number(f"high_{j}", _("{u} to", u=name), ends, 5.0, -20, 20, limits=_ANYWHERE, when=ranged),
    )


_NUMBERS = range(1, MOST_INPUTS + 1)
_CUBES = (
    Option("factorial", _("Full factorial")),
    Option("fractional", _("Fractional factorial"), lambda settings: settings.inputs > 2),
    Option("plackett", _("Plackett–Burman")),
)

OBJECT = (
    Choice(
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
    ),
    Line(
        "formula",
        "φ(u)",
        _("The factors are u1, u2 and so on. For example: 5 + u1*u2 - u2^2"),
        "5 + 2*u1 + u1*u2 - u2^2",
        when=chosen("object", "formula", given=simulated),
        implies={"object": "formula"},
    ),
    noise_level(0.1),
    Number("factors", _("Factors"), _("The number of inputs that are varied."), 2, 2, MOST_INPUTS, when=planned),
    replace(SEED, when=lambda settings: simulated(settings) or measured(settings)),
)
PLAN = (
    Choice(
        "plan",
        _("Plan"),
        _("Two-level plans fit planes and interactions. Composite plans add star points, for the squares."),
        "orthogonal",
        (
            *_CUBES,
            Option("orthogonal", _("Orthogonal composite")),
            Option("rotatable", _("Rotatable composite")),
        ),
        when=planned,
    ),
    Choice(
        "cube",
        _("Core"),
        _("The two-level plan that the star points are added to."),
        "factorial",
        _CUBES,
        when=chosen("plan", *COMPOSITE, given=lambda settings: planned(settings) and settings.inputs > 2),
    ),
    Line("generators", _("Generators"), _("For example: x4 = x1*x2; x5 = -x1*x3"), "", when=is_fractional),
    Choice(
        "plackett_runs",
        _("Runs"),
        _("More runs spread each interaction more thinly over the main effects."),
        "fewest",
        (Option("fewest", _("Fewest")), Option("12", "12"), Option("20", "20")),
        when=lambda settings: planned(settings) and cube_of(settings) == "plackett",
    ),
    Number(
        "replicates",
        _("Replicates"),
        _("How many times each run is made."),
        3,
        1,
        MOST_REPLICATES,
        when=planned,
    ),
    Number(
        "centre_runs",
        _("Centre runs"),
        _("Runs at the centre show whether the surface curves."),
        1,
        0,
        10,
        when=planned,
    ),
)
POSITION = tuple(parameter for j in _NUMBERS for parameter in _position(j))
DESCRIPTION = tuple(parameter for j in _NUMBERS for parameter in _description(j))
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
FITTING = (
    Line(
        "dropped",
        _("Terms switched off"),
        _("Indices of the coefficients, such as: 12, 22. Or click a term in the table."),
        "",
    ),
    Number(
        "significance",
        _("Significance level q"),
        _("The chance that a test rejects what is in fact true."),
        0.05,
        0.001,
        0.3,
        "log",
    ),
    Switch(
        "use_journal",
        _("Fit to earlier runs too"),
        _("Use the journal as well as the present plan."),
        False,
        when=planned,
    ),
)
SLICE = view_only(
    *AXIS_CHOICES,
    *(
        Number(
            f"held_{j}",
            _("Hold x{j} at", j=subscript(j)),
            _("A coded level: 0 is the plan's centre."),
            0.0,
            -2,
            2,
            when=_off_the_map(j),
        )
        for j in _NUMBERS
    ),
)
UNITS = Choice(
    "units",
    _("Units"),
    _("Coded levels are x = (u − u⁰)/Δu."),
    "coded",
    (Option("coded", _("Coded")), Option("natural", _("Natural"))),
    affects_numbers=False,
)
VIEWPOINT = view_only(
    Number("azimuth", _("Turn, degrees"), _("Or drag the surface."), 30.0, -180, 180),
    Number("elevation", _("Tilt, degrees"), _("Or drag the surface."), 25.0, 0, 90),
)
GOAL = view_only(
    Choice(
        "goal",
        _("Look for"),
        _("Steepest ascent leads to a maximum, and steepest descent to a minimum."),
        "minimum",
        (Option("maximum", _("Maximum")), Option("minimum", _("Minimum"))),
    ),
    Number("stride", _("Stride"), _("The length of a step along the path, in coded units."), 0.5, 0.1, 3, "log"),
)
