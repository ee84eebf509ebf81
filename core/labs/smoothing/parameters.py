"""The controls of a simulated object and of a smoother's bandwidth."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from practilab.core.base.arrays import HUGE
from practilab.core.base.text import Text, _, blaming
from practilab.core.formula.evaluation import Formula
from practilab.core.framework.parameters import (
    Choice,
    Line,
    Number,
    Option,
    Parameter,
    Settings,
    Switch,
    Value,
    chosen,
    knows_truth,
    simulated,
)
from practilab.core.kernel.kernels import TRUNCATED
from practilab.core.labs.common import MOST_POINTS, kernel_choice
from practilab.core.simulation.objects import Box, Channel, Object

_PRESETS: dict[str, tuple[Text, str, Box]] = {
    "sine": (_("Sine"), "sin(x)", ((0, 6.283185307179586),)),
    "wave": (_("Rising wave"), "0.1*(x - 4)*cos(x) + 0.5*x", ((-3, 7),)),
    "step": (_("Step function"), "x > 0.5", ((0, 1),)),
    "peak": (_("Narrow peak"), "exp(-(x/0.08)^2)", ((-1, 1),)),
    "constant": (_("Constant"), "1", ((0, 1),)),
    "line": (_("Straight line"), "1 + 2*x", ((0, 1),)),
    "cube": (_("Cubic parabola"), "x^3", ((-1, 1),)),
    "hill": (_("Hill, two inputs"), "exp(-2*(x1^2 + x2^2)) + 0.4*x1", ((-1, 1), (-1, 1))),
}
_TYPED = chosen("object", "formula", given=simulated)


def one_input(settings: Settings) -> bool:
    return settings.inputs == 1


def several_inputs(settings: Settings) -> bool:
    return settings.inputs > 1


def count_inputs(values: Mapping[str, Value]) -> int:
    return 2 if values["object"] == "hill" else 1


def has_cauchy_noise(values: Mapping[str, Value]) -> bool:
    return values["noise_law"] == "cauchy"


def object_controls(default: str, *, two_inputs: bool) -> tuple[Parameter, ...]:
    presets = [Option(name, title) for name, (title, _text, box) in _PRESETS.items() if two_inputs or len(box) == 1]
    ends = _("The object is defined between these two values of x.")
    return (
        Choice(
            "object",
            _("Object"),
            _("The signal φ(x) that the noise is added to."),
            default,
            (*presets, Option("formula", _("Typed formula"))),
            when=simulated,
        ),
        Line(
            "formula",
            "φ(x)",
            _("For example: 2*sin(x) + x^2/10"),
            "x*sin(x)",
            when=_TYPED,
            implies={"object": "formula"},
        ),
        Number("x_min", _("x from"), ends, 0.0, -10, 10, limits=(-1e12, 1e12), when=_TYPED),
        Number("x_max", _("x to"), ends, 10.0, -10, 10, limits=(-1e12, 1e12), when=_TYPED),
    )


INPUTS = Choice(
    "inputs",
    _("Inputs"),
    _("Where the values of x fall. Normal ones fill the range with ±3 standard deviations."),
    "grid",
    (
        Option("grid", _("Regular grid"), one_input),
        Option("uniform", _("Uniform")),
        Option("normal", _("Normal")),
    ),
    when=simulated,
)
NOISE_LAW = Choice(
    "noise_law",
    _("Noise"),
    _("The law of the noise. For Cauchy's law, σ is its scale."),
    "normal",
    (
        Option("normal", _("Normal")),
        Option("uniform", _("Uniform")),
        Option("laplace", _("Laplace")),
        Option("cauchy", _("Cauchy")),
    ),
    when=simulated,
)
GROWING = Switch(
    "growing",
    _("Noise grows with x"),
    _("From 0.2σ at the left to 1.8σ at the right."),
    False,
    when=simulated,
)
RULE = Choice(
    "rule",
    _("Choice of h"),
    _("β, h and c are one setting: h = Δ/β = c·n^(−1/5). This says which of them holds as n changes."),
    "auto",
    (
        Option("auto", _("Tuned")),
        Option("beta", _("Hold β"), one_input),
        Option("h", _("Hold h")),
        Option("c", _("Hold c"), one_input),
        Option("pilot", _("c from another n"), lambda s: simulated(s) and one_input(s)),
        Option("best", _("Best possible"), lambda s: knows_truth(s) and one_input(s)),
    ),
)
_WIDTH = Number("h", _("Bandwidth h"), _("The half-width of the window."), 1.0, 0.01, 10, "log", (1 / HUGE, HUGE))
BANDWIDTH = (
    Number(
        "beta",
        _("Sharpness β"),
        _("β = Δ/h, where Δ is the step between inputs. At 0 the estimate is flat; at 1 it does not smooth."),
        0.1,
        1e-4,
        1,
        "log0",
        when=one_input,
        implies={"rule": "beta"},
    ),
    replace(_WIDTH, implies={"rule": "h"}),
    replace(
        _WIDTH,
        name="c",
        label=_("Constant c"),
        help=_("h = c·n^(−1/5). Hold c, and h follows the sample size."),
        when=one_input,
        implies={"rule": "c"},
    ),
    RULE,
    Number(
        "pilot_n",
        _("c is tuned at n"),
        _("c is tuned on a sample of this size, and then carried to the present n."),
        100,
        5,
        MOST_POINTS,
        "log",
        when=chosen("rule", "pilot"),
    ),
    Choice(
        "criterion",
        _("Criterion"),
        _("I₁ predicts each point from all the others. I₃ fits on every other point and examines on the rest."),
        "loo",
        (Option("loo", _("Leave-one-out I₁")), Option("split", _("Split sample I₃"))),
        when=one_input,
    ),
    kernel_choice(TRUNCATED),
)
LOG_AXIS = Switch("log_axis", _("Log axis for β"), _("The best β gets very small as n grows."), True, when=one_input)


@lru_cache(maxsize=8)
def _object(text: str, box: Box) -> Object:
    with blaming("formula"):
        formula = Formula(text, ("x",) if len(box) == 1 else ("x1", "x2"))
    with blaming("x_max"):
        return Object(formula, box)


def channel_of(settings: Settings) -> Channel:
    name = settings.word("object")
    typed = "", settings.word("formula"), ((settings.number("x_min"), settings.number("x_max")),)
    _title, text, box = _PRESETS.get(name, typed)
    outliers = "share" in settings.values
    return Channel(
        _object(text, box),
        settings.word("inputs"),
        settings.word("noise_law"),
        settings.number("noise"),
        settings.flag("growing"),
        settings.number("share") if outliers else 0.0,
        settings.number("shift") if outliers else 0.0,
        outliers and settings.flag("both_sides"),
    )
