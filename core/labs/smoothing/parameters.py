"""The controls of a simulated object and of a smoother's bandwidth, and the state that holds their values."""

from dataclasses import dataclass, replace
from functools import lru_cache

from practilab.core.base.arrays import HUGE
from practilab.core.base.text import Text, _, blaming
from practilab.core.formula.evaluation import Formula
from practilab.core.framework.parameters import (
    SEED,
    Choice,
    Line,
    Number,
    Option,
    Settings,
    Switch,
    knows_truth,
    simulated,
)
from practilab.core.framework.state import LabState
from practilab.core.kernel.kernels import TRUNCATED
from practilab.core.labs.common import ESTIMATOR, KERNEL, MOST_POINTS, NOISE, PRACTICUM, practicum, recommended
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


def one_input(settings: Settings) -> bool:
    return settings.inputs == 1


def several_inputs(settings: Settings) -> bool:
    return settings.inputs > 1


def practicum_curve(settings: Settings) -> bool:
    return practicum(settings) and one_input(settings)


OBJECT = Choice(
    "object",
    _("Object"),
    _("The signal φ(x) that the noise is added to."),
    "sine",
    (*(Option(name, title) for name, (title, _text, _box) in _PRESETS.items()), Option("formula", _("Typed formula"))),
    when=simulated,
)
_TYPED, _ENDS = OBJECT.among("formula", given=simulated), _("The object is defined between these two values of x.")
FORMULA = Line(
    "formula", "φ(x)", _("For example: 2*sin(x) + x^2/10"), "x*sin(x)", when=_TYPED, implies=OBJECT.to("formula")
)
X_MIN = Number("x_min", _("x from"), _ENDS, 0.0, -10, 10, limits=(-1e12, 1e12), when=_TYPED)
X_MAX = Number("x_max", _("x to"), _ENDS, 10.0, -10, 10, limits=(-1e12, 1e12), when=_TYPED)


INPUTS = Choice(
    "inputs",
    _("Inputs"),
    _("Where the values of x fall. Normal ones fill the range with ±3 standard deviations."),
    "grid",
    (Option("grid", _("Regular grid"), one_input), Option("uniform", _("Uniform")), Option("normal", _("Normal"))),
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
    "growing", _("Noise grows with x"), _("From 0.2σ at the left to 1.8σ at the right."), False, when=simulated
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
    when=practicum,
    implies=PRACTICUM,
)
H = Number(
    "h",
    _("Bandwidth h"),
    _("The half-width of the window."),
    1.0,
    0.01,
    10,
    "log",
    (1 / HUGE, HUGE),
    when=practicum,
    implies=RULE.to("h") | PRACTICUM,
    symbol="h",
    quantity=_("Bandwidth"),
)
_C_HELP = _("h = c·n^(−1/5). Hold c, and h follows the sample size.")
C = replace(
    H, name="c", label=_("Constant c"), help=_C_HELP, when=practicum_curve, implies=RULE.to("c") | PRACTICUM, symbol="c"
)
BETA = Number(
    "beta",
    _("Sharpness β"),
    _("β = Δ/h, where Δ is the step between inputs. At 0 the estimate is flat; at 1 it does not smooth."),
    0.1,
    1e-4,
    1,
    "log0",
    (0, HUGE),
    when=practicum_curve,
    implies=RULE.to("beta") | PRACTICUM,
    symbol="β",
    quantity=H.quantity,
)
PILOT_N = Number(
    "pilot_n",
    _("c is tuned at n"),
    _("c is tuned on a sample of this size, and then carried to the present n."),
    100,
    5,
    MOST_POINTS,
    "log",
    when=RULE.among("pilot", given=practicum),
)
CRITERION = Choice(
    "criterion",
    _("Criterion"),
    _("I₁ predicts each point from all the others. I₃ fits on every other point and examines on the rest."),
    "loo",
    (Option("loo", _("Leave-one-out I₁")), Option("split", _("Split sample I₃"))),
    when=practicum_curve,
    implies=PRACTICUM,
)
_KERNEL = replace(KERNEL.only(*TRUNCATED), when=practicum, implies=PRACTICUM)
LEVEL = Number(
    "level",
    _("Confidence level"),
    _("At each x, the band holds the true curve with this probability. It tells nothing of single points. 0 hides it."),
    0.95,
    0,
    0.99,
    limits=(0, 0.9999),
    when=recommended,
)
ESTIMATE_CONTROLS = (ESTIMATOR, BETA, H, C, RULE, PILOT_N, _KERNEL)
ONE_INPUT_OBJECTS = (*(name for name, (_title, _text, box) in _PRESETS.items() if len(box) == 1), "formula")
TYPED_OBJECT = (FORMULA, X_MIN, X_MAX)
SAMPLE_DETAILS = (INPUTS, NOISE_LAW, GROWING, SEED)
LOG_AXIS = Switch(
    "log_axis",
    _("Log axis for β"),
    _("The best β gets very small as n grows."),
    True,
    when=practicum_curve,
    affects_numbers=False,
)


@lru_cache(maxsize=8)
def _object(text: str, box: Box) -> Object:
    with blaming(FORMULA.name):
        formula = Formula(text, ("x",) if len(box) == 1 else ("x1", "x2"))
    with blaming(X_MAX.name):
        return Object(formula, box)


@dataclass(frozen=True)
class SmoothingState(LabState):
    def object_inputs(self) -> int:
        return len(self._signal()[1])

    def why_medians(self) -> Text:
        is_cauchy = self[NOISE_LAW] == "cauchy"
        return _("Cauchy noise has no mean, so the repeats are summarised by their medians.") if is_cauchy else ""

    def channel(self) -> Channel:
        """The simulation that the values describe."""
        return Channel(_object(*self._signal()), self[INPUTS], self[NOISE_LAW], self[NOISE], self[GROWING])

    def _signal(self) -> tuple[str, Box]:
        typed = "", self[FORMULA], ((self[X_MIN], self[X_MAX]),)
        return _PRESETS.get(self[OBJECT], typed)[1:]
