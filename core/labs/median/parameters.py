"""The median lab's controls, and the state that holds their values."""

from dataclasses import dataclass, replace

from practilab.core.base.text import Text, _
from practilab.core.fitting.polynomials import MAX_DEGREE
from practilab.core.framework.model import Action, Model
from practilab.core.framework.parameters import Choice, Line, Number, Option, Settings, Switch, knows_truth, simulated
from practilab.core.framework.state import LabState
from practilab.core.labs.common import ESTIMATOR, NOISE, N, recommended
from practilab.core.labs.smoothing.parameters import INPUTS, OBJECT, H, SmoothingState, one_input
from practilab.core.simulation.objects import Channel


def _curves_are_known(settings: Settings) -> bool:
    return knows_truth(settings) and one_input(settings)


def _layer(name: str, label: Text, help_text: Text, default: bool) -> Switch:
    return Switch(name, label, help_text, default, when=one_input)


def _few_points(model: Model) -> LabState:
    """Among many points one has little weight, and tuning would answer a far one by widening the window."""
    signal = {} if model.state.variant else OBJECT.to("sine")
    sample = INPUTS.to("grid") | N.to(30) | NOISE.to(0.15) | SHARE.to(0.0)
    return model.state.with_values({**signal, **sample, **H.implies, **H.to(0.55)})


MODEL = Choice(
    "model",
    _("Model"),
    _("It is fitted by least absolute deviations, and by least squares for comparison."),
    "polynomial",
    (Option("polynomial", _("Polynomial")), Option("formula", _("Typed formula"))),
)
DEGREE = Number(
    "degree", _("Degree"), _("Degree 1 is a straight line."), 1, 0, MAX_DEGREE, when=MODEL.among("polynomial")
)
MODEL_FORMULA = Line(
    "model_formula",
    "Ŷ(x)",
    _("Every name but x is a free parameter. With several inputs, write x1, x2 and so on."),
    "a0 + a1*sin(a2*x)",
    when=MODEL.among("formula"),
    implies=MODEL.to("formula"),
)
START = Line(
    "start", _("Starting values"), _("Optional. For example: a2 = 1.5; a3 = 0"), "", when=MODEL.among("formula")
)
MOST_DEGREE = Number(
    "most_degree", _("Highest degree"), _("Polynomials up to this degree are compared."), 6, 1, MAX_DEGREE
)
SHARE = Number("share", _("Share a"), _("The probability that a point is an outlier."), 0.1, 0, 0.45, when=simulated)
SHIFT = Number(
    "shift",
    _("Shift δ, in σ"),
    _("How far an outlier is moved, in units of the noise's σ."),
    8.0,
    -30,
    30,
    limits=(-1e6, 1e6),
    when=simulated,
    symbol="δ/σ",
    offered=lambda settings: settings[SHARE] > 0,
)
BOTH_SIDES = Switch(
    "both_sides", _("On both sides"), _("Half of the outliers move down instead."), False, when=simulated
)
SHOW_REGRESSION = _layer("show_regression", _("Regression"), _("The kernel estimate of the conditional mean."), True)
SHOW_SPREAD = _layer("show_spread", _("Band ±Δ₁(x)"), _("The mean distance of y from the median at each x."), False)
SHOW_MODEL = _layer("show_model", _("Parametric model"), _("The fit by least absolute deviations."), False)
QUANTILE = Number(
    "quantile",
    _("Quantile q"),
    _("The share of y that lies below the curve. At 0.5 it is the median."),
    0.5,
    0.05,
    0.95,
    limits=(0.001, 0.999),
    when=recommended,
    implies=ESTIMATOR.to("recommended"),
    symbol="q",
)
SECTION = Number(
    "section",
    _("f(y|x) at, % of the axis"),
    _("How far along the x axis the conditional density is taken. A click on the main plot sets it too."),
    50.0,
    0,
    100,
    when=one_input,
)
SHOW_SHIFTED = Switch(
    "show_shifted",
    _("True mean and median"),
    _("Where the outliers move the true curves."),
    False,
    when=_curves_are_known,
)
FEW_POINTS = Action(
    "few-points",
    _("Make one by hand"),
    _("A small clean sample: drag one of its points far away and watch both estimates"),
    _few_points,
    simulated,
)


@dataclass(frozen=True)
class MedianState(SmoothingState):
    def channel(self) -> Channel:
        return replace(super().channel(), share=self[SHARE], shift=self[SHIFT], both_sides=self[BOTH_SIDES])
